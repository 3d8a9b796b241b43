#include "core/analysis/shapes/facts.h"

#include <algorithm>
#include <cmath>

namespace shears {

Element Element::of(const Dimension& dimension)
{
    return dimension.size >= 0 ? Element{dimension.size} : Element{.symbol = dimension.symbol};
}

Dimension Element::dimension() const
{
    return integer && *integer >= 0 ? Dimension{*integer} : Dimension{.symbol = symbol};
}

std::optional<Dims> Fact::dims() const
{
    return type.kind == TypeKind::Tensor && type.shape ? std::optional(dimsOf(*type.shape)) : std::nullopt;
}

std::optional<std::vector<double>> Fact::numbers() const
{
    if (!elements || !std::ranges::all_of(*elements, &Element::isKnown)) {
        return std::nullopt;
    }
    std::vector<double> all(elements->size());
    std::ranges::transform(*elements, all.begin(), &Element::number);
    return all;
}

Fact eitherOf(const Fact& a, const Fact& b)
{
    Fact both{.staleness = std::max(a.staleness, b.staleness), .isDerived = a.isDerived && b.isDerived};
    if (a.contents || b.contents) {
        return both;
    }
    both.type.dtype = a.type.dtype == DType::Unknown ? b.type.dtype : a.type.dtype;
    if (a.type.shape && b.type.shape && a.type.shape->size() == b.type.shape->size()) {
        std::ranges::transform(*a.type.shape, *b.type.shape, std::back_inserter(both.type.shape.emplace()),
                               [](const Dimension& x, const Dimension& y) { return x == y ? x : Dimension(); });
        both.elements = a.elements == b.elements && smallCount(both.type) ? a.elements : std::nullopt;
    }
    return both;
}

bool upholds(const std::optional<Shape>& shape, const std::optional<Shape>& recorded)
{
    const auto agrees = [](const Dimension& a, const Dimension& b) { return b.size < 0 || a.size == b.size; };
    return !recorded || (shape && std::ranges::equal(*shape, *recorded, agrees));
}

bool sharesSymbols(const std::optional<Shape>& shape, const std::optional<Shape>& recorded)
{
    const auto agrees = [](const Dimension& a, const Dimension& b) { return b.symbol.empty() || a.symbol == b.symbol; };
    return !recorded || (shape && std::ranges::equal(*shape, *recorded, agrees));
}

std::optional<Shape> onlyRank(const std::optional<Shape>& shape)
{
    return shape ? std::optional(Shape(shape->size())) : std::nullopt;
}

std::optional<std::size_t> smallCount(const Type& type)
{
    constexpr std::int64_t mostElements = 64;
    if (type.kind != TypeKind::Tensor || !type.shape) {
        return std::nullopt;
    }
    std::int64_t count = 1;
    for (const Dimension& dimension : *type.shape) {
        if (dimension.size < 0 || dimension.size > mostElements || (count *= dimension.size) > mostElements) {
            return std::nullopt;
        }
    }
    return count;
}

Elements elementsFrom(const std::vector<double>& numbers, DType dtype)
{
    constexpr double largest = 4e18;
    Elements elements(numbers.size());
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!std::isnan(numbers[i])) {
            elements[i] = isFloating(dtype)
                              ? Element{.real = numbers[i]}
                              : Element{static_cast<std::int64_t>(std::clamp(numbers[i], -largest, largest))};
        }
    }
    return elements;
}

bool isPlausible(std::int64_t size)
{
    constexpr std::int64_t largest = std::int64_t{1} << 31;
    return size > -largest && size < largest;
}

Type withNamedSymbols(Type type)
{
    for (std::size_t axis = 0; type.shape && axis < type.shape->size(); ++axis) {
        Dimension& dimension = (*type.shape)[axis];
        dimension.symbol = dimension.isNamed() ? dimension.symbol : "";
    }
    return type;
}

} // namespace shears
