#include "core/picture/diagram/rows.h"

#include "core/analysis/structure/contents.h"
#include "core/base/text.h"
#include "core/picture/diagram/labels.h"

#include <algorithm>

namespace shears::diagram {
namespace {

/// "10 conv2d": the most frequent type of those that do the fold's work.
std::string mainWork(const Diagram& diagram, const Fold& fold, std::span<const OpId> ops)
{
    for (const auto& [op, count] : countTypes(diagram.program(), ops)) {
        if (diagram.document->flow().definition(op).category == fold.category) {
            return fmt::format("{} {}", withThousands(count), shortened(diagram.program().ops[op].type, 20));
        }
    }
    return {};
}

} // namespace

void joinAlikeWeights(const Program& program, std::vector<Row>& rows)
{
    constexpr std::size_t fewest = 3;
    constexpr std::size_t mostNamed = 4;
    const auto isWeight = [](const Row& row) { return row.kind == Row::Kind::Weight; };
    const auto first = std::ranges::find_if(rows, isWeight);
    const auto count = static_cast<std::size_t>(std::ranges::count_if(rows, isWeight));
    if (count < fewest) {
        return;
    }
    const auto isAlike = [&](const Row& row) {
        return !isWeight(row) ||
               program.typeOf(row.values.front()).shape == program.typeOf(first->values.front()).shape;
    };
    if (count <= mostNamed && !std::ranges::all_of(rows, isAlike)) {
        return;
    }
    for (const Row& row : std::span(first + 1, rows.end())) {
        if (isWeight(row)) {
            first->values.push_back(row.values.front());
            first->label += row.label.empty() ? "" : ", " + row.label;
        }
    }
    constexpr std::size_t longestLabel = 34;
    if (count > mostNamed || first->label.empty() || first->label.size() > longestLabel) {
        first->label = counted(count, "weight");
    }
    rows.erase(std::remove_if(first + 1, rows.end(), isWeight), rows.end());
}

void shorten(std::vector<Row>& rows)
{
    constexpr std::size_t mostRows = 6;
    if (rows.size() <= mostRows) {
        return;
    }
    Row more{.kind = Row::Kind::More, .label = say("and {} more", withThousands(rows.size() - mostRows + 1))};
    for (const Row& row : std::span(rows).subspan(mostRows - 1)) {
        more.values.insert(more.values.end(), row.values.begin(), row.values.end());
    }
    rows.resize(mostRows - 1);
    rows.push_back(std::move(more));
}

std::vector<Row> foldRows(const Diagram& diagram, FoldId id, std::span<const OpId> ops)
{
    const Fold& fold = diagram.folds->all[id];
    if (fold.kind != Fold::Kind::Run && fold.kind != Fold::Kind::Parallel) {
        return {{Row::Kind::Count, mainWork(diagram, fold, ops)}};
    }
    const std::size_t each = diagram.folds->all[fold.children.back()].opCount;
    std::vector<Row> rows{{Row::Kind::Count, say("{} each", counted(each, "op"))}};
    if (fold.kind == Fold::Kind::Run) {
        rows.push_back({Row::Kind::Strip});
        return rows;
    }
    const auto isFeed = [&](OpId op) { return diagram.program().ops[op].kind == OpKind::Feed; };
    if (const auto inputs = static_cast<std::size_t>(std::ranges::count_if(ops, isFeed)); inputs > 0) {
        rows.push_back({Row::Kind::More, say("with {}", counted(inputs, "model input"))});
    }
    return rows;
}

} // namespace shears::diagram
