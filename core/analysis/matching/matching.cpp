#include "core/analysis/matching/matching.h"

#include "core/analysis/matching/alignment.h"

#include <algorithm>
#include <queue>

// Take x → conv → relu → conv → relu, and the same with a gelu for the first relu. The inputs pair by name, and the
// convolutions by their weights. The last relus are then the likeliest readers of a pair, and pair too. The first relu
// and the gelu are of different kinds, so they are left without a counterpart.

namespace shears::compare {
namespace {

/// Larger groups of neighbours are sorted by their hashes, rather than tried each with each.
constexpr std::size_t mostTried = 8;

/// How far a pair of neighbours of a matched pair can be trusted.
enum class Trust : std::uint8_t {
    /// Another pair in their group is as good.
    Tied,
    Best,
    /// It is the best, and lies amid the same kinds of op.
    SameSurroundings,
    /// It also has the same attributes and weights.
    SameContents,
};

struct Candidate {
    Trust trust = Trust::Tied;
    int score = 0;
    NodeId a;
    NodeId b;

    /// Among equals, earlier nodes go first.
    bool operator<(const Candidate& other) const
    {
        return std::tie(trust, score, other.a, other.b) < std::tie(other.trust, other.score, a, b);
    }
};

using Keyed = std::vector<std::pair<Hash, NodeId>>;

/// Pairs the nodes whose key occurs once in each list.
std::vector<std::pair<NodeId, NodeId>> uniquePairs(Keyed a, Keyed b)
{
    std::ranges::sort(a);
    std::ranges::sort(b);
    const auto isAlone = [](const Keyed& list, std::size_t i) {
        return (i == 0 || list[i - 1].first != list[i].first) &&
               (i + 1 == list.size() || list[i + 1].first != list[i].first);
    };
    std::vector<std::pair<NodeId, NodeId>> pairs;
    for (std::size_t i = 0, j = 0; i < a.size(); ++i) {
        while (j < b.size() && b[j].first < a[i].first) {
            ++j;
        }
        if (j < b.size() && b[j].first == a[i].first && isAlone(a, i) && isAlone(b, j)) {
            pairs.emplace_back(a[i].second, b[j].second);
        }
    }
    return pairs;
}

class Matcher {
public:
    Matcher(const Fingerprints& a, const Fingerprints& b)
        : m_a(a), m_b(b), m_matching{Table<NodeId, NodeId>(a.prints.size()), Table<NodeId, NodeId>(b.prints.size())}
    {
    }

    Matching run()
    {
        pairEnds(Role::Input, [](const Endpoint& end, const SkeletonNode&) { return hashOf(end.name); });
        for (const Depth depth : {byContents, bySettings, byKind}) {
            pairUnique([=](const Fingerprint& print) { return mixed(print.above[depth], print.below[depth]); });
            pairUnique([=](const Fingerprint& print) { return mixed(print.above[depth], print.nearby); });
            pairAllAbove(depth);
            pairUnique([=](const Fingerprint& print) { return mixed(print.below[depth], print.nearby); });
            if (depth == byContents) {
                spread(Trust::SameContents);
                pairUnique([](const Fingerprint& print) {
                    return print.hasContents ? mixed(print.own[byContents], print.nearby) : 0;
                });
            }
            spread(Trust::SameSurroundings);
        }
        align(Trust::SameSurroundings);
        pairUnique([](const Fingerprint& print) { return print.above[byContents]; });
        pairUnique([](const Fingerprint& print) { return print.hasContents ? print.own[byContents] : 0; });
        spread(Trust::Tied);
        align(Trust::Tied);
        pairEnds(Role::Output, [](const Endpoint&, const SkeletonNode& node) { return mixed(node.position); });
        spread(Trust::Tied);
        return std::move(m_matching);
    }

private:
    bool areFree(NodeId a, NodeId b) const { return !m_matching.ofFirst[a] && !m_matching.ofSecond[b]; }

    void pair(NodeId a, NodeId b)
    {
        m_matching.ofFirst[a] = b;
        m_matching.ofSecond[b] = a;
        m_fresh.push_back(a);
    }

