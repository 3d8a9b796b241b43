#include "core/picture/layout/layout.h"

#include "core/picture/layout/placement.h"
#include "core/picture/layout/router.h"

#include <atomic>
#include <condition_variable>
#include <optional>
#include <thread>

namespace shears::layout {
namespace {

// The first patch fills a screen, and later ones grow, so that a huge graph does not flood the receiver.
constexpr std::size_t firstPatchSize = 48;
constexpr std::size_t largestPatchSize = 4096;
/// How long finished boxes are held back for the next band.
constexpr std::chrono::milliseconds patience(8);

/// Solves bands on threads of its own. Each thread takes the bands from one waist to the next, in order.
class BandWorkers {
public:
    BandWorkers(const LayeredGraph& graph, const std::vector<BandCut>& cuts, const BandSolver& solver,
                unsigned threadCount)
        : m_graph(graph), m_cuts(cuts), m_cache(solver), m_middles(cuts.size())
    {
        for (std::size_t i = 0; i < std::min<std::size_t>(threadCount, cuts.size()); ++i) {
            m_threads.emplace_back([this] { work(); });
        }
    }

    ~BandWorkers() { stop(); }

    void stop()
    {
        m_stop.request_stop();
        const std::lock_guard lock(m_mutex);
        m_changed.notify_all();
    }

    bool finishesSoon(std::size_t band)
    {
        std::unique_lock lock(m_mutex);
        return m_changed.wait_for(lock, patience, [&] { return isSettled(band); });
    }

    /// Waits for the middles of a band's vertices. Gives none after a stop, and throws what a thread threw.
    std::optional<std::vector<double>> take(std::size_t band)
    {
        std::unique_lock lock(m_mutex);
        m_changed.wait(lock, [&] { return isSettled(band); });
        if (m_exception) {
            std::rethrow_exception(m_exception);
        }
        return m_stop.stop_requested() ? std::nullopt : std::move(m_middles[band]);
    }

private:
    bool isSettled(std::size_t band) const { return m_middles[band] || m_exception || m_stop.stop_requested(); }

    void work()
    {
        try {
            for (std::size_t band = m_nextBand++; band < m_cuts.size(); band = m_nextBand++) {
                if (m_cuts[band].startsAtWaist) {
                    solveRegion(band);
                }
            }
        } catch (...) {
            const std::lock_guard lock(m_mutex);
            m_exception = std::current_exception();
            m_changed.notify_all();
        }
    }

    void solveRegion(std::size_t band)
    {
        const std::stop_token stop = m_stop.get_token();
        std::vector<Pin> pins;
        if (const auto entering = m_graph.segmentsInto(m_cuts[band].rows.first); !entering.empty()) {
            pins.push_back({entering.front().from, -entering.front().offset});
        }
        for (bool goesOn = true; goesOn && !stop.stop_requested(); ++band) {
            const BandCut& cut = m_cuts[band];
            const OrderedRows rows = orderRows(m_graph, {cut.rows.first, cut.lookaheadEnd}, pins, m_cache, stop);
            std::vector<double> middles = placeRows(m_graph, cut, pins, rows, stop);

            goesOn = band + 1 < m_cuts.size() && !m_cuts[band + 1].startsAtWaist;
            pins.clear();
            for (const VertexId vertex : rows[cut.rows.end - 1 - cut.rows.first]) {
                pins.push_back({vertex, middles[vertex.get() - m_graph.firstVertex(cut.rows.first)]});
            }
            const std::lock_guard lock(m_mutex);
            m_middles[band] = std::move(middles);
            m_changed.notify_all();
        }
    }

    const LayeredGraph& m_graph;
    const std::vector<BandCut>& m_cuts;
    BandCache m_cache;
    std::atomic<std::size_t> m_nextBand = 0;
    std::stop_source m_stop;
    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::vector<std::optional<std::vector<double>>> m_middles;
    std::exception_ptr m_exception;
    /// They come last, so that the threads are joined while all that they use still exists.
    std::vector<std::jthread> m_threads;
};

} // namespace

void layOut(const Problem& problem, const BandSolver& solver, const std::function<void(Patch)>& deliver,
            std::stop_token stop, const LayoutOptions& options)
{
    const LayeredGraph graph(problem);
    const std::vector<BandCut> cuts = cutBands(graph, options.mostBoxesPerBand);
    const unsigned coreCount = std::max(1U, std::thread::hardware_concurrency());
    BandWorkers workers(graph, cuts, solver, options.threadCount > 0 ? options.threadCount : coreCount);
    const std::stop_callback stopWorkers(stop, [&workers] { workers.stop(); });

    Router router(problem, graph);
    Patch patch;
    std::size_t patchSize = firstPatchSize;
    for (std::size_t band = 0; band < cuts.size(); ++band) {
        const std::optional<std::vector<double>> middles = workers.take(band);
        if (!middles) {
            return;
        }
        router.addBand(cuts[band], *middles, patch);
        const bool isDue =
            band + 1 == cuts.size() || patch.boxes.size() >= patchSize || !workers.finishesSoon(band + 1);
        if (isDue && !patch.boxes.empty() && !stop.stop_requested()) {
            deliver(std::exchange(patch, {}));
            patchSize = std::min(patchSize * 4, largestPatchSize);
        }
    }
}

} // namespace shears::layout
