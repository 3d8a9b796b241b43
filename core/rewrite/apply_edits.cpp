#include "core/rewrite/apply_edits.h"

#include "core/analysis/shapes/records.h"
#include "core/program/names.h"
#include "core/rewrite/attribute_edits.h"
#include "core/rewrite/renaming.h"
#include "core/rewrite/shape_folding.h"

namespace shears {

Result<EditedModel> applyEdits(const Model& source, const DataFlow& flow, const Edits& edits,
                               const std::stop_token& stop)
{
    EditedModel edited{source};
    Program& program = edited.model.program;
    for (const auto& [place, attribute] : edits.attributes) {
        setAttribute(program, place.first, attribute);
    }
    ShapeQuery query{.given = {edits.shapes.begin(), edits.shapes.end()}, .stop = stop};
    if (!edits.shapes.empty()) {
        auto report = followShapes(program, flow, query);
        SHEARS_TRY(report);
        edited.shapes = std::move(*report);
    } else if (!edits.attributes.empty()) {
        const Shapes shapes = inferShapes(program, query);
        recordTypes(program, shapes, Recording::Stale);
        if (const auto conflicts = newConflicts(shapes, source.program, stop); !conflicts.empty()) {
            edited.warnings.push_back(diagnostic({"shape-conflict"}, "The shapes do not fit at {}: {}.",
                                                 describe(program, conflicts.front().op), conflicts.front().text));
        }
    }
    if (edits.foldsShapes) {
        foldShapes(program, flow, std::move(query), edited.shapes);
    }
    SHEARS_TRY(rename(edited.model, edits.names, edits.outputNames));
    putInOrder(program.inputs, edits.inputOrder);
    putInOrder(program.outputs, edits.outputOrder);
    return edited;
}

} // namespace shears
