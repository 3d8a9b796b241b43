#include "core/analysis/matching/skeleton.h"

#include "core/base/words.h"
#include "core/tensor/dims.h"

#include "core/base/positions.h"
#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

namespace shears::compare {
namespace {

constexpr std::string_view ownerPort = "owner";
constexpr std::string_view outsidePort = phrase("the value from outside");
constexpr std::array<std::string_view, 2> armPorts{phrase("the result of its block"),
                                                   phrase("the result of its second block")};

/// Legacy passes these a list of scalars, which PIR stacks first.
constexpr auto sizePorts =
    std::to_array<std::string_view>({"shape", "starts", "ends", "strides", "repeats", "sections", "axis"});

class Builder {
public:
    explicit Builder(Skeleton& skeleton)
        : m_skeleton(skeleton),
          m_program(skeleton.program),
          m_flow(skeleton.flow),
          m_isAcross(skeleton.isAcrossFormats),
          m_sources(m_program.values.size()),
          m_isDeferred(m_program.values.size(), false),
          m_places(m_program.blocks.size())
    {
    }

    void build()
    {
        intern({});
        m_skeleton.nodes.reserve(m_program.ops.size());
        for (std::uint32_t position = 0; const Endpoint& input : m_program.inputs) {
            add({.role = Role::Input,
                 .kind = phrase("input"),
                 .op = input.op,
                 .position = position++,
                 .results = {{0, input.value}}},
                topBlock);
        }
        for (std::uint32_t roots = 0; const BlockId block : m_program.blocks.ids()) {
            if (!m_program.blocks[block].owner) {
                m_places[block] = {NodeId(), roots++, true};
                addOps(block);
            }
        }
        for (std::uint32_t position = 0; const Endpoint& output : m_program.outputs) {
            SkeletonNode node{
                .role = Role::Output, .kind = phrase("output"), .op = listedOr(output.op, {}), .position = position++};
            connect(node, phrase("the output"), output.value);
            add(std::move(node), topBlock);
        }
        for (const OpId id : m_program.ops.ids()) {
            // With no reader to belong to, a literal is an op like any other.
            if (!m_isAcross && m_skeleton.literals[id] && !m_skeleton.isRead[m_program.ops[id].outputs.front().value]) {
                addPlain(id);
            }
        }
    }

private:
    struct Place {
        NodeId owner;
        std::uint32_t arm = 0;
        bool isEntered = false;
    };

    NodeId add(SkeletonNode node, BlockId block)
    {
        const NodeId id(m_skeleton.nodes.size());
        node.owner = m_places[block].owner;
        node.arm = m_places[block].arm;
        for (const Spelling::Written& result : node.results) {
            m_sources[result.value] = {Source::Kind::Node, id, result.label, result.value};
        }
        return m_skeleton.nodes.add(std::move(node));
    }

    /// Only an op that the file lists can be reported.
    OpId listedOr(OpId op, OpId other) const { return op && !m_program.ops[op].isImplied ? op : other; }

    SettingsId intern(Settings settings)
    {
        Hash hash = 0;
        for (const Attribute& attribute : settings) {
            hash = mixed(hash, hashOf(attribute));
        }
        SettingsId& id = m_settingsByHash[hash];
        id = id ? id : m_skeleton.settings.add(std::move(settings));
        return id;
    }

    Source resolve(ValueId value)
    {
        if (!value) {
            return {};
        }
        if (m_isDeferred[value]) {
            m_isDeferred[value] = false;
            addPlain(m_program.values[value].writer);
        }
        const bool isWeight = m_program.values[value].origin == Origin::Weight;
        return isWeight ? Source{.kind = Source::Kind::Weight, .value = value} : m_sources[value];
    }

    /// Returns null if no op writes the value.
    const Op* writerOf(ValueId value) const
    {
        const OpId writer = value ? m_program.values[value].writer : OpId();
        return writer ? &m_program.ops[writer] : nullptr;
    }

    /// Returns what the value's writer reads, if that is of this type and reads one value.
    ValueId operandOf(ValueId value, std::string_view type) const
    {
        const Op* writer = writerOf(value);
        const bool fits = writer != nullptr && writer->type == type && writer->inputs.size() == 1;
        return fits ? writer->inputs.front().value : ValueId();
    }

