#pragma once

#include "ui/canvas/camera.h"
#include "ui/canvas/card_cache.h"
#include "ui/canvas/picture_source.h"
#include "ui/workspace/workspace.h"

#include <QAbstractScrollArea>

namespace shears::ui {

/// Shows the model's blocks and who owns which, with what the cut keeps of each. A click opens a block.
class BlockGraph : public QAbstractScrollArea {
    Q_OBJECT

public:
    explicit BlockGraph(Workspace& workspace, QWidget* parent = nullptr);

    /// The rectangle is in the viewport's coordinates, and is empty until the block is laid out.
    QRectF screenRectOf(BlockId block) const;
    /// Returns the height at which the graph of a program's blocks is comfortable.
    static int heightFor(const Program& program);

protected:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void layOut();
    void fit();
    void scrollTo(BlockId block);
    Camera camera() const;
    diagram::NodeId nodeOf(BlockId block) const;
    BlockId blockAt(QPointF position) const;

    Workspace& m_workspace;
    std::shared_ptr<const Plan> m_laidOutFor;
    BlockId m_laidOutAround;
    std::shared_ptr<diagram::Picture> m_picture;
    double m_zoom = 1;
    CardCache m_cache;
    PictureSource m_source;
};

} // namespace shears::ui
