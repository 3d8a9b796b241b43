#include "core/convert/to_onnx/forms.h"

#include "core/ops/contraction.h"

namespace shears::to_onnx {
namespace {

void einsum(Step& step)
{
    step.builder().needOpset(12);
    const Contraction contraction = contractionOf(step);
    require(contraction.sizes.size() <= 'z' - 'a' + 1, "Shears knows no ONNX form of it");
    const auto spelt = [](const std::vector<std::size_t>& labels) {
        const auto letters = collect(labels, [](std::size_t label) { return static_cast<char>('a' + label); });
        return std::string(letters.begin(), letters.end());
    };
    std::string equation = spelt(contraction.operands.front());
    equation += contraction.operands.size() > 1 ? "," + spelt(contraction.operands.back()) : "";
    equation += "->" + spelt(contraction.result);
    step.yield(step.builder().add("Einsum", step.terms(), Outline{step.outline().dtype, step.outline().dims},
                                  {{"equation", equation.c_str()}}));
}

/// ONNX has no such op, so this eliminates one column after the other, each by its largest element.
void invert(Step& step)
{
    Builder& builder = step.builder();
    const Term x = step.term();
    const std::int64_t side = std::max(x.size(-1), x.size(-2));
    require(isKnown(side), "the width of its input is not known");
    require(isFloating(x.dtype()), "its input is {}, which Shears does not handle", step.in());
    const Term rows = unsqueeze(positions(builder.number(static_cast<double>(side), DType::Int64)), {1});
    const Term identity = expand(cast(equal(rows, flatten(rows)), x.dtype()), shapeOf(x));
    const auto eliminate = [&](Term turn, const Terms& states) {
        const auto columnOf = [turn](Term matrix) { return gather(matrix, flatten(turn), -1); };
        const Term isOwn = equal(rows, turn);
        const Term isPivot = equal(rows, argmax(where(rows < turn, -1, apply("Abs", columnOf(states[0]))), -2, true));
        const auto rowWhere = [&states](Term isWanted) {
            return reduce("ReduceSum", where(isWanted, states[0], 0.0), {-2}, true);
        };
        const Term pivot = rowWhere(isPivot) / columnOf(rowWhere(isPivot));
        const Term others = where(isPivot, rowWhere(isOwn), states[0]);
        return Turn{{}, {where(isOwn, pivot, others - columnOf(others) * pivot)}};
    };
    const Term count = builder.number(static_cast<double>(side), DType::Int64);
    step.yield(slice(repeat(count, {}, {concat({x, identity}, -1)}, eliminate).front(), -1, side, toTheEnd));
}

void diagonal(Step& step)
{
    const Term x = step.term();
    const std::int64_t offset = step.integer("offset");
    const std::int64_t down = std::max<std::int64_t>(-offset, 0);
    const std::int64_t across = std::max<std::int64_t>(offset, 0);
    if (x.rank() == 2) {
        const Term width = sizeOf(x, 1);
        const Term length = minimum(sizeOf(x, 0) - static_cast<double>(down), width - static_cast<double>(across));
        const Term first = width * static_cast<double>(down) + static_cast<double>(across);
        step.yield(gather(flatten(x), positions(length) * (width + 1) + first, 0));
        return;
    }
    const Term columns = pad(flatten(x), step.builder().list({across, down}), 0.0);
    const Term places = positions(sizeOf(columns, 0));
    const Term isOnIt = equal(places - unsqueeze(places, {1}), static_cast<double>(offset));
    step.yield(where(isOnIt, columns, step.number("padding_value")));
}

} // namespace

void addAlgebraForms(Forms& forms)
{
    forms.add({"einsum"}, einsum);
    forms.add({"inverse"}, invert);
    forms.add({"diag_v2"}, diagonal);
}

} // namespace shears::to_onnx
