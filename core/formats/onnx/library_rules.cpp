#include "core/base/text.h"
#include "core/formats/onnx/node_view.h"
#include "core/formats/onnx/tensors.h"

#include <onnx/defs/schema.h>

#include <map>
#include <set>

namespace shears::onnx {
namespace {

proto::TypeProto messageOf(const Fact& fact)
{
    if (fact.contents) {
        return *nestedType(fact);
    }
    proto::TypeProto type;
    type.mutable_tensor_type();
    encodeType(fact.type, type);
    return type;
}

std::optional<proto::TensorProto> tensorOf(const Fact& fact)
{
    const DType dtype = fact.type.dtype;
    const bool isCommon = dtype == DType::Int64 || dtype == DType::Int32 || dtype == DType::Float32;
    if (!isCommon || !fact.elements || !std::ranges::all_of(*fact.elements, &Element::isKnown)) {
        return std::nullopt;
    }
    proto::TensorProto tensor = emptyTensor(fact.type);
    for (const Element& element : *fact.elements) {
        if (dtype == DType::Int64) {
            tensor.add_int64_data(element.integer.value_or(0));
        } else if (dtype == DType::Int32) {
            tensor.add_int32_data(static_cast<std::int32_t>(element.integer.value_or(0)));
        } else {
            tensor.add_float_data(static_cast<float>(element.number()));
        }
    }
    return tensor;
}

class Context : public proto::InferenceContext {
public:
    explicit Context(const NodeView& node) : m_node(node), m_data(node.inputs.size()), m_outputs(node.outputs.size())
    {
        for (std::size_t i = 0; i < node.inputs.size(); ++i) {
            m_inputs.push_back(messageOf(node.in(i)));
        }
    }

    const proto::AttributeProto* getAttribute(const std::string& name) const override { return m_node.attribute(name); }
    std::size_t getNumInputs() const override { return m_inputs.size(); }
    std::size_t getNumOutputs() const override { return m_outputs.size(); }
    const proto::TypeProto* getInputType(std::size_t index) const override { return &m_inputs.at(index); }
    proto::TypeProto* getOutputType(std::size_t index) override { return &m_outputs.at(index); }

    const proto::TensorProto* getInputData(std::size_t index) const override
    {
        std::optional<proto::TensorProto>& data = m_data.at(index);
        if (!data) {
            data = tensorOf(m_node.in(index));
        }
        return data ? &*data : nullptr;
    }

    const proto::SparseTensorProto* getInputSparseData(std::size_t) const override { return nullptr; }
    const proto::TensorShapeProto* getSymbolicInput(std::size_t) const override { return nullptr; }
    proto::GraphInferencer* getGraphAttributeInferencer(const std::string&) override { return nullptr; }

    Fact result(std::size_t output) const
    {
        const proto::TypeProto& type = m_outputs[output];
        if (!type.has_tensor_type()) {
            return factOf(type);
        }
        Fact fact{{.dtype = dtypeOfCode(type.tensor_type().elem_type())}};
        if (type.tensor_type().has_shape()) {
            fact.type.shape.emplace();
            for (const auto& axis : type.tensor_type().shape().dim()) {
                fact.type.shape->push_back(axis.has_dim_value() && axis.dim_value() >= 0
                                               ? Dimension{axis.dim_value()}
                                               : Dimension{.symbol = lasting(axis.dim_param())});
            }
        }
        return fact;
    }

private:
    /// Finds the operand's symbol that the library has copied, since the copy does not outlive this context.
    std::string_view lasting(std::string_view symbol) const
    {
        for (std::size_t i = 0; i < m_inputs.size() && !symbol.empty(); ++i) {
            const std::optional<Shape>& shape = m_node.shape(i);
            for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
                if ((*shape)[axis].symbol == symbol) {
                    return (*shape)[axis].symbol;
                }
            }
        }
        return {};
    }

