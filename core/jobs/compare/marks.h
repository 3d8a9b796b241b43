#pragma once

#include "core/jobs/compare/comparison.h"
#include "core/jobs/compare/dump.h"
#include "core/picture/diagram/badges.h"

// What a picture of the first model says of each op. An op that the second model adds is marked on the op beside it,
// and the first tensor that differs has the badge of a caveat.

namespace shears::compare {

using Marks = Table<OpId, diagram::Badge>;

/// Gives the op that stands for a change or a value, if any: its own, its writer, or else its first reader.
OpId opOf(const Document& first, const Change& change);
OpId opOf(const Document& first, ValueId value);

Marks marksOf(const Document& first, const Comparison& comparison, ValueId firstDivergence = {});
Marks marksOf(const Document& document, const DumpComparison& comparison);

} // namespace shears::compare
