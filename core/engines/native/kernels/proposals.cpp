#include "core/engines/native/kernels.h"
#include "core/engines/native/kernels/detections.h"
#include "core/ops/geometry.h"
#include "core/tensor/rearrange.h"

#include <cmath>
#include <numeric>

// The ops between the two stages of an R-CNN.

namespace shears::engines {
namespace {

/// Moves and stretches an anchor, and clips it to the image. Returns whether it is large enough to keep.
bool decodeProposal(const float* anchor, const float* delta, const float* variance, const float* imageSize, float pixel,
                    float leastSide, float enlargement, float* box)
{
    const float mostGrowth = std::log(1000.0F / 16);
    bool isKept = true;
    for (const int axis : {0, 1}) {
        const float size = anchor[2 + axis] - anchor[axis] + pixel;
        const float centre = variance[axis] * delta[axis] * size + (anchor[axis] + size / 2);
        const float half = std::exp(std::min(variance[2 + axis] * delta[2 + axis], mostGrowth)) * size / 2;
        const float last = imageSize[1 - axis] - pixel;
        box[axis] = std::max(std::min(centre - half, last), 0.0F);
        box[2 + axis] = std::max(std::min(centre + half - pixel, last), 0.0F);
        isKept = isKept && (box[2 + axis] - box[axis]) / enlargement + pixel >= leastSide;
    }
    return isKept;
}

/// `boxes` gets what the detections point into.
Detections proposeFor(const Work& work, std::int64_t image, std::vector<float>& boxes)
{
    const Dims& dims = work.in("scores").dims;
    const std::int64_t count = product(dims, 1, 4);
    const Tensor scores = asNhwc(narrowed(work.in("scores"), 0, image, 1));
    const Tensor deltas =
        asNhwc(narrowed(work.in("deltas").reshaped({dims[0], 4 * dims[1], dims[2], dims[3]}), 0, image, 1));
    const float* anchors = floatsOf(work, "anchors", 4 * count);
    const float* variances = floatsOf(work, "variances", 4 * count);
    const std::int64_t numbersOfSize = work.in("size").dims[1];
    const float* size = floatsOf(work, "size", numbersOfSize * dims[0]) + numbersOfSize * image;
    // The first version measures a box in the image as it was before it was resized.
    const float enlargement = numbersOfSize == 3 ? size[2] : 1;
    const float pixel = work.flag("pixel_offset") ? 1 : 0;
    const float leastSide = std::max(work.real("min_size"), 1.0F);
    const auto limit = [&](std::string_view name) { return work.integer(name) > 0 ? work.integer(name) : -1; };

    boxes.resize(static_cast<std::size_t>(4 * count));
    Detections found;
    for (std::int64_t i = 0; i < count; ++i) {
        require(!std::isnan(scores.data<float>()[i]), "one of its scores is not a number");
        found.push_back({0, scores.data<float>()[i], boxes.data() + 4 * i});
    }
    keepBest(found, limit("pre_nms_top_n"));
    std::erase_if(found, [&](const Detection& detection) {
        const std::ptrdiff_t at = detection.box - boxes.data();
        return !decodeProposal(anchors + at, deltas.data<float>() + at, variances + at, size, pixel, leastSide,
                               enlargement, boxes.data() + at);
    });
    if (found.empty()) {
        boxes.assign(4, 0);
        return {{0, 0, boxes.data()}};
    }
    if (const float threshold = work.real("nms_thresh"); threshold > 0) {
        found = suppress(found, threshold, work.real("eta"), pixel);
        keepBest(found, limit("post_nms_top_n"));
    }
    return found;
}

void propose(Work& work)
{
    std::vector<float> boxes;
    std::vector<float> scores;
    std::vector<std::int32_t> counts;
    Dims offsets{0};
    std::vector<float> decoded;
    for (std::int64_t image = 0; image < work.in("scores").dims[0]; ++image) {
        const Detections found = proposeFor(work, image, decoded);
        for (const Detection& detection : found) {
            boxes.insert(boxes.end(), detection.box, detection.box + 4);
            scores.push_back(detection.score);
        }
        counts.push_back(static_cast<std::int32_t>(found.size()));
        offsets.push_back(std::ssize(scores));
    }
    Tensor out = Tensor::of({std::ssize(scores), 4}, boxes);
    out.lod = {offsets};
    work.give(out);
    Tensor chances = Tensor::of({std::ssize(scores), 1}, scores);
    chances.lod = out.lod;
    work.give(chances, 1);
    work.give(Tensor::of({std::ssize(counts)}, counts), 2);
}

/// Keeps the best boxes of the whole batch, whatever their level, and puts them in the order of their images.
void collectLevels(Work& work)
{
    const std::vector<Tensor> levels = work.list("boxes");
    const std::vector<Tensor> scores = work.list("scores");
    const std::vector<Tensor> givenCounts = work.list("counts");
    Detections found;
    std::vector<std::int32_t> counts;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        const Dims offsets = imageOffsets(levels[level], givenCounts.empty() ? nullptr : &givenCounts[level]);
        require(levels[level].count() == 4 * offsets.back() && scores[level].count() == offsets.back(),
                "it needs boxes, scores and any counts for each level");
        counts.resize(std::max(counts.size(), offsets.size() - 1));
        for (std::size_t image = 0; image + 1 < offsets.size(); ++image) {
            for (std::int64_t row = offsets[image]; row < offsets[image + 1]; ++row) {
                found.push_back({static_cast<std::int64_t>(image), scores[level].data<float>()[row],
                                 levels[level].data<float>() + 4 * row});
                require(!std::isnan(found.back().score), "one of its scores is not a number");
            }
        }
    }
    // Of equal scores, Paddle puts the later one first.
    std::ranges::reverse(found);
    keepBest(found, work.integer("post_nms_topn"));
    std::ranges::stable_sort(found, {}, &Detection::label);
    std::vector<float> boxes;
    for (const Detection& detection : found) {
        boxes.insert(boxes.end(), detection.box, detection.box + 4);
        ++counts[static_cast<std::size_t>(detection.label)];
    }
    Tensor out = Tensor::of({std::ssize(found), 4}, boxes);
    std::partial_sum(counts.begin(), counts.end(), std::back_inserter(out.lod.emplace_back(1, 0)));
    work.give(out);
    work.give(Tensor::of({std::ssize(counts)}, counts), 1);
}

void distribute(Work& work)
{
    constexpr std::int64_t mostLevels = 64;
    const std::int64_t count = dimsOfRank(work, "boxes", 2)[0];
    const float* boxes = floatsOf(work, "boxes", 4 * count);
    const Dims offsets = imageOffsets(work);
    const std::int64_t lowest = work.integer("min_level");
    const std::int64_t highest = work.integer("max_level");
    require(lowest <= highest && highest - lowest < mostLevels, "its levels run from {} to {}", lowest, highest);
    const float pixel = work.flag("pixel_offset") ? 1 : 0;
    const double scale = work.number("refer_scale");
    const double reference = work.number("refer_level");
    const auto levelOf = [&](const float* box) {
        const bool isEmpty = box[2] < box[0] || box[3] < box[1];
        const float side = isEmpty ? 0 : std::sqrt((box[2] - box[0] + pixel) * (box[3] - box[1] + pixel));
        const double level = std::floor(std::log2(side / scale + 1e-6) + reference);
        return static_cast<std::int64_t>(std::fmin(std::fmax(level, lowest), highest));
    };

    std::vector<Tensor> levels;
    std::vector<Tensor> countsOfLevels;
    std::vector<std::int32_t> places(static_cast<std::size_t>(count));
    std::int32_t placed = 0;
    for (std::int64_t level = lowest; level <= highest; ++level) {
        Dims rows;
        Dims starts{0};
        std::vector<std::int32_t> counts;
        for (std::size_t image = 0; image + 1 < offsets.size(); ++image) {
            for (std::int64_t row = offsets[image]; row < offsets[image + 1]; ++row) {
                if (levelOf(boxes + 4 * row) == level) {
                    rows.push_back(row);
                    places[static_cast<std::size_t>(row)] = placed++;
                }
            }
            counts.push_back(static_cast<std::int32_t>(std::ssize(rows) - starts.back()));
            starts.push_back(std::ssize(rows));
        }
        levels.emplace_back(taken(work.in("boxes"), 0, rows)).lod = {starts};
        countsOfLevels.push_back(Tensor::of({std::ssize(counts)}, counts));
    }
    work.give(levels);
    work.give(countsOfLevels, 1);
    work.give(Tensor::of({count, 1}, places), 2);
}

} // namespace

void addProposals(Kernels& kernels)
{
    kernels.add({"generate_proposals_v2", "generate_proposals"}, propose);
    kernels.add({"collect_fpn_proposals"}, collectLevels);
    kernels.add({"distribute_fpn_proposals"}, distribute);
}

} // namespace shears::engines
