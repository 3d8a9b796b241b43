#include "core/formats/pir/attributes.h"

#include "core/formats/pir/json_text.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <array>
#include <limits>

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

simdjson::simdjson_result<element> parse(std::string_view json)
{
    thread_local simdjson::dom::parser parser;
    return parser.parse(json.data(), json.size());
}

} // namespace

std::vector<Attribute> decodeEntries(std::string_view json)
{
    std::vector<Attribute> attributes;
    appendEntries(parse(json), attributes);
    return attributes;
}

std::vector<Attribute> decodeAttributes(const Op& op)
{
    std::vector<Attribute> attributes;
    const auto record = parse(op.source);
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

std::string encodeEntry(std::string_view name, std::string_view kind, std::string_view value)
{
    return fmt::format(R"({{"AT":{{"#":"{}","D":{}}},"N":{}}})", kind, value, jsonString(name));
}

std::string withAttribute(std::string_view entries, const Attribute& attribute)
{
    const Scalar& item = attribute.items.front();
    const auto* text = std::get_if<std::string>(&item);
    const std::string value = text != nullptr ? jsonString(*text) : valueText(attribute);

    std::vector<std::string> list = jsonElements(entries);
    for (std::string& entry : list) {
        JsonObject members(entry);
        if (members.get("N") == jsonString(attribute.name) && !members.get("AT").empty()) {
            entry = members.set("AT", JsonObject(members.get("AT")).set("D", value).text()).text();
            return jsonArray(list);
        }
    }
    // In the order of Scalar's alternatives.
    constexpr std::array kinds{"0.a_bool", "0.a_i32", "0.a_f32", "0.a_f64", "0.a_str"};
    list.push_back(encodeEntry(attribute.name, kinds[item.index()], value));
    return jsonArray(list);
}

} // namespace shears::pir
