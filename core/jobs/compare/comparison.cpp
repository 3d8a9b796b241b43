#include "core/jobs/compare/comparison.h"

#include "core/analysis/matching/wiring.h"
#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/jobs/compare/supplements.h"
#include "core/jobs/compare/weight_contents.h"
#include "core/tensor/dims.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <future>
#include <ranges>
#include <set>

// Turns a matching of two skeletons into differences. For conv2d → relu → pool2d against conv2d → gelu → pool2d, relu
// is removed and gelu is added. pool2d is unchanged: it reads another op, but those two account for that. If the
// convolution also has another stride, that is a change of conv2d, and the new shape of pool2d's result is only a
// consequence.

namespace shears::compare {
namespace {

/// One of the two models, with all that is worked out about it.
struct Side {
    const Model& model;
    const Skeleton& skeleton;
    const Digests& digests;
    const Supplements& supplements;
    const Table<NodeId, NodeId>& partners;

    const Program& program() const { return model.program; }
    OpId writerOf(ValueId value) const { return program().values[value].writer; }
};

/// What a file leaves unsaid is no difference. Across formats, neither is what each infers in its own way: which
/// sizes are known, how wide an index is, and whether a scalar has an axis.
bool haveSameType(const Type& a, const Type& b, bool isLenient)
{
    if (isLenient && (a.kind != TypeKind::Tensor || b.kind != TypeKind::Tensor)) {
        return true;
    }
    if (a.kind != b.kind || (a.dtype != b.dtype && a.dtype != DType::Unknown && b.dtype != DType::Unknown &&
                             !(isLenient && isIndex(a.dtype) && isIndex(b.dtype)))) {
        return false;
    }
    if (!a.shape || !b.shape) {
        return true;
    }
    if (!isLenient) {
        return std::ranges::equal(*a.shape, *b.shape, {}, &Dimension::size, &Dimension::size);
    }
    return mayBeEqual(padded(dimsOf(*a.shape), 1), padded(dimsOf(*b.shape), 1));
}

std::string typeChange(const Type& a, const Type& b)
{
    const auto text = a.dtype == b.dtype && a.kind == b.kind ? briefText : fullText;
    return fmt::format("{} → {}", text(a), text(b));
}

class Differ {
public:
    Differ(const Side& a, const Side& b, const Matching& matching, const Progress& progress)
        : m_a(a),
          m_b(b),
          m_matching(matching),
          m_progress(progress),
          m_isAcross(a.skeleton.isAcrossFormats),
          m_mayBeReshaped(a.partners.size(), false),
          m_followsAddition(b.partners.size(), false)
    {
    }

    Result<Comparison> run()
    {
        for (const NodeId id : m_b.partners.ids()) {
            m_followsAddition[id] = !m_b.partners[id] || readsAny(m_b.skeleton.nodes[id], m_followsAddition);
        }
        for (const NodeId id : m_a.partners.ids()) {
            if (m_a.partners[id]) {
                SHEARS_TRY(compareNodes(id));
            } else {
                m_mayBeReshaped[id] = true;
            }
        }
        compareOrder(Role::Input);
        compareOrder(Role::Output);
        compareNames(Role::Input);
        compareNames(Role::Output);
        SHEARS_TRY(compareUnreadWeights());
        for (std::string& clause : m_a.supplements.differences({}, m_b.supplements, {})) {
            note({}, {}, Aspect::Attribute, std::move(clause));
        }
        std::ranges::copy(unmatchedOps(m_a) | std::views::keys, std::back_inserter(m_result.removed));
        listAdded();
        std::ranges::move(m_changes | std::views::values, std::back_inserter(m_result.changed));
        // With no cause in sight, a shape that differs is itself the difference.
        if (m_result.isSame()) {
            m_result.changed = std::exchange(m_result.consequences, {});
        }
        std::ranges::sort(m_result.values);
        m_result.values.erase(std::ranges::unique(m_result.values).begin(), m_result.values.end());
        return std::move(m_result);
    }

private:
    void note(OpId a, OpId b, Aspect aspect, std::string text, ValueId value = {})
    {
        value = a && b ? ValueId() : value;
        std::vector<Detail>& details = m_changes.try_emplace({a, b, value}, Change{a, b, value}).first->second.details;
        if (details.empty() || details.back().text != text) {
            details.push_back({aspect, std::move(text)});
        }
    }

