#pragma once

#include "core/program/model.h"

namespace shears {

/// An op that has no form in the format that is asked for.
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
    Diagnostics warnings;
};

inline constexpr int firstOpset = 11;
inline constexpr int usualOpset = 13;
inline constexpr int lastOpset = 21;

struct ConversionGoal {
    std::string format;
    /// For ONNX. With 0, it is the lowest from the usual one on that expresses the model.
    int opset = 0;
    std::map<std::string, std::string> metadata;
};

/// Converts `program`, which is the source's own or was made from it, and keeps its inputs and outputs.
using Converter = Result<Conversion> (*)(const Model& source, const Program& program, const ConversionGoal& goal);

/// Takes the formats' names, and gives null if Shears cannot convert from the one to the other.
Converter findConverter(std::string_view from, std::string_view to);

/// Finds the converter and calls it.
Result<Conversion> convertTo(const ConversionGoal& goal, const Model& source, const Program& program);

} // namespace shears
