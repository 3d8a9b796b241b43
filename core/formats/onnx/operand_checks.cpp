#include "core/base/text.h"
#include "core/formats/onnx/node_view.h"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace shears::onnx {
namespace {

using Check = void (*)(const NodeView& node);

/// Counts a negative axis from the end. It gives an open size if the input has no such axis, or no known rank.
std::int64_t sizeAlong(const NodeView& node, std::size_t input, std::int64_t axis)
{
    const std::int64_t rank = node.shape(input) ? std::ssize(*node.shape(input)) : 0;
    return axis >= -rank && axis < rank
               ? (*node.shape(input))[static_cast<std::size_t>(axis < 0 ? axis + rank : axis)].size
               : unknownSize;
}

void requireAlike(std::int64_t a, std::int64_t b)
{
    require(!isKnown(a) || !isKnown(b) || a == b, "its operands have the sizes {} and {} where they must agree", a, b);
}

/// The operand may be repeated to fit the shape, but not the other way round.
void requireRepeatable(const NodeView& node, std::size_t input, const std::optional<Shape>& shape)
{
    for (std::size_t back = 1; shape && back <= shape->size(); ++back) {
        if (const std::int64_t size = sizeAlong(node, input, -static_cast<std::int64_t>(back)); size != 1) {
            requireAlike(size, (*shape)[shape->size() - back].size);
        }
    }
}

void checkSplit(const NodeView& node)
{
    if (const auto sizes = node.integers(1, "split");
        sizes && !sizes->empty() && std::ranges::all_of(*sizes, isPlausible)) {
        requireAlike(std::accumulate(sizes->begin(), sizes->end(), std::int64_t{0}),
                     sizeAlong(node, 0, node.integer("axis", 0)));
    }
}

void checkScaleAndBias(const NodeView& node)
{
    for (std::size_t input = 1; input < node.inputs.size(); ++input) {
        requireRepeatable(node, input, node.shape());
    }
}

void checkChannels(const NodeView& node)
{
    for (std::size_t input = 1; input < node.inputs.size() && node.integer("spatial", 1) != 0; ++input) {
        requireAlike(sizeAlong(node, input, 0), sizeAlong(node, 0, 1));
    }
}

void checkPositions(const NodeView& node)
{
    const std::int64_t size = sizeAlong(node, 0, node.integer("axis", 0));
    for (const Element& position : node.in(1).elements.value_or(Elements())) {
        require(!isKnown(size) || !position.integer || (*position.integer >= -size && *position.integer < size),
                "the index {} is outside an axis of size {}", position.integer.value_or(0), size);
    }
}

/// Along the other axes, there may be no more indices than elements.
void checkElementPositions(const NodeView& node)
{
    checkPositions(node);
    const std::size_t rank = node.shape() ? node.shape()->size() : 0;
    for (std::size_t axis = 0; axis < rank; ++axis) {
        const std::int64_t size = sizeAlong(node, 0, static_cast<std::int64_t>(axis));
        const std::int64_t count = sizeAlong(node, 1, static_cast<std::int64_t>(axis));
        if (axis != axisOf(node.integer("axis", 0), rank) && count > size) {
            requireAlike(size, count);
        }
        requireAlike(count, sizeAlong(node, 2, static_cast<std::int64_t>(axis)));
    }
}

void checkBlocks(const NodeView& node)
{
    const std::int64_t block = node.integer("blocksize", 1);
    const bool isToDepth = node.type == "SpaceToDepth";
    for (const std::int64_t axis : isToDepth ? Dims{2, 3} : Dims{1}) {
        const std::int64_t size = sizeAlong(node, 0, axis);
        const std::int64_t parts = isToDepth || !isPlausible(block) ? block : block * block;
        require(!isKnown(size) || parts <= 0 || size % parts == 0, "{} cannot be split into {} equal parts", size,
                parts);
    }
}

void checkPadding(const NodeView& node)
{
    require(node.text("auto_pad", "NOTSET") == "NOTSET" || node.attribute("pads") == nullptr,
            "it cannot have both 'auto_pad' and 'pads'");
}

void checkFilter(const NodeView& node)
{
    for (std::int64_t axis = 2; const std::int64_t size : node.listed("kernel_shape")) {
        requireAlike(size, sizeAlong(node, 1, axis++));
    }
    if (node.type == "Conv") {
        checkPadding(node);
    } else {
        requireAlike(sizeAlong(node, 0, 1), sizeAlong(node, 1, 0));
    }
}

/// ONNX Runtime folds a size as the standard defines it, and then computes another.
void checkWindow(const NodeView& node)
{
    const Dims dilations = node.listed("dilations");
    const bool isDilatedAlike = node.text("auto_pad", "").starts_with("SAME") &&
                                std::ranges::any_of(dilations, [](std::int64_t step) { return step > 1; });
    const std::optional<Shape>& result = node.outputs.front().type.shape;
    for (std::size_t axis = 2; result && axis < result->size(); ++axis) {
        const std::int64_t size = sizeAlong(node, 0, static_cast<std::int64_t>(axis));
        const bool mayRoundUp = node.integer("ceil_mode", 0) != 0 && !isKnown((*result)[axis].size);
        require(!isKnown(size) || !(isDilatedAlike || mayRoundUp),
                "runtimes and the standard disagree on what its window leaves of the size {}", size);
    }
}

void checkStates(const NodeView& node)
{
    const std::int64_t batchAxis = node.integer("layout", 0) != 0 ? 0 : 1;
    const std::int64_t batch = sizeAlong(node, 0, batchAxis);
    constexpr std::size_t lengths = 4;
    requireAlike(sizeAlong(node, 0, 2), sizeAlong(node, 1, 2));
    requireAlike(sizeAlong(node, lengths, 0), batch);
    for (const std::size_t state : {lengths + 1, lengths + 2}) {
        requireAlike(sizeAlong(node, state, batchAxis), batch);
    }
}

/// Letters before an ellipsis count from the front, and those after it from the back.
void checkEquation(const NodeView& node)
{
    std::string equation(node.text("equation", ""));
    std::erase(equation, ' ');
    equation = equation.substr(0, equation.find("->"));
    std::map<char, std::int64_t> sizes;
    for (std::size_t input = 0; const std::string_view term : partsOf(equation, ',')) {
        for (std::size_t i = 0; i < term.size(); ++i) {
            const std::int64_t axis = static_cast<std::int64_t>(i) - (i > term.find('.') ? std::ssize(term) : 0);
            if (const std::int64_t size = sizeAlong(node, input, axis); term[i] != '.' && size > 1) {
                requireAlike(sizes.emplace(term[i], size).first->second, size);
            }
        }
        ++input;
    }
}

} // namespace

