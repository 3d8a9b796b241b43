#include "core/analysis/matching/landmarks.h"

#include "core/base/group_by.h"
#include "core/base/text.h"

#include <algorithm>

namespace shears::compare {
namespace {

using Hash = std::uint64_t;

/// This is FNV-1a, which unlike std::hash is the same in every build.
Hash stableHash(std::string_view text)
{
    Hash hash = 0xcbf29ce484222325;
    for (const char byte : text) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return hash;
}

/// Mixes two hashes with the finaliser of SplitMix64.
Hash join(Hash first, Hash second)
{
    Hash hash = first * 0x9e3779b97f4a7c15 + second + 1;
    hash = (hash ^ (hash >> 30U)) * 0xbf58476d1ce4e5b9;
    hash = (hash ^ (hash >> 27U)) * 0x94d049bb133111eb;
    return hash ^ (hash >> 31U);
}

/// Calls `visit` with each input or output, and its position among those of its slot.
template <typename Entry, typename Visit>
void forEachItem(const std::vector<Entry>& entries, const Visit& visit)
{
    std::uint32_t item = 0;
    for (std::size_t i = 0; i < entries.size(); ++i) {
        item = i > 0 && entries[i - 1].slot == entries[i].slot ? item + 1 : 0;
        visit(entries[i], item);
    }
}

std::string slotText(std::string_view slot, std::uint32_t item)
{
    std::string text = printable(slot);
    std::ranges::replace(text, ' ', '_');
    return fmt::format("{}[{}]", text, item);
}

class LandmarkBuilder {
public:
    LandmarkBuilder(const Program& program, Landmarks& landmarks)
        : m_program(program),
          m_landmarks(landmarks),
          m_all(landmarks.all),
          m_resultLabels(program.values.size(), 0),
          m_isEntered(program.blocks.size(), false)
    {
    }

    void build()
    {
        m_all.reserve(m_program.ops.size());
        for (const BlockId block : m_program.blocks.ids()) {
            if (!m_program.blocks[block].owner) {
                addBlock(block, block.get());
            }
        }
        for (const ValueId value : m_program.values.ids()) {
            landmarkOf(value);
        }
        m_landmarks.operands = groupBy(m_all.size(), m_edges, &LandmarkEdge::to);
        m_landmarks.readers = groupBy(m_all.size(), m_edges, &LandmarkEdge::from);

        hashNearby(&Landmark::above, &LandmarkEdge::from, &LandmarkEdge::to);
        hashNearby(&Landmark::below, &LandmarkEdge::to, &LandmarkEdge::from);
        hashPaths();
        hashProgram();
    }

private:
    /// Adds a landmark with the edges that lead to it, whose `to` is filled in here.
    LandmarkId add(Landmark landmark, Hash place, std::vector<LandmarkEdge> edges)
    {
        const LandmarkId id(m_all.size());
        for (LandmarkEdge& edge : edges) {
            const Landmark& from = m_all[edge.from];
            const bool isInput = from.value && m_program.values[from.value].origin == Origin::Input;
            landmark.dependsOnInput |=
                from.dependsOnInput || isInput || (from.op && m_program.ops[from.op].kind == OpKind::Feed);
            landmark.depth = std::max(landmark.depth, from.depth + 1);
            edge.to = id;
            m_edges.push_back(edge);
        }
        m_seeds.add(join(stableHash(landmark.type), place));
        return m_all.add(landmark);
    }

    LandmarkId landmarkOf(ValueId value)
    {
        LandmarkId& known = m_landmarks.ofValue[value];
        if (!known) {
            const Origin origin = m_program.values[value].origin;
            const char* type = origin == Origin::Input ? "input" : origin == Origin::Weight ? "weight" : "variable";
            known = add({.type = type, .value = value}, 0, {});
        }
        return known;
    }

    LandmarkEdge edgeFrom(ValueId value, std::string_view slot, std::uint32_t item)
    {
        return {landmarkOf(value), {}, slot, item, join(join(stableHash(slot), item), m_resultLabels[value])};
    }

    /// Adds a value that enters or leaves a block, with the sources that it has so far.
    void addCrossing(ValueId value, std::string_view type, LandmarkId owner)
    {
        std::vector<LandmarkEdge> edges;
        if (owner) {
            edges.push_back({.from = owner, .slot = "owner"});
        }
        for (std::uint32_t item = 0; const ValueId source : m_program.sources[value]) {
            if (source < value) {
                edges.push_back(edgeFrom(source, "source", item++));
            }
        }
        m_landmarks.ofValue[value] = add({.type = type, .value = value}, 1, std::move(edges));
    }

    // This and addOp() call one another as deep as blocks are nested, which the readers limit.
    void addBlock(BlockId block, Hash place)
    {
        const OpId owner = m_program.blocks[block].owner;
        m_isEntered[block] = true;
        if (owner) {
            for (const ValueId argument : m_program.blocks[block].arguments) {
                addCrossing(argument, "argument", m_landmarks.ofOp[owner]);
            }
        }
        for (const OpId op : m_program.blocks[block].ops) {
            addOp(op, place);
        }
    }

