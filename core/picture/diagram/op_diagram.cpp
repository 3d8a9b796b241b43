#include "core/picture/diagram/diagram.h"

#include "core/analysis/structure/contents.h"
#include "core/base/text.h"
#include "core/picture/diagram/finishing.h"
#include "core/picture/diagram/fold_rows.h"
#include "core/picture/diagram/op_summary.h"

#include <algorithm>
#include <queue>
#include <set>
#include <unordered_set>

// For y = conv2d(x, w); z = reshape(y, full_int_array([1, -1])), this makes a pill for x, a card for conv2d with a row
// for w and a pill for y, and a card for reshape with a row for the constant and a pill for z. Links run from pills to
// cards. If a closed fold holds both ops they are one card, and only what is read outside it gets a pill.

namespace shears::diagram {
namespace {

/// Several weights of one shape, such as a normalisation's four, read better as one row.
void joinAlikeWeights(const Program& program, std::vector<Row>& rows)
{
    constexpr std::size_t fewest = 3;
    constexpr std::size_t mostNamed = 4;
    const auto isWeight = [](const Row& row) { return row.kind == Row::Kind::Weight; };
    const auto first = std::ranges::find_if(rows, isWeight);
    const auto count = static_cast<std::size_t>(std::ranges::count_if(rows, isWeight));
    if (count < fewest) {
        return;
    }
    const auto isAlike = [&](const Row& row) {
        return !isWeight(row) ||
               program.typeOf(row.values.front()).shape == program.typeOf(first->values.front()).shape;
    };
    if (count <= mostNamed && !std::ranges::all_of(rows, isAlike)) {
        return;
    }
    for (const Row& row : std::span(first + 1, rows.end())) {
        if (isWeight(row)) {
            first->values.push_back(row.values.front());
            first->label += row.label.empty() ? "" : ", " + row.label;
        }
    }
    constexpr std::size_t longestLabel = 34;
    if (count > mostNamed || first->label.empty() || first->label.size() > longestLabel) {
        first->label = counted(count, "weight");
    }
    rows.erase(std::remove_if(first + 1, rows.end(), isWeight), rows.end());
}

class Builder {
public:
    Builder(Diagram& diagram, const Framing& framing)
        : m_diagram(diagram),
          m_program(diagram.program()),
          m_flow(diagram.document->flow()),
          m_framing(framing),
          m_plan(framing.onlyKept.get()),
          m_exits(m_program.values.size())
    {
        diagram.opNodes = Table<OpId, NodeId>(m_program.ops.size());
        diagram.valueNodes = Table<ValueId, NodeId>(m_program.values.size());
        diagram.foldNodes = Table<FoldId, NodeId>(diagram.folds->all.size());
        for (const FoldId id : framing.unfolding.isClosed.ids()) {
            const FoldId parent = diagram.folds->all[id].parent;
            const FoldId above = parent ? m_outermostClosed[parent] : FoldId();
            m_outermostClosed.add(above || !framing.unfolding.isClosed[id] ? above : id);
        }
        if (framing.neighboursOf) {
            findNeighbours(framing.neighboursOf);
        }
    }

    void build()
    {
        addInputs();
        addCards();
        addOutputs();
        addUnreadResults();
    }

private:
    /// A pill, by its node and its position there.
    struct Exit {
        NodeId node;
        std::uint32_t pill = 0;

        auto operator<=>(const Exit&) const = default;
    };

    void findNeighbours(OpId centre)
    {
        const OpGraph& graph = m_diagram.document->graph();
        m_neighbours.insert(centre);
        for (const auto next : {&OpGraph::precedingOps, &OpGraph::pendingOps}) {
            const std::span<const OpId> neighbours = (graph.*next)(centre).value();
            for (const OpId op : neighbours) {
                m_neighbours.insert(op);
                const std::span<const OpId> beyond = isRow(op) ? (graph.*next)(op).value() : std::span<const OpId>();
                m_neighbours.insert(beyond.begin(), beyond.end());
            }
        }
    }

    bool isShown(OpId op) const
    {
        return (m_plan == nullptr || m_plan->keeps(op)) && (m_neighbours.empty() || m_neighbours.contains(op));
    }

