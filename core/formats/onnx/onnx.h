#pragma once

#include "core/formats/file_format.h"

#include <set>

// ONNX models. An error here is a clause, to follow the file's name.

namespace shears::onnx {

const FileFormat& format();

/// Reads a model that was made in memory. Its external tensors lie in `data`, which is sorted by the names that they
/// give.
Result<Model> modelOf(std::string bytes, const Path& shownAs, std::vector<WeightSource> data);

/// Protobuf cannot go past this.
inline constexpr std::uint64_t largestFile = std::numeric_limits<std::int32_t>::max();

/// Where the tensors go that the source keeps in data files.
struct DataPlacement {
    /// They go into files of the same names as before.
    bool isAsListed = false;
    /// Otherwise they go into the program's file, or into this one if that would grow past `largestEmbedding`.
    std::string dataFile;
    std::uint64_t largestEmbedding = 2'000'000'000;
};

struct Files {
    Patchwork program;
    /// The keys are their paths from the program's folder.
    std::map<std::string, Patchwork> data;
    /// The data files that it still refers to as the source does, since `weights` does not have them.
    std::set<std::string> absent;
};

/// Copies every record that the program still agrees with, and all that Shears does not know.
Result<Files> write(const Program& program, const Weights& weights, const DataPlacement& placement);

} // namespace shears::onnx
