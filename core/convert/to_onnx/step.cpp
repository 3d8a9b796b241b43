#include "core/convert/to_onnx/step.h"

#include <cmath>

namespace shears::to_onnx {
namespace {

/// Gives what a shape rule may know of a term.
Tensor tensorOf(Term term)
{
    constexpr std::int64_t mostElements = 64;
    if (!term || !term.outline().dims) {
        return {};
    }
    if (const auto elements = term.builder().elementsOf(term, mostElements)) {
        return *elements;
    }
    Tensor outline{term.dtype(), term.dims()};
    if (term.slot().items) {
        outline.knownValues = collect(knownIn(term), [](std::int64_t number) {
            return number == unknownInteger ? std::nan("") : static_cast<double>(number);
        });
    }
    return outline;
}

Datum datumOf(const Held& held)
{
    if (held.items) {
        return collect(*held.items, tensorOf);
    }
    return held.term && held.term.outline().dims && !held.term.outline().isSequence ? tensorOf(held.term) : Datum();
}

void refine(Term term, const Tensor& outline)
{
    if (!term || outline.dtype == DType::Unknown || term.isConstant() || term.outline().isSequence) {
        return;
    }
    std::optional<Dims>& dims = term.slot().outline.dims;
    if (dims && (dims->size() != outline.rank() || !mayBeEqual(*dims, outline.dims) || term.dtype() != outline.dtype)) {
        refuse("its form would give {} instead of {}", Tensor{term.dtype(), *dims}, outline);
    }
    // What an op needs of an operand that it merely hands on need not hold where that op does not run.
    if (term.slot().node && term.slot().graph == term.builder().graph()) {
        Dims best = dims.value_or(outline.dims);
        std::ranges::transform(best, outline.dims, best.begin(), [](auto a, auto b) { return std::max(a, b); });
        dims = best;
    }
}

} // namespace

Term termOf(Builder& builder, const Held& held, DType dtype)
{
    if (!held.items) {
        return held.term;
    }
    if (held.items->empty()) {
        require(dtype != DType::Unknown, "the type of its array is not known");
        return emptySequence(builder, dtype);
    }
    Outline outline;
    for (const Term item : *held.items) {
        outline = eitherOf(outline, item.outline());
    }
    outline.isSequence = true;
    return builder.add("SequenceConstruct", *held.items, outline);
}

Step::Step(Builder& builder, const Binding& binding, std::vector<Held> operands)
    : Call(binding, collect(operands, datumOf)), m_builder(builder), m_operands(std::move(operands))
{
}

std::span<const Held> Step::held(std::string_view operand) const
{
    const std::span<const Datum> own = data(operand);
    return std::span(m_operands)
        .subspan(own.empty() ? 0 : static_cast<std::size_t>(own.data() - m_arguments.data()), own.size());
}

Term Step::term(std::string_view operand) const
{
    const std::span<const Held> given = held(operand);
    require(given.size() == 1 && given.front().term, "its input '{}' has no value", operand);
    return given.front().term;
}

Terms Step::terms(std::string_view operand) const
{
    Terms all;
    for (const Held& one : held(operand)) {
        require(!one.term || !one.term.outline().isSequence, "only a run gives its '{}', which ONNX needs beforehand",
                operand);
        std::ranges::copy(one.items.value_or(Terms{one.term}), std::back_inserter(all));
    }
    return all;
}

Term Step::scalar(std::string_view name, DType dtype) const
{
    if (has(name)) {
        return cast(reshape(terms(name).at(0), m_builder.list({})), dtype);
    }
    return dtype == DType::Int32 ? m_builder.number(number(name), dtype)
                                 : m_builder.constant(literal(name, dtype).reshaped({}));
}

Term Step::sizes(std::string_view name) const
{
    const Terms given = terms(name);
    return has(name) ? listOf(m_builder, {given.begin(), given.end()}) : m_builder.list(partialIntegers(name));
}

bool Step::isFixed(std::string_view name) const
{
    return std::ranges::all_of(terms(name), [this](Term term) { return m_builder.elementsOf(term).has_value(); });
}

void Step::requireFixed(std::string_view name) const
{
    require(isFixed(name), "only a run gives its '{}', which ONNX needs beforehand", name);
}

Dims Step::integers(std::string_view name, const Dims& otherwise) const
{
    requireFixed(name);
    return Call::integers(name, otherwise);
}

std::int64_t Step::integer(std::string_view name, std::optional<std::int64_t> otherwise) const
{
    requireFixed(name);
    return Call::integer(name, otherwise);
}

std::vector<double> Step::numbers(std::string_view name) const
{
    requireFixed(name);
    return Call::numbers(name);
}

double Step::number(std::string_view name) const
{
    requireFixed(name);
    return Call::number(name);
}

Term Step::image() const
{
    Dims order = allAxes(term());
    if (isNhwc() && order.size() > 2) {
        std::rotate(order.begin() + 1, order.end() - 1, order.end());
    }
    return transpose(term(), order);
}

void Step::yieldImage(Term image)
{
    Dims order = allAxes(image);
    if (isNhwc() && order.size() > 2) {
        std::rotate(order.begin() + 1, order.begin() + 2, order.end());
    }
    yield(transpose(image, order));
}

Held Step::takeYield(std::size_t destination)
{
    const Binding::Destination& wanted = m_binding.destinations[destination];
    Held result = m_yielded[wanted.result];
    const Datum& found = m_results[wanted.result];
    refine(result.term, found.tensor);
    for (std::size_t i = 0; result.items && i < std::min(result.items->size(), found.items.size()); ++i) {
        refine((*result.items)[i], found.items[i]);
    }
    if (!result.items || wanted.takesWholeList) {
        return result;
    }
    require(wanted.item < result.items->size(), "it has more outputs than the {} that it computes",
            result.items->size());
    return (*result.items)[wanted.item];
}

} // namespace shears::to_onnx
