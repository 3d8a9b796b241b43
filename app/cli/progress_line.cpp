#include "app/cli/progress_line.h"

#include "core/platform/system.h"

#include <fmt/core.h>

#include <csignal>

namespace shears::app {
namespace {

volatile std::sig_atomic_t wasSignalled = 0;

} // namespace

ProgressLine::ProgressLine(std::string verb)
    : m_verb(std::move(verb)), m_isTerminal(errorStreamIsTerminal()), m_started(millisecondsSinceStart())
{
    for (const int signal : {SIGINT, SIGTERM}) {
        std::signal(signal, [](int) { wasSignalled = 1; });
    }
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);
#endif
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
        const auto percent = static_cast<int>(100 * done / total);
        if (m_isTerminal && percent != m_percent && millisecondsSinceStart() - m_started > patience) {
            fmt::print(stderr, "\r{} {:3}%", m_verb, percent);
            m_percent = percent;
        }
        return !isInterrupted();
    };
}

bool ProgressLine::isInterrupted()
{
    return wasSignalled != 0;
}

} // namespace shears::app
