#include "app/cli/progress_line.h"

#include "core/platform/system.h"

#include <algorithm>

namespace shears::app {

ProgressLine::ProgressLine(std::string verb)
    : m_verb(std::move(verb)), m_isTerminal(errorStreamIsTerminal()), m_started(millisecondsSinceStart())
{
    deferInterruptions();
}

ProgressLine::~ProgressLine()
{
    if (m_percent >= 0) {
        fmt::print(stderr, "\r{:{}}\r", "", m_verb.size() + 5);
    }
}

Progress ProgressLine::progress()
{
    return [this](std::uint64_t done, std::uint64_t total) {
        constexpr double patience = 300;
        const auto percent = static_cast<int>(100 * shareOf(done, total));
        if (m_isTerminal && percent != m_percent && millisecondsSinceStart() - m_started > patience) {
            fmt::print(stderr, "\r{} {:3}%", m_verb, percent);
            m_percent = percent;
        }
        return !isInterrupted();
    };
}

bool ProgressLine::isInterrupted()
{
    return wasInterrupted();
}

} // namespace shears::app
