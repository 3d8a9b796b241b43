#include "core/convert/to_onnx/forms.h"

#include <cmath>

// Boxes are B×M×4 and their scores B×C×M here. A score of minus infinity marks what is no candidate.

namespace shears::to_onnx {
namespace {

constexpr double noCandidate = -std::numeric_limits<double>::infinity();

struct Suppression {
    double threshold = 0;
    /// Each box that is kept lowers the threshold by this factor, while that is above a half.
    double decay = 1;
    /// It is 1 where a box includes its far edges.
    double pixel = 0;
    /// These hold for each class, and are negative for no limit.
    std::int64_t mostCandidates = -1;
    std::int64_t mostKept = -1;
};

Term atMost(Term count, std::int64_t most)
{
    return most < 0 ? count : minimum(count, static_cast<double>(most));
}

Term countOf(Term truths, std::int64_t axis)
{
    return reduce("ReduceSum", cast(truths, DType::Int32), {axis});
}

/// The best candidates of each class, in their order.
struct Ranked {
    Ranked(Term allBoxes, Term allScores, std::int64_t most)
    {
        const Term longest = cast(reduce("ReduceMax", countOf(allScores > noCandidate, 2), {0, 1}), DType::Int64);
        const Terms best = topK(allScores, maximum(atMost(longest, most), 1), 2);
        scores = most == 0 ? best[0] + noCandidate : best[0];
        order = best[1];
        const Term firsts = along(positions(sizeOf(allBoxes, 0)) * sizeOf(allBoxes, 1), 0, 3);
        rows = order + firsts;
        boxes = gather(merge(allBoxes, 0, 2), rows, 0);
    }