    const NodeView& m_node;
    std::vector<proto::TypeProto> m_inputs;
    mutable std::vector<std::optional<proto::TensorProto>> m_data;
    std::vector<proto::TypeProto> m_outputs;
};

const proto::OpSchema* schemaOf(const NodeView& node, std::int64_t opset)
{
    return librarySchema(node.domain, node.type, opset);
}

/// An operand or attribute that the library has not heard of may change the shapes.
bool fits(const proto::OpSchema& schema, const NodeView& node)
{
    try {
        schema.Verify(node.message);
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

/// Reads a type such as "tensor(float)" or "seq(tensor(int64))". Later builds of the library hide their own function.
DType dtypeInSignature(const std::string& type)
{
    static const auto dtypes = [] {
        std::map<std::string, DType> all;
        for (int code = proto::TensorProto::DataType_MIN; code <= proto::TensorProto::DataType_MAX; ++code) {
            const std::string tensor = "tensor(" + lowerCase(proto::TensorProto::DataType_Name(code)) + ")";
            all[tensor] = all["seq(" + tensor + ")"] = dtypeOfCode(code);
        }
        return all;
    }();
    const auto found = dtypes.find(type);
    return found == dtypes.end() ? DType::Unknown : found->second;
}

/// What the op's signature says, which holds even where an operand's shape or type is not known.
DType dtypeBySignature(const proto::OpSchema& schema, const NodeView& node, std::size_t output)
{
    const auto& formal = schema.outputs()[std::min(output, schema.outputs().size() - 1)];
    if (formal.GetTypes().size() == 1) {
        return dtypeInSignature(**formal.GetTypes().begin());
    }
    for (std::size_t i = 0; i < node.inputs.size() && formal.GetIsHomogeneous(); ++i) {
        const bool isSame =
            schema.inputs()[std::min(i, schema.inputs().size() - 1)].GetTypeStr() == formal.GetTypeStr();
        if (isSame && !node.in(i).contents && node.dtype(i) != DType::Unknown) {
            return node.dtype(i);
        }
    }
    return DType::Unknown;
}

/// The library divides by some attributes and indexes by others, without a look at them.
void checkAttributes(const NodeView& node)
{
    for (const proto::AttributeProto& attribute : node.message.attribute()) {
        const auto isBad = [&](std::int64_t number) {
            const std::string& name = attribute.name();
            return !isPlausible(number) || (number <= 0 && (name == "strides" || name == "blocksize")) ||
                   (number < 0 && name == "batch_dims");
        };
        const bool isInteger = attribute.type() == proto::AttributeProto::INT;
        require(node.domain != defaultDomain || attribute.name() == "seed" || attribute.name() == "ignore_index" ||
                    (!(isInteger && isBad(attribute.i())) && std::ranges::none_of(attribute.ints(), isBad)),
                "its attribute '{}' is out of range", attribute.name());
    }
}

/// Turns "[ShapeInferenceError] Incompatible dimensions." into "incompatible dimensions".
std::string clauseOf(std::string_view message)
{
    std::string clause(message.substr(message.find(']') + 2));
    clause.erase(clause.find_last_not_of(". \n") + 1);
    if (clause.size() > 1 && std::islower(static_cast<unsigned char>(clause[1])) != 0) {
        clause[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(clause[0])));
    }
    return clause;
}

} // namespace

const proto::OpSchema* librarySchema(std::string_view domain, std::string_view type, std::int64_t opset)
{
    const int version = static_cast<int>(std::clamp<std::int64_t>(opset, 0, newestLibraryOpset));
    return proto::OpSchemaRegistry::Schema(std::string(type), version,
                                           domain == defaultDomain ? "" : std::string(domain));
}

void checkElementTypes(const NodeView& node)
{
    const proto::OpSchema* schema = schemaOf(node, node.opset);
    std::map<std::string, DType> bound;
    for (std::size_t i = 0; schema != nullptr && !schema->inputs().empty() && i < node.inputs.size(); ++i) {
        const DType dtype = node.dtype(i);
        if (node.in(i).contents || dtype == DType::Unknown) {
            continue;
        }
        const auto& formal = schema->inputs()[std::min(i, schema->inputs().size() - 1)];
        const DType other = bound.emplace(formal.GetTypeStr(), dtype).first->second;
        require(other == dtype || !formal.GetIsHomogeneous(), "its inputs {} and {} differ in type", nameOf(other),
                nameOf(dtype));
        const bool isListed = std::ranges::any_of(
            formal.GetTypes(), [dtype](const auto& allowed) { return dtypeInSignature(*allowed) == dtype; });
        // Later opsets add floating-point types to many ops.
        require(isListed || (node.opset > newestLibraryOpset && dtype > DType::UInt64 && dtype != DType::Float32),
                "its input '{}' cannot be {}", formal.GetName(), nameOf(dtype));
    }
}

void applyLibraryRule(NodeView& node)
{
    const proto::OpSchema* schema = schemaOf(node, node.opset);
    if (schema == nullptr || !fits(*schema, node)) {
        return;
    }
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        node.give(dtypeBySignature(*schema, node, i), std::nullopt, i);
    }
    checkAttributes(node);
    // The first forms of many ops have no rule, and give what their next form does.
    constexpr int firstWithRules = 6;
    if (!schema->has_type_and_shape_inference_function() && node.opset < firstWithRules) {
        schema = schemaOf(node, firstWithRules);
    }
    Context context(node);
    try {
        schema->GetTypeAndShapeInferenceFunction()(context);
    } catch (const std::exception& error) {
        const std::string_view message = error.what();
        if (message.starts_with("[ShapeInferenceError] ")) {
            refuse("{}", clauseOf(message));
        }
        return;
    }
    // The library gives up on the rank too when it lacks a size or an operand's elements.
    static const std::set<std::string_view> keepRank{"Concat",       "DepthToSpace", "GatherElements",
                                                     "SpaceToDepth", "TopK",         "Transpose"};
    for (std::size_t i = 0; i < node.outputs.size(); ++i) {
        Fact fact = context.result(i);
        fact.type.dtype =
            fact.type.dtype == DType::Unknown && !fact.contents ? node.outputs[i].type.dtype : fact.type.dtype;
        for (std::size_t input = 0; !fact.type.shape && keepRank.contains(node.type) && input < node.inputs.size();
             ++input) {
            if (node.shape(input) && (input == 0 || node.type == "Concat")) {
                fact.type.shape = Shape(node.shape(input)->size());
            }
        }
        node.outputs[i] = std::move(fact);
    }
}

} // namespace shears::onnx
