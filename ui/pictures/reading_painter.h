#pragma once

#include "core/vision/base/reading.h"

#include <QImage>
#include <QPainter>

#include <optional>

namespace shears::ui {

/// Each class has its colour, which reads on light and dark photographs alike.
QColor colourOfClass(std::int64_t index);

/// Gives the mask in its classes' colours, half transparent.
QImage imageOfMask(const vision::Mask& mask);

struct ReadingStyle {
    /// Lines and captions keep their size, however large the picture is shown.
    int fontPixels = 11;
    /// This finding stands out, and the others fade.
    std::optional<std::size_t> chosen;
};

/// Draws the boxes and their captions over a picture of size `picture`, which fills `place`.
void paintFindings(QPainter& painter, const QRectF& place, vision::Extent picture, const vision::Reading& reading,
                   const ReadingStyle& style);

/// Gives the picture at its own size with all of the reading. Classes and a line's string are written below it.
QImage drawnReading(const vision::Picture& picture, const vision::Reading& reading);

} // namespace shears::ui
