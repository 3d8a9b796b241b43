#include "ui/lines/line_painter.h"

#include "ui/theme/icons.h"
#include "ui/theme/theme.h"

#include <QPainter>
#include <QTextLayout>

namespace shears::ui {
namespace {

constexpr int margin = 12;
constexpr int entryHeight = 26;
constexpr int actionPadding = 8;
constexpr int buttonGap = 6;
constexpr double keyShare = 0.42;

QFont variant(QFont font, int pixelSize, QFont::Weight weight = QFont::Normal)
{
    font.setPixelSize(pixelSize);
    font.setWeight(weight);
    return font;
}

QColor colourOf(Line::Tone tone)
{
    const Theme& colours = theme();
    // The entries are in the order of the enumeration.
    return std::array{colours.text, colours.dimText, colours.warning, colours.error,
                      colours.feed}[static_cast<std::size_t>(tone)];
}

/// A warning, an error and a success each begin with a mark, which tells them apart without their colours.
int toneMarkWidth(const Line& line)
{
    return line.tone == Line::Tone::Plain || line.tone == Line::Tone::Dim ? 0 : 19;
}

/// Takes its room from the left of `free`. `middle` is below the top of that.
void paintToneMark(QPainter& painter, const Line& line, QRect& free, double middle)
{
    if (toneMarkWidth(line) == 0) {
        return;
    }
    painter.save();
    painter.translate(free.left() + 6.5, free.top() + middle);
    painter.scale(0.82, 0.82);
    if (line.tone == Line::Tone::Good) {
        paintTick(painter, {}, theme());
    } else {
        paintBadge(painter, {}, line.tone == Line::Tone::Error ? diagram::Badge::Unsupported : diagram::Badge::Caveat,
                   theme());
    }
    painter.restore();
    free.setLeft(free.left() + toneMarkWidth(line));
}

/// Wraps anywhere if it must, since names have no spaces, and returns the height. It paints only if given a painter.
int wrap(QPainter* painter, const QString& text, const QFont& font, QPoint corner, int width, int mostLines = 12)
{
    QTextLayout layout(text, font);
    QTextOption option;
    option.setWrapMode(QTextOption::WrapAtWordBoundaryOrAnywhere);
    layout.setTextOption(option);
    const int pitch = QFontMetrics(font).height() + 2;
    int height = 0;
    layout.beginLayout();
    for (QTextLine line; layout.lineCount() < mostLines && (line = layout.createLine()).isValid(); height += pitch) {
        line.setLineWidth(width);
        line.setPosition({0, static_cast<double>(height)});
    }
    layout.endLayout();
    if (painter != nullptr) {
        layout.draw(painter, corner);
    }
    return height;
}

/// Paints at most `most` pixels of text at the left or right of `free`, and takes that much from it.
void take(QPainter& painter, QRect& free, Qt::AlignmentFlag side, const QString& text, const QFont& font,
          const QColor& colour, int most)
{
    constexpr int gap = 7;
    if (text.isEmpty() || most < 16) {
        return;
    }
    const QFontMetrics metrics(font);
    const bool fits = metrics.horizontalAdvance(text) <= most;
    const QString fitted = fits ? text : metrics.elidedText(text, Qt::ElideMiddle, most);
    painter.setFont(font);
    painter.setPen(colour);
    painter.drawText(free, static_cast<int>(side | Qt::AlignVCenter) | Qt::TextDontClip, fitted);
    const int used = metrics.horizontalAdvance(fitted) + gap;
    side == Qt::AlignLeft ? free.setLeft(free.left() + used) : free.setRight(free.right() - used);
}

void paintButtons(QPainter& painter, const Line& line, const QFont& font, const QRect& rect, int hovered, QRect& free)
{
    const std::vector<QRect> rects = buttonRects(line, font, rect);
    for (std::size_t i = 0; i < rects.size(); ++i) {
        const LineButton& button = line.buttons[i];
        const bool isHovered = static_cast<int>(i) == hovered;
        const bool isBoxed = button.icon.isEmpty() && line.kind != Line::Kind::Heading;
        if (isHovered || isBoxed) {
            painter.setPen(Qt::NoPen);
            painter.setBrush(mix(theme().panel, theme().accent, isHovered ? 0.24 : 0.11));
            painter.drawRoundedRect(rects[i], 5, 5);
        }
        if (button.icon.isEmpty()) {
            painter.setFont(variant(font, 12, QFont::Medium));
            painter.setPen(theme().accent);
            painter.drawText(rects[i], Qt::AlignCenter, button.text);
        } else {
            icon(button.icon).paint(&painter, rects[i].adjusted(2, 2, -2, -2));
        }
        free.setRight(std::min(free.right(), rects[i].left() - buttonGap));
    }
}

void paintEntry(QPainter& painter, const Line& line, const QFont& font, QRect free)
{
    const Theme& colours = theme();
    const bool isDim = line.tone == Line::Tone::Dim;
    const QPointF mark(free.left() + 7.5, QRectF(free).center().y());
    if (line.role != diagram::Role::None) {
        paintRoleMark(painter, mark, line.role, colours);
        free.setLeft(free.left() + 22);
    } else if (line.badge != diagram::Badge::None) {
        paintBadge(painter, mark, line.badge, colours, isDim);
        free.setLeft(free.left() + 22);
    } else if (line.category || line.tint > 0 || line.swatch.isValid()) {
        const QColor own = line.swatch.isValid() ? line.swatch : tintColour(line.tint);
        const QColor colour = line.category ? Theme::of(*line.category) : own;
        painter.setPen(Qt::NoPen);
        painter.setBrush(isDim ? colours.faded(colour) : colour);
        painter.drawRoundedRect(QRectF(free.left(), mark.y() - 5, 10, 10), 3, 3);
        free.setLeft(free.left() + 17);
    }
    const QFont small = variant(font, 11);
    take(painter, free, Qt::AlignLeft, line.lead, small, colours.dimText, free.width() / 3);

    // The name comes first; the detail gets what is left, or nothing rather than a stump.
    const QFont main = variant(font, 12);
    const int spare = free.width() - QFontMetrics(main).horizontalAdvance(line.text) - 8;
    if (QFontMetrics(small).horizontalAdvance(line.detail) <= spare) {
        take(painter, free, Qt::AlignRight, line.detail, small, colours.dimText, spare);
    }
    take(painter, free, Qt::AlignLeft, line.text, main,
         isDim ? mix(colours.dimText, colours.panel, 0.15) : colourOf(line.tone), free.width());
}

void paintBackground(QPainter& painter, const Line& line, const QRect& rect, const LineState& state)
{
    const Theme& colours = theme();
    const QRectF box = QRectF(rect).adjusted(5.5, 0.5, -5.5, -0.5);
    const bool isLit = state.isSelected || (state.isHovered && line.click.act);
    painter.setPen(line.role == diagram::Role::Preview ? QPen(colours.target, 1, Qt::DashLine) : QPen(Qt::NoPen));
    painter.setBrush(isLit ? QBrush(state.isSelected ? mix(colours.panel, colours.accent, 0.16)
                                                     : mix(colours.panel, colours.text, 0.05))
                           : Qt::NoBrush);
    if (line.kind == Line::Kind::Action) {
        painter.setBrush(mix(colours.panel, colours.accent, isLit ? 0.2 : 0.11));
        painter.drawRoundedRect(rect.adjusted(margin, 3, -margin, -3), 6, 6);
    } else if (isLit || line.role == diagram::Role::Preview) {
        painter.drawRoundedRect(box, 6, 6);
    }
}

void paintFocus(QPainter& painter, const Line& line, const QFont& font, const QRect& rect, int button)
{
    const QRectF ring =
        button < 0 ? rect.adjusted(5, 0, -5, 0) : buttonRects(line, font, rect).at(static_cast<std::size_t>(button));
    painter.setPen(QPen(theme().accent, 2));
    painter.setBrush(Qt::NoBrush);
    painter.drawRoundedRect(ring.adjusted(1, 1, -1, -1), 5, 5);
}

} // namespace

int lineHeight(const Line& line, const QFont& font, int width)
{
    width -= 2 * margin;
    switch (line.kind) {
    case Line::Kind::Title: {
        const QRect rect(0, 0, width + 2 * margin, entryHeight);
        width = line.buttons.empty() ? width : buttonRects(line, font, rect).front().left() - buttonGap - margin + 1;
        return wrap(nullptr, line.text, variant(font, 15, QFont::DemiBold), {}, width - toneMarkWidth(line), 3) + 6;
    }
    case Line::Kind::Heading:
        return 32;
    case Line::Kind::Property:
        return std::max(wrap(nullptr, line.detail, variant(font, 12), {}, qRound(width * (1 - keyShare)), 6), 17) + 5;
    case Line::Kind::Note:
        return wrap(nullptr, line.text, variant(font, 12), {}, width - toneMarkWidth(line)) + 6;
    case Line::Kind::Action:
        return wrap(nullptr, line.text, variant(font, 12, QFont::Medium), {}, width - 2 * actionPadding) + 17;
    case Line::Kind::Offer:
        return entryHeight + wrap(nullptr, line.detail, variant(font, 11), {}, width) + 3;
    case Line::Kind::Meter:
        return 12;
    case Line::Kind::Entry:
        break;
    }
    return entryHeight;
}

std::vector<QRect> buttonRects(const Line& line, const QFont& font, const QRect& rect)
{
    constexpr int height = 20;
    std::vector<QRect> rects(line.buttons.size());
    int right = rect.right() - margin + 4;
    for (std::size_t i = rects.size(); i-- > 0;) {
        const LineButton& button = line.buttons[i];
        const int width = button.icon.isEmpty()
                              ? QFontMetrics(variant(font, 12, QFont::Medium)).horizontalAdvance(button.text) + 14
                              : height;
        // A title may wrap, and its buttons stay beside its first line.
        const int top = line.kind == Line::Kind::Title || line.kind == Line::Kind::Offer ? rect.top() + 3
                                                                                         : rect.bottom() - height - 2;
        rects[i] = {right - width, top, width, height};
        right -= width + 3;
    }
    return rects;
}

void paintLine(QPainter& painter, const Line& line, const QFont& font, const QRect& rect, const LineState& state)
{
    const Theme& colours = theme();
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    paintBackground(painter, line, rect, state);
    QRect free = rect.adjusted(margin, 0, -margin, 0);
    paintButtons(painter, line, font, rect, state.hoveredButton, free);
    painter.setPen(colourOf(line.tone));
    switch (line.kind) {
    case Line::Kind::Title:
        paintToneMark(painter, line, free, 13.5);
        wrap(&painter, line.text, variant(font, 15, QFont::DemiBold), free.topLeft() + QPoint(0, 4), free.width(), 3);
        break;
    case Line::Kind::Heading:
        free.setTop(free.bottom() - 24);
        take(painter, free, Qt::AlignLeft, line.text, variant(font, 12, QFont::DemiBold), colours.text, free.width());
        take(painter, free, Qt::AlignLeft, line.detail, variant(font, 12), colours.dimText, free.width());
        break;
    case Line::Kind::Entry:
        paintEntry(painter, line, font, free);
        break;
    case Line::Kind::Property: {
        const int valueWidth = qRound(free.width() * (1 - keyShare));
        wrap(&painter, line.detail, variant(font, 12), {free.right() - valueWidth + 1, free.top() + 3}, valueWidth, 6);
        free.setHeight(21);
        const int keyRight = free.right() - valueWidth - 6;
        paintToneMark(painter, line, free, 10.5);
        take(painter, free, Qt::AlignLeft, line.text, variant(font, 12), colours.dimText, keyRight - free.left());
        break;
    }
    case Line::Kind::Note:
        paintToneMark(painter, line, free, 10.5);
        wrap(&painter, line.text, variant(font, 12), free.topLeft() + QPoint(0, 3), free.width());
        break;
    case Line::Kind::Action:
        painter.setPen(colours.accent);
        wrap(&painter, line.text, variant(font, 12, QFont::Medium), free.topLeft() + QPoint(actionPadding, 9),
             free.width() - 2 * actionPadding);
        break;
    case Line::Kind::Offer:
        painter.setPen(colours.dimText);
        wrap(&painter, line.detail, variant(font, 11), free.topLeft() + QPoint(0, entryHeight - 2),
             rect.width() - 2 * margin);
        free.setHeight(entryHeight);
        take(painter, free, Qt::AlignLeft, line.text, variant(font, 13, QFont::Medium), colours.text, free.width());
        break;
    case Line::Kind::Meter:
        painter.setPen(Qt::NoPen);
        for (const auto& [fraction, colour] :
             {std::pair(1.0, colours.line), std::pair(line.fraction, colours.accent)}) {
            painter.setBrush(colour);
            painter.drawRoundedRect(QRectF(free.left(), free.top() + 4, free.width() * fraction, 4), 2, 2);
        }
        break;
    }
    if (state.hasFocus) {
        paintFocus(painter, line, font, rect, state.focusedButton);
    }
    painter.restore();
}

} // namespace shears::ui
