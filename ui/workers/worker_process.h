#pragma once

#include "core/picture/layout/band.h"

#include <QDeadlineTimer>
#include <QProcess>

namespace shears::ui {

/// One `shears-layout` process, for use on one thread. After a failure it is killed, and the next band starts another.
class WorkerProcess {
public:
    using StopCheck = std::function<bool()>;

    explicit WorkerProcess(const QString& path);
    ~WorkerProcess();

    Result<layout::BandOrder> solve(const layout::Band& band, std::chrono::milliseconds timeLimit,
                                    const StopCheck& isStopped);

private:
    using Words = std::vector<std::uint32_t>;

    Result<Words> exchange(const layout::Band& band, QDeadlineTimer deadline, const StopCheck& isStopped);
    Result<Words> read(std::size_t count, QDeadlineTimer deadline, const StopCheck& isStopped);
    bool ensureRunning();
    void kill();

    QProcess m_process;
};

} // namespace shears::ui
