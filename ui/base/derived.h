#pragma once

#include "ui/base/job.h"

#include <optional>

namespace shears::ui {

/// Says what becomes of a derived value between a change of its key and the arrival of the next value.
enum class WhenStale {
    Drop,
    /// This suits a value that is safe to show a little longer, and spares its panel a flicker.
    Keep,
};

/// A value that is derived from the window's state, and computed in a job. The key holds all that the value depends
/// on. The owner passes the present key whenever the state may have changed:
///
///     if (m_obstacles.follow({cut.revision(), cut.plan()})) {
///         m_obstacles.compute([document = cut.document(), plan = cut.plan()](const Job::Context&) { ... });
///     }
///
/// A result that was begun for an earlier key never arrives. A value that is computed only on request, such as a run,
/// follows its key in the same way, and calls `compute` later.
template <typename Key, typename T>
class Derived : public Job {
public:
    /// `arrived` is called on the window's thread when the work has ended in a value or in an error.
    explicit Derived(const std::function<void()>& arrived, WhenStale whenStale = WhenStale::Drop)
        : Job([this](const QString& message) {
              m_error = message;
              m_arrived();
          }),
          m_arrived(arrived),
          m_whenStale(whenStale)
    {
    }

    /// The pointer is null until a value has arrived. Work that fails leaves the earlier value in place.
    const std::shared_ptr<const T>& value() const { return m_value; }
    /// The text is empty unless the latest work has failed.
    const QString& error() const { return m_error; }

    /// Returns whether the key has changed, in which case the work is cancelled and the value is stale.
    bool follow(const Key& key)
    {
        if (m_key == key) {
            return false;
        }
        m_key = key;
        reset(m_whenStale == WhenStale::Keep ? m_value : nullptr);
        return true;
    }

    /// Cancels the work, forgets its error, and replaces the value.
    void reset(std::shared_ptr<const T> value = nullptr)
    {
        m_value = std::move(value);
        m_error.clear();
        cancel();
    }

    /// `work` runs on another thread, so it must own what it reads.
    void compute(std::function<Result<T>(const Context&)> work)
    {
        m_error.clear();
        start(std::move(work), [this](T&& value) {
            m_value = std::make_shared<const T>(std::move(value));
            m_arrived();
        });
    }

private:
    std::function<void()> m_arrived;
    WhenStale m_whenStale;
    std::optional<Key> m_key;
    std::shared_ptr<const T> m_value;
    QString m_error;
};

} // namespace shears::ui
