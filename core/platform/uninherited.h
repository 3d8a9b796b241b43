#pragma once

#include <filesystem>
#include <fstream>

// A worker that starts while a file is open would keep it open, and on Windows nobody could then move or replace it.
// So files are opened in a way that a worker does not inherit.

namespace shears {

/// The mode is either `in` or `out`. On a failure, `errno` tells the cause.
bool openUninherited(std::filebuf& buffer, const std::filesystem::path& file, std::ios::openmode mode);

/// Gives a descriptor from which a C library can read bytes, or -1.
int openDescriptor(const std::filesystem::path& file);
void closeDescriptor(int descriptor);

} // namespace shears
