#pragma once

#include "core/jobs/compare/divergence.h"
#include "core/jobs/compare/dump.h"
#include "ui/state/input_choice.h"

// The core's comparisons of tensors, on the inputs that the user chose. These are slow, and may run on any thread.

namespace shears::ui {

/// What is not chosen is made up, at sizes that both models take.
Result<compare::RunComparison> runBothOn(const InputChoices& choices, const Document& first, const Document& second,
                                         const compare::Comparison& comparison, const Progress& progress);

/// The dump's own inputs come first. Every other one must have been chosen.
Result<compare::DumpComparison> compareDumpOn(const InputChoices& choices, const Document& document, const Path& dump,
                                              const Progress& progress);

} // namespace shears::ui
