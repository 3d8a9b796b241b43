#pragma once

#include "core/picture/layout/band.h"

#include <QString>

#include <chrono>
#include <memory>

namespace shears::ui {

/// Keeps `shears-layout` processes and hands bands to them. Every method may be called from any thread, and none needs
/// an event loop. Workers start when they are first needed, and end with the pool.
class GraphvizPool {
public:
    struct Limits {
        /// Zero means one worker for each core.
        unsigned workerCount = 0;
        /// A worker that spends longer on one band is killed.
        std::chrono::milliseconds timePerBand{3000};
    };

    /// With no path, the worker is looked for in ../libexec from the running program, and then beside it.
    explicit GraphvizPool(const QString& workerPath = {});
    GraphvizPool(const QString& workerPath, Limits limits);
    ~GraphvizPool();

    GraphvizPool(const GraphvizPool&) = delete;
    GraphvizPool& operator=(const GraphvizPool&) = delete;

    /// Starts a worker ahead of the first band. Returns at once.
    void warmUp();

    /// The solver may outlive the pool, and then fails every band.
    layout::BandSolver solver() const;

private:
    class Dispatcher;
    std::shared_ptr<Dispatcher> m_dispatcher;
};

} // namespace shears::ui
