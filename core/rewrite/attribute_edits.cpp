#include "core/rewrite/attribute_edits.h"

#include "core/base/text.h"
#include "core/program/format.h"
#include "core/program/names.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>

namespace shears {
namespace {

using Json = nlohmann::json;

std::optional<Scalar> wholeNumber(const Json& item, ItemType type)
{
    constexpr double exactInDoubles = 9e15;
    const bool isTooLarge = item.is_number_unsigned() && item.get<std::uint64_t>() > INT64_MAX;
    const bool isWhole = item.is_number_float() && std::abs(item.get<double>()) < exactInDoubles &&
                         item.get<double>() == std::trunc(item.get<double>());
    if ((!item.is_number_integer() && !isWhole) || isTooLarge) {
        return std::nullopt;
    }
    const auto number = item.get<std::int64_t>();
    return type == ItemType::Int64 || std::in_range<std::int32_t>(number) ? std::optional<Scalar>(number)
                                                                          : std::nullopt;
}

std::optional<Scalar> itemOf(const Json& item, ItemType type)
{
    switch (type) {
    case ItemType::Bool:
        return item.is_boolean() ? std::optional<Scalar>(item.get<bool>()) : std::nullopt;
    case ItemType::Int32:
    case ItemType::Int64:
        return wholeNumber(item, type);
    case ItemType::Float32:
        // What rounds to the largest float passes, as its usual spelling does.
        return item.is_number() && std::abs(item.get<double>()) < 0x1.ffffffp127
                   ? std::optional<Scalar>(item.get<float>())
                   : std::nullopt;
    case ItemType::Float64:
        return item.is_number() ? std::optional<Scalar>(item.get<double>()) : std::nullopt;
    case ItemType::Text:
        break;
    }
    return item.is_string() ? std::optional<Scalar>(item.get<std::string>()) : std::nullopt;
}

std::string typeText(ItemType type, bool isList)
{
    // Both lists are in the order of ItemType.
    constexpr std::array one{phrase("true or false"),  phrase("a whole number of 32 bits"),
                             phrase("a whole number"), phrase("a number of 32 bits"),
                             phrase("a number"),       phrase("text")};
    constexpr std::array many{phrase("true or false"), phrase("whole numbers of 32 bits"),
                              phrase("whole numbers"), phrase("numbers of 32 bits"),
                              phrase("numbers"),       phrase("texts in double quotes")};
    const auto index = static_cast<std::size_t>(type);
    return isList ? say("a list of {}, in brackets", translated(many[index])) : translated(one[index]);
}

/// Gives the type of an attribute's items and whether it is a list, as the op has it or else could have it.
std::optional<std::pair<ItemType, bool>> kindOf(const Program& program, OpId op, std::string_view name)
{
    const std::vector<Attribute> attributes = program.format->decodeAttributes(program.ops[op]);
    const Attribute* old = findAttribute(attributes, name);
    if (old == nullptr) {
        return program.format->possibleAttribute(program.ops[op], name);
    }
    const std::optional<ItemType> type = program.format->itemTypeOf(program.ops[op], name);
    return type && old->kind == Attribute::Kind::Plain ? std::optional(std::pair(*type, old->isList)) : std::nullopt;
}

tl::unexpected<Error> unknownAttribute(const Program& program, OpId op, std::string_view name,
                                       std::span<const Attribute> attributes)
{
    std::vector<std::string_view> known;
    std::vector<std::string> shown;
    for (const Attribute& attribute : attributes) {
        if (!attribute.name.starts_with("op_")) {
            known.push_back(attribute.name);
        }
    }
    const std::vector<std::string_view> nearest = nearestNames(name, known);
    std::ranges::transform(nearest.empty() ? known : nearest, std::back_inserter(shown), quote);
    return fail("{} has no attribute {}{}{}", describe(program, op), quote(name),
                shown.empty() ? "" : (nearest.empty() ? say("; it has ") : say("; the nearest: ")), listed(shown, 12));
}

} // namespace

Status checkEditable(const Program& program, OpId op, std::string_view name)
{
    const std::vector<Attribute> attributes = program.attributes(op);
    const bool hasKind = kindOf(program, op, name).has_value();
    if (!hasKind && findAttribute(attributes, name) == nullptr) {
        return unknownAttribute(program, op, name, attributes);
    }
    if (program.ops[op].kind != OpKind::Compute) {
        return fail("the attributes of {} follow from names, shapes and order, so edit those", describe(program, op));
    }
    if (!hasKind) {
        return fail("the attribute {} of {} is not of a type that can be edited", quote(name), describe(program, op));
    }
    const Attribute* exact = findAttribute(attributes, "str_value");
    if (name == "value" && exact != nullptr && !valueText(*exact).empty()) {
        return fail("Paddle takes the value of {} from its attribute 'str_value', so edit that", describe(program, op));
    }
    return {};
}

Result<Attribute> parseAttribute(const Program& program, OpId op, std::string_view name, std::string_view json)
{
    SHEARS_TRY(checkEditable(program, op, name));
    const auto [type, isList] = *kindOf(program, op, name);
    Attribute attribute{.name = std::string(name), .isList = isList};
    // Python's spelling of truth comes as readily to those who use Paddle.
    Json given = Json::parse(type == ItemType::Bool ? lowerCase(json) : std::string(json), nullptr, false);
    if (type == ItemType::Text && !attribute.isList && !given.is_string() && printable(json) == json) {
        given = json;
    }
    bool fits = !given.is_discarded() && !given.is_object() && !given.is_null() && given.is_array() == attribute.isList;
    for (auto item = given.begin(); fits && item != given.end(); ++item) {
        const std::optional<Scalar> scalar = itemOf(*item, type);
        fits = scalar.has_value();
        attribute.items.push_back(scalar.value_or(Scalar()));
    }
    if (!fits) {
        return fail("the attribute {} of {} takes {}, not {}", quote(name), describe(program, op),
                    typeText(type, attribute.isList), quote(json));
    }
    return attribute;
}

std::string jsonOf(const Attribute& attribute)
{
    Attribute quoted = attribute;
    for (Scalar& item : quoted.items) {
        if (auto* text = std::get_if<std::string>(&item)) {
            *text = Json(*text).dump(-1, ' ', false, Json::error_handler_t::replace);
        }
    }
    return valueText(quoted, quoted.items.size());
}

std::string typeTextOf(const Program& program, OpId op, std::string_view name)
{
    const auto kind = kindOf(program, op, name);
    return kind ? typeText(kind->first, kind->second) : "";
}

void setAttribute(Program& program, OpId id, const Attribute& attribute)
{
    Op& op = program.ops[id];
    std::erase_if(op.changes, [&attribute](const Attribute& change) { return change.name == attribute.name; });
    op.changes.push_back(attribute);
    if (attribute.name == "is_test") {
        op.isTest = isSet(op.changes, attribute.name);
    }
}

} // namespace shears
