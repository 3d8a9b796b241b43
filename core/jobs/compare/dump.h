#pragma once

#include "core/jobs/compare/watching.h"
#include "core/tensor/difference.h"
#include "core/tensor/numpy_files.h"

#include <set>

namespace shears::compare {

/// Tensors that were computed somewhere else: on a device, or by another model.
struct Dump {
    NamedTensors tensors;
    /// These keys stand for these values, whatever they are called.
    std::map<std::string, ValueId, std::less<>> outputs;
    /// It holds every tensor of a run, so a value that none of them resembles is suspect too.
    bool isWhole = false;
};

struct DumpMatch {
    std::string key;
    /// It has the sizes of the value's tensor where it can, and may have its channels last.
    Tensor array;
    ValueId value;
    /// If not, the array was recognised by its shape and its values.
    bool isByName = true;
    Difference gap;
    Likeness likeness;
    /// A difference that heals is none, and nor is noise in a tensor that is all but zero.
    bool differs = false;
    /// These are what is left of the difference when the model goes on from the dump's own tensors before this one.
    Difference ownGap;
    double addedError = 0;
    bool isFaulty = false;
};

/// How the tensors of a dump differ from those that Shears computes.
struct DumpComparison {
    /// They are in the order in which the model computes the tensors.
    std::vector<DumpMatch> matches;
    std::vector<std::string> unmatched;
    /// Each of these unmatched arrays could be a tensor that has changed beyond recognition.
    std::vector<std::string> suspects;
    /// These arrays differ from their namesakes, though all that is computed from those agrees.
    std::vector<std::string> healed;
    /// The op of this value is the first that gives something else for the same operands.
    ValueId fault;
    /// Counts the unmatched arrays that name a tensor which Shears could not compute.
    std::size_t uncomputed = 0;
    /// Whether more was compared than inputs and weights.
    bool comparedResults = false;
    /// If a second model lacks an output or has them in another order, this clause says so.
    std::string otherOutputs;
    Diagnostics warnings;

    bool isSame() const
    {
        return comparedResults && uncomputed == 0 && suspects.empty() && otherOutputs.empty() && !fault;
    }
    /// Gives the match in which the fault first shows, or null.
    const DumpMatch* firstDivergence() const;
    /// Lists the faulty matches, with the one that adds the most error first.
    std::vector<const DumpMatch*> worst() const;
    /// Gives a clause such as "3 of 40 tensors differ".
    std::string summary() const;
};

struct DumpOptions {
    double tolerance = usualTolerance;
    /// Without a plan, everything is computed.
    const Plan* plan = nullptr;
    Progress progress;
};

/// Picks the arrays that have the name of one of the plan's inputs.
Inputs inputsInDump(const Plan& plan, const NamedTensors& dump);

/// Runs the model, finds the tensor that each array stands for, and then the op that is at fault.
Result<DumpComparison> compareWithDump(const Document& document, const Inputs& inputs, const Dump& dump,
                                       const DumpOptions& options = {});

} // namespace shears::compare
