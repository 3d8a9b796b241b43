#include "core/tables/functions.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

namespace shears::backends {
namespace {

using Arguments = std::vector<Atoms>;

bool isUnknown(const Atom& item)
{
    return std::holds_alternative<std::monostate>(item);
}

Atom atomOf(Truth truth)
{
    return truth == Truth::Maybe ? Atom() : Atom(truth == Truth::Yes ? 1.0 : 0.0);
}

/// A list of one item goes with every item of the other. Lists that do not pair up give nothing.
template <Atom (*Combine)(const Atom&, const Atom&)>
Atoms pairwise(const Arguments& arguments)
{
    const Atoms& a = arguments[0];
    const Atoms& b = arguments[1];
    Atoms results;
    if (!a.empty() && !b.empty() && (a.size() == b.size() || a.size() == 1 || b.size() == 1)) {
        for (std::size_t i = 0; i < std::max(a.size(), b.size()); ++i) {
            results.push_back(Combine(a[i % a.size()], b[i % b.size()]));
        }
    }
    return results;
}

template <typename Operation>
Atom ofNumbers(const Atom& a, const Atom& b)
{
    const auto* x = std::get_if<double>(&a);
    const auto* y = std::get_if<double>(&b);
    return x != nullptr && y != nullptr ? Atom(static_cast<double>(Operation()(*x, *y))) : Atom();
}

template <typename Operation>
constexpr auto arithmetic = pairwise<ofNumbers<Operation>>;

/// The remainder has the sign of the divisor, so `axis % rank(x)` counts from the front.
struct Remainder {
    double operator()(double a, double b) const { return a - b * std::floor(a / b); }
};

struct Larger {
    double operator()(double a, double b) const { return std::max(a, b); }
};

struct Smaller {
    double operator()(double a, double b) const { return std::min(a, b); }
};

template <bool Wanted>
Atom equality(const Atom& a, const Atom& b)
{
    return isUnknown(a) || isUnknown(b) ? Atom() : Atom((a == b) == Wanted ? 1.0 : 0.0);
}

Atom conjunction(const Atom& a, const Atom& b)
{
    return atomOf(std::min(truthOf({a}), truthOf({b})));
}

Atoms both(const Arguments& arguments)
{
    return {atomOf(std::min(truthOf(arguments[0]), truthOf(arguments[1])))};
}

Atoms either(const Arguments& arguments)
{
    return {atomOf(std::max(truthOf(arguments[0]), truthOf(arguments[1])))};
}

Atoms negation(const Arguments& arguments)
{
    const Truth truth = truthOf(arguments[0]);
    return {truth == Truth::Maybe ? Atom() : Atom(truth == Truth::No ? 1.0 : 0.0)};
}

Atoms among(const Arguments& arguments)
{
    Atoms results;
    for (const Atom& item : arguments[0]) {
        results.push_back(atomOf(truthOf(pairwise<equality<true>>({{item}, arguments[1]}))));
    }
    return results;
}

template <double (*Change)(double)>
Atoms each(const Arguments& arguments)
{
    Atoms results;
    for (const Atom& item : arguments[0]) {
        const auto* number = std::get_if<double>(&item);
        results.push_back(number != nullptr ? Atom(Change(*number)) : Atom());
    }
    return results;
}

double negated(double number)
{
    return -number;
}

double magnitude(double number)
{
    return std::abs(number);
}

double roundedDown(double number)
{
    return std::floor(number);
}

double roundedUp(double number)
{
    return std::ceil(number);
}

double asFloat(double number)
{
    return std::abs(number) <= std::numeric_limits<float>::max() ? static_cast<float>(number) : number;
}

Atoms count(const Arguments& arguments)
{
    return {static_cast<double>(arguments[0].size())};
}

Atoms product(const Arguments& arguments)
{
    Atom result = 1.0;
    for (const Atom& item : arguments[0]) {
        result = ofNumbers<std::multiplies<>>(result, item);
    }
    return {result};
}

Atoms known(const Arguments& arguments)
{
    Atoms items = arguments[0];
    std::erase_if(items, isUnknown);
    return items;
}

Atoms unknown(const Arguments& arguments)
{
    return {std::ranges::any_of(arguments[0], isUnknown) ? 1.0 : 0.0};
}

Atoms joined(const Arguments& arguments)
{
    Atoms items = arguments[0];
    items.insert(items.end(), arguments[1].begin(), arguments[1].end());
    return items;
}

Atoms last(const Arguments& arguments)
{
    const Atoms& items = arguments[0];
    const auto* wanted = arguments[1].size() == 1 ? std::get_if<double>(&arguments[1].front()) : nullptr;
    if (wanted == nullptr || !(*wanted >= 0 && *wanted <= static_cast<double>(items.size()))) {
        return {};
    }
    return {items.end() - static_cast<std::ptrdiff_t>(*wanted), items.end()};
}

/// A negative position counts from the end, and one outside the list gives nothing.
Atoms picked(const Arguments& arguments)
{
    const auto size = static_cast<double>(arguments[0].size());
    Atoms results;
    for (const Atom& item : arguments[1]) {
        const auto* position = std::get_if<double>(&item);
        if (position == nullptr) {
            results.emplace_back();
        } else if (*position >= -size && *position < size) {
            results.push_back(arguments[0][static_cast<std::size_t>(Remainder()(std::floor(*position), size))]);
        }
    }
    return results;
}

constexpr auto functions = std::to_array<Function>({
    {"or", 2, either},
    {"and", 2, both},
    {"not", 1, negation},
    {"&", 2, pairwise<conjunction>},
    {"in", 2, among},
    {"==", 2, pairwise<equality<true>>},
    {"!=", 2, pairwise<equality<false>>},
    {"<", 2, arithmetic<std::less<>>},
    {"<=", 2, arithmetic<std::less_equal<>>},
    {">", 2, arithmetic<std::greater<>>},
    {">=", 2, arithmetic<std::greater_equal<>>},
    {"+", 2, arithmetic<std::plus<>>},
    {"-", 2, arithmetic<std::minus<>>},
    {"*", 2, arithmetic<std::multiplies<>>},
    {"/", 2, arithmetic<std::divides<>>},
    {"%", 2, arithmetic<Remainder>},
    {"-", 1, each<negated>},
    {"[]", 2, picked},
    {",", 2, joined},
    {"max", 2, arithmetic<Larger>},
    {"min", 2, arithmetic<Smaller>},
    {"abs", 1, each<magnitude>},
    {"floor", 1, each<roundedDown>},
    {"ceil", 1, each<roundedUp>},
    {"float", 1, each<asFloat>},
    {"count", 1, count},
    {"product", 1, product},
    {"last", 2, last},
    {"known", 1, known},
    {"unknown", 1, unknown},
});

} // namespace

Truth truthOf(const Atoms& items)
{
    Truth truth = Truth::No;
    for (const Atom& item : items) {
        const bool isFalse = item == Atom(0.0) || item == Atom(std::string());
        truth = std::max(truth, isUnknown(item) ? Truth::Maybe : (isFalse ? Truth::No : Truth::Yes));
    }
    return truth;
}

const Function* findFunction(std::string_view name, std::size_t argumentCount)
{
    const auto* found = std::ranges::find_if(functions, [&](const Function& function) {
        return function.name == name && function.argumentCount == argumentCount;
    });
    return found == functions.end() ? nullptr : found;
}

} // namespace shears::backends
