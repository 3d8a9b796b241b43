#include "core/ops/signature.h"

#include <algorithm>
#include <cctype>
#include <unordered_map>

namespace shears {
namespace {

Port parsePort(std::string_view text, bool isOperand)
{
    Port port{text.substr(0, text.find_first_of(":.")), {}, isOperand, text.ends_with("...")};
    if (const std::size_t colon = text.find(':'); colon != std::string_view::npos) {
        for (const std::string_view spelling : partsOf(text.substr(colon + 1), '|')) {
            port.spellings.emplace_back(spelling);
        }
    } else {
        port.spellings.emplace_back(port.name).front() = static_cast<char>(std::toupper(port.name.front()));
    }
    port.spellings.emplace_back(port.name);
    return port;
}

} // namespace

const Signature& signatureOf(const OpDefinition& entry)
{
    thread_local std::unordered_map<const OpDefinition*, Signature> parsed;
    const auto [known, isNew] = parsed.try_emplace(&entry);
    if (isNew) {
        const std::size_t end = std::min(entry.operands.find(';'), entry.operands.size());
        for (const std::string_view text : partsOf(entry.operands.substr(0, end), ' ')) {
            known->second.ports.push_back(parsePort(text, true));
        }
        for (const std::string_view text : partsOf(entry.operands.substr(end), ' ')) {
            if (text != ";") {
                known->second.ports.push_back(parsePort(text, false));
            }
        }
        known->second.results = partsOf(entry.results, ' ');
        known->second.spreadsList = entry.results.ends_with("...");
    }
    return known->second;
}

} // namespace shears