    FoldId closedFoldOf(OpId op) const
    {
        const FoldId innermost =
            m_outermostClosed.empty() || m_framing.neighboursOf ? FoldId() : m_diagram.folds->innermost[op];
        const FoldId closed = innermost ? m_outermostClosed[innermost] : FoldId();
        // The inputs of a model stay in sight above its parts.
        const bool isInput = isPart(closed) && m_program.ops[op].kind == OpKind::Feed;
        return isInput ? FoldId() : closed;
    }

    bool isPart(FoldId fold) const { return fold && m_diagram.folds->all[fold].kind == Fold::Kind::Part; }

    /// Nameless constants and the ops that only pack lists are shown by the cards that read them.
    bool isRow(OpId id) const
    {
        const Op& op = m_program.ops[id];
        const Behaviour behaviour = m_flow.definition(id).behaviour;
        const bool isLiteral = behaviour == Behaviour::Constant && op.inputs.empty();
        if ((!isLiteral && behaviour != Behaviour::Packs) || op.outputs.size() != 1 || !op.outputs.front().value) {
            return false;
        }
        const ValueId result = op.outputs.front().value;
        const bool isNameless = m_program.variableOf(result).name.empty() || m_program.format->storesResult(op);
        return isNameless && !m_flow.readers(result).empty() && id != m_framing.neighboursOf;
    }

    /// Adds the ops to draw, alone or as a closed fold, with every such unit after those that it reads from.
    void addCards()
    {
        using UnitId = Index<struct UnitTag>;
        Table<OpId, UnitId> unitOf(m_program.ops.size());
        Table<FoldId, UnitId> foldUnits(m_outermostClosed.size());
        Grouped<UnitId, OpId>::Pairs members;
        Grouped<UnitId, UnitId>::Pairs edges;
        Table<UnitId, std::uint32_t> waitingFor;
        for (const OpId op : m_program.blocks[m_framing.block].ops) {
            const OpKind kind = m_program.ops[op].kind;
            const FoldId fold = closedFoldOf(op);
            if (!isShown(op) || kind == OpKind::Parameter || kind == OpKind::Fetch || (kind == OpKind::Feed && !fold)) {
                continue;
            }
            const UnitId unit = fold && foldUnits[fold] ? foldUnits[fold] : waitingFor.add(0);
            if (fold) {
                foldUnits[fold] = unit;
            }
            unitOf[op] = unit;
            members.emplace_back(unit, op);
            const std::span<const OpId> preceding = m_diagram.document->graph().precedingOps(op).value();
            for (const OpId before : preceding) {
                if (unitOf[before] && unitOf[before] != unit) {
                    edges.emplace_back(unitOf[before], unit);
                    ++waitingFor[unit];
                }
            }
        }
        const Grouped<UnitId, OpId> opsOf(waitingFor.size(), members);
        const Grouped<UnitId, UnitId> after(waitingFor.size(), edges);
        std::priority_queue<UnitId, std::vector<UnitId>, std::greater<>> ready;
        for (const UnitId unit : waitingFor.ids()) {
            if (waitingFor[unit] == 0) {
                ready.push(unit);
            }
        }
        while (!ready.empty()) {
            const UnitId unit = ready.top();
            ready.pop();
            const OpId first = opsOf[unit].front();
            if (const FoldId fold = closedFoldOf(first)) {
                addFold(fold, opsOf[unit]);
            } else if (!isRow(first)) {
                addOp(first);
            }
            for (const UnitId next : after[unit]) {
                if (--waitingFor[next] == 0) {
                    ready.push(next);
                }
            }
        }
    }

    NodeId addNode(Node node, FoldId holder = {})
    {
        m_diagram.holders.add(m_framing.neighboursOf ? FoldId() : holder);
        return m_diagram.nodes.add(std::move(node));
    }

    Exit addPill(NodeId node, ValueId value)
    {
        std::vector<Pill>& pills = m_diagram.nodes[node].pills;
        pills.push_back({.value = value});
        m_diagram.valueNodes[value] = node;
        return m_exits[value] = {node, static_cast<std::uint32_t>(pills.size() - 1)};
    }

