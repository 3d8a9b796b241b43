#include "ui/canvas/minimap.h"

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>

#include <set>

namespace shears::ui {
namespace {

/// The map has the canvas's marks, smaller, since dots would differ only in their colours.
void shrinkAt(QPainter& painter, QPointF centre)
{
    constexpr double scale = 0.66;
    painter.setTransform(QTransform(scale, 0, 0, scale, centre.x(), centre.y()));
}

} // namespace

Minimap::Minimap(Workspace& workspace, Viewport& viewport, Canvas& canvas)
    : QWidget(&canvas), m_workspace(workspace), m_viewport(viewport), m_canvas(canvas)
{
    setAccessibleName(tr("Minimap"));
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::OpenHandCursor);
    connect(&viewport, &Viewport::changed, this, &Minimap::place);
    connect(&canvas, &Canvas::resized, this, &Minimap::place);
    connect(&viewport, &Viewport::pictureGrown, this, [this] {
        m_renderedTheme = nullptr;
        update();
    });
    connect(&workspace.cut, &CutEditor::marksChanged, this, &Minimap::invalidate);
    connect(&workspace.view, &View::badgesChanged, this, &Minimap::invalidate);
    hide();
}

void Minimap::setWanted(bool isWanted)
{
    m_isWanted = isWanted;
    place();
}

void Minimap::invalidate()
{
    m_isStale = true;
    update();
}

void Minimap::place()
{
    constexpr int margin = 10;
    constexpr double thinnest = 64;
    constexpr double widthWithNames = 108;
    constexpr double area = 170 * 170;
    const diagram::Picture* picture = m_viewport.picture();
    const bool isShown = m_isWanted && m_viewport.hasNodes() &&
                         !m_viewport.area().contains(m_viewport.camera().toScreen(picture->bounds()));
    if (isShown) {
        const double aspect = picture->bounds().width() / picture->bounds().height();
        const auto side = [&](double ideal, double room) {
            return qRound(std::max(thinnest, std::min({ideal, room, 440.0})));
        };
        // The middle of the bottom edge stays free, since that is where a model ends.
        const QSize extent(side(std::max(std::sqrt(area * aspect), picture->frames().empty() ? 0 : widthWithNames),
                                m_canvas.width() * 0.33),
                           side(std::sqrt(area / aspect), m_canvas.height() * 0.55));
        setGeometry(
            {QPoint(m_canvas.width() - extent.width() - margin, m_canvas.height() - extent.height() - margin), extent});
    }
    setVisible(isShown);
    m_viewport.setCovered(isShown ? geometry() : QRect());
}

QRectF Minimap::inner() const
{
    constexpr double padding = 7;
    return QRectF(rect()).adjusted(padding, padding, -padding, -padding);
}

QRectF Minimap::toMap(const layout::Rect& rect) const
{
    const layout::Rect& bounds = m_viewport.picture()->bounds();
    const QRectF map = inner();
    const double across = map.width() / bounds.width();
    const double down = map.height() / bounds.height();
    return {map.left() + (rect.left - bounds.left) * across, map.top() + (rect.top - bounds.top) * down,
            rect.width() * across, rect.height() * down};
}

void Minimap::findSpecks()
{
    // Many more boxes than this would only paint over one another.
    constexpr std::size_t mostBoxes = 12'000;
    const diagram::Picture& picture = *m_viewport.picture();
    const std::size_t stride = 1 + picture.diagram().nodes.size() / mostBoxes;
    const double ratio = devicePixelRatioF();
    m_renderedTheme = &theme();
    m_specks.clear();
    std::set<std::array<int, 4>> taken;
    for (const auto& chunk : picture.chunks()) {
        for (std::size_t i = 0; i < chunk->patch.boxes.size(); i += stride) {
            const auto& [id, box] = chunk->patch.boxes[i];
            const QRectF map = toMap(box);
            const QRect rect(qRound(map.left() * ratio), qRound(map.top() * ratio),
                             std::max(1, qRound(map.width() * ratio)), std::max(1, qRound(map.height() * ratio)));
            if (!taken.insert({rect.x(), rect.y(), rect.width(), rect.height()}).second) {
                continue;
            }
            const diagram::Node& node = picture.diagram().nodes[id];
            const QColor colour = theme().of(picture.diagram(), node);
            m_specks.push_back({.rect = rect,
                                .node = id,
                                .op = node.kind == diagram::Node::Kind::Op ? node.op : OpId(),
                                .kept = mix(colour, theme().isDark ? theme().text : theme().panel, 0.18),
                                .removed = mix(theme().line, colour, 0.08)});
        }
    }
}

void Minimap::render()
{
    const diagram::Picture& picture = *m_viewport.picture();
    const diagram::Marks& marks = m_workspace.cut.marks();
    const double ratio = devicePixelRatioF();
    m_isStale = false;
    m_image = QImage(size() * ratio, QImage::Format_ARGB32_Premultiplied);
    m_image.setDevicePixelRatio(ratio);
    m_image.fill(Qt::transparent);

    QPainter painter(&m_image);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(theme().outline);
    painter.setBrush(theme().panel);
    painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 7, 7);

    paintRegions(painter, false);

    painter.setRenderHint(QPainter::Antialiasing, false);
    painter.scale(1 / ratio, 1 / ratio);
    for (const Speck& speck : m_specks) {
        const bool isRemoved =
            speck.op ? marks.isRemoved(speck.op) : marks.isRemoved(picture.diagram().nodes[speck.node]);
        painter.fillRect(speck.rect, isRemoved ? speck.removed : speck.kept);
    }
    painter.resetTransform();
    painter.setRenderHint(QPainter::Antialiasing);
    paintRegions(painter, true);
    paintBadges(painter);
    std::unordered_set<diagram::NodeId> marked;
    for (const auto& [value, role] : marks.roles()) {
        constexpr std::size_t most = 100;
        const diagram::NodeId node = picture.diagram().nodeOf(value);
        if (marked.size() < most && picture.isPlaced(node) && marked.insert(node).second) {
            shrinkAt(painter, toMap(picture.rectOf(node)).center());
            paintRoleMark(painter, {}, role, theme());
        }
    }
}

