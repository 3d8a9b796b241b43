#include "core/base/text.h"

#include <simdjson.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

namespace shears {
namespace {

/// The length of the harmless character that `text` starts with, or 0.
std::size_t harmlessLength(std::string_view text)
{
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return lead >= 0x20 && lead != 0x7f ? 1 : 0;
    }
    const std::string_view character = text.substr(0, static_cast<std::size_t>(std::countl_one(lead)));
    const bool isControl = character >= "\xc2\x80" && character <= "\xc2\x9f";
    const bool breaksOrReorders = character.size() == 3 && character[0] == '\xe2' &&
                                  ((character[1] == '\x80' && character[2] >= '\xa8' && character[2] <= '\xae') ||
                                   (character[1] == '\x81' && character[2] >= '\xa6' && character[2] <= '\xa9'));
    const bool isNoCharacter = character == "\xef\xbf\xbe" || character == "\xef\xbf\xbf";
    const bool isValid = simdjson::validate_utf8(character.data(), character.size());
    return isValid && !isControl && !breaksOrReorders && !isNoCharacter ? character.size() : 0;
}

std::size_t editDistance(std::string_view a, std::string_view b)
{
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (std::size_t i = 0; i < a.size(); ++i) {
        std::size_t diagonal = row[0]++;
        for (std::size_t j = 0; j < b.size(); ++j) {
            const std::size_t replaced = diagonal + (a[i] == b[j] ? 0 : 1);
            diagonal = row[j + 1];
            row[j + 1] = std::min({replaced, row[j] + 1, row[j + 1] + 1});
        }
    }
    return row.back();
}

} // namespace

std::string printable(std::string_view bytes)
{
    std::string text;
    text.reserve(bytes.size());
    while (!bytes.empty()) {
        const std::size_t length = harmlessLength(bytes);
        if (length > 0) {
            text += bytes.substr(0, length);
        } else {
            text += fmt::format("\\x{:02x}", static_cast<unsigned char>(bytes.front()));
        }
        bytes.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return text;
}

bool isUtf8(std::string_view bytes)
{
    return simdjson::validate_utf8(bytes.data(), bytes.size());
}

std::string quote(std::string_view name)
{
    constexpr std::size_t longest = 160;
    return fmt::format("'{}{}'", printable(name.substr(0, longest)), name.size() > longest ? "…" : "");
}

std::string listed(std::span<const std::string> items, std::size_t most)
{
    const std::size_t shown = items.size() > most ? std::max<std::size_t>(most - 1, 1) : items.size();
    std::string text;
    for (std::size_t i = 0; i < shown; ++i) {
        if (i > 0) {
            text += i + 1 == items.size() ? say(" and ") : say(", ");
        }
        text += items[i];
    }
    if (shown < items.size()) {
        text += say(" and {} more", withThousands(items.size() - shown));
    }
    return text;
}

std::string counted(std::size_t count, std::string_view noun)
{
    const std::string english = fmt::format("{{}} {}", noun);
    const std::string format = translated(english);
    // Chinese has no plurals.
    return fmt::format(fmt::runtime(format), withThousands(count)) + (format == english && count != 1 ? "s" : "");
}

std::string withThousands(std::uint64_t number)
{
    std::string digits = std::to_string(number);
    for (std::size_t end = digits.size(); end > 3; end -= 3) {
        digits.insert(end - 3, ",");
    }
    return digits;
}

std::string byteSize(std::uint64_t bytes)
{
    if (bytes < 1000) {
        return fmt::format("{} B", bytes);
    }
    constexpr std::array units{"kB", "MB", "GB", "TB"};
    double size = static_cast<double>(bytes) / 1000;
    std::size_t unit = 0;
    for (; size >= 999.5 && unit + 1 < units.size(); ++unit) {
        size /= 1000;
    }
    return fmt::format("{:.{}f} {}", size, size < 99.95 ? 1 : 0, units[unit]);
}

std::string durationText(double seconds)
{
    if (seconds < 0.000'999'5) {
        return fmt::format("{:.0f} µs", seconds * 1e6);
    }
    if (seconds < 0.9995) {
        return fmt::format("{:.3g} ms", seconds * 1e3);
    }
    return fmt::format("{:.2f} s", seconds);
}

std::string lowerCase(std::string_view text)
{
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') {
            letter = static_cast<char>(letter - 'A' + 'a');
        }
    }
    return lower;
}

std::vector<std::string_view> nearestNames(std::string_view name, std::span<const std::string_view> candidates)
{
    constexpr std::size_t most = 3;
    constexpr std::size_t comparedLength = 100;
    const std::string wanted = lowerCase(name.substr(0, comparedLength));
    const std::size_t tolerated = std::max<std::size_t>(2, wanted.size() / 2);

    std::vector<std::pair<std::size_t, std::string_view>> ranked;
    for (const std::string_view candidate : candidates) {
        const std::string lower = lowerCase(candidate.substr(0, comparedLength));
        const std::size_t lengthGap = std::max(wanted.size(), lower.size()) - std::min(wanted.size(), lower.size());
        std::size_t distance = lengthGap > tolerated ? lengthGap : editDistance(wanted, lower);
        // People often leave out a suffix such as ".tmp_0".
        if (!wanted.empty() && lower.starts_with(wanted)) {
            distance = std::min<std::size_t>(distance, lower[wanted.size()] == '.' ? 1 : 2);
        }
        if (distance <= tolerated) {
            ranked.emplace_back(distance, candidate);
        }
    }
    std::ranges::sort(ranked);
    ranked.erase(std::unique(ranked.begin(), ranked.end()), ranked.end());

    std::vector<std::string_view> nearest;
    for (std::size_t i = 0; i < std::min(most, ranked.size()); ++i) {
        nearest.push_back(ranked[i].second);
    }
    return nearest;
}

} // namespace shears
