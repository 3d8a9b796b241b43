#pragma once

#include "core/program/program.h"

namespace shears {

enum class Rules : std::uint8_t {
    /// Computes the same targets as the original would, and keeps only what they need.
    Safe,
    /// Whatever Paddle's `Program._prune_with_input` returns, faults included.
    Paddle,
};

/// One feed or target.
struct Pick {
    ValueId value;
    /// As the user typed it, or else its name.
    std::string source;
    /// The op that it was picked by, if any. Paddle's rules mark that op, rather than the name's last writer.
    OpId op;
    /// For a feed, the type to use instead of the file's.
    DType dtype = DType::Unknown;
    std::optional<Shape> shape;

    bool operator==(const Pick&) const = default;
};

struct Request {
    std::vector<Pick> feeds;
    std::vector<Pick> targets;
    /// Ops to keep for their own sake.
    std::vector<OpId> targetOps;
    /// Puts the model's own outputs before the targets. With no targets they are the outputs anyway.
    bool keepOutputs = false;
    /// Drops backward and optimizer ops first, and sets `is_test`.
    bool forInference = false;
    Rules rules = Rules::Safe;

    bool hasTargets() const { return !targets.empty() || !targetOps.empty(); }
    /// Whether it asks for anything but the model as it is.
    bool cuts() const { return hasTargets() || !feeds.empty() || forInference; }

    bool operator==(const Request&) const = default;
};

} // namespace shears