    /// A key of 0 leaves a node out.
    template <typename Key>
    void pairByKey(const Key& key)
    {
        const auto keyed = [&](const Fingerprints& side, const Table<NodeId, NodeId>& partners) {
            Keyed list;
            for (const NodeId id : partners.ids()) {
                if (const Hash hash = partners[id] ? 0 : key(side, id)) {
                    list.emplace_back(hash, id);
                }
            }
            return list;
        };
        for (const auto& [a, b] : uniquePairs(keyed(m_a, m_matching.ofFirst), keyed(m_b, m_matching.ofSecond))) {
            pair(a, b);
        }
    }

    template <typename Key>
    void pairUnique(const Key& key)
    {
        pairByKey([&](const Fingerprints& side, NodeId id) -> Hash { return key(side[id]); });
    }

    template <typename Key>
    void pairEnds(Role role, const Key& key)
    {
        pairByKey([&](const Fingerprints& side, NodeId id) -> Hash {
            const SkeletonNode& node = side.skeleton.nodes[id];
            return node.role == role ? key(side.skeleton.endpointOf(node), node) : 0;
        });
    }

    /// Where a layer was added to equal ones, the two ends of the model both claim the others. This leaves one seam.
    void pairAllAbove(Depth depth)
    {
        for (std::size_t next = 0; next < m_fresh.size(); ++next) {
            const NodeId a = m_fresh[next];
            const NodeId b = m_matching.ofFirst[a];
            const std::span<const Link> x = m_a.producers[a];
            const std::span<const Link> y = m_b.producers[b];
            for (std::size_t i = 0; m_a[a].above[depth] == m_b[b].above[depth] && i < std::min(x.size(), y.size());
                 ++i) {
                if (x[i].label == y[i].label && areFree(x[i].node, y[i].node)) {
                    pair(x[i].node, y[i].node);
                }
            }
        }
    }

    struct Agreement {
        int shared = 0;
        /// Both have a matched neighbour that the other lacks.
        int conflicts = 0;
    };

    void addAgreement(std::span<const Link> a, std::span<const Link> b, Agreement& agreement) const
    {
        if (a.size() > mostTried || b.size() > mostTried) {
            return;
        }
        const auto isShared = [&](const Link& x) {
            return std::ranges::count(b, Link{m_matching.ofFirst[x.node], x.label}) > 0;
        };
        const auto countMatched = [](std::span<const Link> links, const Table<NodeId, NodeId>& partners) {
            return static_cast<int>(std::ranges::count_if(links, [&](const Link& x) { return !!partners[x.node]; }));
        };
        const auto shared = static_cast<int>(std::ranges::count_if(a, isShared));
        const int matched = std::min(countMatched(a, m_matching.ofFirst), countMatched(b, m_matching.ofSecond));
        agreement.shared += shared;
        agreement.conflicts += std::max(matched - shared, 0);
    }

    Candidate judge(NodeId a, NodeId b) const
    {
        const Fingerprint& x = m_a[a];
        const Fingerprint& y = m_b[b];
        Agreement agreement;
        addAgreement(m_a.producers[a], m_b.producers[b], agreement);
        addAgreement(m_a.readers[a], m_b.readers[b], agreement);
        const bool hasSameContents = x.own[byContents] == y.own[byContents];
        int score = 4 * (agreement.shared - agreement.conflicts);
        score += (x.own[bySettings] == y.own[bySettings] ? 5 : 0) + (hasSameContents && x.hasContents ? 5 : 0);
        score += (x.adjacent == y.adjacent ? 2 : 0) + (x.nearby == y.nearby ? 2 : 0) + (x.place == y.place ? 6 : 0);
        for (std::size_t depth = 0; depth < depthCount; ++depth) {
            score += (x.above[depth] == y.above[depth] ? 1 : 0) + (x.below[depth] == y.below[depth] ? 1 : 0);
        }
        Trust trust = Trust::Best;
        if (x.nearby == y.nearby && agreement.conflicts == 0) {
            trust = hasSameContents ? Trust::SameContents : Trust::SameSurroundings;
        }
        return {trust, score, a, b};
    }

