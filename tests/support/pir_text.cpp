#include "core/formats/pir/attributes.h"
#include "core/formats/pir/json_text.h"
#include "core/formats/pir/types.h"
#include "core/ops/definition.h"
#include "tests/support/sketch.h"

#include <fmt/format.h>

#include <set>

namespace shears::test {
namespace {

using pir::encodeEntry;
using pir::jsonArray;
using pir::jsonString;
using Texts = std::vector<std::string>;
/// The id that each name stands for at some point; 0 before its first write.
using Bindings = std::map<std::string, std::int64_t>;

std::string typeText(const Type& type)
{
    if (type.kind == TypeKind::Array) {
        return R"({"#":"1.t_dense_tensor_array","D":[{"#":"0.t_f32"},[],"NCHW"]})";
    }
    return type.kind == TypeKind::List ? R"({"#":"0.t_vec","D":[]})" : pir::withType({}, type);
}

std::string attributeText(const std::string& name, const std::string& value)
{
    std::string_view kind = value.find('.') == std::string::npos ? "0.a_i32" : "0.a_f32";
    if (value == "true" || value == "false") {
        kind = "0.a_bool";
    } else if (value.starts_with('"')) {
        kind = "0.a_str";
    } else if (value.starts_with('[')) {
        kind = "1.a_intarray";
    }
    return encodeEntry(name, kind, value);
}

std::string typeName(const std::string& type)
{
    const bool isInPlace = type.ends_with('_');
    const std::string_view known = lookUp(type).pir;
    const std::string name = known.empty() ? type : std::string(known) + (isInPlace ? "_" : "");
    if (name == "yield") {
        return "2.yield";
    }
    return (name == "combine" || name == "shadow_output" ? "0." : "1.") + name;
}

void collectWrites(const std::vector<Statement>& block, std::set<std::string>& names)
{
    for (const Statement& statement : block) {
        for (const Port& result : statement.results) {
            names.insert(result.name);
        }
        for (const std::vector<Statement>& inner : statement.blocks) {
            collectWrites(inner, names);
        }
    }
}

class Speller {
public:
    explicit Speller(const Sketch& sketch) : m_sketch(sketch) {}

    std::string region(const std::vector<Statement>& statements, Bindings& ids, const Texts& arguments = {})
    {
        const int number = m_regions++;
        Texts ops;
        for (const Statement& statement : statements) {
            addStatement(statement, ids, ops);
        }
        return fmt::format(R"({{"#":"region_{0}","blocks":[{{"#":"block_{0}","args":{1},"ops":{2}}}]}})", number,
                           jsonArray(arguments), jsonArray(ops));
    }

private:
    std::string define(const std::string& name, Bindings& ids)
    {
        ids[name] = ++m_lastResult;
        return fmt::format(R"({{"%":{},"TT":{}}})", ids[name], typeText(m_sketch.typeOf(name)));
    }

    /// The names in `carried` become the arguments of the op's blocks.
    std::string opText(const Statement& op, Bindings& ids, const std::vector<Port>& carried = {})
    {
        const Bindings before = ids;
        Texts attributes;
        Texts operands;
        Texts results;
        Texts regions;
        for (const auto& [name, value] : op.attributes) {
            attributes.push_back(attributeText(name, value));
        }
        for (const Port& operand : op.operands) {
            operands.push_back(fmt::format(R"({{"%":{}}})", before.at(operand.name)));
        }
        for (const Port& result : op.results) {
            results.push_back(define(result.name, ids));
        }
        for (const std::vector<Statement>& block : op.blocks) {
            Bindings inner = before;
            Texts arguments;
            for (const Port& port : carried) {
                inner[port.name] = --m_lastArgument;
                arguments.push_back(
                    fmt::format(R"({{"#":{},"TT":{}}})", m_lastArgument, typeText(m_sketch.typeOf(port.name))));
            }
            regions.push_back(region(block, inner, arguments));
        }
        const Texts flags(results.size(), R"({"#":"0.a_bool","D":false})");
        return fmt::format(R"({{"#":"{}","A":{},"I":{},"O":{},"OA":[{}]{}}})", typeName(op.type), jsonArray(attributes),
                           jsonArray(operands), jsonArray(results),
                           encodeEntry("stop_gradient", "0.a_array", jsonArray(flags)),
                           regions.empty() ? "" : R"(,"regions":)" + jsonArray(regions));
    }

    /// The outer names that the blocks write become the results, in alphabetical order.
    std::string controlText(Statement op, Bindings& ids)
    {
        const bool isLoop = op.type == "while";
        std::set<std::string> written;
        collectWrites({op}, written);
        for (const std::string& name : written) {
            if (ids.contains(name)) {
                op.results.push_back({.name = name});
            }
        }
        if (isLoop) {
            op.operands.insert(op.operands.end(), op.results.begin(), op.results.end());
        }
        op.blocks.resize(isLoop ? 1 : 2);
        for (std::vector<Statement>& block : op.blocks) {
            block.push_back({.type = "yield", .operands = isLoop ? op.operands : op.results});
        }
        return opText(op, ids, isLoop ? op.results : std::vector<Port>());
    }

    void addDeclaration(const std::string& keyword, const Port& port, Bindings& ids, Texts& ops)
    {
        if (keyword == "var") {
            ids[port.name] = 0;
        } else if (keyword == "input") {
            ops.push_back(opText({"data", {}, {port}, {{"name", jsonString(port.name)}}}, ids));
        } else {
            ops.push_back(fmt::format(R"({{"#":"p","A":[0,1,1,{}],"DA":[],"O":{},"OA":[1,0,1],"QA":[]}})",
                                      jsonString(port.name), define(port.name, ids)));
        }
    }

    void addStatement(const Statement& statement, Bindings& ids, Texts& ops)
    {
        const std::string& type = statement.type;
        if (type == "input" || type == "weight" || type == "var") {
            for (const Port& port : statement.results) {
                addDeclaration(type, port, ids, ops);
            }
        } else if (type == "output") {
            for (const Port& port : statement.operands) {
                Bindings unchanged = ids;
                const std::string column = std::to_string(m_fetches++);
                ops.push_back(
                    opText({"fetch", {port}, {port}, {{"name", jsonString(port.name)}, {"col", column}}}, unchanged));
            }
        } else if (type == "while" || type == "if") {
            ops.push_back(controlText(statement, ids));
        } else {
            ops.push_back(opText(statement, ids));
        }
    }

    const Sketch& m_sketch;
    std::int64_t m_lastResult = 0;
    std::int64_t m_lastArgument = 0;
    int m_regions = 0;
    int m_fetches = 0;
};

} // namespace

std::string pirText(const Sketch& sketch, std::map<std::string, std::int64_t>& ids)
{
    return fmt::format(R"({{"base_code":{{"magic":"pir","trainable":true,"version":4}},"program":{{"regions":[{}]}}}})",
                       Speller(sketch).region(sketch.statements, ids));
}

} // namespace shears::test
