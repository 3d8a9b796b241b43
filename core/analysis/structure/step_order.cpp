#include "core/analysis/structure/step_order.h"

#include "core/analysis/structure/hashing.h"

#include <algorithm>
#include <unordered_map>

namespace shears::structure {
namespace {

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

/// The one step that a step reads, apart from what a whole fan shares. A true join has none.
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

/// The step whose chain this one continues, if any. A join ends a block, so it stays there and starts no chain.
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

void reorder(Sequence& sequence, const std::vector<Position>& order)
{
    std::vector<Position> newPositions(order.size());
    for (Position position = 0; position < order.size(); ++position) {
        newPositions[order[position]] = position;
    }
    for (Operand& operand : sequence.operands) {
        if (operand.writer != nowhere) {
            operand.writer = newPositions[operand.writer];
        }
    }
    // Most steps stay where they are, so swapping costs less than a copy.
    for (Position position = 0; position < order.size(); ++position) {
        while (newPositions[position] != position) {
            const Position target = newPositions[position];
            std::swap(sequence.steps[position], sequence.steps[target]);
            std::swap(newPositions[position], newPositions[target]);
        }
    }
}

/// The old positions in their new order. Chains with one destination go there one after another.
std::vector<Position> gatheredOrder(const std::vector<Chain>& chains, const std::vector<std::size_t>& chainOf)
{
    const std::size_t count = chainOf.size();
    std::vector<std::uint32_t> starts(count + 1, 0);
    const auto destinationOf = [&](Position position) {
        const Position destination = chains[chainOf[position]].destination;
        return destination == nowhere ? position : destination;
    };
    for (Position position = 0; position < count; ++position) {
        ++starts[destinationOf(position) + 1];
    }
    for (Position position = 0; position < count; ++position) {
        starts[position + 1] += starts[position];
    }
    std::vector<Position> nextPlaces(chains.size());
    std::vector<Position> order(count);
    for (Position position = 0; position < count; ++position) {
        const Chain& chain = chains[chainOf[position]];
        Position& place = nextPlaces[chainOf[position]];
        if (chain.destination == nowhere) {
            place = starts[position];
        } else if (position == chain.first) {
            place = starts[chain.destination];
            starts[chain.destination] += chain.length;
        }
        order[place++] = position;
    }
    return order;
}

} // namespace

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
    reorder(sequence, gatheredOrder(chains, chainOf));
}

} // namespace shears::structure
