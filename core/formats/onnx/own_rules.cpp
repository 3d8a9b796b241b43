#include "core/analysis/shapes/known_values.h"
#include "core/formats/onnx/node_view.h"
#include "core/formats/onnx/tensors.h"
#include "core/ops/definition.h"

#include <cmath>

// Rules for the ops that came or changed after the library's last opset, for those of which it says nothing unless it
// knows every element of an operand, and for those on which it crashes if an operand has the wrong rank.

namespace shears::onnx {
namespace {

std::optional<Shape> broadcastShape(std::optional<Shape> a, std::optional<Shape> b)
{
    if (!a || !b) {
        return std::nullopt;
    }
    const std::string sizes = say("{} and {}", shapeText(a), shapeText(b));
    a->insert(a->begin(), b->size() - std::min(a->size(), b->size()), {1});
    b->insert(b->begin(), a->size() - b->size(), {1});
    for (std::size_t i = 0; i < a->size(); ++i) {
        Dimension& x = (*a)[i];
        const Dimension& y = (*b)[i];
        if (x.size == 1 || (x.size < 0 && y.size > 1)) {
            x = y;
        } else if (x != y && y.size != 1) {
            require(x.size < 0 || y.size < 0, "the shapes {} cannot be broadcast", sizes);
            x = x.size > 1 ? x : Dimension();
        }
    }
    return a;
}

void same(NodeView& node)
{
    node.give(node.dtype(), node.shape());
}

void nonZero(NodeView& node)
{
    const bool hasAxes = node.shape() && !node.shape()->empty();
    node.give(DType::Int64, Shape{hasAxes ? Dimension{std::ssize(*node.shape())} : Dimension(), {}});
}

void compress(NodeView& node)
{
    std::optional<Shape> shape = node.attribute("axis") != nullptr ? node.shape() : Shape(1);
    if (shape) {
        (*shape)[axisOf(node.integer("axis", 0), shape->size())] = {};
    }
    node.give(node.dtype(), std::move(shape));
}

void cast(NodeView& node)
{
    node.give(node.type == "CastLike" ? node.dtype(1) : dtypeOfCode(node.integer("to", 0)), node.shape());
}

void constant(NodeView& node)
{
    require(node.message.attribute_size() == 1, "it has no value, or several");
    const proto::AttributeProto& value = node.message.attribute(0);
    proto::TensorProto tensor;
    if (value.has_sparse_tensor()) {
        node.outputs.front() = {typeOf(value.sparse_tensor())};
        return;
    }
    if (value.name().starts_with("value_int")) {
        tensor.set_data_type(proto::TensorProto::INT64);
        value.name().ends_with('s') ? tensor.mutable_int64_data()->CopyFrom(value.ints())
                                    : tensor.add_int64_data(value.i());
    } else if (value.name().starts_with("value_float")) {
        tensor.set_data_type(proto::TensorProto::FLOAT);
        value.name().ends_with('s') ? tensor.mutable_float_data()->CopyFrom(value.floats())
                                    : tensor.add_float_data(value.f());
    } else {
        tensor.set_data_type(proto::TensorProto::STRING);
    }
    if (value.name().ends_with('s')) {
        tensor.add_dims(value.ints_size() + value.floats_size() + value.strings_size());
    }
    if (value.name() != "value" || value.has_t()) {
        node.outputs.front() = factOf(value.has_t() ? value.t() : tensor);
    }
}

void constantOfShape(NodeView& node)
{
    const proto::AttributeProto* value = node.attribute("value");
    const auto sizes = node.list(0);
    node.give(value != nullptr ? typeOf(value->t()).dtype : DType::Float32,
              sizes ? std::optional(shapeFrom(*sizes)) : std::nullopt);
}

void shapeOfInput(NodeView& node)
{
    node.give(DType::Int64, Shape(1));
    if (!node.shape()) {
        return;
    }
    const auto rank = std::ssize(*node.shape());
    const auto bound = [rank](std::int64_t axis) {
        return std::clamp(axis < 0 ? axis + rank : axis, std::int64_t{0}, rank);
    };
    Elements sizes;
    for (std::int64_t axis = bound(node.integer("start", 0)); axis < bound(node.integer("end", rank)); ++axis) {
        sizes.push_back(Element::of((*node.shape())[static_cast<std::size_t>(axis)]));
    }
    node.give(DType::Int64, Shape{{std::ssize(sizes)}});
    node.outputs.front().elements = std::move(sizes);
}

/// The product of the sizes that are known, and the symbols of the others.
struct Volume {
    Volume(const Shape& shape, std::size_t leftOut)
    {
        for (std::size_t axis = 0; axis < shape.size(); ++axis) {
            if (axis != leftOut && shape[axis].size >= 0) {
                known *= static_cast<double>(shape[axis].size);
            } else if (axis != leftOut) {
                symbols.push_back(shape[axis].symbol);
            }
        }
    }

