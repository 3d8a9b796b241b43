#include "ui/lines/line_list.h"

#include "ui/lines/line_painter.h"
#include "ui/lines/line_speech.h"
#include "ui/theme/theme.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>
#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace shears::ui {

QVariant LineList::dataOf(const Line& line, int role)
{
    if (role == Qt::DisplayRole) {
        return QStringList{line.lead, line.text, line.detail}.join(' ').trimmed();
    }
    if (role == Qt::AccessibleTextRole) {
        return spokenText(line);
    }
    // These two kinds may be cut short.
    const bool needsTooltip =
        role == Qt::ToolTipRole && (line.kind == Line::Kind::Entry || line.kind == Line::Kind::Property);
    return needsTooltip ? asTooltip((line.text + '\n' + line.detail.left(2000)).trimmed()) : QVariant();
}

class LineList::Delegate : public QAbstractItemDelegate {
public:
    explicit Delegate(LineList& list) : QAbstractItemDelegate(&list), m_list(list) {}

    QSize sizeHint(const QStyleOptionViewItem& /*option*/, const QModelIndex& index) const override
    {
        const int width = m_list.viewport()->width();
        return {width, lineHeight(m_list.lineAt(index.row()), m_list.font(), width)};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override
    {
        const bool isHovered = m_list.m_hovered.line == index.row();
        const LineState state{.isHovered = isHovered,
                              .hoveredButton = isHovered ? m_list.m_hovered.button : -1,
                              .hasFocus = m_list.m_isUsingKeys && option.state.testFlag(QStyle::State_HasFocus),
                              .focusedButton = m_list.m_focusedButton};
        paintLine(*painter, m_list.lineAt(index.row()), m_list.font(), option.rect, state);
    }

private:
    LineList& m_list;
};

LineList::LineList(QWidget* parent) : QListView(parent)
{
    setModel(m_model);
    setItemDelegate(new Delegate(*this));
    setSelectionMode(NoSelection);
    setResizeMode(Adjust);
    setVerticalScrollMode(ScrollPerPixel);
    verticalScrollBar()->setSingleStep(20);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    // A scroll bar that comes or goes while the lines are laid out changes where they wrap, which Qt overlooks.
    auto wrapAgain = [this, width = 0]() mutable {
        if (std::exchange(width, viewport()->width()) != viewport()->width()) {
            scheduleDelayedItemsLayout();
        }
    };
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, wrapAgain, Qt::QueuedConnection);
    setMouseTracking(true);
    // A click leaves the keys with the canvas.
    setFocusPolicy(Qt::TabFocus);
}

void LineList::setLines(Lines lines)
{
    const int scrolled = verticalScrollBar()->value();
    const int current = currentIndex().row();
    // Progress refills a panel many times a second, which must not swallow a click on its Cancel.
    const auto pressedText = [this] {
        const LineButton* button = buttonAt(m_pressed);
        return button != nullptr ? button->text : QString();
    };
    const QString pressed = pressedText();
    // Nor may shapes that arrive late end a drag.
    const auto draggable = [this](int row) {
        const bool isDraggable = row >= 0 && row < m_model->rowCount({}) && lineAt(row).dragGroup > 0;
        return isDraggable ? lineAt(row).text : QString();
    };
    const QString held = m_pressed.button < 0 ? draggable(m_pressed.line) : QString();
    const QString passed = draggable(m_dropLine);
    m_hovered = {};
    m_model->setItems(std::move(lines));
    const bool isStillHeld = !held.isEmpty() && draggable(m_pressed.line) == held;
    m_dropLine = isStillHeld && draggable(m_dropLine) == passed ? m_dropLine : -1;
    if (!isStillHeld && (pressed.isEmpty() || pressedText() != pressed)) {
        m_pressed = {};
    }
    // The keys keep their place while a dialog or a menu has the focus.
    if (m_isUsingKeys && window()->focusWidget() == this) {
        setCurrentIndex(m_model->index(std::min(std::max(current, 0), m_model->rowCount({}) - 1)));
    }
    if (const int row = currentIndex().row(); row < 0 || m_focusedButton >= std::ssize(lineAt(row).buttons)) {
        m_focusedButton = -1;
    }
    if (scrolled > 0) {
        executeDelayedItemsLayout();
        verticalScrollBar()->setValue(scrolled);
    }
}

QRect LineList::rectOf(int line, int button) const
{
    const QRect rect = visualRect(m_model->index(line));
    return button < 0 ? rect : buttonRects(lineAt(line), font(), rect).at(static_cast<std::size_t>(button));
}

