#pragma once

#include <QtGlobal>

namespace shears::ui {

/// Lets Qt draw without a display. It must come before the application object.
inline void drawWithoutDisplay()
{
    // On Windows there always is one, and the offscreen plugin would find no fonts.
#ifndef Q_OS_WIN
    qputenv("QT_QPA_PLATFORM", "offscreen");
#endif
}

} // namespace shears::ui
