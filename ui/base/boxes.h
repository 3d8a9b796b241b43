#pragma once

#include <QBoxLayout>
#include <QWidget>

namespace shears::ui {

/// An item is a widget, a layout or, with neither, empty room. `stretch` is its share of the room that is left over.
struct BoxItem {
    constexpr BoxItem(QObject* widgetOrLayout, int share = 0) : object(widgetOrLayout), stretch(share) {}

    QObject* object;
    int stretch;
};

inline constexpr BoxItem spacer{nullptr};

/// Appends the items, sets the margins and the spacing, and returns the box.
inline QBoxLayout* addTo(QBoxLayout& box, std::initializer_list<BoxItem> items, QMargins margins = {}, int spacing = -1)
{
    box.setContentsMargins(margins);
    box.setSpacing(spacing);
    for (const auto& [object, stretch] : items) {
        if (auto* widget = qobject_cast<QWidget*>(object)) {
            box.addWidget(widget, stretch);
        } else if (auto* layout = qobject_cast<QLayout*>(object)) {
            box.addLayout(layout, stretch);
        } else {
            box.addStretch(stretch);
        }
    }
    return &box;
}

// These make a row and a column, which lay out `parent` if there is one. A spacing of -1 is the style's own.

inline QBoxLayout* hbox(std::initializer_list<BoxItem> items, QWidget* parent = nullptr, QMargins margins = {},
                        int spacing = -1)
{
    return addTo(*new QHBoxLayout(parent), items, margins, spacing);
}

inline QBoxLayout* vbox(std::initializer_list<BoxItem> items, QWidget* parent = nullptr, QMargins margins = {},
                        int spacing = -1)
{
    return addTo(*new QVBoxLayout(parent), items, margins, spacing);
}

} // namespace shears::ui