    Exit addSource(Node::Kind kind, ValueId value, std::string_view name = {})
    {
        const OpId writer = m_program.values[value].writer;
        const bool standsForOp = writer && m_program.ops[writer].kind == OpKind::Feed && kind == Node::Kind::Input;
        const FoldId holder = standsForOp ? m_diagram.folds->innermost[writer] : FoldId();
        const bool isInside = holder && !m_outermostClosed.empty() && !m_outermostClosed[holder];
        const NodeId node = addNode({.kind = kind, .name = std::string(name)}, isInside ? holder : FoldId());
        if (standsForOp) {
            m_diagram.opNodes[writer] = node;
        }
        return addPill(node, value);
    }

    /// Lists the inputs that no closed fold hides.
    std::vector<Endpoint> shownInputs() const
    {
        std::vector<Endpoint> inputs;
        if (m_plan == nullptr) {
            std::ranges::copy_if(m_program.inputs, std::back_inserter(inputs),
                                 [this](const Endpoint& input) { return !input.op || !closedFoldOf(input.op); });
            return inputs;
        }
        for (const CutEnd& input : m_plan->inputs) {
            const OpId writer = m_program.values[input.value].writer;
            if (!writer || !m_plan->keeps(writer) || input.isFeed || !closedFoldOf(writer)) {
                inputs.push_back({.name = input.name, .value = input.value});
            }
        }
        return inputs;
    }

    /// Each card is a closed fold, or else an op.
    using Cards = std::set<std::pair<FoldId, OpId>>;

    Cards cardsReading(ValueId value) const
    {
        Cards cards;
        for (const OpId reader : m_flow.readers(value)) {
            if (const FoldId fold = closedFoldOf(reader); isShown(reader)) {
                cards.emplace(fold, fold ? OpId() : reader);
            }
        }
        return cards;
    }

    /// Above an architecture, many inputs that go to the same cards share one pill.
    void addInputs()
    {
        constexpr std::size_t fewestBundled = 4;
        if (m_framing.block != topBlock || m_framing.neighboursOf) {
            return;
        }
        const std::vector<Endpoint> inputs = shownInputs();
        std::map<Cards, std::vector<ValueId>> alike;
        if (m_framing.unfolding.level == Level::Architecture) {
            for (const Endpoint& input : inputs) {
                alike[cardsReading(input.value)].push_back(input.value);
            }
        }
        for (const Endpoint& input : inputs) {
            if (m_exits[input.value].node) {
                continue;
            }
            const Exit exit = addSource(Node::Kind::Input, input.value, m_plan != nullptr ? input.name : "");
            const auto group = alike.empty() ? alike.end() : alike.find(cardsReading(input.value));
            if (group != alike.end() && group->second.size() >= fewestBundled) {
                m_diagram.nodes[exit.node].pills.front().bundle = group->second;
                for (const ValueId value : group->second) {
                    m_exits[value] = exit;
                    m_diagram.valueNodes[value] = exit.node;
                }
            }
        }
    }

    /// Gives the pill of a value, and makes it if need be. There is none if the value's op is not drawn.
    Exit exitOf(ValueId id)
    {
        const Value& value = m_program.values[id];
        if (m_exits[id].node) {
            return m_exits[id];
        }
        if (value.block != m_framing.block) {
            return addSource(Node::Kind::Capture, id);
        }
        if (value.origin == Origin::Argument) {
            return addSource(Node::Kind::Argument, id);
        }
        if (value.origin == Origin::Result && !isRow(value.writer)) {
            const NodeId writer = m_diagram.opNodes[value.writer];
            return writer ? addPill(writer, id) : Exit();
        }
        if (value.origin == Origin::Input && value.writer && closedFoldOf(value.writer) &&
            m_diagram.opNodes[value.writer]) {
            return addPill(m_diagram.opNodes[value.writer], id);
        }
        return addSource(value.origin == Origin::Input ? Node::Kind::Input : Node::Kind::Stored, id);
    }

