#include "core/formats/onnx/node_view.h"

#include "core/formats/onnx/tensors.h"

namespace shears::onnx {

Fact factOf(const proto::TensorProto& tensor)
{
    Fact fact{typeOf(tensor)};
    const auto scalars = smallCount(fact.type) && fact.type.dtype != DType::String ? elementsOf(tensor) : std::nullopt;
    if (!scalars) {
        return fact;
    }
    fact.elements.emplace();
    for (const Scalar& scalar : *scalars) {
        std::visit(
            [&fact]<typename Number>(const Number& number) {
                if constexpr (std::is_floating_point_v<Number>) {
                    fact.elements->push_back({.real = number});
                } else if constexpr (std::is_integral_v<Number>) {
                    fact.elements->push_back({.integer = number});
                }
            },
            scalar);
    }
    return fact;
}

Fact factOf(const proto::TypeProto& type)
{
    const std::string record = type.SerializeAsString();
    Fact fact{decodeType(record)};
    // The symbols point into the record, which ends here.
    for (std::size_t axis = 0; fact.type.shape && axis < fact.type.shape->size(); ++axis) {
        (*fact.type.shape)[axis].symbol = {};
    }
    if (fact.type.kind != TypeKind::Tensor) {
        fact.contents = std::make_shared<const proto::TypeProto>(type);
    }
    return fact;
}

const proto::TypeProto* nestedType(const Fact& fact)
{
    return static_cast<const proto::TypeProto*>(fact.contents.get());
}

const Fact& NodeView::in(std::size_t input) const
{
    static const Fact unknown;
    return has(input) ? *inputs[input] : unknown;
}

const proto::AttributeProto* NodeView::attribute(std::string_view name) const
{
    const auto& attributes = message.attribute();
    const auto found = std::ranges::find(attributes, name, &proto::AttributeProto::name);
    return found == attributes.end() ? nullptr : &*found;
}

std::int64_t NodeView::integer(std::string_view name, std::int64_t fallback) const
{
    const proto::AttributeProto* found = attribute(name);
    return found != nullptr ? found->i() : fallback;
}

std::string_view NodeView::text(std::string_view name, std::string_view fallback) const
{
    const proto::AttributeProto* found = attribute(name);
    return found != nullptr ? std::string_view(found->s()) : fallback;
}

std::optional<Elements> NodeView::list(std::size_t input, std::string_view name) const
{
    if (has(input)) {
        const auto count = smallCount(in(input).type);
        return in(input).elements || !count ? in(input).elements : Elements(*count);
    }
    Elements elements;
    if (const proto::AttributeProto* found = name.empty() ? nullptr : attribute(name)) {
        for (const std::int64_t number : found->ints()) {
            elements.push_back({.integer = number});
        }
        for (const float number : found->floats()) {
            elements.push_back({.real = number});
        }
    }
    return elements;
}

std::optional<Dims> NodeView::integers(std::size_t input, std::string_view name) const
{
    Dims numbers;
    for (const Element& element : list(input, name).value_or(Elements(1))) {
        if (!element.integer) {
            return std::nullopt;
        }
        numbers.push_back(*element.integer);
    }
    return numbers;
}

Dims NodeView::listed(std::string_view name, std::size_t count, std::int64_t fallback) const
{
    const proto::AttributeProto* found = attribute(name);
    return found != nullptr ? Dims(found->ints().begin(), found->ints().end()) : Dims(count, fallback);
}

void NodeView::give(DType dtype, std::optional<Shape> shape, std::size_t output)
{
    if (output < outputs.size()) {
        outputs[output] = {{.dtype = dtype, .shape = std::move(shape)}};
    }
}

std::size_t axisOf(std::int64_t axis, std::size_t rank)
{
    const auto count = static_cast<std::int64_t>(rank);
    require(axis >= -count && axis < count, "a tensor of rank {} has no axis {}", rank, axis);
    return static_cast<std::size_t>(axis < 0 ? axis + count : axis);
}

double multiplyAddsOf(const NodeView& node)
{
    const auto count = [](const std::optional<Shape>& shape, std::size_t first = 0) {
        double product = shape ? 1 : -1;
        for (std::size_t axis = first; shape && axis < shape->size() && product >= 0; ++axis) {
            product = (*shape)[axis].size < 0 ? -1 : product * static_cast<double>((*shape)[axis].size);
        }
        return product;
    };
    const std::optional<Shape>& x = node.shape();
    double each = -1;
    double results = node.outputs.empty() ? -1 : count(node.outputs.front().type.shape);
    if (node.type == "Conv" || node.type == "ConvInteger" || node.type == "QLinearConv") {
        each = count(node.shape(node.type == "QLinearConv" ? 3 : 1), 1);
    } else if (node.type == "ConvTranspose") {
        each = count(node.shape(1), 1);
        results = count(x);
    } else if (node.type == "Gather") {
        return 0;
    } else if (x && !x->empty() && (node.type == "Gemm" || node.type.find("MatMul") != std::string_view::npos)) {
        each = static_cast<double>((node.integer("transA", 0) != 0 ? x->front() : x->back()).size);
    }
    return each < 0 || results < 0 ? -1 : each * results;
}

} // namespace shears::onnx
