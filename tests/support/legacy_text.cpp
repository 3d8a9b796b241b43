#include "core/ops/definition.h"
#include "tests/support/sketch.h"

#include <fmt/format.h>

#include <deque>
#include <set>

namespace shears::test {
namespace {

std::string typeText(const Type& type)
{
    static const std::map<DType, std::string> codes{{DType::Float32, "FP32"}, {DType::Float64, "FP64"},
                                                    {DType::Int32, "INT32"},  {DType::Int64, "INT64"},
                                                    {DType::Float16, "FP16"}, {DType::Bool, "BOOL"}};
    if (type.dtype == DType::Unknown) {
        return "type: LOD_TENSOR";
    }
    return fmt::format("type: {} {{ tensor {{ data_type: {} dims: [{}] }} }}",
                       type.kind == TypeKind::Array ? "LOD_TENSOR_ARRAY tensor_array" : "LOD_TENSOR lod_tensor",
                       codes.at(type.dtype), sizesArgument(*type.shape));
}

std::string attributeText(const std::string& name, const std::string& value)
{
    std::string typed = "INT i: " + value;
    if (name == "sub_block") {
        typed = "BLOCK block_idx: " + value;
    } else if (value == "true" || value == "false") {
        typed = "BOOLEAN b: " + value;
    } else if (value.starts_with('"')) {
        typed = "STRING s: " + value;
    } else if (value.starts_with('[')) {
        typed = (value.starts_with("[\"") ? "STRINGS strings: " : "INTS ints: ") + value;
    } else if (value.starts_with('@')) {
        typed = fmt::format(R"(VAR var_name: "{}")", value.substr(1));
    } else if (value.find('.') != std::string::npos) {
        typed = "FLOAT f: " + value;
    }
    return fmt::format(R"( attrs {{ name: "{}" type: {} }})", name, typed);
}

std::string slotsText(std::string_view field, const std::vector<Port>& ports, const std::string& usualSlot)
{
    std::map<std::string, std::string> bySlot;
    for (const Port& port : ports) {
        bySlot[port.slot.empty() ? usualSlot : port.slot] += fmt::format(R"( arguments: "{}")", port.name);
    }
    std::string text;
    for (const auto& [slot, arguments] : bySlot) {
        text += fmt::format(R"( {} {{ parameter: "{}"{} }})", field, slot, arguments);
    }
    return text;
}

class Speller {
public:
    explicit Speller(const Sketch& sketch) : m_sketch(sketch) {}

    std::string spell()
    {
        addBlock(m_sketch.statements, -1);
        std::string text;
        for (std::size_t i = 0; i < m_blocks.size(); ++i) {
            text += fmt::format("blocks {{\n  idx: {}\n  parent_idx: {}\n{}{}}}\n", i, m_blocks[i].parent,
                                m_blocks[i].variables, m_blocks[i].ops);
        }
        return text + "version { version: 2006002 }\n";
    }

private:
    struct Block {
        int parent;
        std::string variables;
        std::string ops;
        std::set<std::string> declared;
        std::set<std::string> outerReads;
        std::set<std::string> outerWrites;
    };

    void declare(int block, const std::string& name, const std::string& type, bool isPersistent = false)
    {
        if (m_blocks[block].declared.insert(name).second) {
            m_blocks[block].variables += fmt::format("  vars {{ name: \"{}\" type {{ {} }}{} }}\n", name, type,
                                                     isPersistent ? " persistable: true" : "");
        }
    }

    void use(int block, const std::string& name, std::set<std::string> Block::* outerUse)
    {
        int home = block;
        while (home >= 0 && !m_blocks[home].declared.contains(name)) {
            home = m_blocks[home].parent;
        }
        if (home < 0) {
            declare(block, name, typeText(m_sketch.typeOf(name)));
            return;
        }
        for (; block != home; block = m_blocks[block].parent) {
            (m_blocks[block].*outerUse).insert(name);
        }
    }