    static bool readsAny(const SkeletonNode& node, const Table<NodeId, bool>& marks)
    {
        const auto isMarked = [&](const Operand& operand) { return operand.source.node && marks[operand.source.node]; };
        return (node.owner && marks[node.owner]) || std::ranges::any_of(node.operands, isMarked);
    }

    Status compareNodes(NodeId id)
    {
        const SkeletonNode& a = m_a.skeleton.nodes[id];
        const SkeletonNode& b = m_b.skeleton.nodes[m_a.partners[id]];
        bool isChanged = false;
        if (a.role == Role::Op) {
            ++m_result.matchedOps;
            isChanged =
                compareSettings(a.op, b.op, m_a.skeleton.settings[a.settings], m_b.skeleton.settings[b.settings]);
        } else if (a.role != Role::Joint) {
            compareEnds(a, b);
        }
        const Wiring wiring = compareWiring(m_a.skeleton, m_b.skeleton, m_matching, id);
        for (const std::string& difference : wiring.differences) {
            const bool isOutput = a.role == Role::Output;
            note(a.op, b.op, isOutput ? Aspect::Interface : Aspect::Wiring, difference,
                 isOutput ? m_a.skeleton.endpointOf(a).value : ValueId());
            isChanged = true;
        }
        for (const auto& [before, after] : wiring.replacements) {
            m_result.values.push_back({before.value, after.value});
            m_replaced.emplace(after.node, m_a.skeleton.nodes[before.node].op);
        }
        bool hasOtherConstants = false;
        for (const auto& [before, after] : wiring.constants) {
            if (before.kind == Source::Kind::Weight) {
                SHEARS_TRY(compareWeights(a.op, b.op, before.value, after.value));
                hasOtherConstants |= m_a.program().typeOf(before.value) != m_b.program().typeOf(after.value);
            } else {
                hasOtherConstants |= compareLiterals(before, after);
                SHEARS_TRY(compareStoredTensors(before.value, after.value));
            }
        }
        const bool follows = readsAny(a, m_mayBeReshaped) || m_followsAddition[m_a.partners[id]] || hasOtherConstants;
        // In a loop, the cause may lie further on.
        const bool isReshaped =
            compareResults(a, b, (follows || a.owner) && !m_changes.contains({a.op, b.op, ValueId()}));
        m_mayBeReshaped[id] = isChanged || follows || isReshaped;
        return {};
    }

    /// Returns whether they differ.
    bool compareSettings(OpId a, OpId b, const Settings& before, const Settings& after)
    {
        const std::string_view kind = sharedKind(m_a.program().ops[a], m_a.skeleton.flow.definition(a));
        bool differs = false;
        const auto report = [&](std::string text) {
            note(a, b, Aspect::Attribute, std::move(text));
            differs = true;
        };
        for (const Attribute& x : before) {
            const Attribute* y = findAttribute(after, x.name);
            if (y != nullptr ? !haveSameValue(x, *y) : mattersAlone(kind, x, m_isAcross)) {
                report(describeChange(&x, y));
            }
        }
        for (const Attribute& y : after) {
            if (findAttribute(before, y.name) == nullptr && mattersAlone(kind, y, m_isAcross)) {
                report(describeChange(nullptr, &y));
            }
        }
        // An attribute whose type differs has been reported already.
        if (!differs) {
            std::ranges::for_each(m_a.supplements.differences(a, m_b.supplements, b), report);
        }
        const Op& first = m_a.program().ops[a];
        const Op& second = m_b.program().ops[b];
        if (!m_isAcross && (first.type != second.type || first.domain != second.domain)) {
            const auto name = [](const Op& op) {
                return printable(fmt::format("{}{}{}", op.domain, op.domain.empty() ? "" : ".", op.type));
            };
            report(say("type: {} → {}", name(first), name(second)));
        }
        // An op of another version of its domain may mean something else with the same attributes. Once is enough to
        // say so.
        if (!m_isAcross && !first.domain.empty() && first.version != second.version &&
            m_otherOpsets.insert(first.domain).second) {
            note(a, b, Aspect::Attribute, say("the model's opset: {} → {}", first.version, second.version));
        }
        return differs;
    }

