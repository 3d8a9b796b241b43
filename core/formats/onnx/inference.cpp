#include "core/formats/onnx/onnx_format.h"

#include "core/analysis/shapes/rules.h"
#include "core/formats/onnx/attributes.h"
#include "core/formats/onnx/node_view.h"
#include "core/ops/definition.h"

#include <unordered_set>

namespace shears::onnx {
namespace {

/// The attributes of one call of a function, to which the nodes of its body refer by name.
using CallAttributes = std::map<std::string, proto::AttributeProto>;

/// A model's local functions. A body is read when it is first called.
struct Functions {
    std::map<FunctionKey, std::string_view> records;
    std::map<FunctionKey, Program> bodies;
};

/// The first form of Scan has a batch axis in all its operands and results, which inference does not follow.
bool isBatchedScan(const Op& op)
{
    return op.type == "Scan" && op.version < 9;
}

/// Gives a Scan's body one slice of each sequence, and returns the number of iterations.
Dimension sliceSequences(const Op& op, const NodeView& node, std::span<Fact> arguments)
{
    const Dims axes = node.listed("scan_input_axes");
    Dimension iterations;
    for (std::size_t i = op.handover.states; i < arguments.size(); ++i) {
        arguments[i] = node.in(i + op.handover.firstInput);
        if (std::optional<Shape>& shape = arguments[i].type.shape; shape && !isBatchedScan(op)) {
            const std::size_t scanned = i - op.handover.states;
            const std::size_t axis = axisOf(scanned < axes.size() ? axes[scanned] : 0, shape->size());
            iterations = iterations.size < 0 ? (*shape)[axis] : iterations;
            shape->erase(shape->begin() + static_cast<long>(axis));
        }
    }
    return iterations;
}

/// Lists the initializers that are only the defaults of inputs, which a run may replace. Some exporters list all their
/// weights as inputs, as the first versions demanded, and mean nothing by it.
std::unordered_set<std::string_view> defaultsOfInputs(const Program& program)
{
    constexpr std::uint64_t lastListingAll = 3;
    std::unordered_set<std::string_view> inputs;
    for (const wire::Field& input : fieldsOf(program.blocks[topBlock].source, proto::GraphProto::kInputFieldNumber)) {
        inputs.insert(nameIn(input));
    }
    bool listsAll = true;
    bool listsLarge = false;
    for (const VariableId id : program.blocks[topBlock].variables) {
        if (const Variable& variable = program.variables[id]; variable.isWeight) {
            listsAll = listsAll && inputs.contains(nameIn(asField(variable.source)));
            listsLarge = listsLarge || !smallCount(variable.type);
        }
    }
    const bool isHabit = (listsAll && listsLarge) ||
                         fieldOf(program.source, proto::ModelProto::kIrVersionFieldNumber).integer <= lastListingAll;
    return isHabit ? std::unordered_set<std::string_view>() : inputs;
}

class NodeRules : public ShapeRules {
public:
    explicit NodeRules(const Program& program)
        : m_program(program),
          m_functions(std::make_shared<Functions>(Functions{functionsOf(program.source)})),
          m_defaults(defaultsOfInputs(program))
    {
    }

    /// These are the rules for one call of a function.
    NodeRules(const Program& program, std::shared_ptr<Functions> functions, CallAttributes attributes)
        : m_program(program), m_functions(std::move(functions)), m_attributes(std::move(attributes))
    {
    }

    void apply(RuleCall& call) const override
    {
        const Category category = call.op.definition->category;
        const bool isRecurrent = category == Category::Sequence && call.op.type != "ReverseSequence";
        call.multiplyAdds = category == Category::Layer || isRecurrent ? -1 : 0;
        if (call.results.empty()) {
            return;
        }
        NodeView node = viewOf(call);
        if (!applyOwnRule(node)) {
            applyLibraryRule(node);
        }
        followElements(node, call.op.definition->knownValues);
        if (call.hasRetypedOperand) {
            checkElementTypes(node);
        }
        call.multiplyAdds = category == Category::Layer ? multiplyAddsOf(node) : call.multiplyAdds;
        checkOperands(node);
    }

