#include "app/cli/report.h"

#include "app/options/model_options.h"
#include "core/base/text.h"
#include "core/program/names.h"

#include <algorithm>

namespace shears::app {

Json tensorJson(std::string_view name, const Type& type)
{
    Json tensor{{"name", name}, {"dtype", nullptr}, {"shape", nullptr}, {"lod_level", nullptr}};
    if (type.dtype != DType::Unknown) {
        tensor["dtype"] = nameOf(type.dtype);
    }
    if (type.shape) {
        tensor["shape"] = collect(*type.shape, &Dimension::size);
    }
    if (type.shape || type.dtype != DType::Unknown) {
        tensor["lod_level"] = type.lodLevel;
    }
    return tensor;
}

Json endsJson(const std::vector<CutEnd>& ends)
{
    Json list = Json::array();
    for (const CutEnd& end : ends) {
        list.push_back(tensorJson(end.name, end.type));
        list.back()["source"] = end.source;
    }
    return list;
}

std::vector<Report::Row> endRows(const Program& program, const std::vector<CutEnd>& ends, bool markOriginals)
{
    std::vector<Report::Row> rows;
    for (const CutEnd& end : ends) {
        rows.push_back({end.name, fullText(end.type)});
        if (end.source != end.name) {
            rows.back().push_back("is " + end.source);
        } else if (markOriginals && ends.size() > 1 && !end.isFeed &&
                   program.values[end.value].origin == Origin::Input) {
            rows.back().emplace_back("still needed");
        }
    }
    return rows;
}

Json filesJson(const FileChanges& changes)
{
    return {{"written", collect(changes.written, toUtf8)},
            {"replaced", collect(changes.replaced, toUtf8)},
            {"removed", collect(changes.removed, toUtf8)}};
}

void addDiagnostics(Json& result, const Diagnostics& diagnostics, const Program& program)
{
    // These are in the order of the severities.
    constexpr std::array severities{"note", "warning", "error"};
    Json all = Json::array();
    Diagnostics warnings;
    for (const Diagnostic& one : diagnostics) {
        all.push_back({{"code", one.code},
                       {"severity", severities[static_cast<std::size_t>(one.severity)]},
                       {"message", withRemedy(one.toError())},
                       {"op", one.op ? Json(placeOf(program, one.op)) : Json()}});
        if (one.severity != Severity::Note && one.code != code::obstacle) {
            warnings.push_back(one);
        }
    }
    // An ordered object copies its values when it grows, and some are long lists, so they are moved to a larger one.
    Json::object_t grown;
    grown.reserve(result.size() + 2);
    for (const auto& [key, value] : result.items()) {
        grown.emplace(key, std::move(value));
    }
    result = std::move(grown);
    result["warnings"] = collect(abridged(warnings), [](const Diagnostic& one) { return withRemedy(one.toError()); });
    result["diagnostics"] = std::move(all);
}

std::string dump(const Json& json)
{
    // ASCII only, so that neither a terminal nor a code page can change it.
    return json.dump(-1, ' ', true, Json::error_handler_t::replace) + "\n";
}

void Report::add(std::string_view heading, std::string_view text)
{
    m_text += fmt::format("{:<9} {}\n", heading, printable(text));
}

void Report::add(std::string_view heading, std::vector<Row> rows, std::size_t most)
{
    addAny(heading, rows.empty() ? std::vector<Row>{{"none"}} : std::move(rows), most);
}

void Report::addAny(std::string_view heading, std::vector<Row> rows, std::size_t most)
{
    const std::size_t hidden = rows.size() > most + 1 ? rows.size() - most : 0;
    rows.resize(rows.size() - hidden);
    std::vector<std::size_t> widths;
    for (Row& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t i = 0; i < row.size(); ++i) {
            row[i] = printable(row[i]);
            const auto startsCharacter = [](char byte) { return (byte & 0xc0) != 0x80; };
            widths[i] = std::max(widths[i], static_cast<std::size_t>(std::ranges::count_if(row[i], startsCharacter)));
        }
    }
    for (const Row& row : rows) {
        std::string line;
        for (std::size_t i = 0; i < row.size(); ++i) {
            line += fmt::format("{:<{}}  ", row[i], widths[i]);
        }
        add(std::exchange(heading, ""), line.substr(0, line.find_last_not_of(' ') + 1));
    }
    if (hidden > 0) {
        add("", fmt::format("and {} more (--json lists all)", withThousands(hidden)));
    }
}

void Report::addFiles(const FileChanges& changes)
{
    for (auto [heading, files] : {std::pair("Saved", &changes.written), std::pair("Replaced", &changes.replaced),
                                  std::pair("Removed", &changes.removed)}) {
        for (const Path& file : *files) {
            add(std::exchange(heading, ""), toUtf8(file));
        }
    }
}

void Report::addWarnings(const Diagnostics& diagnostics)
{
    // These are in the order of the severities.
    constexpr std::array headings{"Note", "Warning", "Error"};
    for (const Diagnostic& one : abridged(diagnostics)) {
        // Obstacles have a table of their own.
        if (one.code != code::obstacle) {
            add(headings[static_cast<std::size_t>(one.severity)], withRemedy(one.toError()));
        }
    }
}

} // namespace shears::app
