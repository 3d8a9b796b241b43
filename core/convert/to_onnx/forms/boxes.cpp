#include "core/convert/to_onnx/forms.h"

#include "core/ops/geometry.h"
#include "core/tensor/convert.h"

namespace shears::to_onnx {
namespace {

Term floatsOf(Builder& builder, const std::vector<double>& numbers, const Dims& dims)
{
    return builder.constant(converted(Tensor::of(dims, numbers), DType::Float32));
}

/// Gives the width and the height of a map.
Term sidesOf(Term map)
{
    return cast(gather(shapeOf(map), map.builder().list({3, 2}), 0), DType::Float32);
}

/// Gives the column and the row of each cell of a map, as H×W×2.
Term cellsOf(Term map)
{
    Builder& builder = map.builder();
    const auto counted = [&map](std::int64_t axis) {
        return along(positions(cast(sizeOf(map, axis), DType::Float32)), axis - 2, 3);
    };
    return counted(3) * floatsOf(builder, {1, 0}, {2}) + counted(2) * floatsOf(builder, {0, 1}, {2});
}

void decodeYolo(Step& step)
{
    Builder& builder = step.builder();
    const Term x = step.term();
    const std::vector<double> anchors = step.numbers("anchors");
    const std::int64_t count = std::ssize(anchors) / 2;
    const std::int64_t classes = step.integer("class_num");
    const bool hasOverlaps = step.flag("iou_aware");
    const auto byCell = [&](Term map, std::int64_t entries) {
        return transpose(reshape(map, {0.0, static_cast<double>(count), static_cast<double>(entries), -1.0}),
                         {0, 1, 3, 2});
    };
    const Terms entries =
        split(byCell(slice(x, 1, hasOverlaps ? count : 0, toTheEnd), 5 + classes), 3, {2, 2, 1, classes});
    Term confidence = apply("Sigmoid", entries[2]);
    if (hasOverlaps) {
        const double share = step.number("iou_aware_factor");
        confidence = combine("Pow", confidence, 1 - share) *
                     combine("Pow", apply("Sigmoid", byCell(slice(x, 1, 0, count), 1)), share);
    }
    const Term size = unsqueeze(cast(gather(step.term("size"), builder.list({1, 0}), 1), DType::Float32), {1, 2});
    const double stretch = step.number("scale_x_y");
    const Term centre =
        (apply("Sigmoid", entries[0]) * stretch + (merge(cellsOf(x), 0, 2) - (stretch - 1) / 2)) * size / sidesOf(x);
    const Term shares =
        floatsOf(builder, anchors, {count, 1, 2}) / (sidesOf(x) * (2 * step.number("downsample_ratio")));
    const Term half = apply("Exp", entries[1]) * shares * size;
    const Terms corners = step.flag("clip_bbox") ? Terms{maximum(centre - half, 0.0), minimum(centre + half, size - 1)}
                                                 : Terms{centre - half, centre + half};
    const Term isDropped = confidence < step.number("conf_thresh");
    step.yield(merge(where(isDropped, 0.0, concat(corners, 3)), 1, 3));
    step.yield(merge(where(isDropped, 0.0, confidence) * apply("Sigmoid", entries[3]), 1, 3), 1);
}

void makePriors(Step& step)
{
    Builder& builder = step.builder();
    const Term extent = sidesOf(step.term("image"));
    const std::vector steps{step.number("step_w"), step.number("step_h")};
    const Term stride = steps[0] == 0 || steps[1] == 0 ? extent / sidesOf(step.term()) : floatsOf(builder, steps, {2});
    std::vector<double> reaches;
    for (const auto& [width, height] : priorSizes(step)) {
        reaches.insert(reaches.end(), {-width / 2, -height / 2, width / 2, height / 2});
    }
    const Term centres = unsqueeze((cellsOf(step.term()) + step.number("offset")) * stride, {2});
    const Term boxes = (concat({centres, centres}, 3) + floatsOf(builder, reaches, {std::ssize(reaches) / 4, 4})) /
                       concat({extent, extent}, 0);
    step.yield(step.flag("clip") ? clamp(boxes, 0.0, 1) : boxes);
    step.yield(expand(builder.constant(step.literal("variances", DType::Float32)), shapeOf(boxes)), 1);
}

void makeAnchors(Step& step)
{
    Builder& builder = step.builder();
    const std::vector<float> corners = firstAnchors(step);
    const Term shifts = unsqueeze(cellsOf(step.term()) * floatsOf(builder, step.numbers("stride"), {2}), {2});
    const Term anchors =
        concat({shifts, shifts}, 3) + builder.constant(Tensor::of({std::ssize(corners) / 4, 4}, corners));
    step.yield(anchors);
    step.yield(expand(builder.constant(step.literal("variances", DType::Float32)), shapeOf(anchors)), 1);
}

void collectLevels(Step& step)
{
    require(step.has("counts"), "it goes by the LoD of its input, which ONNX does not have");
    const Terms levels = step.terms("boxes");
    const Terms counts = step.terms("counts");
    Terms imagesOfLevels;
    for (std::size_t level = 0; level < levels.size(); ++level) {
        imagesOfLevels.push_back(groupsOfRows(positions(sizeOf(levels[level], 0)), counts[level]));
    }
    const Term scores = concat(collect(step.terms("scores"), flatten), 0);
    const Term total = sizeOf(scores, 0);
    const Term count = minimum(total, step.number("post_nms_topn"));
    // Of equal scores, Paddle puts the later one first.
    const Term best = total - 1 - topK(gather(scores, total - 1 - positions(total), 0), count, 0)[1];
    const Term images = gather(concat(imagesOfLevels, 0), best, 0);
    step.yield(gather(concat(levels, 0), gather(best, topK(images, count, 0, false)[1], 0), 0));
    const Term isOwn = equal(unsqueeze(positions(sizeOf(counts.front(), 0)), {1}), images);
    step.yield(reduce("ReduceSum", cast(isOwn, DType::Int32), {1}), 1);
}

void decodeBoxes(Step& step)
{
    const auto linedUp = [&step](Term rows) {
        return rows.rank() == 2 && step.integer("axis") == 1 ? unsqueeze(rows, {1}) : rows;
    };
    const double pixel = step.flag("box_normalized") ? 0 : 1;
    Term deltas = step.term();
    if (step.knows("variances")) {
        deltas = deltas * linedUp(step.has("variances")
                                      ? step.term("variances")
                                      : step.builder().constant(step.literal("variances", DType::Float32)));
    }
    const Terms priors = split(linedUp(step.term("priors")), -1, {2, 2});
    const Terms moves = split(deltas, -1, {2, 2});
    const Term size = priors[1] - priors[0] + pixel;
    const Term centre = moves[0] * size + (priors[0] + size / 2);
    const Term half = apply("Exp", moves[1]) * (size / 2);
    step.yield(concat({centre - half, centre + half - pixel}, -1));
}

void distribute(Step& step)
{
    const Term boxes = step.term("boxes");
    const std::int64_t lowest = step.integer("min_level");
    const std::int64_t highest = step.integer("max_level");
    require(lowest <= highest && highest - lowest < 64, "its levels run from {} to {}", lowest, highest);
    const Terms corners = split(boxes, 1, {2, 2});
    const Term sides = corners[1] - corners[0];
    const Term area = reduce("ReduceProd", sides + (step.flag("pixel_offset") ? 1 : 0.0), {1});
    const Term side = where(reduce("ReduceMin", sides, {1}) < 0.0, 0.0, apply("Sqrt", area));
    const Term share = cast(side, DType::Float64) / step.number("refer_scale") + 1e-6;
    // A comparison with each power of two rounds less than a logarithm would.
    const auto reaches = [&](std::int64_t level) {
        return share >= std::exp2(static_cast<double>(level) - step.number("refer_level"));
    };
    Terms levels;
    Terms counts;
    Terms order;
    for (std::int64_t level = lowest; level <= highest; ++level) {
        Term isOwn = level > lowest ? reaches(level) : ~(share < 0.0);
        isOwn = level < highest ? isOwn & ~reaches(level + 1) : isOwn;
        order.push_back(squeeze(nonzero(isOwn), {1}));
        levels.push_back(gather(boxes, order.back(), 0));
        if (step.has("counts")) {
            const Term images = unsqueeze(positions(sizeOf(step.term("counts"), 0)), {1});
            counts.push_back(
                reduce("ReduceSum", cast(equal(images, imagesOfBoxes(step, false)) & isOwn, DType::Int32), {1}));
        }
    }
    const Term rows = positions(sizeOf(boxes, 0));
    step.yield(levels);
    step.yield(step.has("counts") ? Held(counts) : Held(), 1);
    step.yield(unsqueeze(cast(scatterElements(rows, concat(order, 0), rows, 0), DType::Int32), {1}), 2);
}

} // namespace

void addBoxForms(Forms& forms)
{
    forms.add({"yolo_box"}, decodeYolo);
    forms.add({"prior_box"}, makePriors);
    forms.add({"anchor_generator"}, makeAnchors);
    forms.add({"collect_fpn_proposals"}, collectLevels);
    forms.add({"box_coder"}, decodeBoxes);
    forms.add({"distribute_fpn_proposals"}, distribute);
}

} // namespace shears::to_onnx
