#include "ui/workspace/item_actions.h"

#include "core/analysis/structure/contents.h"
#include "core/document/request_edits.h"
#include "core/picture/diagram/labels.h"
#include "core/rewrite/bypassing.h"
#include "ui/theme/icons.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace shears::ui {
namespace {

/// Ends the preview when the pointer leaves the menu, which QMenu has no signal for.
class PreviewingMenu : public QMenu {
public:
    PreviewingMenu(CutEditor& cut, QWidget* parent) : QMenu(parent), m_cut(cut) {}

protected:
    void leaveEvent(QEvent* event) override
    {
        m_cut.previewHovered({});
        QMenu::leaveEvent(event);
    }

private:
    CutEditor& m_cut;
};

} // namespace

ItemAction ItemActions::changing(const QString& text, const QString& hint, const CutEditor::Revise& revise) const
{
    CutEditor* cut = &m_workspace.cut;
    return {.text = text, .hint = hint, .act = [=] { cut->revise(revise, text); }, .outcome = revise};
}

ItemAction ItemActions::pinning(const std::vector<ValueId>& values, Purpose purpose, const QString& text,
                                const QString& key) const
{
    Workspace* workspace = &m_workspace;
    const bool isFeed = purpose == Purpose::Feed;
    const auto outcome = [=](const Document& document, const Request& now) {
        const Request pinned = withPinned(document, now, values, purpose);
        return pinned == now ? withoutPinned(now, values, purpose) : pinned;
    };
    return {.text = text,
            .hint = isFeed ? tr("Make this an input of the cut, and drop what only served to compute it (F)")
                           : tr("Make this an output of the cut, and drop what the outputs do not need (T)"),
            .icon = roleIcon(isFeed ? diagram::Role::Feed : diagram::Role::Target),
            .act = [=] { workspace->cut.toggle(values, purpose); },
            .outcome = outcome,
            .key = key,
            .isEnabled = !values.empty()};
}

ItemAction ItemActions::copying(const std::vector<Item>& items) const
{
    return {.text = items.size() > 1 ? tr("Copy names") : tr("Copy name"),
            .act = [self = *this, items] { QGuiApplication::clipboard()->setText(self.textOf(items)); },
            .key = "Ctrl+C",
            .startsGroup = true};
}

void ItemActions::addValueActions(ValueId value, std::vector<ItemAction>& actions) const
{
    Workspace* workspace = &m_workspace;
    const Document* document = &workspace->document();
    const Request& request = workspace->cut.request();
    for (const Purpose purpose : {Purpose::Target, Purpose::Feed}) {
        const bool isFeed = purpose == Purpose::Feed;
        const bool pinned = isPinned(request, value, purpose);
        const QString unpin = isFeed ? tr("Unpin feed") : tr("Unpin target");
        ItemAction& entry = actions.emplace_back(pinning(
            {value}, purpose, pinned ? unpin : (isFeed ? tr("Pin as feed") : tr("Pin as target")), isFeed ? "F" : "T"));
        entry.buttonText = pinned ? unpin : (isFeed ? tr("Feed") : tr("Target"));
    }
    const BlockId home = document->program().values[value].block;
    if (home != workspace->view.framing().block && document->program().values[value].origin != Origin::Weight) {
        actions.push_back({.text = tr("Go to where it comes from"),
                           .act = [=] { workspace->view.reveal(value); },
                           .buttonText = tr("Go to source")});
    }
    if (!checkTarget(document->program(), value) || isPinned(request, value, Purpose::Target)) {
        return;
    }
    constexpr std::size_t mostMoves = 4;
    const std::vector<ValueId> below = targetsBelow(*document, request, value);
    for (const ValueId target : std::span(below).first(std::min(below.size(), mostMoves))) {
        const QString text = tr("Move %1 here").arg(qt(diagram::shortened(captionOf(document->program(), target), 28)));
        actions.push_back(
            changing(text, tr("Cut here instead of further down"), [=](const Document& edited, const Request& now) {
                return withTargetMoved(edited, now, target, value);
            }));
        actions.back().buttonText = below.size() == 1 ? text : QString();
    }
    actions.push_back(
        changing(tr("Add as extra output"), tr("Keep the outputs as they are, and add this one"),
                 [=](const Document& edited, const Request& now) { return withExtraOutput(edited, now, value); }));
}

void ItemActions::addEditActions(ValueId value, std::vector<ItemAction>& actions) const
{
    Prompts* prompts = &m_workspace.prompts;
    const Program& program = m_workspace.program();
    const bool isInput = program.values[value].origin == Origin::Input;
    const bool isOutput = std::ranges::count(program.outputs, value, &Endpoint::value) > 0;
    actions.push_back({.text = tr("Rename…"),
                       .hint = tr("Give this variable another name (F2)"),
                       .act = [=] { emit prompts->nameWanted(value, std::nullopt); },
                       .buttonText = isOutput ? tr("Rename…") : QString(),
                       .key = "F2",
                       .startsGroup = true});
    if (isInput) {
        actions.push_back({.text = tr("Set its shape…"),
                           .hint = tr("Fix or free the sizes of this input"),
                           .act = [=] { emit prompts->shapesWanted(value); },
                           .buttonText = tr("Shape…")});
    }
    const bool isWeight = m_workspace.document().opened().flow().isConstant(value);
    actions.push_back({.text = isWeight ? tr("Set its values…") : tr("Freeze…"),
                       .hint = isWeight ? tr("Give this constant other contents")
                                        : tr("Make this a constant, and drop what only served to compute it"),
                       .act = [=] { emit prompts->contentsWanted(value); },
                       .isEnabled = program.typeOf(value).kind == TypeKind::Tensor});
}

