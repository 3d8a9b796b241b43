#include "core/analysis/matching/wiring.h"

#include "core/base/text.h"
#include "core/program/names.h"

#include <algorithm>
#include <map>
#include <ranges>

namespace shears::compare {
namespace {

using Operands = std::vector<Source>;
/// Each port has its operands in the first model and in the second.
using Ports = std::map<std::string_view, std::pair<Operands, Operands>>;

/// What an operand is computed from, by way of nodes that have no counterpart.
struct Origins {
    std::vector<Source> sources;
    bool passesOp = false;
    bool isWhole = true;
};

Origins originsOf(const Skeleton& skeleton, const Table<NodeId, NodeId>& partners, const Source& operand)
{
    constexpr std::size_t mostSteps = 64;
    Origins origins;
    std::vector<NodeId> passed;
    std::vector<Source> pending{operand};
    for (std::size_t next = 0; next < pending.size(); ++next) {
        const Source source = pending[next];
        if (!source.node || partners[source.node]) {
            origins.sources.push_back(source);
        } else if (std::ranges::count(passed, source.node) == 0) {
            const SkeletonNode& node = skeleton.nodes[passed.emplace_back(source.node)];
            origins.passesOp = origins.passesOp || node.role != Role::Joint;
            if (pending.size() + node.operands.size() > mostSteps) {
                origins.isWhole = false;
                break;
            }
            std::ranges::transform(node.operands, std::back_inserter(pending), &Operand::source);
        }
    }
    return origins;
}

std::string sourceText(const Skeleton& skeleton, const Source& source)
{
    const Program& program = skeleton.program;
    if (source.kind == Source::Kind::Unset) {
        return say("nothing");
    }
    const OpId writer = source.node ? skeleton.nodes[source.node].op : program.values[source.value].writer;
    if (!source.value) {
        return describe(program, writer);
    }
    const std::string name = quote(labelOf(program, source.value));
    return writer && isCounted(program.ops[writer]) ? say("{} of {}", name, describe(program, writer)) : name;
}

/// A slot keeps its name; only the ports that Shears describes itself are words.
std::string portText(std::string_view port)
{
    return printable(port.find(' ') == std::string_view::npos ? std::string(port) : translated(port));
}

std::string listText(const Skeleton& skeleton, const Operands& operands)
{
    return operands.size() > 1 ? counted(operands.size(), "tensor")
                               : sourceText(skeleton, operands.empty() ? Source() : operands.front());
}

class WiringComparer {
public:
    WiringComparer(const Skeleton& a, const Skeleton& b, const Matching& matching)
        : m_a(a), m_b(b), m_matching(matching)
    {
    }

    Wiring run(const SkeletonNode& a, const SkeletonNode& b)
    {
        Ports ports;
        for (const Operand& operand : a.operands) {
            ports[operand.port].first.push_back(operand.source);
        }
        for (const Operand& operand : b.operands) {
            ports[operand.port].second.push_back(operand.source);
        }
        if (m_a.isAcrossFormats) {
            settleUnnamedPorts(ports, a, b);
        }
        for (const auto& [port, operands] : ports) {
            comparePort(port, operands.first, operands.second);
        }
        compareOwners(a, b);
        return std::move(m_wiring);
    }

private:
    bool correspond(const Source& a, const Source& b) const
    {
        return a.kind == b.kind && (!a.node || (m_matching.ofFirst[a.node] == b.node && a.label == b.label));
    }

    bool areAlike(const Source& a, const Source& b) const
    {
        return correspond(a, b) && (a.kind != Source::Kind::Weight ||
                                    m_a.program.typeOf(a.value).shape == m_b.program.typeOf(b.value).shape);
    }

    void accept(const Source& a, const Source& b)
    {
        if (a.kind == Source::Kind::Weight || a.kind == Source::Kind::Literal) {
            m_wiring.constants.emplace_back(a, b);
        }
    }

    /// Whether a literal of one op is an attribute of the other.
    static bool isAttribute(const Skeleton& own, const Source& literal, const Settings& attributes)
    {
        const Attribute* value =
            literal.kind == Source::Kind::Literal ? findAttribute(own.settingsOfLiteral(literal), "value") : nullptr;
        return value != nullptr &&
               std::ranges::any_of(attributes, [&](const Attribute& other) { return haveSameValue(*value, other); });
    }

    /// Where the catalogue does not know an op, its ports have other names in each format.
    void settleUnnamedPorts(Ports& ports, const SkeletonNode& a, const SkeletonNode& b)
    {
        const auto isLopsided = [](const auto& sides) { return sides.first.empty() != sides.second.empty(); };
        if (a.role != Role::Op || m_a.flow.definition(a.op).shapeRule != nullptr ||
            std::ranges::none_of(ports | std::views::values, isLopsided)) {
            return;
        }
        Operands restOfA;
        Operands restOfB;
        std::ranges::transform(b.operands, std::back_inserter(restOfB), &Operand::source);
        for (const Operand& operand : a.operands) {
            const auto found =
                std::ranges::find_if(restOfB, [&](const Source& y) { return areAlike(operand.source, y); });
            if (found == restOfB.end()) {
                restOfA.push_back(operand.source);
            } else {
                accept(operand.source, *found);
                restOfB.erase(found);
            }
        }
        std::erase_if(restOfA, [&](const Source& x) { return isAttribute(m_a, x, m_b.settings[b.settings]); });
        std::erase_if(restOfB, [&](const Source& y) { return isAttribute(m_b, y, m_a.settings[a.settings]); });
        ports = {{phrase("an operand"), {std::move(restOfA), std::move(restOfB)}}};
    }

