#include "ui/window/busy_indicator.h"

#include "ui/base/boxes.h"
#include "ui/theme/icons.h"

#include <QProgressBar>
#include <QToolButton>

namespace shears::ui {

BusyIndicator::BusyIndicator(QWidget* parent) : QWidget(parent)
{
    auto* bar = new QProgressBar(this);
    m_label->setBuddy(bar);
    bar->setRange(0, 0);
    bar->setFixedWidth(110);
    auto* cancel = new QToolButton(this);
    cancel->setIcon(icon("close"));
    cancel->setText(tr("Cancel"));
    cancel->setToolTip(tr("Cancel"));
    cancel->setFixedSize(22, 18);
    hbox({m_label, bar, cancel}, this);

    m_delay.setSingleShot(true);
    m_delay.setInterval(300);
    connect(&m_delay, &QTimer::timeout, this,
            [this] { setVisible(!m_running.empty() && m_running.back().first != nullptr); });
    connect(cancel, &QToolButton::clicked, this, [this] {
        if (!m_running.empty() && m_running.back().first != nullptr) {
            m_running.back().first->cancel();
        }
    });
    hide();
}

void BusyIndicator::watch(Job& job, const QString& text)
{
    connect(&job, &Job::runningChanged, this, [this, &job, text] { follow(job, text); });
    follow(job, text);
}

void BusyIndicator::follow(Job& job, const QString& text)
{
    std::erase_if(m_running, [&job](const auto& other) { return other.first == nullptr || other.first == &job; });
    if (job.isRunning()) {
        m_running.emplace_back(&job, text);
        m_delay.start();
    }
    if (m_running.empty()) {
        hide();
    } else {
        m_label->setText(m_running.back().second);
    }
}

} // namespace shears::ui
