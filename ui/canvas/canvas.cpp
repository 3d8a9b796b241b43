#include "ui/canvas/canvas.h"

#include "core/picture/diagram/labels.h"
#include "core/picture/diagram/stepping.h"
#include "core/platform/system.h"
#include "ui/base/qt_text.h"
#include "ui/base/settings.h"
#include "ui/base/timing.h"
#include "ui/lines/line_speech.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QClipboard>
#include <QNativeGestureEvent>
#include <QPainter>
#include <QTimer>
#include <QToolTip>

#include <cmath>

namespace shears::ui {

using diagram::Hit;

Canvas::Canvas(Workspace& workspace, Viewport& viewport, const BackendCheck& backend, QWidget* parent)
    : QWidget(parent), m_workspace(workspace), m_viewport(viewport), m_backend(backend), m_actions(workspace)
{
    setAccessibleName(tr("Graph"));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    connect(&viewport, &Viewport::changed, this, qOverload<>(&QWidget::update));
    connect(&viewport, &Viewport::pictureReplaced, this, [this] { m_cache.clear(); });
    connect(&viewport, &Viewport::pictureGrown, this, &Canvas::lightPath);
    connect(&viewport, &Viewport::pictureGrown, this, &Canvas::placeBadges);
    connect(&workspace.view, &View::badgesChanged, this, &Canvas::placeBadges);
    connect(&workspace.cut, &CutEditor::marksChanged, this, &Canvas::lightPath);
    connect(&workspace.view, &View::selectionChanged, this, &Canvas::followSelection);
    connect(&workspace.cut, &CutEditor::changed, this, &Canvas::followSelection);
    followSelection();
}

void Canvas::followSelection()
{
    const Item& selection = m_workspace.view.selection();
    m_emphasis.selection = selection;
    // This is how a screen reader learns where the keys have gone.
    setAccessibleDescription(selection.op() || selection.value() ? spokenText(lineOf(m_workspace, selection))
                                                                 : m_actions.textOf({selection}));
    update();
}

std::optional<QRectF> Canvas::screenRectOf(const Item& item) const
{
    const auto rect = m_viewport.picture() != nullptr ? m_viewport.picture()->rectOf(item) : std::nullopt;
    return rect ? std::optional(m_viewport.camera().toScreen(*rect)) : std::nullopt;
}

void Canvas::lightPath()
{
    m_emphasis.pathNodes.clear();
    m_emphasis.pathValues.clear();
    if (const auto& explanation = m_workspace.cut.explanation(); explanation && m_viewport.picture() != nullptr) {
        for (const OpId op : explanation->reason.path) {
            m_emphasis.pathNodes.insert(m_viewport.picture()->diagram().nodeOf(op));
        }
        m_emphasis.pathValues.insert(explanation->reason.values.begin(), explanation->reason.values.end());
    }
    update();
}

void Canvas::placeBadges()
{
    if (m_viewport.picture() != nullptr) {
        m_emphasis.badges = diagram::badgesOn(m_viewport.picture()->diagram(), m_workspace.view.badges());
        update();
    }
}

void Canvas::paintEvent(QPaintEvent* /*event*/)
{
    const double started = millisecondsSinceStart();
    const diagram::Picture* picture = m_viewport.picture();
    {
        QPainter painter(this);
        if (picture == nullptr || picture->diagram().nodes.empty()) {
            painter.fillRect(rect(), theme().canvas);
            painter.setPen(theme().dimText);
            painter.drawText(rect(), Qt::AlignCenter, picture == nullptr ? QString() : tr("This block has no ops."));
        } else {
            PicturePainter(painter, *picture, m_workspace.cut.marks(), theme(), m_viewport.camera(), rect(), &m_cache)
                .paint(m_emphasis);
        }
    }
    if (m_cache.isRough() && m_viewport.camera().zoom >= PicturePainter::leastLegibleZoom) {
        QTimer::singleShot(0, this, qOverload<>(&QWidget::update));
    }
    if (picture != nullptr) {
        logFrame(started);
    }
}

void Canvas::logFrame(double started)
{
    logTiming("frame", millisecondsSinceStart() - started);
    // These count until the whole window has been painted and sent to the screen, which is when the event loop comes
    // round again.
    if (const auto clicked = std::exchange(m_clickedAt, std::nullopt)) {
        QTimer::singleShot(0, this, [clicked] { logTiming("preview", millisecondsSinceStart() - *clicked); });
    }
    if (!std::exchange(m_hasPaintedPicture, true)) {
        QTimer::singleShot(0, this, [] { logTiming("first-picture", millisecondsSinceStart()); });
    }
}

void Canvas::resizeEvent(QResizeEvent* /*event*/)
{
    m_viewport.resize(size());
    emit resized();
}

Hit Canvas::hitAt(QPointF position) const
{
    constexpr double slack = 4;
    const Camera& camera = m_viewport.camera();
    if (m_viewport.picture() == nullptr) {
        return {};
    }
    if (camera.zoom >= PicturePainter::leastLegibleZoom / 4) {
        return m_viewport.picture()->hitAt(camera.toPicture(position), slack / camera.zoom);
    }
    // So far out, only whole nodes can be told apart.
    const diagram::NodeId node = m_viewport.picture()->nearestNode(camera.toPicture(position));
    const bool isNear =
        node &&
        camera.toScreen(m_viewport.picture()->rectOf(node)).adjusted(-slack, -slack, slack, slack).contains(position);
    return isNear ? Hit{Hit::Part::Card, node, 0, m_viewport.picture()->diagram().itemOf(node)} : Hit();
}

FoldId Canvas::tabAt(QPointF position) const
{
    if (const diagram::Picture* picture = m_viewport.picture()) {
        for (const Region& region : regionsIn(*picture, m_viewport.camera(), rect())) {
            if (region.label.contains(position)) {
                return region.fold;
            }
        }
    }
    return {};
}

void Canvas::mousePressEvent(QMouseEvent* event)
{
    if (event->button() == Qt::LeftButton || event->button() == Qt::MiddleButton) {
        m_pressedAt = event->position();
    } else if (event->button() == Qt::BackButton) {
        m_viewport.goBack();
    } else if (event->button() == Qt::ForwardButton) {
        m_viewport.goForward();
    }
}

void Canvas::mouseMoveEvent(QMouseEvent* event)
{
    if (!m_pressedAt) {
        const bool isOnTab = static_cast<bool>(tabAt(event->position()));
        const Hit hit = isOnTab ? Hit() : hitAt(event->position());
        hover(hit.item);
        setCursor(isOnTab || hit.part != Hit::Part::None ? Qt::PointingHandCursor : Qt::ArrowCursor);
        if (hit.part == Hit::Part::Strip) {
            QToolTip::showText(event->globalPosition().toPoint(), asTooltip(tooltipOf(hit)), this);
        }
        return;
    }
    constexpr double dragDistance = 5;
    const QPointF moved = event->position() - *m_pressedAt;
    if (m_isPanning || moved.manhattanLength() > dragDistance) {
        m_isPanning = true;
        m_pressedAt = event->position();
        setCursor(Qt::ClosedHandCursor);
        m_viewport.panBy(moved);
    }
}

void Canvas::mouseReleaseEvent(QMouseEvent* event)
{
    const bool wasPressed = std::exchange(m_pressedAt, std::nullopt).has_value();
    if (std::exchange(m_isPanning, false)) {
        unsetCursor();
    } else if (wasPressed && event->button() == Qt::LeftButton) {
        click(event->position());
    }
}

void Canvas::mouseDoubleClickEvent(QMouseEvent* event)
{
    const Hit hit = hitAt(event->position());
    if (event->button() != Qt::LeftButton || hit.part == Hit::Part::None) {
        mousePressEvent(event);
    } else if (m_viewport.camera().zoom < PicturePainter::leastLegibleZoom) {
        m_workspace.view.reveal(hit.item);
    } else {
        enter(hit.item);
    }
}

void Canvas::leaveEvent(QEvent* /*event*/)
{
    hover({});
}

void Canvas::hover(const Item& item)
{
    if (std::exchange(m_emphasis.hovered, item) != item) {
        update();
    }
}

void Canvas::click(QPointF position)
{
    View& view = m_workspace.view;
    if (const FoldId open = tabAt(position)) {
        view.setClosed(open, true);
        return;
    }
    const Hit hit = hitAt(position);
    if (hit.part == Hit::Part::None) {
        m_workspace.cut.clearPreview();
        view.select({});
        return;
    }
    const diagram::Node& node = m_viewport.picture()->diagram().nodes[hit.node];
    const diagram::Row* row = hit.part == Hit::Part::Row ? &node.rows[hit.index] : nullptr;
    const QRectF card = screenRectOf(hit.item).value_or(QRectF());
    const double header = diagram::size::header * m_viewport.camera().zoom;
    if (row != nullptr && row->kind == diagram::Row::Kind::Block) {
        view.showBlock(row->block);
    } else if (row != nullptr && row->kind == diagram::Row::Kind::Stub) {
        view.reveal(hit.item);
    } else if (hit.part == Hit::Part::StubMark) {
        offerFarReaders(hit, position);
    } else if (hit.part == Hit::Part::Pill && !node.pills[hit.index].bundle.empty() && node.hasCard()) {
        view.select(hit.item);
        preview(node.pills[hit.index].bundle);
    } else if (hit.item.fold() && position.x() > card.right() - header && position.y() < card.top() + header) {
        enter(hit.item);
    } else if (hit.item.value()) {
        clickValue(hit);
    } else {
        view.select(hit.item);
    }
}

void Canvas::clickValue(const Hit& hit)
{
    const double started = millisecondsSinceStart();
    const ValueId value = hit.item.value();
    const Origin origin = m_workspace.program().values[value].origin;
    const bool isCapture = m_viewport.picture()->diagram().nodes[hit.node].kind == diagram::Node::Kind::Capture;
    const bool isOnPill = hit.part == Hit::Part::Pill || hit.part == Hit::Part::Strip;
    m_workspace.view.select(value);
    if (isOnPill && !isCapture && (origin == Origin::Result || origin == Origin::Argument)) {
        m_clickedAt = started;
        preview({value});
    }
}

void Canvas::preview(std::vector<ValueId> values)
{
    if (!m_workspace.view.isRemoving() && settings::previewOnClick.get()) {
        m_workspace.cut.previewAt(std::move(values));
    }
}

void Canvas::enter(const Item& item)
{
    const Program& program = m_workspace.program();
    View& view = m_workspace.view;
    if (item.fold()) {
        view.setClosed(item.fold(), !view.isClosed(item.fold()));
    } else if (const FoldId layer = item.op() ? m_workspace.folds().innermost[item.op()] : FoldId();
               view.isClosed(layer)) {
        view.setClosed(layer, false);
    } else if (item.op() && !program.ops[item.op()].blocks.empty()) {
        view.showBlock(program.ops[item.op()].blocks.front());
    } else if (item.value() && program.values[item.value()].block != view.framing().block &&
               program.values[item.value()].origin != Origin::Weight) {
        view.reveal(item);
    }
}

void Canvas::offerFarReaders(const Hit& hit, QPointF position)
{
    constexpr std::size_t most = 20;
    const diagram::Diagram& drawn = m_viewport.picture()->diagram();
    std::vector<ItemAction> jumps;
    for (const diagram::LinkId id : drawn.linksOut[hit.node]) {
        const layout::Link& link = drawn.problem.links[id];
        if (drawn.problem.ranking.isStub[id] && link.exit == hit.index && jumps.size() < most) {
            const diagram::Node& reader = drawn.nodes[link.to];
            const QString name = qt(reader.op ? describe(drawn.program(), reader.op) : diagram::titleOf(drawn, reader));
            jumps.push_back({.text = tr("Go to %1").arg(name),
                             .act = [this, item = drawn.itemOf(link.to)] { m_workspace.view.reveal(item); }});
        }
    }
    m_workspace.view.select(hit.item);
    if (jumps.size() == 1) {
        jumps.front().act();
    } else {
        m_actions.popUp(jumps, this, mapToGlobal(position.toPoint()));
    }
}

void Canvas::wheelEvent(QWheelEvent* event)
{
    constexpr double notch = 120;
    constexpr double zoomPerNotch = 1.2;
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        m_viewport.zoomAt(event->position(),
                          m_viewport.camera().zoom * std::pow(zoomPerNotch, event->angleDelta().y() / notch));
        return;
    }
    const QPointF delta = event->pixelDelta().isNull() ? event->angleDelta() : event->pixelDelta();
    const bool isSideways = m_workspace.view.framing().direction == layout::Direction::LeftToRight && delta.x() == 0;
    m_viewport.panBy(event->modifiers().testFlag(Qt::ShiftModifier) != isSideways ? delta.transposed() : delta);
    hover({});
}

