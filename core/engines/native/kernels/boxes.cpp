#include "core/engines/native/kernels.h"
#include "core/ops/geometry.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::engines {
namespace {

float sigmoid(float x)
{
    return 1 / (1 + std::exp(-x));
}

void decodeYolo(Work& work)
{
    const Dims& dims = work.in().dims;
    const Dims anchors = work.integers("anchors");
    const Dims imageSizes = work.in("size").integers();
    const std::int64_t anchorCount = std::ssize(anchors) / 2;
    const std::int64_t classes = work.integer("class_num");
    const std::int64_t cells = dims[2] * dims[3];
    const float threshold = work.real("conf_thresh");
    const float stride = work.real("downsample_ratio");
    const float stretch = work.real("scale_x_y");
    const bool clips = work.flag("clip_bbox");
    const bool hasOverlaps = work.flag("iou_aware");
    const float overlapShare = work.real("iou_aware_factor");
    const Tensor boxes = Tensor::zeros(DType::Float32, work.outline().dims);
    const Tensor scores = Tensor::zeros(DType::Float32, work.outline(1).dims);

    for (std::int64_t index = 0; index < dims[0] * anchorCount * cells; ++index) {
        const std::int64_t image = index / (anchorCount * cells);
        const std::int64_t anchor = index / cells % anchorCount;
        const std::int64_t cell = index % cells;
        const float* first = work.in().data<float>() + image * dims[1] * cells + cell;
        const float* entries = first + ((hasOverlaps ? anchorCount : 0) + anchor * (5 + classes)) * cells;
        float confidence = sigmoid(entries[4 * cells]);
        if (hasOverlaps) {
            confidence =
                std::pow(confidence, 1 - overlapShare) * std::pow(sigmoid(first[anchor * cells]), overlapShare);
        }
        if (confidence < threshold) {
            continue;
        }
        float* box = boxes.data<float>() + 4 * index;
        for (const std::int64_t axis : {0, 1}) {
            const auto grid = static_cast<float>(dims[static_cast<std::size_t>(3 - axis)]);
            const auto size = static_cast<float>(imageSizes[static_cast<std::size_t>(2 * image + 1 - axis)]);
            const auto position = static_cast<float>(axis == 0 ? cell % dims[3] : cell / dims[3]);
            const float centre =
                (position + sigmoid(entries[axis * cells]) * stretch - (stretch - 1) / 2) * size / grid;
            const auto anchorSize = static_cast<float>(anchors[static_cast<std::size_t>(2 * anchor + axis)]);
            const float half = std::exp(entries[(2 + axis) * cells]) * anchorSize * size / (stride * grid) / 2;
            box[axis] = clips ? std::max(centre - half, 0.0F) : centre - half;
            box[2 + axis] = clips ? std::min(centre + half, size - 1) : centre + half;
        }
        for (std::int64_t label = 0; label < classes; ++label) {
            scores.data<float>()[index * classes + label] = confidence * sigmoid(entries[(5 + label) * cells]);
        }
    }
    work.give(boxes);
    work.give(scores, 1);
}

void makePriors(Work& work)
{
    const Dims& cells = work.in().dims;
    const Dims& image = dimsOfRank(work, "image", 4);
    const std::array extent{static_cast<float>(image[3]), static_cast<float>(image[2])};
    std::array step{work.real("step_w"), work.real("step_h")};
    if (step[0] == 0 || step[1] == 0) {
        step = {extent[0] / static_cast<float>(cells[3]), extent[1] / static_cast<float>(cells[2])};
    }
    const float offset = work.real("offset");
    const bool clips = work.flag("clip");
    const auto sizes = priorSizes(work);
    float* out = work.output().data<float>();
    for (std::int64_t cell = 0; cell < cells[2] * cells[3]; ++cell) {
        const std::array position{cell % cells[3], cell / cells[3]};
        for (const auto& size : sizes) {
            for (std::size_t corner = 0; corner < 4; ++corner) {
                const std::size_t axis = corner % 2;
                const float centre = (static_cast<float>(position[axis]) + offset) * step[axis];
                const float edge = (centre + (corner < 2 ? -size[axis] : size[axis]) / 2) / extent[axis];
                *out++ = clips ? std::clamp(edge, 0.0F, 1.0F) : edge;
            }
        }
    }
    work.give(broadcastTo(work.literal("variances", DType::Float32), work.outline(1).dims), 1);
}

void makeAnchors(Work& work)
{
    const Dims dims = work.outline().dims;
    const std::vector<float> corners = firstAnchors(work);
    const std::vector<double> stride = work.numbers("stride");
    float* out = work.output().data<float>();
    for (std::int64_t cell = 0; cell < dims[0] * dims[1]; ++cell) {
        const std::array position{cell % dims[1], cell / dims[1]};
        for (std::size_t i = 0; i < corners.size(); ++i) {
            *out++ = corners[i] + static_cast<float>(static_cast<double>(position[i % 2]) * stride[i % 2]);
        }
    }
    work.give(broadcastTo(work.literal("variances", DType::Float32), dims), 1);
}

void clipBoxes(Work& work)
{
    Tensor out = copied(work.in());
    out.lod = work.in().lod;
    const std::vector<Sequence> images = sequencesOf(work.in());
    const std::int64_t width = product(out.dims, 1, out.rank());
    const float* size = floatsOf(work, "size", 3 * std::ssize(images));
    for (const auto& [first, length] : images) {
        // The boxes belong to the image as it was before it was resized.
        const std::array last{std::round(size[1] / size[2]) - 1, std::round(size[0] / size[2]) - 1};
        for (std::int64_t i = first * width; i < (first + length) * width; ++i) {
            float& corner = out.data<float>()[i];
            corner = std::max(std::min(corner, last[static_cast<std::size_t>(i % 2)]), 0.0F);
        }
        size += 3;
    }
    work.give(out);
}

void decodeBoxes(Work& work)
{
    const Dims& dims = work.in().dims;
    const Tensor& priors = work.in("priors");
    const Tensor given = work.has("variances") ? work.in("variances") : work.literal("variances", DType::Float32);
    const Tensor variances = broadcastTo(given.count() > 0 ? given : Tensor::of<float>({}, {1}), priors.dims);
    const float pixel = work.flag("box_normalized") ? 0 : 1;
    const bool goesByColumn = work.integer("axis") == 0;
    const float* delta = work.in().data<float>();
    float* out = work.output().data<float>();
    Tensor decoded = work.outline();
    decoded.lod = (goesByColumn ? work.in() : priors).lod;
    work.give(decoded);
    for (std::int64_t i = 0; i < dims[0] * dims[1]; ++i, delta += 4, out += 4) {
        const std::int64_t at = 4 * (goesByColumn ? i % dims[1] : i / dims[1]);
        const float* prior = priors.data<float>() + at;
        const float* variance = variances.data<float>() + at;
        for (const int axis : {0, 1}) {
            const float size = prior[2 + axis] - prior[axis] + pixel;
            const float centre = variance[axis] * delta[axis] * size + prior[axis] + size / 2;
            const float half = std::exp(variance[2 + axis] * delta[2 + axis]) * size / 2;
            out[axis] = centre - half;
            out[2 + axis] = centre + half - pixel;
        }
    }
}

} // namespace

void addBoxes(Kernels& kernels)
{
    kernels.add({"yolo_box"}, decodeYolo);
    kernels.addInAnyOrder({"prior_box"}, makePriors);
    kernels.addInAnyOrder({"anchor_generator"}, makeAnchors);
    kernels.add({"box_clip"}, clipBoxes);
    kernels.add({"box_coder"}, decodeBoxes);
}

} // namespace shears::engines
