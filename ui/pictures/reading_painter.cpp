#include "ui/pictures/reading_painter.h"

#include "core/base/text.h"
#include "ui/pictures/picture_files.h"

#include <array>
#include <ranges>

namespace shears::ui {
namespace {

QFont captionFont(int pixels)
{
    QFont font("Inter");
    font.setPixelSize(pixels);
    font.setWeight(QFont::Medium);
    return font;
}

QString captionOf(const vision::Reading& reading, const vision::Finding& finding)
{
    return QString::fromStdString(printable(finding.label) + "  " + vision::scoreText(reading, finding));
}

/// A caption stands on its box, or hangs inside it. It is left out where it would cover a better one.
void paintCaption(QPainter& painter, const QString& text, const QColor& colour, const QRectF& box, const QRectF& place,
                  std::vector<QRectF>& taken)
{
    const QFontMetricsF metrics(painter.font());
    const double padding = metrics.height() / 4;
    const QString fitting = metrics.elidedText(text, Qt::ElideMiddle, place.width() - 2 * padding);
    QRectF label(0, 0, metrics.horizontalAdvance(fitting) + 2 * padding, metrics.height() + 1);
    for (const double top : {box.top() - label.height(), box.top(), box.bottom() - label.height()}) {
        label.moveTopLeft({std::max(place.left(), std::min(box.left(), place.right() - label.width())), top});
        if (top >= place.top() &&
            std::ranges::none_of(taken, [&](const QRectF& other) { return other.intersects(label); })) {
            taken.push_back(label);
            painter.fillRect(label, colour);
            painter.setPen(QColor(16, 18, 22));
            painter.drawText(label, Qt::AlignCenter, fitting);
            return;
        }
    }
}

} // namespace

QColor colourOfClass(std::int64_t index)
{
    // They are all light, so that a caption's dark text reads on each.
    constexpr std::array<QRgb, 10> colours{0x3ddc97, 0x5cc8ff, 0xffb020, 0xff8fc7, 0xc9a7ff,
                                           0xf4e04d, 0xff9770, 0x7ee8e0, 0xb5e655, 0xa9b8ff};
    return QColor::fromRgb(colours[static_cast<std::size_t>(vision::maskByteOf(index) - 1) % colours.size()]);
}

QImage imageOfMask(const vision::Mask& mask)
{
    constexpr int opacity = 125;
    QList<QRgb> colours{qRgba(0, 0, 0, 0)};
    for (int index = 0; index < 255; ++index) {
        const QColor colour = colourOfClass(index);
        colours << qRgba(colour.red(), colour.green(), colour.blue(), opacity);
    }
    QImage image(mask.pixels.data(), static_cast<int>(mask.size.width), static_cast<int>(mask.size.height),
                 mask.size.width, QImage::Format_Indexed8);
    image.setColorTable(colours);
    return image.convertToFormat(QImage::Format_ARGB32_Premultiplied);
}

void paintFindings(QPainter& painter, const QRectF& place, vision::Extent picture, const vision::Reading& reading,
                   const ReadingStyle& style)
{
    const double thickness = std::max(1.5, style.fontPixels / 7.0);
    const auto outlineOf = [&](const vision::Finding& finding) {
        QPolygonF outline;
        for (const vision::Point& corner : finding.corners) {
            outline << place.topLeft() + QPointF(corner.x * place.width() / static_cast<double>(picture.width),
                                                 corner.y * place.height() / static_cast<double>(picture.height));
        }
        return outline;
    };
    painter.save();
    painter.setClipRect(place);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setFont(captionFont(style.fontPixels));
    const bool areRegions = reading.kind == vision::Reading::Kind::TextRegions;
    for (std::size_t i = reading.findings.size(); i-- > 0;) {
        const vision::Finding& finding = reading.findings[i];
        painter.setOpacity(style.chosen.value_or(i) == i ? 1 : 0.25);
        // A dark rim keeps a light line visible on paper.
        painter.setPen(QPen(QColor(0, 0, 0, 110), thickness + 1.5));
        painter.drawPolygon(outlineOf(finding));
        painter.setPen(QPen(colourOfClass(finding.index), thickness));
        painter.drawPolygon(outlineOf(finding));
    }
    painter.setOpacity(1);
    std::vector<QRectF> taken;
    for (std::size_t i = 0; i < reading.findings.size() && !areRegions; ++i) {
        if (const vision::Finding& finding = reading.findings[i];
            !finding.corners.empty() && style.chosen.value_or(i) == i) {
            const QRectF box = outlineOf(finding).boundingRect().adjusted(-thickness / 2, 0, 0, 0);
            paintCaption(painter, captionOf(reading, finding), colourOfClass(finding.index), box, place, taken);
        }
    }
    painter.restore();
}

QImage drawnReading(const vision::Picture& picture, const vision::Reading& reading)
{
    constexpr std::size_t mostLines = 10;
    const QImage photograph = viewOf(picture);
    const int fontPixels = std::max(13, std::max(photograph.width(), photograph.height()) / 55);
    const QFontMetrics metrics(captionFont(fontPixels));
    const int pitch = metrics.height() * 4 / 3;
    const bool isMask = reading.kind == vision::Reading::Kind::Mask;
    std::vector<const vision::Finding*> lines;
    int width = photograph.width();
    for (const vision::Finding& finding : reading.findings | std::views::take(mostLines)) {
        if (finding.corners.empty() && !isMask) {
            lines.push_back(&finding);
            width = std::max(width, std::min(metrics.horizontalAdvance(captionOf(reading, finding)) + pitch, 8192));
        }
    }
    QImage image(width, photograph.height() + pitch * static_cast<int>(lines.size()), QImage::Format_RGB32);
    image.fill(QColor(24, 27, 32));
    QPainter painter(&image);
    painter.drawImage(0, 0, photograph);
    painter.drawImage(photograph.rect(), imageOfMask(reading.mask));
    paintFindings(painter, photograph.rect(), picture.size, reading, {fontPixels});
    painter.setFont(captionFont(fontPixels));
    painter.setPen(Qt::white);
    for (int top = photograph.height(); const vision::Finding* finding : lines) {
        painter.drawText(QRect(pitch / 3, top, width, pitch), Qt::AlignVCenter, captionOf(reading, *finding));
        top += pitch;
    }
    return image;
}

} // namespace shears::ui
