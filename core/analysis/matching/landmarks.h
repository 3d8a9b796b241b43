#pragma once

#include "core/program/program.h"

#include <array>

// Anchors store what is computed here, so none of it may ever change.

namespace shears::compare {

using LandmarkId = Index<struct LandmarkTag>;

/// How many steps the first hashes of a landmark reach. Two more follow: of all, and of all with the model's ends.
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
    /// It is computed from an input.
    bool hasPast = false;
    LandmarkHashes above{};
    LandmarkHashes below{};
};

struct LandmarkEdge {
    LandmarkId from;
    LandmarkId to;
    std::string_view slot;
    std::uint32_t item = 0;
    /// Of the slot, the item and the result that is read.
    std::uint64_t label = 0;

    /// "X[0]", without spaces.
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
    /// Of the whole program, in its order and with its names.
    std::uint64_t programHash = 0;
};

/// Each of the op's results, with a text such as "Out[0]".
std::vector<std::pair<ValueId, std::string>> namedResults(const Program& program, OpId op);

} // namespace shears::compare
