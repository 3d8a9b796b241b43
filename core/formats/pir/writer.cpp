#include "core/formats/pir/attributes.h"
#include "core/formats/pir/json_text.h"
#include "core/formats/pir/pir.h"
#include "core/formats/pir/types.h"

#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <unordered_map>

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

/// Result attributes hold an item for each result, so those of dropped results must go too.
std::string keepItems(std::string_view resultAttributes, std::span<const std::int64_t> oldIds,
                      std::span<const std::int64_t> ids)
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
        for (const std::int64_t id : ids) {
            const auto position = static_cast<std::size_t>(std::ranges::find(oldIds, id) - oldIds.begin());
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
        findRetyped();
    }

    std::string write()
    {
        // A block's number is above its parent's, so inner blocks are ready when their owners are written.
        for (std::size_t index = m_program.blocks.size() - 1; index > 0; --index) {
            const Block& block = m_program.blocks[BlockId(index)];
            std::string ops;
            appendOps(ops, block.ops);
            m_blockTexts[BlockId(index)] = JsonObject(block.source)
                                               .set("ops", std::move(ops))
                                               .set("args", definitions(block.parameters, "#"))
                                               .text();
        }
        const std::string_view file = m_program.source;
        const Block& top = m_program.blocks[topBlock];
        const auto start = static_cast<std::size_t>(top.source.data() - file.data());
        std::string text;
        text.reserve(file.size() + file.size() / 8);
        text += file.substr(0, start);
        appendOps(text, inOrderOfEnds(top.ops));
        text += file.substr(start + top.source.size());
        return text;
    }

