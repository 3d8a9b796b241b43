#include "core/analysis/shapes/known_values.h"
#include "core/formats/onnx/node_view.h"

// Puts a node's operands and attributes into the formula that its definition names. Shape, Slice and Constant give
// their elements in their own rules.

namespace shears::onnx {
namespace {

Formula formulaOf(const NodeView& node, KnownValues operation)
{
    using enum KnownValues;
    Formula formula{operation, {node.in()}};
    if (operation == Literal) {
        const proto::AttributeProto* value = node.attribute("value");
        formula.operands = {value != nullptr ? factOf(value->t()) : listOf({{0}})};
    } else if (operation == Transpose) {
        formula.order = node.listed("perm");
        for (auto axis = std::ssize(node.shape().value_or(Shape())); node.attribute("perm") == nullptr && axis > 0;) {
            formula.order.push_back(--axis);
        }
    } else if (operation == Join || operation == Gather || operation == Range || operation >= Select) {
        for (std::size_t i = 1; i < node.inputs.size(); ++i) {
            formula.operands.push_back(node.in(i));
        }
    }
    // The first form of Concat joins along axis 1 unless it is told otherwise.
    formula.axis = node.integer("axis", operation == Join ? 1 : 0);
    if (operation == Remainder && node.integer("fmod", 0) != 0) {
        formula.operation = TruncatedRemainder;
    }
    // The first forms of arithmetic line their operands up by an axis, and the first Tile has one too.
    const bool isFirstForm =
        (operation >= Select && node.attribute("axis") != nullptr) || (operation == Repeat && node.inputs.size() > 2);
    return isFirstForm || operation == Sizes || operation == Slice ? Formula() : formula;
}

} // namespace

void followElements(NodeView& node, KnownValues operation)
{
    const Fact& result = node.outputs.front();
    if (smallCount(result.type) && !result.elements && node.domain == defaultDomain) {
        evaluate(formulaOf(node, operation), node.outputs);
    }
}

} // namespace shears::onnx
