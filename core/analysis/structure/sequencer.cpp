#include "core/analysis/structure/sequencer.h"

#include "core/analysis/structure/hashing.h"
#include "core/analysis/structure/layers.h"
#include "core/analysis/structure/prefetch.h"
#include "core/base/group_by.h"

#include <algorithm>
#include <numeric>

namespace shears::structure {
namespace {

/// The words of a signature that are not types or numbers.
enum Mark : char32_t { ConstantOperand = 0xffff'ff00, LiveOperand, NextBlock, NextOp, Unique };

/// Fewer equal branches into one step are more likely the ends of larger parts, such as the heads of a detector.
constexpr std::size_t smallestFan = 8;

/// Steps of which each is the only reader of the one before.
struct Chain {
    std::uint64_t hash = 0;
    Position first = 0;
    Position last = 0;
    std::size_t length = 0;
    /// The step that the chain is to end at, if it moves.
    Position destination = nowhere;

    bool isScattered() const { return last - first >= length; }
};

struct Readers {
    Position first = nowhere;
    Position last = nowhere;
    std::size_t count = 0;
};

std::vector<Readers> findReaders(const Sequence& sequence)
{
    std::vector<Readers> readers(sequence.steps.size());
    for (Position position = 0; position < sequence.steps.size(); ++position) {
        for (const Operand& operand : sequence.operandsOf(position)) {
            if (operand.writer != nowhere) {
                Readers& known = readers[operand.writer];
                known.first = std::min(known.first, position);
                known.count += std::exchange(known.last, position) != position;
            }
        }
    }
    return readers;
}

/// Finds the one step that a step reads, apart from what a whole fan shares. A true join has none.
Position soleSource(const Sequence& sequence, const std::vector<Readers>& readers, Position position)
{
    Position source = nowhere;
    for (const Operand& operand : sequence.operandsOf(position)) {
        if (operand.writer == nowhere || readers[operand.writer].count >= smallestFan) {
            continue;
        }
        if (source != nowhere && source != operand.writer) {
            return nowhere;
        }
        source = operand.writer;
    }
    return source;
}

std::string_view outermostScope(const Step& step)
{
    return step.scope.substr(0, step.scope.find('/', 1));
}

/// Finds the step whose chain this one continues, if any. A join ends a block, so it stays there and starts no chain.
Position linkOf(const Sequence& sequence, const std::vector<Readers>& readers, const std::vector<bool>& isJoin,
                Position position)
{
    const Position source = soleSource(sequence, readers, position);
    if (source == nowhere || readers[source].count > 1 || isJoin[source]) {
        return nowhere;
    }
    const Step& from = sequence.steps[source];
    const Step& to = sequence.steps[position];
    const bool leavesModule =
        source + 1 != position && to.category == Category::Layer && outermostScope(from) != outermostScope(to);
    return leavesModule ? nowhere : source;
}

/// A chain that is the only one of its kind was split by the source code, not by interleaving.
void gatherTwins(std::vector<Chain>& chains)
{
    std::unordered_map<std::uint64_t, std::size_t> counts;
    for (const Chain& chain : chains) {
        ++counts[chain.hash];
    }
    for (Chain& chain : chains) {
        if (chain.isScattered() && counts[chain.hash] > 1) {
            chain.destination = chain.last;
        }
    }
}

/// Sorts the branches of a wide join by their kind.
void gatherFans(const Sequence& sequence, std::vector<Chain>& chains, const std::vector<Readers>& readers)
{
    std::vector<Chain*> branches;
    for (Chain& chain : chains) {
        const Position reader = readers[chain.last].first;
        if (reader != nowhere && sequence.steps[reader].operandCount >= smallestFan) {
            branches.push_back(&chain);
        }
    }
    const auto fanOf = [&](const Chain* chain) { return std::pair(readers[chain->last].first, chain->hash); };
    std::ranges::sort(branches, {}, [&](const Chain* chain) { return std::pair(fanOf(chain), chain->last); });
    for (auto begin = branches.begin(); begin != branches.end();) {
        const auto end = std::ranges::upper_bound(begin, branches.end(), fanOf(*begin), {}, fanOf);
        const std::span<Chain*> fan(begin, end);
        if (fan.size() >= smallestFan) {
            for (Chain* chain : fan) {
                chain->destination = fan.back()->last;
            }
        }
        begin = end;
    }
}

void reorder(Sequence& sequence, std::vector<Position> newPositions)
{
    for (Operand& operand : sequence.operands) {
        if (operand.writer != nowhere) {
            operand.writer = newPositions[operand.writer];
        }
    }
    // Most steps stay where they are, so swapping costs less than a copy.
    for (Position position = 0; position < newPositions.size(); ++position) {
        while (newPositions[position] != position) {
            const Position target = newPositions[position];
            std::swap(sequence.steps[position], sequence.steps[target]);
            std::swap(newPositions[position], newPositions[target]);
        }
    }
}

/// Gives each step its new position. Chains with one destination go there one after another.
std::vector<Position> gatheredPositions(const std::vector<Chain>& chains, const std::vector<std::size_t>& chainOf)
{
    const std::size_t count = chainOf.size();
    std::vector<std::uint32_t> starts(count + 1, 0);
    for (Position position = 0; position < count; ++position) {
        const Position destination = chains[chainOf[position]].destination;
        ++starts[(destination == nowhere ? position : destination) + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Position> nextPlaces(chains.size());
    std::vector<Position> newPositions(count);
    for (Position position = 0; position < count; ++position) {
        const Chain& chain = chains[chainOf[position]];
        Position& place = nextPlaces[chainOf[position]];
        if (chain.destination == nowhere) {
            place = starts[position];
        } else if (position == chain.first) {
            place = starts[chain.destination];
            starts[chain.destination] += chain.length;
        }
        newPositions[position] = place++;
    }
    return newPositions;
}

/// Brings together the steps of equal branches that the file interleaves. All else keeps the file's order, which
/// follows the source code and so tells most about the architecture. Steps only move towards their readers.
///
/// A file may list two equal heads as conv₁ conv₂ relu₁ relu₂. Each head is a chain, and each chain moves up to its
/// last step. That gives conv₁ relu₁ conv₂ relu₂, in which the two copies can be seen.
void gatherBranches(Sequence& sequence)
{
    const std::size_t count = sequence.steps.size();
    const std::vector<Readers> readers = findReaders(sequence);
    std::vector<Chain> chains;
    chains.reserve(count);
    std::vector<std::size_t> chainOf(count);
    std::vector<bool> isJoin(count);
    for (Position position = 0; position < count; ++position) {
        const Position link = linkOf(sequence, readers, isJoin, position);
        isJoin[position] = link == nowhere && sequence.isJoin(position);
        chainOf[position] = link == nowhere ? chains.size() : chainOf[link];
        Chain& chain = link == nowhere ? chains.emplace_back(Chain{.first = position}) : chains[chainOf[link]];
        chain.hash = extendHash(chain.hash, sequence.steps[position].label);
        chain.last = position;
        ++chain.length;
    }
    gatherTwins(chains);
    gatherFans(sequence, chains, readers);
    reorder(sequence, gatheredPositions(chains, chainOf));
}

std::size_t rankOf(const Program& program, ValueId value)
{
    const std::optional<Shape>& shape = program.typeOf(value).shape;
    return shape ? shape->size() : 0;
}

/// A detector's loop may multiply by one row of numbers, which is no layer.
bool isMatrix(const Program& program, ValueId value)
{
    const std::optional<Shape>& shape = program.typeOf(value).shape;
    return !shape || std::ranges::count_if(*shape, [](const Dimension& size) { return size.size != 1; }) > 1;
}

/// ONNX has no op for an embedding, but gathers the rows of a weight.
bool looksUpRows(const Program& program, const Op& op, ValueId weight)
{
    return op.definition->knownValues == KnownValues::Gather && weight && op.inputs.front().value == weight &&
           program.values[weight].origin == Origin::Weight && rankOf(program, weight) == 2 &&
           !isIndex(program.typeOf(weight).dtype);
}

void markFinishes(Sequence& sequence)
{
    std::vector<std::uint32_t> readCounts(sequence.steps.size(), 0);
    for (const Operand& operand : sequence.operands) {
        if (operand.writer != nowhere) {
            ++readCounts[operand.writer];
        }
    }
    for (Position position = 1; position < sequence.steps.size(); ++position) {
        Step& step = sequence.steps[position];
        const bool isLight = step.category == Category::Activation || step.category == Category::Normalisation ||
                             step.category == Category::Arithmetic || step.category == Category::Quantisation;
        step.isFinish = isLight && step.operandCount == 1 && sequence.operandsOf(position)[0].writer == position - 1 &&
                        readCounts[position - 1] == 1;
    }
}

} // namespace

Sequencer::Sequencer(const Program& program, const DataFlow& flow, const OpRoles& roles)
    : m_program(program),
      m_flow(flow),
      m_roles(roles),
      m_guests(groupBy(program.ops.size(), program.ops.ids(), [&](OpId op) { return roles.host[op]; })),
      m_positions(program.ops.size(), nowhere),
      m_listedBy(program.values.size()),
      m_lastUses(program.values.size(), nowhere)
{
}

Sequence Sequencer::sequenceOf(BlockId block)
{
    const std::vector<OpId>& ops = m_program.blocks[block].ops;
    const auto stepCount = std::ranges::count_if(ops, [this](OpId op) { return m_roles.isStep(op); });
    Sequence sequence;
    sequence.steps.reserve(stepCount);
    sequence.operands.reserve(2 * stepCount);
    for (std::size_t i = 0; i < ops.size(); ++i) {
        if (i + 2 * prefetchDistance < ops.size()) {
            const Op& later = m_program.ops[ops[i + 2 * prefetchDistance]];
            prefetch(&later.type);
            prefetch(&later.inputs);
            prefetch(&later.blocks);
            const Op& soon = m_program.ops[ops[i + prefetchDistance]];
            prefetch(soon.type.data());
            prefetch(soon.inputs.data());
        }
        if (m_roles.isStep(ops[i])) {
            addStep(sequence, ops[i]);
        }
    }
    gatherBranches(sequence);
    traceUses(sequence);
    markFinishes(sequence);
    markLayers(sequence);
    return sequence;
}

void Sequencer::addStep(Sequence& sequence, OpId id)
{
    const Op& op = m_program.ops[id];
    m_positions[id] = sequence.steps.size();
    Step& step = sequence.steps.emplace_back(Step{
        .op = id,
        .firstOperand = static_cast<std::uint32_t>(sequence.operands.size()),
        .type = op.type,
        .job = op.definition->equivalent.empty() ? op.type : op.definition->equivalent,
        .scope = op.scope,
        .category = m_flow.definition(id).category,
        .ownsBlocks = !op.blocks.empty(),
        .isRecurrent = op.definition->has(Trait::Recurrent),
        .takesSizes = op.definition->knownValues == KnownValues::Sizes,
        .isTraining = op.isTraining,
        .updatesWeights = op.isTraining && (op.definition->category == Category::Optimizer ||
                                            (op.role.value_or(0) & (role::optimizer | role::schedule)) != 0),
        .isPinned = m_roles.role[id] == Role::Pinned,
    });

    m_signature.assign(1, m_roles.digests[id].resultCount);
    signType(id);
    addOperands(sequence, id);
    for (const OpId guest : m_guests[id]) {
        signType(guest);
        if (m_roles.role[guest] == Role::List) {
            addOperands(sequence, guest);
        }
    }
    if (step.ownsBlocks) {
        signBlocksOf(step);
        step.repeatsLayers = step.holdsLayers && op.control != Control::Branch;
    }
    if (looksUpRows(m_program, op, step.weight)) {
        step.job = "embedding";
        step.category = Category::Layer;
    }
    if (step.isPinned) {
        m_signature.assign({Unique, id.get()});
    }
    step.operandCount = static_cast<std::uint32_t>(sequence.operands.size()) - step.firstOperand;
    step.label = m_labels.try_emplace(m_signature, static_cast<std::uint32_t>(m_labels.size())).first->second;
}

void Sequencer::addOperands(Sequence& sequence, OpId op)
{
    // The inputs tell which value is read twice; the reads add what is changed in place or captured.
    if (m_program.ops[op].blocks.empty()) {
        for (const Input& input : m_program.ops[op].inputs) {
            if (input.value && !input.isPassedOn) {
                m_listedBy[input.value] = op;
                addOperand(sequence, op, input.value);
            }
        }
    }
    for (const ValueId value : m_flow.reads(op)) {
        if (m_listedBy[value] != op) {
            addOperand(sequence, op, value);
        }
    }
}

void Sequencer::addOperand(Sequence& sequence, OpId reader, ValueId value)
{
    const OpId writer = m_roles.localWriter(reader, value);
    if (writer && m_roles.role[writer] == Role::List) {
        return;
    }
    const Position position = writer ? m_positions[writer] : nowhere;
    if (position == nowhere && m_flow.isConstant(value)) {
        Step& step = sequence.steps.back();
        step.readsConstant = true;
        step.weight = step.weight && rankOf(m_program, step.weight) >= rankOf(m_program, value) ? step.weight : value;
        m_signature.push_back(ConstantOperand);
        return;
    }
    m_signature.push_back(LiveOperand);
    sequence.operands.push_back({.value = value, .result = m_roles.resultNumbers[value], .writer = position});
}

void Sequencer::signBlocksOf(Step& owner)
{
    std::vector<BlockId> pending = m_program.ops[owner.op].blocks;
    while (!pending.empty()) {
        const BlockId block = pending.back();
        pending.pop_back();
        m_signature.push_back(NextBlock);
        for (const OpId id : m_program.blocks[block].ops) {
            signType(id);
            const OpDefinition& definition = m_flow.definition(id);
            const bool mayBeLayer = definition.category == Category::Layer || definition.has(Trait::Recurrent);
            for (const ValueId value : m_flow.reads(id)) {
                owner.holdsLayers =
                    owner.holdsLayers || (mayBeLayer && m_flow.isConstant(value) && isMatrix(m_program, value));
                const OpId writer = m_roles.localWriter(id, value);
                m_signature.push_back(writer ? m_program.ops[writer].position : LiveOperand);
            }
            const std::vector<BlockId>& inner = m_program.ops[id].blocks;
            pending.insert(pending.end(), inner.begin(), inner.end());
        }
    }
}

void Sequencer::signType(OpId op)
{
    const auto unused = static_cast<std::uint32_t>(m_typeNumbers.size());
    m_signature.push_back(NextOp);
    m_signature.push_back(m_typeNumbers.try_emplace(m_program.ops[op].type, unused).first->second);
}

void Sequencer::traceUses(Sequence& sequence)
{
    for (Position position = 0; position < sequence.steps.size(); ++position) {
        const Step& step = sequence.steps[position];
        for (Operand& operand : std::span(sequence.operands).subspan(step.firstOperand, step.operandCount)) {
            const Position lastRead = std::exchange(m_lastUses[operand.value], position);
            operand.lastUse = lastRead == nowhere ? operand.writer : lastRead;
            if (operand.writer != nowhere) {
                sequence.steps[operand.writer].lastReader = position;
            }
        }
    }
    const auto isEnd = [this](OpId reader) { return m_roles.role[reader] == Role::Sink; };
    for (Step& step : sequence.steps) {
        step.lastReader = std::ranges::any_of(m_roles.readers[step.op], isEnd) ? nowhere : step.lastReader;
    }
    // Other blocks may read the same values.
    for (const Operand& operand : sequence.operands) {
        m_lastUses[operand.value] = nowhere;
    }
}

} // namespace shears::structure
