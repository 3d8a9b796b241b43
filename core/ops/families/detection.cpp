// The ops that make, decode and suppress boxes.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

void detections(Call& call)
{
    const Dims& boxes = dimsOfRank(call, "boxes", 3);
    const bool isPerClass = call.in("scores").rank() == 2;
    const Dims& scores = dimsOfRank(call, "scores", isPerClass ? 2 : 3);
    agreed(boxes[2], 4, phrase("the coordinates of its boxes and of a rectangle"));
    agreed(boxes[1], scores.back(), phrase("the sizes of its boxes and of its scores"));
    const std::int64_t batch = agreed(boxes[0], scores[0], phrase("the sizes of its boxes and of its scores"));
    call.give(call.in("boxes").dtype, {unknownSize, 6});
    call.give(DType::Int32, {unknownSize, 1}, 1);
    call.give(DType::Int32, {isPerClass ? unknownSize : batch}, 2);
}

/// The first detectors follow an image's height and width with the factor that it was resized by.
void checkImageSizes(const Call& call, std::int64_t numbersEach)
{
    agreed(dimsOfRank(call, "size", 2)[1], numbersEach, phrase("the numbers in its image size and in a size"));
}

template <std::int64_t numbersOfSize>
void proposals(Call& call)
{
    const Dims& scores = dimsOfRank(call, "scores", 4);
    checkImageSizes(call, numbersOfSize);
    call.give(call.in("scores").dtype, {unknownSize, 4});
    call.give(call.in("scores").dtype, {unknownSize, 1}, 1);
    call.give(DType::Int32, {scores[0]}, 2);
}

void collectedProposals(Call& call)
{
    const std::vector<Tensor> levels = call.list("boxes");
    const std::vector<Tensor> counts = call.list("counts");
    require(!levels.empty() && call.list("scores").size() == levels.size() &&
                (counts.empty() || counts.size() == levels.size()),
            "it needs boxes, scores and any counts for each level");
    call.give(levels.front().dtype, {unknownSize, 4});
    call.give(DType::Int32, {counts.empty() ? unknownSize : counts.front().count()}, 1);
}

void anchors(Call& call)
{
    const Dims& cells = dimsOfRank(call, "x", 4);
    for (const std::size_t result : {0, 1}) {
        call.give(call.in().dtype, {cells[2], cells[3], std::ssize(firstAnchors(call)) / 4, 4}, result);
    }
}

void clippedBoxes(Call& call)
{
    require(call.in().rank() > 1, "its input {} is not a matrix", call.in());
    agreed(call.in().dims.back(), 4, phrase("the coordinates of its boxes and of a rectangle"));
    checkImageSizes(call, 3);
    same(call);
}

void yoloBoxes(Call& call)
{
    const Dims& x = dimsOfRank(call, "x", 4);
    const Dims& sizes = dimsOfRank(call, "size", 2);
    const std::int64_t anchors = std::ssize(call.integers("anchors")) / 2;
    const std::int64_t classes = call.integer("class_num");
    require(anchors > 0 && classes > 0, "it has no anchors or no classes");
    agreed(x[1], anchors * (classes + (call.flag("iou_aware") ? 6 : 5)),
           phrase("its channels and what its anchors need"));
    agreed(sizes[1], 2, phrase("the numbers in its image size and in a size"));
    const std::int64_t batch = agreed(x[0], sizes[0], phrase("its batch sizes"));
    const std::int64_t count = product(Dims{anchors, x[2], x[3]});
    call.give(call.in().dtype, {batch, count, 4});
    call.give(call.in().dtype, {batch, count, classes}, 1);
}

void priorBoxes(Call& call)
{
    const Dims& cells = dimsOfRank(call, "x", 4);
    const Dims boxes{cells[2], cells[3], std::ssize(priorSizes(call)), 4};
    for (const std::size_t result : {0, 1}) {
        call.give(call.in().dtype, boxes, result);
    }
}

void decodedBoxes(Call& call)
{
    require(call.oneOf("code_type", {"", "decode_center_size"}) == "decode_center_size", "it does not decode");
    const Dims& priors = dimsOfRank(call, "priors", 2);
    const Dims& deltas = dimsOfRank(call, "x", 3);
    agreed(agreed(priors[1], deltas[2], phrase("the coordinates of its boxes")), 4,
           phrase("the coordinates of its boxes"));
    agreed(priors[0], deltas[1 - axisIn(call.integer("axis"), 2)], phrase("the numbers of its boxes"));
    same(call);
}