    /// Returns the items of a list that an op packs, or else the value itself.
    std::vector<ValueId> itemsOf(ValueId value) const
    {
        const Op* writer = writerOf(value);
        if (writer == nullptr || writer->definition->behaviour != Behaviour::Packs) {
            return {value};
        }
        const auto items = m_program.operands[m_program.values[value].writer];
        return {items.begin(), items.end()};
    }

    void connect(SkeletonNode& node, std::string_view port, const Source& source)
    {
        const bool continues = !node.operands.empty() && node.operands.back().port == port;
        node.operands.push_back({port, continues ? node.operands.back().item + 1 : 0, source});
        if (source.value) {
            m_skeleton.isRead[source.value] = true;
        }
    }

    void connect(SkeletonNode& node, std::string_view port, ValueId value)
    {
        const Op* writer = writerOf(value);
        const bool unstacks =
            m_isAcross && writer != nullptr && writer->type == "stack" && std::ranges::count(sizePorts, port) > 0;
        const auto parts =
            unstacks ? m_program.operands[m_program.values[value].writer] : std::span(&std::as_const(value), 1);
        for (const ValueId part : parts) {
            for (const ValueId item : itemsOf(part)) {
                connect(node, port, resolve(item));
            }
        }
    }

    // This and addOwner() call one another as deep as blocks are nested, which the readers limit.
    void addOps(BlockId block)
    {
        for (const OpId id : m_program.blocks[block].ops) {
            const Op& op = m_program.ops[id];
            if (op.kind != OpKind::Compute || m_flow.definition(id).behaviour == Behaviour::Packs) {
                continue;
            }
            if (!op.blocks.empty()) {
                addOwner(id);
            } else if (!unpack(id) && !addLiteral(id) && !(m_isAcross && leaveOut(id))) {
                addPlain(id);
            }
        }
    }

    /// The items that PIR takes out of a list count as results of the op that made the list.
    bool unpack(OpId id)
    {
        const Op& op = m_program.ops[id];
        if (!m_flow.definition(id).has(Trait::Unpacks) || op.inputs.size() != 1) {
            return false;
        }
        const Source list = resolve(op.inputs.front().value);
        const std::vector<ValueId> items = itemsOf(op.inputs.front().value);
        for (Label i = 0; i < op.outputs.size(); ++i) {
            const ValueId value = op.outputs[i].value;
            if (value && list.node) {
                auto& results = m_skeleton.nodes[list.node].results;
                if (i == 0) {
                    std::erase_if(results, [&](const Spelling::Written& result) { return result.value == list.value; });
                }
                results.push_back({list.label + i, value});
                m_sources[value] = {Source::Kind::Node, list.node, list.label + i, value};
            } else if (value && i < items.size()) {
                m_sources[value] = resolve(items[i]);
            }
        }
        return true;
    }

    bool addLiteral(OpId id)
    {
        const Op& op = m_program.ops[id];
        const OpDefinition& definition = m_flow.definition(id);
        const ValueId value = op.outputs.size() == 1 ? op.outputs.front().value : ValueId();
        if (definition.behaviour != Behaviour::Constant || !value) {
            return false;
        }
        // PIR's `assign_value_` overwrites all of its operand.
        const bool readsNothing = m_program.operands[id].empty() || (m_isAcross && definition.pir == "assign_value");
        // Legacy makes its arrays without an op.
        if (readsNothing && (!m_isAcross || definition.pir != "create_array")) {
            m_skeleton.literals[id] = intern(m_isAcross ? contentsOf(id) : settingsOf(m_program.attributes(id)));
            m_sources[value] = {.kind = Source::Kind::Literal, .value = value};
        }
        return readsNothing;
    }

