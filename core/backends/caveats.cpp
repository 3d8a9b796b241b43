#include "core/backends/caveats.h"

#include "core/base/text.h"
#include "core/engines/native/schedule.h"

#include <algorithm>

namespace shears::backends {
namespace {

/// An op with its attributes decoded.
class Use {
public:
    explicit Use(const Candidate& candidate)
        : program(candidate.program),
          flow(candidate.flow),
          id(candidate.id),
          op(candidate.op()),
          m_attributes(program.attributes(id))
    {
    }

    const Attribute* find(std::string_view name) const { return findAttribute(m_attributes, name); }
    bool isSet(std::string_view name) const { return shears::isSet(m_attributes, name); }

    std::string text(std::string_view name) const
    {
        const Attribute* attribute = find(name);
        return attribute == nullptr ? std::string() : valueText(*attribute);
    }

    bool isDefault(std::string_view name) const
    {
        const Default* stated = findDefault(flow.definition(id).defaults, name);
        return find(name) == nullptr || (stated != nullptr && text(name) == valueText(*stated));
    }

    /// Returns the declared type of the first operand or result, or an unknown type if there is none.
    template <typename Ports>
    Type typeOfFirst(const Ports& ports) const
    {
        return ports.empty() || !ports.front().value ? Type() : program.typeOf(ports.front().value);
    }

