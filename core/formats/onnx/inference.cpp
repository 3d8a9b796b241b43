#include "core/formats/onnx/inference.h"

#include "core/formats/onnx/attributes.h"
#include "core/formats/onnx/node.h"
#include "core/formats/onnx/reader.h"
#include "core/ops/catalogue.h"
#include "core/program/limits.h"

#include <deque>

namespace shears::onnx {
namespace {

using Bindings = std::map<std::string, proto::AttributeProto>;

/// What the graph and the functions that it calls share.
struct Session {
    explicit Session(const Program& model, const InferenceQuery& asked)
        : query(asked), functionRecords(functionsOf(model.source)), budget(20 * model.ops.size() + 200'000)
    {
        hasChanges = !query.given.empty() ||
                     std::any_of(model.ops.begin(), model.ops.end(), [](const Op& op) { return !op.changes.empty(); });
    }

    const InferenceQuery& query;
    std::map<FunctionKey, std::string_view> functionRecords;
    std::map<FunctionKey, Program> functions;
    std::deque<std::string> symbols;
    /// Loops in loops, and functions that call functions, multiply the work. Past this many nodes, none is repeated.
    std::size_t budget;
    std::size_t visits = 0;
    /// Whether anything is not as the file has it.
    bool hasChanges = false;
    /// While only sizes have changed, an op without a rule is taken to give the rank that is recorded.
    bool keepsRanks = true;
    /// Of blocks and calls together.
    std::size_t depth = 0;
};

/// All that holds of both.
Fact joined(const Fact& a, const Fact& b)
{
    Fact both = a.type.dtype == DType::Unknown && !a.nested ? b : a;
    both.isInDoubt = a.isInDoubt || b.isInDoubt;
    both.elements.reset();
    std::optional<Shape>& shape = both.type.shape;
    if (a.nested || b.nested) {
        // A branch may give a sequence where the other gives an optional one, and items differ in shape.
        proto::TypeProto type = a.nested ? *a.nested : *b.nested;
        proto::TypeProto* inner = &type;
        while (inner->has_sequence_type() || inner->has_optional_type()) {
            inner = inner->has_sequence_type() ? inner->mutable_sequence_type()->mutable_elem_type()
                                               : inner->mutable_optional_type()->mutable_elem_type();
        }
        if (inner->has_tensor_type()) {
            inner->mutable_tensor_type()->clear_shape();
        }
        if (a.nested && b.nested && a.type.kind == b.type.kind) {
            return factOf(type);
        }
        return {};
    }
    if (!a.type.shape || !b.type.shape || a.type.shape->size() != b.type.shape->size()) {
        shape.reset();
    }
    for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
        (*shape)[axis] = (*a.type.shape)[axis] == (*b.type.shape)[axis] ? (*shape)[axis] : Dimension();
    }
    return both;
}

/// Whether the result of an op whose attributes were changed may be other than what was recorded after it relies on.
bool differsFrom(const Fact& fact, const Type& recorded)
{
    return fact.elements || (fact.type.dtype != DType::Unknown && fact.type.dtype != recorded.dtype) ||
           (fact.type.shape && !upholds(fact.type.shape, recorded.shape));
}

/// One graph, or one call of a function. Its methods call one another as deep as blocks and calls are nested.
class Inference {
public:
    Inference(const Program& program, Session& session, const Bindings* bindings = nullptr)
        : m_program(program),
          m_session(session),
          m_bindings(bindings),
          m_facts(program.values.size()),
          m_result{.multiplyAdds = Table<OpId, double>(program.ops.size(), 0)}
    {
    }

    Inferred ofModel()
    {
        for (const ValueId value : m_program.values.ids()) {
            const Origin origin = m_program.values[value].origin;
            if (origin == Origin::Weight) {
                settle(value, weightFact(m_program.variableOf(value)));
            } else if (origin == Origin::Input || !m_session.query.isWanted.empty()) {
                settle(value, {});
            }
        }
        runBlock(topBlock);
        m_result.types.reserve(m_facts.size());
        for (const ValueId value : m_facts.ids()) {
            publish(value);
        }
        return std::move(m_result);
    }

private:
    static Fact weightFact(const Variable& weight)
    {
        const wire::Field record = asField(weight.source);
        const bool isSmall = record.number == proto::GraphProto::kInitializerFieldNumber && smallCount(weight.type);
        return isSmall ? factOf(parsed<proto::TensorProto>(record.bytes)) : Fact{weight.type};
    }

