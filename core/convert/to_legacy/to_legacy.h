#pragma once

#include "core/formats/model.h"

namespace shears {

/// An op that has no legacy form.
struct Obstacle {
    OpId op;
    /// A clause: "Shears knows no legacy form of it".
    std::string reason;
};

struct Conversion {
    /// In program order. If there are any, all else is empty.
    std::vector<Obstacle> obstacles;
    /// Serves as an opened model does. Its weights stay in the source's files until it is saved.
    Model model;
    /// For each op of `model.program`, the op of the given program that it stands for, or none.
    Table<OpId, OpId> origins;
    std::vector<std::string> warnings;
};

/// Turns `program`, the source's own or one made from it, into a binary legacy program as Paddle 2.6.2 knows them, with
/// the same inputs and outputs and one file of weights. A program that is legacy already keeps its ops as they are.
Result<Conversion> toLegacy(const Model& source, const Program& program);

} // namespace shears