    /// Returns a literal's `value`, and its `shape` where the value does not tell that.
    Settings contentsOf(OpId id) const
    {
        const std::vector<Attribute> attributes = spellInSharedTerms(m_program, m_flow, id).attributes;
        const Attribute* given = findAttribute(attributes, "values");
        given = given != nullptr ? given : findAttribute(attributes, "value");
        if (given == nullptr) {
            return settingsOf(attributes);
        }
        std::vector<Attribute> contents{{.name = "value", .items = given->items}};
        const Dims dims = dimsOf(m_program.typeOf(m_program.ops[id].outputs.front().value).shape.value_or(Shape()));
        constexpr std::int64_t mostRepeats = 16;
        if (dims.size() == 1 && given->items.size() == 1 && dims.front() > 0 && dims.front() <= mostRepeats) {
            contents.front().items.assign(static_cast<std::size_t>(dims.front()), given->items.front());
        } else if (dims.size() > 1 || (dims.size() == 1 && dims.front() != std::ssize(given->items))) {
            contents.push_back({.name = "shape", .items = {dims.begin(), dims.end()}});
        }
        normalise("", {}, contents);
        return settingsOf(std::move(contents));
    }

    bool isCopy(OpId id, ValueId from, ValueId to) const
    {
        const OpDefinition& definition = m_flow.definition(id);
        if (definition.pir == "cast") {
            const DType dtype = m_program.typeOf(from).dtype;
            return dtype != DType::Unknown && dtype == m_program.typeOf(to).dtype;
        }
        if (definition.pir == "reshape" || definition.pir == "slice") {
            // Older runtimes need an axis on every scalar.
            const auto isScalar = [](const Type& type) {
                return type.kind == TypeKind::Tensor && type.shape && padded(dimsOf(*type.shape), 1) == Dims{1};
            };
            return isScalar(m_program.typeOf(from)) && isScalar(m_program.typeOf(to));
        }
        if (definition.pir != "scale") {
            return definition.has(Trait::Forwards);
        }
        // Some exporters scale each output by 1.
        const std::vector<Attribute> attributes = m_program.attributes(id);
        const auto operands = m_program.operands[id];
        const Source factor = operands.size() > 1 ? m_sources[operands[operands[0] == from ? 1 : 0]] : Source();
        const Attribute* scale = factor.kind == Source::Kind::Literal
                                     ? findAttribute(m_skeleton.settingsOfLiteral(factor), "value")
                                     : findAttribute(attributes, operands.size() > 1 ? "" : "scale");
        const Attribute* bias = findAttribute(attributes, "bias");
        return scale != nullptr && bias != nullptr && haveSameValue(*scale, {.items = {1.0}}) &&
               haveSameValue(*bias, {.items = {0.0}});
    }

    /// Deals with an op that the other format may do without.
    bool leaveOut(OpId id)
    {
        const Op& op = m_program.ops[id];
        const auto operands = m_program.operands[id];
        const auto isScrap = [](const Output& output) { return output.slot == "XShape"; };
        const bool hasOne = !op.outputs.empty() && std::all_of(op.outputs.begin() + 1, op.outputs.end(), isScrap);
        const ValueId result = hasOne ? op.outputs.front().value : ValueId();
        if (!result || operands.empty()) {
            return false;
        }
        if (m_program.values[result].writer != id) {
            return m_flow.definition(id).behaviour == Behaviour::Copies;
        }
        // Legacy lists its slots in the order of the alphabet.
        const auto main = std::ranges::find_if(
            op.inputs, [](const Input& input) { return input.slot == "X" || input.slot == "Input"; });
        if (const ValueId operand = main != op.inputs.end() && main->value ? main->value : operands.front();
            isCopy(id, operand, result)) {
            m_sources[result] = resolve(operand);
            return true;
        }
        if (m_flow.definition(id).has(Trait::Selects)) {
            return joinArms(id);
        }
        if ((op.type != "stack" && op.type != "logical_not" && op.type != "cast") || m_flow.readers(result).empty()) {
            return false;
        }
        // These become nodes once a node reads them. Their own operands do so now, which keeps the recursion shallow.
        for (const ValueId operand : operands) {
            std::ranges::for_each(itemsOf(operand), [this](ValueId item) { resolve(item); });
        }
        m_isDeferred[result] = true;
        return true;
    }

