#pragma once

#include "core/ops/call.h"
#include "core/ops/catalogue.h"

namespace shears {

/// The elements of an op's first result, whose outline the call holds, if it is one of the few ops that shapes are
/// computed with. Otherwise empty.
std::vector<double> hintsFor(const OpDefinition& entry, const Call& call);

} // namespace shears
