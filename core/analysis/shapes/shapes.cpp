#include "core/analysis/shapes/shapes.h"

#include "core/analysis/shapes/rules.h"
#include "core/program/format.h"
#include "core/program/limits.h"
#include "core/program/step_block.h"
#include "core/program/value_numbering.h"
#include "core/tensor/tensor.h"

#include <algorithm>

// Inference visits the ops in the order in which they run, and asks the format's rules for the results of each. What a
// rule leaves open is filled in from the file's record, and a size that is still open gets a symbol. Here the input x
// is ?×8×4, and `odd` has no rule:
//
//   op                   recorded   fact             derived
//   x                    ?×8×4      n×8×4            yes        n is a made-up symbol
//   s = shape(x)         3          3 = [n, 8, 4]    yes
//   a = odd(x)           1×32       1×32             no         only the file says so
//   t = shape(a)         2          2 = [1, 32]      no         it follows from a record
//   b = loop(state: x)   ?×8×4      n×?×4            yes        the body appends along axis 1
//
// With `derivedOnly`, nothing is known of a and t. If x is given as 2×9×4, which contradicts its record, the records
// after it are stale, and a is ?×?.
//
// Because every value lists what may flow into it, loops and branches need no rules of their own. A result is what
// holds of all its sources. A loop's block is visited again until its states lose nothing more.

namespace shears {
namespace {

/// What a program's inference shares with that of the functions that it calls.
struct SharedState {
    std::shared_ptr<std::deque<std::string>> symbols = std::make_shared<std::deque<std::string>>();
    /// Loops in loops, and functions that call functions, multiply the work. Once this is spent, no op is repeated.
    std::int64_t visitsLeft = 0;
    /// How deep blocks and calls are nested at the moment.
    std::size_t depth = 0;
};

Staleness stalenessOf(const std::optional<Shape>& shape, const std::optional<Shape>& recorded)
{
    if (!shape || upholds(shape, recorded)) {
        return Staleness::None;
    }
    return shape->size() == recorded->size() ? Staleness::Sizes : Staleness::Rank;
}

bool isRetyped(const Fact& fact, const Type& recorded)
{
    return fact.staleness >= Staleness::ElementType && fact.type.dtype != recorded.dtype;
}

/// A threshold or a rate leaves the sizes alone, but any other attribute might not.
bool mayChangeSizes(const Attribute& attribute)
{
    const auto isReal = [](const Scalar& item) {
        return std::holds_alternative<float>(item) || std::holds_alternative<double>(item);
    };
    return attribute.isList || !std::ranges::all_of(attribute.items, isReal) || attribute.name.starts_with("scale");
}

/// Tells how stale the result of an op is whose attributes were changed. Known elements make it stale in any case,
/// because they may be the sizes of other values, and so do sizes that no rule confirms.
Staleness stalenessAfterChange(const Op& op, const Fact& fact, const Type& recorded)
{
    const Type& type = fact.type;
    const bool hasOtherType = type.dtype != DType::Unknown && type.dtype != recorded.dtype;
    const bool isInDoubt = fact.elements || (!type.shape && std::ranges::any_of(op.changes, mayChangeSizes));
    return std::max({stalenessOf(type.shape, recorded.shape), hasOtherType ? Staleness::ElementType : Staleness::None,
                     isInDoubt ? Staleness::Sizes : Staleness::None});
}

Fact factOfConstant(const Tensor& tensor)
{
    Fact fact{.type = {.dtype = tensor.dtype, .shape = shapeOf(tensor.dims)}};
    if (const auto numbers =
            unlessRefused([&] { return smallCount(fact.type) ? tensor.numbers() : std::vector<double>(); });
        numbers && smallCount(fact.type)) {
        fact.elements = elementsFrom(*numbers, tensor.dtype);
    }
    return fact;
}

/// Makes a fact as stale, and as much a matter of record, as another that it follows from.
void inherit(Fact& fact, const Fact& cause)
{
    fact.staleness = std::max(fact.staleness, cause.staleness);
    fact.isDerived = fact.isDerived && cause.isDerived;
}

/// Infers one program, or one call of a function. Its methods call one another as deep as blocks and calls are nested,
/// which is limited.
class Inference {
public:
    Inference(const Program& program, const ShapeRules& rules, const ShapeQuery& query, SharedState& shared)
        : m_program(program),
          m_rules(rules),
          m_query(query),
          m_shared(shared),
          m_shapes{Table<ValueId, Fact>(program.values.size()),
                   Table<OpId, double>(program.ops.size(), 0),
                   Table<OpId, bool>(program.ops.size(), true),
                   {},
                   {},
                   shared.symbols}
    {
    }

