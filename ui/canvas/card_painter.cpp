#include "ui/canvas/card_painter.h"

#include "ui/base/qt_text.h"
#include "ui/theme/icons.h"

#include <QFontMetricsF>
#include <QPainter>
#include <QPainterPath>

namespace shears::ui {
namespace {

using namespace diagram;

constexpr double corner = 6;
constexpr std::size_t mostSegments = 48;

Role roleOf(const Marks& marks, const Row& row)
{
    Role role = Role::None;
    for (const ValueId value : row.values) {
        role = row.kind == Row::Kind::Stub ? role : std::max(role, marks.roleOf(value));
    }
    return role;
}

Role roleOf(const Marks& marks, const Node& node, const Pill& pill)
{
    if (node.kind == Node::Kind::Output) {
        return Role::None;
    }
    Role role = marks.roleOf(pill.value);
    if (marks.roles().empty()) {
        return role;
    }
    for (const ValueId value : pill.bundle) {
        role = std::max(role, marks.roleOf(value));
    }
    return role;
}

/// A fold shows the role of a value that it hides, unless one of its pills does.
Role hiddenRole(const Marks& marks, const Node& node)
{
    const Role role = marks.roleOf(node.fold);
    return std::ranges::any_of(node.pills, [&](const Pill& pill) { return roleOf(marks, node, pill) == role; })
               ? Role::None
               : role;
}

/// Tells for each segment of a run's bar whether the cut keeps any of it.
std::vector<bool> keptSegments(const Diagram& diagram, const Marks& marks, const Node& node)
{
    const std::vector<FoldId>& copies = diagram.folds->all[node.fold].children;
    std::vector<bool> isKept(std::min(copies.size(), mostSegments));
    for (std::size_t i = 0; i < isKept.size(); ++i) {
        isKept[i] = marks.keptIn(copies[i * copies.size() / isKept.size()]) != 0U;
    }
    return isKept;
}

} // namespace

CardPainter::CardPainter(QPainter& painter, const Diagram& diagram, const Marks& marks, const Theme& colours)
    : m_painter(painter), m_diagram(diagram), m_marks(marks), m_colours(colours), m_fonts(canvasFonts())
{
}

std::string CardPainter::appearance(const Diagram& diagram, const Marks& marks, const Node& node)
{
    std::string key(1, marks.isRemoved(node) ? 'r' : 'k');
    for (const Row& row : node.rows) {
        key += static_cast<char>(roleOf(marks, row));
        key += row.op && marks.isRemoved(row.op) ? 'r' : 'k';
        if (row.kind == Row::Kind::Count || row.kind == Row::Kind::Block) {
            key += labelOf(diagram, node, row, marks).detail;
        } else if (row.kind == Row::Kind::Strip) {
            std::ranges::copy(keptSegments(diagram, marks, node), std::back_inserter(key));
        }
    }
    for (const Pill& pill : node.pills) {
        key += static_cast<char>(roleOf(marks, node, pill));
        key += marks.isRemoved(node, pill) ? 'r' : 'k';
    }
    return key + static_cast<char>(hiddenRole(marks, node));
}

void CardPainter::paint(const Node& node)
{
    if (node.hasCard()) {
        m_isFaded = m_marks.isRemoved(node);
        paintCard(node);
    }
    for (const Pill& pill : node.pills) {
        m_isFaded = m_marks.isRemoved(node, pill) && roleOf(m_marks, node, pill) == Role::None;
        paintPill(node, pill);
    }
}

void CardPainter::paintCard(const Node& node)
{
    const QRectF card = toQt(node.card);
    const QColor colour = tone(m_colours.of(m_diagram, node));
    const bool isFold = node.kind == Node::Kind::Fold;
    m_painter.setPen(QPen(tone(m_colours.outline), 1));
    m_painter.setBrush(tone(m_colours.card));
    if (isFold) {
        // The sheets behind it say that there is more inside.
        const bool isTopDown = m_diagram.problem.direction == layout::Direction::TopDown;
        for (const double offset : {6.0, 3.0}) {
            const QRectF sheet = isTopDown ? card.adjusted(offset, offset, offset, -offset)
                                           : card.adjusted(offset, offset, -offset, offset);
            m_painter.drawRoundedRect(sheet.adjusted(0.5, 0.5, -0.5, -0.5), corner, corner);
        }
    }
    if (!node.rows.empty()) {
        m_painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), corner, corner);
    }
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(colour);
    const QRectF header(card.topLeft(), QSizeF(card.width(), size::header));
    m_painter.drawRoundedRect(header, corner, corner);
    if (!node.rows.empty()) {
        m_painter.drawRect(header.adjusted(0, size::header / 2, 0, 0));
    }
    if (m_isFaded) {
        // Dashes tell a removed card from a pale one.
        m_painter.setPen(QPen(ink(m_colours.edge), 1, Qt::DashLine));
        m_painter.setBrush(Qt::NoBrush);
        m_painter.drawRoundedRect(card.adjusted(0.5, 0.5, -0.5, -0.5), corner, corner);
    }

    const QColor titleColour = m_isFaded ? ink(m_colours.text) : QColor(Qt::white);
    const std::string title = titleOf(m_diagram, node);
    paintText(qt(title), card.left() + size::padding, header.center().y(), m_fonts.title, titleColour);
    const double noteEnd = card.right() - size::padding - (isFold ? size::sign + 2 : 0);
    const double titleEnd = card.left() + size::padding + m_fonts.widths.title.of(title) + size::gap;
    paintLabel({"", noteOn(m_diagram, node)},
               QRectF(QPointF(titleEnd, header.top()), QPointF(noteEnd, header.bottom())), m_fonts.row, 0, titleColour,
               m_isFaded ? titleColour : mix(Qt::white, colour, 0.1));
    if (node.work > 0) {
        paintWork(card, node.work, colour);
    }
    if (isFold) {
        const QPointF plus(card.right() - size::padding - 3, header.center().y());
        m_painter.setPen(QPen(titleColour, 1.5, Qt::SolidLine, Qt::RoundCap));
        m_painter.drawLine(plus - QPointF(3.5, 0), plus + QPointF(3.5, 0));
        m_painter.drawLine(plus - QPointF(0, 3.5), plus + QPointF(0, 3.5));
    }
    for (std::size_t i = 0; i < node.rows.size(); ++i) {
        paintRow(node, i);
    }
    if (const Role role = hiddenRole(m_marks, node); role != Role::None) {
        paintRoleMark(m_painter, {card.left() - 3, header.center().y()}, role, m_colours);
    }
}

