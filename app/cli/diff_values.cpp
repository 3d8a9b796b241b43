#include "app/cli/diff_values.h"

#include "core/base/text.h"

#include <cmath>

namespace shears::app {

using compare::DumpMatch;

std::string spelt(const Document& document, ValueId value)
{
    return document.names().spell(value, Purpose::Target);
}

std::string valueText(const Document& document, ValueId value)
{
    const OpId writer = document.program().values[value].writer;
    return quote(spelt(document, value)) + (writer ? " of " + describe(document.program(), writer) : "");
}

Json gapJson(const Difference& gap)
{
    return {{"largest_difference", std::isfinite(gap.largest) ? Json(gap.largest) : Json()}, {"what", gap.text()}};
}

void addValues(Json& json, const Document& document, const compare::DumpComparison& comparison)
{
    const auto finite = [](double number) { return std::isfinite(number) ? Json(number) : Json(); };
    json["first_divergence"] = comparison.fault ? Json(spelt(document, comparison.fault)) : Json();
    json["matches"] = json["tensors"] = Json::array();
    for (const DumpMatch& match : comparison.matches) {
        json["matches"].push_back({{"key", match.key},
                                   {"var", spelt(document, match.value)},
                                   {"by", match.isByName ? "name" : "values"},
                                   {"differs", match.differs}});
        json["matches"].back().update(gapJson(match.gap));
        json["tensors"].push_back({{"a", spelt(document, match.value)},
                                   {"b", match.key},
                                   {"largest_difference", finite(match.gap.largest)},
                                   {"cosine", match.likeness.cosine},
                                   {"added_error", finite(match.addedError)}});
    }
    json["unmatched"] = comparison.unmatched;
    const DumpMatch* first = comparison.firstDivergence();
    json["divergence"] = first != nullptr ? gapJson(first->gap) : Json();
    if (first != nullptr) {
        json["divergence"].update({{"b", first->key}, {"turn", 0}});
    }
    json["agreeing"] = std::ranges::find_if(comparison.matches, &DumpMatch::isFaulty) - comparison.matches.begin();
}

void addValues(Report& report, const Document& document, const compare::DumpComparison& comparison, bool isDump)
{
    constexpr std::size_t mostRows = 10;
    if (const DumpMatch* first = comparison.firstDivergence()) {
        const std::string shown =
            first->value == comparison.fault ? "" : fmt::format("; {}", quote(spelt(document, first->value)));
        report.add("At fault",
                   fmt::format("{}{} {}", valueText(document, comparison.fault), shown, first->ownGap.text()));
    }
    auto ranked = collect(comparison.worst(), [&](const DumpMatch* match) {
        const std::string added = std::isfinite(match->addedError) ? fmt::format("adds {:.2g}", match->addedError) : "";
        return Report::Row{valueText(document, match->value), added,
                           fmt::format("cosine {:.5f}", match->likeness.cosine)};
    });
    if (ranked.size() > 1) {
        report.addAny("Errors", std::move(ranked), mostRows);
    }
    if (!isDump) {
        return;
    }
    std::vector<Report::Row> differing;
    std::vector<Report::Row> found;
    for (const DumpMatch& match : comparison.matches) {
        if (match.differs) {
            differing.push_back({spelt(document, match.value), match.gap.text()});
        }
        if (!match.isByName) {
            found.push_back({match.key, "is " + valueText(document, match.value)});
        }
    }
    report.addAny("Differ", std::move(differing), mostRows);
    report.addAny("By values", std::move(found), mostRows);
    report.addAny("Unmatched", collect(comparison.unmatched, [](const std::string& key) { return Report::Row{key}; }),
                  mostRows);
}

} // namespace shears::app
