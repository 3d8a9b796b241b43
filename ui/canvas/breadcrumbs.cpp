#include "ui/canvas/breadcrumbs.h"

#include "core/picture/diagram/labels.h"
#include "ui/base/boxes.h"

#include <QLabel>
#include <QToolButton>

namespace shears::ui {

Breadcrumbs::Breadcrumbs(Workspace& workspace, const QList<QAction*>& leading, const QList<QAction*>& trailing,
                         const QList<QAction*>& spare, QWidget* parent)
    : QFrame(parent), m_workspace(workspace)
{
    setObjectName("breadcrumbs");
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    QBoxLayout* row = hbox({}, this, {6, 3, 6, 4}, 1);
    const auto addButtons = [&](const QList<QAction*>& actions) {
        for (QAction* action : actions) {
            auto* button = new QToolButton(this);
            button->setDefaultAction(action);
            button->setFocusPolicy(Qt::TabFocus);
            // A fixed width keeps the buttons still while the zoom's digits change.
            button->setMinimumWidth(action->icon().isNull() ? 62 : 0);
            row->addWidget(button);
            (spare.contains(action) ? m_spareButtons : m_fixedButtons).append(button);
        }
    };
    addButtons(leading);
    row->addLayout(m_crumbs);
    row->addStretch();
    addButtons(trailing);
    connect(&workspace.view, &View::framingChanged, this, &Breadcrumbs::refill);
    refill();
}

void Breadcrumbs::addCrumb(const QString& text, const std::function<void()>& act)
{
    if (m_crumbs->count() > 0) {
        auto* separator = new QLabel("›", this);
        separator->setObjectName("dim");
        m_crumbs->addWidget(separator);
    }
    auto* button = new QToolButton(this);
    button->setText(asLabel(text));
    button->setAccessibleName(text);
    button->setToolTip(asTooltip(text));
    button->setFocusPolicy(Qt::TabFocus);
    connect(button, &QToolButton::clicked, this, act);
    m_crumbs->addWidget(button);
}

void Breadcrumbs::refill()
{
    const diagram::Framing& framing = m_workspace.view.framing();
    const std::pair place(framing.block, framing.neighboursOf);
    if (std::exchange(m_shown, place) == place) {
        return;
    }
    while (const std::unique_ptr<QLayoutItem> old{m_crumbs->takeAt(0)}) {
        old->widget()->hide();
        old->widget()->deleteLater();
    }
    const Program& program = m_workspace.program();
    View* view = &m_workspace.view;
    std::vector<BlockId> blocks{framing.block};
    while (const OpId owner = program.blocks[blocks.front()].owner) {
        blocks.insert(blocks.begin(), program.ops[owner].block);
    }
    for (const BlockId block : blocks) {
        const QString title = qt(diagram::titleOf(program, block));
        addCrumb(block == topBlock ? title : tr("%1 (block %2)").arg(title, QString::number(block.get())),
                 [view, block] { block == view->framing().block ? view->showNeighbours({}) : view->showBlock(block); });
    }
    if (const OpId centre = framing.neighboursOf) {
        addCrumb(tr("neighbours of %1").arg(qt(describe(program, centre))), [view, centre] { view->select(centre); });
    }
    fit();
}

void Breadcrumbs::resizeEvent(QResizeEvent* /*event*/)
{
    fit();
}

void Breadcrumbs::fit()
{
    const auto widthOf = [this](const QList<QWidget*>& widgets) {
        int total = 0;
        for (const QWidget* widget : widgets) {
            total += std::max(widget->sizeHint().width(), widget->minimumWidth()) + layout()->spacing();
        }
        return total;
    };
    QList<QWidget*> crumbs;
    for (int i = 0; i < m_crumbs->count(); ++i) {
        crumbs.append(m_crumbs->itemAt(i)->widget());
    }
    auto* last = static_cast<QToolButton*>(crumbs.back());
    const QString text = last->accessibleName();
    last->setText(asLabel(text));
    const QMargins margins = layout()->contentsMargins();
    const int room = width() - margins.left() - margins.right() - widthOf(m_fixedButtons);
    for (QWidget* button : std::as_const(m_spareButtons)) {
        button->setVisible(widthOf(crumbs + m_spareButtons) <= room);
    }
    for (qsizetype i = 0; i + 1 < crumbs.size(); ++i) {
        // A separator goes with the crumb before it.
        crumbs[i]->setVisible(widthOf(crumbs.mid(i - i % 2)) <= room);
    }
    if (const int excess = widthOf({last}) - room; excess > 0) {
        const QFontMetrics metrics = last->fontMetrics();
        last->setText(asLabel(metrics.elidedText(text, Qt::ElideMiddle, metrics.horizontalAdvance(text) - excess)));
    }
}

} // namespace shears::ui
