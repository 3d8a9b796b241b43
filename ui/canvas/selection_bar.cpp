#include "ui/canvas/selection_bar.h"

#include "ui/base/qt_text.h"
#include "ui/theme/icons.h"

#include <QEvent>
#include <QHBoxLayout>
#include <QToolButton>

namespace shears::ui {

SelectionBar::SelectionBar(Workspace& workspace, Viewport& viewport, Canvas& canvas)
    : QFrame(&canvas), m_workspace(workspace), m_viewport(viewport), m_canvas(canvas)
{
    setObjectName("floating");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::ArrowCursor);
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins(2, 2, 2, 2);
    row->setSpacing(0);
    const auto addButton = [&] {
        auto* button = new QToolButton(this);
        button->setFocusPolicy(Qt::NoFocus);
        row->addWidget(button);
        return button;
    };
    for (std::size_t i = 0; i < m_buttons.size(); ++i) {
        m_buttons[i] = addButton();
        m_buttons[i]->installEventFilter(this);
        // A copy, because acting refills the choices.
        connect(m_buttons[i], &QToolButton::clicked, this, [this, i] { Choice(m_choices.at(i)).act(); });
    }
    QToolButton* more = addButton();
    more->setIcon(icon("more"));
    more->setText(tr("More"));
    more->setToolTip(tr("More"));
    connect(more, &QToolButton::clicked, this, [this, more] {
        const Choices choices(m_workspace);
        choices.popUp(choices.of(m_workspace.view.selection()), &m_canvas,
                      more->mapToGlobal(more->rect().bottomLeft()));
    });

    connect(&workspace.view, &View::selectionChanged, this, &SelectionBar::refill);
    connect(&workspace.view, &View::modesChanged, this, &SelectionBar::refill);
    connect(&viewport, &Viewport::changed, this, &SelectionBar::follow);
    hide();
}

void SelectionBar::refill()
{
    m_choices = Choices(m_workspace).of(m_workspace.view.selection());
    std::erase_if(m_choices, [](const Choice& choice) { return choice.buttonText.isEmpty() || !choice.isEnabled; });
    for (std::size_t i = 0; i < m_buttons.size(); ++i) {
        m_buttons[i]->setVisible(i < m_choices.size());
        if (i < m_choices.size()) {
            m_buttons[i]->setText(asLabel(m_choices[i].buttonText));
            m_buttons[i]->setIcon(m_choices[i].icon);
            m_buttons[i]->setToolButtonStyle(m_choices[i].icon.isNull() ? Qt::ToolButtonTextOnly
                                                                        : Qt::ToolButtonTextBesideIcon);
            m_buttons[i]->setToolTip(asTooltip(m_choices[i].hint));
        }
    }
    layout()->activate();
    resize(sizeHint());
    follow();
}

void SelectionBar::follow()
{
    constexpr double gap = 9;
    const Item& selection = m_workspace.view.selection();
    const std::optional<QRectF> rect = m_canvas.screenRectOf(selection);
    const bool isShown = rect && rect->intersects(m_canvas.rect()) &&
                         !m_viewport.picture()->frames().contains(selection.fold()) &&
                         m_viewport.camera().zoom >= PicturePainter::leastLegibleZoom;
    setVisible(isShown);
    if (!isShown) {
        return;
    }
    const double middle = rect->top() + std::min(rect->height(), diagram::size::header * m_viewport.camera().zoom) / 2;
    QPointF corner(rect->right() + gap, middle - height() / 2.0);
    if (corner.x() + width() > m_canvas.width()) {
        corner.setX(rect->left() - 2 * gap - width());
    }
    if (corner.x() < 0) {
        corner = {std::clamp(rect->left(), 0.0, std::max(0.0, 1.0 * m_canvas.width() - width())), rect->bottom() + gap};
    }
    move(corner.toPoint());
    raise();
}

bool SelectionBar::eventFilter(QObject* watched, QEvent* event)
{
    const auto index = static_cast<std::size_t>(std::ranges::find(m_buttons, watched) - m_buttons.begin());
    if (event->type() == QEvent::Enter && index < m_choices.size() && m_choices[index].outcome) {
        m_workspace.cut.glimpse(m_choices[index].outcome());
    } else if (event->type() == QEvent::Leave) {
        m_workspace.cut.glimpse({});
    }
    return false;
}

} // namespace shears::ui