    void publish(ValueId value)
    {
        Fact& fact = m_facts[value];
        for (Dimension& dimension : fact.type.shape ? std::span(*fact.type.shape) : std::span<Dimension>()) {
            dimension.symbol = dimension.isNamed() ? dimension.symbol : "";
        }
        m_result.isInDoubt.add(fact.isInDoubt && !fact.nested);
        m_result.types.add(std::move(fact.type));
        const auto isInteger = [](const Element& element) { return element.integer.has_value(); };
        if (fact.elements && std::ranges::all_of(*fact.elements, isInteger)) {
            std::ranges::transform(*fact.elements, std::back_inserter(m_result.elements[value]),
                                   [](const Element& element) { return *element.integer; });
        }
    }

    /// Fills the gaps in what the rules found from what the program declares.
    void complete(Fact& fact, const Variable& variable) const
    {
        const Type& declared = variable.type;
        Type& type = fact.type;
        if (declared.kind != TypeKind::Tensor) {
            const wire::Field record = asField(variable.source);
            if (!fact.nested && record.number != proto::NodeProto::kOutputFieldNumber) {
                fact = factOf(parsed<proto::ValueInfoProto>(record.bytes).type());
            }
            return;
        }
        type.dtype = type.dtype == DType::Unknown ? declared.dtype : type.dtype;
        if (fact.isInDoubt && !type.shape && declared.shape && m_session.keepsRanks) {
            type.shape = Shape(declared.shape->size());
        }
        if (fact.isInDoubt || fact.nested || !declared.shape) {
            return;
        }
        type.shape = type.shape ? type.shape : declared.shape;
        for (std::size_t axis = 0; type.shape->size() == declared.shape->size() && axis < type.shape->size(); ++axis) {
            Dimension& dimension = (*type.shape)[axis];
            const Dimension& stated = (*declared.shape)[axis];
            dimension = dimension.size < 0 && (stated.size >= 0 || dimension.symbol.empty()) ? stated : dimension;
        }
    }

    void settle(ValueId value, Fact fact)
    {
        if (!value) {
            return;
        }
        const Variable& variable = m_program.variableOf(value);
        const auto& given = m_session.query.given;
        if (const auto shape = m_bindings == nullptr ? given.find(value) : given.end(); shape != given.end()) {
            fact.type.dtype = variable.type.dtype;
            fact.type.shape = shape->second;
            fact.elements.reset();
            fact.isInDoubt = !upholds(fact.type.shape, variable.type.shape);
            m_session.keepsRanks =
                m_session.keepsRanks && variable.type.shape.value_or(shape->second).size() == shape->second.size();
        }
        // Each Gather of a chain can double the rank.
        if (fact.type.shape && fact.type.shape->size() > mostAxes) {
            fact.type.shape.reset();
        }
        complete(fact, variable);
        if (fact.elements && fact.elements->size() != smallCount(fact.type)) {
            fact.elements.reset();
        }
        // With a symbol for each open size, a reshape can tell that it has met it before.
        for (Dimension& dimension :
             fact.type.shape && !fact.nested ? std::span(*fact.type.shape) : std::span<Dimension>()) {
            if (dimension == Dimension()) {
                dimension.symbol =
                    m_session.symbols.emplace_back(Dimension::madeUp + std::to_string(m_session.symbols.size()));
            }
        }
        m_facts[value] = std::move(fact);
    }

    void runBlock(BlockId block)
    {
        const InferenceQuery& query = m_session.query;
        const bool isPicked = block == topBlock && m_bindings == nullptr && !query.isWanted.empty();
        ++m_session.depth;
        for (const OpId op : m_program.blocks[block].ops) {
            if (m_program.ops[op].kind == OpKind::Compute && (!isPicked || query.isWanted[op]) &&
                !query.stop.stop_requested()) {
                visit(op);
            }
        }
        --m_session.depth;
    }

    void visit(OpId id)
    {
        const Op& op = m_program.ops[id];
        ++m_session.visits;
        Node node{
            .type = op.type, .domain = op.domain, .opset = op.version, .outputs = std::vector<Fact>(op.outputs.size())};
        bool isInDoubt = false;
        for (const Input& input : op.inputs) {
            node.inputs.push_back(input.value && !m_facts[input.value].isOmitted ? &m_facts[input.value] : nullptr);
            isInDoubt = isInDoubt || (input.value && m_facts[input.value].isInDoubt);
        }
        while (!node.inputs.empty() && node.inputs.back() == nullptr) {
            node.inputs.pop_back();
        }
        const Status fits = unlessRefused([&] { apply(id, node); });
        if (!fits && m_isSure) {
            m_result.conflicts.emplace(id, fits.error().message);
        }
        const Category category = definitionOf(op).category;
        if (category == Category::Layer || definitionOf(op).kin == "rnn") {
            m_result.multiplyAdds[id] = category == Category::Layer && fits ? multiplyAddsOf(node) : -1;
        }
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            Fact& fact = node.outputs[i];
            const ValueId value = op.outputs[i].value;
            const bool isChanged = value && !op.changes.empty() && differsFrom(fact, m_program.typeOf(value));
            fact.isInDoubt = isInDoubt || isChanged || fact.isInDoubt;
            settle(op.outputs[i].value, std::move(fact));
        }
    }

