#include "core/analysis/shapes/known_values.h"

#include "core/analysis/shapes/arithmetic.h"
#include "core/base/collect.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears {
namespace {

/// A small tensor with an entry for each element, known or not.
struct Small {
    explicit Small(const Fact& fact) : dims(*fact.dims()), elements(fact.elements.value_or(Elements()))
    {
        elements.resize(*smallCount(fact.type));
    }

    Element at(std::int64_t position) const
    {
        return position >= 0 && position < std::ssize(elements) ? elements[static_cast<std::size_t>(position)]
                                                                : Element();
    }

    void appendTo(Elements& result, std::int64_t first, std::int64_t count) const
    {
        for (std::int64_t i = 0; i < count; ++i) {
            result.push_back(at(first + i));
        }
    }

    Dims dims;
    Elements elements;
};

/// Fills a box in the usual order. `source` tells for a place along an axis of the box how far into `x` it lies.
template <typename Source>
Elements picked(const Small& x, const Dims& box, const Source& source)
{
    Dims positions{0};
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        for (const std::int64_t start : std::exchange(positions, {})) {
            for (std::int64_t place = 0; place < box[axis]; ++place) {
                positions.push_back(start + source(axis, place));
            }
        }
    }
    return collect(positions, [&](std::int64_t position) { return x.at(position); });
}

/// Serves for broadcasting too, which repeats the axes of size 1.
Elements repeated(const Small& x, const Dims& result)
{
    const Dims dims = padded(x.dims, result.size());
    if (dims.size() != result.size() || x.elements.empty()) {
        return Elements(static_cast<std::size_t>(product(result)));
    }
    const Dims strides = stridesOf(dims);
    return picked(x, result, [&](std::size_t axis, std::int64_t place) { return place % dims[axis] * strides[axis]; });
}

Elements sliced(const Small& x, const Formula& formula)
{
    const Dims strides = stridesOf(x.dims);
    if (formula.counts.size() != x.dims.size() || !isKnown(formula.counts)) {
        return {};
    }
    return picked(x, formula.counts, [&](std::size_t axis, std::int64_t place) {
        return (formula.starts[axis] + place * formula.steps[axis]) * strides[axis];
    });
}

Elements transposed(const Small& x, const Dims& order, const Dims& result)
{
    const Dims strides = stridesOf(x.dims);
    if (order.size() != x.dims.size() || result.size() != x.dims.size()) {
        return {};
    }
    return picked(x, result, [&](std::size_t axis, std::int64_t place) {
        return place * strides[axisIn(order[axis], strides.size())];
    });
}

Elements gathered(const Small& x, const Small& indices, std::int64_t axis)
{
    const Dims dims = padded(x.dims, 1);
    const AroundAxis around(dims, axisIn(axis, dims.size()));
    Elements result;
    for (std::int64_t outer = 0; outer < around.outer; ++outer) {
        for (const Element& index : indices.elements) {
            if (!index.integer || *index.integer < -around.size || *index.integer >= around.size) {
                result.resize(result.size() + static_cast<std::size_t>(around.inner));
                continue;
            }
            const std::int64_t place = *index.integer < 0 ? *index.integer + around.size : *index.integer;
            x.appendTo(result, (outer * around.size + place) * around.inner, around.inner);
        }
    }
    return result;
}

/// Whether the parts have the axis themselves or are stacked along it, each gives a run to each row of the result.
Elements joined(const std::vector<Small>& parts, const Dims& result, std::int64_t axis)
{
    const std::int64_t rows = product(result, 0, axisIn(axis, result.size()));
    Elements elements;
    for (std::int64_t row = 0; row < rows; ++row) {
        for (const Small& part : parts) {
            const std::int64_t run = std::ssize(part.elements) / rows;
            part.appendTo(elements, row * run, run);
        }
    }
    return elements;
}

void splitInto(std::span<Fact> parts, const Small& x, std::int64_t axis)
{
    const std::int64_t rows = product(x.dims, 0, axisIn(axis, x.dims.size()));
    std::int64_t first = 0;
    for (Fact& part : parts) {
        const std::int64_t run = std::ssize(Small(part).elements) / std::max<std::int64_t>(rows, 1);
        part.elements.emplace();
        for (std::int64_t row = 0; row < rows; ++row) {
            x.appendTo(*part.elements, row * (std::ssize(x.elements) / rows) + first, run);
        }
        first += run;
    }
}

/// Floats are left alone, since their sum depends on the order in which a runtime adds them.
Element reduced(KnownValues operation, const Elements& elements)
{
    using enum KnownValues;
    const KnownValues step = operation == Sum       ? Add
                             : operation == Product ? Multiply
                             : operation == Largest ? Max
                                                    : Min;
    if (elements.empty()) {
        return step == Multiply ? Element{1} : Element();
    }
    Element result = elements.front();
    for (const Element& next : std::span(elements).subspan(1)) {
        const bool mayRound = (step == Add || step == Multiply) && next.real && elements.size() > 2;
        result = mayRound ? Element() : binary(step, result, next);
    }
    return result;
}

