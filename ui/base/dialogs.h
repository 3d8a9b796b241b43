#pragma once

#include "ui/base/boxes.h"
#include "ui/base/qt_text.h"

#include <QDialog>
#include <QDir>
#include <QPushButton>

namespace shears::ui {

/// Every dialog has a Cancel button and a default button, and deletes itself when it closes.
class Dialog : public QDialog {
    Q_OBJECT

protected:
    Dialog(const QString& title, const QString& confirmText, QWidget* parent);

    /// Returns the bottom row: `leading` to the left, and the two buttons to the right.
    QLayout* buttonRow(std::initializer_list<BoxItem> leading = {});

    static constexpr QMargins margins{16, 16, 16, 14};

    QPushButton* m_cancel;
    QPushButton* m_confirm;
};

struct FileQuestion {
    QString title;
    /// The dialog starts in this folder, and proposes the file's name if one is given.
    QString start;
    QString filter;
    /// With a suffix, the dialog asks where to save, and asks again before it gives a name that is taken.
    QString suffixToSave;
};

/// Opens a file dialog and returns at once. `use` is called only if a file is chosen.
void askForFile(QWidget& parent, const FileQuestion& question, const std::function<void(const Path&)>& use);

/// Reads a path as people type it into a field: with stray spaces, or from `~/`.
inline Path typedPath(const QString& typed)
{
    return shears::typedPath(typed.trimmed().toStdString());
}

} // namespace shears::ui
