#pragma once

#include "core/analysis/shapes/facts.h"
#include "core/formats/onnx/schema.h"
#include "core/ops/definition.h"

namespace onnx {
class OpSchema;
} // namespace onnx

namespace shears::onnx {

/// Has the tensor's elements too, if it is small.
Fact factOf(const proto::TensorProto& tensor);
/// Keeps the whole type of what is not a tensor as the fact's contents.
Fact factOf(const proto::TypeProto& type);
/// The whole type of a sequence, a map or an optional value; null for a tensor.
const proto::TypeProto* nestedType(const Fact& fact);

/// One node as the rules of inference see it. A rule throws a Refusal if the operands do not fit.
struct NodeView {
    std::string_view type;
    std::string_view domain;
    std::int64_t opset = 0;
    proto::NodeProto message;
    /// An input that the node omits is null.
    std::vector<const Fact*> inputs;
    std::span<Fact> outputs;

    bool has(std::size_t input) const { return input < inputs.size() && inputs[input] != nullptr; }
    /// Gives an empty fact for an input that the node omits.
    const Fact& in(std::size_t input = 0) const;
    const std::optional<Shape>& shape(std::size_t input = 0) const { return in(input).type.shape; }
    DType dtype(std::size_t input = 0) const { return in(input).type.dtype; }

    const proto::AttributeProto* attribute(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::int64_t fallback) const;
    std::string_view text(std::string_view name, std::string_view fallback) const;

    /// The elements of an input, of which perhaps only the count is known; or else those of the attribute that older
    /// opsets have in its place. Empty if both are left out.
    std::optional<Elements> list(std::size_t input, std::string_view name = {}) const;
    /// As list(), but gives none unless every element is a known integer.
    std::optional<Dims> integers(std::size_t input, std::string_view name = {}) const;
    /// An attribute's list, or `count` times `fallback`.
    Dims listed(std::string_view name, std::size_t count = 0, std::int64_t fallback = 0) const;

    void give(DType dtype, std::optional<Shape> shape, std::size_t output = 0);
};

/// Counts a negative axis from the end, and refuses one outside the rank.
std::size_t axisOf(std::int64_t axis, std::size_t rank);

using Rule = void (*)(NodeView& node);
/// Each rule with its op types, which spaces separate.
using RuleGroups = std::vector<std::pair<std::string_view, Rule>>;

/// The rules of convolutions, poolings, products and the like. Those of ops that only move data are in own_rules.cpp.
RuleGroups layerRules();

/// Whether a size is known, and small enough to compute with.
bool isSmall(const Dimension& dimension);
Dimension times(const Dimension& dimension, std::optional<std::int64_t> factor);
Shape shapeFrom(const Elements& sizes);
/// The axes that an operand or attribute lists, or else the first `count`.
std::optional<std::vector<std::size_t>> axesOf(const std::optional<Dims>& listed, std::size_t rank, std::size_t count);

/// Returns false if the library's rule is to be used instead.
bool applyOwnRule(NodeView& node);
void applyLibraryRule(NodeView& node);
/// Refuses sizes and attributes that runtimes refuse, though a result's shape could be worked out from them.
void checkOperands(const NodeView& node);
/// Refuses operands of element types that the op's signature does not allow.
void checkElementTypes(const NodeView& node);
/// Fills in the elements of a small result.
void followElements(NodeView& node, KnownValues operation);

/// The work of a convolution or a product, which is negative if a size is not known.
double multiplyAddsOf(const NodeView& node);

/// For a later opset, the library would silently apply the rule of this one.
inline constexpr int newestLibraryOpset = 17;

/// Gives what the ONNX library knows of an op in that opset, or in its own newest. It is null for an unknown op.
const proto::OpSchema* librarySchema(std::string_view domain, std::string_view type, std::int64_t opset);

} // namespace shears::onnx
