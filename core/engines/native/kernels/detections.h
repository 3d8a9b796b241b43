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

/// Intersection over union. `pixel` is 1 where a box includes its far edges, and else 0.
float overlapOf(const float* a, const float* b, float pixel);

/// Sorts by score. A negative `most` keeps all.
void keepBest(Detections& detections, std::int64_t most);

/// Drops each candidate that overlaps an earlier one by more than `threshold`, which `decay` lowers on the way.
Detections suppress(const Detections& candidates, float threshold, float decay, float pixel);

/// Where each image's rows of the operand `boxes` begin and the last ones end: by the operand `counts`, or else the
/// LoD.
Dims imageOffsets(const Call& call);

} // namespace shears::engines
