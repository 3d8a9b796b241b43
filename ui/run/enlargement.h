#pragma once

#include "core/tensor/inspection.h"
#include "ui/run/picture_view.h"

#include <QLabel>
#include <QToolButton>

namespace shears::ui {

/// Covers the graph with one plane of a tensor, or with the result, until it is clicked or closed.
class Enlargement : public QWidget {
    Q_OBJECT

public:
    explicit Enlargement(QWidget& stage);

    void showResult(const std::shared_ptr<const PictureResult>& result, std::optional<std::size_t> chosen);
    /// The plane lies over the picture if there is one, and if it has the input's proportions.
    void showPlane(std::shared_ptr<const Inspection> inspection, std::int64_t plane, ShadeScale scale,
                   std::shared_ptr<const PictureResult> picture);
    bool showsResult() const { return isVisible() && !m_inspection; }
    bool showsPlane() const { return isVisible() && m_inspection; }
    std::int64_t plane() const { return m_plane; }

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    bool event(QEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    void bringUp();
    void refill();
    void step(std::int64_t by);
    void tellElementAt(QPointF position);
    void leave();

    QLabel* m_title = new QLabel(this);
    QToolButton* m_previous = new QToolButton(this);
    QToolButton* m_next = new QToolButton(this);
    QToolButton* m_overlaid = new QToolButton(this);
    PictureView* m_view = new PictureView(this);
    std::shared_ptr<const Inspection> m_inspection;
    std::shared_ptr<const PictureResult> m_picture;
    std::int64_t m_plane = 0;
    ShadeScale m_scale = ShadeScale::Own;
};

} // namespace shears::ui
