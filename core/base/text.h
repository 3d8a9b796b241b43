#pragma once

#include "core/base/words.h"

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace shears {

/// Valid UTF-8 on one line: control characters, direction overrides and stray bytes become `\xNN`.
std::string printable(std::string_view bytes);

bool isUtf8(std::string_view bytes);

/// A name for use in a sentence: in quotes, printable, and shortened if it is very long.
std::string quote(std::string_view name);

/// "a", "a and b", "a, b and c", or "a, b, c and 5 more".
std::string listed(std::span<const std::string> items, std::size_t most = 4);

/// "1 op", "1,246 ops". What is translated is "{} op".
std::string counted(std::size_t count, std::string_view noun);
std::string withThousands(std::uint64_t number);

/// "512 B", "4.6 MB", in powers of 1000.
std::string byteSize(std::uint64_t bytes);

/// "12 µs", "3.4 ms", "1.25 s".
std::string durationText(double seconds);

/// Only ASCII letters change.
std::string lowerCase(std::string_view text);

/// The few candidates that look most like a misspelt `name`, nearest first.
std::vector<std::string_view> nearestNames(std::string_view name, std::span<const std::string_view> candidates);

} // namespace shears
