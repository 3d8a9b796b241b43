#pragma once

#include "core/formats/file_format.h"

// Paddle 3's JSON programs. An error here is a clause, to follow the file's name.

namespace shears::pir {

const FileFormat& format();

/// Copies every record that the program still agrees with, and all that Shears does not know.
Result<std::string> write(const Program& program);

} // namespace shears::pir
