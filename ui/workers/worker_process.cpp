#include "ui/workers/worker_process.h"

#include "core/picture/layout/band_codec.h"

namespace shears::ui {
namespace {

/// How often a wait for the worker looks for a stop.
constexpr int pollMilliseconds = 10;

qint64 bytesOf(std::size_t wordCount)
{
    return static_cast<qint64>(wordCount * sizeof(std::uint32_t));
}

} // namespace

WorkerProcess::WorkerProcess(const QString& path)
{
    m_process.setProgram(path);
    m_process.setStandardErrorFile(QProcess::nullDevice());
    ensureRunning();
}

WorkerProcess::~WorkerProcess()
{
    kill();
}

Result<layout::BandOrder> WorkerProcess::solve(const layout::Band& band, std::chrono::milliseconds timeLimit,
                                               const StopCheck& isStopped)
{
    if (!ensureRunning()) {
        return fail("The layout worker {} could not be started.", m_process.program().toStdString());
    }
    Result<Words> order = exchange(band, QDeadlineTimer(timeLimit), isStopped);
    if (!order) {
        kill();
    }
    return order;
}

Result<WorkerProcess::Words> WorkerProcess::exchange(const layout::Band& band, QDeadlineTimer deadline,
                                                     const StopCheck& isStopped)
{
    Words request = layout::encodeBand(band);
    request.insert(request.begin(), static_cast<std::uint32_t>(request.size()));
    m_process.write(reinterpret_cast<const char*>(request.data()), bytesOf(request.size()));

    const Result<Words> count = read(1, deadline, isStopped);
    if (!count) {
        return fail(count);
    }
    if (count->front() != band.nodeCount()) {
        return fail("The layout worker gave no order.");
    }
    return read(band.nodeCount(), deadline, isStopped);
}

Result<WorkerProcess::Words> WorkerProcess::read(std::size_t count, QDeadlineTimer deadline, const StopCheck& isStopped)
{
    while (m_process.bytesAvailable() < bytesOf(count)) {
        if (m_process.state() != QProcess::Running) {
            return fail("The layout worker crashed.");
        }
        if (isStopped()) {
            return fail("The layout was stopped.");
        }
        if (deadline.hasExpired()) {
            return fail("The layout worker took too long.");
        }
        m_process.waitForReadyRead(pollMilliseconds);
    }
    Words words(count);
    m_process.read(reinterpret_cast<char*>(words.data()), bytesOf(count));
    return words;
}

bool WorkerProcess::ensureRunning()
{
    // Without an event loop, only a wait notices that an idle worker has died.
    if (m_process.state() == QProcess::Running && !m_process.waitForFinished(0)) {
        return true;
    }
    m_process.start();
    return m_process.waitForStarted();
}

void WorkerProcess::kill()
{
    if (m_process.state() != QProcess::NotRunning) {
        m_process.kill();
        m_process.waitForFinished();
    }
    m_process.close();
}

} // namespace shears::ui