void checkOperands(const NodeView& node)
{
    static const std::map<std::string_view, Check> checks{
        {"Split", checkSplit},
        {"LayerNormalization", checkScaleAndBias},
        {"RMSNormalization", checkScaleAndBias},
        {"PRelu", checkScaleAndBias},
        {"BatchNormalization", checkChannels},
        {"InstanceNormalization", checkChannels},
        {"Gemm", [](const NodeView& gemm) { requireRepeatable(gemm, 2, gemm.outputs.front().type.shape); }},
        {"Gather", checkPositions},
        {"GatherElements", checkElementPositions},
        {"ScatterElements", checkElementPositions},
        {"SpaceToDepth", checkBlocks},
        {"DepthToSpace", checkBlocks},
        {"Conv", checkFilter},
        {"ConvTranspose", checkFilter},
        {"MaxPool", checkWindow},
        {"AveragePool", checkWindow},
        {"LpPool", checkWindow},
        {"LSTM", checkStates},
        {"GRU", checkStates},
        {"RNN", checkStates},
        {"Einsum", checkEquation},
    };
    // Before this opset, operands were lined up in other ways.
    constexpr std::int64_t firstWithBroadcasting = 7;
    const auto check = checks.find(node.type);
    if (check != checks.end() && node.domain == defaultDomain && node.opset >= firstWithBroadcasting) {
        check->second(node);
    }
}

} // namespace shears::onnx
