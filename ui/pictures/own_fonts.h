#pragma once

#include <QCoreApplication>
#include <QDirIterator>
#include <QFontDatabase>

namespace shears::ui {

/// Loads the fonts that lie beside the program, since a package for Windows cannot count on the system's.
inline void loadOwnFonts()
{
    for (QDirIterator files(QCoreApplication::applicationDirPath() + "/fonts", QDir::Files); files.hasNext();) {
        QFontDatabase::addApplicationFont(files.next());
    }
}

} // namespace shears::ui
