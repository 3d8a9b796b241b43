#pragma once

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "core/jobs/export/export.h"

// The end of every command that writes a model.

namespace shears::app {

/// An answer in both its forms, while it is being put together.
struct Findings {
    Diagnostics diagnostics;
    Json result;
    Report report;
};

/// Saves to `-o`, `--tail` and `--save-recipe`, all or nothing, and completes the answer. After an obstacle, or a check
/// that did not pass, it says why nothing is saved instead.
Result<Answer> saveAndAnswer(const Export& prepared, const CommandOptions& options, Findings findings);

/// Saves the whole model or one block, and answers with its inputs and outputs.
Result<Answer> saveWhole(const Draft& draft, const CommandOptions& options, Diagnostics diagnostics);

} // namespace shears::app
