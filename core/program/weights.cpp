#include "core/program/weights.h"

#include "core/base/text.h"
#include "core/platform/system.h"

#include <algorithm>

namespace shears {

std::size_t Weights::count() const
{
    return static_cast<std::size_t>(
        std::ranges::count_if(records, [](const auto& entry) { return !entry.second.isMissing(); }));
}

std::uint64_t Weights::payloadSize() const
{
    std::uint64_t total = 0;
    for (const auto& entry : records) {
        total += entry.second.payloadSize;
    }
    return total;
}

std::optional<Path> fileOfWeight(std::string_view name)
{
    // Windows has no name for bytes that are not UTF-8.
    if (name.empty() || printable(name) != name || name.find('\\') != std::string_view::npos) {
        return std::nullopt;
    }
    const Path file = toPath(name);
    const bool staysInside = !file.has_root_path() && std::none_of(file.begin(), file.end(), [](const Path& part) {
        return part.empty() || part == "." || part == ".." || !isOrdinaryName(part);
    });
    return staysInside ? std::optional(file) : std::nullopt;
}

} // namespace shears