    void comparePort(std::string_view port, const Operands& a, const Operands& b)
    {
        if (a.size() != b.size()) {
            note(portText(port), listText(m_a, a), listText(m_b, b));
            acceptConstantsInOrder(a, b);
            return;
        }
        for (std::size_t i = 0; i < a.size(); ++i) {
            if (correspond(a[i], b[i])) {
                accept(a[i], b[i]);
            } else if (!isAccountedFor(a[i], b[i])) {
                note(a.size() > 1 ? fmt::format("{}[{}]", portText(port), i) : portText(port), sourceText(m_a, a[i]),
                     sourceText(m_b, b[i]));
            }
        }
    }

    /// In two lists of different lengths, accepts the constants at either end that are still in their places.
    void acceptConstantsInOrder(const Operands& a, const Operands& b)
    {
        std::size_t left = std::min(a.size(), b.size());
        for (std::size_t i = 0; left > 0 && areAlike(a[i], b[i]); ++i, --left) {
            accept(a[i], b[i]);
        }
        for (auto x = a.rbegin(), y = b.rbegin(); left > 0 && areAlike(*x, *y); --left) {
            accept(*x++, *y++);
        }
    }

    /// An op that replaces another may go on reading its literals.
    void acceptEqualLiterals(const Operands& a, const Operands& b)
    {
        for (const Source& x : a) {
            const auto isEqual = [&](const Source& y) {
                return x.kind == Source::Kind::Literal && y.kind == x.kind &&
                       m_a.settingsOfLiteral(x) == m_b.settingsOfLiteral(y);
            };
            if (const auto y = std::ranges::find_if(b, isEqual); y != b.end()) {
                accept(x, *y);
            }
        }
    }

    /// Whether the operands differ only in the added and removed ops that they pass through.
    bool isAccountedFor(const Source& a, const Source& b)
    {
        const Origins before = originsOf(m_a, m_matching.ofFirst, a);
        const Origins after = originsOf(m_b, m_matching.ofSecond, b);
        if (!before.passesOp && !after.passesOp) {
            return false;
        }
        if (before.passesOp && after.passesOp && a.value && b.value) {
            m_wiring.replacements.emplace_back(a, b);
            acceptEqualLiterals(before.sources, after.sources);
        }
        const auto isComputed = [](const Source& source) { return source.kind == Source::Kind::Node; };
        if (std::ranges::none_of(before.sources, isComputed) || std::ranges::none_of(after.sources, isComputed)) {
            // An op was put behind a weight or a literal, or took its place.
            const auto isAlike = [&](const Source& y) { return areAlike(a, y); };
            const auto isAlikeToB = [&](const Source& x) { return areAlike(x, b); };
            if (const auto y = std::ranges::find_if(after.sources, isAlike); y != after.sources.end()) {
                accept(a, *y);
            } else if (const auto x = std::ranges::find_if(before.sources, isAlikeToB); x != before.sources.end()) {
                accept(*x, b);
            }
            return true;
        }
        return !before.isWhole || !after.isWhole || std::ranges::any_of(before.sources, [&](const Source& x) {
            return x.node && std::ranges::any_of(after.sources, [&](const Source& y) { return correspond(x, y); });
        });
    }

    void compareOwners(const SkeletonNode& a, const SkeletonNode& b)
    {
        const bool isAccounted =
            (a.owner && !m_matching.ofFirst[a.owner]) || (b.owner && !m_matching.ofSecond[b.owner]);
        const bool isSame = (a.owner ? m_matching.ofFirst[a.owner] : NodeId()) == b.owner && a.arm == b.arm;
        if (a.role == Role::Op && !isAccounted && !isSame) {
            m_wiring.differences.push_back(say("moved to another block: {} → {}", m_a.program.ops[a.op].block.get(),
                                               m_b.program.ops[b.op].block.get()));
        }
    }

    void note(const std::string& port, const std::string& before, const std::string& after)
    {
        m_wiring.differences.push_back(fmt::format("{}: {} → {}", port, before, after));
    }

    const Skeleton& m_a;
    const Skeleton& m_b;
    const Matching& m_matching;
    Wiring m_wiring;
};

} // namespace

Wiring compareWiring(const Skeleton& first, const Skeleton& second, const Matching& matching, NodeId ofFirst)
{
    return WiringComparer(first, second, matching).run(first.nodes[ofFirst], second.nodes[matching.ofFirst[ofFirst]]);
}

} // namespace shears::compare
