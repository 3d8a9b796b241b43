#pragma once

#include "core/platform/files.h"
#include "core/program/type.h"

#include <map>
#include <memory>

namespace shears {

/// Bytes that stay where they are until they are asked for: a file, or a block of memory.
struct WeightSource {
    Path file;
    /// As the file was when it was indexed.
    FileStamp stamp;
    /// Used instead of the file when it is set.
    std::shared_ptr<const std::string> memory;
    /// What the program calls the file, if it names it.
    std::string listedAs;
};

/// One weight's bytes in a source: a header, then the payload.
struct WeightRecord {
    std::size_t source = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint64_t payloadSize = 0;
    /// Its place in `Weights::problems`, if the bytes are missing, damaged, or perhaps another weight's.
    std::optional<std::size_t> problem;
    /// This is set where the source holds the payload alone, as a checkpoint does.
    std::shared_ptr<const Type> bareType;

    bool isMissing() const { return problem && size == 0; }
    bool operator==(const WeightRecord&) const = default;
};

struct Weights {
    enum class Layout {
        Missing,
        Combined,
        PerVariable,
        /// In the program's own file, which is the first source, or in the files that it names.
        Listed,
    };

    Layout layout = Layout::Missing;
    /// The combined file, or the folder with a file for each variable.
    Path location;
    std::vector<WeightSource> sources;
    std::map<std::string, WeightRecord, std::less<>> records;
    /// How the files differ from what the program declares, a sentence each.
    std::vector<std::string> problems;
    /// Files that the program names, but that are not there.
    std::vector<std::string> absent;

    bool found() const { return layout != Layout::Missing; }

    /// Counts the weights that the files hold.
    std::size_t count() const;
    std::uint64_t payloadSize() const;
};

/// The file that holds one weight, relative to the model's folder; none if the name would lead out of that folder.
std::optional<Path> fileOfWeight(std::string_view name);

} // namespace shears
