#include "core/picture/layout/band_cuts.h"

namespace shears::layout {
namespace {

constexpr std::uint32_t longestChainBand = 64;
/// Lanes cost time too, though less than boxes.
constexpr std::uint32_t verticesPerBox = 6;
constexpr std::uint32_t fewestRows = 8;
constexpr std::uint32_t lookaheadRows = 10;

bool isWaistAbove(const LayeredGraph& graph, std::uint32_t row)
{
    const auto segments = graph.segmentsInto(row);
    return std::all_of(segments.begin(), segments.end(), [&](const Segment& segment) {
        return segment.from == segments.front().from && segment.offset == segments.front().offset;
    });
}

/// Cutting at a waist loses nothing, and small bands are more often equal. Only chains are not worth cutting.
std::uint32_t endOfRegion(const LayeredGraph& graph, std::uint32_t first)
{
    bool hasBranched = graph.rowSize(first) > 1;
    std::uint32_t row = first + 1;
    for (; row < graph.rowCount(); ++row) {
        const bool branches = graph.rowSize(row) > 1;
        if ((hasBranched || branches || row - first >= longestChainBand) && isWaistAbove(graph, row)) {
            break;
        }
        hasBranched = hasBranched || branches;
    }
    return row;
}

bool fits(const LayeredGraph& graph, RowRange rows, std::uint32_t mostBoxes)
{
    const std::uint32_t vertexCount = graph.firstVertex(rows.end) - graph.firstVertex(rows.first);
    return graph.boxCount(rows) <= mostBoxes && vertexCount / verticesPerBox <= mostBoxes;
}

/// Ends a band in the last third of the rows that fit, where the fewest segments cross.
std::uint32_t narrowestSeam(const LayeredGraph& graph, RowRange rest, std::uint32_t mostBoxes)
{
    std::uint32_t last = std::min(rest.first + fewestRows, rest.end);
    while (last < rest.end && fits(graph, {rest.first, last + 1}, mostBoxes)) {
        ++last;
    }
    if (last + lookaheadRows >= rest.end) {
        return rest.end;
    }
    std::uint32_t seam = last;
    for (std::uint32_t row = last; row > last - (last - rest.first) / 3; --row) {
        if (graph.segmentsInto(row).size() < graph.segmentsInto(seam).size()) {
            seam = row;
        }
    }
    return seam;
}

} // namespace

std::vector<BandCut> cutBands(const LayeredGraph& graph, std::uint32_t mostBoxes)
{
    std::vector<BandCut> cuts;
    for (std::uint32_t first = 0; first < graph.rowCount(); first = cuts.back().rows.end) {
        const RowRange region{first, endOfRegion(graph, first)};
        if (fits(graph, region, mostBoxes)) {
            cuts.push_back({region, region.end, true});
            continue;
        }
        for (std::uint32_t row = first; row < region.end; row = cuts.back().rows.end) {
            // The user is waiting for the top of the picture, so the bands there are small.
            const std::uint32_t size = std::min(mostBoxes / 3, graph.boxCount({0, row}) + mostBoxes / 12);
            const std::uint32_t seam = narrowestSeam(graph, {row, region.end}, size);
            cuts.push_back({{row, seam}, std::min(seam + lookaheadRows, region.end), row == first});
        }
    }
    return cuts;
}

} // namespace shears::layout
