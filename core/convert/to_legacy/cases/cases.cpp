#include "core/convert/to_legacy/cases/cases.h"

#include "core/ops/rules/rules.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears::convert {
namespace {

bool worksByElement(const OpDefinition& entry)
{
    const ShapeRule rule = entry.shapeRule;
    const bool isUnary =
        rule == rule::same && (entry.category == Category::Activation || entry.category == Category::Arithmetic ||
                               entry.category == Category::Logic);
    return isUnary || rule == rule::elementwise || rule == rule::comparison || rule == rule::test ||
           rule == rule::choice;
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

} // namespace

void prepareElements(Rewrite& op)
{
    // Lite cannot broadcast a true 0-d tensor either.
    const auto hasRankZero = [&op](const Held& held) {
        return held.isWidened ||
               (held.variable && !isScalar(op.resultType()) && isScalar(op.builder().typeOf(held.variable)));
    };
    if (std::ranges::any_of(op.operands(), hasRankZero)) {
        op.widen();
    }
    if (op.definition().shapeRule != rule::same && op.definition().shapeRule != rule::elementwise) {
        return;
    }
    // Paddle 3 promotes inside its kernels.
    const DType dtype = op.resultType().dtype;
    for (const std::string_view name : {"x", "y"}) {
        const Held* held = op.find(name);
        const DType own = held != nullptr ? op.builder().dtypeOf(*held) : dtype;
        if (own != dtype && own != DType::Complex64 && own != DType::Complex128) {
            op.replace(name, {op.builder().cast(held->variable, dtype), held->isWidened, held->isSize});
        }
    }
}

DraftId likeResult(Rewrite& op, Step step, DType dtype)
{
    Type type = op.resultType();
    type.dtype = dtype == DType::Unknown ? type.dtype : dtype;
    if (isScalar(type)) {
        type.shape = Shape{Dimension{1}};
    }
    return op.builder().compute(std::move(step), std::move(type));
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
    const OpDefinition& entry = definitionOf(source);
    require(entry.category != Category::Gradient && entry.category != Category::Optimizer,
            "it serves only training, which Shears does not convert");
    require(!entry.pir.empty(), "Shears knows no legacy form of it");
    Rewrite op(lowered, id);
    checkStatedType(op);
    if (const auto found = cases.find(entry.pir); found != cases.end()) {
        found->second(op);
    } else {
        if (worksByElement(entry)) {
            prepareElements(op);
        }
        op.emit();
    }
    for (std::size_t i = 0; i < source.outputs.size(); ++i) {
        const ValueId value = source.outputs[i].value;
        require(!value || !lowered.isRead[value] || isAbsent(lowered.program.typeOf(value)) ||
                    lowered.values[value].variable || lowered.values[value].isList,
                "its legacy form lacks its result {}, which is read", i);
    }
}

} // namespace shears::convert
