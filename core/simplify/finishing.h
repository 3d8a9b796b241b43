#pragma once

#include "core/document/document.h"

#include <functional>

// Edits keep every op and value under its id, so that the window can show them on the model as it was opened. What
// cannot be done under that rule is done here, to the program that is about to be saved.

namespace shears {

/// Computes the outputs of a model that has no inputs.
using Evaluate = std::function<Result<std::vector<Datum>>(Model)>;

struct FinishedCut {
    /// It has the weights that go with `program`.
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Program> program;
    /// These ops of the document were in the cut, and simplifying has done away with them.
    std::vector<OpId> simplified;
    Diagnostics diagnostics;
};

/// Stores the frozen values, which are the last inputs of `cut`, takes out the bypassed ops, and simplifies if the
/// edits ask for that. An error is a clause.
Result<FinishedCut> finishCut(const Document& document, Program cut, std::span<const CutEnd> frozen,
                              const Evaluate& evaluate);

} // namespace shears
