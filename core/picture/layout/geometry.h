#pragma once

#include <algorithm>

namespace shears::layout {

// Coordinates are doubles, because a picture of 100,000 ops is millions of pixels tall.

struct Point {
    double x = 0;
    double y = 0;

    bool operator==(const Point&) const = default;
};

struct Rect {
    double left = 0;
    double top = 0;
    double right = 0;
    double bottom = 0;

    double width() const { return right - left; }
    double height() const { return bottom - top; }
    Point centre() const { return {(left + right) / 2, (top + bottom) / 2}; }

    bool contains(Point point) const
    {
        return left <= point.x && point.x <= right && top <= point.y && point.y <= bottom;
    }

    bool intersects(const Rect& other) const
    {
        return left <= other.right && other.left <= right && top <= other.bottom && other.top <= bottom;
    }

    Rect united(const Rect& other) const
    {
        return {std::min(left, other.left), std::min(top, other.top), std::max(right, other.right),
                std::max(bottom, other.bottom)};
    }

    Rect grown(double margin) const { return {left - margin, top - margin, right + margin, bottom + margin}; }
    Rect moved(Point by) const { return {left + by.x, top + by.y, right + by.x, bottom + by.y}; }

    bool operator==(const Rect&) const = default;
};

} // namespace shears::layout
