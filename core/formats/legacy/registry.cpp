#include "core/formats/legacy/registry.h"

#include "core/ops/definition.h"

#include <charconv>
#include <map>
#include <unordered_map>

namespace shears::legacy {
namespace {

/// A row is "types | inputs | outputs | attributes", for all the types that Paddle describes alike. A type is followed
/// by its revision, as in `conv2d:1`, unless that is 0. A slot is marked `*` if it takes many variables, `?` if it is
/// optional and `~` if it is scratch. An attribute is `name:TYPE=default`, with `^` if it may name a variable.
constexpr std::string_view rows[] = {
#include "core/formats/legacy/registry.inc"
};

template <typename Number>
Number parseNumber(std::string_view text)
{
    Number number{};
    std::from_chars(text.data(), text.data() + text.size(), number);
    return number;
}

SlotSchema parseSlot(std::string_view text)
{
    const auto has = [text](char mark) { return text.find(mark) != std::string_view::npos; };
    return {text.substr(0, text.find_first_of("*?~")), has('*'), has('?'), has('~')};
}

Scalar parseItem(std::string_view text, AttributeType type)
{
    if (holdsReals(type)) {
        return parseNumber<double>(text);
    }
    if (type == AttributeType::String || type == AttributeType::Strings) {
        return std::string(text);
    }
    return parseNumber<std::int64_t>(text);
}

AttributeSchema parseAttribute(std::string_view text)
{
    using enum AttributeType;
    static const std::map<std::string_view, AttributeType> types{
        {"INT", Int},       {"FLOAT", Float},     {"STRING", String},    {"INTS", Ints},      {"FLOATS", Floats},
        {"BOOLEAN", Bool},  {"BOOLEANS", Bools},  {"STRINGS", Strings},  {"BLOCK", Block},    {"LONG", Long},
        {"BLOCKS", Blocks}, {"SCALARS", Scalars}, {"FLOAT64S", Doubles}, {"FLOAT64", Double}, {"LONGS", Longs}};
    const std::size_t colon = text.find(':');
    const std::size_t equals = text.find('=');
    AttributeSchema attribute{.name = text.substr(0, text.find_first_of("^:")),
                              .type = types.at(text.substr(0, equals).substr(colon + 1)),
                              .takesVariable = text[colon - 1] == '^'};
    if (equals != std::string_view::npos) {
        const std::string_view value = text.substr(equals + 1);
        std::vector<Scalar>& items = attribute.defaultValue.emplace();
        for (const std::string_view item : isList(attribute.type) ? partsOf(value, ',') : std::vector{value}) {
            items.push_back(parseItem(item, attribute.type));
        }
    }
    return attribute;
}

void parseRow(std::string_view row, std::unordered_map<std::string_view, OpSchema>& schemas)
{
    const std::vector<std::string_view> parts = partsOf(row, '|');
    OpSchema schema;
    std::ranges::transform(partsOf(parts[1], ' '), std::back_inserter(schema.inputs), parseSlot);
    std::ranges::transform(partsOf(parts[2], ' '), std::back_inserter(schema.outputs), parseSlot);
    std::ranges::transform(partsOf(parts[3], ' '), std::back_inserter(schema.attributes), parseAttribute);
    for (const std::string_view type : partsOf(parts[0], ' ')) {
        const std::vector<std::string_view> head = partsOf(type, ':');
        schema.type = head.front();
        schema.revision = head.size() > 1 ? parseNumber<int>(head.back()) : 0;
        schemas.emplace(schema.type, schema);
    }
}

} // namespace

bool isList(AttributeType type)
{
    using enum AttributeType;
    return type != Int && type != Long && type != Float && type != Double && type != String && type != Bool &&
           type != Block;
}

bool holdsIntegers(AttributeType type)
{
    using enum AttributeType;
    return type == Int || type == Ints || type == Long || type == Longs;
}

bool holdsReals(AttributeType type)
{
    using enum AttributeType;
    return type == Float || type == Floats || type == Double || type == Doubles;
}

const OpSchema* findSchema(std::string_view type)
{
    static const auto schemas = [] {
        std::unordered_map<std::string_view, OpSchema> all;
        for (const std::string_view row : rows) {
            parseRow(row, all);
        }
        return all;
    }();
    const auto found = schemas.find(type);
    return found == schemas.end() ? nullptr : &found->second;
}

} // namespace shears::legacy
