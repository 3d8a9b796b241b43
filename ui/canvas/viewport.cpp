#include "ui/canvas/viewport.h"

#include "ui/canvas/picture_painter.h"

// A new layout moves everything, so the user's place is kept as an item and not as coordinates. Say that a fold's card
// is 200 pixels from the top, and the user opens it. `layOut` notes the anchor (that fold, y = 200) and starts a
// layout, while the old picture stays on screen. As parts arrive, `takePicture` finds that the fold has no card any
// more, and lets its first op stand in. Once that op is placed, the new picture is shown with the op at y = 200.

namespace shears::ui {
namespace {

constexpr double margin = 20;
constexpr double mostZoom = 4;
constexpr double leastComfortableZoom = 0.7;
/// The whole of an architecture is worth a smaller picture.
constexpr double leastZoomForArchitecture = 0.5;

/// A place in the history must not keep an old plan or an old run's tensors alive.
diagram::Framing toRemember(diagram::Framing framing)
{
    framing.onlyKept.reset();
    framing.findings = {};
    framing.figures.reset();
    return framing;
}

} // namespace

Viewport::Viewport(Workspace& workspace) : m_workspace(workspace), m_source(workspace)
{
    connect(&workspace.view, &View::framingChanged, this, &Viewport::layOut);
    connect(&workspace.view, &View::revealRequested, this, &Viewport::reveal);
    connect(&workspace.view, &View::aboutToJump, this, &Viewport::notePlace);
    connect(&m_source, &PictureSource::grown, this, &Viewport::takePicture);
    layOut({});
}

void Viewport::layOut(const Item& anchor)
{
    const diagram::Framing& framing = m_workspace.view.framing();
    const bool staysAtStart = m_isAtStart && !anchor && !m_workspace.view.selection();
    if (!m_picture || framing.block != m_shownFraming.block || staysAtStart) {
        m_awaited.reset();
    } else if (framing.neighboursOf && framing.neighboursOf != m_shownFraming.neighboursOf) {
        m_awaited = Anchor{framing.neighboursOf, {}, std::max(m_camera.zoom, leastComfortableZoom)};
    } else if (!anchor && framing.unfolding != m_shownFraming.unfolding && !m_awaited) {
        // Another level may be many times as long or as short, so neither the place on screen nor a far zoom carry
        // over.
        const Item& selection = m_workspace.view.selection();
        const bool isDrawn = m_picture->rectOf(selection).has_value();
        m_awaited = Anchor{
            isDrawn ? selection : presentAnchor({}).item, {}, m_camera.zoom < leastComfortableZoom ? 1 : m_camera.zoom};
        m_awaited->prefersWhole = true;
    } else if (!m_awaited || anchor) {
        m_awaited = presentAnchor(anchor ? anchor : m_workspace.view.selection());
        m_awaited->at = framing.direction == m_shownFraming.direction ? m_awaited->at : std::nullopt;
        m_awaited->isExact = static_cast<bool>(anchor.fold());
        m_awaited->prefersWhole =
            anchor.fold() && m_workspace.view.isClosed(anchor.fold()) && !m_workspace.folds().all[anchor.fold()].op;
    }
    m_source.start([document = m_workspace.cut.document(), folds = m_workspace.loaded.folds, framing] {
        return diagram::diagramOfOps(document, folds, framing);
    });
}

Viewport::Anchor Viewport::presentAnchor(const Item& preferred) const
{
    if (!hasNodes()) {
        return {};
    }
    Item item = preferred;
    std::optional<layout::Rect> rect = m_picture->rectOf(item);
    if (!rect || !m_camera.toScreen(*rect).intersects(area())) {
        item = m_picture->diagram().itemOf(m_picture->nearestNode(m_camera.toPicture(area().center())));
        rect = m_picture->rectOf(item);
    }
    const QRectF onScreen = m_camera.toScreen(rect.value_or(m_picture->bounds()));
    // The head of a long open fold may be far above; its card should still come into view.
    return {item,
            QPointF(std::clamp(onScreen.center().x(), 0.0, m_size.width()),
                    std::max(onScreen.top(), item.fold() ? margin : -margin)),
            m_camera.zoom};
}

Item Viewport::standInFor(const Item& item, const diagram::Diagram& next) const
{
    const Program& program = m_workspace.program();
    const Folds& folds = m_workspace.folds();
    if (next.nodeOf(item)) {
        return item;
    }
    if (item.fold()) {
        // It is open now, so its first op takes its place.
        for (const OpId op : program.blocks[folds.all[item.fold()].block].ops) {
            for (FoldId fold = folds.innermost[op]; fold && next.nodeOf(op) && isCounted(program.ops[op]);
                 fold = folds.all[fold].parent) {
                if (fold == item.fold()) {
                    return op;
                }
            }
        }
        return {};
    }
    // It is removed, so the nearest op that is still there does.
    Item nearest;
    const auto isHidden = [&](OpId op) {
        nearest = next.nodeOf(op) ? Item(op) : Item();
        return !nearest;
    };
    const OpGraph& graph = m_workspace.document().graph();
    const OpId host = hostOf(program, m_workspace.document().flow(), item);
    if (host && isHidden(host) && graph.visitAllPrecedingOps(host, isHidden).value()) {
        graph.visitAllPendingOps(host, isHidden).value();
    }
    return nearest;
}

void Viewport::reveal(const std::vector<Item>& items)
{
    const Item& item = items.back();
    const bool isLegible = m_camera.zoom >= PicturePainter::leastLegibleZoom;
    const std::optional<layout::Rect> rect = isSettled() ? m_picture->rectOf(item) : std::nullopt;
    if (rect && isLegible && items.size() == 1 && area().contains(m_camera.toScreen(*rect)) &&
        !m_covered.intersects(m_camera.toScreen(*rect))) {
        return;
    }
    m_awaited = Anchor{item, {}, isLegible ? m_camera.zoom : 1, {items.begin(), items.end() - 1}};
    if (m_source.picture()) {
        takePicture();
    }
}

void Viewport::takePicture()
{
    const std::shared_ptr<diagram::Picture>& next = m_source.picture();
    std::optional<layout::Rect> rect;
    if (m_awaited) {
        m_awaited->item = standInFor(m_awaited->item, next->diagram());
        const bool isComing = m_awaited->item && !next->isPlaced(next->diagram().nodeOf(m_awaited->item));
        if (isComing && m_picture) {
            return;
        }
        rect = next->rectOf(m_awaited->item);
        m_awaited = isComing || rect ? m_awaited : std::nullopt;
    }
    const bool isNew = m_picture != next;
    if (isNew) {
        emit pictureReplaced();
        releaseLater(std::exchange(m_picture, next));
        m_shownFraming = m_workspace.view.framing();
    }
    if (rect && m_awaited->prefersWhole && zoomForWhole()) {
        m_awaited.reset();
        showStart();
    } else if (rect) {
        const bool isExact = m_awaited->isExact;
        setCamera(cameraFor(*std::exchange(m_awaited, std::nullopt), *rect));
        uncover(isExact ? layout::Rect() : *rect);
    } else if (isNew) {
        showStart();
    }
    emit pictureGrown();
    emit changed();
}

Camera Viewport::cameraFor(const Anchor& anchor, const layout::Rect& rect) const
{
    Camera camera{.zoom = anchor.zoom};
    if (anchor.at) {
        camera.place({rect.centre().x, rect.top}, *anchor.at);
        return anchor.isExact ? camera : filled(camera);
    }
    layout::Rect all = rect;
    for (const Item& item : anchor.companions) {
        all = all.united(m_picture->rectOf(item).value_or(rect).grown(margin));
    }
    const bool fits = !anchor.companions.empty() && zoomFitting(all) >= PicturePainter::leastLegibleZoom;
    camera.zoom = fits ? zoomFitting(all) : camera.zoom;
    camera.place((fits ? all : rect).centre(), area().center());
    return filled(camera);
}

Camera Viewport::filled(Camera camera) const
{
    const bool isTopDown = m_shownFraming.direction == layout::Direction::TopDown;
    const auto along = [&](double origin, double low, double high, double pixels, bool isGrowing) {
        const double length = pixels / camera.zoom;
        const double first = low - margin / camera.zoom;
        const double last = isGrowing ? std::max(origin, first) : high + margin / camera.zoom - length;
        return first <= last ? std::clamp(origin, first, last) : (low + high - length) / 2;
    };
    const layout::Rect& bounds = m_picture->bounds();
    const bool isGrowing = !m_picture->isComplete();
    camera.origin = {along(camera.origin.x, bounds.left, bounds.right, m_size.width(), isGrowing && !isTopDown),
                     along(camera.origin.y, bounds.top, bounds.bottom, m_size.height(), isGrowing && isTopDown)};
    return camera;
}

double Viewport::zoomFitting(const layout::Rect& rect) const
{
    return std::min({1.0, std::max(1.0, m_size.width() - 2 * margin) / rect.width(),
                     std::max(1.0, m_size.height() - 2 * margin) / rect.height()});
}

std::optional<double> Viewport::zoomForWhole() const
{
    const bool isArchitecture =
        m_shownFraming.unfolding.level == diagram::Level::Architecture &&
        m_shownFraming.unfolding ==
            diagram::unfoldingAt(diagram::Level::Architecture, m_workspace.program(), m_workspace.folds());
    const double fitting = m_picture->isComplete() ? zoomFitting(m_picture->bounds()) : 0;
    return fitting >= (isArchitecture ? leastZoomForArchitecture : leastComfortableZoom) ? std::optional(fitting)
                                                                                         : std::nullopt;
}

void Viewport::uncover(const layout::Rect& rect)
{
    const QRectF shown = m_camera.toScreen(rect);
    if (const QRectF hidden = shown & m_covered.adjusted(-margin / 2, -margin / 2, 0, 0); !hidden.isEmpty()) {
        const double left = shown.right() - m_covered.left() + margin / 2;
        const double up = shown.bottom() - m_covered.top() + margin / 2;
        panBy(left < up && left < shown.left() ? QPointF(-left, 0) : QPointF(0, -up));
    }
}

void Viewport::showStart()
{
    const diagram::NodeId first = m_picture->firstNode();
    if (!first) {
        return;
    }
    const layout::Rect& bounds = m_picture->bounds();
    Camera camera{.zoom = zoomForWhole().value_or(1)};
    const layout::Rect& start = m_picture->rectOf(first);
    // A few rows before the first node are shown too, but not so many that it would be off the screen.
    const double lead = std::min(m_size.width(), m_size.height()) / 2 / camera.zoom;
    if (m_shownFraming.direction == layout::Direction::TopDown) {
        camera.place({start.centre().x, std::max(bounds.top, start.top - lead)}, {area().center().x(), margin});
    } else {
        camera.place({std::max(bounds.left, start.left - lead), start.centre().y}, {margin, area().center().y()});
    }
    setCamera(filled(camera));
    m_isAtStart = true;
}

void Viewport::setCamera(Camera camera)
{
    if (m_picture) {
        // Some of the picture always stays in view.
        const layout::Rect& bounds = m_picture->bounds();
        const double kept = 3 * margin / camera.zoom;
        const auto limited = [&](double origin, double low, double high, double length) {
            return std::max(std::min(origin, high - kept), low + kept - length / camera.zoom);
        };
        camera.origin = {limited(camera.origin.x, bounds.left, bounds.right, m_size.width()),
                         limited(camera.origin.y, bounds.top, bounds.bottom, m_size.height())};
    }
    m_isAtStart = false;
    if (std::exchange(m_camera, camera) != camera) {
        emit changed();
    }
}

void Viewport::resize(QSizeF size)
{
    Camera camera = m_camera;
    camera.origin.x -= (size.width() - m_size.width()) / 2 / camera.zoom;
    m_size = size;
    if (m_picture) {
        m_isAtStart ? showStart() : setCamera(camera);
    }
}

void Viewport::panBy(QPointF pixels)
{
    setCamera({m_camera.toPicture(-pixels), m_camera.zoom});
}

void Viewport::centreOn(layout::Point point, std::optional<double> zoom)
{
    Camera camera{.zoom = zoom.value_or(m_camera.zoom)};
    camera.place(point, area().center());
    setCamera(camera);
}

void Viewport::zoomAt(QPointF at, double zoom)
{
    if (!hasNodes()) {
        return;
    }
    Camera camera{.zoom =
                      std::clamp(zoom, std::min({0.25, m_camera.zoom, zoomFitting(m_picture->bounds())}), mostZoom)};
    camera.place(m_camera.toPicture(at), at);
    setCamera(camera);
}

void Viewport::zoomBy(double factor)
{
    if (hasNodes()) {
        zoomAt(area().center(), m_camera.zoom * factor);
        setCamera(filled(m_camera));
    }
}

Item Viewport::goToEnd(bool isLast)
{
    if (!hasNodes()) {
        return {};
    }
    notePlace();
    const diagram::NodeId node = isLast ? m_picture->chunks().back()->patch.boxes.back().box : m_picture->firstNode();
    setCamera(cameraFor({.zoom = m_camera.zoom}, m_picture->rectOf(node)));
    uncover(m_picture->rectOf(node));
    return m_picture->diagram().itemOf(node);
}

void Viewport::zoomToFit()
{
    if (hasNodes()) {
        notePlace();
        centreOn(m_picture->bounds().centre(), zoomFitting(m_picture->bounds()));
    }
}

void Viewport::zoomToActualSize()
{
    // Far out, the middle of the view is rarely on anything.
    if (hasNodes() && m_camera.zoom < PicturePainter::leastLegibleZoom) {
        const layout::Rect& nearest = m_picture->rectOf(m_picture->nearestNode(m_camera.toPicture(area().center())));
        centreOn(m_picture->rectOf(m_workspace.view.selection()).value_or(nearest).centre(), 1);
    } else {
        zoomAt(area().center(), 1);
    }
}

void Viewport::zoomToSelection()
{
    const Item& selection = m_workspace.view.selection();
    if (const auto rect = m_picture ? m_picture->rectOf(selection) : std::nullopt) {
        notePlace();
        centreOn(rect->centre(), zoomFitting(*rect));
    } else if (selection) {
        m_workspace.view.reveal(selection);
    }
}

void Viewport::keepInView(const Item& item)
{
    if (const auto rect = m_picture ? m_picture->rectOf(item) : std::nullopt) {
        const QRectF shown = m_camera.toScreen(*rect);
        const QRectF inner = area().adjusted(2 * margin, 3 * margin, -4 * margin, -3 * margin);
        const auto shift = [](double from, double to, double low, double high) {
            return from < low ? low - from : std::min(0.0, high - to);
        };
        panBy({shift(shown.left(), shown.right(), inner.left(), inner.right()),
               shift(shown.top(), shown.bottom(), inner.top(), inner.bottom())});
        uncover(*rect);
    }
}

void Viewport::notePlace()
{
    constexpr std::size_t most = 100;
    if (!m_picture) {
        return;
    }
    Place here{toRemember(m_shownFraming), presentAnchor({}), m_workspace.view.selection()};
    if (!m_behind.empty() && m_behind.back().framing == here.framing &&
        m_behind.back().anchor.item == here.anchor.item && m_behind.back().anchor.zoom == here.anchor.zoom) {
        m_behind.pop_back();
    }
    m_behind.push_back(std::move(here));
    if (m_behind.size() > most) {
        m_behind.erase(m_behind.begin());
    }
    m_ahead.clear();
    emit changed();
}

void Viewport::travel(std::vector<Place>& from, std::vector<Place>& to)
{
    if (from.empty()) {
        return;
    }
    const Place place = std::move(from.back());
    from.pop_back();
    to.push_back({toRemember(m_shownFraming), presentAnchor({}), m_workspace.view.selection()});
    m_workspace.view.restore(place.framing);
    m_workspace.view.select(place.selection);
    m_awaited = place.anchor;
    m_awaited->isExact = true;
    if (m_source.picture()) {
        takePicture();
    }
    emit changed();
}

} // namespace shears::ui
