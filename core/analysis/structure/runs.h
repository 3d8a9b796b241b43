#pragma once

#include "core/analysis/structure/copies.h"
#include "core/analysis/structure/scopes.h"

namespace shears::structure {

/// The outermost runs and parallel sets of a span, in order. None of them tears a scope.
std::vector<Copies> findRuns(const Sequence& sequence, const Scopes& scopes, Span span);

} // namespace shears::structure
