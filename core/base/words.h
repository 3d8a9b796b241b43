#pragma once

#include "core/base/fmt_versions.h"

#include <atomic>
#include <string>
#include <string_view>

// The core speaks English unless it is given a translator. Text for people goes through these functions as a literal,
// so that it can be collected for translation. Text for programs, such as keys and commands, never does.

namespace shears {

/// Gives back the English if it knows no better. Called on any thread.
using Translator = std::string (*)(std::string_view english);

namespace detail {
inline std::atomic<Translator> translator;
}

inline void setTranslator(Translator translator)
{
    detail::translator = translator;
}

inline std::string translated(std::string_view english)
{
    const Translator translator = detail::translator;
    return translator != nullptr ? translator(english) : std::string(english);
}

/// Marks a literal that is kept as it is, and passed to `translated` where it is shown.
constexpr const char* phrase(const char* english)
{
    return english;
}

/// `fmt::format` in the user's language. A translation may reorder the arguments, and leave some out.
template <typename... Args>
std::string say(fmt::format_string<Args...> english, Args&&... args)
{
    return fmt::vformat(translated(textOfFormat(english)), fmt::make_format_args(args...));
}

} // namespace shears
