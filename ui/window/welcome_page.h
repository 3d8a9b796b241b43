#pragma once

#include "core/platform/files.h"
#include "ui/lines/line_list.h"
#include "ui/window/commands.h"

#include <QLabel>

namespace shears::ui {

/// Fills the middle of the window while no model is open, with a drop area, recent files, and why the last one did not
/// open.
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

    QWidget* m_dropArea = new QWidget(this);
    QLabel* m_error = new QLabel(this);
    LineList* m_files = new LineList(this);
};

/// The newest model comes first.
std::vector<Path> recentModels();

} // namespace shears::ui
