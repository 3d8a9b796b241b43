#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/picture_source.h"
#include "ui/workspace/workspace.h"

namespace shears::ui {

/// Knows which picture is on screen, and where in it the user is. It keeps that place through new layouts and jumps.
class Viewport : public QObject {
    Q_OBJECT

public:
    explicit Viewport(Workspace& workspace);

    /// The picture is null until the first part is laid out. While a new layout is on its way, it is still the old one.
    const diagram::Picture* picture() const { return m_picture.get(); }
    /// Tells whether any node is laid out yet.
    bool hasNodes() const { return m_picture && !m_picture->chunks().empty(); }
    const Camera& camera() const { return m_camera; }
    QRectF area() const { return {QPointF(), m_size}; }
    /// Tells whether the picture on screen is of the view's present framing, and all laid out.
    bool isSettled() const { return m_picture && m_picture == m_source.picture() && m_picture->isComplete(); }
    Job& layoutJob() { return m_source.job(); }

    void resize(QSizeF size);
    /// The minimap lies over this part of the view, so nothing is scrolled to there.
    void setCovered(const QRectF& covered) { m_covered = covered; }
    void panBy(QPointF pixels);
    void centreOn(layout::Point point, std::optional<double> zoom = {});
    void zoomAt(QPointF at, double zoom);
    void zoomBy(double factor);
    /// Goes to where the model begins or ends, and returns what is there.
    Item goToEnd(bool isLast);
    void zoomToActualSize();
    void zoomToFit();
    void zoomToSelection();
    /// Scrolls no more than it takes.
    void keepInView(const Item& item);

    bool canGoBack() const { return !m_behind.empty(); }
    bool canGoForward() const { return !m_ahead.empty(); }
    void goBack() { travel(m_behind, m_ahead); }
    void goForward() { travel(m_ahead, m_behind); }
    /// Notes the present place for "Back".
    void notePlace();

signals:
    void changed();
    /// The picture on screen is about to be destroyed.
    void pictureReplaced();
    void pictureGrown();

private:
    /// An anchor says where on screen the middle of an item's top should be. Without a position, the item is centred.
    struct Anchor {
        Item item;
        std::optional<QPointF> at;
        double zoom = 1;
        /// These are brought into view too, if they fit at a legible zoom.
        std::vector<Item> companions;
        /// Unless the anchor is exact, it may shift to leave less of the screen empty.
        bool isExact = false;
        /// The whole picture is shown instead, if it can then be read.
        bool prefersWhole = false;
    };

    struct Place {
        diagram::Framing framing;
        Anchor anchor;
        Item selection;
    };

    void layOut(const Item& anchor);
    void reveal(const std::vector<Item>& items);
    void takePicture();
    Anchor presentAnchor(const Item& preferred) const;
    /// Returns no item if the picture will never show this one, nor anything that stands in for it.
    Item standInFor(const Item& item, const diagram::Diagram& next) const;
    Camera cameraFor(const Anchor& anchor, const layout::Rect& rect) const;
    /// Moves the camera so that it looks past the picture's edge only along an axis on which all of the picture fits.
    Camera filled(Camera camera) const;
    /// There is none if the whole picture would be too small to read.
    std::optional<double> zoomForWhole() const;
    void uncover(const layout::Rect& rect);
    void showStart();
    void travel(std::vector<Place>& from, std::vector<Place>& to);
    double zoomFitting(const layout::Rect& rect) const;
    void setCamera(Camera camera);

    Workspace& m_workspace;
    std::shared_ptr<diagram::Picture> m_picture;
    diagram::Framing m_shownFraming;
    Camera m_camera;
    QSizeF m_size;
    QRectF m_covered;
    /// The next picture is shown only once this item is laid out.
    std::optional<Anchor> m_awaited;
    /// Until the user moves, a change of size frames the start anew.
    bool m_isAtStart = true;
    std::vector<Place> m_behind;
    std::vector<Place> m_ahead;
    PictureSource m_source;
};

} // namespace shears::ui
