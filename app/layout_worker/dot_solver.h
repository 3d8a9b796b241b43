#pragma once

#include "core/picture/layout/band.h"

#include <memory>

struct GVC_s;

namespace shears::layout {

/// Orders bands with Graphviz's dot. Graphviz has global state, so a process has one of these, on one thread.
class DotSolver {
public:
    DotSolver();

    Result<BandOrder> solve(const Band& band);

private:
    std::unique_ptr<GVC_s, int (*)(GVC_s*)> m_context;
};

} // namespace shears::layout
