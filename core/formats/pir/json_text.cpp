#include "core/formats/pir/json_text.h"

#include <fmt/ranges.h>
#include <nlohmann/json.hpp>
#include <simdjson.h>

#include <algorithm>

namespace shears::pir {
namespace {

namespace ondemand = simdjson::ondemand;

std::string_view textOf(ondemand::value value)
{
    std::string_view text;
    if (value.type() == ondemand::json_type::object) {
        text = value.get_object().value().raw_json();
    } else if (value.type() == ondemand::json_type::array) {
        text = value.get_array().value().raw_json();
    } else {
        text = value.raw_json_token();
    }
    // The parser's range may take in the comma that follows.
    text = trimmedRange(text.data(), text.data() + text.size());
    return text.ends_with(',') ? trimmedRange(text.data(), &text.back()) : text;
}

} // namespace

JsonObject::JsonObject(std::string_view text)
{
    const simdjson::padded_string padded(text);
    ondemand::parser parser;
    ondemand::document document = parser.iterate(padded);
    for (ondemand::field field : document.get_object()) {
        std::string key(field.unescaped_key().value());
        const std::string_view value = textOf(field.value());
        m_members.push_back(
            {std::move(key), text.substr(static_cast<std::size_t>(value.data() - padded.data()), value.size())});
    }
}

std::string_view JsonObject::get(std::string_view key) const
{
    const auto member = std::ranges::find(m_members, key, &Member::key);
    return member == m_members.end() ? std::string_view() : member->original;
}

JsonObject& JsonObject::set(std::string_view key, std::string value)
{
    const auto member = std::ranges::find(m_members, key, &Member::key);
    (member == m_members.end() ? m_members.emplace_back(Member{std::string(key)}) : *member).replacement =
        std::move(value);
    return *this;
}

std::string JsonObject::text() const
{
    std::string text = "{";
    for (const Member& member : m_members) {
        text += text.size() > 1 ? "," : "";
        text += jsonString(member.key);
        text += ':';
        text += member.replacement.empty() ? member.original : member.replacement;
    }
    return text += '}';
}

std::vector<std::string> jsonElements(std::string_view array)
{
    std::vector<std::string> elements;
    if (!array.starts_with('[')) {
        return elements;
    }
    const simdjson::padded_string padded(array);
    ondemand::parser parser;
    ondemand::document document = parser.iterate(padded);
    for (const ondemand::value element : document.get_array()) {
        elements.emplace_back(textOf(element));
    }
    return elements;
}

std::string jsonArray(const std::vector<std::string>& elements)
{
    return fmt::format("[{}]", fmt::join(elements, ","));
}

std::string jsonString(std::string_view text)
{
    return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string_view trimmedRange(const char* begin, const char* end)
{
    const std::string_view text(begin, static_cast<std::size_t>(end - begin));
    return text.substr(0, text.find_last_not_of(" \t\r\n") + 1);
}

} // namespace shears::pir
