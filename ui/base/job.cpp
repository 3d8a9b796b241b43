#include "ui/base/job.h"

#include "core/tensor/refusal.h"
#include "ui/base/qt_text.h"

#include <QThreadPool>

namespace shears::ui {

void Job::Context::post(std::function<void()> callback) const
{
    job.queue([stop = stop, callback = std::move(callback)] {
        if (!stop.stop_requested()) {
            callback();
        }
    });
}

Progress Job::Context::progress() const
{
    return [this, shownPercent = 0](std::uint64_t done, std::uint64_t total) mutable {
        const auto percent = static_cast<int>(100 * shareOf(done, total));
        if (std::exchange(shownPercent, percent) != percent) {
            post([&job = job, percent] { emit job.progressed(job.m_percent = percent); });
        }
        return !stop.stop_requested();
    };
}

Job::Job(ErrorHandler showError) : m_showError(std::move(showError))
{
    connect(this, &Job::callbackQueued, this, &Job::runNextCallback, Qt::QueuedConnection);
}

Job::~Job()
{
    m_latest.request_stop();
    m_threads.clear();
}

void Job::start(std::function<Status(const Context&)> work)
{
    m_latest.request_stop();
    const auto own = m_threads.emplace(m_threads.end());
    *own = std::jthread([this, own, work = std::move(work)](const std::stop_token& stop) mutable {
        const Context context{*this, stop};
        Status status;
        try {
            status = std::exchange(work, {})(context);
        } catch (...) {
            status = tl::unexpected(currentExceptionError());
        }
        if (!status) {
            context.post([this, message = qt(status.error().message)] { m_showError(message); });
        }
        context.post([this] { setRunning(false); });
        queue([this, own] { m_threads.erase(own); });
    });
    m_latest = own->get_stop_source();
    m_percent = 0;
    setRunning(true);
}

void Job::cancel()
{
    m_latest.request_stop();
    setRunning(false);
}

void Job::queue(std::function<void()> callback)
{
    {
        const std::scoped_lock lock(m_callbacksMutex);
        m_callbacks.push_back(std::move(callback));
    }
    emit callbackQueued(QPrivateSignal());
}

void Job::runNextCallback()
{
    std::function<void()> callback;
    {
        const std::scoped_lock lock(m_callbacksMutex);
        callback = std::move(m_callbacks.front());
        m_callbacks.pop_front();
    }
    callback();
}

void Job::setRunning(bool isRunning)
{
    if (std::exchange(m_isRunning, isRunning) != isRunning) {
        emit runningChanged();
    }
}

void releaseLater(std::shared_ptr<const void> held)
{
    // The pool copies its task, and those copies must not keep the thing alive on this thread.
    const auto box = std::make_shared<std::shared_ptr<const void>>(std::move(held));
    QThreadPool::globalInstance()->start([box] { box->reset(); });
}

Error currentExceptionError()
{
    const QString fault = Job::tr("This failed because of a fault in Shears: %1.");
    try {
        throw;
    } catch (const std::bad_alloc&) {
        return {Job::tr("There is not enough memory for this model.").toStdString()};
    } catch (const Refusal& refusal) {
        return {say("{}.", refusal.cause)};
    } catch (const std::exception& exception) {
        return {fault.arg(shown(exception.what())).toStdString()};
    } catch (...) {
        return {fault.arg(Job::tr("an unknown exception")).toStdString()};
    }
}

} // namespace shears::ui
