#include "ui/workers/graphviz_pool.h"

#include "core/picture/layout/band_codec.h"
#include "core/platform/child_process.h"

#include <QCoreApplication>
#include <QDeadlineTimer>
#include <QProcess>
#include <QThread>

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>

namespace shears::ui {
namespace {

QString installedWorkerPath()
{
    return QString::fromStdU16String((workerFolder() / "shears-layout").u16string());
}

/// A wait for the worker looks for a stop this often.
constexpr int pollMilliseconds = 10;

qint64 bytesOf(std::size_t wordCount)
{
    return static_cast<qint64>(wordCount * sizeof(std::uint32_t));
}

/// Runs one `shears-layout` process, for use on one thread. After a failure it is killed, and the next band starts
/// another.
class WorkerProcess {
public:
    using StopCheck = std::function<bool()>;
    using Words = std::vector<std::uint32_t>;

    explicit WorkerProcess(const QString& path)
    {
        m_process.setProgram(path);
        m_process.setStandardErrorFile(QProcess::nullDevice());
        ensureRunning();
    }

    ~WorkerProcess() { kill(); }

    Result<layout::BandOrder> solve(const layout::Band& band, std::chrono::milliseconds timeLimit,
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

private:
    Result<Words> exchange(const layout::Band& band, QDeadlineTimer deadline, const StopCheck& isStopped)
    {
        Words request = layout::encodeBand(band);
        request.insert(request.begin(), static_cast<std::uint32_t>(request.size()));
        m_process.write(reinterpret_cast<const char*>(request.data()), bytesOf(request.size()));

        const Result<Words> count = read(1, deadline, isStopped);
        SHEARS_TRY(count);
        if (count->front() != band.nodeCount()) {
            return fail("The layout worker gave no order.");
        }
        return read(band.nodeCount(), deadline, isStopped);
    }

    Result<Words> read(std::size_t count, QDeadlineTimer deadline, const StopCheck& isStopped)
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

    bool ensureRunning()
    {
        // Without an event loop, only a wait notices that an idle worker has died.
        if (m_process.state() == QProcess::Running && !m_process.waitForFinished(0)) {
            return true;
        }
        m_process.start();
        return m_process.waitForStarted();
    }

    void kill()
    {
        if (m_process.state() != QProcess::NotRunning) {
            m_process.kill();
            m_process.waitForFinished();
        }
        m_process.close();
    }

    QProcess m_process;
};

} // namespace

/// A QProcess belongs to one thread, so each worker has a thread that takes tasks from a common queue.
class GraphvizPool::Dispatcher {
public:
    Dispatcher(QString path, Limits limits) : m_path(std::move(path)), m_limits(limits)
    {
        if (m_limits.workerCount == 0) {
            m_limits.workerCount = static_cast<unsigned>(std::max(1, QThread::idealThreadCount()));
        }
    }

    void warmUp()
    {
        const std::lock_guard lock(m_mutex);
        if (m_threads.empty()) {
            addWorker();
        }
    }

    Result<layout::BandOrder> solve(const layout::Band& band, const std::stop_token& stop)
    {
        Task task{band, stop};
        std::unique_lock lock(m_mutex);
        m_queue.push_back(&task);
        if (m_queue.size() + m_busyCount > m_threads.size() && m_threads.size() < m_limits.workerCount) {
            addWorker();
        }
        m_changed.notify_all();
        m_changed.wait(lock, stop, [&] { return task.answer || isClosing(); });
        if (std::erase(m_queue, &task) > 0) {
            return fail("The layout was stopped.");
        }
        // A thread has the job and refers to it until it has answered, which it does promptly after a stop.
        m_changed.wait(lock, [&] { return task.answer.has_value(); });
        return std::move(*task.answer);
    }

    void close()
    {
        {
            const std::lock_guard lock(m_mutex);
            m_closing.request_stop();
            m_changed.notify_all();
        }
        for (const auto& thread : m_threads) {
            thread->wait();
        }
    }

private:
    struct Task {
        const layout::Band& band;
        std::stop_token stop;
        std::optional<Result<layout::BandOrder>> answer;
    };

    bool isClosing() const { return m_closing.stop_requested(); }

    void addWorker()
    {
        if (!isClosing()) {
            m_threads.emplace_back(QThread::create([this] { serve(); }))->start();
        }
    }

    void serve()
    {
        WorkerProcess process(m_path);
        while (Task* task = nextTask()) {
            const auto isStopped = [&] { return task->stop.stop_requested() || isClosing(); };
            Result<layout::BandOrder> answer = process.solve(task->band, m_limits.timePerBand, isStopped);
            const std::lock_guard lock(m_mutex);
            task->answer = std::move(answer);
            --m_busyCount;
            m_changed.notify_all();
        }
    }

    Task* nextTask()
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [this] { return !m_queue.empty() || isClosing(); });
        if (isClosing()) {
            return nullptr;
        }
        Task* task = m_queue.front();
        m_queue.pop_front();
        ++m_busyCount;
        return task;
    }

    QString m_path;
    Limits m_limits;
    std::mutex m_mutex;
    std::condition_variable_any m_changed;
    std::stop_source m_closing;
    std::deque<Task*> m_queue;
    std::size_t m_busyCount = 0;
    std::vector<std::unique_ptr<QThread>> m_threads;
};

GraphvizPool::GraphvizPool(const QString& workerPath) : GraphvizPool(workerPath, Limits()) {}

GraphvizPool::GraphvizPool(const QString& workerPath, Limits limits)
    : m_dispatcher(std::make_shared<Dispatcher>(workerPath.isEmpty() ? installedWorkerPath() : workerPath, limits))
{
}

GraphvizPool::~GraphvizPool()
{
    m_dispatcher->close();
}

void GraphvizPool::warmUp()
{
    m_dispatcher->warmUp();
}

layout::BandSolver GraphvizPool::solver() const
{
    return [dispatcher = m_dispatcher](const layout::Band& band, const std::stop_token& stop) {
        return dispatcher->solve(band, stop);
    };
}

} // namespace shears::ui
