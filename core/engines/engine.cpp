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
    return engineFor(document).and_then([&](const Engine* engine) { return engine->prepare(document, plan); });
}

} // namespace shears::engines
