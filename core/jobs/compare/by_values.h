#pragma once

#include "core/jobs/compare/dump.h"

// A converter or a simplifier keeps few of a model's ops, so what it has made is compared by its values alone.

namespace shears::compare {

/// Tells whether the two have ops of different sets, between which nothing can be matched.
bool areForeign(const Document& first, const Document& second);
/// Tells whether the runs of the two are compared by values, rather than op by op.
bool comparesByValues(const Document& first, const Document& second);

/// Runs a model, and keeps every tensor of its top block. `outputs` are the values of another model that its own
/// outputs stand for, as far as there are any.
Result<Dump> dumpOf(const Document& document, const Inputs& inputs, std::span<const ValueId> outputs,
                    const Progress& progress = {});

struct ValueComparison {
    DumpComparison comparison;
    /// These are the second model's tensors.
    Dump dump;
    /// The first model ran on these.
    Inputs inputs;
};

/// Inputs and outputs go by their names, and else by their order.
Result<ValueComparison> compareByValues(const Document& first, const Document& second, const InputSource& source,
                                        const DumpOptions& options = {});

struct ComparedTensors {
    Tensor own;
    Tensor other;
    /// This is `other` less `own`. It has no data if their shapes differ.
    Tensor difference;
};

/// Runs the first model again, for the sake of one match.
Result<ComparedTensors> tensorsOf(const Document& first, const ValueComparison& compared, const DumpMatch& match,
                                  const Progress& progress = {});

} // namespace shears::compare