private:
    struct End {
        std::string_view name;
        std::size_t column;
    };

    std::int64_t idOf(VariableId variable) const { return variable ? m_program.variables[variable].number : 0; }

    /// Paddle checks a list's type against the values that it is made of or split into, so it follows theirs.
    void findRetyped()
    {
        std::unordered_map<std::string_view, Type> recorded;
        for (const VariableId id : m_program.variables.ids()) {
            const Variable& variable = m_program.variables[id];
            const auto [old, isNew] = recorded.try_emplace(variable.source);
            if (isNew && !variable.source.empty()) {
                old->second = decodeType(variable.source);
            }
            if (variable.source.empty() || old->second != variable.type) {
                m_newTypes[id] = withType(variable.source, variable.type);
            }
        }
        for (const Op& op : m_program.ops) {
            if (m_newTypes.empty() || op.domain != "builtin" || op.inputs.empty() || op.outputs.empty()) {
                continue;
            }
            if (op.type == "combine") {
                retypeItems(op.outputs.front().variable, op.inputs, 0);
            } else if (op.type == "split") {
                retypeItems(op.inputs.front().variable, op.outputs, 0);
            } else if (op.type == "slice") {
                const std::vector<Attribute> attributes = format().decodeAttributes(op);
                const Attribute* index = findAttribute(attributes, "index");
                const bool hasIndex = index != nullptr && !index->items.empty();
                if (const auto* first = hasIndex ? std::get_if<std::int64_t>(index->items.data()) : nullptr) {
                    retypeItems(op.inputs.front().variable, op.outputs, static_cast<std::size_t>(*first));
                }
            }
        }
    }

    template <typename Ports>
    void retypeItems(VariableId list, const Ports& items, std::size_t first)
    {
        if (!list ||
            std::ranges::none_of(items, [this](const auto& item) { return m_newTypes.contains(item.variable); })) {
            return;
        }
        const std::string old = typeText(list);
        JsonObject members(old);
        std::vector<std::string> types = jsonElements(members.get("D"));
        for (std::size_t i = 0; i < items.size() && first < types.size() - std::min(i, types.size()); ++i) {
            types[first + i] = typeText(items[i].variable);
        }
        m_newTypes[list] = members.set("D", jsonArray(types)).text();
    }

    std::string typeText(VariableId id) const
    {
        if (!id) {
            return R"({"#":"NULL"})";
        }
        const auto changed = m_newTypes.find(id);
        return changed == m_newTypes.end() ? std::string(m_program.variables[id].source) : changed->second;
    }

    std::string definitions(const std::vector<VariableId>& variables, std::string_view idKey) const
    {
        return jsonArray(collect(variables, [&](VariableId variable) {
            return fmt::format(R"({{"{}":{},"TT":{}}})", idKey, idOf(variable), typeText(variable));
        }));
    }

    /// Paddle takes the order of the inputs and outputs from that of their ops. The inputs all go where the first
    /// was, and the outputs where the last was.
    std::vector<OpId> inOrderOfEnds(std::vector<OpId> ops) const
    {
        for (const auto* ends : {&m_program.inputs, &m_program.outputs}) {
            if (std::ranges::is_sorted(*ends, {}, &Endpoint::op)) {
                continue;
            }
            const OpKind kind = ends == &m_program.inputs ? OpKind::Feed : OpKind::Fetch;
            const auto isEnd = [&](OpId op) { return m_program.ops[op].kind == kind; };
            const auto first = std::ranges::find_if(ops, isEnd) - ops.begin();
            std::erase_if(ops, isEnd);
            const auto place = ops.insert(kind == OpKind::Feed ? ops.begin() + first : ops.end(), ends->size(), OpId());
            std::ranges::transform(*ends, place, &Endpoint::op);
        }
        return ops;
    }

    std::string parameterText(const Op& op) const
    {
        const std::string_view name = m_program.variables[op.outputs.front().variable].name;
        const std::string quoted = jsonString(name);
        // Few weights are renamed, and only a search is quick enough for all.
        if (op.source.find(quoted + ']') != std::string_view::npos) {
            return std::string(op.source);
        }
        JsonObject members(op.source);
        std::vector<std::string> attributes = jsonElements(members.get("A"));
        if (!attributes.empty() && attributes.back().starts_with('"')) {
            attributes.back() = quoted;
            return members.set("A", jsonArray(attributes)).text();
        }
        const Attribute renamed{.name = op.type == "parameter" ? "parameter_name" : "name",
                                .items = {std::string(name)}};
        return members.set("A", withAttribute(members.get("A"), renamed)).text();
    }

    void appendOps(std::string& text, const std::vector<OpId>& ops)
    {
        text += '[';
        for (const OpId id : ops) {
            const Op& op = m_program.ops[id];
            text += id == ops.front() ? "" : ",";
            text += op.kind == OpKind::Parameter ? parameterText(op) : opText(id);
        }
        text += ']';
    }

    /// The record of an op that Shears added, without its operands and results.
    std::string newRecord(const Op& op) const
    {
        if (op.kind != OpKind::Feed) {
            return encodeOp(op.kind == OpKind::Fetch ? "fetch" : op.type, {});
        }
        const Variable& input = m_program.variables[op.outputs.front().variable];
        return encodeOp("data", {encodeEntry("name", "0.a_str", jsonString(input.name)),
                                 encodeEntry("shape", "1.a_intarray", encodeShape(input.type)),
                                 encodeEntry("dtype", "1.a_dtype", jsonString(nameOf(input.type.dtype))),
                                 encodeEntry("place", "1.a_place", R"([0,0,""])")});
    }

    std::vector<Attribute> changesOf(OpId id) const
    {
        const Op& op = m_program.ops[id];
        std::vector<Attribute> changes = op.changes;
        if (const auto end = m_ends.find(id); end != m_ends.end()) {
            changes.push_back({.name = "name", .items = {std::string(end->second.name)}});
            if (op.type == "data" && m_newTypes.contains(op.outputs.front().variable)) {
                changes.push_back({.name = "shape", .isList = true});
                for (const Dimension& dimension :
                     m_program.variables[op.outputs.front().variable].type.shape.value_or(Shape())) {
                    changes.back().items.emplace_back(dimension.size);
                }
            }
            if (op.kind == OpKind::Fetch || (op.type == "feed" && !op.source.empty())) {
                changes.push_back({.name = "col", .items = {static_cast<std::int64_t>(end->second.column)}});
            }
        }
        if (!changes.empty() && !op.source.empty()) {
            const std::vector<Attribute> old = format().decodeAttributes(op);
            std::erase_if(changes, [&](const Attribute& change) { return std::ranges::count(old, change) > 0; });
        }
        return changes;
    }

    std::string opText(OpId id)
    {
        const Op& op = m_program.ops[id];
        const auto operands = collect(op.inputs, [&](const Input& input) { return idOf(input.variable); });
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
        const bool hasItsResults =
            oldResultIds == resultIds &&
            std::ranges::none_of(results, [this](VariableId result) { return m_newTypes.contains(result); });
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
        if (oldResultIds.size() != resultIds.size() && !members.get("OA").empty()) {
            members.set("OA", keepItems(members.get("OA"), oldResultIds, resultIds));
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
    /// The JSON of the types that are not their record's.
    std::unordered_map<VariableId, std::string> m_newTypes;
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
