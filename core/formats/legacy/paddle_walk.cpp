#include "core/base/text.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/program/names.h"
#include "core/program/value_numbering.h"

#include <algorithm>
#include <ranges>
#include <unordered_set>

// Paddle prunes by names, not by values, and never forgets a name once it is needed. Its faults are kept on purpose.

namespace shears::legacy {
namespace {

using NameSet = std::unordered_set<std::string_view>;

bool isOptimizer(const Op& op)
{
    return (op.role.value_or(0) & role::optimizer) != 0;
}

class PaddleWalk {
public:
    PaddleWalk(const Program& program, const Request& request, Plan& plan) : m_program(program), m_plan(plan)
    {
        for (const Pick& feed : request.feeds) {
            m_fed.insert(program.variableOf(feed.value).name);
        }
        m_marked.insert(request.targetOps.begin(), request.targetOps.end());
    }

    void markTargets(std::span<const Pick> targets)
    {
        for (const Pick& target : targets) {
            if (target.op) {
                m_marked.insert(target.op);
            }
        }
        std::unordered_map<std::string_view, OpId> lastWriters;
        for (const OpId id : opsOf(topBlock)) {
            if (!isOptimizer(m_program.ops[id]) || m_marked.contains(id)) {
                forEachOutput(m_program.ops[id], [&](std::string_view name) { lastWriters[name] = id; });
            }
        }
        const NameSet generatable = m_fed.empty() ? NameSet() : generatableNames();
        for (const Pick& target : targets) {
            const std::string_view name = m_program.variableOf(target.value).name;
            const auto writer = lastWriters.find(name);
            if (!target.op && writer != lastWriters.end() && (!m_fed.contains(name) || generatable.contains(name))) {
                m_marked.insert(writer->second);
            }
        }
    }

    Status prune()
    {
        std::vector<Visit> stack{{topBlock, OpId(), 0}};
        while (!stack.empty()) {
            const Visit visit = stack.back();
            stack.pop_back();
            // Paddle emits a block once for each owner, and would never finish if a block owned itself.
            if (visit.depth > deepestNesting || m_plan.blockMap.size() > 100 * m_program.blocks.size()) {
                return fail("its blocks own one another in a circle, or too many times over");
            }
            SHEARS_TRY(checkOrder(visit.block));
            const std::vector<OpId> kept = keptOps(visit);
            record(visit.block, kept);
            for (const OpId id : kept | std::views::reverse) {
                const auto owned = ownedBlocks(id);
                SHEARS_TRY(owned);
                for (const BlockId block : *owned | std::views::reverse) {
                    stack.push_back({block, id, visit.depth + 1});
                }
            }
        }
        return {};
    }

private:
    struct Visit {
        BlockId block;
        OpId owner;
        std::size_t depth;
    };

    std::string_view nameOf(VariableId variable) const
    {
        return variable ? m_program.variables[variable].name : noVariable;
    }

    template <typename Function>
    void forEachOutput(const Op& op, const Function& function) const
    {
        for (const Output& output : op.outputs) {
            if (!output.isImplicit) {
                function(nameOf(output.variable));
            }
        }
    }

    /// The ops that Paddle is given: none that feed or fetch, and for inference none that train.
    std::vector<OpId> opsOf(BlockId block) const
    {
        std::vector<OpId> ops = m_program.blocks[block].ops;
        std::erase_if(ops,
                      [this](OpId id) { return !isCounted(m_program.ops[id]) || m_plan.fates[id] == Fate::Training; });
        return ops;
    }

    NameSet generatableNames() const
    {
        NameSet awaited;
        for (const VariableId id : m_program.blocks[topBlock].variables) {
            const Variable& variable = m_program.variables[id];
            if (!variable.isPersistent && !m_fed.contains(variable.name)) {
                awaited.insert(variable.name);
            }
        }
        NameSet generatable;
        for (const OpId id : opsOf(topBlock)) {
            const auto isReady = [&](const Input& input) {
                const std::string_view name = nameOf(input.variable);
                return input.isAttribute || !awaited.contains(name) || generatable.contains(name);
            };
            if (std::ranges::all_of(m_program.ops[id].inputs, isReady)) {
                forEachOutput(m_program.ops[id], [&](std::string_view name) { generatable.insert(name); });
            }
        }
        return generatable;
    }

    Status checkOrder(BlockId block) const
    {
        int stage = 0;
        for (const OpId id : m_program.blocks[block].ops) {
            const std::string_view type = m_program.ops[id].type;
            const int own = type == "feed" ? 0 : (type == "fetch" ? 2 : 1);
            if (own < stage) {
                return fail(
                    "Paddle's rules need all feed ops first and all fetch ops last, but {} is out of that order",
                    describe(m_program, id));
            }
            stage = own;
        }
        return {};
    }

