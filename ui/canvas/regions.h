#pragma once

#include "core/picture/diagram/picture.h"
#include "ui/canvas/camera.h"

namespace shears::ui {

/// An open fold as it lies on the device. Its name keeps its size at any zoom, as on a map.
struct Region {
    FoldId fold;
    QRectF area;
    /// This is empty if there is no room for the name.
    QRectF label;
    /// So many regions lie around it.
    int depth = 0;
};

/// Lists the regions that can be seen, the outer ones first. A label follows the view along a long region, and no two
/// overlap.
std::vector<Region> regionsIn(const diagram::Picture& picture, const Camera& camera, const QRectF& view);

} // namespace shears::ui
