#pragma once

#include "core/picture/diagram/badges.h"
#include "core/picture/diagram/marks.h"

#include <QString>

namespace shears::ui {

struct LineButton {
    QString text;
    std::function<void()> act;
    /// If set, this icon is shown instead of the text.
    QString icon;
    /// The cut that it would make, to preview while it is under the pointer.
    std::function<Request()> outcome;
};

/// One line of a panel. All its text is shown as it is, never as markup.
struct Line {
    enum class Kind {
        /// Large.
        Title,
        Heading,
        /// A name, with a detail to the right.
        Entry,
        /// A key, with a value that wraps.
        Property,
        /// Text that wraps.
        Note,
        /// Text that wraps, on a button as wide as the panel.
        Action,
        /// A bar filled to `fraction`.
        Meter,
    };

    enum class Tone { Plain, Dim, Warning, Error, Good };

    Kind kind = Kind::Entry;
    QString text;
    QString detail;
    Tone tone = Tone::Plain;
    /// Before an entry: its mark or colour, and its number or slot.
    diagram::Role role = diagram::Role::None;
    std::optional<Category> category;
    diagram::Badge badge = diagram::Badge::None;
    /// As on the canvas; 0 for none.
    std::uint32_t tint = 0;
    QString lead;
    double fraction = 0;
    /// What a click on the line does.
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

inline Line note(const QString& text, Line::Tone tone = Line::Tone::Dim)
{
    return {.kind = Line::Kind::Note, .text = text, .tone = tone};
}

inline Line action(const QString& text, std::function<void()> act, std::function<Request()> outcome = {})
{
    return {.kind = Line::Kind::Action, .text = text, .click = {.act = std::move(act), .outcome = std::move(outcome)}};
}

inline Line keyValue(const QString& key, const QString& value)
{
    return {.kind = Line::Kind::Property, .text = key, .detail = value};
}

} // namespace shears::ui
