#include "core/tables/op_table.h"

#include "core/base/text.h"
#include "core/formats/file_format.h"
#include "core/formats/file_kind.h"
#include "core/formats/model.h"
#include "core/ops/definition.h"

#include <re2/re2.h>

#include <algorithm>

namespace shears::backends {
namespace {

constexpr std::uint64_t largestTable = 1'000'000;

std::string_view trimmed(std::string_view text, std::string_view unwanted = " \t\r")
{
    text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
    return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

bool isTypeName(std::string_view text)
{
    return !text.empty() && std::ranges::all_of(text, [](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_' || c == '.';
    });
}

Result<std::string> formatNamed(std::string_view text)
{
    std::string name = lowerCase(trimmed(text));
    if (std::ranges::count(allFormats(), name, &FileFormat::name) == 0) {
        return fail("{} is not a format; the formats are legacy, pir and onnx", quote(trimmed(text)));
    }
    return name;
}

class Parser {
public:
    Status read(std::string_view line)
    {
        line = trimmed(line.substr(0, line.find('#')));
        if (line.starts_with('[') && line.ends_with(']')) {
            return formatNamed(trimmed(line, "[]")).map([this](std::string&& name) { m_section = std::move(name); });
        }
        if (const std::size_t colon = line.find(':'); colon != std::string_view::npos) {
            return readSetting(lowerCase(trimmed(line.substr(0, colon))), trimmed(line.substr(colon + 1)));
        }
        if (line.find('|') != std::string_view::npos) {
            return readRow(collect(partsOf(line, '|'), [](std::string_view cell) { return trimmed(cell); }));
        }
        for (const std::string_view cell : partsOf(line, ',')) {
            // Spreadsheets add the quotes.
            const std::string_view type = trimmed(cell, " \t\"'");
            if (!type.empty() && !isTypeName(type)) {
                return fail("{} is not an op type; give one on each line, or put commas between them", quote(type));
            }
            if (const std::string_view withoutDialect = type.substr(type.rfind('.') + 1); !withoutDialect.empty()) {
                m_table.types[m_section].emplace(withoutDialect);
            }
        }
        return {};
    }

    OpTable finish() { return std::move(m_table); }

private:
    Status readRow(const std::vector<std::string_view>& cells)
    {
        static const RE2 opsets(R"((\d{1,4}) *- *(\d{1,4}))");
        OnnxRow row{.isOnCpu = cells.size() == 4 && cells[3] == "cpu"};
        if (cells.size() != (row.isOnCpu ? 4U : 3U) || !isTypeName(cells[0]) ||
            !RE2::FullMatch(std::string(cells[1]), opsets, &row.firstOpset, &row.lastOpset)) {
            return fail("a row must be like 'Erf | 9-19 | float32 float16', and may end in '| cpu'");
        }
        for (const std::string_view name : partsOf(cells[2], ' ')) {
            if (!name.empty() && name != "any" && row.dtypes.emplace_back(dtypeNamed(name)) == DType::Unknown) {
                return fail("{} is not an element type", quote(name));
            }
        }
        const std::size_t dot = cells[0].rfind('.');
        row.domain = dot == std::string_view::npos ? "ai.onnx" : cells[0].substr(0, dot);
        m_table.types["onnx"].emplace(cells[0].substr(dot + 1));
        m_table.rows.emplace(cells[0].substr(dot + 1), std::move(row));
        return {};
    }

    Status readSetting(const std::string& key, std::string_view value)
    {
        if (key == "name" || key == "version") {
            (key == "name" ? m_table.name : m_table.version) = value;
            return {};
        }
        if (key == "sizes") {
            m_table.needsFixedSizes = value == "fixed";
            return value == "fixed" || value == "open" ? Status() : fail("sizes are either fixed or open");
        }
        if (key != "reads" && key != "translates") {
            return fail("{} is not a setting; the settings are name, version, reads, translates and sizes", quote(key));
        }
        for (const std::string_view text : partsOf(value, ',')) {
            const auto format = formatNamed(text);
            SHEARS_TRY(format);
            (key == "reads" ? m_table.formats : m_table.translatedFormats).push_back(*format);
        }
        return {};
    }

    OpTable m_table;
    std::string m_section;
};

} // namespace

bool OpTable::readsDirectly(std::string_view format) const
{
    return formats.empty() || std::ranges::count(formats, format) > 0;
}

bool OpTable::reads(std::string_view format) const
{
    return readsDirectly(format) || std::ranges::count(translatedFormats, format) > 0;
}

TypeSet OpTable::typesFor(std::string_view format) const
{
    TypeSet all;
    for (const auto& [section, listed] : types) {
        if (section.empty() || section == format) {
            all.insert(listed.begin(), listed.end());
        }
    }
    return all;
}

Result<OpTable> parseTable(std::string_view text)
{
    if (kindOfContent(text.substr(0, 4)) == FileKind::WideText) {
        return fail("it is UTF-16 text; save it as UTF-8");
    }
    text = withoutByteOrderMark(text);
    Parser parser;
    for (std::size_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        if (const Status read = parser.read(text.substr(0, end)); !read) {
            return fail("on line {}, {}", number, read.error().message);
        }
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
    }
    OpTable table = parser.finish();
    if (table.types.empty()) {
        return fail("it lists no op types");
    }
    return table;
}

Result<OpTable> loadTable(const Path& file)
{
    const auto text = readFile(file, largestTable + 1);
    SHEARS_TRY(text);
    auto table =
        text->size() > largestTable ? fail("a table may have {} at most", byteSize(largestTable)) : parseTable(*text);
    if (!table) {
        return fail("Cannot read the op table {}: {}.", quotePath(file), table.error().message);
    }
    if (table->name.empty()) {
        table->name = toUtf8(file.filename());
    }
    return table;
}

const std::vector<OpTable>& builtInTables()
{
    static const std::vector<OpTable> tables = [] {
        std::vector<OpTable> parsed;
        for (const char* text : {
#include "built_in_tables.inc"
             }) {
            parsed.push_back(parseTable(text).value());
        }
        return parsed;
    }();
    return tables;
}

const OpTable* findTool(std::string_view text, std::string_view format)
{
    const std::string wanted = lowerCase(text);
    const OpTable* best = nullptr;
    for (const OpTable& tool : builtInTables()) {
        const bool isBetter = best == nullptr || tool.readsDirectly(format) || !best->readsDirectly(format);
        if (argumentOf(tool) == wanted || (tool.name == wanted && isBetter)) {
            best = &tool;
        }
    }
    return best;
}

std::string_view familyOf(const OpTable& tool)
{
    return std::string_view(tool.name).substr(0, tool.name.find(':'));
}

std::string argumentOf(const OpTable& tool)
{
    return fmt::format("{}@{}", tool.name, tool.version);
}

std::string titleOf(const OpTable& tool)
{
    static const std::map<std::string_view, std::string_view> families{{"lite", "Paddle Lite"},
                                                                       {"paddle2onnx", "Paddle2ONNX"},
                                                                       {"openvino", "OpenVINO"},
                                                                       {"onnxruntime", "ONNX Runtime"},
                                                                       {"rknn", "RKNN"}};
    const std::vector<std::string_view> parts = partsOf(tool.name, ':');
    return fmt::format("{} {}{}", families.at(parts.front()), tool.version,
                       parts.size() > 1 ? fmt::format(" ({})", parts.back()) : "");
}

bool isPlumbing(const Program& program, OpId id)
{
    const Op& op = program.ops[id];
    return op.kind != OpKind::Compute || op.definition->has(Trait::HandlesList) || op.type == "parameter" ||
           program.format->storesResult(op);
}

} // namespace shears::backends