void ItemActions::addOpActions(OpId op, std::vector<ItemAction>& actions) const
{
    Workspace* workspace = &m_workspace;
    const Document* document = &workspace->document();
    const Op& chosen = document->program().ops[op];
    struct OpCutText {
        OpCut cut;
        QString text;
        QString hint;
    };
    const std::array<OpCutText, 4> entries{{
        {OpCut::Before, tr("Cut before"), tr("Make what this op reads the outputs")},
        {OpCut::After, tr("Cut after"), tr("Make this op's results the outputs")},
        {OpCut::StartHere, tr("Start here"), tr("Make what this op reads the inputs")},
        {OpCut::SplitHere, tr("Split here"), tr("Make everything that crosses the place after this op an output")},
    }};
    for (const auto& [cut, text, hint] : entries) {
        const OpId at = cut == OpCut::After || cut == OpCut::SplitHere ? lastOpOnCard(op) : op;
        ItemAction entry = changing(text, hint, [=, cut = cut](const Document& edited, const Request& now) {
            return withCutAt(edited, now, cut, at);
        });
        // Splitting looks at the whole block, which is too slow to find out here whether it would do anything.
        entry.isEnabled = cut == OpCut::After || cut == OpCut::SplitHere || !valuesOf(*document, cut, op).empty();
        if (chosen.block != topBlock && cut != OpCut::SplitHere) {
            // Pinning explains why not, and offers what would do.
            entry.act = [=, cut = cut] {
                workspace->cut.toggle(valuesOf(*document, cut, op),
                                      cut == OpCut::StartHere ? Purpose::Feed : Purpose::Target);
            };
            entry.outcome = nullptr;
        } else if (cut == OpCut::Before || cut == OpCut::After) {
            entry.buttonText = text;
        }
        entry.isEnabled = entry.isEnabled && (chosen.block == topBlock || cut != OpCut::SplitHere);
        actions.push_back(std::move(entry));
    }

    if (m_place == Place::Menu) {
        actions.push_back(bypassing(op));
    }
    const bool offersAlike = m_place == Place::Menu && chosen.block == topBlock;
    if (const auto alike = offersAlike ? resultsOfType(*document, op) : std::vector<ValueId>(); alike.size() > 1) {
        const QString type = qt(diagram::shortened(chosen.type, 28));
        actions.push_back(
            pinning(alike, Purpose::Feed, tr("Feed all %1 results of %2").arg(number(alike.size()), type)));
        actions.back().startsGroup = true;
        actions.push_back(
            pinning(alike, Purpose::Target, tr("Target all %1 results of %2").arg(number(alike.size()), type)));
    }
    const bool isCentre = workspace->view.framing().neighboursOf == op;
    actions.push_back({.text = isCentre ? tr("Show the whole block") : tr("Show neighbours only"),
                       .act = [=] { workspace->view.showNeighbours(isCentre ? OpId() : op); },
                       .key = "N",
                       .startsGroup = true});
    for (const BlockId block : chosen.blocks) {
        actions.push_back(
            {.text = tr("Open block %1").arg(block.get()), .act = [=] { workspace->view.showBlock(block); }});
        actions.push_back({.text = tr("Save block %1 as a model…").arg(block.get()),
                           .act = [=] { emit workspace->prompts.saveWanted(block); }});
    }
}

ItemAction ItemActions::bypassing(OpId op) const
{
    CutEditor* cut = &m_workspace.cut;
    const Document& opened = m_workspace.document().opened();
    const bool isBypassed = cut->edits().bypassed.contains(op);
    const auto operand = operandToBypassTo(opened.program(), opened.flow(), op);
    const QString text = isBypassed ? tr("Stop bypassing it") : tr("Bypass");
    const auto toggle = [=] {
        Edits edits = cut->wantedEdits();
        if (edits.bypassed.erase(op) == 0) {
            edits.bypassed.insert(op);
        }
        cut->edit(edits, text);
    };
    return {.text = text,
            .hint = operand ? tr("Give the readers of its result its operand instead") : asSentence(operand.error()),
            .act = toggle,
            .isEnabled = operand.has_value()};
}

OpId ItemActions::lastOpOnCard(OpId op) const
{
    const Folds& folds = m_workspace.folds();
    const FoldId layer = folds.innermost[op];
    return layer && folds.all[layer].op == op && m_workspace.view.isClosed(layer) ? folds.all[layer].lastOp : op;
}

