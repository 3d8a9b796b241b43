#pragma once

#include <fmt/core.h>

// All that differs between versions of fmt. Later ones keep `fmt::format` only in the larger header.
#if FMT_VERSION >= 110000
#include <fmt/format.h>
#endif

#include <string_view>

namespace shears {

template <typename FormatString>
std::string_view textOfFormat(const FormatString& format)
{
#if FMT_VERSION >= 100000
    const fmt::string_view text = format.get();
#else
    const fmt::string_view text = format;
#endif
    return {text.data(), text.size()};
}

} // namespace shears