    bool compareLiterals(const Source& before, const Source& after)
    {
        const OpId a = m_a.writerOf(before.value);
        const OpId b = m_b.writerOf(after.value);
        const auto [known, isNew] = m_literalPairs.try_emplace({a, b}, false);
        if (isNew) {
            known->second =
                compareSettings(a, b, m_a.skeleton.settingsOfLiteral(before), m_b.skeleton.settingsOfLiteral(after));
            const Type first{.dtype = m_a.program().typeOf(before.value).dtype};
            const Type second{.dtype = m_b.program().typeOf(after.value).dtype};
            if (m_isAcross && !haveSameType(first, second, true)) {
                note(a, b, Aspect::Attribute, fmt::format("dtype: {} → {}", nameOf(first.dtype), nameOf(second.dtype)));
                known->second = true;
            }
            m_result.values.push_back({before.value, after.value});
        }
        return known->second;
    }

    /// The attributes of a literal may tell neither its shape nor, if it is large, its elements.
    Status compareStoredTensors(ValueId before, ValueId after)
    {
        const OpId a = m_a.writerOf(before);
        const OpId b = m_b.writerOf(after);
        return m_isAcross || m_literalPairs[{a, b}] ? Status() : compareWeights(a, b, before, after);
    }

    /// A weight that several ops read is reported at the first.
    Status compareWeights(OpId a, OpId b, ValueId before, ValueId after)
    {
        const VariableId x = m_a.program().values[before].variable;
        const VariableId y = m_b.program().values[after].variable;
        if (!m_weightPairs.emplace(x, y).second) {
            return {};
        }
        const Variable& first = m_a.program().variables[x];
        const Variable& second = m_b.program().variables[y];
        std::string text;
        if (first.type.dtype != second.type.dtype || !haveSameType(first.type, second.type, m_isAcross)) {
            text = typeChange(first.type, second.type);
        } else if (!m_a.digests.empty() && m_a.digests[x] != m_b.digests[y]) {
            const auto contents = describeContents(m_a.model, x, m_b.model, y, m_progress);
            SHEARS_TRY(contents);
            text = *contents;
        }
        if (!text.empty()) {
            const std::string noun = first.isWeight ? say("weight") : say("constant");
            note(a, b, Aspect::Weight, fmt::format("{} {}: {}", noun, quote(labelOf(first)), text), before);
        }
        return {};
    }

