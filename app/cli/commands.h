#pragma once

#include "app/options/model_options.h"
#include "core/tensor/tensor.h"

// Each command returns what to print, so that nothing is printed if it fails.

namespace shears::app {

struct CommandOptions : ModelOptions {
    bool json = false;
    std::string destination;
    bool force = false;
    std::string variable;
    std::string inputs;
    bool checks = false;
    int threads = 0;
    int repeats = 1;
};

struct Answer {
    std::string text;
    int exitCode = exitDone;
};

Result<Answer> info(const Document& document, const CommandOptions& options);
Result<Answer> prune(const Document& document, const CommandOptions& options);
Result<Answer> why(const Document& document, const CommandOptions& options);
Result<Answer> runModel(const Document& document, const CommandOptions& options);

/// From `--inputs`, or else seeded.
Result<std::vector<Tensor>> inputsFor(const Document& document, std::span<const CutEnd> inputs,
                                      const CommandOptions& options);

} // namespace shears::app
