#include "core/jobs/export/adapted_part.h"

#include "core/base/text.h"
#include "core/formats/file_format.h"
#include "core/tables/adapting.h"

namespace shears {

Status adaptPart(const Document& document, const Table<OpId, OpId>& origins, ExportPart& part, Diagnostics& diagnostics)
{
    const FileFormat& format = formatOf(*part.program);
    const auto tool = backends::toolToAdaptTo(document.edits().adaptsTo, format.name());
    SHEARS_TRY(tool);
    const std::string title = backends::titleOf(**tool);
    if (!(*tool)->reads(format.name())) {
        const bool canBeConverted = (*tool)->reads("legacy") && findConverter(format.name(), "legacy") != nullptr;
        return tl::unexpected(Error{say("{} cannot be adapted to {}, which does not read {}.",
                                        quotePath(document.model().programFile), title, format.noun()),
                                    canBeConverted ? code::needsConversion : ""});
    }
    auto adaptation = backends::adapt(**tool, *part.model, *part.program);
    SHEARS_TRY(adaptation);
    if (!adaptation->mended) {
        diagnostics.push_back(diagnostic({"adapted", {}, Severity::Note}, "Nothing is rewritten for {}.", title));
    } else if (adaptation->ops.empty()) {
        diagnostics.push_back(
            diagnostic({"adapted", {}, Severity::Note}, "The weights that {} cannot load are left out.", title));
    } else {
        diagnostics.push_back(diagnostic({"adapted", {}, Severity::Note}, "Adapting to {} rewrites {}.", title,
                                         counted(adaptation->ops.size(), "op")));
    }
    for (const auto& [left, reason] : adaptation->left) {
        const OpId op = left ? origins[left] : OpId();
        diagnostics.push_back(diagnostic({"not-adapted", op}, "{} cannot be adapted to {}. {}",
                                         op ? describe(document.program(), op) : say("A part of the model"), title,
                                         reason));
    }
    if (adaptation->mended) {
        part.model = std::make_shared<const Model>(std::move(adaptation->mended->model));
        part.program = {part.model, &part.model->program};
    }
    return {};
}

} // namespace shears
