#pragma once

#include "ui/base/job.h"

#include <QLabel>
#include <QPointer>
#include <QTimer>

namespace shears::ui {

/// Appears while a job takes more than a moment, with a button to cancel it.
class BusyIndicator : public QWidget {
    Q_OBJECT

public:
    explicit BusyIndicator(QWidget* parent = nullptr);

    void watch(Job& job, const QString& text);

private:
    void follow(Job& job, const QString& text);

    QLabel* m_label = new QLabel(this);
    /// These jobs are running, each with its text. The latest is shown.
    std::vector<std::pair<QPointer<Job>, QString>> m_running;
    QTimer m_delay;
};

} // namespace shears::ui
