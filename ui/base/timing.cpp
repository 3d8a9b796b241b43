#include "ui/base/timing.h"

#include <QLoggingCategory>

namespace shears::ui {

void logTiming(const char* event, double milliseconds)
{
    static const QLoggingCategory category("shears.timing", QtInfoMsg);
    if (category.isDebugEnabled()) {
        // Qt's logging is avoided, because it may go to the journal and has a pattern that users can change.
        std::fprintf(stderr, "%s: %s %s\n", category.categoryName(), event,
                     QByteArray::number(milliseconds, 'f', 1).data());
    }
}

} // namespace shears::ui