    void addOp(int block, const Statement& op)
    {
        for (const Port& operand : op.operands) {
            use(block, operand.name, &Block::outerReads);
        }
        for (const Port& result : op.results) {
            use(block, result.name, &Block::outerWrites);
        }
        const std::string_view type = std::string_view(op.type).substr(0, op.type.find_last_not_of('_') + 1);
        const OpDefinition& entry = lookUp(type);
        std::string text =
            slotsText("inputs", op.operands, "X") +
            slotsText("outputs", op.results,
                      entry.has(Trait::Convolves) ? "Output" : (entry.legacy == "batch_norm" ? "Y" : "Out"));
        text += fmt::format(R"( type: "{}")", entry.legacy.empty() ? type : entry.legacy);
        for (const auto& [name, value] : op.attributes) {
            text += attributeText(name, value);
        }
        for (const std::vector<Statement>& inner : op.blocks) {
            text += attributeText("sub_block", std::to_string(addBlock(inner, block)));
        }
        m_blocks[block].ops += fmt::format("  ops {{{} }}\n", text);
    }

    void addControl(int block, bool isLoop, const std::string& condition, const std::vector<Statement>& body)
    {
        const int inner = addBlock(body, block);
        const std::string scopes = fmt::format("scopes_{}", inner);
        declare(block, scopes, "type: STEP_SCOPES");
        Statement op{.type = isLoop ? "while" : "conditional_block",
                     .operands = {{isLoop ? "Condition" : "Cond", condition}},
                     .results = {{isLoop ? "StepScopes" : "Scope", scopes}},
                     .attributes = {{"sub_block", std::to_string(inner)}}};
        if (!isLoop) {
            op.attributes.emplace_back("is_scalar_condition", "true");
        }
        for (const std::string& name : m_blocks[inner].outerReads) {
            op.operands.push_back({isLoop ? "X" : "Input", name});
        }
        for (const std::string& name : m_blocks[inner].outerWrites) {
            op.results.push_back({"Out", name});
        }
        addOp(block, op);
    }

    void addDeclarations(int block, const Statement& statement)
    {
        for (const Port& port : statement.results) {
            declare(block, port.name, typeText(m_sketch.typeOf(port.name)), statement.type == "weight");
            if (statement.type == "input") {
                declare(block, "feed", "type: FEED_MINIBATCH", true);
                addOp(block, {"feed", {{"", "feed"}}, {port}, {{"col", std::to_string(m_feeds++)}}});
            }
        }
    }

    void addStatement(int block, const Statement& statement)
    {
        const std::string& type = statement.type;
        if (type == "input" || type == "weight" || type == "var") {
            addDeclarations(block, statement);
        } else if (type == "output") {
            declare(block, "fetch", "type: FETCH_LIST", true);
            for (const Port& port : statement.operands) {
                addOp(block, {"fetch", {port}, {{"", "fetch"}}, {{"col", std::to_string(m_fetches++)}}});
            }
        } else if ((type == "while" || type == "if") && statement.results.empty()) {
            const std::string& condition = statement.operands.front().name;
            addControl(block, type == "while", condition, statement.blocks.front());
            if (statement.blocks.size() > 1) {
                addOp(block, {"logical_not", {{"", condition}}, {{"", "not_" + condition}}});
                addControl(block, false, "not_" + condition, statement.blocks.back());
            }
        } else {
            addOp(block, statement);
        }
    }

    int addBlock(const std::vector<Statement>& statements, int parent)
    {
        const auto block = static_cast<int>(m_blocks.size());
        m_blocks.push_back({parent});
        for (const Statement& statement : statements) {
            addStatement(block, statement);
        }
        return block;
    }

    const Sketch& m_sketch;
    std::deque<Block> m_blocks;
    int m_feeds = 0;
    int m_fetches = 0;
};

} // namespace

std::string legacyText(const Sketch& sketch)
{
    return Speller(sketch).spell();
}

} // namespace shears::test
