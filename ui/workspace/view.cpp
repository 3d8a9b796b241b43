#include "ui/workspace/view.h"

#include "ui/base/settings.h"

namespace shears::ui {

View::View(const Loaded& loaded, CutEditor& cut) : m_loaded(loaded), m_cut(cut)
{
    m_framing.direction = settings::leftToRight.get() ? layout::Direction::LeftToRight : layout::Direction::TopDown;
    const diagram::Level first =
        settings::foldLargeModels.get() ? diagram::firstLevelOf(*m_loaded.document, folds()) : diagram::Level::Ops;
    setLevel(first);
    connect(&cut, &CutEditor::revisionChanged, this, [this] { emit framingChanged({}); });
    connect(&cut, &CutEditor::requestChanged, this, [this] { setFraming(m_framing); });
}

void View::setFraming(diagram::Framing framing, const Item& anchor)
{
    framing.onlyKept = m_isRemoving ? m_cut.plan() : nullptr;
    // A picture of ops alone must not be laid out again when the figures arrive.
    bool needsFigures = false;
    for (const FoldId fold : framing.unfolding.isClosed.ids()) {
        needsFigures =
            needsFigures || (framing.unfolding.isClosed[fold] && folds().all[fold].kind != Fold::Kind::Layer);
    }
    framing.figures =
        needsFigures && m_summary ? std::shared_ptr<const Figures>(m_summary, &m_summary->figures) : nullptr;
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
        m_cut.dropRemarks();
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
    const Program& program = m_loaded.document->program();
    const DataFlow& flow = m_loaded.document->flow();
    const OpId host = hostOf(program, flow, item);
    FoldId fold = item.fold() ? folds().all[item.fold()].parent : (host ? folds().innermost[host] : FoldId());
    // A layer's card shows its ops and weights, and every card shows what is read from outside it.
    const auto isShownOn = [&](FoldId card) {
        if (!item.value() || program.values[item.value()].origin == Origin::Weight) {
            return folds().all[card].kind == Fold::Kind::Layer;
        }
        if (program.values[item.value()].origin == Origin::Input) {
            return folds().all[card].kind == Fold::Kind::Part || folds().all[card].kind == Fold::Kind::Layer;
        }
        const auto isOutside = [&](OpId reader) {
            return program.ops[reader].block == folds().all[card].block && !holds(folds(), card, reader);
        };
        return std::ranges::any_of(flow.readers(item.value()), isOutside);
    };
    while (fold && isShownOn(fold)) {
        fold = folds().all[fold].parent;
    }
    diagram::open(folds(), fold, framing.unfolding);
}

void View::reveal(const Item& item)
{
    const Program& program = m_loaded.document->program();
    emit aboutToJump();
    diagram::Framing framing = m_framing;
    const OpId host = hostOf(program, m_loaded.document->flow(), item);
    if (item.fold()) {
        framing.block = folds().all[item.fold()].block;
    } else if (item.value() && program.values[item.value()].origin != Origin::Weight) {
        framing.block = program.values[item.value()].block;
    } else if (host) {
        framing.block = program.ops[host].block;
    }
    openFoldsAround(item, framing);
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

FoldId View::frameAround(const Item& item) const
{
    const OpId host = hostOf(m_loaded.document->program(), m_loaded.document->flow(), item);
    FoldId found;
    for (FoldId fold = host ? folds().innermost[host] : item.fold(); fold && folds().all[fold].block == m_framing.block;
         fold = folds().all[fold].parent) {
        if (isClosed(fold)) {
            found = {};
        } else if (!found && diagram::hasFrame(folds(), fold, m_framing.unfolding)) {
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
    } else if (const FoldId fold = frameAround(m_selection)) {
        setClosed(fold, true);
        select(folds().all[fold].op ? Item(folds().all[fold].op) : Item(fold));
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
        m_cut.request().cuts() ? m_cut.clearPreview() : m_cut.pinPreview();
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

void View::setLevel(diagram::Level level)
{
    diagram::Framing framing = m_framing;
    framing.unfolding = diagram::unfoldingAt(level, m_loaded.document->program(), folds());
    framing.neighboursOf = {};
    setFraming(std::move(framing));
}

void View::setSummary(std::shared_ptr<const Summary> summary)
{
    m_summary = std::move(summary);
    setFraming(m_framing);
    emit summaryChanged();
}

void View::setClosed(FoldId fold, bool isClosed)
{
    diagram::Framing framing = m_framing;
    if (isClosed) {
        framing.unfolding.isClosed[fold] = true;
    } else {
        diagram::open(folds(), fold, framing.unfolding);
    }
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
