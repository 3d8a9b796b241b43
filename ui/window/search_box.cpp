#include "ui/window/search_box.h"

#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"
#include "ui/theme/icons.h"

#include <QKeyEvent>
#include <QToolButton>

namespace shears::ui {

SearchBox::SearchBox(QWidget* parent) : QLineEdit(parent)
{
    setAccessibleName(tr("Search"));
    setToolTip(
        asTooltip(tr("Words or regular expressions, which must all match. To narrow one:\n"
                     "type:conv2d   name:tmp_0   scope:Head\ndtype:int64   shape:?x96x*   attr:strides   axis=1")));
    addAction(icon("search"), LeadingPosition)->setText(tr("Search"));
    setMinimumWidth(140);
    setMaximumWidth(400);

    m_count->setObjectName("dim");
    m_tools->setCursor(Qt::ArrowCursor);
    QBoxLayout* tools = hbox({m_count}, m_tools, {}, 3);
    const auto addButton = [&](const char* name, const QString& text, const std::function<void()>& act) {
        auto* button = new QToolButton(m_tools);
        button->setIcon(icon(name));
        button->setText(text);
        button->setToolTip(text);
        button->setFocusPolicy(Qt::NoFocus);
        connect(button, &QToolButton::clicked, this, act);
        tools->addWidget(button);
    };
    addButton("up", tr("Previous match (Shift+Return)"), [this] { emit stepRequested(-1); });
    addButton("down", tr("Next match (Return)"), [this] { emit stepRequested(1); });
    addButton("close", tr("Clear (Esc)"), [this] { clear(); });
    hbox({spacer, m_tools}, this, {0, 0, 6, 0});
    m_tools->hide();
}

void SearchBox::setCount(const QString& text)
{
    m_count->setText(text);
    m_tools->setVisible(!text.isEmpty());
    setTextMargins(0, 0, text.isEmpty() ? 0 : m_tools->sizeHint().width(), 0);
}

bool SearchBox::event(QEvent* event)
{
    // Esc is the window's too, but here it means leaving the search.
    if (event->type() == QEvent::ShortcutOverride && static_cast<QKeyEvent*>(event)->key() == Qt::Key_Escape) {
        event->accept();
        return true;
    }
    return QLineEdit::event(event);
}

void SearchBox::resizeEvent(QResizeEvent* event)
{
    constexpr int iconAndPadding = 60;
    const QString full = tr("Search ops and variables");
    setPlaceholderText(fontMetrics().horizontalAdvance(full) + iconAndPadding <= width() ? full : tr("Search"));
    QLineEdit::resizeEvent(event);
}

void SearchBox::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) {
        emit stepRequested(event->modifiers().testFlag(Qt::ShiftModifier) ? -1 : 1);
    } else if (event->key() == Qt::Key_Down) {
        emit listRequested();
    } else if (event->key() == Qt::Key_Escape) {
        clear();
        emit left();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace shears::ui
