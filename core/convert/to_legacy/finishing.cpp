#include "core/convert/to_legacy/builder.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace shears::convert {
namespace {

std::vector<DraftId> variablesIn(const std::vector<DraftSlot>& slots)
{
    std::vector<DraftId> variables;
    for (const DraftSlot& slot : slots) {
        variables.insert(variables.end(), slot.variables.begin(), slot.variables.end());
    }
    return variables;
}

std::vector<DraftId> readsOf(const DraftOp& op)
{
    std::vector<DraftId> variables = variablesIn(op.inputs);
    for (const legacy::DraftAttribute& attribute : op.attributes) {
        if (attribute.variable) {
            variables.push_back(attribute.variable);
        }
    }
    return variables;
}

/// An owner follows the ops of its block, and has work to do only if one of those is not spare.
void removeIdleOps(Draft& draft)
{
    Table<BlockId, bool> hasWork(draft.parents.size(), false);
    std::vector<DraftOp> busy;
    for (DraftOp& op : draft.ops) {
        if (!op.body || hasWork[op.body]) {
            hasWork[op.block] = hasWork[op.block] || !op.isSpare;
            busy.push_back(std::move(op));
        }
    }
    Table<DraftId, bool> isRead(draft.variables.size(), false);
    draft.ops.clear();
    for (DraftOp& op : busy | std::views::reverse) {
        if (!op.isSpare ||
            std::ranges::any_of(variablesIn(op.outputs), [&](DraftId id) -> bool { return isRead[id]; })) {
            for (const DraftId variable : readsOf(op)) {
                isRead[variable] = true;
            }
            draft.ops.push_back(std::move(op));
        }
    }
    std::ranges::reverse(draft.ops);
}

void removeUnownedBlocks(Draft& draft)
{
    Table<BlockId, bool> isOwned(draft.parents.size(), false);
    isOwned[topBlock] = true;
    for (const DraftOp& op : draft.ops) {
        if (op.body) {
            isOwned[op.body] = true;
        }
    }
    Table<BlockId, BlockId> renumbered(draft.parents.size());
    Table<BlockId, BlockId> parents;
    for (const BlockId block : draft.parents.ids()) {
        if (isOwned[block]) {
            renumbered[block] = parents.add(block == topBlock ? BlockId() : renumbered[draft.parents[block]]);
        }
    }
    draft.parents = std::move(parents);
    for (legacy::DraftVariable& variable : draft.variables) {
        variable.block = renumbered[variable.block];
    }
    for (DraftOp& op : draft.ops) {
        op.block = renumbered[op.block];
        if (op.body) {
            op.body = renumbered[op.body];
        }
    }
}

void listCaptures(Draft& draft)
{
    Table<BlockId, std::vector<DraftId>> reads(draft.parents.size());
    Table<BlockId, std::vector<DraftId>> writes(draft.parents.size());
    const auto outerOnes = [&draft](std::vector<DraftId> variables, BlockId block) {
        std::erase_if(variables, [&](DraftId variable) { return draft.variables[variable].block == block; });
        std::ranges::sort(variables);
        variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
        return variables;
    };
    for (DraftOp& op : draft.ops) {
        if (op.body) {
            // A loop may run no iteration, and an array is written in part, so what was there before is read too.
            for (const DraftId written : writes[op.body]) {
                if (op.type == "while" || draft.variables[written].type.kind == TypeKind::Array) {
                    reads[op.body].push_back(written);
                }
            }
            if (op.type == "while") {
                std::erase(reads[op.body], op.inputs.front().variables.front());
            }
            op.inputs.back().variables = outerOnes(std::move(reads[op.body]), op.body);
            op.outputs.front().variables = outerOnes(std::move(writes[op.body]), op.body);
        }
        if (op.block != topBlock) {
            std::ranges::copy(readsOf(op), std::back_inserter(reads[op.block]));
            std::ranges::copy(variablesIn(op.outputs), std::back_inserter(writes[op.block]));
        }
    }
}

void settleNames(Draft& draft, std::span<const DraftId> ends)
{
    Table<DraftId, bool> wantsName(draft.variables.size(), false);
    for (const DraftOp& op : draft.ops) {
        for (const std::vector<DraftId>& variables : {readsOf(op), variablesIn(op.outputs)}) {
            for (const DraftId variable : variables) {
                wantsName[variable] = true;
            }
        }
    }
    // This holds each name that is taken, with the last suffix that was tried on it.
    std::unordered_map<std::string, int> taken{{std::string(noVariable), 0}};
    taken.reserve(draft.variables.size());
    Table<DraftId, bool> isEnd(draft.variables.size(), false);
    for (const DraftId end : ends) {
        isEnd[end] = true;
        taken.emplace(draft.variables[end].name, 0);
    }
    for (const DraftId id : draft.variables.ids()) {
        std::string& name = draft.variables[id].name;
        if (isEnd[id]) {
            continue;
        }
        if (!wantsName[id]) {
            name.clear();
            continue;
        }
        const std::string wanted = name;
        while (!taken.emplace(name, 0).second) {
            name = fmt::format("{}_{}", wanted, ++taken[wanted]);
        }
    }
}

} // namespace

const Draft& Builder::finish(std::span<const DraftId> ends)
{
    removeIdleOps(m_draft);
    removeUnownedBlocks(m_draft);
    listCaptures(m_draft);
    settleNames(m_draft, ends);
    return m_draft;
}

} // namespace shears::convert
