#pragma once

#include <QStringList>

#include <array>

namespace shears::ui {

struct Language {
    const char* code;
    /// The name is in the language itself, so that it can be found from any other.
    const char* name;
};

/// Each language after the first has a file in resources/translations.
inline constexpr std::array languages{Language{"en", "English"}, Language{"zh_CN", "简体中文"}};

/// Returns the code that `choice` names, or else that of the first of the desktop's languages that Shears speaks.
QString languageFor(const QString& choice, const QStringList& ofDesktop);

/// Translates the window, Qt's own dialogs and the core's sentences. An empty `choice` follows the desktop.
/// It may be called before there is an application object, so that a model read by then is described in the language.
void applyLanguage(const QString& choice);

/// Returns the code of the language in use, which is English until another is applied.
QString language();

} // namespace shears::ui
