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
    /// This fills the pills of a model's inputs and outputs.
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

    static QColor of(Category category);
    /// A part is coloured by what it does, and any other fold by its main kind of op.
    static QColor of(const Fold& fold);
    QColor of(diagram::Role role) const;
    QColor of(diagram::Badge badge) const;
    /// Returns the colour of an op under an overlay, from 0 for the least to 1 for the most.
    static QColor ofHeat(double heat);
    /// A node is coloured by its category, or by its heat under an overlay.
    QColor of(const diagram::Diagram& diagram, const diagram::Node& node) const;
    /// Returns the colour as a removed thing has it. It stays opaque, so that edges which overlap do not add up.
    QColor faded(const QColor& colour) const;
};

/// Returns the colour that lies `amount` of the way from one to the other.
QColor mix(const QColor& from, const QColor& to, double amount);

/// Shows a number as a colour: from dark blue at 0 through green to yellow at 1, getting lighter all the way.
QColor rampColour(double level);

/// A NaN has a colour that is not on that ramp.
inline constexpr QColor nanColour{0xdc, 0x0a, 0x0a};

/// Tints cycle through a few hues, which stay apart for colour-blind eyes too.
QColor tintColour(std::uint32_t tint);

const Theme& lightTheme();
const Theme& darkTheme();
/// Returns the theme that is in use.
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
