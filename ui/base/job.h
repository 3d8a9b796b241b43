#pragma once

#include "core/base/progress.h"
#include "core/base/result.h"

#include <QObject>

#include <functional>
#include <list>
#include <mutex>
#include <stop_token>
#include <thread>

namespace shears::ui {

/// Runs work away from the window's thread. Only the latest work counts: starting more stops what came before.
class Job : public QObject {
    Q_OBJECT

public:
    /// This is the work's only way back to the window.
    struct Context {
        Job& job;
        std::stop_token stop;

        /// Runs `callback` on the window's thread, unless the work has been stopped by then.
        void post(std::function<void()> callback) const;
        /// Returns a callback for the core, which updates `Job::progress` and cancels the core's work after a stop.
        Progress progress() const;
    };

    using ErrorHandler = std::function<void(const QString& message)>;

    /// `showError` gets each error that the work returns and each exception that it throws, on the window's thread.
    explicit Job(ErrorHandler showError);
    /// Waits for the work, which may therefore use whatever outlives the job.
    ~Job() override;

    void start(std::function<Status(const Context&)> work);

    /// `work` returns a Result, whose value goes to `use` on the window's thread.
    template <typename Work, typename Use>
    void start(Work work, Use use)
    {
        start([work = std::move(work), use = std::move(use)](const Context& context) -> Status {
            const auto result = std::make_shared<decltype(work(context))>(work(context));
            SHEARS_TRY(*result);
            context.post([use, result] { std::ignore = std::move(*result).map(use); });
            return {};
        });
    }

    /// Does work that cannot fail, and passes its result to `use`. Light work is done at once, on the caller's thread.
    template <typename Work, typename Use>
    void perform(bool isHeavy, Work work, Use use)
    {
        using Value = decltype(work(std::stop_token()));
        if (isHeavy) {
            start([work = std::move(work)](const Context& context) { return Result<Value>(work(context.stop)); }, use);
        } else {
            cancel();
            use(work(std::stop_token()));
        }
    }

    void cancel();
    bool isRunning() const { return m_isRunning; }
    /// Returns how much of the latest work is done, from 0 to 1.
    double progress() const { return m_percent / 100.0; }

signals:
    void runningChanged();
    void progressed(int percent);
    void callbackQueued(QPrivateSignal);

private:
    void queue(std::function<void()> callback);
    void runNextCallback();
    void setRunning(bool isRunning);

    ErrorHandler m_showError;
    /// Callbacks wait here and not in Qt's events, whose lock ThreadSanitizer cannot see.
    std::list<std::function<void()>> m_callbacks;
    std::mutex m_callbacksMutex;
    std::list<std::jthread> m_threads;
    /// This stops the latest work. All earlier work has been stopped already.
    std::stop_source m_latest;
    bool m_isRunning = false;
    int m_percent = 0;
};

/// Lets go of something on another thread, since freeing a large picture would hold the window up.
void releaseLater(std::shared_ptr<const void> held);

/// Words the exception that is being handled for the user. It must be called within a catch block.
Error currentExceptionError();

} // namespace shears::ui
