#pragma once

#include "ui/lines/line.h"

#include <QFont>
#include <QRect>

class QPainter;

namespace shears::ui {

struct LineState {
    bool isHovered = false;
    bool isSelected = false;
    /// This button is under the pointer, or with -1 none is.
    int hoveredButton = -1;
    /// The keys are at this line: at `focusedButton`, or with -1 at the line itself.
    bool hasFocus = false;
    int focusedButton = -1;
};

int lineHeight(const Line& line, const QFont& font, int width);
/// The rectangles are in the order of the line's buttons.
std::vector<QRect> buttonRects(const Line& line, const QFont& font, const QRect& rect);
void paintLine(QPainter& painter, const Line& line, const QFont& font, const QRect& rect, const LineState& state);

} // namespace shears::ui
