#pragma once

#include "core/picture/diagram/marks.h"

#include <QString>

namespace shears::ui {

/// One cut with all that the window shows of it. It never changes, so the history and any thread can share it.
struct ShownCut {
    std::shared_ptr<const Document> document;
    /// The plan's warnings are in this language.
    QString language;
    Request request;
    /// There is no plan if nothing is cut.
    std::shared_ptr<const Plan> plan;
    diagram::Marks marks;
};

using SharedCut = std::shared_ptr<const ShownCut>;

/// Plans what is pinned, with the previewed values as further targets. An error is a clause.
Result<SharedCut> planCut(std::shared_ptr<const Document> document, const Folds& folds, const QString& language,
                          const Request& pinned, std::span<const ValueId> preview = {});

/// Marks a cut as if it did not keep these ops either.
diagram::Marks marksWithout(const ShownCut& cut, const Folds& folds, const Request& pinned,
                            std::span<const ValueId> preview, std::span<const OpId> gone);

/// Compares cuts by what they would save, whatever their language.
struct SameCut {
    SharedCut cut;

    bool operator==(const SameCut& other) const;
};

} // namespace shears::ui
