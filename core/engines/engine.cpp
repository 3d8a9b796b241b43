#include "core/engines/engine.h"

#include "core/base/text.h"
#include "core/engines/native/executor.h"

#include <algorithm>
#include <array>

namespace shears::engines {
namespace {

class NativeEngine : public Engine {
public:
    std::string_view name() const override { return "shears"; }
    std::string title() const override { return phrase("Shears' own executor"); }

    Status accepts(const Document& document) const override
    {
        // All ops of a program are of one set, so the first speaks for the rest.
        const Table<OpId, Op>& ops = document.program().ops;
        constexpr std::array withKernels{Semantics::Paddle2, Semantics::Paddle3};
        if (!ops.empty() && std::ranges::count(withKernels, ops[OpId(0)].semantics) == 0) {
            return fail("Running is for Paddle models, and {} is an ONNX model; run it in ONNX Runtime.",
                        quotePath(document.model().programFile.filename()));
        }
        return {};
    }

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
    for (const Datum& output : *outputs) {
        if (output.failure) {
            return tl::unexpected(m_document->inFile({*output.failure}));
        }
    }
    return outputs;
}

Result<const Engine*> engineFor(const Document& document)
{
    static const NativeEngine native;
    SHEARS_TRY(native.accepts(document));
    return &native;
}

Result<std::unique_ptr<Runner>> makeRunner(const Document& document, const Plan& plan)
{
    return engineFor(document).and_then([&](const Engine* engine) { return engine->prepare(document, plan); });
}

} // namespace shears::engines