void LineList::addCollapsed(Lines& lines, const QString& key, std::size_t count,
                            const std::function<Line(std::size_t)>& make)
{
    constexpr std::size_t mostCollapsed = 7;
    constexpr std::size_t shownCollapsed = 4;
    // These lists are made anew for every click. The search's lists have no such limit.
    constexpr std::size_t mostExpanded = 2000;
    const bool isLong = count > mostCollapsed;
    const bool isExpanded = m_isExpanded[key];
    const std::size_t shownCount = isLong && !isExpanded ? shownCollapsed : std::min(count, mostExpanded);
    for (std::size_t i = 0; i < shownCount; ++i) {
        lines.push_back(make(i));
    }
    if (isLong) {
        const auto toggle = [this, key, isExpanded] {
            m_isExpanded[key] = !isExpanded;
            emit expansionChanged();
        };
        lines.push_back({.text = shownCount == count ? QString() : tr("and %1 more").arg(number(count - shownCount)),
                         .tone = Line::Tone::Dim,
                         .buttons = {{isExpanded ? tr("Show fewer") : tr("Show more"), toggle}}});
    }
}

int LineList::contentHeight() const
{
    int height = 0;
    for (const Line& line : lines()) {
        height += lineHeight(line, font(), viewport()->width());
    }
    return height;
}

LineList::Spot LineList::spotAt(QPoint position) const
{
    Spot spot{indexAt(position).row()};
    const std::size_t buttons = spot.line < 0 ? 0 : lineAt(spot.line).buttons.size();
    for (int button = 0; button < static_cast<int>(buttons); ++button) {
        spot.button = rectOf(spot.line, button).contains(position) ? button : spot.button;
    }
    return spot;
}

const LineButton* LineList::buttonAt(Spot spot) const
{
    if (spot.line < 0 || spot.line >= std::ssize(lines())) {
        return nullptr;
    }
    const Line& line = lineAt(spot.line);
    if (spot.button >= std::ssize(line.buttons)) {
        return nullptr;
    }
    const LineButton& button = spot.button < 0 ? line.click : line.buttons[static_cast<std::size_t>(spot.button)];
    return button.act ? &button : nullptr;
}

void LineList::hover(Spot spot)
{
    if (std::exchange(m_hovered, spot) == spot && spot.line >= 0) {
        return;
    }
    const LineButton* button = buttonAt(spot);
    viewport()->setCursor(button != nullptr ? Qt::PointingHandCursor : Qt::ArrowCursor);
    viewport()->update();
    if (button != nullptr && button->outcome) {
        m_isShowingOutcome = true;
        emit outcomeHovered(button->outcome());
    } else if (std::exchange(m_isShowingOutcome, false)) {
        emit outcomeHovered({});
    }
}

void LineList::activate(Spot spot)
{
    if (const LineButton* button = buttonAt(spot)) {
        // The action is copied, because acting replaces the lines.
        std::function<void()>(button->act)();
    }
}

int LineList::dropLineAt(QPoint position) const
{
    const int group = lineAt(m_pressed.line).dragGroup;
    int nearest = m_pressed.line;
    const auto distance = [&](int line) { return std::abs(rectOf(line).center().y() - position.y()); };
    for (int line = 0; line < static_cast<int>(lines().size()); ++line) {
        if (lineAt(line).dragGroup == group && distance(line) < distance(nearest)) {
            nearest = line;
        }
    }
    return nearest;
}

void LineList::paintEvent(QPaintEvent* event)
{
    QListView::paintEvent(event);
    if (m_dropLine >= 0 && m_dropLine != m_pressed.line) {
        const QRect rect = rectOf(m_dropLine);
        QPainter(viewport())
            .fillRect(rect.left() + 8, m_dropLine < m_pressed.line ? rect.top() - 1 : rect.bottom(), rect.width() - 16,
                      2, theme().accent);
    }
}

void LineList::mousePressEvent(QMouseEvent* event)
{
    m_isUsingKeys = false;
    m_pressed = event->button() == Qt::LeftButton ? spotAt(event->pos()) : Spot();
}

void LineList::mouseDoubleClickEvent(QMouseEvent* /*event*/)
{
    // The first click has changed the lines, so the second would hit something else.
    m_pressed = {};
}