    double known = 1;
    std::vector<std::string_view> symbols;
};

/// Fills in the size at `open`, if there is one, after cancelling the symbols that both shapes have.
void balance(const Shape& from, Shape& to, std::size_t open)
{
    constexpr double largestExact = 1e15;
    Volume before(from, from.size());
    const Volume after(to, open);
    for (const std::string_view symbol : after.symbols) {
        const auto match = std::ranges::find(before.symbols, symbol);
        if (symbol.empty() || match == before.symbols.end()) {
            return;
        }
        before.symbols.erase(match);
    }
    if (!(before.known < largestExact) || !(after.known < largestExact) || after.known == 0) {
        return;
    }
    if (before.symbols.empty()) {
        const bool fits = open < to.size() ? std::fmod(before.known, after.known) == 0 : before.known == after.known;
        require(fits || !after.symbols.empty(), "{} cannot be reshaped to {}", shapeText(from), shapeText(to));
        if (fits && open < to.size()) {
            to[open] = {static_cast<std::int64_t>(before.known / after.known)};
        }
    } else if (open < to.size() && before.symbols.size() == 1 && before.known == after.known) {
        to[open].symbol = before.symbols.front();
    }
}

void reshape(NodeView& node)
{
    node.give(node.dtype(), std::nullopt);
    const auto sizes = node.list(1, "shape");
    if (!sizes) {
        return;
    }
    Shape shape = shapeFrom(*sizes);
    const Shape from = node.shape().value_or(Shape());
    for (std::size_t axis = 0; axis < shape.size(); ++axis) {
        if (shape[axis].size == 0 && node.integer("allowzero", 0) == 0) {
            shape[axis] = axis < from.size() ? from[axis] : Dimension();
        }
    }
    if (node.shape()) {
        const auto open = std::ranges::find(*sizes, std::optional<std::int64_t>(-1), &Element::integer);
        balance(from, shape, static_cast<std::size_t>(open - sizes->begin()));
    }
    node.give(node.dtype(), std::move(shape));
}

void expand(NodeView& node)
{
    const auto sizes = node.list(1);
    node.give(node.dtype(), sizes ? broadcastShape(node.shape(), shapeFrom(*sizes)) : std::nullopt);
}

void tile(NodeView& node)
{
    std::optional<Shape> shape = node.shape();
    const Elements repeats = node.opset < 6 ? Elements() : node.list(1).value_or(Elements());
    for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
        Dimension& dimension = (*shape)[axis];
        const Element factor = repeats.size() == shape->size() ? repeats[axis] : Element();
        dimension = dimension.size == 1 ? factor.dimension() : times(dimension, factor.integer);
    }
    node.give(node.dtype(), shape || repeats.empty() ? shape : Shape(repeats.size()));
}

void squeeze(NodeView& node)
{
    node.give(node.dtype(), std::nullopt);
    const auto listed = node.list(1, "axes");
    if (!node.shape() || !listed) {
        return;
    }
    Shape shape = *node.shape();
    const auto axes = axesOf(node.integers(1, "axes"), shape.size(), 0);
    if (listed->empty()) {
        if (!isKnown(dimsOf(shape))) {
            return;
        }
        std::erase(shape, Dimension{1});
    } else if (!axes) {
        shape = Shape(shape.size() - std::min(shape.size(), listed->size()));
    }
    for (std::size_t axis = shape.size(); axes && !axes->empty() && axis-- > 0;) {
        if (std::ranges::count(*axes, axis) > 0) {
            require(shape[axis].size < 0 || shape[axis].size == 1, "axis {} of {} cannot be squeezed", axis,
                    shapeText(node.shape()));
            shape.erase(shape.begin() + static_cast<long>(axis));
        }
    }
    node.give(node.dtype(), std::move(shape));
}

void unsqueeze(NodeView& node)
{
    node.give(node.dtype(), std::nullopt);
    const auto listed = node.list(1, "axes");
    if (!node.shape() || !listed) {
        return;
    }
    Shape shape(node.shape()->size() + listed->size());
    if (const auto axes = axesOf(node.integers(1, "axes"), shape.size(), 0)) {
        for (std::size_t axis = 0, next = 0; axis < shape.size(); ++axis) {
            const bool isNew = std::ranges::count(*axes, axis) > 0;
            require(isNew || next < node.shape()->size(), "it lists an axis twice");
            shape[axis] = isNew ? Dimension{1} : (*node.shape())[next++];
        }
    }
    node.give(node.dtype(), std::move(shape));
}

void reduce(NodeView& node)
{
    node.give(node.dtype(), std::nullopt);
    const auto listed = node.list(1, "axes");
    const bool keeps = node.integer("keepdims", 1) != 0;
    if (listed && listed->empty() && node.integer("noop_with_empty_axes", 0) != 0) {
        same(node);
    } else if (listed && listed->empty() && !keeps) {
        node.give(node.dtype(), Shape());
    } else if (node.shape()) {
        const std::size_t rank = node.shape()->size();
        const auto axes = axesOf(node.integers(1, "axes"), rank, rank);
        Shape shape(axes ? 0 : rank - (keeps || !listed ? 0 : std::min(rank, listed->size())));
        for (std::size_t axis = 0; axes && axis < rank; ++axis) {
            if (const bool isReduced = std::ranges::count(*axes, axis) > 0; keeps || !isReduced) {
                shape.push_back(isReduced ? Dimension{1} : (*node.shape())[axis]);
            }
        }
        node.give(node.dtype(), keeps || listed ? std::optional(shape) : std::nullopt);
    }
}

/// Where a slice of an axis of that size begins, and how many elements it has.
std::pair<std::int64_t, std::int64_t> sliceOf(std::int64_t size, std::int64_t start, std::int64_t end,
                                              std::int64_t step)
{
    require(step != 0, "a step of its slice is 0");
    const auto bound = [&](std::int64_t position, std::int64_t least) {
        return std::max(std::min(position < 0 ? position + size : position, step > 0 ? size : size - 1), least);
    };
    start = bound(start, 0);
    end = bound(end, step > 0 ? 0 : -1);
    const std::int64_t distance = step > 0 ? end - start : start - end;
    const std::int64_t stride = isPlausible(step) ? std::abs(step) : size;
    return {start, distance <= 0 || size == 0 ? 0 : 1 + (distance - 1) / stride};
}

void slice(NodeView& node)
{
    node.give(node.dtype(), onlyRank(node.shape()));
    const auto starts = node.list(1, "starts");
    const auto ends = node.list(2, "ends");
    if (!node.shape() || (!starts && !node.has(3))) {
        return;
    }
    Shape shape = *node.shape();
    const auto axes = axesOf(node.integers(3, "axes"), shape.size(), starts ? starts->size() : 0);
    if (!axes) {
        return;
    }
    Formula formula{KnownValues::Slice, {node.in()}};
    formula.starts = Dims(shape.size(), 0);
    formula.steps = Dims(shape.size(), 1);
    for (std::size_t i = 0; i < axes->size(); ++i) {
        const auto at = [i](const std::optional<Elements>& list) {
            return list && i < list->size() ? (*list)[i] : Element();
        };
        const auto start = at(starts).integer;
        const auto end = at(ends).integer;
        const auto step = node.has(4) ? at(node.list(4)).integer : 1;
        Dimension& dimension = shape[(*axes)[i]];
        // Runtimes take the largest number, in a backward slice, for "to the very beginning".
        const bool isAmbiguous = step < 0 && end >= std::numeric_limits<std::int32_t>::max();
        if (start && end && step && isSmall(dimension) && !isAmbiguous) {
            const auto [first, count] = sliceOf(dimension.size, *start, *end, *step);
            dimension = {count};
            formula.starts[(*axes)[i]] = first;
            formula.steps[(*axes)[i]] = count > 1 ? *step : 1;
        } else if (start != 0 || step != 1 || end < std::numeric_limits<std::int32_t>::max()) {
            dimension = {};
        }
    }
    formula.counts = dimsOf(shape);
    node.give(node.dtype(), std::move(shape));
    evaluate(formula, node.outputs);
}

void split(NodeView& node)
{
    const auto sizes = node.list(1, "split");
    const std::int64_t count = std::ssize(node.outputs);
    for (std::int64_t i = 0; i < count; ++i) {
        std::optional<Shape> shape = node.shape();
        if (shape) {
            Dimension& dimension = (*shape)[axisOf(node.integer("axis", 0), shape->size())];
            if (sizes && sizes->empty() && isSmall(dimension)) {
                require(node.opset >= 18 || dimension.size % count == 0, "{} cannot be split into {} equal parts",
                        dimension.size, count);
                const std::int64_t each = (dimension.size + count - 1) / count;
                dimension = {std::clamp<std::int64_t>(dimension.size - i * each, 0, each)};
            } else {
                dimension = sizes && std::ssize(*sizes) == count ? (*sizes)[static_cast<std::size_t>(i)].dimension()
                                                                 : Dimension();
            }
        }
        node.give(node.dtype(), std::move(shape), static_cast<std::size_t>(i));
    }
}

void pad(NodeView& node)
{
    node.give(node.dtype(), onlyRank(node.shape()));
    const auto pads = node.list(1, node.opset < 2 ? "paddings" : "pads");
    Shape shape = node.shape().value_or(Shape());
    const auto axes = node.shape() ? axesOf(node.integers(3), shape.size(), shape.size()) : std::nullopt;
    if (!axes) {
        return;
    }
    for (std::size_t i = 0; i < axes->size(); ++i) {
        const bool isListed = pads && pads->size() == 2 * axes->size();
        const auto before = isListed ? (*pads)[i].integer : std::nullopt;
        const auto after = isListed ? (*pads)[i + axes->size()].integer : std::nullopt;
        Dimension& dimension = shape[(*axes)[i]];
        if (before != 0 || after != 0) {
            const bool isSum = before && after && isPlausible(*before) && isPlausible(*after) && isSmall(dimension);
            dimension = isSum ? Element{dimension.size + *before + *after}.dimension() : Dimension();
        }
    }
    node.give(node.dtype(), std::move(shape));
}

void range(NodeView& node)
{
    const auto operand = [&node](std::size_t input) {
        const auto list = node.list(input);
        return list && list->size() == 1 ? list->front() : Element();
    };
    const Element start = operand(0);
    const Element limit = operand(1);
    const Element delta = operand(2);
    Dimension count = start.integer == 0 && delta.integer == 1 ? Dimension{.symbol = limit.symbol} : Dimension();
    if (start.isKnown() && limit.isKnown() && delta.isKnown()) {
        const double steps = (limit.number() - start.number()) / delta.number();
        // Runtimes round in single or in double precision.
        const bool isClear = !start.real || steps == std::round(steps) || std::abs(steps - std::round(steps)) > 1e-3;
        count = isClear && std::abs(steps) < 1e9 ? Dimension{std::max<std::int64_t>(std::llround(std::ceil(steps)), 0)}
                                                 : Dimension();
    }
    node.give(node.dtype(), Shape{count});
}

void splitStrings(NodeView& node)
{
    std::optional<Shape> shape = node.shape();
    node.give(DType::Int64, shape, 1);
    if (shape) {
        shape->emplace_back();
    }
    node.give(DType::String, std::move(shape));
}

void optionalElement(NodeView& node)
{
    const Fact& given = node.in();
    const proto::TypeProto* type = nestedType(given);
    node.outputs.front() =
        type != nullptr && type->has_optional_type() ? factOf(type->optional_type().elem_type()) : given;
}

/// Returns null for an op of the default domain that has no rule here.
Rule defaultDomainRule(std::string_view type)
{
    static const std::map<std::string_view, Rule> rules = [] {
        RuleGroups groups{
            {"Identity", [](NodeView& node) { node.outputs.front() = node.in(); }},
            {"BitwiseNot CumProd Gelu GroupNormalization MeanVarianceNormalization Mish RotaryEmbedding Swish "
             "TensorScatter",
             same},
            {"Expm1 Log1p LogCumSumExp", same},
            {"BitwiseAnd BitwiseOr BitwiseXor StringConcat",
             [](NodeView& node) { node.give(node.dtype(), broadcastShape(node.shape(), node.shape(1))); }},
            {"GreaterOrEqual LessOrEqual",
             [](NodeView& node) { node.give(DType::Bool, broadcastShape(node.shape(), node.shape(1))); }},
            {"RegexFullMatch", [](NodeView& node) { node.give(DType::Bool, node.shape()); }},
            {"NonZero", nonZero},
            {"Compress", compress},
            {"BitCast Cast CastLike", cast},
            {"Constant", constant},
            {"ConstantOfShape", constantOfShape},
            {"Shape", shapeOfInput},
            {"Reshape", reshape},
            {"Expand", expand},
            {"Tile", tile},
            {"Squeeze", squeeze},
            {"Unsqueeze", unsqueeze},
            {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMean ReduceMin ReduceProd ReduceSum "
             "ReduceSumSquare",
             reduce},
            {"Slice", slice},
            {"Split", split},
            {"Pad", pad},
            {"Range", range},
            {"StringSplit", splitStrings},
            {"OptionalGetElement", optionalElement},
            {"OptionalHasElement", [](NodeView& node) { node.give(DType::Bool, Shape()); }},
            {"ImageDecoder", [](NodeView& node) { node.give(DType::UInt8, Shape(3)); }},
        };
        std::ranges::copy(layerRules(), std::back_inserter(groups));
        std::map<std::string_view, Rule> all;
        for (const auto& [types, rule] : groups) {
            for (const std::string_view each : partsOf(types, ' ')) {
                all.emplace(each, rule);
            }
        }
        return all;
    }();
    const auto found = rules.find(type);
    return found == rules.end() ? nullptr : found->second;
}

/// Only the commonest of the ops that ONNX Runtime's optimisers put in have a rule.
Rule runtimeRule(std::string_view type)
{
    if (type == "Gelu" || type == "FastGelu" || type == "BiasGelu" || type == "QuickGelu" ||
        type == "SkipLayerNormalization" || type == "SkipSimplifiedLayerNormalization" || type == "RotaryEmbedding") {
        return same;
    }
    if (type == "QuantizeLinear" || type == "DequantizeLinear") {
        return defaultDomainRule(type);
    }
    return type == "FusedConv" ? defaultDomainRule("Conv") : nullptr;
}

} // namespace

