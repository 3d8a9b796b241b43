#include "core/convert/to_legacy/cases/cases.h"

#include "core/tensor/refusal.h"

#include <algorithm>
#include <stdexcept>

namespace shears::convert {
namespace {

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
        for (const auto add : {addArithmetic, addLayers, addMaking, addMoving}) {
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
    if (const Cases::Case convert = cases.find(definition)) {
        convert(op);
    } else {
        if (definition.has(Trait::Broadcasts)) {
            prepareElements(op);
        }
        op.addLegacyOp();
    }
    for (std::size_t i = 0; i < source.outputs.size(); ++i) {
        const ValueId value = source.outputs[i].value;
        require(!value || !lowered.isRead[value] || isAbsent(lowered.program.typeOf(value)) ||
                    lowered.values[value].variable || lowered.values[value].isList,
                "its legacy form lacks its result {}, which is read", i);
    }
}

} // namespace shears::convert
