#pragma once

#include "ui/canvas/canvas.h"

namespace shears::ui {

/// Shows the whole block in a corner of the canvas, with the cut and the visible part. Dragging in it moves the view.
class Minimap : public QWidget {
    Q_OBJECT

public:
    Minimap(Workspace& workspace, Viewport& viewport, Canvas& canvas);

    /// Even if it is wanted, the map hides itself while the whole picture is in view.
    void setWanted(bool isWanted);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    /// A card as the map draws it, in the pixels of the device.
    struct Speck {
        QRect rect;
        diagram::NodeId node;
        /// This is set for the card of one op, whose fate is then found without a look at the node.
        OpId op;
        QColor kept;
        QColor removed;
    };

    void place();
    void findSpecks();
    void invalidate();
    void render();
    /// The tints of the outermost regions lie under the cards, and their names over them.
    void paintRegions(QPainter& painter, bool areNames) const;
    void paintBadges(QPainter& painter) const;
    /// The two axes have their own scales, or a deep model would be a line.
    QRectF toMap(const layout::Rect& rect) const;
    QRectF inner() const;

    Workspace& m_workspace;
    Viewport& m_viewport;
    Canvas& m_canvas;
    bool m_isWanted = true;
    bool m_isStale = true;
    QImage m_image;
    /// These outlast a change of the cut, which only chooses between their colours.
    std::vector<Speck> m_specks;
    const Theme* m_renderedTheme = nullptr;
};

} // namespace shears::ui
