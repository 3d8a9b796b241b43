#pragma once

#include "core/program/program.h"

// With its default settings, the predictor of Paddle 2 fuses some ops into one that computes something else, or that
// no longer gives a tensor which is still read. No pass looks through an `assign`, so one of those keeps them apart.

namespace shears::legacy {

/// An operand that must not come straight from the op that writes it.
struct FaultyFusion {
    OpId op;
    std::size_t input = 0;
    /// It is enough that the operand is copied onto itself, and so an output keeps its name.
    bool staysInPlace = false;
    /// The copy must have a name that no other op reads.
    bool needsOwnCopy = false;
};

/// They are in the order of their ops.
std::vector<FaultyFusion> findFaultyFusions(const Program& program);

struct Separated {
    Program program;
    /// For each op, the one that it was before. A copy has that of its first reader.
    Table<OpId, OpId> origins;
};

/// Makes each of those operands a copy.
Result<Separated> separate(const Program& program, std::span<const FaultyFusion> fusions);

} // namespace shears::legacy