    /// Returns whether a type differs.
    bool compareResults(const SkeletonNode& a, const SkeletonNode& b, bool isConsequence)
    {
        const auto isRead = [this](const auto& result) -> bool { return m_a.skeleton.isRead[result.value]; };
        const bool isAnyRead = std::ranges::any_of(a.results, isRead);
        std::vector<Detail> details;
        for (std::size_t i = 0; i < a.results.size(); ++i) {
            const Spelling::Written& x = a.results[i];
            const auto y = i < b.results.size() && b.results[i].label == x.label
                               ? b.results.begin() + static_cast<std::ptrdiff_t>(i)
                               : std::ranges::find(b.results, x.label, &Spelling::Written::label);
            // What nothing reads beside the result proper is scrap for the backward pass.
            if (y == b.results.end() || (isAnyRead && !isRead(x))) {
                continue;
            }
            m_result.values.push_back({x.value, y->value});
            const Type& before = m_a.program().typeOf(x.value);
            const Type& after = m_b.program().typeOf(y->value);
            if (!haveSameType(before, after, m_isAcross && a.role != Role::Input)) {
                details.push_back(
                    {Aspect::Shape, fmt::format("{} {}: {}", a.role == Role::Input ? say("input") : say("result"),
                                                quote(labelOf(m_a.program(), x.value)), typeChange(before, after))});
            }
        }
        if (isConsequence && !details.empty()) {
            m_result.consequences.push_back({a.op, b.op, {}, details});
            return true;
        }
        for (Detail& detail : details) {
            note(a.op, b.op, detail.aspect, std::move(detail.text), a.results.front().value);
        }
        return !details.empty();
    }

    void compareEnds(const SkeletonNode& a, const SkeletonNode& b)
    {
        const Endpoint& before = m_a.skeleton.endpointOf(a);
        const Endpoint& after = m_b.skeleton.endpointOf(b);
        m_result.values.push_back({before.value, after.value});
        const int levels = m_a.program().typeOf(before.value).lodLevel;
        const int newLevels = m_b.program().typeOf(after.value).lodLevel;
        if (a.role == Role::Input && levels != newLevels && !m_isAcross) {
            note(a.op, b.op, Aspect::Shape, say("input {}: LoD level {} → {}", quote(before.name), levels, newLevels),
                 before.value);
        }
    }

    /// A program without feed and fetch ops has inputs and outputs only in that Shears infers them.
    static bool isInferred(const Side& side, const SkeletonNode& end)
    {
        return !end.op && side.program().blocks[topBlock].parameters.empty();
    }

    std::vector<std::pair<const SkeletonNode*, const SkeletonNode*>> matchedEnds(Role role) const
    {
        std::vector<std::pair<const SkeletonNode*, const SkeletonNode*>> ends;
        for (const NodeId id : m_a.partners.ids()) {
            if (m_a.skeleton.nodes[id].role == role && m_a.partners[id]) {
                ends.emplace_back(&m_a.skeleton.nodes[id], &m_b.skeleton.nodes[m_a.partners[id]]);
            }
        }
        return ends;
    }

    /// A new name is no difference, unless it was another end's: a caller who asks for that then gets the wrong tensor.
    void compareNames(Role role)
    {
        const std::vector<Endpoint>& all = role == Role::Input ? m_a.program().inputs : m_a.program().outputs;
        const Positions<std::string_view> former = positionsBy(all, &Endpoint::name);
        for (const auto& [a, b] : matchedEnds(role)) {
            const Endpoint& before = m_a.skeleton.endpointOf(*a);
            const Endpoint& after = m_b.skeleton.endpointOf(*b);
            const auto namesake = former.find(after.name);
            if (before.name == after.name) {
                continue;
            }
            if (namesake != former.end() && all[namesake->second].value != before.value) {
                note(a->op, b->op, Aspect::Interface,
                     say("{} {}: now called {}, as another was", translated(a->kind), quote(before.name),
                         quote(after.name)),
                     before.value);
            } else {
                m_result.notes.push_back(say("The {} {} is called {} in the second model.", translated(a->kind),
                                             quote(before.name), quote(after.name)));
            }
        }
    }

    /// Positions are counted among the ends that both models have, so that one more does not move all others.
    void compareOrder(Role role)
    {
        const auto ends = matchedEnds(role);
        auto positions = collect(ends, [](const auto& pair) { return pair.second->position; });
        std::ranges::sort(positions);
        for (std::size_t i = 0; const auto& [a, b] : ends) {
            if (b->position != positions[i++] && !isInferred(m_a, *a) && !isInferred(m_b, *b)) {
                const Endpoint& end = m_a.skeleton.endpointOf(*a);
                note(a->op, b->op, Aspect::Interface,
                     say("{} {}: position {} → {}", translated(a->kind), quote(end.name), a->position, b->position),
                     end.value);
            }
        }
    }

