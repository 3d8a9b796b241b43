#include "ui/canvas/block_graph.h"

#include "ui/canvas/picture_painter.h"
#include "ui/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>
#include <QScrollBar>

namespace shears::ui {
namespace {

constexpr double graphMargin = 10;

/// A tree of many blocks is too wide for the panel, so it is then drawn only around the block that is shown.
BlockId focusOf(Workspace& workspace)
{
    constexpr std::size_t mostDrawn = 12;
    return workspace.program().blocks.size() > mostDrawn ? workspace.view.framing().block : BlockId();
}

} // namespace

BlockGraph::BlockGraph(Workspace& workspace, QWidget* parent)
    : QAbstractScrollArea(parent), m_workspace(workspace), m_source(workspace)
{
    setObjectName("panel");
    setAccessibleName(tr("Blocks"));
    setFocusPolicy(Qt::TabFocus);
    setMinimumHeight(60);
    viewport()->setMouseTracking(true);
    connect(&m_source, &PictureSource::grown, this, [this] {
        m_cache.clear();
        m_picture = m_source.picture();
        fit();
    });
    connect(&workspace.cut, &CutEditor::marksChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&workspace.view, &View::badgesChanged, viewport(), qOverload<>(&QWidget::update));
    connect(&workspace.view, &View::framingChanged, this, [this] {
        if (m_workspace.view.framing().onlyKept != m_laidOutFor || focusOf(m_workspace) != m_laidOutAround) {
            layOut();
        }
        viewport()->update();
    });
    layOut();
}

int BlockGraph::heightFor(const Program& program)
{
    constexpr int level = 66;
    constexpr int mostLevels = 3;
    int levels = 1;
    for (const Block& block : program.blocks) {
        int depth = 1;
        for (OpId owner = block.owner; owner && depth < mostLevels;
             owner = program.blocks[program.ops[owner].block].owner) {
            ++depth;
        }
        levels = std::max(levels, depth);
    }
    return levels * level;
}

void BlockGraph::layOut()
{
    m_laidOutFor = m_workspace.view.framing().onlyKept;
    m_laidOutAround = focusOf(m_workspace);
    m_source.start([document = m_workspace.loaded.document, plan = m_laidOutFor, around = m_laidOutAround] {
        return diagram::diagramOfBlocks(document, plan.get(), around);
    });
}

void BlockGraph::fit()
{
    constexpr double leastZoom = 0.55;
    if (m_picture) {
        const layout::Rect& bounds = m_picture->bounds();
        const QSizeF room = QSizeF(size()) - QSizeF(2 * graphMargin, 2 * graphMargin);
        m_zoom = std::clamp(std::min(room.width() / bounds.width(), room.height() / bounds.height()), leastZoom, 1.0);
        horizontalScrollBar()->setRange(0, static_cast<int>(bounds.width() * m_zoom - room.width()));
        verticalScrollBar()->setRange(0, static_cast<int>(bounds.height() * m_zoom - room.height()));
        horizontalScrollBar()->setPageStep(width());
        verticalScrollBar()->setPageStep(height());
        horizontalScrollBar()->setValue(
            qRound((m_picture->rectOf(diagram::NodeId(0)).centre().x - bounds.left) * m_zoom - room.width() / 2));
        scrollTo(m_laidOutAround);
    }
    viewport()->update();
}

void BlockGraph::scrollTo(BlockId block)
{
    if (const QRectF shown = screenRectOf(block); !shown.isEmpty()) {
        const QPoint offset = shown.center().toPoint() - viewport()->rect().center();
        horizontalScrollBar()->setValue(horizontalScrollBar()->value() + offset.x());
        verticalScrollBar()->setValue(verticalScrollBar()->value() + offset.y());
    }
}

Camera BlockGraph::camera() const
{
    const layout::Rect& bounds = m_picture->bounds();
    const double left =
        std::max(graphMargin, (viewport()->width() - bounds.width() * m_zoom) / 2) - horizontalScrollBar()->value();
    Camera camera{.zoom = m_zoom};
    camera.place({bounds.left, bounds.top}, {left, graphMargin - verticalScrollBar()->value()});
    return camera;
}

diagram::NodeId BlockGraph::nodeOf(BlockId block) const
{
    if (!m_picture) {
        return {};
    }
    for (const diagram::NodeId node : m_picture->diagram().nodes.ids()) {
        if (m_picture->diagram().nodes[node].block == block && m_picture->isPlaced(node)) {
            return node;
        }
    }
    return {};
}

QRectF BlockGraph::screenRectOf(BlockId block) const
{
    const diagram::NodeId node = nodeOf(block);
    return node ? camera().toScreen(m_picture->rectOf(node)) : QRectF();
}

BlockId BlockGraph::blockAt(QPointF position) const
{
    const diagram::NodeId node = m_picture ? m_picture->hitAt(camera().toPicture(position), 0).node : diagram::NodeId();
    return node ? m_picture->diagram().nodes[node].block : BlockId();
}

void BlockGraph::paintEvent(QPaintEvent* /*event*/)
{
    if (!m_picture) {
        return;
    }
    const bool hasChoice = m_picture->diagram().nodes.size() > 1;
    QPainter painter(viewport());
    PicturePainter(painter, *m_picture, m_workspace.cut.marks(), theme(), camera(), viewport()->rect(), &m_cache)
        .paint({.shownBlock = hasChoice ? nodeOf(m_workspace.view.framing().block) : diagram::NodeId(),
                .badges = diagram::badgesOn(m_picture->diagram(), m_workspace.view.badges())});
}

void BlockGraph::resizeEvent(QResizeEvent* /*event*/)
{
    fit();
}

void BlockGraph::mousePressEvent(QMouseEvent* event)
{
    if (const BlockId block = blockAt(event->position())) {
        m_workspace.view.showBlock(block);
    }
}

void BlockGraph::mouseMoveEvent(QMouseEvent* event)
{
    viewport()->setCursor(blockAt(event->position()) ? Qt::PointingHandCursor : Qt::ArrowCursor);
}

void BlockGraph::keyPressEvent(QKeyEvent* event)
{
    const bool isForward = event->key() == Qt::Key_Down || event->key() == Qt::Key_Right;
    const bool isBackward = event->key() == Qt::Key_Up || event->key() == Qt::Key_Left;
    const BlockId next(m_workspace.view.framing().block.get() + (isForward ? 1U : -1U));
    if ((isForward || isBackward) && m_workspace.program().blocks.contains(next)) {
        m_workspace.view.showBlock(next);
        setAccessibleDescription(tr("Block %1").arg(next.get()));
        scrollTo(next);
    } else {
        event->ignore();
    }
}

} // namespace shears::ui
