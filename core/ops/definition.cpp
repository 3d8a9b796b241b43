#include "core/ops/definition.h"

#include "core/ops/families/families.h"

#include <cctype>
#include <unordered_map>

namespace shears {
namespace {

using DefinitionsByType = std::unordered_map<std::string_view, const OpDefinition*>;

DefinitionsByType definitionsBy(std::string_view OpDefinition::* spelling)
{
    DefinitionsByType definitions(allOpDefinitions().size());
    for (const OpDefinition& definition : allOpDefinitions()) {
        definitions.emplace(definition.*spelling, &definition);
    }
    definitions.erase("");
    return definitions;
}

std::string_view withoutInPlaceMark(std::string_view type)
{
    return type.substr(0, type.size() - (type.ends_with('_') ? 1 : 0));
}

} // namespace

Port::Port(const char* name) : name(name), spellings(2, name)
{
    spellings.front().front() = static_cast<char>(std::toupper(*name));
}

Port::Port(std::initializer_list<const char*> nameAndSpellings, Kind kind)
    : name(*nameAndSpellings.begin()), spellings(nameAndSpellings.begin(), nameAndSpellings.end()), kind(kind)
{
    std::ranges::rotate(spellings, spellings.begin() + 1);
}

const Default* findDefault(std::span<const Default> defaults, std::string_view attribute)
{
    const auto found = std::ranges::find(defaults, attribute, &Default::name);
    return found == defaults.end() ? nullptr : &*found;
}

std::span<const OpDefinition> allOpDefinitions()
{
    static const families::Definitions definitions = [] {
        using namespace families;
        Definitions all;
        for (const auto define : {defineComposites, defineConstants, defineControl, defineDetection, defineElementwise,
                                  defineFusions, defineIndexing, defineLayers, defineQuantisation, defineReductions,
                                  defineReshaping, defineSequences, defineTraining}) {
            define(all);
        }
        return all;
    }();
    return definitions;
}

const OpDefinition& legacyDefinition(std::string_view type)
{
    static const DefinitionsByType definitions = definitionsBy(&OpDefinition::legacy);
    const auto found = definitions.find(type);
    return found != definitions.end() ? *found->second : guessedDefinition(type);
}

const OpDefinition& pirDefinition(std::string_view type)
{
    static const DefinitionsByType definitions = definitionsBy(&OpDefinition::pir);
    const auto found = definitions.find(withoutInPlaceMark(type));
    return found != definitions.end() ? *found->second : guessedDefinition(type);
}

const OpDefinition& definitionNamed(std::string_view type)
{
    return legacyDefinition(type).legacy == type ? legacyDefinition(type) : pirDefinition(type);
}

const OpDefinition& guessedDefinition(std::string_view type)
{
    static const OpDefinition unknown;
    static const OpDefinition gradient{.category = Category::Gradient};
    static const OpDefinition sequence{.category = Category::Sequence};
    static const OpDefinition quantisation{.category = Category::Quantisation};

    type = withoutInPlaceMark(type);
    if (type.ends_with("_grad") || type.ends_with("_grad2")) {
        return gradient;
    }
    if (type.starts_with("sequence_")) {
        return sequence;
    }
    return type.find("quantize") != std::string_view::npos ? quantisation : unknown;
}

std::string_view operandName(const OpDefinition& definition, std::size_t position)
{
    const bool isOperand =
        position < definition.ports.size() && definition.ports[position].kind != Port::Kind::Attribute;
    return isOperand ? definition.ports[position].name : std::string_view();
}

std::vector<std::string_view> partsOf(std::string_view text, char separator)
{
    std::vector<std::string_view> parts;
    for (std::size_t start = 0; start < text.size();) {
        const std::size_t end = std::min(text.find(separator, start), text.size());
        if (end > start) {
            parts.push_back(text.substr(start, end - start));
        }
        start = end + 1;
    }
    return parts;
}

} // namespace shears
