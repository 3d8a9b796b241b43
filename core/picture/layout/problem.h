#pragma once

#include "core/base/index.h"
#include "core/picture/layout/geometry.h"

namespace shears::layout {

using BoxId = Index<struct BoxTag>;
using LinkId = Index<struct LinkTag>;

/// Boxes are numbered in a topological order, so `from` is always below `to`.
struct Link {
    BoxId from;
    BoxId to;
    /// Which exit of `from` the link leaves by. Links that share an exit carry the same value and may share a path.
    std::uint32_t exit = 0;
};

struct Box {
    double width = 0;
    double height = 0;
    /// Where each exit lies on the side that links leave by: from the left edge, or from the top when left to right.
    /// An exit that is not listed lies in the middle.
    std::vector<double> exits;
    /// How much of the opposite side, about its middle, arrows may point at. Zero means all of it.
    double entrySpan = 0;
    /// Such boxes stand squarely below one another, and links enter them straight wherever they can.
    bool isWide = false;
};

enum class Direction { TopDown, LeftToRight };

/// A ranking is decided before the boxes have sizes, because a stub is drawn as a part of the boxes at its two ends.
struct Ranking {
    Table<BoxId, std::uint32_t> ranks;
    /// A stub is a link too long to draw, which gets no route.
    Table<LinkId, bool> isStub;
};

struct Problem {
    Table<BoxId, Box> boxes;
    Table<LinkId, Link> links;
    Ranking ranking;
    Direction direction = Direction::TopDown;
};

struct PlacedBox {
    BoxId box;
    Rect rect;
};

/// A whole link, from its exit to the side of the box that it enters.
struct Route {
    LinkId link;
    /// Cubic Bézier curves end to end: 3n + 1 points. The last is the tip of the arrow.
    std::vector<Point> points;
};

/// A finished part of the picture. Nothing in it moves when later parts arrive.
struct Patch {
    std::vector<PlacedBox> boxes;
    std::vector<Route> routes;
};

} // namespace shears::layout
