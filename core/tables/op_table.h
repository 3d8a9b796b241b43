#pragma once

#include "core/platform/files.h"
#include "core/program/program.h"

#include <map>
#include <set>

namespace shears::backends {

using TypeSet = std::set<std::string, std::less<>>;

/// How far a back end has an ONNX op.
struct OnnxRow {
    std::string domain;
    std::int64_t firstOpset = 0;
    std::int64_t lastOpset = 0;
    /// These are the element types of the first operand, or of a Where's second. With none, any will do.
    std::vector<DType> dtypes;
    /// The accelerator leaves it to the CPU.
    bool isOnCpu = false;
};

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
    /// An ONNX op whose type has rows must fit one of them.
    std::multimap<std::string, OnnxRow, std::less<>> rows;
    /// It takes no input of open size, and so works out beforehand all that follows from sizes.
    bool needsFixedSizes = false;

    bool readsDirectly(std::string_view format) const;
    bool reads(std::string_view format) const;
    /// A Paddle model can reach such a back end only by being exported.
    bool readsOnlyOnnx() const { return formats == std::vector<std::string>{"onnx"}; }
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
