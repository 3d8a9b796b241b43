#include "core/analysis/matching/fingerprints.h"

#include "core/base/positions.h"

#include <algorithm>
#include <numeric>

namespace shears::compare {
namespace {

/// A node with more readers, such as a mask that every layer reads, would make them all neighbours.
constexpr std::size_t mostNeighbours = 8;

Hash hashOfType(const Type& type)
{
    Hash hash = mixed(type.dtype);
    for (const Dimension& dimension : type.shape.value_or(Shape())) {
        hash = dimension.size == 1 ? hash : mixed(hash, dimension.size);
    }
    return hash;
}

/// Leaves out the attributes that the other model never has, which say more about the format than about an op.
Table<SettingsId, Hash> hashSettings(const Skeleton& skeleton, const Skeleton& other)
{
    std::unordered_set<std::string_view> shared;
    for (const Settings& settings : other.settings) {
        for (const Attribute& attribute : settings) {
            shared.insert(attribute.name);
        }
    }
    Table<SettingsId, Hash> hashes(skeleton.settings.size(), 0);
    for (const SettingsId id : skeleton.settings.ids()) {
        for (const Attribute& attribute : skeleton.settings[id]) {
            // Legacy gives an axis of -1 to many ops that PIR gives none.
            const bool isImplied =
                skeleton.isAcrossFormats && attribute.name == "axis" && haveSameValue(attribute, {.items = {-1.0}});
            hashes[id] += shared.contains(attribute.name) && !isImplied ? hashOf(attribute) : 0;
        }
    }
    return hashes;
}

void hashNodes(Fingerprints& side, const Digests& digests, const Skeleton& other)
{
    const Skeleton& skeleton = side.skeleton;
    const Program& program = skeleton.program;
    const Table<SettingsId, Hash> settings = hashSettings(skeleton, other);
    for (const NodeId id : skeleton.nodes.ids()) {
        const SkeletonNode& node = skeleton.nodes[id];
        Hash details = settings[node.settings];
        Hash contents = 0;
        for (const auto& [port, item, source] : node.operands) {
            if (source.kind == Source::Kind::Literal) {
                details += mixed(hashOf(port), item, settings[skeleton.literals[program.values[source.value].writer]]);
            } else if (source.kind == Source::Kind::Weight) {
                details += mixed(hashOf(port), item, hashOfType(program.typeOf(source.value)));
                contents +=
                    digests.empty() ? 0 : mixed(hashOf(port), item, digests[program.values[source.value].variable]);
            }
        }
        const Hash kind = mixed(node.role, hashOf(node.kind));
        side.prints[id] = {.own = {kind, mixed(kind, details), mixed(kind, details, contents)},
                           .place = mixed(node.arm, node.owner ? side[node.owner].place : 0),
                           .hasContents = contents != 0};
    }
}

void hashPaths(Fingerprints& side, const Skeleton& other)
{
    const auto otherInputs = positionsBy(other.program.inputs, &Endpoint::name);
    const Table<NodeId, SkeletonNode>& nodes = side.skeleton.nodes;
    for (const NodeId id : nodes.ids()) {
        const SkeletonNode& node = nodes[id];
        const std::string_view name = node.role == Role::Input ? side.skeleton.endpointOf(node).name : "";
        for (std::size_t depth = 0; depth < depthCount; ++depth) {
            Hash sum = mixed(node.arm, node.owner ? side[node.owner].above[depth] : 0);
            for (const Link& link : side.producers[id]) {
                sum += mixed(link.label, side[link.node].above[depth]);
            }
            side.prints[id].above[depth] =
                mixed(side[id].own[depth], sum, otherInputs.contains(name) ? hashOf(name) : 0);
        }
    }
    for (std::size_t i = nodes.size(); i-- > 0;) {
        const NodeId id(i);
        for (std::size_t depth = 0; depth < depthCount; ++depth) {
            Hash sum = 0;
            for (const Link& link : side.readers[id]) {
                sum += mixed(link.label, side[link.node].below[depth]);
            }
            side.prints[id].below[depth] = mixed(side[id].own[depth], side[id].place, sum);
        }
    }
}

template <typename Inner>
Hash hashAround(const Fingerprints& side, NodeId id, const Inner& inner)
{
    const auto sumOf = [&](std::span<const Link> links) {
        const auto add = [&](Hash sum, const Link& link) { return sum + mixed(link.label, inner(side[link.node])); };
        return links.size() > mostNeighbours ? 0 : std::accumulate(links.begin(), links.end(), Hash(), add);
    };
    return mixed(inner(side[id]), sumOf(side.producers[id]), sumOf(side.readers[id]));
}

std::vector<NodeId> canonicalOrder(const Fingerprints& side)
{
    const Table<NodeId, SkeletonNode>& nodes = side.skeleton.nodes;
    std::vector<NodeId> ends;
    for (const NodeId id : nodes.ids()) {
        if (side.readers[id].empty()) {
            ends.push_back(id);
        }
    }
    std::ranges::stable_sort(ends, {}, [&](NodeId id) {
        return nodes[id].role == Role::Output ? std::pair(false, Hash()) : std::pair(true, side[id].nearby);
    });

    std::vector<NodeId> order;
    Table<NodeId, bool> isSeen(nodes.size(), false);
    std::vector<std::pair<NodeId, std::size_t>> stack;
    for (const NodeId end : ends) {
        stack.emplace_back(end, 0);
        while (!stack.empty()) {
            const auto [id, next] = stack.back();
            if (next == side.producers[id].size()) {
                order.push_back(id);
                stack.pop_back();
                continue;
            }
            ++stack.back().second;
            if (const NodeId producer = side.producers[id][next].node; !isSeen[producer]) {
                isSeen[producer] = true;
                stack.emplace_back(producer, 0);
            }
        }
    }
    return order;
}

} // namespace

Fingerprints::Fingerprints(const Skeleton& skeleton, const Digests& digests, const Skeleton& other)
    : skeleton(skeleton), prints(skeleton.nodes.size())
{
    Grouped<NodeId, Link>::Pairs reads;
    producers = Grouped<NodeId, Link>::inOrder(prints.size(), [&](NodeId id, std::vector<Link>& links) {
        for (const auto& [port, item, source] : skeleton.nodes[id].operands) {
            if (source.node) {
                links.push_back({source.node, mixed(hashOf(port), item, source.label)});
                reads.emplace_back(source.node, Link{id, links.back().label});
            }
        }
    });
    readers = {prints.size(), reads};
    hashNodes(*this, digests, other);
    hashPaths(*this, other);
    for (const NodeId id : prints.ids()) {
        prints[id].adjacent =
            hashAround(*this, id, [](const Fingerprint& print) { return mixed(print.own[byKind], print.place); });
    }
    for (const NodeId id : prints.ids()) {
        prints[id].nearby = hashAround(*this, id, [](const Fingerprint& print) { return print.adjacent; });
    }
    order = canonicalOrder(*this);
}

} // namespace shears::compare
