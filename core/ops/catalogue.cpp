#include "core/ops/catalogue.h"

#include "core/ops/entries.h"

#include <algorithm>
#include <unordered_map>

namespace shears {
namespace {

const OpEntry* find(std::string_view type)
{
    static const auto byType = [] {
        std::unordered_map<std::string_view, const OpEntry*> entries;
        for (const OpEntry& entry : allOpEntries()) {
            entries.emplace(entry.legacy, &entry);
            entries.emplace(entry.pir, &entry);
        }
        entries.erase("");
        return entries;
    }();
    const auto found = byType.find(type);
    return found == byType.end() ? nullptr : found->second;
}

} // namespace

const OpEntry& lookUp(std::string_view type)
{
    static const OpEntry unknown;
    static const OpEntry gradient{.category = Category::Gradient};
    static const OpEntry sequence{.category = Category::Sequence};
    static const OpEntry quantisation{.category = Category::Quantisation};

    if (type.ends_with('_')) {
        type.remove_suffix(1);
    }
    if (const OpEntry* entry = find(type)) {
        return *entry;
    }
    if (type.ends_with("_grad") || type.ends_with("_grad2")) {
        return gradient;
    }
    if (type.starts_with("sequence_")) {
        return sequence;
    }
    return type.find("quantize") != std::string_view::npos ? quantisation : unknown;
}

std::vector<Alias> aliasesOf(std::string_view type)
{
    // These two break the rule that a final underscore marks a change in place.
    const bool isInPlace = type == "array_pop" || (type.ends_with('_') && type != "share_data_");
    if (!isInPlace) {
        return {};
    }
    const OpEntry& entry = lookUp(type);
    return entry.aliases.empty() ? std::vector<Alias>{{0, 0}} : entry.aliases;
}

std::string_view operandName(const OpEntry& entry, std::size_t position)
{
    std::string_view rest = entry.operands;
    for (std::size_t i = 0; i < position && !rest.empty(); ++i) {
        rest.remove_prefix(std::min(rest.find(' '), rest.size() - 1) + 1);
    }
    return rest.substr(0, rest.find(' '));
}

} // namespace shears
