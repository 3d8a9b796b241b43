#pragma once

#include "core/picture/layout/band.h"

#include <map>
#include <mutex>

namespace shears::layout {

/// Orders each distinct band once, and plainly where the solver cannot. Thread-safe.
class BandCache {
public:
    explicit BandCache(BandSolver solver) : m_solver(std::move(solver)) {}

    const BandOrder& orderOf(Band band, const std::stop_token& stop);

private:
    struct Entry {
        std::mutex mutex;
        BandOrder order;
    };

    BandOrder solve(const Band& band, const std::stop_token& stop) const;

    BandSolver m_solver;
    std::mutex m_mutex;
    std::map<Band, Entry> m_entries;
};

} // namespace shears::layout