layout::Point Canvas::startOfSteps() const
{
    const auto& frames = m_viewport.picture()->frames();
    const auto open = frames.find(m_workspace.view.selection().fold());
    if (open == frames.end()) {
        return m_viewport.camera().toPicture(QRectF(rect()).center());
    }
    const layout::Rect& frame = open->second;
    return m_workspace.view.framing().direction == layout::Direction::TopDown
               ? layout::Point{frame.centre().x, frame.top}
               : layout::Point{frame.left, frame.centre().y};
}

void Canvas::step(int key)
{
    using diagram::Move;
    const diagram::Picture* picture = m_viewport.picture();
    if (!m_viewport.hasNodes()) {
        return;
    }
    const bool isVertical = key == Qt::Key_Up || key == Qt::Key_Down;
    const bool isForward = key == Qt::Key_Down || key == Qt::Key_Right;
    const bool isAlong = isVertical == (picture->diagram().problem.direction == layout::Direction::TopDown);
    const Move direction = isAlong ? (isForward ? Move::On : Move::Back) : (isForward ? Move::After : Move::Before);
    const Item& selection = m_workspace.view.selection();
    const Item next = picture->isPlaced(picture->diagram().nodeOf(selection))
                          ? diagram::stepFrom(*picture, selection, direction)
                          : picture->diagram().itemOf(picture->nearestNode(startOfSteps()));
    if (next) {
        m_workspace.view.select(next);
        m_viewport.keepInView(next);
    }
}

