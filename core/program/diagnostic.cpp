#include "core/program/diagnostic.h"

#include "core/base/text.h"

#include <fmt/args.h>
#include <map>

namespace shears {

std::string Diagnostic::message() const
{
    fmt::dynamic_format_arg_store<fmt::format_context> store;
    for (const std::string& argument : arguments) {
        store.push_back(argument);
    }
    return fmt::vformat(translated(sentence), store);
}

Diagnostics abridged(const Diagnostics& all)
{
    constexpr std::size_t most = 5;
    std::map<std::string_view, std::size_t> totals;
    for (const Diagnostic& one : all) {
        ++totals[one.code];
    }
    std::map<std::string_view, std::size_t> seen;
    Diagnostics kept;
    for (const Diagnostic& one : all) {
        const std::size_t earlier = seen[one.code]++;
        if (earlier < most || totals[one.code] == most + 1) {
            kept.push_back(one);
        } else if (earlier == most) {
            kept.push_back(diagnostic({"more", {}, one.severity}, "There are {} more like that.",
                                      withThousands(totals[one.code] - most)));
        }
    }
    return kept;
}

} // namespace shears
