#include "core/rewrite/attribute_limits.h"

#include "core/base/text.h"
#include "core/ops/definition.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <set>

namespace shears {
namespace {

/// The words that an attribute may hold, in the ops whose types begin with one of `types`.
struct Choice {
    std::string_view types;
    std::string_view attribute;
    std::string_view words;
};

constexpr std::string_view paddleLayouts = "NCHW NHWC NCDHW NDHWC NCL NLC NC NCW NWC AnyLayout";
constexpr std::string_view paddleInterpolations =
    "linear_interp bilinear_interp trilinear_interp bicubic_interp nearest_interp";

constexpr auto knownChoices = std::to_array<Choice>({
    {"conv depthwise_conv pool", "padding_algorithm", "EXPLICIT SAME VALID"},
    {"conv depthwise_conv pool pad2d pad3d pixel_ prelu channel_shuffle", "data_format", paddleLayouts},
    {"batch_norm group_norm", "data_format", paddleLayouts},
    {"batch_norm group_norm", "data_layout", paddleLayouts},
    {paddleInterpolations, "data_format", paddleLayouts},
    {paddleInterpolations, "data_layout", paddleLayouts},
    {paddleInterpolations, "interp_method", "nearest linear bilinear trilinear bicubic"},
    {"pool", "pooling_type", "max avg"},
    {"pad2d", "mode", "constant reflect edge"},
    {"pad3d", "mode", "constant reflect replicate circular"},
    {"prelu", "mode", "all channel element"},
    {"grid_sample", "mode", "bilinear nearest"},
    {"grid_sample", "padding_mode", "zeros border reflection"},
    {"dropout", "dropout_implementation", "upscale_in_train downgrade_in_infer"},
    {"dropout", "mode", "upscale_in_train downgrade_in_infer"},
    {"box_coder", "code_type", "encode_center_size decode_center_size"},
    {"rnn", "mode", "LSTM GRU RNN_RELU RNN_TANH"},
    {"sequence_pool", "pooltype", "AVERAGE SUM SQRT MAX LAST FIRST"},
    {"Conv QLinearConv MaxPool AveragePool LpPool", "auto_pad", "NOTSET SAME_UPPER SAME_LOWER VALID"},
    {"Resize", "mode", "nearest linear cubic"},
    {"Resize", "nearest_mode", "round_prefer_floor round_prefer_ceil floor ceil"},
    {"Resize", "keep_aspect_ratio_policy", "stretch not_larger not_smaller"},
    {"Resize", "coordinate_transformation_mode",
     "half_pixel half_pixel_symmetric pytorch_half_pixel align_corners asymmetric tf_half_pixel_for_nn "
     "tf_crop_and_resize"},
    {"Upsample", "mode", "nearest linear bilinear"},
    {"Pad", "mode", "constant reflect edge wrap"},
    {"DepthToSpace", "mode", "DCR CRD"},
    {"GridSample", "mode", "linear bilinear nearest cubic bicubic"},
    {"GridSample", "padding_mode", "zeros border reflection"},
    {"RoiAlign", "mode", "avg max"},
    {"RoiAlign", "coordinate_transformation_mode", "half_pixel output_half_pixel"},
    {"Scatter", "reduction", "none add mul max min"},
    {"LSTM GRU RNN", "direction", "forward reverse bidirectional"},
    {"BitShift", "direction", "LEFT RIGHT"},
    {"Gelu", "approximate", "none tanh"},
});

void checkChoice(const Op& op, const Attribute& change)
{
    const auto* word = change.isList || change.items.empty() ? nullptr : std::get_if<std::string>(change.items.data());
    const auto begins = [&op](std::string_view start) { return op.type.starts_with(start); };
    for (const Choice& choice : knownChoices) {
        if (word != nullptr && choice.attribute == change.name &&
            std::ranges::any_of(partsOf(choice.types, ' '), begins)) {
            const std::vector<std::string_view> words = partsOf(choice.words, ' ');
            require(std::ranges::count(words, *word) > 0, "its attribute {} cannot be {}, only one of {}",
                    quote(change.name), quote(*word), listed(collect(words, quote), words.size()));
        }
    }
}

/// `operands` has the sizes of the op's operands, up to the first whose rank is not known.
void checkAxes(const Op& op, const Attribute& change, std::span<const Dims> operands)
{
    const bool alignsOperands = op.semantics == Semantics::Paddle2 && op.definition->has(Trait::Broadcasts);
    const bool listsAxes = change.name == "perm" ||
                           (op.definition->has(Trait::Reduces) && (change.name == "axes" || change.name == "dim"));
    const bool keepsAxis = change.name == "axis" && op.definition->category == Category::Activation;
    std::set<std::size_t> seen;
    for (const Scalar& item : change.items) {
        const auto* axis = std::get_if<std::int64_t>(&item);
        if (axis == nullptr || operands.empty()) {
            return;
        }
        if (alignsOperands && change.name == "axis" && operands.size() == 2 &&
            operands[0].size() == operands[1].size() && !mayBeEqual(operands[0], operands[1])) {
            require(*axis == -1 || *axis == 0, "its 'axis' of {} is out of range", *axis);
        } else if (listsAxes || keepsAxis) {
            const std::size_t place = axisIn(*axis, std::max<std::size_t>(operands.front().size(), 1));
            require(seen.insert(place).second, "its attribute {} names an axis twice", quote(change.name));
        }
    }
}

} // namespace

Status checkChangedAttributes(const Program& program, const Shapes& shapes, OpId id)
{
    const Op& op = program.ops[id];
    std::vector<Dims> operands;
    for (const ValueId operand : op.changes.empty() ? std::span<const ValueId>() : program.operands[id]) {
        const std::optional<Shape>& shape = shapes.facts[operand].type.shape;
        if (!shape) {
            break;
        }
        operands.push_back(dimsOf(*shape));
    }
    return unlessRefused([&] {
        for (const Attribute& change : op.changes) {
            checkChoice(op, change);
            checkAxes(op, change, operands);
            const auto* real = change.items.empty() ? nullptr : std::get_if<float>(change.items.data());
            if (real != nullptr && op.semantics == Semantics::Paddle2 && op.type == "batch_norm" &&
                change.name == "epsilon") {
                require(*real >= 0 && *real <= paddle2::largestEpsilon,
                        "its attribute '{}' is {}, which Paddle 2 cannot express", "epsilon", *real);
            }
        }
    });
}

} // namespace shears
