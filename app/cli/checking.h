#pragma once

#include "app/cli/saving.h"

namespace shears::app {

/// Adds `--check`, which it returns, and `--inputs`.
CLI::Option* addCheckOptions(CLI::App& command, CommandOptions& options);

/// Checks an export, adds the verdict to the findings, and tells whether it has passed. A bad file of inputs is an
/// error, but a model that cannot run is an answer.
Result<bool> addCheck(const Export& prepared, const CommandOptions& options, Findings& findings);

} // namespace shears::app
