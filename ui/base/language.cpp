#include "ui/base/language.h"

#include "core/base/words.h"

#include <QCoreApplication>
#include <QLocale>
#include <QTranslator>

#include <map>

namespace shears::ui {
namespace {

struct Translation {
    explicit Translation(const QString& languageCode) : code(languageCode)
    {
        if (!own.load(":/shears/translations/shears_" + code) || !ofQt.load(":/shears/translations/qtbase_" + code)) {
            qWarning("This build lacks the translation %s.", qUtf8Printable(code));
        }
    }

    QString code;
    QTranslator own;
    QTranslator ofQt;
};

/// The pointer is null while the language is English.
std::atomic<Translation*> current;

/// A translation is never unloaded, since work on another thread may be reading it.
Translation* translationInto(const QString& code)
{
    static std::map<QString, Translation> loaded;
    return code == languages.front().code ? nullptr : &loaded.try_emplace(code, code).first->second;
}

std::string translateForCore(std::string_view english)
{
    std::string source(english);
    const Translation* translation = current;
    const QString text = translation != nullptr ? translation->own.translate("core", source.c_str()) : QString();
    return text.isEmpty() ? source : text.toStdString();
}

void installInApplication()
{
    static Translation* installed = nullptr;
    if (Translation* old = std::exchange(installed, current)) {
        QCoreApplication::removeTranslator(&old->own);
        QCoreApplication::removeTranslator(&old->ofQt);
    }
    if (installed != nullptr) {
        QCoreApplication::installTranslator(&installed->ofQt);
        QCoreApplication::installTranslator(&installed->own);
    }
}

} // namespace

QString languageFor(const QString& choice, const QStringList& ofDesktop)
{
    for (const QString& wanted : QStringList(choice) + ofDesktop) {
        for (const Language& spoken : languages) {
            if (!wanted.isEmpty() && QLocale(wanted).language() == QLocale(spoken.code).language()) {
                return spoken.code;
            }
        }
    }
    return languages.front().code;
}

void applyLanguage(const QString& choice)
{
    Translation* translation = translationInto(languageFor(choice, QLocale::system().uiLanguages()));
    if (current.exchange(translation) == translation) {
        return;
    }
    setTranslator(translation != nullptr ? translateForCore : nullptr);
    if (QCoreApplication::instance() != nullptr) {
        installInApplication();
    } else {
        qAddPreRoutine(installInApplication);
    }
}

QString language()
{
    const Translation* translation = current;
    return translation != nullptr ? translation->code : languages.front().code;
}

} // namespace shears::ui