    void apply(OpId id, Node& node)
    {
        const Op& op = m_program.ops[id];
        if (!m_session.functionRecords.empty() && m_session.functionRecords.contains(calledBy(op.source))) {
            describe(op, node);
            m_result.multiplyAdds[id] = -1;
            call(id, node);
        } else if (op.control == Control::Branch) {
            branch(op, node);
        } else if (op.control == Control::Loop) {
            describe(op, node);
            loop(op, node);
        } else if (op.control == Control::Whole) {
            for (const BlockId block : op.blocks) {
                runUnsurely(block, std::vector<Fact>(m_program.blocks[block].arguments.size()));
            }
        } else if (!node.outputs.empty()) {
            describe(op, node);
            if (!applyOwnRule(node)) {
                applyLibraryRule(node);
            }
            followElements(node);
        }
    }

    /// Gives the node its attributes as they now are, without its graphs.
    void describe(const Op& op, Node& node) const
    {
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
            } else if (m_bindings != nullptr && m_bindings->contains(attribute.ref_attr_name())) {
                (*message.add_attribute() = m_bindings->at(attribute.ref_attr_name())).set_name(attribute.name());
            }
        }
        for (const Attribute& change : op.changes) {
            if (node.attribute(change.name) == nullptr) {
                encodeAttribute(change, *message.add_attribute());
            }
        }
    }

    void call(OpId id, Node& node)
    {
        constexpr std::size_t deepest = 64;
        if (m_session.depth > deepest || m_session.visits > m_session.budget) {
            return;
        }
        const FunctionKey key = calledBy(m_program.ops[id].source);
        const std::string_view record = m_session.functionRecords.at(key);
        const auto known = m_session.functions.find(key);
        const Program& function = known != m_session.functions.end()
                                      ? known->second
                                      : m_session.functions.emplace(key, readFunction(record)).first->second;
        Bindings bindings;
        for (const proto::AttributeProto& attribute : node.message.attribute()) {
            bindings.emplace(attribute.name(), attribute);
        }
        for (const wire::Field& standard : fieldsOf(record, functionDefaultsField)) {
            const proto::AttributeProto attribute = attributeIn(standard.bytes);
            bindings.emplace(attribute.name(), attribute);
        }
        Inference inner(function, m_session, &bindings);
        for (std::size_t i = 0; i < function.inputs.size(); ++i) {
            Fact& argument = inner.m_facts[function.inputs[i].value] = node.in(i);
            argument.isOmitted = !node.has(i);
        }
        inner.runBlock(topBlock);
        for (std::size_t i = 0; i < std::min(function.outputs.size(), node.outputs.size()); ++i) {
            node.outputs[i] = inner.m_facts[function.outputs[i].value];
        }
        double& work = m_result.multiplyAdds[id] = 0;
        for (const OpId op : function.ops.ids()) {
            const double own = inner.m_result.multiplyAdds[op];
            work = work < 0 || own < 0 || (own > 0 && function.ops[op].block != topBlock) ? -1 : work + own;
        }
        if (!inner.m_result.conflicts.empty()) {
            refuse("{}", inner.m_result.conflicts.begin()->second);
        }
    }

    /// What the block yields. What does not fit in a block that may never run is no conflict.
    std::vector<Fact> runUnsurely(BlockId block, const std::vector<Fact>& arguments, bool isSure = false)
    {
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            settle(m_program.blocks[block].arguments[i], arguments[i]);
        }
        const bool wasSure = std::exchange(m_isSure, m_isSure && isSure);
        runBlock(block);
        m_isSure = wasSure;
        std::vector<Fact> yielded;
        for (const Input& input : m_program.ops[m_program.yieldOf(block)].inputs) {
            yielded.push_back(m_facts[input.value]);
        }
        return yielded;
    }

    void branch(const Op& op, Node& node)
    {
        const std::optional<Dims> condition = node.integers(0);
        std::optional<std::vector<Fact>> results;
        for (const BlockId block : op.blocks) {
            const bool isDecided = condition && condition->size() == 1;
            const bool isTaken = isDecided && (condition->front() != 0) == (m_program.blocks[block].label == "then");
            std::vector<Fact> yielded = runUnsurely(block, {}, isTaken);
            if (isDecided && !isTaken) {
                continue;
            }
            for (std::size_t i = 0; results && i < yielded.size(); ++i) {
                yielded[i] = joined((*results)[i], yielded[i]);
            }
            results = std::move(yielded);
        }
        node.outputs = results.value_or(node.outputs);
    }

    /// What the body of a Loop or a Scan is given on its first turn, and how many turns there are.
    std::pair<std::vector<Fact>, Dimension> firstTurn(const Op& op, const Node& node) const
    {
        const Handover& handover = op.handover;
        std::vector<Fact> arguments(m_program.blocks[op.blocks.front()].arguments.size());
        Dimension turns;
        if (op.type == "Loop") {
            arguments[0].type.dtype = DType::Int64;
            arguments[1].type.dtype = DType::Bool;
            for (const std::size_t i : {0U, 1U}) {
                const bool isDeclared =
                    m_program.typeOf(m_program.blocks[op.blocks.front()].arguments[i]).shape.has_value();
                const bool mayBeList = node.has(i) && node.shape(i) != Shape();
                arguments[i].type.shape = isDeclared || mayBeList ? std::nullopt : std::optional(Shape());
            }
        }
        const Dims axes = node.listed("scan_input_axes");
        for (std::size_t i = handover.firstParameter; i < arguments.size(); ++i) {
            Fact& argument = arguments[i] = node.in(i - handover.firstParameter + handover.firstInput);
            argument.elements.reset();
            std::optional<Shape>& shape = argument.type.shape;
            if (op.type == "Scan" && op.version < 9) {
                shape.reset();
            } else if (op.type == "Scan" && i >= handover.states && shape) {
                const std::size_t scanned = i - handover.states;
                const std::size_t axis = axisOf(scanned < axes.size() ? axes[scanned] : 0, shape->size());
                turns = turns.size < 0 ? (*shape)[axis] : turns;
                shape->erase(shape->begin() + static_cast<long>(axis));
            }
        }
        return {std::move(arguments), turns};
    }

    /// Widens what is known of each state until another turn would not change it.
    void loop(const Op& op, Node& node)
    {
        constexpr int mostTurns = 4;
        const Handover& handover = op.handover;
        auto [arguments, turns] = firstTurn(op, node);
        std::vector<Fact> yielded;
        for (int turn = 1, isSteady = 0; isSteady == 0; ++turn) {
            const bool isLast = turn == mostTurns || m_session.visits > m_session.budget;
            for (std::size_t i = 0; isLast && i < handover.states; ++i) {
                arguments[i + handover.firstParameter].type.shape.reset();
            }
            yielded = runUnsurely(op.blocks.front(), arguments);
            isSteady = 1;
            for (std::size_t i = 0; i < handover.states; ++i) {
                Fact& state = arguments[i + handover.firstParameter];
                Fact both = joined(state, yielded[i + handover.firstYielded]);
                isSteady = both.type == state.type || isLast ? isSteady : 0;
                // The file may record the shapes of the first turn alone.
                both.isInDoubt = both.isInDoubt || (both.type != state.type && both.type.shape);
                state = std::move(both);
            }
        }
        const Dims axes = node.listed("scan_output_axes");
        for (std::size_t i = 0; i < node.outputs.size(); ++i) {
            Fact& result = node.outputs[i] =
                i < handover.states ? arguments[i + handover.firstParameter] : yielded[i + handover.firstYielded];
            result.elements.reset();
            result.isInDoubt = result.isInDoubt && m_session.hasChanges;
            if (std::optional<Shape>& shape = result.type.shape; op.type == "Scan" && op.version < 9) {
                shape.reset();
            } else if (i >= handover.states && shape) {
                const std::size_t gathered = i - handover.states;
                const std::size_t axis = axisOf(gathered < axes.size() ? axes[gathered] : 0, shape->size() + 1);
                shape->insert(shape->begin() + static_cast<long>(axis), turns);
            }
        }
    }

    const Program& m_program;
    Session& m_session;
    /// The attributes of the call; null in the model's own graph.
    const Bindings* m_bindings;
    Table<ValueId, Fact> m_facts;
    Inferred m_result;
    bool m_isSure = true;
};

} // namespace

Inferred infer(const Program& program, const InferenceQuery& query)
{
    Session session(program, query);
    return Inference(program, session).ofModel();
}

} // namespace shears::onnx
