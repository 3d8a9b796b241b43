#pragma once

#include <filesystem>
#include <vector>

// MinGW's standard library cannot look into a folder whose path is longer than 260 characters, so these stand in.
namespace shears {

std::vector<std::filesystem::path> namesInFolder(const std::filesystem::path& folder, std::error_code& error);

/// Removes a file, or a folder with all that is in it. It follows no link.
void removeTree(const std::filesystem::path& path, std::error_code& error);

} // namespace shears