void CardPainter::paintWork(const QRectF& card, double share, const QColor& colour)
{
    constexpr double thickness = 2.5;
    const double length = std::max(thickness, (card.width() - 2 * size::padding) * share);
    m_painter.setPen(Qt::NoPen);
    m_painter.setBrush(m_colours.isDark && !m_isFaded ? mix(colour, m_colours.text, 0.35) : colour);
    m_painter.drawRoundedRect(QRectF(card.left() + size::padding, card.bottom() - thickness - 1.5, length, thickness),
                              1, 1);
}

void CardPainter::paintRow(const Node& node, std::size_t index)
{
    const Row& row = node.rows[index];
    QRectF rect = toQt(rowRect(node, index)).adjusted(size::padding, 0, -size::padding, 0);
    if (row.kind == Row::Kind::Strip) {
        paintStrip(node, rect);
        return;
    }
    const bool isLink = row.kind == Row::Kind::Block || row.kind == Row::Kind::Stub;
    const Role role = roleOf(m_marks, row);
    QColor textColour = isLink ? m_colours.accent : m_colours.dimText;
    if (role != Role::None) {
        textColour = m_colours.of(role);
        paintRoleMark(m_painter, {node.card.left - 3, rect.center().y()}, role, m_colours);
    }
    const bool wasFaded = std::exchange(m_isFaded, m_isFaded || (row.op && m_marks.isRemoved(row.op)));
    if (row.op) {
        const QColor colour = Theme::of(m_diagram.document->flow().definition(row.op).category);
        m_painter.setPen(Qt::NoPen);
        m_painter.setBrush(tone(m_colours.isDark ? mix(colour, m_colours.text, 0.25) : colour));
        m_painter.drawRoundedRect(QRectF(rect.left(), rect.center().y() - 3.5, 7, 7), 2, 2);
        rect.setLeft(rect.left() + size::dot);
    }
    const Label label = labelOf(m_diagram, node, row, m_marks);
    const bool leads = row.op || row.kind == Row::Kind::Count;
    paintLabel(label, rect, m_fonts.row, m_fonts.widths.row.of(label.text), ink(leads ? m_colours.text : textColour),
               ink(leads ? m_colours.dimText : m_colours.text));
    m_isFaded = wasFaded;
}

void CardPainter::paintStrip(const Node& node, const QRectF& rect)
{
    const std::vector<bool> isKept = keptSegments(m_diagram, m_marks, node);
    const double pitch = rect.width() / static_cast<double>(isKept.size());
    const double gap = std::min(3.0, pitch / 3);
    const QColor colour = mix(m_colours.of(m_diagram, node), m_colours.isDark ? m_colours.text : m_colours.card, 0.25);
    m_painter.setPen(Qt::NoPen);
    for (std::size_t i = 0; i < isKept.size(); ++i) {
        m_painter.setBrush(isKept[i] ? colour : m_colours.faded(colour));
        m_painter.drawRoundedRect(QRectF(rect.left() + pitch * static_cast<double>(i) + gap / 2, rect.top() + 3,
                                         pitch - gap, rect.height() - 7),
                                  1.5, 1.5);
    }
}

void CardPainter::paintStem(QRectF card, QRectF pill)
{
    const bool isTopDown = m_diagram.problem.direction == layout::Direction::TopDown;
    const auto oriented = [isTopDown](QPointF point) { return isTopDown ? point : point.transposed(); };
    card = {oriented(card.topLeft()), oriented(card.bottomRight())};
    pill = {oriented(pill.topLeft()), oriented(pill.bottomRight())};
    // A pill that stands out beside its card hangs from a rail. Half a pixel puts the stem in line with the edges.
    const double to = pill.center().x() + 0.5;
    const double from = std::clamp(to, card.left() + corner, card.right() - corner);
    const double rail = pill.top() - size::dock / 2;
    const std::array stem{oriented({from, card.bottom()}), oriented({from, rail}), oriented({to, rail}),
                          oriented({to, pill.top()})};
    m_painter.setPen(QPen(tone(m_colours.edge), 1));
    m_painter.drawPolyline(stem.data(), stem.size());
}

