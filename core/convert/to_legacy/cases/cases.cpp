#include "core/convert/to_legacy/cases/cases.h"

#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <stdexcept>

namespace shears::convert {
namespace {

bool isAnyOf(std::string_view type, std::initializer_list<std::string_view> types)
{
    return std::ranges::count(types, type) > 0;
}

/// Cases go by the declared type, which an edit of the attribute leaves behind.
void checkStatedType(const Rewrite& op)
{
    const std::vector<Scalar> items = op.items("dtype");
    const auto* name = items.size() == 1 ? std::get_if<std::string>(&items.front()) : nullptr;
    if (name != nullptr && op.resultCount() == 1 && op.resultType().kind == TypeKind::Tensor) {
        const DType stated = dtypeNamed(*name);
        require(stated == DType::Unknown || stated == op.resultType().dtype,
                "its attribute 'dtype' is {}, but its result is declared as {}", nameOf(stated),
                nameOf(op.resultType().dtype));
    }
}

/// Paddle 2 refuses empty tensors in many ops, but what an op makes of one is known beforehand. Returns the value of
/// each element of the result, if that is so here.
std::optional<double> resultOnEmptyTensors(const Rewrite& op, const Program& program, const Op& source)
{
    const auto isEmptyInput = [&](const Input& input) { return input.value && isEmpty(program.typeOf(input.value)); };
    const std::string_view type = op.definition().pir;
    if (op.resultCount() != 1 || !source.outputs.front().value || op.resultType().kind != TypeKind::Tensor ||
        !op.resultType().shape || !isKnown(declaredDims(op.resultType())) || source.inputs.empty()) {
        return std::nullopt;
    }
    if (isEmpty(op.resultType())) {
        const bool mayEmpty =
            isAnyOf(type, {"expand", "tile", "linspace", "arange", "pool2d", "concat", "stack", "add_n"});
        return mayEmpty || std::ranges::any_of(source.inputs, isEmptyInput) ? std::optional(0.0) : std::nullopt;
    }
    static const std::map<std::string_view, double> neutral{
        {"sum", 0}, {"prod", 1}, {"mean", NAN}, {"all", 1}, {"any", 0}, {"logsumexp", -INFINITY}, {"matmul", 0}};
    const auto found = neutral.find(type);
    return found != neutral.end() && isEmptyInput(source.inputs.front()) ? std::optional(found->second) : std::nullopt;
}

/// Positions that cannot be negative need no ops that count them from the end.
void noteSizes(Rewrite& op)
{
    const std::string_view type = op.definition().pir;
    const auto isSize = [&op](std::string_view name) { return op.find(name) != nullptr && op.operand(name).isSize; };
    const bool moves = isAnyOf(type, {"reshape", "squeeze", "unsqueeze", "flatten", "transpose", "expand", "expand_as",
                                      "tile", "concat", "stack", "slice", "strided_slice", "gather", "gather_nd"});
    if (isAnyOf(type, {"nonzero", "argmax", "argmin", "numel", "nms"}) || (moves && isSize("x")) ||
        (type == "arange" && isSize("start") && isSize("step"))) {
        op.result().isSize = true;
    } else if (isAnyOf(type, {"topk", "argsort"}) && op.resultCount() > 1) {
        op.result(1).isSize = true;
    }
}

} // namespace

void Cases::add(std::initializer_list<std::string_view> types, Case convert)
{
    for (const std::string_view type : types) {
        const OpDefinition& definition = pirDefinition(type);
        if (definition.pir != type || !m_cases.emplace(&definition, convert).second) {
            throw std::logic_error(fmt::format("{} has no definition, or has two cases", type));
        }
    }
}

Cases::Case Cases::find(const OpDefinition& definition) const
{
    const auto found = m_cases.find(&definition);
    return found == m_cases.end() ? nullptr : found->second;
}

void prepareElements(Rewrite& op)
{
    // Lite cannot broadcast a true 0-d tensor either.
    const auto hasRankZero = [&op](const DraftValue& drafted) {
        return drafted.isWidened ||
               (drafted.variable && !isScalar(op.resultType()) && isScalar(op.builder().typeOf(drafted.variable)));
    };
    if (std::ranges::any_of(op.operands(), hasRankZero)) {
        op.widen();
    }
    if (!op.definition().has(Trait::Promotes)) {
        return;
    }
    const DType dtype = op.resultType().dtype;
    for (const std::string_view name : {"x", "y"}) {
        const DraftValue* drafted = op.find(name);
        const DType own = drafted != nullptr ? op.builder().dtypeOf(*drafted) : dtype;
        if (own != dtype && own != DType::Complex64 && own != DType::Complex128) {
            op.replace(name, {op.builder().cast(drafted->variable, dtype), drafted->isWidened, drafted->isSize});
        }
    }
}

void countAxesFromStart(Rewrite& op, std::string_view attribute, std::string_view legacyName)
{
    Dims axes = op.integers(attribute);
    if (std::ranges::any_of(axes, [](std::int64_t axis) { return axis < 0; })) {
        for (std::int64_t& axis : axes) {
            axis = static_cast<std::int64_t>(axisIn(axis, declaredDims(op.typeOf()).size()));
        }
        op.set(many(legacyName, axes));
    }
}

DType realResultType(const Rewrite& op)
{
    return isAnyOf(op.definition().pir, {"all", "any"}) ? DType::Bool : op.resultType().dtype;
}

bool hasChannelsLast(const Rewrite& op)
{
    const std::vector<Scalar> layout = op.items("data_format");
    const auto* name = layout.empty() ? nullptr : std::get_if<std::string>(&layout.front());
    return name != nullptr && name->ends_with('C');
}

DraftId likeResult(Rewrite& op, DraftOp spec, DType dtype)
{
    Type type = op.resultType();
    type.dtype = dtype == DType::Unknown ? type.dtype : dtype;
    if (isScalar(type)) {
        type.shape = Shape{Dimension{1}};
    }
    return op.builder().compute(std::move(spec), std::move(type));
}

void rewriteOp(Lowered& lowered, OpId id)
{
    static const Cases cases = [] {
        Cases all;
        for (const auto add : {addArithmetic, addComparing, addComposed, addIndexing, addLayers, addMaking, addMoving,
                               addReductions, addSampling, addSlicing}) {
            add(all);
        }
        return all;
    }();
    const Op& source = lowered.program.ops[id];
    const OpDefinition& definition = *source.definition;
    require(definition.category != Category::Gradient && definition.category != Category::Optimizer,
            "it serves only training, which Shears does not convert");
    require(!definition.pir.empty(), "Shears knows no legacy form of it");
    Rewrite op(lowered, id);
    checkStatedType(op);
    if (const std::optional<double> value = resultOnEmptyTensors(op, lowered.program, source)) {
        const Dims dims = declaredDims(op.resultType());
        op.give(op.builder().constant(realResultType(op), dims.empty() ? Dims{1} : dims, {*value}));
    } else if (const Cases::Case convert = cases.find(definition)) {
        convert(op);
    } else {
        if (definition.has(Trait::Broadcasts)) {
            prepareElements(op);
        }
        op.addLegacyOp();
    }
    noteSizes(op);
    for (std::size_t i = 0; i < source.outputs.size(); ++i) {
        const ValueId value = source.outputs[i].value;
        require(!value || !lowered.isRead[value] || isAbsent(lowered.program.typeOf(value)) ||
                    lowered.values[value].variable || lowered.values[value].isList,
                "its legacy form lacks its result {}, which is read", i);
    }
}

} // namespace shears::convert
