// The ops that read or write at listed positions. Paddle 3 counts a negative one from the end, and Paddle 2 stops, or
// reaches outside the tensor.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/convert/to_legacy/cases/formulas.h"
#include "core/tensor/refusal.h"

namespace shears::convert {
namespace {

void countIndexFromStart(Rewrite& op, const DraftValue& size)
{
    Builder& builder = op.builder();
    const DraftValue& index = op.operand("index");
    if (index.isSize) {
        return;
    }
    const DraftId given = builder.wide(index);
    DraftId positions;
    if (index.literal && size.literal) {
        const auto numbers = collect(*index.literal, [&](const Scalar& item) {
            const std::int64_t position = legacy::integerOf(item);
            return scalar(position < 0 ? position + legacy::integerOf(size.literal->front()) : position);
        });
        positions = builder.constant(builder.dtypeOf(index), {std::ssize(numbers)}, numbers);
    } else {
        positions = countedFromStart(builder, given, size);
    }
    op.replace("index", {.variable = positions, .isWidened = isScalar(op.typeOf("index"))});
}

void countIndexAlong(Rewrite& op, std::int64_t axis)
{
    const DraftId x = op.builder().wide(op.operand());
    countIndexFromStart(op, sizeAlong(op.builder(), x, axisIn(axis, declaredDims(op.typeOf()).size())));
}

void alongAxis(Rewrite& op)
{
    countIndexAlong(op, legacy::integerOf(op.number("axis")));
    op.addLegacyOp();
}

void gatherAlongComputedAxis(Rewrite& op)
{
    Builder& builder = op.builder();
    const DraftValue rank = literalOf(std::ssize(declaredDims(op.typeOf())));
    const DraftId axis = countedFromStart(builder, builder.indices(op.operand("axis")), rank);
    countIndexFromStart(op, {gatherAlong(builder, computeShape(builder, builder.wide(op.operand())), 0, axis)});
    op.replace("axis", {axis});
    op.addLegacyOp();
}

void gather(Rewrite& op)
{
    const std::optional<Dims> given = op.takeIntegers("axis");
    if (!given) {
        gatherAlongComputedAxis(op);
        return;
    }
    Builder& builder = op.builder();
    const std::size_t rank = declaredDims(op.typeOf()).size();
    const std::size_t axis = axisIn(given->empty() ? 0 : given->front(), rank);
    countIndexAlong(op, static_cast<std::int64_t>(axis));
    if (!isScalar(op.typeOf("index")) || rank == 0) {
        op.set(one("axis", axis));
        op.addLegacyOp();
        return;
    }
    // Lite makes a 0-d index 1-d, and then keeps the axis that this should drop.
    const DraftId row = gatherAlong(builder, builder.exact(op.operand()), axis, builder.wide(op.operand("index")));
    op.give(rank == 1 ? row : likeResult(op, {"squeeze2", {{"X", {row}}}, {one("axes", axis)}}));
}

/// The last axis of the index holds a position for each of the first axes of `x`.
void atPoints(Rewrite& op)
{
    Builder& builder = op.builder();
    const Dims dims = declaredDims(op.typeOf("index"));
    if (op.operand("index").isSize || dims.empty() || dims.back() == 0) {
        op.addLegacyOp();
        return;
    }
    require(isKnown(dims.back()) && dims.back() <= std::ssize(declaredDims(op.typeOf())),
            "the number of axes that it indexes is not known");
    const DraftId index = Builder::tensorOf(op.operand("index"));
    const std::size_t last = dims.size() - 1;
    DraftSlot columns{"X"};
    for (std::int64_t i = 0; i < dims.back(); ++i) {
        const DraftValue size = sizeAlong(builder, Builder::tensorOf(op.operand()), static_cast<std::size_t>(i));
        const DraftId column = dims.back() == 1 ? index : sliceAlong(builder, index, last, i, i + 1);
        columns.variables.push_back(countedFromStart(builder, column, size));
    }
    op.replace("index",
               {dims.back() == 1 ? columns.variables.front()
                                 : builder.compute({"concat", {columns}, {one("axis", last)}}, builder.typeOf(index))});
    op.addLegacyOp();
}

/// Paddle 3 also takes more updates than positions, and leaves the rest unused.
void scatter(Rewrite& op)
{
    const Dims index = declaredDims(op.typeOf("index"));
    const Dims updates = declaredDims(op.typeOf("updates"));
    if (!index.empty() && !updates.empty() && isKnown(index.front()) && updates.front() > index.front()) {
        op.replace("updates",
                   {sliceAlong(op.builder(), Builder::tensorOf(op.operand("updates")), 0, 0, index.front())});
    }
    countIndexAlong(op, 0);
    op.addLegacyOp();
}

} // namespace

void addIndexing(Cases& cases)
{
    cases.add({"gather"}, gather);
    cases.add({"index_select"}, [](Rewrite& op) {
        countIndexAlong(op, legacy::integerOf(op.number("axis")));
        // Lite reads the positions as int64, whatever they are.
        op.replace("index", {op.builder().cast(op.builder().exact(op.operand("index")), DType::Int64)});
        op.addLegacyOp();
    });
    cases.add({"take_along_axis", "index_add"}, alongAxis);
    cases.add({"put_along_axis"}, [](Rewrite& op) {
        require(!isInteger(op.resultType().dtype) || op.items("reduce") != std::vector{scalar("mean")},
                "it takes a mean of integers, which the versions round differently");
        const Dims dims = declaredDims(op.typeOf());
        Dims spanned = declaredDims(op.typeOf("index"));
        if (dims.size() > 2 && spanned.size() == dims.size()) {
            spanned[axisIn(legacy::integerOf(op.number("axis")), dims.size())] = unknownSize;
            require(mayBeEqual(spanned, dims), "its index leaves out a part of another axis, which Paddle 2 misplaces");
        }
        alongAxis(op);
    });
    cases.add({"gather_nd", "scatter_nd_add"}, atPoints);
    cases.add({"scatter"}, scatter);
}

} // namespace shears::convert