    /// What a card reads: each value becomes a row or an edge.
    struct Reads {
        std::vector<Row> rows;
        std::vector<Exit> exits;
        std::vector<OpId> hiddenOps;
    };

    void read(ValueId value, std::string_view label, Reads& reads, FoldId within = {})
    {
        for (m_stack.assign(1, value); !m_stack.empty();) {
            const ValueId next = m_plan != nullptr ? m_plan->standIn(m_stack.back()) : m_stack.back();
            m_stack.pop_back();
            const Value& read = m_program.values[next];
            const bool isFed = m_plan != nullptr && m_plan->isFed[next];
            if ((m_plan != nullptr && !m_plan->isNeeded[next]) ||
                (within && !isFed && read.writer && closedFoldOf(read.writer) == within)) {
                continue;
            }
            if (!isFed && isPart(within) && m_flow.isConstant(next)) {
                // A constant that parts share would only clutter the picture.
                reads.rows.push_back({Row::Kind::Constant, {}, {next}});
            } else if (!isFed && read.origin == Origin::Weight) {
                reads.rows.push_back({Row::Kind::Weight, std::string(label), {next}});
            } else if (!isFed && read.origin == Origin::Result && isRow(read.writer)) {
                const std::span<const ValueId> elements = m_flow.reads(read.writer);
                m_stack.insert(m_stack.end(), elements.rbegin(), elements.rend());
                reads.hiddenOps.push_back(read.writer);
                if (elements.empty()) {
                    reads.rows.push_back({Row::Kind::Constant, std::string(label), {next}});
                }
            } else if (read.origin == Origin::Unset && !isFed && read.block == m_framing.block && label.empty()) {
                // The op may leave this as it was, but nothing was there.
                continue;
            } else if (!m_framing.neighboursOf || m_isCentre || m_exits[next].node) {
                if (const Exit exit = exitOf(next); exit.node) {
                    reads.exits.push_back(exit);
                }
            }
        }
    }

    void connect(Reads& reads, NodeId node)
    {
        for (const Exit& exit : reads.exits) {
            m_diagram.problem.links.add({exit.node, node, exit.pill});
        }
        const auto claim = [node](NodeId& shownBy) { shownBy = shownBy ? shownBy : node; };
        for (const Row& row : reads.rows) {
            claim(m_diagram.valueNodes[row.values.front()]);
            if (const OpId writer = m_program.values[row.values.front()].writer) {
                claim(m_diagram.opNodes[writer]);
            }
        }
        for (const OpId op : reads.hiddenOps) {
            claim(m_diagram.opNodes[op]);
            claim(m_diagram.valueNodes[m_program.ops[op].outputs.front().value]);
        }
    }

    void addOp(OpId id)
    {
        const Op& op = m_program.ops[id];
        m_isCentre = id == m_framing.neighboursOf;
        Reads reads;
        // The graph lists an op's operands first and in their order, so one pass finds each one's slot.
        std::size_t position = 0;
        for (const ValueId value : m_flow.reads(id)) {
            const auto input = std::find_if(op.inputs.begin() + static_cast<long>(position), op.inputs.end(),
                                            [value](const Input& candidate) { return candidate.value == value; });
            std::string_view label;
            if (input != op.inputs.end()) {
                position = static_cast<std::size_t>(input - op.inputs.begin());
                label = input->slot.empty() ? operandName(m_flow.definition(id), position) : input->slot;
            }
            read(value, label, reads);
        }
        const NodeId node = addNode({.kind = Node::Kind::Op, .op = id}, m_diagram.folds->innermost[id]);
        m_diagram.opNodes[id] = node;
        connect(reads, node);
        if (hidesConstants(op)) {
            std::erase_if(reads.rows, [](const Row& row) { return row.kind == Row::Kind::Constant; });
        }
        joinAlikeWeights(m_program, reads.rows);
        m_diagram.nodes[node].rows = std::move(reads.rows);
        addResultPills(id, node);
    }

