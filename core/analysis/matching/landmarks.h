#pragma once

#include "core/program/program.h"

#include <array>

// Anchors store what is computed here, so none of it may ever change.
//
// In feed → conv2d → relu → pool2d → fetch, the first hash above relu covers relu and conv2d, the second adds the feed,
// and the first below covers relu and pool2d. An export with one more op after pool2d changes only the later hashes
// below, so the number of hashes that still agree tells how far away the change is.

namespace shears::compare {

using LandmarkId = Index<struct LandmarkTag>;

/// The first hashes of a landmark reach so many steps. The next covers all ops, and the last also the model's ends.
inline constexpr std::array<std::uint32_t, 5> landmarkRadii{1, 2, 4, 8, 16};
inline constexpr std::size_t landmarkLevels = landmarkRadii.size() + 2;

using LandmarkHashes = std::array<std::uint64_t, landmarkLevels>;

/// An op, or a value that is not simply one of an op's results.
struct Landmark {
    std::string_view type;
    OpId op;
    ValueId value;
    /// The steps on the longest path to it, and from it.
    std::uint32_t depth = 0;
    std::uint32_t height = 0;
    bool dependsOnInput = false;
    LandmarkHashes above{};
    LandmarkHashes below{};
};

struct LandmarkEdge {
    LandmarkId from;
    LandmarkId to;
    std::string_view slot;
    std::uint32_t item = 0;
    /// This hashes the slot, the item and the result that is read.
    std::uint64_t label = 0;

    /// Gives a text such as "X[0]", which has no spaces.
    std::string text() const;
};

/// The wiring of a program, with a hash of the surroundings of each op.
struct Landmarks {
    explicit Landmarks(const Program& program);

    /// Each comes after those that it reads.
    Table<LandmarkId, Landmark> all;
    Grouped<LandmarkId, LandmarkEdge> operands;
    Grouped<LandmarkId, LandmarkEdge> readers;
    Table<OpId, LandmarkId> ofOp;
    Table<ValueId, LandmarkId> ofValue;
    /// This hashes the whole program, in its order and with its names.
    std::uint64_t programHash = 0;
};

/// Lists the op's results, each with a text such as "Out[0]".
std::vector<std::pair<ValueId, std::string>> namedResults(const Program& program, OpId op);

} // namespace shears::compare
