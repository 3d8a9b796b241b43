#include "core/analysis/shapes/hints.h"

#include "core/ops/geometry.h"
#include "core/ops/rules/rules.h"

#include <cmath>
#include <map>

namespace shears {
namespace {

using Numbers = std::vector<double>;

double asHint(std::int64_t size)
{
    return isKnown(size) ? static_cast<double>(size) : std::nan("");
}

Numbers combined(const Call& call, std::string_view type)
{
    static const std::map<std::string_view, double (*)(double, double)> operations{
        {"add", [](double x, double y) { return x + y; }},
        {"subtract", [](double x, double y) { return x - y; }},
        {"multiply", [](double x, double y) { return x * y; }},
        // Versions of Paddle round a negative quotient differently.
        {"floor_divide", [](double x, double y) { return x >= 0 && y > 0 ? std::floor(x / y) : std::nan(""); }},
    };
    const auto operation = operations.find(type);
    const Numbers x = call.in().numbers();
    const Numbers y = call.in("y").numbers();
    Numbers result;
    for (std::size_t i = 0; operation != operations.end() && i < std::max(x.size(), y.size()); ++i) {
        result.push_back(operation->second(x[i % x.size()], y[i % y.size()]));
    }
    return result;
}

Numbers picked(const Call& call, const OpDefinition& entry)
{
    Dims positions;
    if (entry.shapeRule == rule::gather) {
        positions = call.integers("index");
    } else {
        const Slicing slicing = slicingOf(call);
        for (std::int64_t i = 0; i < slicing.counts.front(); ++i) {
            positions.push_back(slicing.starts.front() + i * slicing.steps.front());
        }
    }
    const Numbers all = call.in().numbers();
    Numbers result;
    for (const std::int64_t position : positions) {
        result.push_back(all[axisIn(position, all.size())]);
    }
    return result;
}

Numbers scaled(const Call& call)
{
    const double scale = call.number("scale", 1);
    const double bias = call.number("bias", 0);
    // Paddle rounds these first for integers, in some versions.
    require(scale == std::trunc(scale) && bias == std::trunc(bias), "its factor is not whole");
    Numbers result = call.in().numbers();
    for (double& number : result) {
        number = call.flag("bias_after_scale", true) ? number * scale + bias : (number + bias) * scale;
    }
    return result;
}

Numbers computed(const OpDefinition& entry, const Call& call)
{
    const ShapeRule shapeRule = entry.shapeRule;
    if (shapeRule == rule::shape || shapeRule == rule::shape64) {
        Numbers sizes(call.in().rank());
        std::ranges::transform(call.in().dims, sizes.begin(), asHint);
        return sizes;
    }
    if (shapeRule == rule::length) {
        return {asHint(call.in().count())};
    }
    if (shapeRule == rule::literalList || shapeRule == rule::filled) {
        const Numbers values = call.numbers(call.knows("values") ? "values" : "value");
        return values.size() == 1 ? Numbers(static_cast<std::size_t>(call.outline().count()), values.front()) : values;
    }
    if (shapeRule == rule::concat || shapeRule == rule::stack || shapeRule == rule::reshape ||
        shapeRule == rule::squeeze || shapeRule == rule::unsqueeze || entry.pir == "cast") {
        return call.numbers("x");
    }
    if ((shapeRule == rule::slice || shapeRule == rule::gather) && call.in().rank() == 1 && call.in().count() > 0) {
        return picked(call, entry);
    }
    if (shapeRule == rule::elementwise && !isFloating(call.outline().dtype)) {
        return combined(call, entry.pir);
    }
    return entry.pir == "scale" && !isFloating(call.outline().dtype) ? scaled(call) : Numbers();
}

} // namespace

std::vector<double> hintsFor(const OpDefinition& entry, const Call& call)
{
    constexpr std::int64_t longest = 16;
    const Tensor& result = call.outline();
    if (result.rank() > 1 || result.count() <= 0 || result.count() > longest || result.dtype == DType::Bool) {
        return {};
    }
    Numbers hints = unlessRefused([&] { return computed(entry, call); }).value_or(Numbers());
    for (double& hint : hints) {
        hint = isFloating(result.dtype) ? hint : std::trunc(hint);
    }
    return hints;
}

} // namespace shears