    NodeId addPlain(OpId id)
    {
        const Op& op = m_program.ops[id];
        Spelling spelling = (m_isAcross ? spellInSharedTerms : spellAsWritten)(m_program, m_flow, id);
        SkeletonNode node{.kind = m_isAcross ? sharedKind(op, m_flow.definition(id)) : op.type,
                          .op = id,
                          .results = std::move(spelling.results)};
        for (Spelling::Read& read : spelling.reads) {
            connect(node, *m_skeleton.portNames.insert(std::move(read.port)).first, read.value);
        }
        if (m_isAcross) {
            const ValueId first = spelling.reads.empty() ? ValueId() : spelling.reads.front().value;
            const std::vector<ValueId> items = itemsOf(first);
            const ValueId tensor = items.empty() ? first : items.front();
            foldLiterals(node, spelling.attributes);
            normalise(node.kind, tensor ? dimsOf(m_program.typeOf(tensor).shape.value_or(Shape())) : Dims(),
                      spelling.attributes);
        }
        node.settings = intern(settingsOf(std::move(spelling.attributes)));
        return add(std::move(node), op.block);
    }

    /// A port that gets only plain literals becomes an attribute. Any other hides the attribute of its name.
    void foldLiterals(SkeletonNode& node, std::vector<Attribute>& attributes) const
    {
        const auto isPlainLiteral = [this](const Operand& operand) {
            if (operand.source.kind != Source::Kind::Literal) {
                return false;
            }
            const Settings& contents = m_skeleton.settingsOfLiteral(operand.source);
            return contents.empty() || (contents.size() == 1 && contents.front().name == "value");
        };
        const bool hasKnownPorts = m_flow.definition(node.op).shapeRule != nullptr;
        std::vector<Operand> kept;
        for (auto first = node.operands.begin(), end = first; first != node.operands.end(); first = end) {
            end = std::find_if(first + 1, node.operands.end(), [](const Operand& next) { return next.item == 0; });
            const bool folds = hasKnownPorts && std::all_of(first, end, isPlainLiteral);
            Attribute folded{.name = std::string(first->port)};
            for (const Operand& operand : std::span(first, end)) {
                if (!folds) {
                    kept.push_back(operand);
                } else if (const Settings& contents = m_skeleton.settingsOfLiteral(operand.source); !contents.empty()) {
                    std::ranges::copy(contents.front().items, std::back_inserter(folded.items));
                }
            }
            // The element type counts where the other model has a constant there too, and not a mere attribute.
            const DType dtype = folds ? m_program.typeOf(first->source.value).dtype : DType::Unknown;
            if (dtype != DType::Unknown) {
                attributes.push_back({.name = folded.name + ".dtype",
                                      .items = {std::string(isIndex(dtype) ? "integer" : nameOf(dtype))}});
            }
            std::erase_if(attributes, [&](const Attribute& attribute) { return attribute.name == folded.name; });
            attributes.push_back(std::move(folded));
        }
        node.operands = std::move(kept);
    }

    SkeletonNode jointOf(std::string_view kind, NodeId head, OpId op)
    {
        SkeletonNode joint{.role = Role::Joint, .kind = kind, .op = op};
        connect(joint, ownerPort, Source{.kind = Source::Kind::Node, .node = head});
        return joint;
    }

    /// Legacy has an op for each arm of a branch, the second on the negated condition. They share a node.
    Place placeOfBranch(OpId id)
    {
        const Op& op = m_program.ops[id];
        const auto operands = m_program.operands[id];
        if (!m_isAcross || op.control != Control::Branch || op.blocks.size() != 1 || operands.size() != 1) {
            return {addPlain(id), 0};
        }
        const ValueId negated = operandOf(operands.front(), "logical_not");
        if (const auto first = m_branches.find({op.block, negated}); negated && first != m_branches.end()) {
            return {first->second, 1};
        }
        return {m_branches[{op.block, operands.front()}] = addPlain(id), 0};
    }