    const Program& program;
    const DataFlow& flow;
    OpId id;
    const Op& op;

private:
    std::vector<Attribute> m_attributes;
};

bool always(const Use& /*use*/)
{
    return true;
}

bool hasChannelsLast(const Use& use)
{
    return use.text("data_format") == "NHWC";
}

/// Pairs each side of an adaptive pooling's input with the side that it becomes, unless the op pools everything.
std::vector<std::pair<std::int64_t, std::int64_t>> adaptedSides(const Use& use)
{
    const Shape from = use.typeOfFirst(use.op.inputs).shape.value_or(Shape());
    const Shape to = use.typeOfFirst(use.op.outputs).shape.value_or(Shape());
    if (!use.isSet("adaptive") || use.isSet("global_pooling") || from.size() != 4 || to.size() != 4 ||
        (to[2].size == 1 && to[3].size == 1)) {
        return {};
    }
    return {{from[2].size, to[2].size}, {from[3].size, to[3].size}};
}

bool adaptsUnknownSize(const Use& use)
{
    return std::ranges::any_of(adaptedSides(use), [](const auto& side) { return side.first < 0; });
}

bool adaptsUnevenly(const Use& use)
{
    return std::ranges::any_of(adaptedSides(use), [](const auto& side) {
        return side.first > 0 && side.second > 0 && side.first % side.second != 0;
    });
}

bool hasOwnSoftplus(const Use& use)
{
    return !use.isDefault("beta") || !use.isDefault("threshold");
}

bool isApproximate(const Use& use)
{
    return use.isSet("approximate");
}

bool isCircular(const Use& use)
{
    return use.text("mode") == "circular";
}

bool givesFloat64(const Use& use)
{
    return use.typeOfFirst(use.op.outputs).dtype == DType::Float64;
}

bool isNotLstm(const Use& use)
{
    return use.text("mode") != "LSTM";
}

bool hasLaterAxis(const Use& use)
{
    return !use.isDefault("axis");
}

bool readsUnknownSize(const Use& use)
{
    return std::ranges::any_of(use.op.inputs, [&use](const Input& input) {
        const Shape shape = input.value ? use.program.typeOf(input.value).shape.value_or(Shape()) : Shape();
        return std::ranges::any_of(shape, [](const Dimension& dimension) { return dimension.size < 0; });
    });
}

/// Paddle 3.3's translator makes doubles of a legacy op's scale too.
bool scalesByDoubles(const Use& use)
{
    const Attribute* scale = use.find("scale");
    return scale != nullptr && !scale->items.empty() &&
           (use.op.semantics == Semantics::Paddle2 || std::holds_alternative<double>(scale->items.front()));
}

bool takesSizesAsVectors(const Use& use)
{
    return std::ranges::any_of(use.op.inputs, [&use](const Input& input) {
        return input.slot.starts_with("ShapeTensor") && input.value &&
               use.program.typeOf(input.value).shape == Shape{Dimension{1}};
    });
}

bool overwritesOperand(const Use& use)
{
    const auto isOperand = [&use](const Output& output) {
        return output.slot == "Out" && std::ranges::count(use.op.inputs, output.variable, &Input::variable) > 0;
    };
    return std::ranges::any_of(use.op.outputs, isOperand);
}

bool carriesArray(const Use& use)
{
    return std::ranges::any_of(use.flow.reads(use.id),
                               [&use](ValueId value) { return use.program.typeOf(value).kind == TypeKind::Array; });
}

bool readsWeight(const Use& use)
{
    return std::ranges::any_of(use.flow.reads(use.id),
                               [&use](ValueId value) { return use.program.variableOf(value).isWeight; });
}

bool takesSettingAsTensor(const Use& use)
{
    return std::ranges::any_of(
        use.op.inputs, [](const Input& input) { return input.slot == "AxisTensor" || input.slot == "Paddings"; });
}

bool broadcasts(const Use& use)
{
    const auto countOf = [&use](const Input& input) {
        return input.value ? estimatedBytes(use.program.typeOf(input.value), 2) : 0;
    };
    return use.op.inputs.size() == 2 && countOf(use.op.inputs[0]) != countOf(use.op.inputs[1]);
}

bool isInLoop(const Use& use)
{
    const OpId owner = use.program.blocks[use.op.block].owner;
    return owner && use.program.ops[owner].control == Control::Loop;
}

bool isOfPaddle3(const Use& use)
{
    return use.op.semantics == Semantics::Paddle3;
}

struct Rule {
    /// Each matches the back ends whose names begin with it.
    std::string_view backends;
    std::string_view types;
    bool (*applies)(const Use& use);
    std::string_view reason;
};

constexpr std::string_view convolutions = "conv2d depthwise_conv2d conv2d_transpose depthwise_conv2d_transpose";
constexpr std::string_view resizes = "nearest_interp nearest_interp_v2 bilinear_interp bilinear_interp_v2";
constexpr std::string_view changedInPlace = "relu sigmoid tanh softmax exp sqrt scale clip reshape2 elementwise_add "
                                            "elementwise_sub elementwise_mul elementwise_div";

constexpr auto rules = std::to_array<Rule>({
    {"lite openvino paddle2onnx@1", "pool2d", hasChannelsLast,
     phrase("With data_format NHWC it converts, but the result has the wrong shape.")},
    {"paddle2onnx@2", "pool2d", hasChannelsLast, phrase("It is refused with data_format NHWC.")},
    {"paddle2onnx@1", "pool2d", adaptsUnknownSize,
     phrase("Adaptive pooling of an input of unknown size gives invalid ONNX. Fix the input's shape.")},
    {"paddle2onnx@2", "pool2d", adaptsUnknownSize,
     phrase("Adaptive pooling of an input of unknown size is refused. Fix the input's shape.")},
    {"paddle2onnx", "pool2d", adaptsUnevenly,
     phrase("Adaptive pooling to a size that does not divide the input's converts, but gives wrong values.")},
    {"openvino", "softplus", hasOwnSoftplus, phrase("It is refused unless beta is 1 and threshold is 20.")},
    {"paddle2onnx@1", "softplus", hasOwnSoftplus,
     phrase("Its beta and threshold are ignored, so the values are wrong.")},
    {"paddle2onnx@2", "softplus", always, phrase("It is refused, even with the standard beta and threshold.")},
    {"lite paddle2onnx", "gelu", isApproximate,
     phrase("'approximate' is ignored, so the values differ by up to 5e-4.")},
    {"openvino", "pad3d", isCircular, phrase("Circular padding is refused.")},
    {"paddle2onnx@1", "pad3d", isCircular, phrase("Circular padding gives invalid ONNX.")},
    {"lite", "cast", givesFloat64, phrase("A cast to float64 converts, but aborts when it is run.")},
    {"lite:opencl", "fake_quantize_moving_average_abs_max", always,
     phrase("For OpenCL, a model that is quantised in this way aborts over a missing input scale.")},
    {"openvino", "rnn", isNotLstm, phrase("It is refused unless its mode is LSTM.")},
    {"openvino", "tensor_array_to_tensor", hasLaterAxis, phrase("It is refused unless its axis is 0.")},
    {"openvino", "conditional_block", readsWeight, phrase("A branch that reads a weight is refused.")},
    {"openvino", "concat pad3d", takesSettingAsTensor,
     phrase("An axis or paddings that are computed give a wrong result.")},
    {"lite", "logical_and logical_or logical_xor", broadcasts,
     phrase("It does not broadcast, so the values are wrong.")},
    {"openvino", "prior_box", readsUnknownSize, phrase("It compiles only for static shapes. Fix the inputs' shapes.")},
    {"paddle2onnx@2", resizes, scalesByDoubles,
     phrase("It is refused when its scale holds doubles, as Paddle 3.3 writes it.")},
    {"paddle2onnx@2", "lookup_table", always,
     phrase("It converts, but to ONNX of the wrong shape, which ONNX Runtime rejects.")},
    {"paddle2onnx@2", "reshape2", takesSizesAsVectors,
     phrase("Sizes that come as a list of tensors become a Concat of the wrong rank, which ONNX Runtime rejects.")},
    {"paddle2onnx@2", changedInPlace, overwritesOperand,
     phrase("It overwrites its operand, so Paddle translates it to an in-place op, which is refused.")},
    {"paddle2onnx", "while", carriesArray,
     phrase("A loop that uses a tensor array is refused, or gives invalid ONNX.")},
    {"paddle2onnx@1", "while", isInLoop,
     phrase("A loop inside a loop can give invalid ONNX, with a weight defined twice.")},
    {"paddle2onnx@2", "while", isOfPaddle3, phrase("All but the smallest loops give ONNX that ONNX Runtime rejects.")},
});

/// Old exporters left out attributes that Paddle fills in and a converter does not.
struct NeededAttribute {
    std::string_view backends;
    std::string_view types;
    std::string_view name;
};

constexpr auto neededAttributes = std::to_array<NeededAttribute>({
    {"openvino", convolutions, "padding_algorithm"},
    {"openvino paddle2onnx@1", "dropout", "dropout_implementation"},
    {"openvino paddle2onnx@1", "softmax", "axis"},
    {"paddle2onnx@2", "prelu", "data_format"},
});

bool isAmong(std::string_view backend, std::string_view prefixes)
{
    return std::ranges::any_of(partsOf(prefixes, ' '),
                               [backend](std::string_view prefix) { return backend.starts_with(prefix); });
}

/// Looks at the type first, since decoding attributes is slow.
Caveat caveatFor(std::string_view types, std::function<bool(const Use&)> applies, std::string reason)
{
    return [types = partsOf(types, ' '), applies = std::move(applies),
            reason = std::move(reason)](const Candidate& candidate) {
        return std::ranges::count(types, candidate.op().type) > 0 && applies(Use(candidate)) ? reason : std::string();
    };
}

/// Finds the executor's own refusals, as far as they show without a run.
std::string executorCaveat(const Candidate& candidate)
{
    const Op& op = candidate.op();
    const OpDefinition& definition = candidate.definition();
    if (op.kind != OpKind::Compute) {
        return {};
    }
    if (!op.blocks.empty()) {
        const bool isPlain =
            op.control == Control::Loop || engines::hasScalarCondition(candidate.program, candidate.id);
        return isPlain ? "" : say("Shears does not run a branch that has no scalar condition.");
    }
    const Status checked = unlessRefused([&] {
        const Binding binding(candidate.program, candidate.id, definition, candidate.forInference);
        const bool entersTestMode = candidate.forInference && definition.behaviour == Behaviour::RandomInTraining;
        require(!isRandom(op, definition) || entersTestMode, "its result is random");
        for (const Binding::Source& source : binding.sources) {
            const DType dtype = candidate.program.variables[source.variable].type.dtype;
            require(definition.category != Category::Layer || !isFloating(dtype) || dtype == DType::Float32 ||
                        definition.has(Trait::Embeds),
                    "it reads {}, and layers compute in float32", nameOf(dtype));
        }
    });
    return checked ? "" : say("It cannot run: {}.", checked.error().message);
}

} // namespace

std::vector<Caveat> caveatsOf(std::string_view backend)
{
    if (backend == "shears") {
        return {executorCaveat};
    }
    std::vector<Caveat> caveats;
    for (const Rule& rule : rules) {
        if (isAmong(backend, rule.backends)) {
            caveats.push_back(caveatFor(rule.types, rule.applies, translated(rule.reason)));
        }
    }
    for (const NeededAttribute& needed : neededAttributes) {
        if (isAmong(backend, needed.backends)) {
            caveats.push_back(caveatFor(
                needed.types, [name = needed.name](const Use& use) { return use.find(name) == nullptr; },
                say("It is refused without the attribute {}, which old files lack.", quote(needed.name))));
        }
    }
    return caveats;
}

} // namespace shears::backends
