#pragma once

#include "core/jobs/export/file_changes.h"
#include "core/prune/plan.h"

#include <nlohmann/json.hpp>

namespace shears::app {

using Json = nlohmann::ordered_json;

Json tensorJson(std::string_view name, const Type& type);
/// With each one's `source`.
Json endsJson(const std::vector<CutEnd>& ends);
std::string dump(const Json& json);

Json filesJson(const FileChanges& changes);

/// Adds `diagnostics`, and `warnings` with their sentences. `program` is the one whose ops they name.
void addDiagnostics(Json& result, const Diagnostics& diagnostics, const Program& program);

/// A short, aligned report for a person.
class Report {
public:
    using Row = std::vector<std::string>;

    void add(std::string_view heading, std::string_view text);
    /// Rows under one heading, with their cells in columns. Long tables end in a count, and empty ones say "none".
    void add(std::string_view heading, std::vector<Row> rows, std::size_t most = 24);
    /// Leaves out the heading too if there are no rows.
    void addAny(std::string_view heading, std::vector<Row> rows, std::size_t most = 24);
    /// Names every file, however many there are.
    void addFiles(const FileChanges& changes);
    void addWarnings(const Diagnostics& diagnostics);

    const std::string& text() const { return m_text; }

private:
    std::string m_text;
};

std::vector<Report::Row> endRows(const Program& program, const std::vector<CutEnd>& ends, bool markOriginals);

} // namespace shears::app
