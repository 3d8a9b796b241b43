#pragma once

#include "core/picture/diagram/badges.h"
#include "core/picture/diagram/marks.h"
#include "core/picture/diagram/measure.h"

#include <QColor>
#include <QFont>

namespace shears::ui {

struct Theme {
    bool isDark = false;
    QColor window;
    QColor panel;
    QColor canvas;
    QColor card;
    QColor pill;
    /// Of a model's inputs and outputs.
    QColor endPill;
    QColor line;
    QColor outline;
    QColor edge;
    QColor text;
    QColor dimText;
    QColor accent;
    QColor feed;
    QColor target;
    QColor needed;
    QColor warning;
    QColor error;
    std::array<QColor, categoryCount> categories;

    const QColor& of(Category category) const { return categories[static_cast<std::size_t>(category)]; }
    const QColor& of(diagram::Role role) const;
    QColor of(diagram::Badge badge) const;
    /// Of an op under an overlay, from 0 for the least to 1 for the most.
    static QColor ofHeat(double heat);
    /// By its category, or by its heat under an overlay.
    QColor of(const diagram::Diagram& diagram, const diagram::Node& node) const;
    /// As a removed thing looks. It stays opaque, so that edges which overlap do not add up.
    QColor faded(const QColor& colour) const;
};

/// `amount` of the way from one colour to the other.
QColor mix(const QColor& from, const QColor& to, double amount);

/// For numbers as pictures: from dark blue at 0 through green to yellow at 1, getting lighter all the way.
QColor rampColour(double level);

/// For a NaN in such a picture.
QColor nanColour();

/// A few hues in turn, which stay apart for colour-blind eyes too.
QColor tintColour(std::uint32_t tint);

const Theme& lightTheme();
const Theme& darkTheme();
/// The one in use.
const Theme& theme();

/// Styles the whole application. `name` is "light", "dark", or empty to follow the desktop.
void applyTheme(const QString& name);

/// Sizes are in pixels, so that a picture is the same on every screen and in every file.
struct CanvasFonts {
    QFont title;
    QFont row;
    QFont pill;
    diagram::Fonts widths;
};

const CanvasFonts& canvasFonts();

} // namespace shears::ui
