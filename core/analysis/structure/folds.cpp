#include "core/analysis/structure/folds.h"

#include "core/analysis/structure/architecture.h"
#include "core/analysis/structure/contents.h"
#include "core/analysis/structure/runs.h"
#include "core/analysis/structure/sections.h"
#include "core/analysis/structure/sequencer.h"
#include "core/analysis/structure/titles.h"

#include <map>
#include <set>

namespace shears {
namespace {

using namespace structure;

/// A fold of no more steps shows them all when it is opened.
constexpr std::size_t largestFlatFold = 12;
/// So many cards fit on one screen.
constexpr std::size_t mostCardsOnScreen = 6;

/// Works from the outside in. Each level halves the span or enters a scope, so it nests only a few dozen deep at most.
class Divider {
public:
    explicit Divider(const Sequence& sequence) : m_sequence(sequence), m_scopes(sequence) {}

    /// Finds the runs of a span, and the scopes between them.
    std::vector<Piece> divide(Span span) const
    {
        const std::size_t depth = m_scopes.depthOf(span);
        const std::vector<Copies> runs = findRuns(m_sequence, m_scopes, span);
        std::vector<Piece> pieces;
        auto run = runs.begin();
        for (const Span part : splitAt(span, [&](Position boundary) { return !m_scopes.tears(boundary, depth); })) {
            if (run != runs.end() && run->span().contains(part.begin)) {
                if (part.end == run->span().end) {
                    pieces.push_back(runPiece(*run++, depth));
                }
            } else if (part.size() >= smallestFold) {
                pieces.push_back(scopePiece(part, depth));
            }
        }
        return pieces;
    }

    /// Divides the parts that have no parts of their own.
    void fill(std::vector<Piece>& parts) const
    {
        for (std::vector<std::span<Piece>> pending{parts}; !pending.empty();) {
            const std::span<Piece> siblings = pending.back();
            pending.pop_back();
            for (Piece& part : siblings) {
                if (!part.inner.empty()) {
                    pending.emplace_back(part.inner);
                    continue;
                }
                part.inner = contentsOf(part.span);
                if (part.inner.size() == 1 && part.inner.front().copies == 1 &&
                    2 * part.inner.front().span.size() > part.span.size()) {
                    part.inner = std::vector(std::move(part.inner.front().inner));
                }
                part.note = part.note.empty() ? noteOnRun(part) : part.note;
            }
        }
    }

private:
    std::vector<Piece> contentsOf(Span span) const
    {
        if (span.size() <= largestFlatFold) {
            return {};
        }
        return groupIntoSections(m_sequence, span, divide(span));
    }

    Piece runPiece(const Copies& copies, std::size_t depth) const
    {
        const Span first = copies.copy(0);
        const std::string_view name = withoutNumber(m_scopes.nameOf(first, depth));
        Piece piece{
            .kind = copies.areChained ? Fold::Kind::Run : Fold::Kind::Parallel,
            .span = copies.span(),
            .copies = copies.count,
            .category = mainCategory(m_sequence, first),
            .inner = contentsOf(first),
        };
        piece.title = name.empty() ? summarise(m_sequence, first, piece.inner) : std::string(name);
        return piece;
    }

    Piece scopePiece(Span span, std::size_t depth) const
    {
        std::vector<Piece> inner = span.size() <= largestFlatFold ? divide(span) : contentsOf(span);
        if (cardCount(span, inner) == 1) {
            return std::move(inner.front());
        }
        if (span.size() <= largestFlatFold) {
            inner.clear();
        }
        const std::string_view name = m_scopes.nameOf(span, depth);
        return {
            .kind = Fold::Kind::Scope,
            .span = span,
            .title = name.empty() ? summarise(m_sequence, span, inner) : std::string(name),
            .category = mainCategory(m_sequence, span),
            .inner = std::move(inner),
        };
    }

