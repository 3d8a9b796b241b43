#pragma once

#include "core/platform/files.h"
#include "ui/window/commands.h"

#include <QWidget>

class QLabel;

namespace shears::ui {

class LineList;

/// The middle of the window while no model is open: a drop area, recent files, and why the last one did not open.
class WelcomePage : public QWidget {
    Q_OBJECT

public:
    explicit WelcomePage(const Commands& commands, QWidget* parent = nullptr);

    /// `choices` are programs that could be opened instead.
    void showError(const QString& message, const std::vector<Path>& choices);
    /// Shows that something is being dragged over the window.
    void setArmed(bool isArmed);

signals:
    void picked(const shears::Path& path);

private:
    void list(const QString& title, const std::vector<Path>& paths);

    QWidget* m_dropArea;
    QLabel* m_error;
    LineList* m_files;
};

/// The newest first.
std::vector<Path> recentModels();

} // namespace shears::ui