    Shapes run()
    {
        for (const ValueId value : m_program.values.ids()) {
            if (const Origin origin = m_program.values[value].origin;
                origin != Origin::Result && origin != Origin::Argument) {
                settle(value, {});
            }
        }
        runBlock(topBlock, {}, true);
        return std::move(m_shapes);
    }

private:
    void runBlock(BlockId id, const std::vector<Fact>& arguments, bool mayRun)
    {
        const Block& block = m_program.blocks[id];
        for (std::size_t i = 0; i < arguments.size(); ++i) {
            settle(block.arguments[i], arguments[i]);
        }
        ++m_shared.depth;
        for (const OpId op : block.ops) {
            if ((id != topBlock || m_query.isWanted.empty() || m_query.isWanted[op]) &&
                !m_query.stop.stop_requested()) {
                visit(op, mayRun);
            }
        }
        --m_shared.depth;
    }

    void visit(OpId id, bool mayRun)
    {
        const Op& op = m_program.ops[id];
        if (op.kind == OpKind::Fetch && !op.outputs.empty() && writes(id, op.outputs.front())) {
            settle(op.outputs.front().value, m_shapes.facts[op.inputs.front().value]);
        }
        if (op.kind != OpKind::Compute) {
            return;
        }
        --m_shared.visitsLeft;
        RuleCall call{id, op, m_shapes.facts, std::vector<Fact>(op.outputs.size())};
        call.hasRetypedOperand = std::ranges::any_of(op.inputs, [this](const Input& input) {
            return input.value && isRetyped(m_shapes.facts[input.value], m_program.typeOf(input.value));
        });
        const Status applied = unlessRefused([&] {
            if (op.isBypassed) {
                call.results.front() = m_shapes.facts[op.inputs.front().value];
            } else if (const auto callee = m_rules.callee(call)) {
                runFunction(call, *callee);
            } else if (!op.blocks.empty()) {
                runOwner(call, mayRun);
            } else {
                m_rules.apply(call);
            }
        });
        if (!applied) {
            // In a loop, an arm that the first iteration leaves out may run in a later one.
            RuleFailure failure{applied.error().message, call.knowsOperands, mayRun};
            RuleFailure& first = m_shapes.failures.try_emplace(id, failure).first->second;
            first = !first.mayRun && mayRun ? std::move(failure) : first;
        }
        m_shapes.multiplyAdds[id] = call.multiplyAdds;
        m_shapes.hasRule[id] = call.hasRule;

        const Fact cause = causeOf(op);
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            if (const ValueId value = op.outputs[i].value; writes(id, op.outputs[i])) {
                Fact& result = call.results[i];
                inherit(result, cause);
                if (!op.changes.empty()) {
                    inherit(result, {.staleness = stalenessAfterChange(op, result, m_program.typeOf(value))});
                }
                settle(value, std::move(result));
            }
        }
    }

    bool writes(OpId op, const Output& output) const
    {
        return output.value && output.write != Write::None && m_program.values[output.value].writer == op;
    }

    /// Gives an empty fact that inherits from all that an op reads itself, including what it changes in place.
    Fact causeOf(const Op& op) const
    {
        Fact cause;
        for (const Input& input : op.inputs) {
            if (input.value) {
                inherit(cause, m_shapes.facts[input.value]);
            }
        }
        for (const Output& output : op.outputs) {
            if (output.value && output.write == Write::InPlace && m_program.values[output.value].previous) {
                inherit(cause, m_shapes.facts[m_program.values[output.value].previous]);
            }
        }
        return cause;
    }

