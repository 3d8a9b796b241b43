#include "core/ops/call.h"

#include "core/base/text.h"
#include "core/tensor/convert.h"

#include <charconv>
#include <cmath>
#include <map>

namespace shears {
namespace {

template <typename T>
std::optional<T> parsed(const std::string& text)
{
    T value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

double toNumber(const Scalar& item, std::string_view name)
{
    const auto convert = [name]<typename T>(const T& value) {
        if constexpr (std::is_same_v<T, std::string>) {
            const auto number = parsed<double>(value);
            require(number.has_value(), "its attribute '{}' is not a number", name);
            return *number;
        } else {
            return static_cast<double>(value);
        }
    };
    return std::visit(convert, item);
}

std::int64_t toInteger(const Scalar& item, std::string_view name)
{
    constexpr double largest = 9.2e18;
    const auto* text = std::get_if<std::string>(&item);
    if (const auto exact = text != nullptr ? parsed<std::int64_t>(*text) : std::nullopt) {
        return *exact;
    }
    if (const auto* exact = std::get_if<std::int64_t>(&item)) {
        return std::max(*exact, unknownInteger + 1);
    }
    const double number = toNumber(item, name);
    require(!std::isnan(number), "its attribute '{}' is not a number", name);
    return static_cast<std::int64_t>(std::clamp(number, -largest, largest));
}

[[noreturn]] void refuseValue(const Attribute& attribute)
{
    refuse("its attribute {} is {}, which Shears does not handle", quote(attribute.name),
           quote(valueText(attribute, 8)));
}

} // namespace

Call::Call(const Binding& binding, std::vector<Datum> arguments) : m_binding(binding), m_arguments(std::move(arguments))
{
}

const Attribute* Call::ownAttribute(std::string_view name) const
{
    const Attribute* found = findAttribute(m_binding.attributes, name);
    if (found != nullptr && found->kind != Attribute::Kind::Plain) {
        refuseValue(*found);
    }
    return found != nullptr && !found->items.empty() ? found : nullptr;
}

const Attribute* Call::attribute(std::string_view name) const
{
    const Attribute* own = ownAttribute(name);
    return own != nullptr ? own : findDefault(m_binding.defaults, name);
}

bool Call::knows(std::string_view name) const
{
    return has(name) || ownAttribute(name) != nullptr;
}

bool Call::isWeight(std::string_view operand) const
{
    const auto found = std::ranges::find(m_binding.operands, operand, &Binding::Operand::name);
    return found != m_binding.operands.end() && found->first < m_binding.sources.size() &&
           m_binding.sources[found->first].isWeight;
}

std::span<const Datum> Call::data(std::string_view operand) const
{
    const auto found = std::ranges::find(m_binding.operands, operand, &Binding::Operand::name);
    return found == m_binding.operands.end() ? std::span<const Datum>()
                                             : std::span(m_arguments).subspan(found->first, found->count);
}

const Tensor& Call::in(std::string_view operand) const
{
    const std::span<const Datum> given = data(operand);
    require(!given.empty() && given.front().kind != Datum::Kind::Unset, "its input '{}' has no value", operand);
    require(given.size() == 1 && given.front().kind == Datum::Kind::Tensor,
            "its input '{}' is a list of tensors, which Shears does not handle", operand);
    return given.front().tensor;
}

std::vector<Tensor> Call::list(std::string_view operand) const
{
    std::vector<Tensor> tensors;
    for (const Datum& datum : data(operand)) {
        require(datum.kind != Datum::Kind::Unset, "its input '{}' has no value", operand);
        for (const Tensor& tensor : datum.tensors()) {
            require(tensor.dtype != DType::Unknown, "its input '{}' has an element that was never written", operand);
            tensors.push_back(tensor);
        }
    }
    return tensors;
}

Dims Call::partialIntegers(std::string_view name) const
{
    Dims all;
    if (has(name)) {
        for (const Tensor& tensor : list(name)) {
            std::ranges::copy(tensor.integers(), std::back_inserter(all));
        }
    } else if (const Attribute* found = attribute(name)) {
        for (const Scalar& item : found->items) {
            all.push_back(toInteger(item, name));
        }
    }
    return all;
}

Dims Call::integers(std::string_view name, const Dims& otherwise) const
{
    // Paddle keeps these in 32 bits, and with this limit no sum or product of two of them overflows.
    constexpr std::int64_t largest = std::numeric_limits<std::int32_t>::max();
    const Dims all = partialIntegers(name);
    for (const std::int64_t value : all) {
        require(value >= -largest && value <= largest, "its '{}' is out of range", name);
    }
    return all.empty() ? otherwise : all;
}

std::int64_t Call::integer(std::string_view name, std::optional<std::int64_t> otherwise) const
{
    const Dims all = integers(name);
    require(all.size() == 1 || (all.empty() && otherwise), "it needs one number as '{}'", name);
    return all.empty() ? *otherwise : all.front();
}

std::vector<double> Call::numbers(std::string_view name) const
{
    std::vector<double> all;
    if (has(name)) {
        for (const Tensor& tensor : list(name)) {
            std::ranges::copy(tensor.numbers(), std::back_inserter(all));
        }
    } else if (const Attribute* found = attribute(name)) {
        for (const Scalar& item : found->items) {
            all.push_back(toNumber(item, name));
        }
    }
    return all;
}

double Call::number(std::string_view name, std::optional<double> otherwise) const
{
    const std::vector<double> all = numbers(name);
    require(all.size() == 1 || (all.empty() && otherwise), "it needs one number as '{}'", name);
    return all.empty() ? *otherwise : all.front();
}

Tensor Call::literal(std::string_view name, DType dtype) const
{
    if (has(name)) {
        return converted(in(name), dtype).reshaped({in(name).count()});
    }
    if (dtype == DType::Int64) {
        const Dims all = partialIntegers(name);
        return Tensor::of({std::ssize(all)}, all);
    }
    const std::vector<double> all = numbers(name);
    return converted(Tensor::of({std::ssize(all)}, all), dtype);
}

std::string Call::text(std::string_view name) const
{
    const Attribute* found = attribute(name);
    if (found == nullptr) {
        return {};
    }
    const auto* text = std::get_if<std::string>(&found->items.front());
    if (text == nullptr) {
        refuseValue(*found);
    }
    return *text;
}

bool Call::flag(std::string_view name, bool otherwise) const
{
    const Attribute* found = attribute(name);
    return found == nullptr ? otherwise : toNumber(found->items.front(), name) != 0;
}

std::string_view Call::oneOf(std::string_view name, std::initializer_list<std::string_view> choices) const
{
    const Attribute* found = attribute(name);
    if (found == nullptr) {
        return {};
    }
    const auto* text = std::get_if<std::string>(&found->items.front());
    const auto* choice = text != nullptr ? std::ranges::find(choices, *text) : choices.end();
    if (choice == choices.end()) {
        refuseValue(*found);
    }
    return *choice;
}

DType Call::dtype(DType otherwise) const
{
    using enum DType;
    static const std::map<std::int64_t, DType> legacyCodes{{0, Bool},    {1, Int16},    {2, Int32},   {3, Int64},
                                                           {4, Float16}, {5, Float32},  {6, Float64}, {20, UInt8},
                                                           {21, Int8},   {22, BFloat16}};
    const Attribute* found = attribute("dtype");
    if (found == nullptr) {
        return otherwise;
    }
    DType named = Unknown;
    if (const auto* text = std::get_if<std::string>(&found->items.front())) {
        if (lowerCase(*text).starts_with("undefined")) {
            return otherwise;
        }
        named = dtypeNamed(*text);
    } else if (const std::int64_t code = toInteger(found->items.front(), "dtype"); code < 0) {
        return otherwise;
    } else if (legacyCodes.contains(code)) {
        named = legacyCodes.at(code);
    }
    if (named == Unknown) {
        refuseValue(*found);
    }
    return named;
}

bool Call::isNhwc() const
{
    const std::string_view format =
        oneOf("data_format", {"NCHW", "AnyLayout", "NCDHW", "NCL", "NCW", "NHWC", "NDHWC", "NLC", "NWC"});
    return format.ends_with('C');
}

void Call::expect(std::string_view name, double value) const
{
    if (const Attribute* found = attribute(name); found != nullptr && toNumber(found->items.front(), name) != value) {
        refuseValue(*found);
    }
}

void Call::expectDefault(std::string_view name) const
{
    const Default* wanted = findDefault(m_binding.defaults, name);
    expect(name, wanted != nullptr ? toNumber(wanted->items.front(), name) : 0);
}

bool Call::wants(std::size_t result) const
{
    return std::ranges::count(m_binding.destinations, result, &Binding::Destination::result) > 0;
}

Datum Call::takeResult(std::size_t destination)
{
    const Binding::Destination& wanted = m_binding.destinations[destination];
    Datum& result = m_results[wanted.result];
    if (result.kind != Datum::Kind::List || wanted.takesWholeList) {
        return std::exchange(result, {});
    }
    require(wanted.item < result.items.size(), "it has more outputs than the {} that it computes", result.items.size());
    return std::move(result.items[wanted.item]);
}

} // namespace shears