void Canvas::keyPressEvent(QKeyEvent* event)
{
    View& view = m_workspace.view;
    const Item selection = view.selection();
    const int key = (event->modifiers() & ~(Qt::KeypadModifier | Qt::ShiftModifier)) == 0 ? event->key() : 0;
    const bool isTopDown = view.framing().direction == layout::Direction::TopDown;
    static const std::map<int, QPointF> arrows{
        {Qt::Key_Up, {0, -1}}, {Qt::Key_Down, {0, 1}}, {Qt::Key_Left, {-1, 0}}, {Qt::Key_Right, {1, 0}}};
    const auto arrow = arrows.find(event->key());
    if (event->matches(QKeySequence::Copy) && selection) {
        QApplication::clipboard()->setText(m_actions.textOf({selection}));
    } else if (arrow != arrows.end() && event->modifiers().testFlag(Qt::ControlModifier)) {
        constexpr double pixels = 80;
        m_viewport.panBy(-pixels * arrow->second);
    } else if (arrow != arrows.end() && key != 0) {
        step(key);
    } else if (key == Qt::Key_Backspace) {
        view.goOut();
    } else if (key == Qt::Key_T || key == Qt::Key_F) {
        m_actions.pin({selection}, key == Qt::Key_F ? Purpose::Feed : Purpose::Target);
    } else if (key == Qt::Key_N && (selection.op() || view.framing().neighboursOf)) {
        view.showNeighbours(view.framing().neighboursOf == selection.op() ? OpId() : selection.op());
    } else if (key == Qt::Key_Space && selection.value() && !view.isRemoving()) {
        m_workspace.cut.previewAt(selection.value());
    } else if (key == Qt::Key_Return || key == Qt::Key_Enter) {
        enter(selection);
    } else if (key == Qt::Key_PageUp || key == Qt::Key_PageDown) {
        const double page = key == Qt::Key_PageUp ? 0.85 : -0.85;
        m_viewport.panBy(isTopDown ? QPointF(0, page * height()) : QPointF(page * width(), 0));
    } else if (key == Qt::Key_Home || key == Qt::Key_End) {
        view.select(m_viewport.goToEnd(key == Qt::Key_End));
    } else {
        QWidget::keyPressEvent(event);
    }
}