    void runFunction(RuleCall& call, const ShapeRules::Callee& callee)
    {
        constexpr std::size_t deepest = 64;
        call.multiplyAdds = -1;
        if (m_shared.depth > deepest || m_shared.visitsLeft < 0) {
            return;
        }
        const Program& function = callee.program;
        const ShapeQuery query{.derivedOnly = m_query.derivedOnly, .stop = m_query.stop};
        Inference inner(function, *callee.rules, query, m_shared);
        Shapes& inside = inner.m_shapes;
        for (std::size_t i = 0; i < function.inputs.size(); ++i) {
            const ValueId operand = i < call.op.inputs.size() ? call.op.inputs[i].value : ValueId();
            inside.facts[function.inputs[i].value] = operand ? call.facts[operand] : Fact{.isOmitted = true};
        }
        inner.runBlock(topBlock, {}, true);
        for (std::size_t i = 0; i < std::min(function.outputs.size(), call.results.size()); ++i) {
            call.results[i] = inside.facts[function.outputs[i].value];
        }
        call.multiplyAdds = totalMultiplyAdds(function, inside);
        for (const auto& [op, failure] : inside.failures) {
            require(!failure.isConflict || !failure.mayRun, "{}", failure.cause);
        }
    }

    void runOwner(RuleCall& call, bool mayRun)
    {
        const Op& op = call.op;
        if (op.control == Control::Whole || runsSteps(op)) {
            runOpaque(call, mayRun);
            return;
        }
        const std::optional<BlockId> taken = takenArm(call.id);
        m_shapes.takenArms.erase(call.id);
        if (taken) {
            m_shapes.takenArms.emplace(call.id, *taken);
        }
        for (const BlockId block : op.blocks) {
            if (op.control == Control::Loop) {
                runLoop(call, block, mayRun);
            } else {
                runBlock(block, std::vector<Fact>(m_program.blocks[block].arguments.size()),
                         mayRun && block == taken.value_or(block));
            }
        }
        for (std::size_t i = 0; i < op.outputs.size(); ++i) {
            Fact& result = call.results[i];
            if (taken) {
                const ValueId left = resultOfArm(m_program, call.id, i, *taken);
                result = left && m_program.values[left].origin != Origin::Unset ? call.facts[left] : Fact();
            } else if (op.outputs[i].value) {
                result = merged(op.outputs[i].value).value_or(Fact());
            }
            if (op.control == Control::Loop && result.staleness == Staleness::Iteration) {
                result.staleness = Staleness::None;
            }
        }
        if (op.control == Control::Loop) {
            m_rules.leaveLoop(call);
        }
    }

    /// Nothing tells how such an owner hands values to and from its blocks, so any may follow from any other.
    void runOpaque(RuleCall& call, bool mayRun)
    {
        Fact cause = causeOf(call.op);
        for (const BlockId id : call.op.blocks) {
            if (const Block& block = m_program.blocks[id]; block.owner == call.id) {
                runBlock(id, std::vector(block.arguments.size(), cause), mayRun);
                for (const OpId op : block.ops) {
                    inherit(cause, causeOf(m_program.ops[op]));
                }
            }
        }
        std::ranges::fill(call.results, cause);
    }

    /// Gives nothing unless the op is a branch whose condition is known.
    std::optional<BlockId> takenArm(OpId op) const
    {
        const ValueId condition = conditionOfBranch(m_program, op);
        const auto numbers = condition ? m_shapes.facts[condition].numbers() : std::nullopt;
        if (numbers && numbers->size() == 1) {
            return armFor(m_program, op, numbers->front() != 0);
        }
        const auto assumed = m_query.assumedArms.find(op);
        return assumed != m_query.assumedArms.end() ? assumed->second : m_program.ops[op].takenArm;
    }

    /// What is known of a state only ever shrinks, so the iterations reach a fixed point.
    void runLoop(RuleCall& call, BlockId block, bool mayRun)
    {
        constexpr int mostIterations = 16;
        const std::vector<ValueId>& arguments = m_program.blocks[block].arguments;
        auto states =
            collect(arguments, [&](ValueId argument) { return merged(argument, arguments.front()).value_or(Fact()); });
        m_rules.enterLoop(call, states);
        bool isSteady = false;
        for (int iteration = 1; !isSteady; ++iteration) {
            const bool isLast = iteration == mostIterations || m_shared.visitsLeft < 0;
            for (std::size_t i = 0; isLast && i < states.size(); ++i) {
                states[i] = m_program.sources[arguments[i]].empty() ? states[i] : either(states[i], {});
            }
            runBlock(block, states, mayRun);
            isSteady = true;
            for (std::size_t i = 0; i < states.size() && !isLast; ++i) {
                const std::optional<Fact> next = merged(arguments[i]);
                isSteady = (!next || !widen(states[i], *next)) && isSteady;
            }
        }
    }