void ItemActions::addFoldActions(const Item& item, std::vector<ItemAction>& actions) const
{
    Workspace* workspace = &m_workspace;
    const Folds& folds = workspace->folds();
    const FoldId own = item.fold() ? item.fold() : folds.innermost[item.op()];
    if (own && workspace->view.isClosed(own) && (item.fold() || folds.all[own].kind == Fold::Kind::Layer)) {
        actions.push_back({.text = item.fold() ? tr("Open") : tr("Show its ops one by one"),
                           .act = [=] { workspace->view.setClosed(own, false); },
                           .buttonText = item.fold() ? tr("Open") : QString(),
                           .key = "Return"});
    }
    if (item.fold()) {
        const std::vector<ValueId> results = valuesIn({item});
        const bool isOne = results.size() == 1;
        const QString count = number(results.size());
        actions.push_back(pinning(results, Purpose::Target,
                                  isOne ? tr("Target its result") : tr("Target its %1 results").arg(count), "T"));
        actions.back().buttonText = tr("Cut after");
        actions.push_back(
            pinning(results, Purpose::Feed, isOne ? tr("Feed its result") : tr("Feed its %1 results").arg(count), "F"));
    }
    if (const FoldId around = workspace->view.frameAround(item)) {
        actions.push_back({.text = tr("Close %1").arg(qt(diagram::titleOf(folds, around))),
                           .act = [=] { workspace->view.setClosed(around, true); }});
    }
}

std::vector<ItemAction> ItemActions::of(const Item& item) const
{
    std::vector<ItemAction> actions;
    if (item.value()) {
        addValueActions(item.value(), actions);
        addEditActions(item.value(), actions);
    } else if (item.op()) {
        addOpActions(item.op(), actions);
        addFoldActions(item, actions);
    } else if (item.fold()) {
        addFoldActions(item, actions);
    }
    if (item) {
        actions.push_back(copying({item}));
    }
    return actions;
}

std::vector<ItemAction> ItemActions::of(const std::vector<Item>& items) const
{
    if (items.size() < 2) {
        return of(items.empty() ? Item() : items.front());
    }
    const std::vector<ValueId> values = valuesIn(items);
    return {pinning(values, Purpose::Target, tr("Pin all %1 as targets").arg(number(values.size())), "T"),
            pinning(values, Purpose::Feed, tr("Pin all %1 as feeds").arg(number(values.size())), "F"), copying(items)};
}

CutEditor::FindValues ItemActions::finderOf(std::vector<Item> items) const
{
    for (Item& item : items) {
        item = item.op() ? Item(lastOpOnCard(item.op())) : item;
    }
    return [items = std::move(items), folds = m_workspace.loaded.folds](const Document& document) {
        std::vector<ValueId> values;
        for (const Item& item : items) {
            if (item.value()) {
                values.push_back(item.value());
            } else if (item.op()) {
                std::ranges::copy(valuesOf(document, OpCut::After, item.op()), std::back_inserter(values));
            } else if (item.fold()) {
                std::ranges::copy_if(resultsOf(document.program(), document.flow(), *folds, item.fold()),
                                     std::back_inserter(values),
                                     [&](ValueId value) { return !document.flow().isConstant(value); });
            }
        }
        return values;
    };
}

std::vector<ValueId> ItemActions::valuesIn(const std::vector<Item>& items) const
{
    return finderOf(items)(m_workspace.document());
}

void ItemActions::pin(const std::vector<Item>& items, Purpose purpose) const
{
    m_workspace.cut.toggle(finderOf(items), items.size(), purpose);
}

QString ItemActions::textOf(const std::vector<Item>& items) const
{
    QStringList lines;
    for (const Item& item : items) {
        if (item.value()) {
            lines.append(shown(m_workspace.document().names().spell(item.value(), Purpose::Target)));
        } else if (item.op()) {
            lines.append(shown(m_workspace.program().ops[item.op()].type));
        } else if (item.fold()) {
            lines.append(qt(diagram::titleOf(m_workspace.folds(), item.fold())));
        }
    }
    return lines.join('\n');
}

void ItemActions::popUp(const std::vector<ItemAction>& actions, QWidget* parent, QPoint globalPosition) const
{
    if (actions.empty()) {
        return;
    }
    CutEditor* cut = &m_workspace.cut;
    auto* menu = new PreviewingMenu(*cut, parent);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const ItemAction& entry : actions) {
        if (entry.startsGroup) {
            menu->addSeparator();
        }
        QAction* action = menu->addAction(entry.icon, asLabel(entry.text));
        action->setEnabled(entry.isEnabled);
        action->setStatusTip(entry.hint);
        action->setShortcut(QKeySequence(entry.key));
        action->setShortcutVisibleInContextMenu(true);
        QObject::connect(action, &QAction::triggered, cut, entry.act);
        QObject::connect(action, &QAction::hovered, cut,
                         [cut, outcome = entry.isEnabled ? entry.outcome : nullptr] { cut->previewRevised(outcome); });
    }
    QObject::connect(menu, &QMenu::aboutToHide, cut, [cut] { cut->previewHovered({}); });
    menu->popup(globalPosition);
}

} // namespace shears::ui