void Canvas::contextMenuEvent(QContextMenuEvent* event)
{
    QPoint position = event->pos();
    if (event->reason() == QContextMenuEvent::Mouse) {
        m_workspace.view.select(hitAt(position).item);
    } else {
        m_viewport.keepInView(m_workspace.view.selection());
        position = screenRectOf(m_workspace.view.selection()).value_or(rect()).center().toPoint();
    }
    m_actions.popUp(m_actions.of(m_workspace.view.selection()), this, mapToGlobal(position));
}

QString Canvas::tooltipOf(const Hit& hit) const
{
    const Program& program = m_workspace.program();
    if (hit.item.op()) {
        const QString scope = shown(program.ops[hit.item.op()].scope);
        const QString fault = m_backend.reasonAt(hit.item.op());
        return qt(describe(program, hit.item.op())) + (scope.size() > 1 ? '\n' + scope : QString()) +
               (fault.isEmpty() ? fault : '\n' + fault);
    }
    if (!hit.item.value()) {
        return hit.item.fold() ? tr("Double-click to open") : QString();
    }
    const QString text =
        shown(captionOf(program, hit.item.value())) + '\n' + shown(fullText(program.typeOf(hit.item.value())));
    return hit.part == Hit::Part::Strip ? tr("After copy %1: %2").arg(hit.index + 1).arg(text) : text;
}

bool Canvas::event(QEvent* event)
{
    if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        QToolTip::showText(help->globalPos(), asTooltip(tooltipOf(hitAt(help->pos()))), this,
                           QRect(help->pos() - QPoint(8, 8), QSize(16, 16)));
        return true;
    }
    if (event->type() == QEvent::NativeGesture) {
        const auto* gesture = static_cast<QNativeGestureEvent*>(event);
        if (gesture->gestureType() == Qt::ZoomNativeGesture) {
            m_viewport.zoomAt(gesture->position(), m_viewport.camera().zoom * (1 + gesture->value()));
            return true;
        }
    }
    return QWidget::event(event);
}

} // namespace shears::ui
