#pragma once

#include "ui/run/picture_result.h"

#include <QWidget>

namespace shears::ui {

/// Shows a picture as large as fits, with its result or with one plane of a tensor over it.
class PictureView : public QWidget {
    Q_OBJECT

public:
    explicit PictureView(QWidget* parent = nullptr);

    /// The finding that is `chosen` stands out.
    void showResult(std::shared_ptr<const PictureResult> result, std::optional<std::size_t> chosen);
    /// The plane is a map of the whole input. Without a result, it is shown by itself.
    void showPlane(const QImage& plane, std::shared_ptr<const PictureResult> under);

    QRectF pictureRect() const;
    /// The plane may reach beyond the picture, where that was padded.
    QRectF planeRect() const;

signals:
    void clicked();
    void pointedAt(QPointF position);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Returns the string of a line of text, which is written under its picture.
    QString lineOfText() const;

    std::shared_ptr<const PictureResult> m_result;
    std::optional<std::size_t> m_chosen;
    QImage m_plane;
    /// A painter's own scaling skips pixels, so the picture is scaled once for each size.
    QImage m_scaled;
};

} // namespace shears::ui
