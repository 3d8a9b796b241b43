#pragma once

#include "core/engines/engine.h"
#include "core/engines/native/scope.h"

namespace shears::engines {

/// Runs what a plan keeps with Shears' own kernels, straight from the original program. It stays on one thread, as
/// oneDNN demands.
class Executor : public Runner {
public:
    /// Called around every op, each time that it runs, with the scope that it runs in. Before the op, its operands are
    /// there; after it, its results.
    struct Hooks {
        /// Whether the hooks see feed and fetch ops too.
        bool withEndOps = false;
        std::function<void(OpId, const Scope&)> before;
        std::function<void(OpId, const Scope&)> after;
    };

    /// Prepares the ops and reads the weights. The document must outlive the executor.
    static Result<std::unique_ptr<Executor>> create(const Document& document, Plan plan);

    Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options = {}) override
    {
        return run(inputs, options, {});
    }
    virtual Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options,
                                           const Hooks& hooks) = 0;

    /// Finds a weight, or an output of the latest run. All other tensors have been freed, and give null.
    virtual const Tensor* findTensor(std::string_view name) const = 0;

protected:
    using Runner::Runner;
};

} // namespace shears::engines
