#pragma once

#include <QSettings>
#include <QStringList>

// What is remembered between runs. Keys and their meanings never change, because users' settings must keep working.

namespace shears::ui::settings {

template <typename T>
struct Setting {
    const char* key;
    T defaultValue;

    T get() const { return QSettings().value(key, defaultValue).template value<T>(); }
    void set(const T& value) const { QSettings().setValue(key, value); }
};

/// The value is "light", "dark", or empty to follow the desktop.
inline const Setting<QString> theme{"view/theme", {}};
/// The value is "en", "zh_CN", or empty to follow the desktop.
inline const Setting<QString> language{"view/language", {}};
inline const Setting<bool> previewOnClick{"view/previewOnClick", true};
inline const Setting<bool> foldLargeModels{"view/foldLargeModels", true};
inline const Setting<bool> leftToRight{"view/leftToRight", false};
inline const Setting<bool> minimap{"view/minimap", true};
inline const Setting<QByteArray> windowGeometry{"window/geometry", {}};
inline const Setting<QByteArray> windowDocks{"window/docks", {}};
/// The newest file comes first.
inline const Setting<QStringList> recentFiles{"files/recent", {}};

inline void addRecentFile(const QString& path)
{
    constexpr qsizetype most = 8;
    QStringList files = recentFiles.get();
    files.removeAll(path);
    files.prepend(path);
    recentFiles.set(files.mid(0, most));
}

} // namespace shears::ui::settings