/// Runtimes add the step again and again, or multiply it, which comes to the same only for whole numbers.
Elements counting(const Element& start, const Element& step, std::int64_t count)
{
    const auto isWhole = [](const Element& element) {
        return element.isKnown() && std::abs(element.number()) < 1e5 &&
               binary(KnownValues::Equal, element, castTo(DType::Int64, element)).integer == 1;
    };
    Elements elements;
    for (std::int64_t i = 0; isWhole(start) && isWhole(step) && i < count; ++i) {
        elements.push_back({.real = start.number() + static_cast<double>(i) * step.number()});
    }
    return elements;
}

Element elementAt(KnownValues operation, const std::vector<Elements>& operands, std::size_t position, DType dtype)
{
    const auto of = [&](std::size_t operand) {
        return operand < operands.size() ? operands[operand][position] : Element();
    };
    if (operation == KnownValues::Select) {
        return of(0).integer ? of(*of(0).integer != 0 ? 1 : 2) : Element();
    }
    if (operation == KnownValues::Scale) {
        return scaled(dtype, of(0), of(1), of(2));
    }
    if (operation < KnownValues::Add) {
        return unary(operation, of(0));
    }
    Element result = of(0);
    for (std::size_t operand = 1; operand < operands.size(); ++operand) {
        result = castTo(dtype, binary(operation, result, of(operand)));
    }
    return result;
}

Elements elementwise(KnownValues operation, const std::vector<Small>& operands, const Dims& dims, DType dtype)
{
    const auto broadcasts = collect(operands, [&](const Small& operand) { return repeated(operand, dims); });
    Elements elements(static_cast<std::size_t>(product(dims)));
    for (std::size_t position = 0; position < elements.size(); ++position) {
        elements[position] = elementAt(operation, broadcasts, position, dtype);
    }
    return elements;
}

Elements elementsOf(const Formula& formula, const Small& result, DType dtype)
{
    using enum KnownValues;
    if (formula.operation == Sizes || formula.operation == Count) {
        const std::optional<Shape>& shape = formula.operands.front().type.shape;
        const Elements sizes = collect(shape.value_or(Shape()), Element::of);
        return formula.operation == Sizes || !shape ? sizes : Elements{reduced(Product, sizes)};
    }
    const auto operands = collect(formula.operands, [](const Fact& operand) { return Small(operand); });
    const Small& x = operands.front();
    switch (formula.operation) {
    case Literal:
        return x.elements.size() == 1 ? Elements(result.elements.size(), x.elements.front()) : x.elements;
    case Range:
        return counting(x.at(0), operands.back().at(0), std::ssize(result.elements));
    case Copy:
        return x.elements;
    case Repeat:
        return repeated(x, result.dims);
    case Join:
        return joined(operands, result.dims, formula.axis);
    case Slice:
        return sliced(x, formula);
    case Transpose:
        return transposed(x, formula.order, result.dims);
    case Gather:
        return gathered(x, operands.back(), formula.axis);
    case Sum:
    case Product:
    case Largest:
    case Smallest:
        return {reduced(formula.operation, x.elements)};
    default:
        return elementwise(formula.operation, operands, result.dims, dtype);
    }
}

} // namespace

void evaluate(const Formula& formula, std::span<Fact> results)
{
    const auto hasFewElements = [](const Fact& fact) { return smallCount(fact.type).has_value(); };
    const bool measures = formula.operation == KnownValues::Sizes || formula.operation == KnownValues::Count;
    results = formula.operation == KnownValues::Split || results.empty() ? results : results.first(1);
    if (formula.operation == KnownValues::None || formula.operands.empty() || results.empty() ||
        !std::ranges::all_of(results, hasFewElements) ||
        (!measures && !std::ranges::all_of(formula.operands, hasFewElements))) {
        return;
    }
    // An axis that is out of range leaves the elements unknown.
    std::ignore = unlessRefused([&] {
        if (formula.operation == KnownValues::Split) {
            splitInto(results, Small(formula.operands.front()), formula.axis);
            return;
        }
        Fact& result = results.front();
        const Small outline(result);
        const Elements elements = elementsOf(formula, outline, result.type.dtype);
        if (elements.size() == outline.elements.size()) {
            result.elements = collect(elements, [&](const Element& one) { return castTo(result.type.dtype, one); });
        }
    });
}

Fact listOf(Elements elements)
{
    return {.type = {.shape = Shape{{std::ssize(elements)}}}, .elements = std::move(elements)};
}

} // namespace shears
