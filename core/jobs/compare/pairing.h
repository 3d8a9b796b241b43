#pragma once

#include "core/jobs/compare/dump.h"

namespace shears::compare {

struct Pairing {
    /// Its matches say how the tensors differ, and nothing yet of faults.
    DumpComparison comparison;
    /// These values agree with some array, and hold enough for that to mean something.
    std::set<ValueId> confirmed;
};

using PinnedKeys = std::map<std::string, ValueId, std::less<>>;

/// Finds the tensor that each array stands for: the one that its key names, or else the nearest of its size, provided
/// that the two clearly resemble each other. The keys in `pinned` stand for their values whatever they hold.
Result<Pairing> pairWithDump(const Document& document, const Plan& plan, const Inputs& inputs, const Dump& dump,
                             const PinnedKeys& pinned, const DumpOptions& options);

/// Integers and saturated floats come out the same from operands that are not.
bool vouchesForOperands(const Tensor& result);

/// Tells whether floats differ by more than the tolerance, and by more than runtimes round off near zero.
bool exceeds(const Difference& gap, double tolerance);

} // namespace shears::compare
