#include "core/analysis/structure/folds.h"

#include "core/analysis/structure/hierarchy.h"
#include "core/analysis/structure/sequencer.h"

#include <algorithm>
#include <map>
#include <set>

namespace shears {
namespace {

using namespace structure;

/// Turns pieces into folds, and finds a place for the ops that are no steps.
class FoldBuilder {
public:
    FoldBuilder(const Program& program, const OpRoles& roles) : m_program(program), m_roles(roles)
    {
        m_folds.innermost = Table<OpId, FoldId>(program.ops.size());
    }

    void addBlock(BlockId block, const Sequence& sequence, const std::vector<Piece>& pieces)
    {
        std::vector<Pending> pending;
        const auto schedule = [&](const std::vector<Piece>& inner, FoldId parent, std::size_t shift) {
            for (const Piece& piece : inner) {
                pending.push_back({&piece, parent, shift});
            }
        };
        schedule(pieces, FoldId(), 0);
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const auto [piece, parent, shift] = pending[next];
            const FoldId fold = addFold(piece->kind, *piece, block, parent);
            for (std::size_t number = 0; number < piece->copies; ++number) {
                const FoldId holder = piece->copies > 1 ? addFold(Fold::Kind::Copy, *piece, block, fold) : fold;
                const std::size_t copyShift = shift + number * piece->period();
                for (const Step& step :
                     sequence.stepsIn({piece->span.begin + copyShift, piece->firstCopy().end + copyShift})) {
                    m_folds.innermost[step.op] = holder;
                }
                schedule(piece->inner, holder, copyShift);
            }
            if (piece->kind == Fold::Kind::Run) {
                noteHandedOn(sequence, fold, {piece->span.begin + shift, piece->firstCopy().end + shift});
            }
        }
        placeWithReaders(block);
    }

    Folds finish() &&
    {
        countOps();
        return std::move(m_folds);
    }

private:
    struct Pending {
        const Piece* piece;
        FoldId parent;
        /// How far this occurrence of the piece lies behind the one in the first copy.
        std::size_t shift;
    };

    FoldId addFold(Fold::Kind kind, const Piece& piece, BlockId block, FoldId parent)
    {
        const FoldId fold = m_folds.all.add(
            {.kind = kind, .block = block, .parent = parent, .title = piece.title, .category = piece.category});
        if (parent) {
            m_folds.all[parent].children.push_back(fold);
        }
        return fold;
    }

    void noteHandedOn(const Sequence& sequence, FoldId run, Span first)
    {
        std::map<Position, std::set<std::uint32_t>> handedResults;
        for (Position position = first.end; position < first.end + first.size(); ++position) {
            for (const Operand& operand : sequence.operandsOf(position)) {
                if (first.contains(operand.writer)) {
                    handedResults[operand.writer].insert(operand.result);
                }
            }
        }
        std::size_t shift = 0;
        for (const FoldId copy : m_folds.all[run].children) {
            for (const auto& [writer, numbers] : handedResults) {
                const std::vector<ValueId> results = resultsOf(m_program, sequence.steps[writer + shift].op);
                for (const std::uint32_t number : numbers) {
                    if (number < results.size()) {
                        m_folds.all[copy].handedOn.push_back(results[number]);
                    }
                }
            }
            shift += first.size();
        }
    }

    FoldId commonFold(FoldId a, FoldId b) const
    {
        while (a && b && a != b) {
            FoldId& later = a < b ? b : a;
            later = m_folds.all[later].parent;
        }
        return a == b ? a : FoldId();
    }

    FoldId foldOfAll(std::span<const OpId> ops) const
    {
        FoldId fold = m_folds.innermost[ops.front()];
        for (const OpId op : ops) {
            fold = commonFold(fold, m_folds.innermost[op]);
        }
        return fold;
    }

    bool is(FoldId fold, Fold::Kind kind) const { return fold && m_folds.all[fold].kind == kind; }

    /// Nothing but its readers depends on such an op, so it can stand at the start of any fold that holds them all.
    void placeWithReaders(BlockId block)
    {
        const std::vector<OpId>& ops = m_program.blocks[block].ops;
        for (auto op = ops.rbegin(); op != ops.rend(); ++op) {
            const Role role = m_roles.role[*op];
            const bool isFeed = role == Role::Source && m_roles.digests[*op].kind == OpKind::Feed;
            if (m_roles.readers[*op].empty() || !(isFeed || role == Role::Constant || role == Role::List)) {
                continue;
            }
            FoldId fold = foldOfAll(m_roles.readers[*op]);
            while (isFeed && fold && !is(m_folds.all[fold].parent, Fold::Kind::Parallel)) {
                fold = m_folds.all[fold].parent;
            }
            if (is(fold, Fold::Kind::Run) || is(fold, Fold::Kind::Parallel)) {
                fold = m_folds.all[fold].parent;
            }
            m_folds.innermost[*op] = fold;
        }
    }

    void countOps()
    {
        for (const OpId op : m_program.ops.ids()) {
            // Of the ops that a fold can hold, only feeds do not count.
            addToCount(op, m_roles.role[op] == Role::Source ? 0 : 1);
        }
        const auto counts = [this](OpId op) { return isCounted(m_program.ops[op]); };
        for (const Block& block : m_program.blocks) {
            const std::size_t count = block.owner ? std::ranges::count_if(block.ops, counts) : 0;
            for (OpId owner = block.owner; owner; owner = m_program.blocks[m_program.ops[owner].block].owner) {
                addToCount(owner, count);
            }
        }
        for (std::size_t index = m_folds.all.size(); index-- > 0;) {
            const Fold& fold = m_folds.all[FoldId(index)];
            if (fold.parent) {
                m_folds.all[fold.parent].opCount += fold.opCount;
            }
        }
    }

    void addToCount(OpId op, std::size_t count)
    {
        if (const FoldId fold = m_folds.innermost[op]) {
            m_folds.all[fold].opCount += count;
        }
    }

    const Program& m_program;
    const OpRoles& m_roles;
    Folds m_folds;
};

} // namespace

Folds findFolds(const Program& program, const DataFlow& flow)
{
    const OpRoles roles = findRoles(program, flow);
    Sequencer sequencer(program, flow, roles);
    FoldBuilder builder(program, roles);
    for (const BlockId block : program.blocks.ids()) {
        const Sequence sequence = sequencer.sequenceOf(block);
        builder.addBlock(block, sequence, findPieces(sequence, block == topBlock));
    }
    return std::move(builder).finish();
}

} // namespace shears