    /// Such weights have no place in the structure, so they are paired by name, unless equal contents only changed
    /// names.
    Status compareUnreadWeights()
    {
        const auto unread = [](const Side& side) {
            std::map<std::string_view, ValueId> weights;
            for (const ValueId id : side.program().values.ids()) {
                if (side.program().values[id].origin == Origin::Weight && side.skeleton.flow.readers(id).empty()) {
                    weights.emplace(side.program().variableOf(id).name, id);
                }
            }
            return weights;
        };
        const auto before = unread(m_a);
        const auto after = unread(m_b);
        if (before.size() != after.size()) {
            m_result.notes.push_back(say("The first model has {} that no op reads, and the second {}.",
                                         counted(before.size(), "weight"), after.size()));
        }
        if (m_a.digests.empty()) {
            return {};
        }
        std::multiset<Hash> contents;
        for (const auto& weight : after) {
            contents.insert(m_b.digests[m_b.program().values[weight.second].variable]);
        }
        for (const auto& [name, value] : before) {
            const Value& weight = m_a.program().values[value];
            if (const auto same = contents.find(m_a.digests[weight.variable]); same != contents.end()) {
                contents.erase(same);
            } else if (const auto namesake = after.find(name); namesake != after.end()) {
                SHEARS_TRY(compareWeights(weight.writer, m_b.writerOf(namesake->second), value, namesake->second));
            }
        }
        return {};
    }

    /// Lists the ops without a counterpart, each with a node that is it or that reads it.
    std::map<OpId, NodeId> unmatchedOps(const Side& side)
    {
        const bool isFirst = &side == &m_a;
        Table<OpId, bool> isPaired(side.program().ops.size(), false);
        for (const auto& entry : m_literalPairs) {
            isPaired[isFirst ? entry.first.first : entry.first.second] = true;
        }
        std::map<OpId, NodeId> ops;
        for (const NodeId id : side.partners.ids()) {
            const SkeletonNode& node = side.skeleton.nodes[id];
            for (const Operand& operand : node.operands) {
                // Across formats a literal may be an attribute on the other side, so one without a pair is no news.
                const bool isLiteral = operand.source.kind == Source::Kind::Literal;
                if (!m_isAcross && isLiteral && !isPaired[side.writerOf(operand.source.value)]) {
                    ops.emplace(side.writerOf(operand.source.value), id);
                }
            }
            if (side.partners[id] || node.role == Role::Joint || isInferred(side, node)) {
                continue;
            }
            if (node.op) {
                ops.emplace(node.op, id);
            } else {
                const Endpoint& end = side.skeleton.endpointOf(node);
                note({}, {}, Aspect::Interface,
                     fmt::format("{} {}: {}", translated(node.kind), quote(end.name),
                                 isFirst ? say("removed") : say("added")),
                     isFirst ? end.value : ValueId());
            }
        }
        return ops;
    }

    void listAdded()
    {
        const Table<NodeId, SkeletonNode>& nodes = m_b.skeleton.nodes;
        Table<NodeId, OpId> places(nodes.size());
        for (const NodeId id : nodes.ids()) {
            NodeId latest;
            for (const Operand& operand : nodes[id].operands) {
                const NodeId producer = operand.source.node;
                latest = producer && places[producer] && (!latest || latest < producer) ? producer : latest;
            }
            places[id] = m_b.partners[id] ? m_a.skeleton.nodes[m_b.partners[id]].op : latest ? places[latest] : OpId();
        }
        for (std::size_t i = nodes.size(); i-- > 0;) {
            for (const Operand& operand : nodes[NodeId(i)].operands) {
                if (operand.source.node && !places[operand.source.node]) {
                    places[operand.source.node] = places[NodeId(i)];
                }
            }
        }
        for (const auto& [op, node] : unmatchedOps(m_b)) {
            const auto replaced = m_replaced.find(node);
            m_result.added.push_back({op, replaced == m_replaced.end() ? places[node] : replaced->second});
        }
    }