    const Sequence& m_sequence;
    Scopes m_scopes;
};

/// Finds the outermost pieces of a block, with all that they hold.
std::vector<Piece> findPieces(const Program& program, Sequence& sequence)
{
    std::vector<Piece> pieces = arrangeParts(program, sequence);
    const Divider divider(sequence);
    if (!pieces.empty()) {
        divider.fill(pieces);
        return pieces;
    }
    pieces = divider.divide(sequence.whole());
    // Someone who opens a block wants to see more than one card that holds it all.
    while (pieces.size() == 1 && pieces.front().kind == Fold::Kind::Scope &&
           2 * pieces.front().span.size() > sequence.steps.size()) {
        pieces = std::vector(std::move(pieces.front().inner));
    }
    if (cardsAsLayers(sequence, sequence.whole()) <= 2 * mostCardsOnScreen) {
        return pieces;
    }
    return groupEvenly(sequence, sequence.whole(), groupIntoBlocks(sequence, sequence.whole(), std::move(pieces)),
                       mostCardsOnScreen);
}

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
                for (const Step& step : sequence.stepsIn(piece->firstCopy(copyShift))) {
                    m_folds.innermost[step.op] = holder;
                }
                schedule(piece->inner, holder, copyShift);
            }
            if (piece->kind == Fold::Kind::Run) {
                noteHandedOn(sequence, fold, piece->firstCopy(shift));
            }
        }
        addLayers(block, sequence);
        placeWithReaders(block);
    }

    Folds finish() &&
    {
        const OpCounts counts = countOps(m_program, m_folds, [this](OpId op) { return isCounted(m_program.ops[op]); });
        for (const FoldId fold : m_folds.all.ids()) {
            m_folds.all[fold].opCount = counts.inFolds[fold];
        }
        for (std::size_t index = m_folds.all.size(); index-- > 0;) {
            if (const Fold& fold = m_folds.all[FoldId(index)]; fold.parent) {
                m_folds.all[fold.parent].cardCount += fold.cardCount;
            }
        }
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
        const FoldId fold = m_folds.all.add({.kind = kind,
                                             .block = block,
                                             .parent = parent,
                                             .part = piece.part,
                                             .isTapped = piece.isTapped,
                                             .title = piece.title,
                                             .note = piece.note,
                                             .category = piece.category});
        if (parent) {
            m_folds.all[parent].children.push_back(fold);
        }
        return fold;
    }

    /// A layer that another fold's end runs through is cut short there.
    void addLayers(BlockId block, const Sequence& sequence)
    {
        const auto holderOf = [&](Position position) { return m_folds.innermost[sequence.steps[position].op]; };
        const auto startsCard = [&](Position at) {
            return !sequence.steps[at].isInLayer || holderOf(at) != holderOf(at - 1);
        };
        for (const Span card : splitAt(sequence.whole(), startsCard)) {
            const std::span<const Step> steps = sequence.stepsIn(card);
            const auto main = std::ranges::find(steps, Category::Layer, &Step::category);
            const FoldId holder = holderOf(card.begin);
            if (card.size() == 1 || main == steps.end()) {
                if (holder) {
                    m_folds.all[holder].cardCount += card.size();
                }
                continue;
            }
            const FoldId layer = addFold(
                Fold::Kind::Layer, {.title = std::string(main->type), .category = Category::Layer}, block, holder);
            m_folds.all[layer].op = main->op;
            m_folds.all[layer].lastOp = steps.back().op;
            m_folds.all[layer].cardCount = 1;
            for (const Step& step : steps) {
                m_folds.innermost[step.op] = layer;
            }
        }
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

    bool is(FoldId fold, Fold::Kind kind) const { return fold && m_folds.all[fold].kind == kind; }

    /// A constant that several parts read belongs to the first, so that no card stands between the parts.
    FoldId firstPartIn(FoldId holder, std::span<const OpId> readers) const
    {
        while (!holder || (is(holder, Fold::Kind::Part) && m_folds.all[holder].part != Part::Head)) {
            FoldId first;
            for (const OpId reader : readers) {
                FoldId child = m_folds.innermost[reader];
                while (child && m_folds.all[child].parent != holder) {
                    child = m_folds.all[child].parent;
                }
                first = child && (!first || child < first) ? child : first;
            }
            if (!is(first, Fold::Kind::Part)) {
                break;
            }
            holder = first;
        }
        return holder;
    }

    /// Nothing but its readers depends on such an op, so it can stand at the start of any fold that holds them all.
    void placeWithReaders(BlockId block)
    {
        for (const OpId op : m_program.blocks[block].ops | std::views::reverse) {
            const Role role = m_roles.role[op];
            const bool isFeed = role == Role::Source && m_roles.digests[op].kind == OpKind::Feed;
            const std::span<const OpId> readers = m_roles.readers[op];
            if (readers.empty() || !(isFeed || role == Role::Constant || role == Role::List)) {
                continue;
            }
            FoldId fold = m_folds.innermost[readers.front()];
            for (const OpId reader : readers) {
                fold = commonFold(fold, m_folds.innermost[reader]);
            }
            fold = isFeed ? fold : firstPartIn(fold, readers);
            while (isFeed && fold && !is(m_folds.all[fold].parent, Fold::Kind::Parallel)) {
                fold = m_folds.all[fold].parent;
            }
            if (is(fold, Fold::Kind::Run) || is(fold, Fold::Kind::Parallel)) {
                fold = m_folds.all[fold].parent;
            }
            m_folds.innermost[op] = fold;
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
        Sequence sequence = sequencer.sequenceOf(block);
        const std::vector<Piece> pieces = findPieces(program, sequence);
        builder.addBlock(block, sequence, pieces);
    }
    return std::move(builder).finish();
}

} // namespace shears
