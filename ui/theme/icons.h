#pragma once

#include "core/picture/diagram/badges.h"
#include "core/picture/diagram/marks.h"

#include <QIcon>

class QPainter;

namespace shears::ui {

struct Theme;

/// Returns a line icon from the resources. It takes the colour of the present theme's text whenever it is painted, or a
/// colour that shows on the accent colour.
QIcon icon(const QString& name, bool isOnAccent = false);

/// Paints the round mark of a feed, a target or a still-needed input, which tells them apart without their colours.
void paintRoleMark(QPainter& painter, QPointF centre, diagram::Role role, const Theme& colours);
/// Each kind has a shape of its own. A count above 0 is written beside it. Even a faded one hides what lies under it.
void paintBadge(QPainter& painter, QPointF centre, diagram::Badge badge, const Theme& colours, bool isFaded = false,
                std::size_t count = 0);
/// Paints the mark for what went well, which is as large as a badge.
void paintTick(QPainter& painter, QPointF centre, const Theme& colours);

QIcon roleIcon(diagram::Role role);

} // namespace shears::ui
