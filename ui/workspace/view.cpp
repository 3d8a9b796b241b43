#include "ui/workspace/view.h"

#include "ui/base/settings.h"

namespace shears::ui {

View::View(const Loaded& loaded, CutEditor& cut) : m_loaded(loaded), m_cut(cut)
{
    m_framing.direction = settings::leftToRight.get() ? layout::Direction::LeftToRight : layout::Direction::TopDown;
    if (diagram::opensFolded(m_loaded.document->program()) && settings::foldLargeModels.get()) {
        m_framing.isClosed = diagram::closedFolds(folds());
    }
    connect(&cut, &CutEditor::revisionChanged, this, [this] { emit framingChanged({}); });
    connect(&cut, &CutEditor::requestChanged, this, [this] { setFraming(m_framing); });
}

void View::setFraming(diagram::Framing framing, const Item& anchor)
{
    framing.onlyKept = m_isRemoving ? m_cut.plan() : nullptr;
    if (const auto& plan = framing.onlyKept) {
        if (std::ranges::count(plan->blockMap, framing.block) == 0) {
            framing.block = topBlock;
        }
        if (framing.neighboursOf && !plan->keeps(framing.neighboursOf)) {
            framing.neighboursOf = {};
        }
    }
    if (framing != m_framing) {
        m_framing = std::move(framing);
        emit framingChanged(anchor);
    }
    emit modesChanged();
}

void View::select(const Item& item)
{
    if (std::exchange(m_selection, item) != item) {
        emit selectionChanged();
    }
}

bool View::isRemoved(const Item& item) const
{
    const diagram::Marks& marks = m_cut.marks();
    return (item.op() && marks.isRemoved(item.op())) || (item.value() && marks.isRemoved(item.value())) ||
           (item.fold() && marks.keptIn(item.fold()) == 0U);
}

void View::openFoldsAround(const Item& item, diagram::Framing& framing) const
{
    FoldId fold = item.fold() ? folds().all[item.fold()].parent : (item.op() ? folds().innermost[item.op()] : FoldId());
    for (; fold && !framing.isClosed.empty(); fold = folds().all[fold].parent) {
        framing.isClosed[fold] = false;
    }
}

void View::reveal(const Item& item)
{
    const Program& program = m_loaded.document->program();
    emit aboutToJump();
    diagram::Framing framing = m_framing;
    const OpId host = hostOf(program, m_loaded.document->flow(), item);
    if (item.fold()) {
        framing.block = folds().all[item.fold()].block;
        openFoldsAround(item, framing);
    } else if (item.value() && program.values[item.value()].origin != Origin::Weight) {
        framing.block = program.values[item.value()].block;
    } else if (host) {
        framing.block = program.ops[host].block;
    }
    openFoldsAround(host, framing);
    framing.neighboursOf = {};
    m_isRemoving = m_isRemoving && !isRemoved(item);
    setFraming(std::move(framing));
    select(item);
    emit revealRequested({item});
}

void View::showPath(ValueId start, std::span<const OpId> ops)
{
    emit aboutToJump();
    diagram::Framing framing = m_framing;
    framing.block = m_loaded.document->program().values[start].block;
    framing.neighboursOf = {};
    std::vector<Item> items{start};
    for (const OpId op : ops) {
        openFoldsAround(op, framing);
        items.emplace_back(op);
    }
    setFraming(std::move(framing));
    select({});
    emit revealRequested(items);
}

void View::showBlock(BlockId block)
{
    if (block == m_framing.block && !m_framing.neighboursOf) {
        return;
    }
    emit aboutToJump();
    diagram::Framing framing = m_framing;
    framing.block = block;
    framing.neighboursOf = {};
    m_isRemoving = m_isRemoving && (!m_cut.plan() || std::ranges::count(m_cut.plan()->blockMap, block) > 0);

    // On the way out, show the op that was entered.
    const Program& program = m_loaded.document->program();
    const OpId entered = program.enclosingOp(program.blocks[m_framing.block].owner, block);
    openFoldsAround(entered, framing);
    setFraming(std::move(framing));
    if (entered) {
        select(entered);
        emit revealRequested({entered});
    }
}

FoldId View::foldAroundSelection() const
{
    const OpId host = hostOf(m_loaded.document->program(), m_loaded.document->flow(), m_selection);
    FoldId found;
    for (FoldId fold = host ? folds().innermost[host] : m_selection.fold();
         fold && isFolding() && folds().all[fold].block == m_framing.block; fold = folds().all[fold].parent) {
        if (m_framing.isClosed[fold]) {
            found = {};
        } else if (!found && diagram::isWorthACard(folds().all[fold])) {
            found = fold;
        }
    }
    return found;
}

void View::goOut()
{
    const Program& program = m_loaded.document->program();
    if (m_framing.neighboursOf) {
        showNeighbours({});
    } else if (const FoldId fold = foldAroundSelection()) {
        setClosed(fold, true);
        select(fold);
    } else if (const OpId owner = program.blocks[m_framing.block].owner) {
        showBlock(program.ops[owner].block);
    }
}

void View::showNeighbours(OpId op)
{
    emit aboutToJump();
    diagram::Framing framing = m_framing;
    const OpId centre = op ? op : m_framing.neighboursOf;
    framing.neighboursOf = op;
    framing.block = centre ? m_loaded.document->program().ops[centre].block : framing.block;
    openFoldsAround(centre, framing);
    setFraming(std::move(framing), centre);
}

void View::setRemoving(bool isRemoving)
{
    if (isRemoving) {
        m_cut.pinPreview();
    }
    m_isRemoving = isRemoving;
    setFraming(m_framing);
}

void View::setDirection(layout::Direction direction)
{
    settings::leftToRight.set(direction == layout::Direction::LeftToRight);
    diagram::Framing framing = m_framing;
    framing.direction = direction;
    setFraming(std::move(framing));
}

void View::setFolding(bool isFolding)
{
    diagram::Framing framing = m_framing;
    framing.isClosed = isFolding ? diagram::closedFolds(folds()) : Table<FoldId, bool>();
    setFraming(std::move(framing));
}

void View::setClosed(FoldId fold, bool isClosed)
{
    diagram::Framing framing = m_framing;
    if (framing.isClosed.empty()) {
        framing.isClosed = Table<FoldId, bool>(folds().all.size(), false);
    }
    framing.isClosed[fold] = isClosed;
    setFraming(std::move(framing), fold);
}

void View::setFindings(diagram::Findings findings)
{
    diagram::Framing framing = m_framing;
    framing.findings = std::move(findings);
    setFraming(std::move(framing));
}

void View::setBadges(const void* owner, std::shared_ptr<const diagram::Badges> badges)
{
    m_badges.erase(owner);
    if (badges) {
        m_badges.emplace(owner, std::move(badges));
    }
    emit badgesChanged();
}

void View::restore(const diagram::Framing& earlier)
{
    diagram::Framing framing = earlier;
    framing.direction = m_framing.direction;
    framing.findings = m_framing.findings;
    setFraming(std::move(framing));
}

} // namespace shears::ui