    void proposeEachWithEach(std::span<const Link> a, std::span<const Link> b)
    {
        std::vector<Candidate> group;
        for (const Link& x : a) {
            for (const Link& y : b) {
                if (m_a[x.node].own[byKind] == m_b[y.node].own[byKind]) {
                    group.push_back(judge(x.node, y.node));
                    group.back().score += x.label == y.label ? 2 : 0;
                }
            }
        }
        for (Candidate candidate : group) {
            const auto isRival = [&](const Candidate& other) {
                return (other.a == candidate.a) != (other.b == candidate.b) && other.score >= candidate.score;
            };
            candidate.trust = std::ranges::any_of(group, isRival) ? Trust::Tied : candidate.trust;
            m_candidates.push(candidate);
        }
    }

    void proposeByKeys(std::span<const Link> a, std::span<const Link> b)
    {
        for (const Depth depth : {byContents, byKind}) {
            const auto keyed = [&](const Fingerprints& side, std::span<const Link> links) {
                Keyed list;
                for (const Link& link : links) {
                    list.emplace_back(mixed(link.label, side[link.node].own[depth]), link.node);
                }
                return list;
            };
            for (const auto& [x, y] : uniquePairs(keyed(m_a, a), keyed(m_b, b))) {
                m_candidates.push(judge(x, y));
            }
        }
    }

    void propose(std::span<const Link> a, std::span<const Link> b)
    {
        std::vector<Link> freeOfA;
        std::vector<Link> freeOfB;
        std::ranges::copy_if(a, std::back_inserter(freeOfA),
                             [&](const Link& x) { return !m_matching.ofFirst[x.node]; });
        std::ranges::copy_if(b, std::back_inserter(freeOfB),
                             [&](const Link& y) { return !m_matching.ofSecond[y.node]; });
        if (freeOfA.size() <= mostTried && freeOfB.size() <= mostTried) {
            proposeEachWithEach(freeOfA, freeOfB);
        } else {
            proposeByKeys(freeOfA, freeOfB);
        }
    }

    void spread(Trust least)
    {
        while (true) {
            for (const NodeId a : std::exchange(m_fresh, {})) {
                propose(m_a.producers[a], m_b.producers[m_matching.ofFirst[a]]);
                propose(m_a.readers[a], m_b.readers[m_matching.ofFirst[a]]);
            }
            if (m_candidates.empty() || m_candidates.top().trust < least) {
                return;
            }
            const Candidate best = m_candidates.top();
            m_candidates.pop();
            if (!areFree(best.a, best.b)) {
                continue;
            }
            // Pairs that were made since it was proposed may speak against it.
            if (const Candidate now = judge(best.a, best.b); now.trust < best.trust) {
                m_candidates.push(now);
            } else {
                pair(best.a, best.b);
            }
        }
    }

    /// Pairs free nodes of one kind that lie at the same place between the pairs that there are.
    void align(Trust least)
    {
        const auto isFree = [](NodeId partner) { return !partner; };
        if (std::ranges::none_of(m_matching.ofFirst, isFree) || std::ranges::none_of(m_matching.ofSecond, isFree)) {
            return;
        }
        std::vector<Hash> a;
        std::vector<Hash> b;
        for (const NodeId id : m_a.order) {
            a.push_back(m_matching.ofFirst[id] ? id.get() : mixed(m_a[id].own[byKind], m_a[id].place));
        }
        for (const NodeId id : m_b.order) {
            b.push_back(m_matching.ofSecond[id] ? m_matching.ofSecond[id].get()
                                                : mixed(m_b[id].own[byKind], m_b[id].place));
        }
        for (const auto& [i, j] : commonSubsequence(a, b)) {
            if (areFree(m_a.order[i], m_b.order[j]) && judge(m_a.order[i], m_b.order[j]).trust >= least) {
                pair(m_a.order[i], m_b.order[j]);
                spread(std::max(least, Trust::Best));
            }
        }
    }

    const Fingerprints& m_a;
    const Fingerprints& m_b;
    Matching m_matching;
    /// The nodes of the first whose neighbours have not been looked at since they were paired.
    std::vector<NodeId> m_fresh;
    std::priority_queue<Candidate> m_candidates;
};

} // namespace

Matching match(const Fingerprints& first, const Fingerprints& second)
{
    return Matcher(first, second).run();
}

} // namespace shears::compare
