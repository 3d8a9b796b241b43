#pragma once

#include "core/ops/call.h"

// What the detection ops share.

namespace shears::engines {

struct Detection {
    std::int64_t label;
    float score;
    const float* box;
};

using Detections = std::vector<Detection>;

/// Returns the intersection over the union. `pixel` is 1 where a box includes its far edges, and else 0.
float overlapOf(const float* a, const float* b, float pixel);

/// Sorts by score. A negative `most` keeps all.
void keepBest(Detections& detections, std::int64_t most);

/// Drops each candidate that overlaps an earlier one by more than `threshold`, which `decay` lowers on the way.
Detections suppress(const Detections& candidates, float threshold, float decay, float pixel);

/// Returns where each image's rows of the operand `boxes` begin, and where the last ones end. It goes by the operand
/// `counts`, or else by the LoD.
Dims imageOffsets(const Call& call);
/// Does the same for one of several tensors of boxes. `counts` may be null.
Dims imageOffsets(const Tensor& boxes, const Tensor* counts);

} // namespace shears::engines