void LineList::mouseMoveEvent(QMouseEvent* event)
{
    if (m_pressed.line >= 0 && m_pressed.button < 0 && lineAt(m_pressed.line).dragGroup > 0) {
        m_dropLine = dropLineAt(event->pos());
        viewport()->update();
    } else {
        hover(spotAt(event->pos()));
    }
}

void LineList::mouseReleaseEvent(QMouseEvent* event)
{
    const Spot pressed = std::exchange(m_pressed, {});
    const int drop = std::exchange(m_dropLine, -1);
    if (drop >= 0 && drop != pressed.line) {
        const Line& from = lineAt(pressed.line);
        emit dragged(from.dragGroup, from.dragIndex, lineAt(drop).dragIndex);
    } else if (pressed == spotAt(event->pos())) {
        activate(pressed);
    }
}

void LineList::leaveEvent(QEvent* /*event*/)
{
    hover({});
}

void LineList::copyLine(int line) const
{
    const Line& copied = lineAt(line);
    QGuiApplication::clipboard()->setText(copied.kind == Line::Kind::Property ? copied.detail : copied.text);
}

void LineList::focusInEvent(QFocusEvent* event)
{
    m_isUsingKeys = m_isUsingKeys || event->reason() == Qt::TabFocusReason || event->reason() == Qt::BacktabFocusReason;
    QListView::focusInEvent(event);
}

void LineList::focusOutEvent(QFocusEvent* event)
{
    hover({});
    QListView::focusOutEvent(event);
}

LineList::Spot LineList::spotOfKeys(bool isReturn) const
{
    const int current = currentIndex().row();
    if (current < 0 || m_focusedButton >= 0) {
        return {current, m_focusedButton};
    }
    const Line& line = lineAt(current);
    if (!isReturn) {
        return {current, static_cast<int>(line.buttons.size()) - 1};
    }
    return {current, line.click.act || line.buttons.empty() ? -1 : 0};
}

void LineList::shift(int line, int by)
{
    const QModelIndex other = m_model->index(line + by);
    const Line& moved = lineAt(line);
    if (other.isValid() && lineAt(other.row()).dragGroup == moved.dragGroup) {
        setCurrentIndex(other);
        emit dragged(moved.dragGroup, moved.dragIndex, lineAt(other.row()).dragIndex);
    }
}

void LineList::keyPressEvent(QKeyEvent* event)
{
    m_isUsingKeys = true;
    viewport()->update();
    const int current = currentIndex().row();
    const Line* line = current < 0 ? nullptr : &lineAt(current);
    const int key = event->key();
    if (line != nullptr && event->matches(QKeySequence::Copy)) {
        copyLine(current);
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Space) {
        const Spot spot = spotOfKeys(key != Qt::Key_Space);
        // With nothing to click, Return is left to a dialog's default button.
        event->setAccepted(buttonAt(spot) != nullptr);
        activate(spot);
    } else if (line != nullptr && (key == Qt::Key_Left || key == Qt::Key_Right)) {
        const int last = static_cast<int>(line->buttons.size()) - 1;
        m_focusedButton = std::clamp(m_focusedButton + (key == Qt::Key_Right ? 1 : -1), -1, last);
        setAccessibleDescription(m_focusedButton < 0 ? QString()
                                                     : line->buttons[static_cast<std::size_t>(m_focusedButton)].text);
        hover({current, m_focusedButton});
    } else if (line != nullptr && line->dragGroup > 0 && event->modifiers() == Qt::ControlModifier &&
               (key == Qt::Key_Up || key == Qt::Key_Down)) {
        shift(current, key == Qt::Key_Up ? -1 : 1);
    } else {
        QListView::keyPressEvent(event);
        if (currentIndex().row() != current) {
            m_focusedButton = -1;
            hover({currentIndex().row()});
        }
    }
}

void LineList::contextMenuEvent(QContextMenuEvent* event)
{
    const bool isByMouse = event->reason() == QContextMenuEvent::Mouse;
    const int line = isByMouse ? indexAt(event->pos()).row() : currentIndex().row();
    if (line < 0) {
        return;
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    for (const LineButton& button : lineAt(line).buttons) {
        menu->addAction(asLabel(button.text), this, button.act);
    }
    menu->addAction(tr("Copy"), this, [this, line] { copyLine(line); });
    connect(m_model, &QAbstractItemModel::modelAboutToBeReset, menu, &QWidget::close);
    menu->popup(isByMouse ? event->globalPos() : viewport()->mapToGlobal(rectOf(line).center()));
}

} // namespace shears::ui
