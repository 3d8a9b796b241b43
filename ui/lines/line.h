#pragma once

#include "core/picture/diagram/badges.h"
#include "core/picture/diagram/marks.h"
#include "ui/base/qt_text.h"

#include <QColor>

namespace shears::ui {

struct LineButton {
    QString text;
    std::function<void()> act;
    /// If set, this icon is shown instead of the text.
    QString icon;
    /// Returns the cut that a click would make, which is previewed while the button is under the pointer.
    std::function<Request()> outcome;
};

/// Describes one line of a panel. All its text is shown as it is, never as markup.
struct Line {
    enum class Kind {
        /// A title is large text that wraps.
        Title,
        Heading,
        /// An entry is a name, with a detail to the right.
        Entry,
        /// A property is a key, with a value that wraps.
        Property,
        /// A note is small text that wraps.
        Note,
        /// An action is text that wraps, on a button as wide as the panel.
        Action,
        /// An offer is a name with a button, over a detail that wraps.
        Offer,
        /// A meter is a bar that is filled to `fraction`.
        Meter,
    };

    enum class Tone { Plain, Dim, Warning, Error, Good };

    Kind kind = Kind::Entry;
    QString text;
    QString detail;
    Tone tone = Tone::Plain;
    /// An entry begins with the first of role, badge, category and tint that is set, and then with `lead`.
    diagram::Role role = diagram::Role::None;
    std::optional<Category> category;
    diagram::Badge badge = diagram::Badge::None;
    /// The number picks the same colour as on the canvas, and 0 picks none.
    std::uint32_t tint = 0;
    /// This colour comes before the tint's.
    QColor swatch;
    QString lead;
    double fraction = 0;
    /// This says what a click on the line itself does.
    LineButton click;
    std::vector<LineButton> buttons;
    /// Lines of the same group above 0 can be dragged among one another.
    int dragGroup = 0;
    std::size_t dragIndex = 0;
};

using Lines = std::vector<Line>;

inline Line heading(const QString& text, const QString& detail = {})
{
    return {.kind = Line::Kind::Heading, .text = text, .detail = detail};
}

/// The count stands beside the text once there are more than `few` items.
inline Line countedHeading(const QString& text, std::size_t count, std::size_t few)
{
    return heading(text, count > few ? number(count) : QString());
}

inline Line note(const QString& text, Line::Tone tone = Line::Tone::Dim)
{
    return {.kind = Line::Kind::Note, .text = text, .tone = tone};
}

inline Line action(const QString& text, std::function<void()> act, std::function<Request()> outcome = {})
{
    return {.kind = Line::Kind::Action, .text = text, .click = {.act = std::move(act), .outcome = std::move(outcome)}};
}

inline void addWarnings(Lines& lines, const Diagnostics& diagnostics)
{
    // These are in the order of the severities.
    constexpr std::array tones{Line::Tone::Dim, Line::Tone::Warning, Line::Tone::Error};
    for (const Diagnostic& one : abridged(diagnostics)) {
        lines.push_back(note(qt(one.message()), tones[static_cast<std::size_t>(one.severity)]));
    }
}

inline Line keyValue(const QString& key, const QString& value)
{
    return {.kind = Line::Kind::Property, .text = key, .detail = value};
}

} // namespace shears::ui
