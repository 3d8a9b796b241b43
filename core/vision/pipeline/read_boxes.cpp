// A detector ends in a table of boxes. One that was exported without its last steps gives a box and scores for every
// cell, or only its heads, and those steps are then done here.

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/vision/pipeline/readers.h"

#include <cmath>
#include <numeric>
#include <ranges>

namespace shears::vision {
namespace {

/// It is in the coordinates that the model gives.
struct Box {
    std::int64_t index = 0;
    double score = 0;
    /// These are its left, top, right and bottom.
    std::array<double, 4> edges{};
    /// This is its row in the model's table.
    std::int64_t row = 0;
};

struct Candidates {
    std::vector<Box> boxes;
    bool areSuppressed = false;
    /// Boxes from heads are in the input's pixels, whatever the model is told about its picture.
    bool areInInput = false;
    /// Some models give shares of the input's sides.
    bool areShares = false;
};

/// Lower scores are never worth a box, and there are very many of them.
constexpr double leastScore = 0.01;

bool looksLikeShares(std::span<const double> edges)
{
    return std::ranges::all_of(edges, [](double edge) { return std::abs(edge) < 3; });
}

/// The table has the rows of a whole batch, and a second output or its LoD tells how many are the first picture's.
std::int64_t rowsOfFirstPicture(const Tensor& table, std::span<const Tensor> outputs)
{
    const std::int64_t rows = table.dims[table.rank() - 2];
    for (const Tensor& counts : outputs) {
        if (counts.rank() == 1 && counts.count() > 0 && !isFloating(counts.dtype)) {
            return std::clamp<std::int64_t>(counts.integers().front(), 0, rows);
        }
    }
    return !table.lod.empty() && table.lod[0].size() > 1 ? std::clamp<std::int64_t>(table.lod[0][1], 0, rows) : rows;
}

/// Paddle's rows are a class, a score and a box. Those of some ONNX exports begin with the box.
std::optional<Candidates> boxesInTable(const Tensor& table, std::span<const Tensor> outputs)
{
    if (table.rank() < 2 || table.rank() > 3 || !isFloating(table.dtype)) {
        return std::nullopt;
    }
    // Paddle 1 says so that there is none.
    if (table.count() == 1 && table.numbers().front() == -1) {
        return Candidates{.areSuppressed = true};
    }
    const auto columns = static_cast<std::size_t>(table.dims.back());
    if (columns < 6 || columns > 8 || (table.rank() == 3 && table.dims.front() == 0)) {
        return std::nullopt;
    }
    std::vector<double> numbers(columns * static_cast<std::size_t>(rowsOfFirstPicture(table, outputs)));
    readNumbers(table, 0, numbers);
    for (const auto& [index, score, left] :
         {std::array<std::size_t, 3>{0, 1, 2}, std::array<std::size_t, 3>{5, 4, 0}}) {
        Candidates found{.areSuppressed = true, .areShares = true};
        bool fits = true;
        for (std::size_t at = 0; at < numbers.size() && fits; at += columns) {
            const std::span row = std::span(numbers).subspan(at, columns);
            fits = row[index] == std::trunc(row[index]) && row[index] >= -1 && row[index] < 1e6 &&
                   (row[index] < 0 || areShares(row.subspan(score, 1)));
            if (fits && row[index] >= 0) {
                found.boxes.push_back({static_cast<std::int64_t>(row[index]),
                                       row[score],
                                       {row[left], row[left + 1], row[left + 2], row[left + 3]},
                                       static_cast<std::int64_t>(at / columns)});
                found.areShares = found.areShares && looksLikeShares(found.boxes.back().edges);
            }
        }
        // Six probabilities of a classifier can pass for a row, but no box is that empty.
        if (fits && !(numbers.size() == columns && sumToOne(numbers, columns) && outputs.size() == 1)) {
            return found;
        }
    }
    return std::nullopt;
}

/// `scores` has the classes on its second or its third axis.
void addCells(Candidates& found, std::span<const double> edges, const Tensor& scores)
{
    const std::size_t cells = edges.size() / 4;
    const std::vector<double> all = firstOfBatch(scores);
    const std::size_t classes = all.size() / cells;
    const bool hasClassesLast = static_cast<std::size_t>(scores.dims[1]) == cells;
    std::vector<double> ofCells;
    for (std::size_t at = 0; at < all.size(); ++at) {
        ofCells.push_back(hasClassesLast ? all[at] : all[at % classes * cells + at / classes]);
    }
    // A softmax has a class for the background. It is the one that the cells favour, which is the first or the last.
    std::optional<std::size_t> background;
    if (classes > 1 && sumToOne(ofCells, classes)) {
        double lead = 0;
        for (std::size_t first = 0; first < ofCells.size(); first += classes) {
            lead += ofCells[first] - ofCells[first + classes - 1];
        }
        background = lead >= 0 ? 0 : classes - 1;
    }
    for (std::size_t at = 0; at < ofCells.size(); ++at) {
        if (const std::size_t index = at % classes; ofCells[at] >= leastScore && index != background) {
            const std::span box = edges.subspan(4 * (at / classes), 4);
            found.boxes.push_back({static_cast<std::int64_t>(index), ofCells[at], {box[0], box[1], box[2], box[3]}});
        }
    }
}

bool areScoresOfCells(const Tensor& scores, std::int64_t cells)
{
    return scores.rank() == 3 && scores.count() > 0 && (scores.dims[1] == cells || scores.dims[2] == cells) &&
           isFloating(scores.dtype) && areShares(firstOfBatch(scores));
}

std::optional<Candidates> boxesOfCells(const Tensor& boxes, const Tensor& scores)
{
    if (boxes.rank() != 3 || boxes.dims[2] != 4 || boxes.count() == 0 || !areScoresOfCells(scores, boxes.dims[1])) {
        return std::nullopt;
    }
    const std::vector<double> edges = firstOfBatch(boxes);
    // Offsets from anchors, and a centre with a size, have this shape too, but are not in order.
    std::int64_t inOrder = 0;
    for (std::size_t at = 0; at < edges.size(); at += 4) {
        inOrder += edges[at] <= edges[at + 2] && edges[at + 1] <= edges[at + 3] ? 1 : 0;
    }
    if (10 * inOrder < 9 * boxes.dims[1]) {
        return std::nullopt;
    }
    Candidates found{.areShares = looksLikeShares(edges)};
    addCells(found, edges, scores);
    return found;
}

/// A head of PicoDet gives, for each side of a cell's box, a distribution over how many strides away it is.
std::vector<double> edgesFromHead(const Tensor& head, std::int64_t columns, double stride)
{
    const std::vector<double> logits = firstOfBatch(head);
    const auto bins = static_cast<std::size_t>(head.dims[2] / 4);
    std::vector<double> edges;
    for (std::size_t at = 0; at < logits.size(); at += bins) {
        const std::size_t side = edges.size() % 4;
        const auto cell = static_cast<std::int64_t>(edges.size() / 4);
        double reach = 0;
        for (double bin = 0; const double share : softmax(std::span(logits).subspan(at, bins))) {
            reach += share * bin++;
        }
        const std::int64_t position = side % 2 == 0 ? cell % columns : cell / columns;
        edges.push_back((static_cast<double>(position) + 0.5 + (side < 2 ? -reach : reach)) * stride);
    }
    return edges;
}

/// The scores of all levels come first, and then their boxes.
std::optional<Candidates> boxesOfHeads(std::span<const Tensor> outputs, Extent input)
{
    const std::size_t levels = outputs.size() / 2;
    if (levels < 3 || outputs.size() != 2 * levels) {
        return std::nullopt;
    }
    Candidates found{.areInInput = true};
    for (std::size_t level = 0; level < levels; ++level) {
        const Tensor& head = outputs[levels + level];
        const std::int64_t stride = std::int64_t{8} << std::min<std::size_t>(level, 20);
        const Extent cells{(input.height + stride - 1) / stride, (input.width + stride - 1) / stride};
        if (head.rank() != 3 || head.count() == 0 || head.dims[1] != cells.area() || head.dims[2] < 8 ||
            head.dims[2] % 4 != 0 || !areScoresOfCells(outputs[level], cells.area())) {
            return std::nullopt;
        }
        addCells(found, edgesFromHead(head, cells.width, static_cast<double>(stride)), outputs[level]);
    }
    return found;
}

std::optional<Candidates> candidatesIn(std::span<const Tensor> outputs, Extent input)
{
    if (auto found = boxesOfHeads(outputs, input)) {
        return found;
    }
    for (std::size_t first = 0; first < 2 && outputs.size() == 2; ++first) {
        if (auto found = boxesOfCells(outputs[first], outputs[1 - first])) {
            return found;
        }
    }
    for (const Tensor& table : outputs) {
        if (auto found = boxesInTable(table, outputs)) {
            return found;
        }
    }
    return std::nullopt;
}

double overlapOf(const Box& a, const Box& b)
{
    const auto areaOf = [](double left, double top, double right, double bottom) {
        return std::max(0.0, right - left) * std::max(0.0, bottom - top);
    };
    const double shared = areaOf(std::max(a.edges[0], b.edges[0]), std::max(a.edges[1], b.edges[1]),
                                 std::min(a.edges[2], b.edges[2]), std::min(a.edges[3], b.edges[3]));
    return shared / (std::apply(areaOf, a.edges) + std::apply(areaOf, b.edges) - shared);
}

/// The boxes are in the order of their scores.
std::vector<Box> withoutOverlaps(std::span<const Box> boxes, double mostOverlap)
{
    constexpr std::size_t mostKept = 300;
    std::vector<Box> kept;
    for (const Box& box : boxes) {
        const auto covers = [&](const Box& better) {
            return better.index == box.index && overlapOf(better, box) > mostOverlap;
        };
        if (kept.size() < mostKept && std::ranges::none_of(kept, covers)) {
            kept.push_back(box);
        }
    }
    return kept;
}

/// Mask R-CNN gives a mask of the picture's size for each row of its table.
Mask maskOfInstances(std::span<const Box> boxes, std::span<const Tensor> outputs, Extent picture)
{
    const auto masks = std::ranges::find_if(outputs, [&](const Tensor& one) {
        return one.rank() == 3 && !isFloating(one.dtype) && Extent{one.dims[1], one.dims[2]} == picture;
    });
    if (masks == outputs.end()) {
        return {};
    }
    Mask mask{maskExtentFor(picture)};
    mask.pixels.resize(static_cast<std::size_t>(mask.size.area()));
    std::vector<double> row(static_cast<std::size_t>(picture.width));
    for (const Box& box : boxes | std::views::reverse) {
        for (std::int64_t y = 0; y < mask.size.height && box.row < masks->dims[0]; ++y) {
            readNumbers(*masks, (box.row * picture.height + y * picture.height / mask.size.height) * picture.width,
                        row);
            for (std::int64_t x = 0; x < mask.size.width; ++x) {
                if (row[static_cast<std::size_t>(x * picture.width / mask.size.width)] > 0) {
                    mask.pixels[static_cast<std::size_t>(y * mask.size.width + x)] = maskByteOf(box.index);
                }
            }
        }
    }
    return mask;
}

} // namespace

std::optional<Reading> readBoxes(ReaderContext& context)
{
    const Preparation& preparation = context.run.preparation;
    std::optional<Candidates> found = candidatesIn(context.outputs, preparation.size());
    if (!found) {
        return std::nullopt;
    }
    Reading reading{.kind = Reading::Kind::Boxes,
                    .threshold = context.threshold.value_or(context.decoderNumber("draw_threshold", 0.5))};
    std::vector<Box>& boxes = found->boxes;
    std::erase_if(
        boxes, [](const Box& box) { return !std::isfinite(std::accumulate(box.edges.begin(), box.edges.end(), 0.0)); });
    std::ranges::stable_sort(boxes, std::greater(), &Box::score);
    if (!boxes.empty() && boxes.front().score < reading.threshold) {
        context.notes.push_back(diagnostic({"nothing-found", {}, Severity::Note},
                                           "The best box has a score of only {}.",
                                           fmt::format("{:.2f}", boxes.front().score)));
    }
    std::erase_if(boxes, [&](const Box& box) { return box.score < reading.threshold; });
    if (found->areSuppressed) {
        reading.mask = maskOfInstances(boxes, context.outputs, preparation.picture);
    } else {
        boxes = withoutOverlaps(boxes, context.decoderNumber("nms_threshold", 0.5));
        context.notes.push_back(diagnostic({"own-nms", {}, Severity::Note},
                                           "The model ends before NMS, so Shears has dropped the boxes that overlap."));
    }

    const std::optional<Point> scale = scaleToInput(context, found->areInInput, found->areShares);
    const auto inPicture = [&](double x, double y) {
        const Point place = scale ? preparation.toPicture({x * scale->x, y * scale->y}) : Point{x, y};
        // These leave no NaN, as std::clamp would.
        return Point{std::fmin(std::fmax(place.x, 0.0), static_cast<double>(preparation.picture.width)),
                     std::fmin(std::fmax(place.y, 0.0), static_cast<double>(preparation.picture.height))};
    };
    for (const auto& [index, score, edges, row] : boxes) {
        const auto& [left, top, right, bottom] = edges;
        reading.findings.push_back(
            {index,
             context.labelOf(index),
             score,
             {inPicture(left, top), inPicture(right, top), inPicture(right, bottom), inPicture(left, bottom)}});
    }
    return reading;
}

} // namespace shears::vision
