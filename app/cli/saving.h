#pragma once

#include "app/cli/commands.h"
#include "app/cli/report.h"
#include "core/document/draft.h"
#include "core/jobs/export/product.h"

// The end of every command that writes a model.

namespace shears::app {

struct Saved {
    /// The files, or why there are none.
    std::string text;
    std::vector<Obstacle> obstacles;
    /// The targets of the cut that avoids those.
    std::vector<std::string> avoidingTargets;

    void addTo(Json& result, Report& report, const Program& program) const;
};

/// Saves the first product to `-o` and a second to `--tail`, all or nothing. `plan` is the first's, if it has one.
Result<Saved> saveProducts(const Draft& draft, const Plan* plan, std::span<const Product> products,
                           const CommandOptions& options, std::vector<std::string>& warnings);

/// Saves a product that has no plan, and answers with its inputs and outputs.
Result<Answer> saveWhole(const Draft& draft, const Product& product, const CommandOptions& options,
                         std::vector<std::string> warnings);

} // namespace shears::app