    const Side& m_a;
    const Side& m_b;
    const Matching& m_matching;
    const Progress& m_progress;
    bool m_isAcross;
    Comparison m_result;
    std::map<std::tuple<OpId, OpId, ValueId>, Change> m_changes;
    /// For each pair of literals that was compared, whether they differ.
    std::map<std::pair<OpId, OpId>, bool> m_literalPairs;
    std::set<std::pair<VariableId, VariableId>> m_weightPairs;
    std::set<std::string_view> m_otherOpsets;
    /// The removed op that an added node takes the place of.
    std::map<NodeId, OpId> m_replaced;
    /// The nodes of the first model at or behind a difference that can change shapes.
    Table<NodeId, bool> m_mayBeReshaped;
    Table<NodeId, bool> m_followsAddition;
};

/// Says why a model's weights cannot be compared, and nothing if they can.
std::string troubleWithWeights(const Model& model)
{
    if (!model.weights.problems.empty()) {
        return model.weights.problems.front();
    }
    const bool lacksThem = !model.weights.found() && std::ranges::any_of(model.program.variables, &Variable::isWeight);
    return lacksThem ? say("No weights were found for {}.", quotePath(model.programFile)) : "";
}

Result<Digests> digestsOf(const Model& model, const Supplements& supplements, const Progress& progress)
{
    return digestWeights(model, progress).map([&](Digests&& digests) {
        for (const auto& [weight, digest] : supplements.weights()) {
            digests[weight] = digest;
        }
        return std::move(digests);
    });
}

/// Names the weights that have no digest.
std::vector<std::string> unreadable(const Model& model, const Digests& digests)
{
    std::vector<std::string> names;
    for (const ValueId id : model.program.values.ids()) {
        if (const Value& value = model.program.values[id];
            value.origin == Origin::Weight && digests[value.variable] == 0) {
            names.push_back(fmt::format("{} {}", say("weight"), quote(labelOf(model.program, id))));
        }
    }
    return names;
}

void addOfModel(Comparison& comparison, std::string clause)
{
    auto change = std::ranges::find_if(comparison.changed, &Change::isOfModel);
    if (change == comparison.changed.end()) {
        change = comparison.changed.emplace(comparison.changed.begin());
    }
    change->details.push_back({Aspect::Weight, std::move(clause)});
}

void noteSideFiles(const Model& first, const Model& second, std::vector<std::string>& notes)
{
    for (const Path& own : first.sideFiles) {
        const auto other = std::ranges::find(second.sideFiles, own.filename(), &Path::filename);
        if (other != second.sideFiles.end() && readFile(own).value_or("") != readFile(*other).value_or("")) {
            notes.push_back(say("The file {} beside the models differs.", quotePath(own.filename())));
        }
    }
}

/// Reports one of the four parts of the work as a quarter of the whole.
Progress quarter(const Progress& progress, std::uint64_t index)
{
    constexpr std::uint64_t steps = 100;
    return [&progress, index](std::uint64_t done, std::uint64_t total) {
        return !progress ||
               progress(index * steps + static_cast<std::uint64_t>(steps * shareOf(done, total)), 4 * steps);
    };
}

} // namespace

std::string_view nameOf(Aspect aspect)
{
    constexpr std::array names{"attribute", "weight", "shape", "wiring", "interface"};
    return names[static_cast<std::size_t>(aspect)];
}

std::string Change::what() const
{
    return fmt::format("{}", fmt::join(details | std::views::transform(&Detail::text), "; "));
}

std::string Comparison::summary() const
{
    const auto ofModel = std::ranges::find_if(changed, &Change::isOfModel);
    const std::size_t others = ofModel == changed.end() ? 0 : ofModel->details.size();
    const std::size_t changedOps = changed.size() - (others > 0 ? 1 : 0);
    std::vector<std::string> parts;
    for (const auto& [count, verb] :
         {std::pair(added.size(), say("added")), {removed.size(), say("removed")}, {changedOps, say("changed")}}) {
        if (count > 0) {
            parts.push_back(fmt::format("{} {}", parts.empty() ? counted(count, "op") : withThousands(count), verb));
        }
    }
    if (others > 0) {
        parts.push_back(say("{} outside the ops", counted(others, "difference")));
    }
    if (parts.empty()) {
        return comparedWeights ? say("No difference") : say("The programs are the same, and neither has weights");
    }
    return fmt::format("{}", fmt::join(parts, say(", ")));
}

Result<Comparison> compareModels(const Document& first, const Document& second, const Progress& progress)
{
    const bool isAcross = first.program().format != second.program().format;
    const auto skeletonOf = [isAcross](const Document* document) {
        return std::make_unique<Skeleton>(document->program(), document->flow(), isAcross);
    };
    auto pendingA = std::async(std::launch::async, skeletonOf, &first);
    auto pendingB = std::async(std::launch::async, skeletonOf, &second);

    const auto supplementsA = Supplements::of(first.model());
    SHEARS_TRY(supplementsA);
    const auto supplementsB = Supplements::of(second.model());
    SHEARS_TRY(supplementsB);
    std::vector<std::string> troubles{troubleWithWeights(first.model()), troubleWithWeights(second.model())};
    std::erase(troubles, "");
    const auto digestsA = troubles.empty() ? digestsOf(first.model(), *supplementsA, quarter(progress, 0)) : Digests();
    SHEARS_TRY(digestsA);
    const auto digestsB = troubles.empty() ? digestsOf(second.model(), *supplementsB, quarter(progress, 1)) : Digests();
    SHEARS_TRY(digestsB);

    const std::unique_ptr<Skeleton> a = pendingA.get();
    const std::unique_ptr<Skeleton> b = pendingB.get();
    if (!quarter(progress, 2)(0, 1)) {
        return fail("Comparing was cancelled.");
    }
    const Matching matching = match(Fingerprints(*a, *digestsA, *b), Fingerprints(*b, *digestsB, *a));
    const Progress isWanted = [&](std::uint64_t, std::uint64_t) { return quarter(progress, 3)(0, 1); };
    auto comparison = Differ({first.model(), *a, *digestsA, *supplementsA, matching.ofFirst},
                             {second.model(), *b, *digestsB, *supplementsB, matching.ofSecond}, matching, isWanted)
                          .run();
    SHEARS_TRY(comparison);
    // Equal programs must not pass for equal models while a weights file is broken.
    for (const Document* document : {&first, &second}) {
        if (comparison->isSame() && !document->model().weights.problems.empty()) {
            return fail("{}", document->model().weights.problems.front());
        }
    }
    comparison->comparedWeights = troubles.empty();
    if (troubles.size() == 1 && first.model().weights.problems.empty() && second.model().weights.problems.empty()) {
        const bool firstHasThem = troubleWithWeights(first.model()).empty();
        addOfModel(*comparison,
                   firstHasThem ? say("weights: the second model has none") : say("weights: the first model has none"));
    }
    if (!troubles.empty()) {
        comparison->warnings.push_back(
            diagnostic({"weights-not-compared"}, "{} Weights were compared by their shapes alone.", troubles.front()));
        return comparison;
    }
    for (const std::string& name : unreadable(first.model(), *digestsA)) {
        addOfModel(*comparison, say("{}: its contents cannot be read, and may differ", name));
    }
    noteSideFiles(first.model(), second.model(), comparison->notes);
    return comparison;
}

} // namespace shears::compare
