#include "core/convert/to_onnx/to_onnx.h"

#include "core/convert/to_onnx/encoding.h"
#include "core/convert/to_onnx/fusion.h"
#include "core/convert/to_onnx/lowering.h"

namespace shears {

Result<Conversion> paddleToOnnx(const Model& source, const Program& program, const ConversionGoal& goal)
{
    bool fixesRanks = false;
    for (int opset = goal.opset > 0 ? goal.opset : usualOpset;;) {
        to_onnx::Builder builder(source, opset);
        builder.fixesRanks = fixesRanks;
        to_onnx::Lowered lowered = to_onnx::lower(program, builder);
        if (!lowered.obstacles.empty() && builder.hasOpenedRank && !std::exchange(fixesRanks, true)) {
            continue;
        }
        if (goal.opset == 0 && !lowered.laterOpsets.empty()) {
            opset = std::ranges::max(lowered.laterOpsets | std::views::values);
            continue;
        }
        for (const auto& [op, needed] : lowered.laterOpsets) {
            lowered.obstacles.emplace(op, say("it needs opset {} or a later one", needed));
        }
        if (!lowered.obstacles.empty()) {
            const auto listed = [](const auto& entry) { return Obstacle{entry.first, entry.second}; };
            return Conversion{.obstacles = collect(lowered.obstacles, listed)};
        }
        if (const Status fused = unlessRefused([&] { to_onnx::fuseLayers(builder); }); !fused) {
            return badWeight(fused.error().message);
        }
        return to_onnx::encode(builder, source, program, goal);
    }
}

} // namespace shears