    /// Makes a state hold of its next value too, and tells whether that changed it.
    bool widen(Fact& state, const Fact& next) const
    {
        Fact both = either(state, next);
        if (both.type != state.type && both.type.shape) {
            inherit(both, {.staleness = Staleness::Iteration});
        }
        const bool isSame = both.type == state.type && both.elements == state.elements &&
                            bool(both.contents) == bool(state.contents) && both.staleness == state.staleness &&
                            both.isDerived == state.isDerived;
        state = std::move(both);
        return !isSame;
    }

    /// Gives what holds of all that flows into a value from before `limit`, and none if nothing flows in.
    std::optional<Fact> merged(ValueId value, ValueId limit = {}) const
    {
        std::optional<Fact> all;
        for (const ValueId source : m_program.sources[value]) {
            if ((!limit || source < limit) && m_program.values[source].origin != Origin::Unset) {
                all = all ? either(*all, m_shapes.facts[source]) : m_shapes.facts[source];
            }
        }
        return all;
    }

    Fact either(const Fact& a, const Fact& b) const
    {
        Fact both = a.contents && b.contents ? m_rules.eitherContents(a, b) : eitherOf(a, b);
        inherit(both, a);
        inherit(both, b);
        return both;
    }

    /// Stores what the rules have found for a value, completed by the query and by the file's record.
    void settle(ValueId value, Fact fact)
    {
        const Variable& variable = m_program.variableOf(value);
        const Origin origin = m_program.values[value].origin;
        const auto given = m_query.given.find(value);
        const auto frozen = m_program.frozen.find(value);
        const bool isFrozen = frozen != m_program.frozen.end();
        const bool isPremise =
            given != m_query.given.end() || isFrozen || origin == Origin::Input || origin == Origin::Weight;
        if (isFrozen) {
            fact = factOfConstant(*frozen->second);
        } else if (given != m_query.given.end()) {
            fact = {.staleness = stalenessOf(given->second, variable.type.shape)};
            fact.type.shape = given->second;
            if ((origin == Origin::Result || m_query.givesFormerResults) && mayHoldSizes(variable.type)) {
                fact.staleness = std::max(fact.staleness, Staleness::Sizes);
            }
        } else if (origin == Origin::Weight) {
            fact = m_rules.stored(variable).value_or(Fact());
            if (m_query.derivedOnly && !std::exchange(fact.isDerived, true)) {
                fact.elements.reset();
            }
        }
        if (const auto changed = m_query.changed.find(value); changed != m_query.changed.end()) {
            fact.staleness = std::max(fact.staleness, changed->second);
        }
        // Each gather of a chain can double the rank.
        if (fact.type.shape && fact.type.shape->size() > mostAxes) {
            fact.type.shape.reset();
        }
        if (!fact.contents && variable.type.kind == TypeKind::Tensor && fact.type.dtype == DType::Unknown) {
            fact.type.dtype = variable.type.dtype;
        }
        const bool isUnknown = given != m_query.given.end() && !given->second;
        const bool believesRecord = !isUnknown && (isPremise || !m_query.derivedOnly);
        if (!fact.contents && believesRecord && fillInFromRecord(value, fact) && !isPremise) {
            fact.isDerived = false;
        }
        if (fact.isStale() && m_rules.confirmsRecords(fact, variable.type)) {
            fact.staleness = Staleness::None;
        }
        if (fact.elements && fact.elements->size() != smallCount(fact.type)) {
            fact.elements.reset();
        }
        // With a symbol for each open size, a reshape can tell that it has met the size before.
        for (std::size_t axis = 0; fact.type.shape && !fact.contents && axis < fact.type.shape->size(); ++axis) {
            if (Dimension& dimension = (*fact.type.shape)[axis]; dimension == Dimension()) {
                std::deque<std::string>& symbols = *m_shared.symbols;
                dimension.symbol = symbols.emplace_back(Dimension::madeUp + std::to_string(symbols.size()));
            }
        }
        m_shapes.facts[value] = std::move(fact);
    }

