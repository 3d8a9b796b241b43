#pragma once

#include "core/base/text.h"
#include "core/engines/engine.h"
#include "core/jobs/check/check.h"
#include "tests/onnx/text_model.h"

// Makes the model that a command with these flags would save, and looks at it.

namespace shears::test {

inline Result<Draft> draftOf(const Document& document, std::string_view flags)
{
    Diagnostics ignored;
    return resolveDraft(document, requestText(flags), ignored);
}

inline Result<Export> exportWith(const Document& document, std::string_view flags)
{
    return draftOf(document, flags).and_then([](const Draft& draft) {
        return prepareExport(draft, {.evaluate = engines::evaluate});
    });
}

/// The model is read back from the disk, so that nothing can pass that only its form in memory has.
class Saved {
public:
    Saved(const Document& document, std::string_view flags)
        : m_export(must(exportWith(document, flags))),
          m_document(must(Document::open(must(saveExport(m_export, {m_scratch / "saved"})))))
    {
    }

    const Document& document() const { return *m_document; }
    const Program& program() const { return m_document->program(); }
    std::string inputs() const { return namesOf(program().inputs); }
    bool isProved() const { return must(engines::checkExport(m_export)).passed(); }

    /// Lists the ops that people count, in all blocks.
    std::string types() const
    {
        std::vector<std::string> types;
        for (const Op& op : program().ops) {
            if (isCounted(op) && op.kind == OpKind::Compute) {
                types.emplace_back(op.type);
            }
        }
        return joined(types);
    }

    /// Gives the elements of the first output.
    std::vector<double> run(const std::vector<Tensor>& inputs) const
    {
        const auto runner = must(engines::makeRunner(*m_document, must(m_document->plan({}))));
        return must(runner->runWhole(inputs)).front().tensor.numbers();
    }

private:
    Scratch m_scratch;
    Export m_export;
    std::shared_ptr<const Document> m_document;
};

inline std::string refusalOf(const Document& document, std::string_view flags)
{
    const auto made = exportWith(document, flags);
    return made ? "accepted" : made.error().message;
}

inline Tensor floats(const std::vector<float>& elements)
{
    return Tensor::of({std::ssize(elements)}, elements);
}

} // namespace shears::test
