#pragma once

#include "core/base/words.h"

#include <tl/expected.hpp>

#include <string>
#include <utility>

namespace shears {

/// A failure, as one sentence for the user.
struct Error {
    std::string message;
    /// Set where the command line or the window has a remedy to offer, which the message therefore does not name.
    std::string_view code;
    /// The variable that the remedy applies to, as the user would type it.
    std::string variable;
};

template <typename T>
using Result = tl::expected<T, Error>;
using Status = Result<void>;

template <typename... Args>
[[nodiscard]] tl::unexpected<Error> fail(fmt::format_string<Args...> format, Args&&... args)
{
    return tl::unexpected(Error{say(format, std::forward<Args>(args)...)});
}

/// Hands the error of a failed result on to the caller.
template <typename T>
[[nodiscard]] tl::unexpected<Error> fail(const Result<T>& failed)
{
    return tl::unexpected(failed.error());
}

} // namespace shears

/// Returns from the enclosing function if `expression`, a Result, is an error.
#define SHEARS_TRY(expression)                                                                                         \
    if (const auto& shearsTried = (expression); !shearsTried)                                                          \
    return ::shears::fail(shearsTried)