    void addResultPills(OpId id, NodeId node)
    {
        for (const ValueId value : resultsOf(m_program, id)) {
            m_diagram.valueNodes[value] = m_diagram.valueNodes[value] ? m_diagram.valueNodes[value] : node;
            if (m_plan != nullptr ? m_plan->computes(value) : isOfInterest(m_program, m_flow, value)) {
                addPill(node, value);
            }
        }
        // An op that writes nothing new still shows what it lists.
        std::vector<Pill>& pills = m_diagram.nodes[node].pills;
        for (const Output& output : m_program.ops[id].outputs) {
            if (pills.empty() && output.value) {
                pills.push_back({.value = output.value});
            }
        }
    }

    void addFold(FoldId fold, std::span<const OpId> ops)
    {
        Reads reads;
        for (const OpId op : ops) {
            for (const ValueId value : m_flow.reads(op)) {
                read(value, {}, reads, fold);
            }
        }
        std::ranges::sort(reads.exits);
        reads.exits.erase(std::ranges::unique(reads.exits).begin(), reads.exits.end());

        const NodeId node =
            addNode(cardOfFold(m_diagram, fold, ops, m_framing.figures.get()), m_diagram.folds->all[fold].parent);
        m_diagram.foldNodes[fold] = node;
        connect(reads, node);
        for (const OpId op : ops) {
            m_diagram.opNodes[op] = node;
            for (const Output& output : m_program.ops[op].outputs) {
                if (output.value && !m_diagram.valueNodes[output.value]) {
                    m_diagram.valueNodes[output.value] = node;
                }
            }
        }
    }

    void addOutput(ValueId value, std::string_view name, OpId fetch)
    {
        const Exit exit = exitOf(value);
        if (!exit.node) {
            return;
        }
        NodeId node = exit.node;
        if (Node& source = m_diagram.nodes[node]; source.kind == Node::Kind::Fold && m_plan == nullptr) {
            source.pills[exit.pill].isOutput = true;
            source.pills[exit.pill].name = name;
        } else {
            node = addNode({.kind = Node::Kind::Output, .name = std::string(name), .pills = {{.value = value}}});
            m_diagram.problem.links.add({exit.node, node, exit.pill});
        }
        if (fetch) {
            m_diagram.opNodes[fetch] = node;
        }
    }

    /// A layer that nothing reads still shows its result.
    void addUnreadResults()
    {
        for (const OpId op : m_program.blocks[m_framing.block].ops | std::views::reverse) {
            const NodeId node = m_diagram.opNodes[op];
            if (node && m_diagram.nodes[node].op && m_diagram.nodes[node].fold && m_diagram.nodes[node].pills.empty()) {
                addResultPills(op, node);
            }
        }
    }

    void addOutputs()
    {
        if (m_framing.block != topBlock) {
            return;
        }
        if (m_plan != nullptr && !m_framing.neighboursOf) {
            for (const CutEnd& output : m_plan->outputs) {
                addOutput(output.value, output.name, {});
            }
            return;
        }
        for (const Endpoint& output : m_program.outputs) {
            const OpId writer = m_program.values[output.value].writer;
            if (output.op && isShown(output.op)) {
                addOutput(output.value, output.name, output.op);
            } else if (!output.op && writer && closedFoldOf(writer)) {
                exitOf(output.value);
            }
        }
    }

    Diagram& m_diagram;
    const Program& m_program;
    const DataFlow& m_flow;
    const Framing& m_framing;
    const Plan* m_plan;
    Table<FoldId, FoldId> m_outermostClosed;
    std::unordered_set<OpId> m_neighbours;
    Table<ValueId, Exit> m_exits;
    std::vector<ValueId> m_stack;
    bool m_isCentre = false;
};

} // namespace

Diagram diagramOfOps(std::shared_ptr<const Document> document, std::shared_ptr<const Folds> folds,
                     const Framing& framing)
{
    Diagram diagram{.document = std::move(document),
                    .folds = std::move(folds),
                    .block = framing.block,
                    .findings = framing.findings,
                    .unfolding = framing.unfolding};
    Builder(diagram, framing).build();
    diagram.problem.direction = framing.direction;
    finish(diagram);
    return diagram;
}

} // namespace shears::diagram
