#pragma once

#include "core/picture/diagram/badges.h"
#include "core/picture/diagram/marks.h"

#include <QIcon>

class QPainter;

namespace shears::ui {

struct Theme;

/// A line icon from the resources, in the text colour of whichever theme is in use when it is painted.
QIcon icon(const QString& name);
/// The same, for use on the accent colour.
QIcon iconOnAccent(const QString& name);

/// The round mark of a feed, a target or a still-needed input, which tells them apart without their colours.
void paintRoleMark(QPainter& painter, QPointF centre, diagram::Role role, const Theme& colours);
/// Each kind has a shape of its own. A count above 0 is written beside it. Even a faded one hides what lies under it.
void paintBadge(QPainter& painter, QPointF centre, diagram::Badge badge, const Theme& colours, bool isFaded = false,
                std::size_t count = 0);
/// As large as a badge, for what went well.
void paintTick(QPainter& painter, QPointF centre, const Theme& colours);

QIcon roleIcon(diagram::Role role);

} // namespace shears::ui
