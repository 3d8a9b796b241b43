#include "app/cli/summary.h"

#include "core/base/text.h"
#include "core/document/summary.h"
#include "core/prune/boundaries.h"

namespace shears::app {
namespace {

struct Summarised : Summary {
    explicit Summarised(const Document& edited)
        : Summarised(edited, findFolds(edited.opened().program(), edited.opened().flow()))
    {
    }
    Summarised(const Document& edited, Folds found)
        : Summary(summarise(edited, found)), document(edited), folds(std::move(found))
    {
    }

    const Document& document;
    const Program& program = document.program();
    Folds folds;

    std::vector<std::string> spelt(std::span<const ValueId> values) const
    {
        return collect(values, [this](ValueId value) { return document.names().spell(value, Purpose::Target); });
    }

    std::string noteOn(const Outline::Entry& entry) const
    {
        return entry.item.fold() ? printable(folds.all[entry.item.fold()].note) : "";
    }
};

Json workJson(const Amount& amount)
{
    constexpr double largestExact = 9e15;
    if (amount.isLowerBound) {
        return {};
    }
    return amount.multiplyAdds < largestExact ? Json(static_cast<std::uint64_t>(amount.multiplyAdds))
                                              : Json(amount.multiplyAdds);
}

Json outlineJson(const Summarised& summary)
{
    const Grouped<FoldId, ValueId> results = resultsOfFolds(summary.program, summary.document.flow(), summary.folds);
    Table<OutlineId, Json> made(summary.outline.entries.size());
    for (std::size_t index = made.size(); index-- > 0;) {
        const Outline::Entry& entry = summary.outline.entries[OutlineId(index)];
        const Amount amount = amountOf(entry, summary.figures);
        Json children = Json::array();
        for (const OutlineId child : entry.children) {
            children.push_back(std::move(made[child]));
        }
        const std::vector<ValueId> ofOp = entry.item.op()
                                              ? valuesAfter(summary.program, summary.document.flow(), entry.item.op())
                                              : std::vector<ValueId>();
        Json& own = made[OutlineId(index)];
        own = {{"title", titleOf(summary.program, summary.folds, entry)},
               {"note", summary.noteOn(entry)},
               {"ops", entry.opCount},
               {"parameters", amount.parameters},
               {"multiply_adds", workJson(amount)},
               {"outputs", summary.spelt(entry.item.fold() ? results[entry.item.fold()] : ofOp)}};
        own["children"] = std::move(children);
    }
    return std::move(made[Outline::root]["children"]);
}

/// Lists the outermost entries, and the parts and blocks within those.
std::vector<Report::Row> outlineRows(const Summarised& summary)
{
    const auto& entries = summary.outline.entries;
    const double total = summary.figures.total.isWhole() ? summary.figures.total.multiplyAdds : 0;
    std::vector<Report::Row> rows{{"", "ops", "parameters", "multiply-adds", "", ""}};
    for (std::vector<std::pair<OutlineId, std::size_t>> pending{{Outline::root, 0}}; !pending.empty();) {
        const auto [id, depth] = pending.back();
        pending.pop_back();
        const Outline::Entry& entry = entries[id];
        const Amount amount = amountOf(entry, summary.figures);
        if (depth > 0) {
            rows.push_back({std::string(2 * (depth - 1), ' ') + titleOf(summary.program, summary.folds, entry),
                            withThousands(entry.opCount), roundedCount(static_cast<double>(amount.parameters)),
                            workText(amount), total > 0 ? percentText(amount.multiplyAdds / total) : "",
                            summary.noteOn(entry)});
        }
        for (const OutlineId child : entry.children | std::views::reverse) {
            const Item& item = entries[child].item;
            if (depth == 0 || !item || (item.fold() && summary.folds.all[item.fold()].kind == Fold::Kind::Part)) {
                pending.emplace_back(child, depth + 1);
            }
        }
    }
    return rows.size() > 1 ? rows : std::vector<Report::Row>();
}

} // namespace

void addSummary(Json& result, const Document& document)
{
    const Summarised summary(document);
    result["parameters"] = summary.figures.total.parameters;
    result["multiply_adds"] = workJson(summary.figures.total);
    result["counts_one_iteration"] = summary.figures.total.hasWorkInLoops;
    result["assumed_shapes"] = Json::object();
    for (const auto& [input, dims] : summary.figures.assumed) {
        result["assumed_shapes"][labelOf(summary.program, input)] = dims;
    }
    result["op_types"] = Json::object();
    for (const auto& [op, count] : summary.opTypes) {
        result["op_types"][std::string(summary.program.ops[op].type)] = count;
    }
    result["outline"] = outlineJson(summary);
    result["suggestions"] = Json::array();
    for (const Suggestion& one : summary.suggestions) {
        result["suggestions"].push_back(
            {{"name", one.name}, {"title", one.title}, {"targets", summary.spelt(one.targets)}});
    }
}

void addSummary(Report& report, const Document& document)
{
    constexpr std::size_t mostParts = 60;
    constexpr std::size_t mostTypes = 12;
    const Summarised summary(document);
    const Figures& figures = summary.figures;
    report.add("Size", counted(figures.total.parameters, "parameter"));
    report.add("Work",
               fmt::format("{} multiply-adds{}{}", workText(figures.total),
                           figures.total.hasWorkInLoops ? ", with one iteration of each loop" : "",
                           figures.assumed.empty() ? "" : ", assuming " + assumedText(summary.program, figures)));
    report.addAny("Outline", outlineRows(summary), mostParts);
    report.addAny("Op types",
                  collect(summary.opTypes,
                          [&](const TypeCount& type) {
                              return Report::Row{std::string(summary.program.ops[type.op].type),
                                                 withThousands(type.count)};
                          }),
                  mostTypes);
    report.addAny("Suggested", collect(summary.suggestions, [](const Suggestion& one) {
                      return Report::Row{fmt::format("--suggest {}", one.name), one.outcome};
                  }));
}

} // namespace shears::app
