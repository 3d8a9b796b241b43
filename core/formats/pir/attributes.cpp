#include "core/formats/pir/attributes.h"

#include "core/formats/pir/json_text.h"
#include "core/formats/pir/pir_format.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <limits>
#include <map>

namespace shears::pir {
namespace {

using simdjson::SUCCESS;
using simdjson::dom::element;

Scalar plainScalar(element value)
{
    if (value.is_bool()) {
        return value.get_bool().value();
    }
    if (value.is_int64()) {
        return value.get_int64().value();
    }
    if (value.is_number()) {
        return value.get_double().value();
    }
    return value.is_string() ? std::string(value.get_string().value()) : simdjson::minify(value);
}

/// Takes an object with a kind and a payload.
Scalar typedScalar(element attribute)
{
    std::string_view text;
    if (attribute["VD"].get(text) == SUCCESS) {
        constexpr double infinity = std::numeric_limits<double>::infinity();
        if (text.ends_with("INF")) {
            return text.starts_with('-') ? -infinity : infinity;
        }
        return std::numeric_limits<double>::quiet_NaN();
    }
    element payload;
    if (attribute["D"].get(payload) != SUCCESS || attribute["#"].get(text) != SUCCESS) {
        return std::string("none");
    }
    if (text == "0.a_f32" && payload.is_number()) {
        return static_cast<float>(payload.get_double().value());
    }
    return plainScalar(payload);
}

Attribute decode(std::string_view name, element attribute)
{
    Attribute decoded{.name = std::string(name)};
    simdjson::dom::array items;
    if (attribute["D"].get(items) == SUCCESS) {
        decoded.isList = true;
        for (const element item : items) {
            decoded.items.push_back(item.is_object() ? typedScalar(item) : plainScalar(item));
        }
        return decoded;
    }
    decoded.kind = attribute["D"].is_object() ? Attribute::Kind::Unknown : Attribute::Kind::Plain;
    decoded.items.push_back(typedScalar(attribute));
    return decoded;
}

void appendEntries(simdjson::simdjson_result<element> list, std::vector<Attribute>& attributes)
{
    simdjson::dom::array entries;
    if (list.get(entries) != SUCCESS) {
        return;
    }
    for (const element entry : entries) {
        std::string_view name;
        element attribute;
        if (entry["N"].get(name) == SUCCESS && entry["AT"].get(attribute) == SUCCESS) {
            attributes.push_back(decode(name, attribute));
        }
    }
}

simdjson::simdjson_result<element> parse(simdjson::dom::parser& parser, std::string_view json)
{
    // It copies the text, which must not be a null pointer.
    return parser.parse(json.empty() ? "" : json.data(), json.size());
}

std::string typedJson(const JsonObject& like, const std::string& payload)
{
    return fmt::format(R"({{"#":{},"D":{}}})", like.get("#"), payload);
}

/// The items of a list state their kind if those of the `old` payload do.
std::string payloadOf(const Attribute& attribute, std::string_view old = {})
{
    if (!attribute.isList) {
        return jsonOf(attribute.items.front());
    }
    const std::vector<std::string> oldItems = jsonElements(old);
    const bool areTyped = !oldItems.empty() && oldItems.front().starts_with('{');
    return jsonArray(collect(attribute.items, [&](const Scalar& item) {
        return areTyped ? typedJson(JsonObject(oldItems.front()), jsonOf(item)) : jsonOf(item);
    }));
}

} // namespace

std::optional<ItemType> PirFormat::itemTypeOf(const Op& op, std::string_view attribute) const
{
    using enum ItemType;
    static const std::map<std::string_view, ItemType> types{
        {"0.a_bool", Bool},   {"0.a_i32", Int32},   {"0.a_i64", Int64}, {"0.a_index", Int64},
        {"0.a_f32", Float32}, {"0.a_f64", Float64}, {"0.a_str", Text},  {"1.a_intarray", Int64}};
    simdjson::dom::parser parser;
    simdjson::dom::array entries;
    if (parse(parser, op.source)["A"].get(entries) != SUCCESS) {
        return std::nullopt;
    }
    for (const element entry : entries) {
        std::string_view text;
        if (entry["N"].get(text) != SUCCESS || text != attribute || entry["AT"]["#"].get(text) != SUCCESS) {
            continue;
        }
        // Only its items say what an array holds.
        const bool hasKind = text != "0.a_array" || entry["AT"]["D"].at(0)["#"].get(text) == SUCCESS;
        return hasKind && types.contains(text) ? std::optional(types.at(text)) : std::nullopt;
    }
    return std::nullopt;
}

/// Paddle 3 writes every attribute that an op has, so it could only be one that a later version has added.
std::optional<std::pair<ItemType, bool>> PirFormat::possibleAttribute(const Op& /*op*/, std::string_view /*name*/) const
{
    return std::nullopt;
}

std::vector<Attribute> decodeEntries(std::string_view json)
{
    std::vector<Attribute> attributes;
    simdjson::dom::parser parser;
    appendEntries(parse(parser, json), attributes);
    return attributes;
}

std::vector<Attribute> PirFormat::decodeAttributes(const Op& op) const
{
    std::vector<Attribute> attributes;
    simdjson::dom::parser parser;
    const auto record = parse(parser, op.source);
    // A parameter op lists its four attributes by position.
    constexpr std::array parameterAttributes{"is_distributed", "is_parameter", "need_clip", "parameter_name"};
    for (std::size_t i = 0; op.type == "parameter" && i < parameterAttributes.size(); ++i) {
        element value;
        if (record["A"].at(i).get(value) == SUCCESS && !value.is_object()) {
            attributes.push_back({.name = parameterAttributes[i], .items = {plainScalar(value)}});
        }
    }
    for (const char* key : {"A", "DA", "QA"}) {
        appendEntries(record[key], attributes);
    }
    return attributes;
}

std::string jsonOf(const Scalar& item)
{
    if (const auto* text = std::get_if<std::string>(&item)) {
        return jsonString(*text);
    }
    const std::string number = valueText({.items = {item}});
    const bool isReal = std::holds_alternative<float>(item) || std::holds_alternative<double>(item);
    return isReal && number.find_first_of(".e") == std::string::npos ? number + ".0" : number;
}

std::string encodeEntry(std::string_view name, std::string_view kind, std::string_view value)
{
    return fmt::format(R"({{"AT":{{"#":"{}","D":{}}},"N":{}}})", kind, value, jsonString(name));
}

std::string encodeOp(std::string_view type, const std::vector<std::string>& entries)
{
    const auto flag = [](const char* name) { return encodeEntry(name, "0.a_array", R"([{"#":"0.a_bool","D":true}])"); };
    return fmt::format(R"({{"#":"1.{}","A":{},"I":[],"O":[],"OA":[{}{}]}})", type, jsonArray(entries),
                       type == "fetch" ? flag("persistable") + "," : "", flag("stop_gradient"));
}

std::string withAttribute(std::string_view entries, const Attribute& attribute)
{
    std::vector<std::string> list = jsonElements(entries);
    for (std::string& entry : list) {
        JsonObject members(entry);
        if (members.get("N") == jsonString(attribute.name) && !members.get("AT").empty()) {
            const JsonObject old(members.get("AT"));
            entry = members.set("AT", typedJson(old, payloadOf(attribute, old.get("D")))).text();
            return jsonArray(list);
        }
    }
    // These are in the order of Scalar's alternatives. The only list that is ever added is the shape of an input.
    constexpr std::array kinds{"0.a_bool", "0.a_i32", "0.a_f32", "0.a_f64", "0.a_str"};
    const char* kind = attribute.isList ? "1.a_intarray" : kinds[attribute.items.front().index()];
    list.push_back(encodeEntry(attribute.name, kind, payloadOf(attribute)));
    return jsonArray(list);
}

} // namespace shears::pir