    std::optional<Callee> callee(RuleCall& call) const override
    {
        auto& [records, bodies] = *m_functions;
        const auto found = records.empty() ? records.end() : records.find(calledBy(call.op.source));
        if (found == records.end()) {
            return std::nullopt;
        }
        const auto& [key, record] = *found;
        if (!bodies.contains(key)) {
            bodies.emplace(key, readFunction(record));
        }
        CallAttributes attributes;
        const NodeView node = viewOf(call);
        for (const proto::AttributeProto& attribute : node.message.attribute()) {
            attributes.emplace(attribute.name(), attribute);
        }
        for (const wire::Field& fallback : fieldsOf(record, functionDefaultsField)) {
            const proto::AttributeProto attribute = attributeIn(fallback.bytes);
            attributes.emplace(attribute.name(), attribute);
        }
        return Callee{bodies.at(key), std::make_unique<NodeRules>(bodies.at(key), m_functions, std::move(attributes))};
    }

    void enterLoop(RuleCall& call, std::span<Fact> arguments) const override
    {
        const NodeView node = viewOf(call);
        if (call.op.type == "Scan") {
            sliceSequences(call.op, node, arguments);
        }
        // A Loop's counter and condition are scalars, but some exporters make them lists of one element.
        for (std::size_t i = 0; i < call.op.handover.firstParameter; ++i) {
            const bool isDeclared =
                m_program.typeOf(m_program.blocks[call.op.blocks.front()].arguments[i]).shape.has_value();
            const bool mayBeList = node.has(i) && node.shape(i) != Shape();
            arguments[i].type = {.dtype = i == 0 ? DType::Int64 : DType::Bool,
                                 .shape = isDeclared || mayBeList ? std::nullopt : std::optional(Shape())};
        }
        for (Fact& argument : arguments) {
            argument.elements.reset();
            if (isBatchedScan(call.op)) {
                argument.type.shape.reset();
            }
        }
    }

    void leaveLoop(RuleCall& call) const override
    {
        const Op& op = call.op;
        const NodeView node = viewOf(call);
        std::vector<Fact> slices(m_program.blocks[op.blocks.front()].arguments.size());
        const Dimension iterations = op.type == "Scan" ? sliceSequences(op, node, slices) : Dimension();
        const Dims axes = node.listed("scan_output_axes");
        for (std::size_t i = 0; i < call.results.size(); ++i) {
            call.results[i].elements.reset();
            if (std::optional<Shape>& shape = call.results[i].type.shape; isBatchedScan(op)) {
                shape.reset();
            } else if (i >= op.handover.states && shape) {
                const std::size_t gathered = i - op.handover.states;
                const std::size_t axis = axisOf(gathered < axes.size() ? axes[gathered] : 0, shape->size() + 1);
                shape->insert(shape->begin() + static_cast<long>(axis), iterations);
            }
        }
        if (op.type == "Scan" && !isBatchedScan(op)) {
            checkSteadyStates(call, node);
        }
    }

    /// One arm may give a sequence where the other gives an optional one, and their items may differ in shape.
    Fact eitherContents(const Fact& a, const Fact& b) const override
    {
        proto::TypeProto type = *nestedType(a);
        proto::TypeProto* inner = &type;
        while (inner->has_sequence_type() || inner->has_optional_type()) {
            inner = inner->has_sequence_type() ? inner->mutable_sequence_type()->mutable_elem_type()
                                               : inner->mutable_optional_type()->mutable_elem_type();
        }
        if (inner->has_tensor_type()) {
            inner->mutable_tensor_type()->clear_shape();
        }
        return a.type.kind == b.type.kind ? factOf(type) : Fact();
    }