bool isSmall(const Dimension& dimension)
{
    return dimension.size >= 0 && isPlausible(dimension.size);
}

Dimension times(const Dimension& dimension, std::optional<std::int64_t> factor)
{
    if (factor == 1) {
        return dimension;
    }
    return factor && isSmall(dimension) && isSmall({*factor}) ? Dimension{dimension.size * *factor} : Dimension();
}

Shape shapeFrom(const Elements& sizes)
{
    return collect(sizes, &Element::dimension);
}

std::optional<std::vector<std::size_t>> axesOf(const std::optional<Dims>& listed, std::size_t rank, std::size_t count)
{
    if (!listed) {
        return std::nullopt;
    }
    std::vector<std::size_t> axes;
    for (std::size_t i = 0; i < (listed->empty() ? count : listed->size()); ++i) {
        axes.push_back(axisOf(listed->empty() ? static_cast<std::int64_t>(i) : (*listed)[i], rank));
    }
    return axes;
}

bool applyOwnRule(NodeView& node)
{
    // What later opsets do to an op cannot be told from here.
    constexpr std::int64_t newestKnownOpset = 29;
    const bool isDefault = node.domain == defaultDomain;
    if (isDefault && node.opset > newestKnownOpset) {
        return true;
    }
    const Rule rule = isDefault                        ? defaultDomainRule(node.type)
                      : node.domain == "com.microsoft" ? runtimeRule(node.type)
                                                       : nullptr;
    if (rule != nullptr) {
        rule(node);
    }
    return rule != nullptr;
}

} // namespace shears::onnx
