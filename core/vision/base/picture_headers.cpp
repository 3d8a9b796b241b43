#include "core/vision/base/picture_headers.h"

#include <algorithm>
#include <cstdint>

namespace shears::vision {
namespace {

std::string_view partAt(std::string_view bytes, std::uint64_t offset, std::uint64_t count)
{
    return bytes.substr(std::min<std::uint64_t>(offset, bytes.size()), count);
}

/// Bytes past the end count as absent.
std::uint64_t numberAt(std::string_view bytes, std::uint64_t offset, std::size_t width, bool isBigEndian)
{
    const std::string_view part = partAt(bytes, offset, width);
    std::uint64_t number = 0;
    for (std::size_t i = 0; i < part.size(); ++i) {
        number = number * 256 + static_cast<unsigned char>(part[isBigEndian ? i : part.size() - 1 - i]);
    }
    return number;
}

std::string_view exifOf(std::string_view file)
{
    const bool isPng = file.starts_with("\x89PNG");
    if (!isPng && !(file.starts_with("RIFF") && partAt(file, 8, 4) == "WEBP")) {
        return {};
    }
    // A chunk of a PNG has a size, a name, data and a checksum. That of a WebP has a name, a size and padded data.
    for (std::uint64_t chunk = isPng ? 8 : 12; chunk < file.size();) {
        const std::uint64_t size = numberAt(file, chunk + (isPng ? 0 : 4), 4, isPng);
        if (partAt(file, chunk + (isPng ? 4 : 0), 4) == (isPng ? "eXIf" : "EXIF")) {
            const std::string_view data = partAt(file, chunk + 8, size);
            return data.starts_with("Exif") ? partAt(data, 6, size) : data;
        }
        chunk += 8 + size + (isPng ? 4 : size % 2);
    }
    return {};
}

} // namespace

bool isUnfinishedJpeg(std::string_view file)
{
    if (!file.starts_with("\xff\xd8")) {
        return false;
    }
    // A thumbnail has an end of its own, so the segments before the first scan are skipped.
    std::uint64_t segment = 2;
    while (partAt(file, segment, 1) == "\xff" && partAt(file, segment + 1, 1) != "\xda") {
        segment += partAt(file, segment + 1, 1) == "\xff" ? 1 : 2 + numberAt(file, segment + 2, 2, true);
    }
    return file.find("\xff\xd9", segment) == std::string_view::npos;
}

int orientationOf(std::string_view file)
{
    constexpr std::uint64_t orientationTag = 0x112;
    constexpr std::uint64_t entrySize = 12;
    const std::string_view exif = exifOf(file);
    const auto number = [&](std::uint64_t offset, std::size_t width) {
        return numberAt(exif, offset, width, exif.starts_with("MM"));
    };
    const std::uint64_t directory = number(4, 4);
    for (std::uint64_t i = 0; i < number(directory, 2); ++i) {
        if (const std::uint64_t entry = directory + 2 + i * entrySize; number(entry, 2) == orientationTag) {
            const std::uint64_t orientation = number(entry + 8, 2);
            return orientation >= 1 && orientation <= 8 ? static_cast<int>(orientation) : 1;
        }
    }
    return 1;
}

} // namespace shears::vision
