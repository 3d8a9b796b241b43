#include "core/formats/pir/attributes.h"
#include "core/formats/pir/json_text.h"
#include "core/formats/pir/pir.h"
#include "core/formats/pir/types.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace shears::pir {
namespace {

/// The ids that an op's record lists under `key`.
std::vector<std::int64_t> listedIds(simdjson::dom::element record, std::string_view key)
{
    std::vector<std::int64_t> ids;
    std::int64_t id = 0;
    simdjson::dom::array entries;
    if (record[key].get(entries) == simdjson::SUCCESS) {
        for (const simdjson::dom::element entry : entries) {
            ids.push_back(entry["%"].get(id) == simdjson::SUCCESS ? id : 0);
        }
    } else if (record[key]["%"].get(id) == simdjson::SUCCESS) {
        ids.push_back(id);
    }
    return ids;
}

std::string flagEntry(std::string_view name, bool value)
{
    return encodeEntry(name, "0.a_array", fmt::format(R"([{{"#":"0.a_bool","D":{}}}])", value));
}

/// Result attributes hold an item for each result, so those of dropped results must go too.
std::string keepItems(std::string_view resultAttributes, const std::vector<std::size_t>& positions)
{
    std::vector<std::string> entries = jsonElements(resultAttributes);
    for (std::string& entry : entries) {
        JsonObject members(entry);
        if (members.get("AT").empty()) {
            continue;
        }
        JsonObject attribute(members.get("AT"));
        const std::vector<std::string> items = jsonElements(attribute.get("D"));
        std::vector<std::string> kept;
        for (const std::size_t position : positions) {
            kept.push_back(position < items.size() ? items[position] : R"({"#":"0.a_bool","D":false})");
        }
        entry = members.set("AT", attribute.set("D", jsonArray(kept)).text()).text();
    }
    return jsonArray(entries);
}

class Writer {
public:
    explicit Writer(const Program& program) : m_program(program), m_blockTexts(program.blocks.size())
    {
        for (const auto* ends : {&program.inputs, &program.outputs}) {
            for (std::size_t column = 0; column < ends->size(); ++column) {
                m_ends.emplace((*ends)[column].op, End{(*ends)[column].name, column});
            }
        }
        for (const Endpoint& output : program.outputs) {
            const Variable& fetched = program.variableOf(output.value);
            if (!fetched.source.empty() && decodeType(fetched.source) != fetched.type) {
                m_retyped.insert(program.values[output.value].writer);
            }
        }
    }

    std::string write()
    {
        // A block's number is above its parent's, so inner blocks are ready when their owners are written.
        for (std::size_t index = m_program.blocks.size() - 1; index > 0; --index) {
            m_blockTexts[BlockId(index)] = blockText(m_program.blocks[BlockId(index)]);
        }
        const std::string_view file = m_program.source;
        const Block& top = m_program.blocks[topBlock];
        const auto start = static_cast<std::size_t>(top.source.data() - file.data());
        std::string text;
        text.reserve(file.size() + file.size() / 8);
        text += file.substr(0, start);
        appendOps(text, top);
        text += file.substr(start + top.source.size());
        return text;
    }

private:
    struct End {
        std::string_view name;
        std::size_t column;
    };

    std::int64_t idOf(VariableId variable) const { return variable ? m_program.variables[variable].number : 0; }

    std::string typeText(VariableId id) const
    {
        if (!id) {
            return R"({"#":"NULL"})";
        }
        const Variable& variable = m_program.variables[id];
        return !variable.source.empty() && decodeType(variable.source) == variable.type ? std::string(variable.source)
                                                                                        : encodeType(variable.type);
    }

    std::string definitions(const std::vector<VariableId>& variables, std::string_view idKey) const
    {
        std::vector<std::string> entries;
        entries.reserve(variables.size());
        for (const VariableId variable : variables) {
            entries.push_back(fmt::format(R"({{"{}":{},"TT":{}}})", idKey, idOf(variable), typeText(variable)));
        }
        return jsonArray(entries);
    }

    void appendOps(std::string& text, const Block& block)
    {
        text += '[';
        for (const OpId id : block.ops) {
            text += id == block.ops.front() ? "" : ",";
            // A weight is either kept as it is or left out.
            if (const Op& op = m_program.ops[id]; op.kind == OpKind::Parameter) {
                text += op.source;
            } else {
                text += opText(id);
            }
        }
        text += ']';
    }

    std::string blockText(const Block& block)
    {
        std::string ops;
        appendOps(ops, block);
        return JsonObject(block.source)
            .set("ops", std::move(ops))
            .set("args", definitions(block.parameters, "#"))
            .text();
    }

    /// The record of an op that Shears added, without its operands and results.
    std::string newRecord(const Op& op) const
    {
        std::vector<std::string> attributes;
        std::vector<std::string> flags{flagEntry("stop_gradient", true)};
        std::string_view type = op.type;
        if (op.kind == OpKind::Feed) {
            const Variable& input = m_program.variables[op.outputs.front().variable];
            type = "data";
            attributes = {encodeEntry("name", "0.a_str", jsonString(input.name)),
                          encodeEntry("shape", "1.a_intarray", encodeShape(input.type)),
                          encodeEntry("dtype", "1.a_dtype", jsonString(nameOf(input.type.dtype))),
                          encodeEntry("place", "1.a_place", R"([0,0,""])")};
        } else if (op.kind == OpKind::Fetch) {
            type = "fetch";
            flags.insert(flags.begin(), flagEntry("persistable", true));
        }
        return fmt::format(R"({{"#":"1.{}","A":{},"I":[],"O":[],"OA":{}}})", type, jsonArray(attributes),
                           jsonArray(flags));
    }

    std::vector<Attribute> changesOf(OpId id) const
    {
        const Op& op = m_program.ops[id];
        std::vector<Attribute> changes = op.changes;
        if (const auto end = m_ends.find(id); end != m_ends.end()) {
            changes.push_back({.name = "name", .items = {std::string(end->second.name)}});
            if (op.kind == OpKind::Fetch || (op.type == "feed" && !op.source.empty())) {
                changes.push_back({.name = "col", .items = {static_cast<std::int64_t>(end->second.column)}});
            }
        }
        if (!changes.empty() && !op.source.empty()) {
            const std::vector<Attribute> old = decodeAttributes(op);
            std::erase_if(changes, [&](const Attribute& change) { return std::ranges::count(old, change) > 0; });
        }
        return changes;
    }

    std::string opText(OpId id)
    {
        const Op& op = m_program.ops[id];
        std::vector<std::int64_t> operands;
        for (const Input& input : op.inputs) {
            operands.push_back(idOf(input.variable));
        }
        std::vector<VariableId> results;
        std::vector<std::int64_t> resultIds;
        for (const Output& output : op.outputs) {
            if (!output.isImplicit) {
                results.push_back(output.variable);
                resultIds.push_back(idOf(output.variable));
            }
        }

        std::string record = op.source.empty() ? newRecord(op) : std::string(op.source);
        const simdjson::dom::element parsed = m_parser.parse(record);
        const std::vector<std::int64_t> oldResultIds = listedIds(parsed, "O");
        const bool hasItsOperands = listedIds(parsed, "I") == operands;
        const std::vector<Attribute> changes = changesOf(id);
        const bool hasItsResults = oldResultIds == resultIds && !m_retyped.contains(id);
        if (hasItsOperands && hasItsResults && changes.empty() && op.blocks.empty()) {
            return record;
        }

        JsonObject members(record);
        if (!hasItsOperands) {
            members.set("I",
                        operands.empty() ? "[]" : fmt::format(R"([{{"%":{}}}])", fmt::join(operands, R"(},{"%":)")));
        }
        if (!hasItsResults) {
            members.set("O", definitions(results, "%"));
        }
        if (oldResultIds.size() > resultIds.size() && !members.get("OA").empty()) {
            std::vector<std::size_t> positions;
            for (const std::int64_t result : resultIds) {
                positions.push_back(
                    static_cast<std::size_t>(std::ranges::find(oldResultIds, result) - oldResultIds.begin()));
            }
            members.set("OA", keepItems(members.get("OA"), positions));
        }
        if (!changes.empty()) {
            std::string attributes(members.get("A"));
            for (const Attribute& change : changes) {
                attributes = withAttribute(attributes, change);
            }
            members.set("A", attributes);
        }
        if (!op.blocks.empty()) {
            members.set("regions", regionsText(op, members.get("regions")));
        }
        return members.text();
    }

    std::string regionsText(const Op& op, std::string_view original)
    {
        std::vector<std::string> regions = jsonElements(original);
        auto next = op.blocks.begin();
        for (std::string& region : regions) {
            JsonObject members(region);
            std::vector<std::string> blocks = jsonElements(members.get("blocks"));
            for (std::string& block : blocks) {
                if (next == op.blocks.end()) {
                    // The record repeats a key, and the reader went by the other one.
                    throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
                }
                block = std::move(m_blockTexts[*next++]);
            }
            region = members.set("blocks", jsonArray(blocks)).text();
        }
        return jsonArray(regions);
    }

    const Program& m_program;
    /// The ops with a result whose type is not their record's. Only an output's can be.
    std::unordered_set<OpId> m_retyped;
    Table<BlockId, std::string> m_blockTexts;
    std::unordered_map<OpId, End> m_ends;
    simdjson::dom::parser m_parser;
};

} // namespace

Result<std::string> write(const Program& program)
{
    try {
        return Writer(program).write();
    } catch (const simdjson::simdjson_error&) {
        // Opening skips what it does not need, so this is the first look at some of the text.
        return fail("its JSON is damaged; copy or export it again");
    }
}

} // namespace shears::pir
