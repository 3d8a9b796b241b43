#pragma once

#include "core/jobs/compare/watching.h"
#include "core/tensor/difference.h"
#include "core/tensor/numpy_files.h"

namespace shears::compare {

struct DumpMatch {
    std::string key;
    ValueId value;
    /// If not, the array was recognised by its shape and its values.
    bool isByName = true;
    Difference gap;
    bool differs = false;
};

/// How the tensors that were dumped somewhere differ from those that Shears computes.
struct DumpComparison {
    /// They are in the order in which the model computes the tensors.
    std::vector<DumpMatch> matches;
    std::vector<std::string> unmatched;
    /// Counts the unmatched arrays that name a tensor which Shears could not compute.
    std::size_t uncomputed = 0;
    /// Whether more was compared than inputs and weights.
    bool comparedResults = false;
    Diagnostics warnings;

    bool isSame() const { return comparedResults && uncomputed == 0 && firstDivergence() == nullptr; }
    /// Gives null if no array differs.
    const DumpMatch* firstDivergence() const;
    /// Gives a clause such as "3 of 40 tensors differ".
    std::string summary() const;
};

/// Picks the arrays that have the name of one of the plan's inputs.
Inputs inputsInDump(const Plan& plan, const NamedTensors& dump);

/// Runs the model, and finds the tensor that each array stands for: the one that its key names, or else the nearest of
/// its shape, provided that the two clearly resemble each other.
Result<DumpComparison> compareWithDump(const Document& document, const Inputs& inputs, const NamedTensors& dump,
                                       double tolerance = usualTolerance, const Progress& progress = {});

} // namespace shears::compare