    /// Legacy picks the result of a branch by the condition, cast to an index.
    bool joinArms(OpId id)
    {
        const Op& op = m_program.ops[id];
        const auto mask = std::ranges::find(op.inputs, "Mask", &Input::slot);
        if (op.inputs.size() != 3 || mask == op.inputs.end()) {
            return false;
        }
        const auto head = m_branches.find({op.block, operandOf(mask->value, "cast")});
        if (head == m_branches.end()) {
            return false;
        }
        SkeletonNode joint = jointOf("result", head->second, m_skeleton.nodes[head->second].op);
        std::size_t arm = 0;
        for (auto input = op.inputs.rbegin(); input != op.inputs.rend(); ++input) {
            if (input->slot != "Mask" && arm < armPorts.size()) {
                connect(joint, armPorts[arm++], input->value);
            }
        }
        joint.results = {{0, op.outputs.front().value}};
        add(std::move(joint), op.block);
        return true;
    }

    void addOwner(OpId id)
    {
        const Op& op = m_program.ops[id];
        const Place first = placeOfBranch(id);
        std::vector<BlockId> blocks = op.blocks;
        // A file may list the arms of a branch in either order.
        if (op.control == Control::Branch && blocks.size() == 2) {
            blocks = {armFor(m_program, id, true), armFor(m_program, id, false)};
        }
        for (std::uint32_t arm = first.arm; const BlockId block : blocks) {
            if (m_program.blocks[block].owner == id && !m_places[block].isEntered) {
                m_places[block] = {first.owner, arm++, true};
                addArguments(block);
                addOps(block);
                addIterations(block);
            }
        }
        for (const Output& output : op.outputs) {
            const bool isNew = output.value && m_program.values[output.value].writer == id;
            const bool isListed = !m_isAcross && output.write == Write::Whole && output.slot.empty();
            if (isNew && m_sources[output.value].kind == Source::Kind::Unset && (isListed || isUsed(output.value))) {
                addResult(id, first.owner, output);
            }
        }
    }

    bool isUsed(ValueId value) const
    {
        return !m_flow.readers(value).empty() || m_program.variableOf(value).isPersistent || m_outputs.contains(value);
    }

    /// Values are numbered in the order in which they arise, so what an argument starts as has a lower number.
    bool isInitial(ValueId source, ValueId argument) const
    {
        return source < argument && m_program.values[source].block != m_program.values[argument].block;
    }

    void addArguments(BlockId block)
    {
        const NodeId head = m_places[block].owner;
        const OpId owner = m_program.blocks[block].owner;
        for (const ValueId argument : m_program.blocks[block].arguments) {
            const auto sources = m_program.sources[argument];
            if (m_program.ops[owner].control == Control::Loop && sources.size() == 1 &&
                isInitial(sources.front(), argument)) {
                // No iteration changes this argument, so it is the value from outside.
                m_sources[argument] = resolve(sources.front());
            } else if (!m_flow.readers(argument).empty()) {
                SkeletonNode joint = jointOf("argument", head, owner);
                if (!sources.empty() && isInitial(sources.front(), argument)) {
                    connect(joint, outsidePort, sources.front());
                }
                joint.results = {{0, argument}};
                add(std::move(joint), block);
            }
        }
    }

    /// Adds what a block hands to its next iteration or to its owner, other than the owner's results.
    void addIterations(BlockId block)
    {
        const Block& body = m_program.blocks[block];
        const OpId yield = m_program.yieldOf(block);
        const OpId shown = listedOr(yield, body.owner);
        std::unordered_set<ValueId> handedOn;
        for (const ValueId argument : body.arguments) {
            const auto sources = m_program.sources[argument];
            if (sources.empty() || m_sources[argument].value != argument) {
                handedOn.insert(argument);
                continue;
            }
            SkeletonNode joint{.role = Role::Joint, .kind = "turn", .op = shown};
            connect(joint, phrase("the loop's state"), argument);
            for (const ValueId source : sources.subspan(isInitial(sources.front(), argument) ? 1 : 0)) {
                connect(joint, armPorts.front(), source);
                handedOn.insert(source);
            }
            add(std::move(joint), block);
        }
        for (const Output& output : m_program.ops[body.owner].outputs) {
            const auto sources = output.value ? m_program.sources[output.value] : std::span<const ValueId>();
            handedOn.insert(sources.begin(), sources.end());
        }
        SkeletonNode rest = jointOf("end", m_places[block].owner, shown);
        const bool isLoop = m_program.ops[body.owner].control == Control::Loop;
        if (body.condition) {
            connect(rest, "condition", body.condition);
        }
        for (std::size_t i = 0; yield && i < m_program.ops[yield].inputs.size(); ++i) {
            const ValueId value = m_program.ops[yield].inputs[i].value;
            if (isLoop && i == 0) {
                connect(rest, "condition", value);
            } else if (value && !handedOn.contains(value)) {
                connect(rest, armPorts.front(), value);
            }
        }
        if (rest.operands.size() > 1) {
            add(std::move(rest), block);
        }
    }

