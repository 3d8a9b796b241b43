#pragma once

#include "core/platform/files.h"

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

} // namespace shears::backends
