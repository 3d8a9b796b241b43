#include "core/convert/to_onnx/folding.h"

#include "core/ops/geometry.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>
#include <map>

namespace shears::to_onnx {
namespace {

struct Folded {
    std::span<const Tensor> in;
    const Settings& settings;
    const Tensor& outline;

    std::size_t axis() const { return axisIn(settingOf<std::int64_t>(settings, "axis"), in[0].rank()); }

    /// Gives an operand with an element for each of the result's.
    std::vector<double> spread(std::size_t operand) const
    {
        constexpr double largestExact = 9e15;
        const std::vector<double> numbers = broadcastTo(in[operand], outline.dims).numbers();
        const auto isInexact = [](double number) { return std::abs(number) > largestExact; };
        if (!isFloating(in[operand].dtype) && std::ranges::any_of(numbers, isInexact)) {
            throw Refusal();
        }
        return numbers;
    }

    Tensor from(const std::vector<double>& numbers) const
    {
        return converted(Tensor::of(outline.dims, numbers), outline.dtype);
    }
};

using Folder = std::function<Tensor(const Folded&)>;

Folder each(double (*formula)(double))
{
    return [formula](const Folded& node) {
        std::vector<double> numbers = node.spread(0);
        std::ranges::transform(numbers, numbers.begin(), formula);
        return node.from(numbers);
    };
}

template <typename Formula>
Folder pairwise(Formula formula)
{
    return [formula](const Folded& node) {
        std::vector<double> numbers = node.spread(0);
        std::ranges::transform(numbers, node.spread(1), numbers.begin(), formula);
        const double most = node.outline.dtype == DType::Int32 ? std::numeric_limits<std::int32_t>::max() : 9e15;
        // Integers that wrap round, or are divided by zero, are left to the runtime.
        const auto fits = [most](double number) { return std::abs(number) <= most; };
        if (!isFloating(node.outline.dtype) && !std::ranges::all_of(numbers, fits)) {
            throw Refusal();
        }
        return node.from(numbers);
    };
}

Tensor foldChoice(const Folded& node)
{
    const std::vector<double> conditions = node.spread(0);
    const std::vector<double> others = node.spread(2);
    std::vector<double> numbers = node.spread(1);
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        numbers[i] = conditions[i] != 0 ? numbers[i] : others[i];
    }
    return node.from(numbers);
}

Tensor foldClip(const Folded& node)
{
    std::vector<double> numbers = node.spread(0);
    const double least = node.in[1].numbers().front();
    const double most = node.in[2].numbers().front();
    std::ranges::transform(numbers, numbers.begin(), [=](double x) { return std::min(std::max(x, least), most); });
    return node.from(numbers);
}

Tensor foldRange(const Folded& node)
{
    std::vector<double> numbers(static_cast<std::size_t>(node.outline.count()));
    const double step = node.in[2].numbers().front();
    for (double next = node.in[0].numbers().front(); double& number : numbers) {
        number = next;
        next = node.outline.dtype == DType::Float32 ? static_cast<float>(next + step) : next + step;
    }
    return node.from(numbers);
}

Tensor foldGather(const Folded& node)
{
    Dims positions = node.in[1].integers();
    for (std::int64_t& position : positions) {
        position += position < 0 ? node.in[0].dims[node.axis()] : 0;
    }
    return taken(node.in[0], node.axis(), positions).reshaped(node.outline.dims);
}

Tensor foldSlice(const Folded& node)
{
    Tensor result = node.in[0];
    const Dims axes = node.in[3].integers();
    for (std::size_t i = 0; i < axes.size(); ++i) {
        const std::size_t axis = axisIn(axes[i], result.rank());
        const std::int64_t step = node.in.size() > 4 && node.in[4].hasData() ? node.in[4].integers()[i] : 1;
        std::int64_t next = node.in[1].integers()[i];
        Dims positions(static_cast<std::size_t>(clampSlice(next, node.in[2].integers()[i], step, result.dims[axis])));
        std::ranges::generate(positions, [&] { return std::exchange(next, next + step); });
        result = taken(result, axis, positions);
    }
    return result;
}

Tensor foldTile(const Folded& node)
{
    Tensor result = node.in[0];
    for (std::size_t axis = 0; axis < result.rank(); ++axis) {
        Dims positions(static_cast<std::size_t>(node.outline.dims[axis]));
        std::ranges::generate(positions, [&, at = std::int64_t()]() mutable { return at++ % node.in[0].dims[axis]; });
        result = taken(result, axis, positions);
    }
    return result;
}

/// The reduced axes are those that have size 1 in the result, which keeps its rank.
template <typename Formula>
Folder reduction(Formula formula)
{
    return [formula](const Folded& node) {
        const Dims& dims = node.in[0].dims;
        if (node.outline.count() != 1 && node.outline.rank() != dims.size()) {
            throw Refusal();
        }
        const Dims steps = broadcastStrides(node.outline.count() == 1 ? Dims() : node.outline.dims, dims);
        std::vector<std::optional<double>> totals(static_cast<std::size_t>(node.outline.count()));
        for (std::int64_t next = 0; const double number : node.in[0].numbers()) {
            std::int64_t at = 0;
            std::int64_t rest = next++;
            for (std::size_t axis = dims.size(); axis-- > 0; rest /= dims[axis]) {
                at += rest % dims[axis] * steps[axis];
            }
            std::optional<double>& total = totals[static_cast<std::size_t>(at)];
            total = total ? formula(*total, number) : number;
        }
        if (node.in[0].count() == 0) {
            throw Refusal();
        }
        return node.from(collect(totals, [](const std::optional<double>& total) { return *total; }));
    };
}

const std::map<std::string_view, Folder>& folders()
{
    const Folder reshape = [](const Folded& node) { return node.in[0].reshaped(node.outline.dims); };
    const auto larger = [](double x, double y) { return std::max(x, y); };
    const auto smaller = [](double x, double y) { return std::min(x, y); };
    static const std::map<std::string_view, Folder> all{
        {"Abs", each([](double x) { return std::abs(x); })},
        {"Add", pairwise(std::plus())},
        {"And", pairwise(std::logical_and())},
        {"Cast", [](const Folded& node) { return converted(node.in[0], node.outline.dtype); }},
        {"Ceil", each([](double x) { return std::ceil(x); })},
        {"Clip", foldClip},
        {"Concat", [](const Folded& node) { return joined(node.in, node.axis()); }},
        {"Cos", each([](double x) { return std::cos(x); })},
        {"Div", pairwise(std::divides())},
        {"Equal", pairwise(std::equal_to())},
        {"Exp", each([](double x) { return std::exp(x); })},
        {"Expand", [](const Folded& node) { return broadcastTo(node.in[0], node.outline.dims); }},
        {"Floor", each([](double x) { return std::floor(x); })},
        {"Gather", foldGather},
        {"Greater", pairwise(std::greater())},
        {"GreaterOrEqual", pairwise(std::greater_equal())},
        {"Less", pairwise(std::less())},
        {"LessOrEqual", pairwise(std::less_equal())},
        {"Max", pairwise(larger)},
        {"Min", pairwise(smaller)},
        {"Mod", pairwise([](double x, double y) { return x - y * std::floor(x / y); })},
        {"Mul", pairwise(std::multiplies())},
        {"Neg", each([](double x) { return -x; })},
        {"Not", each([](double x) { return x == 0 ? 1.0 : 0.0; })},
        {"Or", pairwise(std::logical_or())},
        {"Pow", pairwise([](double x, double y) { return std::pow(x, y); })},
        {"Range", foldRange},
        {"Reciprocal", each([](double x) { return 1 / x; })},
        {"ReduceMax", reduction(larger)},
        {"ReduceMin", reduction(smaller)},
        {"ReduceProd", reduction(std::multiplies())},
        {"ReduceSum", reduction(std::plus())},
        {"Reshape", reshape},
        {"Round", each([](double x) { return std::nearbyint(x); })},
        {"Sign", each([](double x) { return x > 0   ? 1
                                            : x < 0 ? -1
                                                    : x; })},
        {"Sin", each([](double x) { return std::sin(x); })},
        {"Slice", foldSlice},
        {"Sqrt", each([](double x) { return std::sqrt(x); })},
        {"Sub", pairwise(std::minus())},
        {"Tile", foldTile},
        {"Transpose",
         [](const Folded& node) { return transposed(node.in[0], settingOf<Dims>(node.settings, "perm")); }},
        {"Where", foldChoice},
    };
    return all;
}

} // namespace

bool canFold(std::string_view type)
{
    return folders().contains(type);
}

Tensor fold(std::string_view type, std::span<const Tensor> operands, const Settings& settings, const Tensor& outline)
{
    // With floats, Mod has the sign of the dividend.
    if (settingOf<std::int64_t>(settings, "fmod") != 0) {
        throw Refusal();
    }
    return folders().at(type)({operands, settings, outline});
}

} // namespace shears::to_onnx
