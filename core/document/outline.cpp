#include "core/document/outline.h"

#include "core/base/text.h"

#include <algorithm>

namespace shears {
namespace {

class OutlineMaker {
public:
    OutlineMaker(const Document& document, const Folds& folds)
        : m_program(document.program()),
          m_flow(document.flow()),
          m_folds(folds),
          m_outline{.ofFolds = Table<FoldId, OutlineId>(folds.all.size()),
                    .ofBlocks = Table<BlockId, OutlineId>(m_program.blocks.size()),
                    .ofOps = Table<OpId, OutlineId>(m_program.ops.size())}
    {
    }

    Outline make() &&
    {
        m_outline.ofBlocks[topBlock] = m_outline.entries.add({.block = topBlock});
        for (std::vector<BlockId> pending{topBlock}; !pending.empty();) {
            const BlockId block = pending.back();
            pending.pop_back();
            for (const OpId op : m_program.blocks[block].ops) {
                addOp(op, pending);
            }
        }
        for (std::size_t index = m_outline.entries.size(); index-- > 0;) {
            Outline::Entry& entry = m_outline.entries[OutlineId(index)];
            sortChildren(entry);
            if (entry.parent) {
                m_outline.entries[entry.parent].opCount += entry.opCount;
            }
        }
        return std::move(m_outline);
    }

private:
    OutlineId add(OutlineId parent, Item item, BlockId block = {})
    {
        const OutlineId id = m_outline.entries.add({.item = item, .block = block, .parent = parent});
        m_outline.entries[parent].children.push_back(id);
        return id;
    }

    OutlineId entryOf(FoldId fold, BlockId block)
    {
        m_missing.clear();
        for (; fold && !m_outline.ofFolds[fold]; fold = m_folds.all[fold].parent) {
            m_missing.push_back(fold);
        }
        OutlineId entry = fold ? m_outline.ofFolds[fold] : m_outline.ofBlocks[block];
        for (const FoldId inner : m_missing | std::views::reverse) {
            entry = m_outline.ofFolds[inner] = add(entry, inner);
        }
        return entry;
    }

    void addOp(OpId id, std::vector<BlockId>& pending)
    {
        const Op& op = m_program.ops[id];
        const FoldId fold = m_folds.innermost[id];
        const OpDefinition& definition = m_flow.definition(id);
        const bool isLayer = definition.category == Category::Layer || definition.has(Trait::Recurrent);
        OutlineId entry = entryOf(fold, op.block);
        if (!op.blocks.empty() || (isLayer && !(fold && m_folds.all[fold].kind == Fold::Kind::Layer))) {
            entry = add(entry, id);
        }
        m_outline.ofOps[id] = entry;
        m_outline.entries[entry].opCount += isCounted(op) ? 1 : 0;
        m_lastPositions.resize(m_outline.entries.size());
        for (OutlineId holder = entry; holder != m_outline.ofBlocks[op.block];
             holder = m_outline.entries[holder].parent) {
            m_lastPositions[holder.get()] = op.position;
        }
        for (const BlockId block : op.blocks) {
            if (m_program.blocks[block].owner == id && !m_outline.ofBlocks[block]) {
                m_outline.ofBlocks[block] = op.blocks.size() == 1 ? entry : add(entry, {}, block);
                m_outline.entries[m_outline.ofBlocks[block]].block = block;
                pending.push_back(block);
            }
        }
    }

    /// Parts and copies are numbered in their order. Others go by their last op, since constants may come first.
    void sortChildren(Outline::Entry& entry)
    {
        m_lastPositions.resize(m_outline.entries.size());
        std::ranges::stable_sort(entry.children, {}, [this](OutlineId child) {
            const FoldId fold = m_outline.entries[child].item.fold();
            const bool isNumbered =
                fold && (m_folds.all[fold].kind == Fold::Kind::Part || m_folds.all[fold].kind == Fold::Kind::Copy);
            return isNumbered ? fold.get() : m_lastPositions[child.get()];
        });
        for (std::uint32_t row = 0; const OutlineId child : entry.children) {
            m_outline.entries[child].row = row++;
        }
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const Folds& m_folds;
    Outline m_outline;
    std::vector<FoldId> m_missing;
    std::vector<std::uint32_t> m_lastPositions;
};

} // namespace

Outline makeOutline(const Document& document, const Folds& folds)
{
    return OutlineMaker(document, folds).make();
}

Amount amountOf(const Outline::Entry& entry, const Figures& figures)
{
    if (entry.item) {
        return entry.item.fold() ? figures.folds[entry.item.fold()] : figures.ops[entry.item.op()];
    }
    return entry.parent ? figures.blocks[entry.block] : figures.total;
}

std::string titleOf(const Program& program, const Folds& folds, const Outline::Entry& entry)
{
    if (entry.item) {
        return printable(entry.item.fold() ? fullTitleOf(folds, entry.item.fold()) : program.ops[entry.item.op()].type);
    }
    const Block& block = program.blocks[entry.block];
    if (!block.owner || !block.label.empty()) {
        return block.owner ? printable(block.label) : say("model");
    }
    const Op& owner = program.ops[block.owner];
    if (owner.control == Control::Branch) {
        return owner.blocks.front() == entry.block ? "then" : "else";
    }
    return say("block {}", entry.block.get());
}

std::string fullTitleOf(const Folds& folds, FoldId id)
{
    const Fold& fold = folds.all[id];
    if (fold.kind == Fold::Kind::Run || fold.kind == Fold::Kind::Parallel) {
        return fmt::format("{} × {}", withThousands(fold.children.size()), fold.title);
    }
    if (fold.kind != Fold::Kind::Copy) {
        return fold.title;
    }
    // Children are numbered after their parent and in their order, so a search finds the position.
    const std::vector<FoldId>& copies = folds.all[fold.parent].children;
    return fmt::format("{} {}/{}", fold.title, std::ranges::lower_bound(copies, id) - copies.begin() + 1,
                       copies.size());
}

} // namespace shears