    /// Returns the port that each source of an owner's result arrives at.
    std::multimap<std::string_view, Source> sourcesOf(OpId id, const Output& output)
    {
        const bool yieldsArms = m_program.ops[id].control == Control::Branch && output.write == Write::Whole;
        std::multimap<std::string_view, Source> sources;
        for (std::size_t position = 0; const ValueId value : m_program.sources[output.value]) {
            const BlockId block = m_program.values[value].block;
            const std::vector<BlockId>& arms = m_program.ops[id].blocks;
            const std::size_t listed = arms.size() == 2 && position < 2 ? m_places[arms[position]].arm : position;
            const std::size_t arm = m_program.blocks[block].owner == id ? m_places[block].arm : listed;
            const bool isArm = yieldsArms || m_program.blocks[block].owner == id;
            if (const Source source = resolve(value); source.kind != Source::Kind::Unset) {
                sources.emplace(isArm ? armPorts[std::min<std::size_t>(arm, 1)] : outsidePort, source);
            }
            ++position;
        }
        return sources;
    }

    void addResult(OpId id, NodeId head, const Output& output)
    {
        const Op& op = m_program.ops[id];
        auto sources = sourcesOf(id, output);
        if (m_isAcross && op.control == Control::Branch && sources.size() == 2 && sources.contains(outsidePort)) {
            // What an arm leaves alone is what the other arm gives.
            auto untouched = sources.extract(outsidePort);
            untouched.key() = armPorts[sources.contains(armPorts.front()) ? 1 : 0];
            sources.insert(std::move(untouched));
        }
        const auto isFirst = [&](const auto& entry) {
            const Source& first = sources.begin()->second;
            return entry.second.kind == first.kind && entry.second.value == first.value;
        };
        const bool isPlain =
            op.control == Control::Loop ? sources.size() > 1 : op.control == Control::Branch && m_isAcross;
        if (isPlain && !sources.empty() && std::ranges::all_of(sources, isFirst)) {
            m_sources[output.value] = sources.begin()->second;
            return;
        }
        const OpId yield = op.blocks.size() == 1 ? m_program.yieldOf(op.blocks.front()) : OpId();
        SkeletonNode joint = jointOf("result", head, listedOr(yield, id));
        for (const auto& [port, source] : sources) {
            connect(joint, port, source);
        }
        joint.results = {{0, output.value}};
        add(std::move(joint), op.block);
    }

    Skeleton& m_skeleton;
    const Program& m_program;
    const DataFlow& m_flow;
    bool m_isAcross;
    Table<ValueId, Source> m_sources;
    Positions<ValueId> m_outputs = positionsBy(m_program.outputs, &Endpoint::value);
    Table<ValueId, bool> m_isDeferred;
    Table<BlockId, Place> m_places;
    std::unordered_map<Hash, SettingsId> m_settingsByHash;
    /// This holds the latest branch of each block on each condition, so that its other arm can find it.
    std::map<std::pair<BlockId, ValueId>, NodeId> m_branches;
};

} // namespace

Skeleton::Skeleton(const Program& program, const DataFlow& flow, bool isAcrossFormats)
    : program(program),
      flow(flow),
      isAcrossFormats(isAcrossFormats),
      literals(program.ops.size()),
      isRead(program.values.size(), false)
{
    Builder(*this).build();
}

const Settings& Skeleton::settingsOfLiteral(const Source& literal) const
{
    return settings[literals[program.values[literal.value].writer]];
}

const Endpoint& Skeleton::endpointOf(const SkeletonNode& node) const
{
    return (node.role == Role::Input ? program.inputs : program.outputs)[node.position];
}

} // namespace shears::compare
