#include "core/analysis/shapes/known_values.h"
#include "core/formats/onnx/node_view.h"

#include <unordered_map>

// Says which operation on known values each of ONNX's ops is. Shape, Slice and Constant give their elements in their
// own rules.

namespace shears::onnx {
namespace {

std::optional<Elements> elementsOfResult(const NodeView& node, const Type& result)
{
    using enum Operation;
    static const std::unordered_map<std::string_view, Operation> operations{
        {"Cast", Copy},    {"CastLike", Copy},  {"Reshape", Copy}, {"Squeeze", Copy}, {"Unsqueeze", Copy},
        {"Flatten", Copy}, {"Expand", Copy},    {"Concat", Join},  {"Gather", Pick},  {"Where", Select},
        {"Add", Add},      {"Sub", Subtract},   {"Mul", Multiply}, {"Div", Divide},   {"Mod", Remainder},
        {"Max", Max},      {"Min", Min},        {"And", And},      {"Or", Or},        {"Equal", Equal},
        {"Less", Less},    {"Greater", Greater}};
    const std::string_view type = node.type;
    const std::optional<Elements>& first = node.in().elements;
    if (type == "ConstantOfShape") {
        const proto::AttributeProto* value = node.attribute("value");
        return evaluate(Copy, {value != nullptr ? factOf(value->t()).elements.value_or(Elements()) : Elements{{0}}},
                        result);
    }
    if (type == "Transpose" && first && node.shape()->size() == 2 && result.shape->size() == 2) {
        const std::int64_t row = node.shape()->back().size;
        return elementsAlong(*first, *result.shape, 0, node.listed("perm") != Dims{0, 1} ? Dims{1, row} : Dims{row, 1});
    }
    if ((type == "Size" && node.shape()) || (type == "ReduceProd" && first)) {
        return evaluate(Product, {type == "Size" ? sizesOf(*node.shape()) : *first}, result);
    }
    if ((type == "Not" || type == "Neg") && first) {
        return evaluate(Subtract, {Elements{{type == "Not" ? 1 : 0}}, *first}, result);
    }
    const auto operation = operations.find(type);
    if (operation == operations.end() || (type == "Concat" && node.integer("axis", 1) != 0) ||
        (type == "Gather" && onlyRank(node.shape()) != Shape(1))) {
        return std::nullopt;
    }
    std::vector<Elements> operands;
    for (std::size_t i = 0; i < node.inputs.size(); ++i) {
        operands.push_back(node.list(i).value_or(Elements()));
    }
    return evaluate(operation->second, operands, result);
}

} // namespace

void followElements(NodeView& node)
{
    Fact& result = node.outputs.front();
    if (const auto count = smallCount(result.type); count && !result.elements && node.domain == defaultDomain) {
        result.elements = elementsOfResult(node, result.type).value_or(Elements(*count));
    }
}

} // namespace shears::onnx