void regions(Call& call)
{
    call.oneOf("data_format", {"NCHW"});
    const Dims& boxes = dimsOfRank(call, "boxes", 2);
    agreed(boxes[1], 4, phrase("the coordinates of its boxes and of a rectangle"));
    call.give(call.in().dtype,
              {boxes[0], dimsOfRank(call, "x", 4)[1], call.integer("pooled_height"), call.integer("pooled_width")});
}

} // namespace

void defineDetection(Definitions& all)
{
    const std::vector<Default> overlapping{
        {"background_label", 0}, {"normalized", true}, {"nms_threshold", 0.3}, {"nms_eta", 1}};
    const Port counts{"counts", "RoisNum"};
    const std::vector<Port> suppressing{{"boxes", "BBoxes"}, "scores", counts};

    const Definer detection{all, Category::Detection, {DropsLod}};
    detection({"multiclass_nms3"}, detections, suppressing,
              {.results = {"Out", "Index", "NmsRoisNum"}, .defaults = overlapping});
    detection({{"multiclass_nms2", none}}, detections, suppressing,
              {.results = {"Out", "Index"}, .defaults = overlapping});
    detection({"multiclass_nms"}, detections, {{"boxes", "BBoxes"}, "scores"}, {.defaults = overlapping});
    detection(
        {"matrix_nms"}, detections, {{"boxes", "BBoxes"}, "scores"},
        {.results = {"Out", "Index", "RoisNum"},
         .defaults = {{"background_label", 0}, {"normalized", true}, {"gaussian_sigma", 2}, {"post_threshold", 0}}});
    detection({"nms"}, leftToKernel, {{"x", "Boxes"}, renamed({"threshold", "iou_threshold"})},
              {.results = {"KeepBoxesIdxs"}, .defaults = {{"threshold", 1}}});
    detection({"yolo_box"}, yoloBoxes, {"x", {"size", "ImgSize"}},
              {.results = {"Boxes", "Scores"},
               .defaults = {{"conf_thresh", 0.01},
                            {"downsample_ratio", 32},
                            {"scale_x_y", 1},
                            {"clip_bbox", true},
                            {"iou_aware_factor", 0.5}}});
    detection({"prior_box"}, priorBoxes, {{"x", "Input"}, "image"},
              {.results = {"Boxes", "Variances"},
               .defaults = {{"flip", true}, {"clip", true}, {"step_w", 0}, {"step_h", 0}, {"offset", 0.5}}});
    detection({{"density_prior_box", none}});
    detection({"anchor_generator"}, anchors, {{"x", "Input"}},
              {.results = {"Anchors", "Variances"}, .defaults = {{"stride", {16, 16}}, {"offset", 0.5}}});
    detection({"box_coder"}, decodedBoxes,
              {{"priors", "PriorBox"}, {"variances", "PriorBoxVar", "variance"}, {"x", "TargetBox"}},
              {.results = {"OutputBox"}, .defaults = {{"axis", 0}, {"box_normalized", true}}});
    detection({"box_clip"}, clippedBoxes, {{"x", "Input"}, {"size", "ImInfo"}}, {.results = {"Output"}});
    detection({"roi_align"}, regions, {"x", {"boxes", "ROIs"}, counts},
              {.defaults = {{"pooled_height", 1}, {"pooled_width", 1}, {"spatial_scale", 1}, {"sampling_ratio", -1}}});
    detection({"roi_pool", "psroi_pool"}, noRule, {"x", {"boxes", "ROIs"}, counts});
    const std::vector<Port> proposing{"scores",
                                      {"deltas", "BboxDeltas"},
                                      {"size", "ImShape", "ImInfo"},
                                      "anchors",
                                      "variances",
                                      renamed({"pre_nms_top_n", "pre_nms_topN"}),
                                      renamed({"post_nms_top_n", "post_nms_topN"})};
    const OpDefinition proposed{.results = {"RpnRois", "RpnRoiProbs", "RpnRoisNum"},
                                .defaults = {{"pixel_offset", true}, {"eta", 1}}};
    detection({{"generate_proposals_v2", "generate_proposals"}}, proposals<2>, proposing, proposed);
    detection({{"generate_proposals", none}}, proposals<3>, proposing, proposed);
    detection({"distribute_fpn_proposals"}, leftToKernel, {{"boxes", "FpnRois"}, counts},
              {.results = {"MultiFpnRois", "MultiLevelRoIsNum", "RestoreIndex"}, .defaults = {{"pixel_offset", true}}});
    detection({"collect_fpn_proposals"}, collectedProposals,
              {{"boxes", "MultiLevelRois"},
               {"scores", "MultiLevelScores"},
               {"counts", "MultiLevelRoIsNum"},
               renamed({"post_nms_topn", "post_nms_topN"})},
              {.results = {"FpnRois", "RoisNum"}});
}

} // namespace shears::families
