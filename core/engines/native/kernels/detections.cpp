#include "core/engines/native/kernels/detections.h"

namespace shears::engines {

float overlapOf(const float* a, const float* b, float pixel)
{
    if (b[0] > a[2] || b[2] < a[0] || b[1] > a[3] || b[3] < a[1]) {
        return 0;
    }
    const auto area = [pixel](const float* box) {
        return box[2] < box[0] || box[3] < box[1] ? 0 : (box[2] - box[0] + pixel) * (box[3] - box[1] + pixel);
    };
    const float shared =
        (std::min(a[2], b[2]) - std::max(a[0], b[0]) + pixel) * (std::min(a[3], b[3]) - std::max(a[1], b[1]) + pixel);
    return shared / (area(a) + area(b) - shared);
}

void keepBest(Detections& detections, std::int64_t most)
{
    std::ranges::stable_sort(detections, std::greater(), &Detection::score);
    if (most >= 0 && most < std::ssize(detections)) {
        detections.resize(static_cast<std::size_t>(most));
    }
}

Detections suppress(const Detections& candidates, float threshold, float decay, float pixel)
{
    Detections kept;
    for (const Detection& candidate : candidates) {
        const auto isApart = [&](const Detection& other) {
            return overlapOf(candidate.box, other.box, pixel) <= threshold;
        };
        if (std::ranges::all_of(kept, isApart)) {
            kept.push_back(candidate);
            threshold *= decay < 1 && threshold > 0.5F ? decay : 1;
        }
    }
    return kept;
}

Dims imageOffsets(const Call& call)
{
    return imageOffsets(call.in("boxes"), call.has("counts") ? &call.in("counts") : nullptr);
}

Dims imageOffsets(const Tensor& boxes, const Tensor* counts)
{
    require(boxes.rank() > 0, "its input is a scalar");
    Dims offsets = boxes.lod.empty() ? Dims{0, boxes.dims.front()} : boxes.lod.back();
    if (counts != nullptr) {
        offsets = {0};
        for (const std::int64_t count : counts->integers()) {
            offsets.push_back(offsets.back() + std::clamp<std::int64_t>(count, -1, boxes.dims.front() + 1));
        }
    }
    require(std::ranges::is_sorted(offsets) && offsets.back() == boxes.dims.front(),
            "its counts of boxes do not add up to its {} boxes", boxes.dims.front());
    return offsets;
}

} // namespace shears::engines
