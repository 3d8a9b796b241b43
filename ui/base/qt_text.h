#pragma once

#include "core/base/text.h"
#include "core/platform/files.h"

#include <QString>

namespace shears::ui {

/// Converts text that is known to be printable.
inline QString qt(std::string_view utf8)
{
    return QString::fromUtf8(utf8.data(), static_cast<qsizetype>(utf8.size()));
}

/// Converts bytes from a model, and escapes those that are not printable.
inline QString shown(std::string_view bytes)
{
    return qt(printable(bytes));
}

inline QString number(std::size_t count)
{
    return qt(withThousands(count));
}

/// Writes a number with four significant digits.
inline QString brief(double number)
{
    return QString::number(number, 'g', 4);
}

inline QString pathText(const Path& path)
{
    return qt(toUtf8(path));
}

inline Path pathOf(const QString& text)
{
    return toPath(text.toStdString());
}

/// Qt guesses whether a tooltip is markup, so text from a model is always made markup that shows it as it is.
inline QString asTooltip(const QString& plain)
{
    return plain.isEmpty() ? plain : "<p style='white-space:pre-wrap'>" + plain.toHtmlEscaped() + "</p>";
}

/// In menus and on buttons, `&` would mark a shortcut.
inline QString asLabel(QString plain)
{
    return plain.replace('&', "&&");
}

/// Makes a sentence of one of the core's clauses.
inline QString asSentence(const Error& clause)
{
    return qt(say("{}.", clause.message));
}

/// Returns a menu's text for use elsewhere. Chinese gives the shortcut's letter in brackets, which go too.
inline QString withoutMnemonic(QString label)
{
    if (const qsizetype bracket = label.indexOf("(&"); bracket >= 0) {
        label.remove(bracket, 4);
    }
    return label.remove('&');
}

/// Normalises typed sizes, because a Chinese input method gives its own comma and minus, and pills show `×`.
inline std::string typedSizes(QString text)
{
    return text.replace("－", "-").toStdString();
}

} // namespace shears::ui
