#pragma once

#include "core/platform/files.h"
#include "core/program/program.h"

#include <map>
#include <set>

namespace shears::backends {

using TypeSet = std::set<std::string, std::less<>>;

/// The op types that a back end has. docs/back-ends.md gives the format of its file.
struct OpTable {
    std::string name;
    std::string version;
    /// It reads these formats, or all formats if none is listed.
    std::vector<std::string> formats;
    /// It reads these only by translating them into one of `formats`.
    std::vector<std::string> translatedFormats;
    /// The types are listed by format. Those under the empty name hold for all.
    std::map<std::string, TypeSet, std::less<>> types;

    bool readsDirectly(std::string_view format) const;
    bool reads(std::string_view format) const;
    TypeSet typesFor(std::string_view format) const;
};

/// An error is a clause that names the line.
Result<OpTable> parseTable(std::string_view text);
Result<OpTable> loadTable(const Path& file);

/// Lists the tables of resources/backends. The versions of one back end ascend.
const std::vector<OpTable>& builtInTables();

/// Takes NAME or NAME@VERSION, and gives null for what is not built in. NAME alone is the newest version that reads
/// `format` directly.
const OpTable* findTool(std::string_view text, std::string_view format);

// These take a built-in table, and give "lite", "lite:arm@2.12" and "Paddle Lite 2.12 (arm)".
std::string_view familyOf(const OpTable& tool);
std::string argumentOf(const OpTable& tool);
std::string titleOf(const OpTable& tool);

/// No table needs to list the ops that compute nothing: inputs, outputs, weights, constants that are stored as weights
/// are, yields, and those that make and open lists.
bool isPlumbing(const Program& program, OpId op);

} // namespace shears::backends
