#include "ui/canvas/regions.h"

#include "core/picture/diagram/labels.h"
#include "ui/theme/theme.h"

namespace shears::ui {
namespace {

constexpr double labelHeight = 20;
constexpr double gap = 3;

/// Far out a deep model is a thread, so its regions get a width that can be seen.
QRectF widened(QRectF area, int depth, bool isTopDown)
{
    const double least = std::max(40.0, 150.0 - 24 * depth);
    const double lacking = std::max(0.0, least - (isTopDown ? area.width() : area.height())) / 2;
    return isTopDown ? area.adjusted(-lacking, 0, lacking, 0) : area.adjusted(0, -lacking, 0, lacking);
}

/// A label stands beside its region and beside those around that, below the labels that are in its way.
QRectF placeLabel(const QRectF& area, const QRectF& outermost, double width, const QRectF& view, bool isTopDown,
                  std::span<const Region> placed)
{
    const double side = isTopDown ? (outermost.right() - area.right() < 60 ? outermost.right() : area.right()) + gap
                                  : std::max(area.left(), view.left() + gap);
    QRectF label(
        std::round(std::min(side, view.right() - width - gap)),
        std::round(std::max(isTopDown ? area.top() : outermost.top() - labelHeight - gap, view.top() + 2 * gap)), width,
        labelHeight);
    for (bool hasMoved = true; std::exchange(hasMoved, false);) {
        for (const Region& other : placed) {
            if (other.label.intersects(label)) {
                label.moveTop(other.label.bottom() + gap);
                hasMoved = true;
            }
        }
    }
    const bool isBeside = isTopDown ? label.top() < std::max(area.bottom(), area.top() + labelHeight) - gap
                                    : label.top() < area.top() + labelHeight;
    return isBeside ? label : QRectF();
}

} // namespace

std::vector<Region> regionsIn(const diagram::Picture& picture, const Camera& camera, const QRectF& view)
{
    constexpr double shortestInner = 6;
    constexpr std::size_t most = 200;
    const Folds* folds = picture.diagram().folds.get();
    const bool isTopDown = picture.diagram().problem.direction == layout::Direction::TopDown;
    std::vector<Region> regions;
    std::map<FoldId, std::pair<int, QRectF>> depthsAndOutermost;
    for (const auto& [fold, frame] : picture.frames()) {
        const QRectF exact = camera.toScreen(frame);
        FoldId above = folds->all[fold].parent;
        if (!widened(exact, 0, isTopDown).intersects(view) || regions.size() == most ||
            (above && (isTopDown ? exact.height() : exact.width()) < shortestInner)) {
            continue;
        }
        while (above && !depthsAndOutermost.contains(above)) {
            above = folds->all[above].parent;
        }
        Region region{.fold = fold, .depth = above ? depthsAndOutermost.at(above).first + 1 : 0};
        // Heads stand side by side, and would run into one another.
        region.area = above && folds->all[fold].part == Part::Head ? exact : widened(exact, region.depth, isTopDown);
        const QRectF outermost = above ? depthsAndOutermost.at(above).second : region.area;
        depthsAndOutermost.try_emplace(fold, region.depth, outermost);
        const double width = canvasFonts().widths.pill.of(diagram::titleOf(*folds, fold)) + 2 * diagram::size::padding +
                             diagram::size::sign;
        region.label = placeLabel(region.area, outermost, width, view, isTopDown, regions);
        regions.push_back(region);
    }
    return regions;
}

} // namespace shears::ui
