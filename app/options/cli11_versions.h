#pragma once

// All that differs between versions of CLI11. From 2.6 on, validators such as IsMember have a header of their own.

#include <CLI/App.hpp>
#if __has_include(<CLI/ExtraValidators.hpp>)
#include <CLI/ExtraValidators.hpp>
#endif
