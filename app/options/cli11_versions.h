#pragma once

// All that differs between versions of CLI11.

#include <CLI/App.hpp>
#include <CLI/Version.hpp>

#define SHEARS_CLI11_VERSION (100 * CLI11_VERSION_MAJOR + CLI11_VERSION_MINOR)

#if SHEARS_CLI11_VERSION >= 206
#include <CLI/ExtraValidators.hpp>
#endif

namespace shears::app {

/// Later versions wrap the help at 80 columns, which would break the commands of its examples.
inline void keepHelpAsWritten([[maybe_unused]] CLI::App& program)
{
#if SHEARS_CLI11_VERSION >= 206
    program.get_formatter()->enable_footer_formatting(false);
    program.get_formatter()->right_column_width(90);
#endif
}

} // namespace shears::app
