#include "core/picture/diagram/levels.h"

#include <algorithm>
#include <map>

namespace shears::diagram {
namespace {

/// At 1280 × 720, so many cards below one another are in view and readable.
constexpr std::size_t mostRows = 6;
constexpr std::size_t mostColumns = 3;

bool isWorthACard(const Fold& fold)
{
    return fold.kind != Fold::Kind::Copy || fold.cardCount > 1;
}

/// Counts the cards that a part would show in its place, if those say more than it does. If not, this gives 0.
std::size_t cardsWorthShowing(const Folds& folds, const Fold& fold)
{
    if (fold.kind != Fold::Kind::Part || fold.children.empty()) {
        return 0;
    }
    if (folds.all[fold.children.front()].kind == Fold::Kind::Part) {
        // Edges from the taps of a backbone would have to pass its later stages.
        return fold.part == Part::Forward || (fold.part == Part::Backbone && !fold.isTapped) ? fold.children.size() : 0;
    }
    // On the card of a long run, one can cut between any two layers.
    const Fold& first = folds.all[fold.children.front()];
    const std::size_t others = fold.cardCount - first.cardCount;
    return fold.part == Part::Encoder && first.kind == Fold::Kind::Run && first.cardCount > mostCardsAtOnce / 2 &&
                   others <= 2
               ? others + 1
               : 0;
}

void openWhole(const Folds& folds, FoldId fold, Unfolding& unfolding)
{
    for (std::vector<FoldId> pending{fold}; !pending.empty();) {
        const FoldId next = pending.back();
        pending.pop_back();
        unfolding.isClosed[next] =
            next != fold && folds.all[next].kind == Fold::Kind::Layer && unfolding.level != Level::Ops;
        pending.insert(pending.end(), folds.all[next].children.begin(), folds.all[next].children.end());
    }
}

/// Shows the forward parts of a training program and the stages of a backbone, as far as there is room.
void openParts(const Folds& folds, std::span<const FoldId> ofBlock, Unfolding& unfolding)
{
    auto rows =
        static_cast<std::size_t>(std::ranges::count_if(ofBlock, [&](FoldId id) { return !folds.all[id].parent; }));
    // Two cards would say so little that a smaller picture is the lesser evil.
    const std::size_t most = rows <= 2 ? mostRows + 1 : mostRows;
    for (const FoldId id : ofBlock) {
        const Fold& fold = folds.all[id];
        const std::size_t more = cardsWorthShowing(folds, fold);
        if (more > 0 && !unfolding.closes(fold.parent) && rows + more - 1 <= most) {
            unfolding.isClosed[id] = false;
            rows += more - 1;
        }
    }
}

/// Tells whether the layers of a block fit on the screen, by the rows and the columns that they would take.
bool fitsAsLayers(const Program& program, const DataFlow& flow, const Folds& folds)
{
    constexpr std::size_t surelyTooMany = 300;
    if (program.blocks[topBlock].ops.size() > surelyTooMany) {
        return false;
    }
    const auto layerOf = [&](OpId op) {
        const FoldId fold = folds.innermost[op];
        return fold && folds.all[fold].kind == Fold::Kind::Layer ? fold : FoldId();
    };
    Table<OpId, std::size_t> rows(program.ops.size(), 0);
    std::vector<std::size_t> columns(mostRows, 0);
    for (const OpId op : program.blocks[topBlock].ops) {
        bool continuesLayer = false;
        bool isConstant = true;
        for (const ValueId value : flow.reads(op)) {
            const OpId writer = program.values[value].writer;
            isConstant = isConstant && flow.isConstant(value);
            if (writer && !flow.isConstant(value)) {
                rows[op] = std::max(rows[op], rows[writer]);
                continuesLayer = continuesLayer || (layerOf(op) && layerOf(op) == layerOf(writer));
            }
        }
        const bool isRow = isConstant && std::ranges::all_of(resultsOf(program, op), [&](ValueId value) {
                               return program.variableOf(value).name.empty() || layerOf(op);
                           });
        if (!isCounted(program.ops[op]) || continuesLayer || isRow) {
            continue;
        }
        if (++rows[op] >= mostRows || ++columns[rows[op]] > mostColumns) {
            return false;
        }
    }
    return program.inputs.size() <= 2 * mostColumns;
}

} // namespace

Level firstLevelOf(const Document& document, const Folds& folds)
{
    const auto isOutermost = [](const Fold& fold) { return fold.block == topBlock && fold.kind != Fold::Kind::Layer; };
    return std::ranges::none_of(folds.all, isOutermost) || fitsAsLayers(document.program(), document.flow(), folds)
               ? Level::Layers
               : Level::Architecture;
}

Unfolding unfoldingAt(Level level, const Program& program, const Folds& folds)
{
    Unfolding unfolding{level};
    unfolding.isClosed.reserve(folds.all.size());
    std::map<BlockId, std::vector<FoldId>> outer;
    for (const FoldId id : folds.all.ids()) {
        const Fold& fold = folds.all[id];
        // Whoever enters a small block wants to see what it does.
        constexpr std::size_t smallBlock = 24;
        const bool showsParts = level == Level::Architecture &&
                                (fold.block == topBlock || program.blocks[fold.block].ops.size() > smallBlock);
        unfolding.isClosed.add(fold.kind == Fold::Kind::Layer ? level != Level::Ops : showsParts && isWorthACard(fold));
        if (showsParts && (!fold.parent || fold.kind == Fold::Kind::Part)) {
            outer[fold.block].push_back(id);
        }
    }
    for (const auto& [block, ofBlock] : outer) {
        openParts(folds, ofBlock, unfolding);
    }
    return unfolding;
}

void open(const Folds& folds, FoldId fold, Unfolding& unfolding)
{
    std::vector<FoldId> around;
    for (; fold && !unfolding.isClosed.empty(); fold = folds.all[fold].parent) {
        around.push_back(fold);
    }
    for (const FoldId id : around | std::views::reverse) {
        if (unfolding.isClosed[id] && folds.all[id].cardCount <= mostCardsAtOnce) {
            openWhole(folds, id, unfolding);
        }
        unfolding.isClosed[id] = false;
    }
}

bool hasFrame(const Folds& folds, FoldId id, const Unfolding& unfolding)
{
    const Fold& fold = folds.all[id];
    if (unfolding.isClosed.empty() || fold.kind == Fold::Kind::Part) {
        return !unfolding.isClosed.empty();
    }
    if (fold.kind == Fold::Kind::Layer) {
        return unfolding.level != Level::Ops;
    }
    if (!fold.parent) {
        return true;
    }
    return unfolding.level == Level::Architecture && isWorthACard(fold) &&
           folds.all[fold.parent].cardCount > mostCardsAtOnce;
}

} // namespace shears::diagram
