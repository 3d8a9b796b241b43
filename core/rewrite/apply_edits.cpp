#include "core/rewrite/apply_edits.h"

#include "core/rewrite/attribute_edits.h"

namespace shears {
namespace {

Result<ShapeReport> editTypes(Program& program, const DataFlow& flow, const Edits& edits, const ChangedValues& changed,
                              const std::stop_token& stop)
{
    const std::size_t corrected = dropRefutedSizes(program, stop);
    const auto before =
        changed.before || edits.attributes.empty() ? changed.before : std::make_shared<const Program>(program);
    for (const auto& [place, attribute] : edits.attributes) {
        setAttribute(program, place.first, attribute);
    }
    const ShapeQuery query{
        .given = {edits.shapes.begin(), edits.shapes.end()}, .changed = changed.staleness, .stop = stop};
    const Recording recording = edits.shapes.empty() && corrected == 0 ? Recording::Stale : Recording::All;
    return followShapes(program, before ? *before : program, flow, query, recording).map([&](ShapeReport&& report) {
        report.changedCount = std::max(report.changedCount, corrected);
        return std::move(report);
    });
}

} // namespace

Result<EditedModel> applyEdits(Model model, const DataFlow& flow, const Edits& edits, const ChangedValues& changed,
                               const std::stop_token& stop)
{
    auto shapes = edits.changesTypes() ? editTypes(model.program, flow, edits, changed, stop) : ShapeReport();
    SHEARS_TRY(shapes);
    auto clashes = rename(model, edits.names, edits.outputNames);
    SHEARS_TRY(clashes);
    putInOrder(model.program.inputs, edits.inputOrder);
    putInOrder(model.program.outputs, edits.outputOrder);
    return EditedModel{std::move(model), std::move(*shapes), std::move(*clashes)};
}

} // namespace shears