    std::optional<Fact> stored(const Variable& variable) const override
    {
        const wire::Field record = asField(variable.source);
        if (record.number == proto::GraphProto::kInitializerFieldNumber && smallCount(variable.type)) {
            Fact fact = factOf(parsed<proto::TensorProto>(record.bytes));
            fact.isDerived = !m_defaults.contains(nameIn(record));
            return fact;
        }
        if (variable.isWeight || record.number == proto::NodeProto::kOutputFieldNumber) {
            return std::nullopt;
        }
        return factOf(parsed<proto::ValueInfoProto>(record.bytes).type());
    }

    /// While no rank has changed, an op without a rule is taken to give the rank that is recorded.
    std::optional<Shape> believedShape(ValueId value, Staleness staleness) const override
    {
        const std::optional<Shape>& recorded = m_program.typeOf(value).shape;
        if (staleness == Staleness::None) {
            return recorded;
        }
        return staleness < Staleness::Rank ? onlyRank(recorded) : std::nullopt;
    }

private:
    /// Unlike a Loop, a Scan cannot change the shape of a state.
    void checkSteadyStates(const RuleCall& call, const NodeView& node) const
    {
        const OpId yield = m_program.yieldOf(call.op.blocks.front());
        for (std::size_t i = 0; i < call.op.handover.states; ++i) {
            const ValueId next = m_program.ops[yield].inputs.at(i).value;
            const std::optional<Dims> before = node.in(i).dims();
            const std::optional<Dims> after = next ? call.facts[next].dims() : std::nullopt;
            require(!before || !after || mayBeEqual(*before, *after), "its state would change from {} to {}",
                    dimsText(before.value_or(Dims())), dimsText(after.value_or(Dims())));
        }
    }

    /// The node has its attributes as they now are, but not its graphs.
    NodeView viewOf(RuleCall& call) const
    {
        const Op& op = call.op;
        NodeView node{.type = op.type, .domain = op.domain, .opset = op.version, .outputs = call.results};
        for (const Input& input : op.inputs) {
            const bool isGiven = input.value && !call.facts[input.value].isOmitted;
            node.inputs.push_back(isGiven ? &call.facts[input.value] : nullptr);
        }
        while (!node.inputs.empty() && node.inputs.back() == nullptr) {
            node.inputs.pop_back();
        }
        proto::NodeProto& message = node.message;
        for (const Fact* input : node.inputs) {
            message.add_input(input != nullptr ? "x" : "");
        }
        for (const Output& output : op.outputs) {
            message.add_output(output.value ? "y" : "");
        }
        for (const wire::Field& field : fieldsOf(op.source, proto::NodeProto::kAttributeFieldNumber)) {
            if (!op.blocks.empty() && fieldOf(field.bytes, proto::AttributeProto::kGFieldNumber).number != 0) {
                continue;
            }
            proto::AttributeProto attribute = attributeIn(field.bytes);
            if (const Attribute* change = findAttribute(op.changes, attribute.name())) {
                encodeAttribute(*change, attribute);
            }
            if (attribute.ref_attr_name().empty()) {
                *message.add_attribute() = std::move(attribute);
            } else if (m_attributes.contains(attribute.ref_attr_name())) {
                (*message.add_attribute() = m_attributes.at(attribute.ref_attr_name())).set_name(attribute.name());
            }
        }
        for (const Attribute& change : op.changes) {
            if (node.attribute(change.name) == nullptr) {
                encodeAttribute(change, *message.add_attribute());
            }
        }
        return node;
    }

    const Program& m_program;
    std::shared_ptr<Functions> m_functions;
    CallAttributes m_attributes;
    std::unordered_set<std::string_view> m_defaults;
};

} // namespace

std::unique_ptr<ShapeRules> OnnxFormat::shapeRules(const Program& program) const
{
    return std::make_unique<NodeRules>(program);
}

} // namespace shears::onnx
