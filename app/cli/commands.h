#pragma once

#include "app/options/model_options.h"

// Each command returns what to print, so that nothing is printed if it fails.

namespace shears::app {

struct CommandOptions : ModelOptions {
    bool json = false;
    std::string destination;
    bool force = false;
    std::string variable;
};

Result<std::string> info(const Document& document, const CommandOptions& options);
Result<std::string> prune(const Document& document, const CommandOptions& options);
Result<std::string> why(const Document& document, const CommandOptions& options);

} // namespace shears::app
