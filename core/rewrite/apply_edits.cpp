#include "core/rewrite/apply_edits.h"

#include "core/rewrite/attribute_edits.h"
#include "core/rewrite/renaming.h"

namespace shears {

Result<EditedModel> applyEdits(const Model& source, const DataFlow& flow, const Edits& edits,
                               const std::stop_token& stop)
{
    EditedModel edited{source};
    Program& program = edited.model.program;
    for (const auto& [place, attribute] : edits.attributes) {
        setAttribute(program, place.first, attribute);
    }
    if (!edits.shapes.empty() || edits.foldsShapes) {
        auto report = followShapes(program, flow, edits.shapes, edits.foldsShapes, stop);
        SHEARS_TRY(report);
        edited.shapes = std::move(*report);
    }
    std::vector<OpId> changed;
    for (const auto& entry : edits.attributes) {
        changed.push_back(entry.first.first);
    }
    edited.warnings = staleShapeWarnings(program, flow, changed);
    SHEARS_TRY(rename(edited.model, edits.names, edits.outputNames));
    putInOrder(program.inputs, edits.inputOrder);
    putInOrder(program.outputs, edits.outputOrder);
    return edited;
}

} // namespace shears