    Term scores;
    /// These are the positions among an image's boxes, and among all.
    Term order;
    Term rows;
    Term boxes;
};

/// Gives Paddle's intersection over the union, also of boxes whose corners are the wrong way round.
Term overlapOf(Term a, Term b, double pixel)
{
    const auto corner = [](Term boxes, std::int64_t which) { return pick(boxes, -1, which); };
    const auto area = [&](Term boxes) {
        const Term width = corner(boxes, 2) - corner(boxes, 0);
        const Term height = corner(boxes, 3) - corner(boxes, 1);
        return where(minimum(width, height) < 0.0, 0.0, (width + pixel) * (height + pixel));
    };
    const auto isApart = [&](std::int64_t axis) {
        return (corner(b, axis) > corner(a, axis + 2)) | (corner(b, axis + 2) < corner(a, axis));
    };
    const auto sharedSide = [&](std::int64_t axis) {
        return minimum(corner(a, axis + 2), corner(b, axis + 2)) - maximum(corner(a, axis), corner(b, axis)) + pixel;
    };
    const Term shared = sharedSide(0) * sharedSide(1);
    return where(isApart(0) | isApart(1), 0.0, shared / (area(a) + area(b) - shared));
}

/// Keeps one more box of every class in each turn.
Term suppressInLoop(Term boxes, Term scores, const Suppression& rule)
{
    Builder& builder = boxes.builder();
    const Ranked ranked(boxes, scores, rule.mostCandidates);
    const Term places = positions(sizeOf(ranked.scores, 2));
    const Term isCandidate = ranked.scores > noCandidate;
    const auto keepNext = [&](Term /*turn*/, const Terms& states) {
        const auto& [isOpen, isKept, worst, threshold] = std::tie(states[0], states[1], states[2], states[3]);
        const Term isFit = isOpen & (worst <= threshold);
        const Term next = argmax(cast(isFit, DType::Int32), 2, true);
        const Term isNext = isFit & equal(places, next);
        const Term box = gather(merge(boxes, 0, 2), gatherElements(ranked.rows, next, 2), 0);
        // A quotient that is no number suppresses too.
        const Term overlap = overlapOf(ranked.boxes, box, rule.pixel);
        const Term isLeft = isOpen & (places > next) & any(isNext, {2}, true);
        return Turn{any(isLeft, {0, 1, 2}),
                    {isLeft, isKept | isNext, where(overlap <= worst, worst, where(overlap > worst, overlap, INFINITY)),
                     rule.decay < 1 ? where(threshold > 0.5, threshold * rule.decay, threshold) : threshold}};
    };
    const Term count = rule.mostKept < 0 ? Term() : builder.number(static_cast<double>(rule.mostKept), DType::Int64);
    const Term none = expand(builder.number(noCandidate, DType::Float32), shapeOf(isCandidate));
    const Term isKept =
        repeat(count, {}, {isCandidate, none > 0.0, none, builder.number(rule.threshold, DType::Float32)}, keepNext)[1];
    const Term kept = nonzero(isKept);
    const Term own = builder.add("GatherND", {ranked.order, kept}, Outline{DType::Int64, Dims{unknownSize}});
    return concat({slice(kept, 1, 0, 2), unsqueeze(own, {1})}, 1);
}

Term suppressByOnnx(Term boxes, Term scores, const Suppression& rule)
{
    Builder& builder = boxes.builder();
    if (const std::int64_t count = scores.size(2);
        rule.mostCandidates >= 0 && (rule.mostCandidates < count || !isKnown(count))) {
        const auto bestOnly = [&] {
            const Terms best =
                topK(scores, builder.number(static_cast<double>(rule.mostCandidates), DType::Int64), 2, true, false);
            return Terms{scatterElements(minimum(scores, noCandidate), best[1], best[0], 2)};
        };
        // A class seldom has that many candidates, and ranking them takes longer than all the rest.
        const Term isCrowded = any(countOf(scores > noCandidate, 2) > static_cast<double>(rule.mostCandidates), {0, 1});
        scores = branch(isCrowded, bestOnly, [&] { return Terms{scores}; }).front();
    }
    const auto one = [&builder](double number, DType dtype) { return flatten(builder.number(number, dtype)); };
    const auto pixel = static_cast<float>(rule.pixel);
    const Term whole = pixel > 0 ? boxes + builder.constant(Tensor::of<float>({4}, {0, 0, pixel, pixel})) : boxes;
    const Term most = rule.mostKept < 0 ? listOf(builder, {sizeOf(scores, 2)}) : builder.list({rule.mostKept});
    return builder.add("NonMaxSuppression",
                       {whole, scores, most, one(rule.threshold, DType::Float32),
                        one(std::numeric_limits<float>::lowest(), DType::Float32)},
                       Outline{DType::Int64, Dims{unknownSize, 3}});
}

/// Gives the image, the class and the position of each box that stays, in that order and then by score.
Term suppress(Term boxes, Term scores, const Suppression& rule)
{
    if (rule.decay < 1 || rule.threshold <= 0 || rule.threshold > 1) {
        return suppressInLoop(boxes, scores, rule);
    }
    // ONNX's op differs from Paddle's for a box without an area. Where boxes include their far edges, it also sees an
    // overlap across a gap of less than a pixel, which can only matter if they are this narrow.
    const double narrowest = rule.pixel * (1 / rule.threshold - 1) / 2;
    const Terms corners = split(boxes, 2, {2, 2});
    const Term isOdd = ~(reduce("ReduceMin", corners[1] - corners[0], {2}) > narrowest);
    const Term differs = any(isOdd & (reduce("ReduceMax", scores, {1}) > noCandidate), {0, 1});
    return branch(
               differs, [&] { return Terms{suppressInLoop(boxes, scores, rule)}; },
               [&] { return Terms{suppressByOnnx(boxes, scores, rule)}; })
        .front();
}

Term scoresAt(Term scores, Term kept)
{
    return scores.builder().add("GatherND", {scores, kept}, Outline{scores.dtype(), Dims{unknownSize}});
}

/// Takes the scores with their classes along `axis`.
Term candidatesOf(const Step& step, Term scores, std::int64_t axis)
{
    Term isCandidate = scores > step.number("score_threshold");
    if (const double background = step.number("background_label"); background >= 0) {
        isCandidate = isCandidate & along(~equal(positions(sizeOf(scores, axis)), background), axis, scores.rank());
    }
    return where(isCandidate, scores, noCandidate);
}

/// Each detection has an element in each of the first three.
struct Detections {
    Term labels;
    Term scores;
    /// These count through all the boxes of the batch.
    Term rows;
    Term counts;
};

Term tableOf(const Step& step, const Detections& found)
{
    const Term boxes = gather(merge(step.term("boxes"), 0, 2), found.rows, 0);
    return concat({unsqueeze(cast(found.labels, boxes.dtype()), {1}), unsqueeze(found.scores, {1}), boxes}, 1);
}

void yieldDetections(Step& step, const Detections& found)
{
    step.yield(tableOf(step, found));
    step.yield(unsqueeze(cast(found.rows, DType::Int32), {1}), 1);
    step.yield(found.counts, 2);
}

/// Tells for each image and each box whether that is among the image's best.
Term bestOfImages(Term images, Term imageCount, Term scores, std::int64_t most)
{
    const Term isOwn = equal(unsqueeze(positions(imageCount), {1}), images);
    if (most < 0) {
        return isOwn;
    }
    const Term own = where(isOwn, scores, noCandidate);
    const Terms best = topK(own, atMost(sizeOf(scores, 0), most), 1, true, false);
    return scatterElements(minimum(own, noCandidate), best[1], best[0], 1) > noCandidate;
}

Detections suppressByClass(const Step& step)
{
    const std::int64_t most = step.integer("keep_top_k");
    const Suppression rule{step.number("nms_threshold"), step.number("nms_eta"), step.flag("normalized") ? 0.0 : 1.0,
                           step.integer("nms_top_k"), most};
    Term boxes = step.term("boxes");
    Term scores = candidatesOf(step, step.term("scores"), 1);
    const bool isPerClass = scores.rank() == 2;
    // Where each class has boxes of its own, classes and images swap their parts.
    if (isPerClass) {
        const Term images = imagesOfBoxes(step, false);
        const Term isOwn = equal(unsqueeze(positions(sizeOf(step.term("counts"), 0)), {1}), images);
        scores = where(isOwn, unsqueeze(swapLastAxes(scores), {1}), noCandidate);
        boxes = transpose(boxes, {1, 0, 2});
    }
    Term kept = suppress(boxes, scores, rule);
    const Term isBest = bestOfImages(pick(kept, 1, isPerClass ? 1 : 0), sizeOf(scores, isPerClass ? 1 : 0),
                                     scoresAt(scores, kept), most);
    kept = compress(kept, any(isBest, {0}));
    const auto column = [&kept](std::int64_t which) { return pick(kept, 1, which); };
    if (!isPerClass) {
        return {column(1), scoresAt(scores, kept), column(0) * sizeOf(boxes, 1) + column(2), countOf(isBest, 1)};
    }
    const Term places = (column(1) * sizeOf(boxes, 0) + column(0)) * sizeOf(boxes, 1) + column(2);
    kept = gather(kept, topK(places, sizeOf(places, 0), 0, false)[1], 0);
    return {column(0), scoresAt(scores, kept), column(2) * sizeOf(boxes, 0) + column(0), countOf(isBest, 1)};
}

/// The first version gives one -1 where it finds nothing.
void suppressWithoutIndex(Step& step)
{
    const Term rows = tableOf(step, suppressByClass(step));
    const auto nothing = [&step] { return Terms{step.builder().constant(Tensor::of<float>({1, 1}, {-1}))}; };
    step.give(rows.dtype(), {unknownSize, unknownSize});
    step.yield(branch(sizeOf(rows, 0) > 0.0, [&rows] { return Terms{rows}; }, nothing).front());
}

/// Lowers each score by how much better boxes overlap it.
void decayScores(Step& step)
{
    require(step.term("scores").rank() == 3, "its input is {}, which Shears does not handle", step.in("scores"));
    const Ranked ranked(step.term("boxes"), candidatesOf(step, step.term("scores"), 1), step.integer("nms_top_k"));
    const Term places = positions(sizeOf(ranked.scores, 2));
    const Term isBetter = places < unsqueeze(places, {1});
    const Term overlaps = where(
        isBetter,
        overlapOf(unsqueeze(ranked.boxes, {3}), unsqueeze(ranked.boxes, {2}), step.flag("normalized") ? 0 : 1), 0.0);
    const auto withoutNan = [](Term x, double instead) { return where(equal(x, x), x, instead); };
    const Term own = unsqueeze(reduce("ReduceMax", withoutNan(overlaps, 0), {3}), {2});
    const Term decays = step.flag("use_gaussian")
                            ? apply("Exp", (own * own - overlaps * overlaps) * step.number("gaussian_sigma"))
                            : (1 - overlaps) / (1 - own);
    const Term scores =
        merge(ranked.scores * reduce("ReduceMin", where(isBetter, withoutNan(decays, 1), 1), {3}), 1, 3);
    const Terms best = topK(where(scores > step.number("post_threshold"), scores, noCandidate),
                            atMost(sizeOf(scores, 1), step.integer("keep_top_k")), 1);
    const Term isKept = best[0] > noCandidate;
    const auto kept = [&isKept](Term x) { return compress(flatten(x), flatten(isKept)); };
    yieldDetections(step, {kept(best[1] / sizeOf(ranked.scores, 2)), kept(best[0]),
                           kept(gatherElements(merge(ranked.rows, 1, 3), best[1], 1)), countOf(isKept, 1)});
}

void suppressInOrder(Step& step)
{
    const Term boxes = unsqueeze(step.term(), {0});
    const Term scores = along(0.0 - cast(positions(sizeOf(boxes, 1)), DType::Float32), 2, 3);
    step.yield(pick(suppress(boxes, scores, {step.number("threshold")}), 1, 2));
}

void propose(Step& step)
{
    Builder& builder = step.builder();
    const double pixel = step.flag("pixel_offset") ? 1 : 0;
    const auto limit = [&step](std::string_view name) { return step.integer(name) > 0 ? step.integer(name) : -1; };
    const auto byCell = [&step](std::string_view operand) { return transpose(step.term(operand), {0, 2, 3, 1}); };
    const Term allScores = merge(byCell("scores"), 1, 4);
    const Terms best = topK(allScores, atMost(sizeOf(allScores, 1), limit("pre_nms_top_n")), 1);
    const auto rowsOf = [](Term x) { return reshape(x, {-1.0, 4}); };
    const Term firsts = unsqueeze(positions(sizeOf(allScores, 0)) * sizeOf(allScores, 1), {1});
    const Terms anchors = split(gather(rowsOf(step.term("anchors")), best[1], 0), 2, {2, 2});
    const Terms moves = split(gather(rowsOf(byCell("deltas")), best[1] + firsts, 0) *
                                  gather(rowsOf(step.term("variances")), best[1], 0),
                              2, {2, 2});
    const Term size = anchors[1] - anchors[0] + pixel;
    const Term centre = moves[0] * size + (anchors[0] + size / 2);
    const Term half = apply("Exp", minimum(moves[1], std::log(1000.0 / 16))) * size / 2;
    const Term last = unsqueeze(gather(step.term("size"), builder.list({1, 0}), 1), {1}) - pixel;
    const Terms corners{maximum(minimum(centre - half, last), 0.0), maximum(minimum(centre + half - pixel, last), 0.0)};
    Term sides = corners[1] - corners[0];
    if (step.term("size").size(1) == 3) {
        // The first version measures a box in the image as it was before it was resized.
        sides = sides / unsqueeze(slice(step.term("size"), 1, 2, 3), {1});
    }
    const Term isLarge = reduce("ReduceMin", sides + pixel, {2}) >= std::max(step.number("min_size"), 1.0);

    // An image without any proposal gets one box of zeros.
    const Term filler = where(any(isLarge, {1}, true), noCandidate, builder.number(0, DType::Float32));
    const Term scores = unsqueeze(concat({where(isLarge, best[0], noCandidate), filler}, 1), {1});
    const Term boxes = pad(concat(corners, 2), builder.list({0, 0, 0, 0, 1, 0}), 0.0);
    const double threshold = step.number("nms_thresh");
    const Term kept = threshold > 0
                          ? suppress(boxes, scores, {threshold, step.number("eta"), pixel, -1, limit("post_nms_top_n")})
                          : nonzero(scores > noCandidate);
    const Term images = pick(kept, 1, 0);
    step.yield(gather(merge(boxes, 0, 2), images * sizeOf(boxes, 1) + pick(kept, 1, 2), 0));
    step.yield(unsqueeze(scoresAt(scores, kept), {1}), 1);
    step.yield(countOf(equal(unsqueeze(positions(sizeOf(boxes, 0)), {1}), images), 1), 2);
}

} // namespace

void addSuppressionForms(Forms& forms)
{
    forms.add({"multiclass_nms3", "multiclass_nms2"}, [](Step& step) { yieldDetections(step, suppressByClass(step)); });
    forms.add({"multiclass_nms"}, suppressWithoutIndex);
    forms.add({"matrix_nms"}, decayScores);
    forms.add({"nms"}, suppressInOrder);
    forms.add({"generate_proposals_v2", "generate_proposals"}, propose);
}

} // namespace shears::to_onnx
