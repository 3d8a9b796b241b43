#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

// Paddle 3's JSON programs. An error here is a clause, to follow the file's name.

namespace shears::pir {

extern const Format format;

Result<Program> read(std::string text);

/// Copies every record that the program still agrees with, and all that Shears does not know.
Result<std::string> write(const Program& program);

} // namespace shears::pir
