#include "core/engines/engine.h"

#include "core/base/text.h"
#include "core/engines/native/executor.h"
#include "core/engines/onnxruntime/onnx_engine.h"

namespace shears::engines {
namespace {

class NativeEngine : public Engine {
public:
    std::string_view name() const override { return "shears"; }
    std::string title() const override { return phrase("Shears' own executor"); }

    bool knows(Semantics semantics) const override { return semantics != Semantics::Onnx; }

    Result<std::unique_ptr<Runner>> prepare(const Document& document, const Plan& plan) const override
    {
        return Executor::create(document, plan);
    }
};

/// Adds the frozen values to the inputs, so that no engine has to know of them.
class FrozenRunner : public Runner {
public:
    FrozenRunner(const Document& document, const Plan& plan, std::unique_ptr<Runner> inner)
        : Runner(document),
          m_inner(std::move(inner)),
          m_frozen(collect(plan.frozen, [&](const CutEnd& end) { return *document.program().frozen.at(end.value); }))
    {
    }

    Result<std::vector<Datum>> run(std::span<const Tensor> inputs, const RunOptions& options) override
    {
        std::vector<Tensor> all(inputs.begin(), inputs.end());
        std::ranges::copy(m_frozen, std::back_inserter(all));
        return m_inner->run(all, options);
    }

private:
    std::unique_ptr<Runner> m_inner;
    std::vector<Tensor> m_frozen;
};

} // namespace

Result<std::vector<Datum>> Runner::runWhole(std::span<const Tensor> inputs, const RunOptions& options)
{
    auto outputs = run(inputs, options);
    SHEARS_TRY(outputs);
    const std::string* first = nullptr;
    for (const Datum& output : *outputs) {
        if (output.failure && (first == nullptr || rankOf(*output.failure) < rankOf(*first))) {
            first = output.failure.get();
        }
    }
    if (first != nullptr) {
        return tl::unexpected(m_document->inFile({*first}));
    }
    return outputs;
}

Result<const Engine*> engineFor(const Program& program)
{
    static const NativeEngine native;
    // All ops of a program are of one set, so the first speaks for the rest.
    const Engine& engine =
        program.ops.empty() || native.knows(program.ops[OpId(0)].semantics) ? native : onnxRuntimeEngine();
    SHEARS_TRY(engine.checkInstalled());
    return &engine;
}

Result<const Engine*> engineFor(const Document& document)
{
    return engineFor(document.program());
}

Result<std::unique_ptr<Runner>> makeRunner(const Document& document, const Plan& plan)
{
    const auto engine = engineFor(document);
    SHEARS_TRY(engine);
    if (plan.frozen.empty()) {
        return (*engine)->prepare(document, plan);
    }
    auto inner = (*engine)->prepare(document, withFrozenAsInputs(plan));
    SHEARS_TRY(inner);
    return std::make_unique<FrozenRunner>(document, plan, std::move(*inner));
}

Result<std::vector<Datum>> evaluate(Model model)
{
    const auto document = std::make_shared<const Document>(std::move(model));
    return document->plan({})
        .and_then([&](const Plan& plan) { return makeRunner(*document, plan); })
        .and_then([](const auto& runner) { return runner->run({}); });
}

} // namespace shears::engines
