#include "core/ops/catalogue.h"

#include "core/ops/entries.h"
#include "core/program/program.h"

#include <algorithm>
#include <unordered_map>

namespace shears {
namespace {

using EntryMap = std::unordered_map<std::string_view, const OpDefinition*>;

EntryMap entriesBy(std::string_view OpDefinition::* spelling)
{
    EntryMap entries;
    for (const OpDefinition& entry : allOpDefinitions()) {
        entries.emplace(entry.*spelling, &entry);
    }
    entries.erase("");
    return entries;
}

const OpDefinition* find(const EntryMap& entries, std::string_view type)
{
    const auto found = entries.find(type);
    return found == entries.end() ? nullptr : found->second;
}

const OpDefinition* findLegacy(std::string_view type)
{
    static const EntryMap entries = entriesBy(&OpDefinition::legacy);
    return find(entries, type);
}

std::string_view withoutInPlaceMark(std::string_view type)
{
    return type.substr(0, type.size() - (type.ends_with('_') ? 1 : 0));
}

const OpDefinition* findPir(std::string_view type)
{
    static const EntryMap entries = entriesBy(&OpDefinition::pir);
    return find(entries, withoutInPlaceMark(type));
}

const OpDefinition& guessFrom(std::string_view type)
{
    static const OpDefinition unknown{.operands = ""};
    static const OpDefinition gradient{.category = Category::Gradient, .operands = ""};
    static const OpDefinition sequence{.category = Category::Sequence, .operands = ""};
    static const OpDefinition quantisation{.category = Category::Quantisation, .operands = ""};

    type = withoutInPlaceMark(type);
    if (type.ends_with("_grad") || type.ends_with("_grad2")) {
        return gradient;
    }
    if (type.starts_with("sequence_")) {
        return sequence;
    }
    return type.find("quantize") != std::string_view::npos ? quantisation : unknown;
}

} // namespace

const OpDefinition& lookUp(std::string_view type)
{
    const OpDefinition* entry = findPir(type);
    entry = entry != nullptr ? entry : findLegacy(withoutInPlaceMark(type));
    return entry != nullptr ? *entry : guessFrom(type);
}

const OpDefinition& definitionOf(const Op& op)
{
    if (op.definition != nullptr) {
        return *op.definition;
    }
    const OpDefinition* entry = nullptr;
    if (op.domain.empty()) {
        entry = findLegacy(op.type);
    } else if (op.domain == "builtin" && (op.type == "split" || op.type == "slice")) {
        entry = findPir(op.type == "split" ? "builtin.split" : "builtin.slice");
    } else if (op.domain != "custom_op") {
        entry = findPir(op.type);
    }
    return entry != nullptr ? *entry : guessFrom(op.type);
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

std::vector<Alias> aliasesOf(std::string_view type)
{
    // These two break the rule that a final underscore marks a change in place.
    const bool isInPlace = type == "array_pop" || (type.ends_with('_') && type != "share_data_");
    if (!isInPlace) {
        return {};
    }
    const OpDefinition& entry = lookUp(type);
    return entry.aliases.empty() ? std::vector<Alias>{{0, 0}} : entry.aliases;
}

std::string_view operandName(const OpDefinition& entry, std::size_t position)
{
    std::string_view rest = entry.operands.substr(0, entry.operands.find(';'));
    for (std::size_t i = 0; i < position && !rest.empty(); ++i) {
        rest.remove_prefix(std::min(rest.find(' '), rest.size() - 1) + 1);
    }
    return rest.substr(0, rest.find_first_of(" :."));
}

} // namespace shears