void CardPainter::paintPill(const Node& node, const Pill& pill)
{
    const QRectF rect = toQt(pill.rect);
    const Role role = roleOf(m_marks, node, pill);
    const bool isEnd = node.kind == Node::Kind::Input || node.kind == Node::Kind::Output || pill.isOutput;
    QPen outline(tone(m_colours.outline), 1);
    QColor fill = tone(isEnd ? m_colours.endPill : m_colours.pill);
    if (role != Role::None) {
        outline = QPen(m_colours.of(role), 1.6, role == Role::Preview ? Qt::DashLine : Qt::SolidLine);
        fill = mix(m_colours.card, m_colours.of(role), 0.13);
    }
    if (node.hasCard()) {
        paintStem(toQt(node.card), rect);
    }
    m_painter.setPen(outline);
    m_painter.setBrush(fill);
    m_painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), rect.height() / 2, rect.height() / 2);

    QRectF inner = rect.adjusted(size::padding, 0, -size::padding, 0);
    if (!node.hasCard() || pill.isOutput) {
        paintSign(pill.isOutput ? Node::Kind::Output : node.kind, {inner.left() + 4, inner.center().y()});
        inner.setLeft(inner.left() + size::sign);
    }
    if (pill.stubCount > 0) {
        const QRectF mark = toQt(stubMarkRect(pill, m_fonts.widths));
        paintText("↓" + number(pill.stubCount), mark.left() + 3, mark.center().y(), m_fonts.row, ink(m_colours.accent));
        inner.setRight(mark.left() - size::padding / 2);
    }
    const Label label = labelOf(m_diagram, node, pill);
    paintLabel(label, inner, m_fonts.pill, m_fonts.widths.pill.of(label.text), ink(m_colours.text),
               ink(m_colours.dimText));
    if (role != Role::None) {
        paintRoleMark(m_painter, {rect.left() - 3, rect.center().y()}, role, m_colours);
    }
    if (role == Role::FeedAndTarget) {
        paintRoleMark(m_painter, {rect.right() + 3, rect.center().y()}, Role::Feed, m_colours);
    }
}

void CardPainter::paintSign(Node::Kind kind, QPointF centre)
{
    QPainterPath path;
    const auto arrow = [&path](double tip) {
        path.moveTo(0, tip - 6);
        path.lineTo(0, tip);
        path.moveTo(-2.6, tip - 2.6);
        path.lineTo(0, tip);
        path.lineTo(2.6, tip - 2.6);
    };
    const auto bar = [&path](double y) {
        path.moveTo(-3.5, y);
        path.lineTo(3.5, y);
    };
    if (kind == Node::Kind::Input || kind == Node::Kind::Output) {
        arrow(kind == Node::Kind::Input ? 4.2 : 1.8);
        bar(kind == Node::Kind::Input ? -4.2 : 4.2);
    } else if (kind == Node::Kind::Capture) {
        path.moveTo(-3, -3);
        path.lineTo(3, 3);
        path.addPolygon({{{3, -1.5}, {3, 3}, {-1.5, 3}}});
    } else if (kind == Node::Kind::Argument) {
        const QRectF circle(-3.6, -3.6, 7.2, 7.2);
        path.arcMoveTo(circle, -15);
        path.arcTo(circle, -15, -300);
        path.addPolygon({{{3.6, -4.6}, {3.4, -1.6}, {0.6, -1.8}}});
    } else {
        path.addRect(-3, -3, 6, 6);
    }
    m_painter.strokePath(path.translated(centre),
                         QPen(ink(m_colours.dimText), 1.2, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
}

void CardPainter::paintLabel(const Label& label, const QRectF& rect, const QFont& font, double textWidth,
                             const QColor& textColour, const QColor& detailColour)
{
    paintText(qt(label.text), rect.left(), rect.center().y(), font, textColour);
    const double room = rect.width() - textWidth - size::gap / 2;
    double width = m_fonts.widths.row.of(label.detail);
    QString detail = qt(label.detail);
    if (width > room) {
        detail = QFontMetricsF(m_fonts.row).elidedText(detail, Qt::ElideRight, room);
        width = room;
    }
    paintText(detail, rect.right() - width, rect.center().y(), m_fonts.row, detailColour);
}

void CardPainter::paintText(const QString& text, double left, double middle, const QFont& font, const QColor& colour)
{
    // This is about half the height of a capital, which centres the text.
    constexpr double belowMiddle = 0.36;
    if (!text.isEmpty()) {
        m_painter.setFont(font);
        m_painter.setPen(colour);
        m_painter.drawText(QPointF(left, std::round(middle + belowMiddle * font.pixelSize())), text);
    }
}

} // namespace shears::ui
