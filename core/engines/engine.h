#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/tensor/tensor.h"

// An engine computes what a plan keeps. Its users deal in values and ops of the document, and never learn how:
//
//     const auto runner = makeRunner(document, plan);
//     (*runner)->run(inputs, {.onValue = [](ValueId value, const Datum& datum) { return !holdsNan(datum.tensor); }});

namespace shears::engines {

struct RunOptions {
    /// With 0, the engine uses one thread for each core.
    int threads = 0;
    /// Lets outputs keep their channels last. A cut that is fed such tensors rounds just as the original does.
    bool keepsOrder = false;
    /// Chooses the values for `onValue`, which without it gets all that the plan computes.
    std::function<bool(ValueId)> isWatched;
    /// Gets the inputs, and then each value as it arises, in every iteration of a loop. A loop's arguments arise when
    /// an op reads them. Tensors may have their channels last. Returning false ends the run early, without outputs.
    std::function<bool(ValueId, const Datum&)> onValue;
    /// Is called whenever an op has run, after its results were shown. An op's time leaves out the ops of its blocks.
    std::function<void(OpId, double seconds)> onOp;
    /// Lets an engine that prepares its kernels for every timed run do an untimed one first.
    bool warmsUp = false;
    /// The ops that read one of these values of block 0 get the tensor here instead. `onValue` gets what was computed.
    std::map<ValueId, Tensor> replacements;
    /// Each of these branches runs as if its condition had that value, and so does an op that selects between the arms'
    /// results. Each of these loops runs one iteration.
    std::map<OpId, bool> forced;
    /// Counts the ops of block 0. It is also asked inside blocks, so that even an endless loop can be cancelled.
    Progress progress;
};

/// A plan that is ready to run, as often as wanted. One thread must make a runner, use it and destroy it.
class Runner {
public:
    virtual ~Runner() = default;

    /// Takes a tensor for each of the plan's inputs, and gives a datum for each output. An op that cannot run spoils
    /// only the values that depend on it, which then carry its `failure`.
    virtual Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options = {}) = 0;
    /// Runs the plan, and fails with the first obstacle that it met if any output could not be computed.
    Result<std::vector<Datum>> runWhole(std::span<const Tensor> inputs, const RunOptions& options = {});

protected:
    explicit Runner(const Document& document) : m_document(&document) {}

    /// Tells how many other failures the latest run had met before this one.
    virtual std::size_t rankOf(const std::string& /*failure*/) const { return 0; }

private:
    const Document* m_document;
};

class Engine {
public:
    virtual ~Engine() = default;

    /// As the command line spells it, where it is a back end too.
    virtual std::string_view name() const = 0;
    /// Names it in a sentence, once it is translated.
    virtual std::string title() const = 0;
    virtual bool knows(Semantics semantics) const = 0;
    /// Fails with a sentence that says how to get what is missing. It takes no time to speak of.
    virtual Status checkInstalled() const { return {}; }
    /// Fails with a sentence if the engine cannot run this plan. The document must outlive the runner.
    virtual Result<std::unique_ptr<Runner>> prepare(const Document& document, const Plan& plan) const = 0;
};

/// Finds the engine that knows the document's ops, or says why it cannot be used.
Result<const Engine*> engineFor(const Document& document);
Result<const Engine*> engineFor(const Program& program);

inline bool canRun(const Document& document)
{
    return engineFor(document).has_value();
}

/// Computes the outputs of a model that has no inputs. This is what simplifying needs of an engine.
Result<std::vector<Datum>> evaluate(Model model);

/// Prepares the plan in the engine that accepts the document.
Result<std::unique_ptr<Runner>> makeRunner(const Document& document, const Plan& plan);

} // namespace shears::engines