    void addOp(OpId id, Hash place)
    {
        const Op& op = m_program.ops[id];
        std::vector<LandmarkEdge> edges;
        forEachItem(op.inputs, [&](const Input& input, std::uint32_t item) {
            // What an owner lists for its blocks comes in another order with each export.
            if (input.value && (op.blocks.empty() || !input.isPassedOn)) {
                edges.push_back(edgeFrom(input.value, input.slot, item));
            }
        });
        const LandmarkId landmark = m_landmarks.ofOp[id] = add({.type = op.type, .op = id}, place, std::move(edges));
        for (std::size_t arm = 0; arm < op.blocks.size(); ++arm) {
            if (m_program.blocks[op.blocks[arm]].owner == id && !m_isEntered[op.blocks[arm]]) {
                addBlock(op.blocks[arm], join(stableHash(op.type), arm));
            }
        }
        forEachItem(op.outputs, [&](const Output& output, std::uint32_t item) {
            if (!output.value || m_program.values[output.value].writer != id || m_landmarks.ofValue[output.value]) {
                return;
            }
            if (op.blocks.empty()) {
                m_landmarks.ofValue[output.value] = landmark;
                m_resultLabels[output.value] = join(stableHash(output.slot), item);
            } else {
                addCrossing(output.value, op.type, landmark);
            }
        });
    }

    void hashNearby(LandmarkHashes Landmark::* hashes, LandmarkId LandmarkEdge::* outer,
                    LandmarkId LandmarkEdge::* inner)
    {
        Table<LandmarkId, Hash> current = m_seeds;
        for (std::size_t level = 0, radius = 1; level < landmarkRadii.size(); ++radius) {
            Table<LandmarkId, Hash> next(m_all.size(), 0);
            for (const LandmarkEdge& edge : m_edges) {
                next[edge.*inner] += join(edge.label, current[edge.*outer]);
            }
            for (const LandmarkId id : m_all.ids()) {
                current[id] = join(m_seeds[id], next[id]);
                if (radius == landmarkRadii[level]) {
                    (m_all[id].*hashes)[level] = current[id];
                }
            }
            level += radius == landmarkRadii[level] ? 1 : 0;
        }
    }

    void hashPaths()
    {
        Table<LandmarkId, Hash> inputNames(m_all.size(), 0);
        for (const Endpoint& input : m_program.inputs) {
            inputNames[m_landmarks.ofValue[input.value]] += stableHash(input.name);
        }
        Table<LandmarkId, Hash> outputPositions(m_all.size(), 0);
        for (std::size_t i = 0; const Endpoint& output : m_program.outputs) {
            outputPositions[m_landmarks.ofValue[output.value]] += join(i++, m_program.outputs.size());
        }
        for (std::size_t level = landmarkRadii.size(); level < landmarkLevels; ++level) {
            const bool withEnds = level + 1 == landmarkLevels;
            for (const LandmarkId id : m_all.ids()) {
                Hash sum = withEnds ? inputNames[id] : 0;
                for (const LandmarkEdge& edge : m_landmarks.operands[id]) {
                    sum += join(edge.label, m_all[edge.from].above[level]);
                }
                m_all[id].above[level] = join(m_seeds[id], sum);
            }
            for (std::size_t i = m_all.size(); i-- > 0;) {
                const LandmarkId id(i);
                Hash sum = withEnds ? outputPositions[id] : 0;
                for (const LandmarkEdge& edge : m_landmarks.readers[id]) {
                    sum += join(edge.label, m_all[edge.to].below[level]);
                    m_all[id].height = std::max(m_all[id].height, m_all[edge.to].height + 1);
                }
                m_all[id].below[level] = join(m_seeds[id], sum);
            }
        }
    }

    void hashProgram()
    {
        Hash& hash = m_landmarks.programHash;
        for (const Landmark& landmark : m_all) {
            hash = join(join(hash, landmark.above.back()), landmark.below.back());
        }
        for (const ValueId value : m_program.values.ids()) {
            const Variable& variable = m_program.variableOf(value);
            hash = join(join(hash, stableHash(variable.name)), static_cast<Hash>(variable.number));
            for (const Dimension& dimension : variable.type.shape.value_or(Shape())) {
                hash = join(hash, static_cast<Hash>(dimension.size));
            }
        }
    }

    const Program& m_program;
    Landmarks& m_landmarks;
    Table<LandmarkId, Landmark>& m_all;
    /// Each hashes a landmark's type, and the kind of block that it lies in.
    Table<LandmarkId, Hash> m_seeds;
    std::vector<LandmarkEdge> m_edges;
    Table<ValueId, Hash> m_resultLabels;
    Table<BlockId, bool> m_isEntered;
};

} // namespace

std::string LandmarkEdge::text() const
{
    return slotText(slot, item);
}

Landmarks::Landmarks(const Program& program) : ofOp(program.ops.size()), ofValue(program.values.size())
{
    LandmarkBuilder(program, *this).build();
}

std::vector<std::pair<ValueId, std::string>> namedResults(const Program& program, OpId op)
{
    std::vector<std::pair<ValueId, std::string>> results;
    forEachItem(program.ops[op].outputs, [&](const Output& output, std::uint32_t item) {
        if (output.value && program.values[output.value].writer == op) {
            results.emplace_back(output.value, slotText(output.slot, item));
        }
    });
    return results;
}

} // namespace shears::compare
