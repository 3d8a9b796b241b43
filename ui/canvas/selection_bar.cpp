#include "ui/canvas/selection_bar.h"

#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"
#include "ui/canvas/minimap.h"
#include "ui/theme/icons.h"

#include <QEvent>
#include <QToolButton>

namespace shears::ui {

SelectionBar::SelectionBar(Workspace& workspace, Viewport& viewport, Canvas& canvas)
    : QFrame(&canvas), m_workspace(workspace), m_viewport(viewport), m_canvas(canvas)
{
    setObjectName("floating");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::ArrowCursor);
    QBoxLayout* row = hbox({}, this, {2, 2, 2, 2}, 0);
    const auto addButton = [&] {
        auto* button = new QToolButton(this);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
        return button;
    };
    for (std::size_t i = 0; i < m_buttons.size(); ++i) {
        m_buttons[i] = addButton();
        m_buttons[i]->installEventFilter(this);
        // The action is copied, because acting refills the choices.
        connect(m_buttons[i], &QToolButton::clicked, this, [this, i] { ItemAction(m_actions.at(i)).act(); });
    }
    QToolButton* more = addButton();
    more->setIcon(icon("more"));
    more->setText(tr("More"));
    more->setToolTip(tr("More"));
    connect(more, &QToolButton::clicked, this, [this, more] {
        const ItemActions actions(m_workspace);
        actions.popUp(actions.of(m_workspace.view.selection()), &m_canvas,
                      more->mapToGlobal(more->rect().bottomLeft()));
    });

    connect(&workspace.view, &View::selectionChanged, this, &SelectionBar::refill);
    connect(&workspace.view, &View::modesChanged, this, &SelectionBar::refill);
    connect(&viewport, &Viewport::changed, this, &SelectionBar::follow);
    connect(&canvas, &Canvas::resized, this, &SelectionBar::follow);
    hide();
}

void SelectionBar::refill()
{
    m_actions = ItemActions(m_workspace, ItemActions::Place::Buttons).of(m_workspace.view.selection());
    std::erase_if(m_actions, [](const ItemAction& entry) { return entry.buttonText.isEmpty() || !entry.isEnabled; });
    for (std::size_t i = 0; i < m_buttons.size(); ++i) {
        m_buttons[i]->setVisible(i < m_actions.size());
        if (i < m_actions.size()) {
            m_buttons[i]->setText(asLabel(m_actions[i].buttonText));
            m_buttons[i]->setIcon(m_actions[i].icon);
            m_buttons[i]->setToolButtonStyle(m_actions[i].icon.isNull() ? Qt::ToolButtonTextOnly
                                                                        : Qt::ToolButtonTextBesideIcon);
            m_buttons[i]->setToolTip(asTooltip(m_actions[i].hint));
        }
    }
    layout()->activate();
    resize(sizeHint());
    follow();
}

QPointF SelectionBar::placeBeside(const QRectF& item) const
{
    constexpr double gap = 9;
    const Camera& camera = m_viewport.camera();
    const double level = item.top() + (std::min(item.height(), diagram::size::header * camera.zoom) - height()) / 2;
    const double centred = std::max(0.0, std::min(item.center().x() - width() / 2.0, 1.0 * m_canvas.width() - width()));
    // The left is further off, to clear the mark of a feed or a target.
    const std::array corners{QPointF(item.right() + gap, level), QPointF(item.left() - 2 * gap - width(), level),
                             QPointF(centred, item.bottom() + gap / 2)};
    const auto* minimap = m_canvas.findChild<Minimap*>();
    return std::ranges::min(corners, {}, [&](QPointF corner) {
        const QRectF bar(corner, size());
        const bool isClipped = bar.left() < 0 || bar.right() > m_canvas.width();
        const bool hidesMinimap = minimap != nullptr && minimap->isVisible() && bar.intersects(minimap->geometry());
        return std::tuple(isClipped, hidesMinimap, m_viewport.picture()->areaCovered(camera.toPicture(bar)));
    });
}

void SelectionBar::follow()
{
    const Item& selection = m_workspace.view.selection();
    const std::optional<QRectF> rect = m_canvas.screenRectOf(selection);
    const bool isShown = rect && rect->intersects(m_canvas.rect()) &&
                         !m_viewport.picture()->frames().contains(selection.fold()) &&
                         m_viewport.camera().zoom >= PicturePainter::leastLegibleZoom;
    setVisible(isShown);
    if (!isShown) {
        return;
    }
    move(placeBeside(*rect).toPoint());
    raise();
}

bool SelectionBar::eventFilter(QObject* watched, QEvent* event)
{
    const auto index = static_cast<std::size_t>(std::ranges::find(m_buttons, watched) - m_buttons.begin());
    if (event->type() == QEvent::Enter && index < m_actions.size() && m_actions[index].outcome) {
        m_workspace.cut.previewRevised(m_actions[index].outcome);
    } else if (event->type() == QEvent::Leave) {
        m_workspace.cut.previewHovered({});
    }
    return false;
}

} // namespace shears::ui
