#pragma once

#include "core/base/result.h"
#include "core/program/ids.h"

#include <fmt/format.h>
#include <vector>

namespace shears {

/// The codes of the diagnostics and errors that the command line or the window adds a remedy to, or treats apart.
namespace code {
inline constexpr std::string_view bakedAttribute = "baked-attribute";
inline constexpr std::string_view bakedConstant = "baked-constant";
inline constexpr std::string_view badWeight = "bad-weight";
inline constexpr std::string_view exists = "exists";
inline constexpr std::string_view inputStillNeeded = "input-still-needed";
inline constexpr std::string_view needsConversion = "needs-conversion";
inline constexpr std::string_view noPaddleRules = "no-paddle-rules";
inline constexpr std::string_view noSuggestion = "no-suggestion";
inline constexpr std::string_view notAFeed = "not-a-feed";
inline constexpr std::string_view notAWeight = "not-a-weight";
inline constexpr std::string_view obstacle = "obstacle";
inline constexpr std::string_view replacesSource = "replaces-source";
inline constexpr std::string_view unknownRank = "unknown-rank";
inline constexpr std::string_view unknownType = "unknown-type";
inline constexpr std::string_view unusedFeed = "unused-feed";
inline constexpr std::string_view weightsAreListed = "weights-are-listed";
} // namespace code

/// An error keeps a model from being saved.
enum class Severity : std::uint8_t { Note, Warning, Error };

/// Something that the user should know. It is worded when it is shown, in the language of that moment.
struct Diagnostic {
    /// Names the kind of finding for programs, so it does not change between releases.
    std::string_view code;
    OpId op;
    Severity severity = Severity::Warning;
    /// The variable that it is about, as the user would type it.
    std::string variable;
    /// The English sentence, with `{}` for each argument.
    std::string_view sentence;
    std::vector<std::string> arguments;

    std::string message() const;
    Error toError() const { return {message(), code, variable}; }
};

using Diagnostics = std::vector<Diagnostic>;

/// Completes `about` with a sentence, as in `diagnostic({"random-op", op}, "{} is random.", describe(program, op))`.
template <typename... Args>
Diagnostic diagnostic(Diagnostic about, fmt::format_string<Args...> english, Args&&... args)
{
    about.sentence = textOfFormat(english);
    about.arguments = {fmt::to_string(args)...};
    return about;
}

inline void append(Diagnostics& all, const Diagnostics& more)
{
    all.insert(all.end(), more.begin(), more.end());
}

/// Keeps the first few of each code and counts the rest, since one fault can repeat for every variable of a model.
Diagnostics abridged(const Diagnostics& all);

} // namespace shears
