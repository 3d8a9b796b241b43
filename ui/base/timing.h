#pragma once

namespace shears::ui {

/// Prints `shears.timing: EVENT MILLISECONDS` if `QT_LOGGING_RULES=shears.timing.debug=true`.
void logTiming(const char* event, double milliseconds);

} // namespace shears::ui
