#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"
#include "core/tensor/tensor.h"

namespace shears::engines {

struct Verdict {
    bool passed = true;
    /// It is infinite if a target has another shape or type.
    double largestDifference = 0;
    /// The source of the target that fails, or else that differs the most.
    std::string target;
    /// Whether the targets hold any finite number, without which agreeing means little.
    bool comparedNumbers = false;
    /// Whether attributes were edited, for the original too.
    bool isEdited = false;

    std::string sentence() const;
};

/// Proves a cut: runs the original, saves the cut in a temporary place, opens that, feeds it the original's values and
/// compares the targets.
class CutCheck {
public:
    /// Fails if no engine runs the document. The document and the plan must outlive the check.
    static Result<CutCheck> create(const Document& document, const Plan& cut);

    /// The original needs these inputs to compute both ends of the cut.
    const std::vector<CutEnd>& inputs() const { return m_original.inputs; }

    /// An error says why there is no verdict.
    Result<Verdict> run(std::span<const Tensor> inputs, const Progress& progress = {}) const;

private:
    CutCheck(const Document& document, const Plan& cut) : m_document(&document), m_cut(&cut) {}

    const Document& reference() const { return m_unfolded ? *m_unfolded : *m_document; }

    Result<std::vector<Datum>> runSaved(std::span<const Datum> inputs, const Progress& progress) const;

    const Document* m_document;
    const Plan* m_cut;
    /// The original without folded shapes, since only a run without a fold can prove it. It is null if none is folded.
    std::shared_ptr<const Document> m_unfolded;
    Plan m_original;
};

} // namespace shears::engines