void Minimap::paintRegions(QPainter& painter, bool areNames) const
{
    const diagram::Picture& picture = *m_viewport.picture();
    const bool isTopDown = picture.diagram().problem.direction == layout::Direction::TopDown;
    QFont font = canvasFonts().pill;
    font.setPixelSize(10);
    painter.setFont(font);
    QRectF last;
    for (const auto& [id, frame] : picture.frames()) {
        const Fold& fold = picture.diagram().folds->all[id];
        if (fold.parent) {
            continue;
        }
        const QRectF own = toMap(frame);
        const QRectF band = isTopDown ? QRectF(3, own.top(), width() - 6, own.height())
                                      : QRectF(own.left(), 3, own.width(), height() - 6);
        const QColor colour = Theme::of(fold);
        if (!areNames) {
            painter.fillRect(band, mix(theme().panel, colour, theme().isDark ? 0.3 : 0.16));
            continue;
        }
        const QString name = painter.fontMetrics().elidedText(qt(diagram::titleOf(*picture.diagram().folds, id)),
                                                              Qt::ElideRight, width() - 14);
        QRectF label(band.left() + 1, std::min(band.top() + 1, height() - 17.0),
                     painter.fontMetrics().horizontalAdvance(name) + 6, 13);
        label.moveRight(std::min(label.right(), width() - 3.0));
        if (!label.intersects(last)) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(colour);
            painter.drawRoundedRect(last = label, 3, 3);
            painter.setPen(Qt::white);
            painter.drawText(label, Qt::AlignCenter, name);
        }
    }
}

void Minimap::paintBadges(QPainter& painter) const
{
    constexpr double cell = 11;
    const diagram::Picture& picture = *m_viewport.picture();
    const diagram::NodeBadges badges = diagram::badgesOn(picture.diagram(), m_workspace.view.badges());
    // Of those that fall on one spot, the kept ones show, and of these the gravest.
    std::map<std::pair<int, int>, std::pair<bool, diagram::Badge>> spots;
    for (const diagram::NodeId node : badges.marks.ids()) {
        if (const diagram::Badge badge = badges.marks[node].badge;
            badge != diagram::Badge::None && picture.isPlaced(node)) {
            const QPoint spot = (toMap(picture.rectOf(node)).center() / cell).toPoint();
            auto& shown = spots[{spot.x(), spot.y()}];
            shown = std::max(shown, {!m_workspace.cut.marks().isRemoved(picture.diagram().nodes[node]), badge});
        }
    }
    for (const auto& [spot, shown] : spots) {
        shrinkAt(painter, QPointF(spot.first, spot.second) * cell);
        paintBadge(painter, {}, shown.second, theme(), !shown.first);
    }
}

void Minimap::paintEvent(QPaintEvent* /*event*/)
{
    if (m_image.size() != size() * devicePixelRatioF() || m_renderedTheme != &theme()) {
        findSpecks();
        m_isStale = true;
    }
    if (m_isStale) {
        render();
    }
    QPainter painter(this);
    painter.drawImage(QPoint(), m_image);

    constexpr double least = 6;
    QRectF window = toMap(m_viewport.camera().toPicture(m_viewport.area()));
    const QPointF growth(std::max(0.0, least - window.width()) / 2, std::max(0.0, least - window.height()) / 2);
    window = QRectF(window.topLeft() - growth, window.bottomRight() + growth) & QRectF(rect()).adjusted(3, 3, -3, -3);
    QColor wash = theme().accent;
    wash.setAlpha(28);
    painter.setPen(theme().accent);
    painter.setBrush(wash);
    painter.drawRect(window.toRect().adjusted(0, 0, -1, -1));
}

void Minimap::mousePressEvent(QMouseEvent* event)
{
    m_viewport.notePlace();
    mouseMoveEvent(event);
}

void Minimap::mouseMoveEvent(QMouseEvent* event)
{
    if (!event->buttons().testFlag(Qt::LeftButton)) {
        return;
    }
    const layout::Rect& bounds = m_viewport.picture()->bounds();
    const layout::Rect visible = m_viewport.camera().toPicture(m_viewport.area());
    const QPointF offset = event->position() - inner().topLeft();
    // Along an axis that is all in view, the picture stays centred.
    const auto along = [](double fraction, double low, double length, double shown) {
        return low + length * (length <= shown ? 0.5 : std::clamp(fraction, 0.0, 1.0));
    };
    m_viewport.centreOn({along(offset.x() / inner().width(), bounds.left, bounds.width(), visible.width()),
                         along(offset.y() / inner().height(), bounds.top, bounds.height(), visible.height())});
}

void Minimap::wheelEvent(QWheelEvent* event)
{
    m_viewport.panBy(event->angleDelta());
}

} // namespace shears::ui
