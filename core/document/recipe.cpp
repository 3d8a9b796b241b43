#include "core/document/recipe.h"

#include "core/analysis/matching/anchors.h"
#include "core/base/positions.h"
#include "core/base/text.h"
#include "core/convert/converter.h"
#include "core/document/draft.h"
#include "core/rewrite/attribute_edits.h"
#include "core/tensor/refusal.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <map>
#include <set>

namespace shears {
namespace {

using Json = nlohmann::ordered_json;

constexpr const char* versionKey = "shears_recipe";
constexpr int version = 1;
constexpr std::uint64_t largestRecipe = 64'000'000;

/// Calls `visit` with the key and the member of each part of an anchor.
template <typename AnyAnchor, typename Visit>
void forEachPart(AnyAnchor& anchor, const Visit& visit)
{
    visit("name", anchor.name);
    visit("type", anchor.type);
    visit("result", anchor.result);
    visit("program", anchor.program);
    visit("index", anchor.index);
    visit("reader", anchor.reader);
    visit("route", anchor.route);
    visit("above", anchor.above);
    visit("below", anchor.below);
    visit("unique", anchor.unique);
    visit("among", anchor.among);
    visit("depth", anchor.depth);
    visit("height", anchor.height);
    visit("spacing", anchor.spacing);
    visit("shape", anchor.shape);
    visit("peers", anchor.peers);
    visit("arms", anchor.arms);
}

std::string oneLine(const Json& json)
{
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

class Writer {
public:
    explicit Writer(const Document& document)
        : m_program(document.opened().program()), m_names(document.opened().names()), m_anchors(m_program)
    {
    }

    std::string write(const Request& request, const Edits& edits)
    {
        addRequest(request);
        addEdits(edits);
        m_recipe["anchors"] = std::move(m_described);
        // Each entry gets one line, which is easier to read than the line for each number that the library would write.
        std::string text;
        for (const auto& [key, value] : m_recipe.items()) {
            text += fmt::format("{}\n  {}: {}", text.empty() ? "{" : ",", oneLine(key),
                                value.is_array() ? "[" : oneLine(value));
            for (std::size_t i = 0; value.is_array() && i < value.size(); ++i) {
                text += fmt::format("{}\n    {}", i > 0 ? "," : "", oneLine(value[i]));
            }
            text += value.is_array() ? "\n  ]" : "";
        }
        return text + "\n}\n";
    }

private:
    template <typename Id>
    std::string described(Id id, const char* kind, std::string name)
    {
        if (m_seen.emplace(kind, name).second) {
            Json entry{{kind, name}};
            const Anchor anchor = m_anchors.of(id);
            forEachPart(anchor, [&entry]<typename Part>(const char* key, const Part& part) {
                if (part != Part()) {
                    entry[key] = part;
                }
            });
            m_described.push_back(std::move(entry));
        }
        return name;
    }

    std::string nameOf(ValueId value) { return described(value, "var", m_names.spell(value, Purpose::Target)); }
    std::string nameOf(OpId op) { return described(op, "op", placeOf(m_program, op)); }

    void addFlag(const char* key, bool isSet)
    {
        if (isSet) {
            m_recipe[key] = true;
        }
    }

    void addRequest(const Request& request)
    {
        for (const auto& [key, picks] : {std::pair("feeds", &request.feeds), std::pair("targets", &request.targets)}) {
            for (const Pick& pick : *picks) {
                Json entry{{"var", nameOf(pick.value)}};
                if (pick.dtype != DType::Unknown) {
                    entry["dtype"] = shears::nameOf(pick.dtype);
                }
                if (pick.shape) {
                    entry["shape"] = shapeArgument(*pick.shape);
                }
                if (pick.op && request.rules == Rules::Paddle) {
                    entry["op"] = nameOf(pick.op);
                }
                m_recipe[key].push_back(std::move(entry));
            }
        }
        for (const OpId op : request.targetOps) {
            m_recipe["target_ops"].push_back(nameOf(op));
        }
        addFlag("keep_outputs", request.keepOutputs);
        addFlag("for_inference", request.forInference);
        addFlag("paddle_rules", request.rules == Rules::Paddle);
    }

    void addEdits(const Edits& edits)
    {
        for (const auto& [input, shape] : edits.shapes) {
            m_recipe["shapes"].push_back({{"var", nameOf(input)}, {"shape", shapeArgument(shape)}});
        }
        for (const auto& [variable, name] : edits.names) {
            const std::span<const ValueId> values = m_names.valuesOf(variable);
            const bool isGiven =
                m_program.values[values.front()].origin == Origin::Input || m_program.variables[variable].isWeight;
            m_recipe["renames"].push_back({{"var", nameOf(isGiven ? values.front() : values.back())}, {"to", name}});
        }
        for (const auto& [position, name] : edits.outputNames) {
            m_recipe["output_renames"].push_back({{"output", m_program.outputs[position].name}, {"to", name}});
        }
        for (const auto& [place, attribute] : edits.attributes) {
            m_recipe["attributes"].push_back({{"op", nameOf(place.first)},
                                              {"attribute", attribute.name},
                                              {"value", Json::parse(jsonOf(attribute))}});
        }
        for (const auto& [value, literal] : edits.constants) {
            m_recipe["constants"].push_back({{"var", nameOf(value)}, {"value", literal.text}});
        }
        for (const OpId op : edits.bypassed) {
            m_recipe["bypass"].push_back(nameOf(op));
        }
        for (const auto& [key, entry] : edits.metadata) {
            m_recipe["metadata"].push_back({{"key", key}, {"text", entry.text}});
        }
        for (const auto& [key, order] :
             {std::pair("input_order", &edits.inputOrder), std::pair("output_order", &edits.outputOrder)}) {
            for (const ValueId value : *order) {
                m_recipe[key].push_back(nameOf(value));
            }
        }
        addFlag("fold_shapes", edits.foldsShapes);
        addFlag("simplify", edits.simplifies);
        addFlag("drop_quantisation", edits.dropsQuantisation);
        addFlag("to_legacy", edits.format == "legacy");
        addFlag("to_onnx", edits.format == "onnx");
        if (edits.opset != 0) {
            m_recipe["opset"] = edits.opset;
        }
        if (!edits.adaptsTo.empty()) {
            m_recipe["adapt"] = edits.adaptsTo;
        }
    }

    const Program& m_program;
    const Names& m_names;
    Anchors m_anchors;
    Json m_recipe{{versionKey, version}};
    Json m_described = Json::array();
    std::set<std::pair<std::string_view, std::string>> m_seen;
};

/// Throws a Refusal, or one of the JSON library's errors, if the recipe cannot be applied. A lenient reader skips the
/// entries that it cannot find instead, with a warning.
class Reader {
public:
    Reader(const Document& opened, bool isLenient, Diagnostics& warnings)
        : m_program(opened.program()),
          m_names(opened.names()),
          m_anchors(m_program),
          m_isLenient(isLenient),
          m_warnings(warnings),
          m_outputs(positionsBy(m_program.outputs, &Endpoint::name))
    {
    }

    Recipe read(const Json& json)
    {
        require(json.is_object() && json.contains(versionKey), "it is not a recipe of Shears");
        require(json.at(versionKey) == version, "it has version {} of the format, and this Shears reads version {}",
                printable(oneLine(json.at(versionKey))), version);
        for (const Json& entry : json.value("anchors", Json::array())) {
            const char* kind = entry.contains("op") ? "op" : "var";
            forEachPart(m_described[{kind, entry.at(kind)}], [&entry]<typename Part>(const char* key, Part& part) {
                // The library would convert it to an integer without a look at its range.
                require(!entry.contains(key) || !entry.at(key).is_number_float(), "an entry has the wrong form ({})",
                        key);
                part = entry.value(key, Part());
            });
        }
        for (const auto& [key, value] : json.items()) {
            if (bool* flag = flagNamed(key)) {
                *flag = value.get<bool>();
            } else if (key == "opset") {
                require(value.is_number_integer() && value >= firstOpset && value <= lastOpset,
                        "an entry has the wrong form ({})", key);
                m_recipe.edits.opset = value.get<int>();
            } else if (key == "adapt") {
                m_recipe.edits.adaptsTo = value.get<std::string>();
            } else if (key != versionKey && key != "anchors") {
                require(value.is_array(), "its entry {} is unknown, or is not a list", quote(key));
                std::ranges::for_each(value, [this, &name = key](const Json& entry) { addOrSkip(name, entry); });
            }
        }
        m_recipe.request.rules = m_hasPaddlesRules ? Rules::Paddle : Rules::Safe;
        m_recipe.edits.format = m_isToOnnx ? "onnx" : m_isToLegacy ? "legacy" : "";
        if (!m_moved.empty()) {
            m_warnings.push_back(diagnostic({"found-by-structure"},
                                            "Names have shifted, so these were found by structure: {}.",
                                            listed(m_moved, 8)));
        }
        return std::move(m_recipe);
    }

private:
    template <typename T>
    static T orRefuse(Result<T> result)
    {
        require(result.has_value(), "{}", result ? "" : result.error().message);
        return std::move(*result);
    }

    bool* flagNamed(std::string_view key)
    {
        const std::map<std::string_view, bool*> flags{{"keep_outputs", &m_recipe.request.keepOutputs},
                                                      {"for_inference", &m_recipe.request.forInference},
                                                      {"paddle_rules", &m_hasPaddlesRules},
                                                      {"fold_shapes", &m_recipe.edits.foldsShapes},
                                                      {"simplify", &m_recipe.edits.simplifies},
                                                      {"drop_quantisation", &m_recipe.edits.dropsQuantisation},
                                                      {"to_legacy", &m_isToLegacy},
                                                      {"to_onnx", &m_isToOnnx}};
        return flags.contains(key) ? flags.at(key) : nullptr;
    }

    void noteMove(const std::string& old, const std::string& now)
    {
        if (m_noted.emplace(old, now).second) {
            m_moved.push_back(say("{} is now {}", quote(old), quote(now)));
        }
    }

    /// A name that was written by hand has no anchor, and means what it does on the command line.
    ValueId valueOf(const std::string& name, Purpose purpose)
    {
        const auto anchor = m_described.find({"var", name});
        if (anchor == m_described.end()) {
            return orRefuse(m_names.findValue(name, purpose, m_warnings));
        }
        const auto sought = m_anchors.findValue(anchor->second);
        if (!sought && m_isLenient) {
            // The user is at the window, and can see what the name now stands for. An id is no more than a position.
            const auto named = m_names.findValue(name, purpose, m_warnings);
            require(named && !m_program.variableOf(*named).name.empty(), "the file no longer has {}", quote(name));
            m_warnings.push_back(diagnostic(
                {"found-by-name"}, "{} is computed in another way now, and was taken by its name.", quote(name)));
            return *named;
        }
        const Found<ValueId> found = orRefuse(sought);
        if (!found.isByName) {
            noteMove(name, m_names.spell(found.id, purpose));
        }
        return found.id;
    }

    OpId opOf(const std::string& name)
    {
        const auto anchor = m_described.find({"op", name});
        if (anchor == m_described.end()) {
            return orRefuse(m_names.findOp(name));
        }
        const Found<OpId> found = orRefuse(m_anchors.findOp(anchor->second));
        if (!found.isByName) {
            noteMove(name, placeOf(m_program, found.id));
        }
        return found.id;
    }

    static Shape shapeOf(const std::string& text)
    {
        const std::optional<Shape> shape = parseShape(text);
        require(shape.has_value(), "{} is not a shape such as 1,3,-1,-1", quote(text));
        return *shape;
    }

    void addOrSkip(const std::string& key, const Json& entry)
    {
        if (const Status added = unlessRefused([&] { add(key, entry); }); !added) {
            require(m_isLenient, "{}", added.error().message);
            m_warnings.push_back(
                diagnostic({"cut-part-lost"}, "A part of the cut is lost: {}.", added.error().message));
        }
    }

    Pick pickOf(const Json& entry, Purpose purpose)
    {
        const ValueId value = valueOf(entry.at("var"), purpose);
        const std::string dtype = entry.value("dtype", "");
        require(dtype.empty() || dtypeNamed(dtype) != DType::Unknown, "{} is not a type", quote(dtype));
        return {value, m_names.spell(value, purpose), entry.contains("op") ? opOf(entry.at("op")) : OpId(),
                dtypeNamed(dtype), entry.contains("shape") ? std::optional(shapeOf(entry.at("shape"))) : std::nullopt};
    }

    void add(const std::string& key, const Json& entry)
    {
        Edits& edits = m_recipe.edits;
        if (key == "feeds") {
            m_recipe.request.feeds.push_back(pickOf(entry, Purpose::Feed));
        } else if (key == "targets") {
            m_recipe.request.targets.push_back(pickOf(entry, Purpose::Target));
        } else if (key == "target_ops") {
            m_recipe.request.targetOps.push_back(opOf(entry));
        } else if (key == "shapes") {
            const ValueId input = valueOf(entry.at("var"), Purpose::Feed);
            edits.shapes[input] = shapeOf(entry.at("shape"));
        } else if (key == "renames") {
            setName(m_program, edits, valueOf(entry.at("var"), Purpose::Target), entry.at("to"));
        } else if (key == "output_renames") {
            const std::string old = entry.at("output");
            const auto output = m_outputs.find(old);
            require(output != m_outputs.end(), "the model has no output {}", quote(old));
            setName(m_program, edits, m_program.outputs[output->second].value, entry.at("to"), output->second);
        } else if (key == "attributes") {
            const OpId op = opOf(entry.at("op"));
            const std::string name = entry.at("attribute");
            const Attribute attribute = orRefuse(parseAttribute(m_program, op, name, oneLine(entry.at("value"))));
            edits.attributes[{op, name}] = attribute;
        } else if (key == "constants") {
            const ValueId value = valueOf(entry.at("var"), Purpose::Feed);
            const Json& given = entry.at("value");
            edits.constants[value] =
                orRefuse(parseLiteral(m_program, value, given.is_string() ? given.get<std::string>() : oneLine(given)));
        } else if (key == "bypass") {
            edits.bypassed.insert(opOf(entry));
        } else if (key == "metadata") {
            edits.metadata[entry.at("key")] = {entry.at("text")};
        } else if (key == "input_order") {
            edits.inputOrder.push_back(valueOf(entry, Purpose::Feed));
        } else {
            require(key == "output_order", "its entry {} is unknown", quote(key));
            edits.outputOrder.push_back(valueOf(entry, Purpose::Target));
        }
    }

    const Program& m_program;
    const Names& m_names;
    Anchors m_anchors;
    bool m_isLenient;
    Diagnostics& m_warnings;
    Positions<std::string_view> m_outputs;
    std::map<std::pair<std::string, std::string>, Anchor> m_described;
    Recipe m_recipe;
    bool m_hasPaddlesRules = false;
    bool m_isToLegacy = false;
    bool m_isToOnnx = false;
    std::vector<std::string> m_moved;
    std::set<std::pair<std::string, std::string>> m_noted;
};

/// Refuses deep nesting and large objects before they are parsed, because the library copies nested values recursively,
/// and searches all keys of an object for each new one.
void checkOutline(std::string_view text)
{
    constexpr int deepest = 8;
    constexpr int mostKeys = 100;
    std::array<int, deepest + 2> keys{};
    const auto check = [&keys](int depth, Json::parse_event_t event, Json& /*parsed*/) {
        const auto level = static_cast<std::size_t>(depth);
        require(depth <= deepest && (event != Json::parse_event_t::key || ++keys[level] <= mostKeys),
                "it is not a recipe of Shears");
        keys[level + 1] = 0;
        return false;
    };
    std::ignore = Json::parse(text, check, true, true);
}

Result<Recipe> parseRecipe(const Document& opened, std::string_view text, bool isLenient, Diagnostics& warnings)
{
    try {
        return unlessRefused([&] {
            require(text.size() <= largestRecipe, "a recipe may have {} at most", byteSize(largestRecipe));
            require(kindOfContent(text.substr(0, 64)) != FileKind::WideText, "it is UTF-16 text; save it as UTF-8");
            checkOutline(text);
            return Reader(opened, isLenient, warnings).read(Json::parse(text, nullptr, true, true));
        });
    } catch (const Json::parse_error& error) {
        const std::string_view before = text.substr(0, error.byte);
        return fail("it is not valid JSON, on line {}", 1 + std::ranges::count(before, '\n'));
    } catch (const Json::exception& error) {
        const std::string_view cause = error.what();
        return fail("an entry has the wrong form ({})", printable(cause.substr(cause.find(']') + 2)));
    }
}

} // namespace

std::string recipeText(const Document& document, const Request& request)
{
    return Writer(document).write(request, document.edits());
}

Result<Recipe> loadRecipe(const Document& document, const Path& file, Diagnostics& warnings)
{
    const auto text = readFile(file, largestRecipe + 1);
    SHEARS_TRY(text);
    return parseRecipe(document.opened(), *text, false, warnings).map_error([&](const Error& cause) {
        return Error{say("Cannot apply the recipe {} to {}: {}.", quotePath(file),
                         quotePath(document.model().programFile), cause.message)};
    });
}

Result<Recipe> carriedOver(const Document& from, const Request& request, const Document& to, Diagnostics& warnings)
{
    return parseRecipe(to, recipeText(from, request), true, warnings).map_error([&to](const Error& cause) {
        return to.inFile(cause);
    });
}

} // namespace shears
