#include "ui/workspace/shown_cut.h"

#include "core/document/request_edits.h"

namespace shears::ui {

Result<SharedCut> planCut(std::shared_ptr<const Document> document, const Folds& folds, const QString& language,
                          const Request& pinned, std::span<const ValueId> preview)
{
    ShownCut cut{.document = std::move(document), .language = language};
    cut.request = preview.empty() ? pinned : withPinned(*cut.document, pinned, preview, Purpose::Target);
    // Folded shapes leave ops behind that only a plan drops.
    if (cut.request.cuts() || cut.document->isFolded()) {
        auto plan = cut.document->planOrClause(cut.request);
        SHEARS_TRY(plan);
        cut.plan = std::make_shared<const Plan>(std::move(*plan));
        cut.marks = marksWithout(cut, folds, pinned, preview, {});
    }
    return std::make_shared<const ShownCut>(std::move(cut));
}

diagram::Marks marksWithout(const ShownCut& cut, const Folds& folds, const Request& pinned,
                            std::span<const ValueId> preview, std::span<const OpId> gone)
{
    if (gone.empty() && !cut.document->edits().changesValues()) {
        return {*cut.document, folds, cut.plan, pinned, preview};
    }
    Plan shown = *cut.plan;
    for (const OpId op : gone) {
        shown.fates[op] = Fate::Unneeded;
    }
    // A plan keeps a bypassed op as a copy, which goes when the cut is saved.
    for (const OpId op : shown.fates.ids()) {
        shown.fates[op] = cut.document->program().ops[op].isBypassed ? Fate::Unneeded : shown.fates[op];
    }
    return {*cut.document, folds, std::make_shared<const Plan>(std::move(shown)), pinned, preview};
}

bool SameCut::operator==(const SameCut& other) const
{
    return cut == other.cut ||
           (cut && other.cut && cut->document == other.cut->document && cut->request == other.cut->request);
}

} // namespace shears::ui