    /// Only the first BLOCK attribute counts, and failing that the last BLOCKS.
    Result<std::vector<BlockId>> ownedBlocks(OpId id) const
    {
        std::vector<BlockId> blocks;
        if (m_program.ops[id].control == Control::None) {
            return blocks;
        }
        std::vector<Attribute> attributes = m_program.attributes(id);
        std::erase_if(attributes, [](const Attribute& attribute) { return attribute.kind != Attribute::Kind::Block; });
        auto followed = std::ranges::find(attributes, false, &Attribute::isList);
        if (followed == attributes.end() || std::get<std::int64_t>(followed->items.front()) <= 0) {
            const auto last = std::find_if(attributes.rbegin(), attributes.rend(), std::mem_fn(&Attribute::isList));
            if (last == attributes.rend()) {
                return blocks;
            }
            followed = std::prev(last.base());
        }
        for (const Scalar& item : followed->items) {
            blocks.emplace_back(static_cast<std::size_t>(std::get<std::int64_t>(item)));
        }
        const auto exists = [this](BlockId block) { return m_program.blocks.contains(block); };
        if (blocks.empty() || !std::ranges::all_of(blocks, exists)) {
            return fail("Paddle's rules cannot follow the attribute {} of {}, which names no block of the program",
                        quote(followed->name), describe(m_program, id));
        }
        return blocks;
    }

    /// `attributes` holds the text of the names that come from there.
    NameSet neededByOwner(OpId id, std::vector<Attribute>& attributes) const
    {
        const Op& owner = m_program.ops[id];
        NameSet needed;
        for (const Input& input : owner.inputs) {
            if (!input.isAttribute) {
                needed.insert(nameOf(input.variable));
            }
        }
        forEachOutput(owner, [&](std::string_view name) { needed.insert(name); });
        if (owner.type == "recurrent") {
            attributes = m_program.attributes(id);
        }
        for (const Attribute& attribute : attributes) {
            for (const Scalar& item : attribute.items) {
                const auto* name = std::get_if<std::string>(&item);
                if (name != nullptr && (attribute.name == "states" || attribute.name == "ex_states")) {
                    needed.insert(*name);
                }
            }
        }
        return needed;
    }

    std::vector<OpId> keptOps(const Visit& visit) const
    {
        std::vector<Attribute> attributes;
        NameSet needed = visit.owner ? neededByOwner(visit.owner, attributes) : NameSet();
        std::vector<OpId> kept;
        const std::vector<OpId> ops = opsOf(visit.block);
        for (const OpId id : ops | std::views::reverse) {
            const Op& op = m_program.ops[id];
            bool writesNeeded = false;
            bool writesFed = false;
            forEachOutput(op, [&](std::string_view name) {
                writesFed = writesFed || m_fed.contains(name);
                writesNeeded = writesNeeded || (needed.contains(name) && !m_fed.contains(name));
            });
            const auto isControlFlow = [&] {
                const auto owned = ownedBlocks(id);
                return visit.owner || !owned || !owned->empty();
            };
            if (m_marked.contains(id) || (!isOptimizer(op) && (writesNeeded || (writesFed && isControlFlow())))) {
                kept.push_back(id);
                for (const Input& input : op.inputs) {
                    needed.insert(nameOf(input.variable));
                }
            }
        }
        std::ranges::reverse(kept);
        return kept;
    }

    /// Of a block that is emitted twice, the first copy is the one that its owners use.
    void record(BlockId block, const std::vector<OpId>& kept)
    {
        m_plan.blockMap.push_back(block);
        const auto [entry, isFirst] = m_plan.variables.try_emplace(block);
        if (!isFirst) {
            return;
        }
        NameSet named;
        for (const OpId id : kept) {
            m_plan.fates[id] = m_marked.contains(id) ? Fate::Target : Fate::Needed;
            forEachOutput(m_program.ops[id], [&](std::string_view name) { named.insert(name); });
            for (const Input& input : m_program.ops[id].inputs) {
                named.insert(nameOf(input.variable));
                if (input.value) {
                    m_plan.isNeeded[m_plan.standIn(input.value)] = true;
                }
            }
        }
        for (const VariableId id : m_program.blocks[block].variables) {
            if (named.erase(m_program.variables[id].name) > 0) {
                entry->second.push_back(m_program.variables[id].name);
            }
        }
        std::ranges::sort(entry->second);
    }

    const Program& m_program;
    Plan& m_plan;
    NameSet m_fed;
    std::unordered_set<OpId> m_marked;
};

} // namespace

Status LegacyFormat::walkAsPaddle(const Program& program, const Request& request, std::span<const Pick> targets,
                                  Plan& plan) const
{
    PaddleWalk walk(program, request, plan);
    walk.markTargets(targets);
    SHEARS_TRY(walk.prune());

    // A feed is used if a kept op reads its name, whichever write that was.
    NameSet read;
    for (const CutEnd& output : plan.outputs) {
        plan.isNeeded[output.value] = true;
    }
    for (const ValueId value : program.values.ids()) {
        if (plan.isNeeded[value]) {
            read.insert(program.variableOf(value).name);
        }
    }
    for (const Pick& feed : request.feeds) {
        plan.isNeeded[plan.standIn(feed.value)] = read.contains(program.variableOf(feed.value).name);
    }
    return {};
}

} // namespace shears::legacy
