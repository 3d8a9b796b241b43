#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/engines/native/scope.h"

namespace shears::engines {

struct RunOptions {
    /// 0 is one for each core.
    int threads = 0;
    /// Whether the hooks see feed and fetch ops too.
    bool withEndOps = false;
    /// Leaves the outputs' channels last if they are. Fed so, a cut rounds just as the original does.
    bool keepsOrder = false;
    /// Called around every op, each time that it runs, with the scope that it runs in. Before it, its operands are
    /// there; after it, its results.
    std::function<void(OpId, const Scope&)> before;
    std::function<void(OpId, const Scope&)> after;
    /// Counts the ops of block 0. It is asked at every op of every block, so that even an endless loop can be left.
    Progress progress;
};

/// Runs what a plan keeps, straight from the original program, as often as wanted. An op that cannot run spoils only
/// the values that depend on it. One thread must make an executor, use it and destroy it, as oneDNN demands.
class Executor {
public:
    /// Prepares the ops and reads the weights. The document must outlive the executor.
    static Result<Executor> create(const Document& document, Plan plan);

    Executor(Executor&&) noexcept;
    Executor& operator=(Executor&&) noexcept;
    ~Executor();

    /// Takes a tensor for each of the plan's inputs, and gives a datum for each output, with its elements in the usual
    /// order or else with its `failure`. Only a cancelled run fails as a whole.
    Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options = {});
    /// The same, but fails with the first output that could not be computed.
    Result<std::vector<Datum>> runWhole(std::span<const Tensor> inputs, const RunOptions& options = {});

    /// A weight, or an output of the latest run; all else has been freed. Null if there is none.
    const Tensor* findTensor(std::string_view name) const;

private:
    class Machine;

    explicit Executor(std::unique_ptr<Machine> machine);

    std::unique_ptr<Machine> m_machine;
};

} // namespace shears::engines