    /// Tells whether the record added anything. It never overrules a size that a rule has found.
    bool fillInFromRecord(ValueId value, Fact& fact) const
    {
        const Variable& variable = m_program.variableOf(value);
        std::optional<Shape>& shape = fact.type.shape;
        if (variable.type.kind != TypeKind::Tensor) {
            std::optional<Fact> stored = m_rules.stored(variable);
            if (stored) {
                inherit(*stored, fact);
                fact = std::move(*stored);
            }
            return stored.has_value();
        }
        if (!shape) {
            shape = m_rules.believedShape(value, fact.staleness);
            return shape.has_value();
        }
        const bool isOpen = std::ranges::any_of(*shape, [](const Dimension& dimension) { return dimension.size < 0; });
        const std::optional<Shape> believed = isOpen ? m_rules.believedShape(value, fact.staleness) : std::nullopt;
        bool adds = false;
        for (std::size_t axis = 0; believed && believed->size() == shape->size() && axis < shape->size(); ++axis) {
            Dimension& dimension = (*shape)[axis];
            const Dimension& stated = (*believed)[axis];
            if (dimension.size < 0 && (stated.size >= 0 || (dimension.symbol.empty() && !stated.symbol.empty()))) {
                dimension = stated;
                adds = true;
            }
        }
        return adds;
    }

    const Program& m_program;
    const ShapeRules& m_rules;
    const ShapeQuery& m_query;
    SharedState& m_shared;
    Shapes m_shapes;
};

} // namespace

Shapes inferShapes(const Program& program, const ShapeQuery& query)
{
    SharedState shared{.visitsLeft = 20 * std::ssize(program.ops) + 200'000};
    return Inference(program, *program.format->shapeRules(program), query, shared).run();
}

Shapes inferShapes(const Program& program, const DataFlow& flow, const std::unordered_map<ValueId, Dims>& given,
                   std::vector<ValueId> wanted, const std::stop_token& stop)
{
    ShapeQuery query{.isWanted = Table<OpId, bool>(wanted.empty() ? 0 : program.ops.size(), false), .stop = stop};
    for (const auto& [value, dims] : given) {
        query.given.emplace(value, shapeOf(dims));
    }
    while (!wanted.empty()) {
        const OpId writer = program.values[wanted.back()].writer;
        const OpId op = writer ? program.enclosingOp(writer, topBlock) : OpId();
        wanted.pop_back();
        if (op && !query.isWanted[op]) {
            query.isWanted[op] = true;
            std::ranges::copy(flow.reads(op), std::back_inserter(wanted));
        }
    }
    return inferShapes(program, query);
}

bool mayHoldSizes(const Type& type)
{
    return type.dtype != DType::Bool && smallCount(type) && type.shape->size() <= 1;
}

bool mayRun(const Program& program, const Shapes& shapes, OpId op)
{
    for (BlockId block = program.ops[op].block; program.blocks[block].owner;) {
        const OpId owner = program.blocks[block].owner;
        if (const auto taken = shapes.takenArms.find(owner);
            taken != shapes.takenArms.end() && taken->second != block) {
            return false;
        }
        block = program.ops[owner].block;
    }
    return true;
}

double totalMultiplyAdds(const Program& program, const Shapes& shapes)
{
    double total = 0;
    for (const OpId op : program.ops.ids()) {
        const double own = shapes.multiplyAdds[op];
        if (own < 0 || (own > 0 && program.ops[op].block != topBlock)) {
            return -1;
        }
        total += own;
    }
    return total;
}

Type refined(const Type& declared, const std::optional<Dims>& inferred)
{
    Type type = declared;
    if (!inferred || declared.kind != TypeKind::Tensor) {
        return type;
    }
    if (!type.shape) {
        type.shape = shapeOf(*inferred);
    }
    for (std::size_t axis = 0; type.shape->size() == inferred->size() && axis < inferred->size(); ++axis) {
        Dimension& dimension = (*type.shape)[axis];
        dimension = isKnown(dimension.size) || !isKnown((*inferred)[axis]) ? dimension : Dimension{(*inferred)[axis]};
    }
    return type;
}

} // namespace shears
