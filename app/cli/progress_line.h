#pragma once

#include "core/base/progress.h"

#include <string>

namespace shears::app {

/// Shows how far long work is, on a terminal only. It also turns the signals that would end the process in the middle
/// of that work into its cancellation, after which it tidies up.
class ProgressLine {
public:
    explicit ProgressLine(std::string verb);
    ProgressLine(const ProgressLine&) = delete;
    ProgressLine& operator=(const ProgressLine&) = delete;
    ~ProgressLine();

    Progress progress();
    static bool isInterrupted();

private:
    std::string m_verb;
    bool m_isTerminal;
    double m_started;
    int m_percent = -1;
};

} // namespace shears::app
