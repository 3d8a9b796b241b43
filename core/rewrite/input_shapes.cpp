#include "core/rewrite/input_shapes.h"

#include "core/analysis/shapes/records.h"
#include "core/analysis/shapes/shapes.h"
#include "core/base/text.h"
#include "core/program/names.h"
#include "core/prune/boundaries.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <set>

namespace shears {
namespace {

/// Finds the reshapes that have the old batch baked in. One to 1×-1×4 takes any batch, and runs its samples together.
std::vector<ShapeTrouble> bakedBatches(const Program& program, const DataFlow& flow, const Shapes& shapes)
{
    const auto batchOf = [](const Type& type) {
        return type.shape && type.shape->size() > 1 ? type.shape->front().size : unknownSize;
    };
    const auto oldAndNew = [&](ValueId value) {
        return std::pair(batchOf(program.typeOf(value)), batchOf(shapes.facts[value].type));
    };
    std::set<std::pair<std::int64_t, std::int64_t>> inputBatches;
    for (const Endpoint& input : program.inputs) {
        inputBatches.insert(oldAndNew(input.value));
    }
    std::vector<ShapeTrouble> troubles;
    for (const OpId id : program.blocks[topBlock].ops) {
        const Op& op = program.ops[id];
        const std::vector<ValueId> results = resultsOf(program, id);
        const auto named = std::ranges::find(op.inputs, "X", &Input::slot);
        if (!flow.definition(id).has(Trait::Reshapes) || results.empty() || op.inputs.empty()) {
            continue;
        }
        const ValueId from = (named == op.inputs.end() ? op.inputs.front() : *named).value;
        const auto [old, batch] = from ? oldAndNew(from) : std::pair(unknownSize, unknownSize);
        if (isKnown(old) && batch != old && inputBatches.contains({old, batch}) &&
            oldAndNew(results.front()) == std::pair(old, old)) {
            troubles.push_back({id, say("it has the batch of {} baked in, and would turn {} into {}", old,
                                        dimsText(shapes.facts[from].dims().value_or(Dims())),
                                        dimsText(*shapes.facts[results.front()].dims()))});
        }
    }
    return troubles;
}

/// An open size conflicts with nothing, so a size that the query frees is tried at a multiple of what it was.
std::vector<ShapeTrouble> conflictsOf(const Program& program, const DataFlow& flow, ShapeQuery query,
                                      const Shapes& inferred)
{
    constexpr std::int64_t multiple = 3;
    std::vector<std::string> tried;
    for (auto& [input, shape] : query.given) {
        const Shape asked = shape;
        const Dims old = dimsOf(program.typeOf(input).shape.value_or(Shape()));
        for (std::size_t axis = 0; axis < old.size(); ++axis) {
            if (!isKnown(shape[axis].size) && isKnown(old[axis]) && isPlausible(old[axis])) {
                shape[axis] = {multiple * old[axis]};
            }
        }
        if (shape != asked) {
            tried.push_back(say("{} is {}", quote(labelOf(program, input)), shapeText(shape)));
        }
    }
    std::ranges::sort(tried);
    const Shapes probed = tried.empty() ? Shapes() : inferShapes(program, query);
    const Shapes& shapes = tried.empty() ? inferred : probed;
    std::vector<ShapeTrouble> conflicts = bakedBatches(program, flow, shapes);
    std::ranges::move(newConflicts(shapes, program, query.stop), std::back_inserter(conflicts));
    std::ranges::stable_sort(conflicts, {},
                             [&](const ShapeTrouble& conflict) { return program.enclosingOp(conflict.op, topBlock); });
    const std::string condition = tried.empty() ? "" : say(", if {}", listed(tried));
    for (ShapeTrouble& conflict : conflicts) {
        conflict.text =
            say("the new shapes conflict at {}{}: {}", describe(program, conflict.op), condition, conflict.text);
    }
    return conflicts;
}

/// Finds the first op that gives a size that is not known, although it could know its operands' sizes.
std::optional<ShapeTrouble> firstLoss(const Program& program, const DataFlow& flow, const Shapes& shapes)
{
    const auto isStatic = [&](ValueId value) {
        const std::optional<Dims> dims = shapes.facts[value].dims();
        return program.typeOf(value).kind != TypeKind::Tensor || (dims && isKnown(*dims)) ||
               program.values[value].origin == Origin::Unset;
    };
    const auto isLost = [&](ValueId value) { return !isStatic(value) && !flow.readers(value).empty(); };
    const auto hasChanged = [&](ValueId value) {
        const std::optional<Shape>& old = program.typeOf(value).shape;
        return old && shapes.facts[value].type.shape && shapes.facts[value].dims() != dimsOf(*old);
    };
    for (const OpId id : program.blocks[topBlock].ops) {
        if (program.ops[id].kind != OpKind::Compute || std::ranges::none_of(resultsOf(program, id), isLost)) {
            continue;
        }
        const bool hasRule = shapes.hasRule[id];
        if (hasRule ? std::ranges::all_of(throughLists(program, flow, flow.reads(id)), isStatic)
                    : std::ranges::any_of(flow.reads(id), hasChanged)) {
            const std::string cause = shapes.failures.contains(id) ? shapes.failures.at(id).cause
                                      : hasRule ? say("the size of its result is not known before it runs")
                                                : say("Shears has no shape rule for it");
            return {{id, say("shapes cannot follow past {}: {}", describe(program, id), cause)}};
        }
    }
    return std::nullopt;
}

} // namespace

Status checkInputShape(const Program& program, ValueId input, const Shape& shape)
{
    const Type& type = program.typeOf(input);
    const std::string name = quote(labelOf(program, input));
    if (program.values[input].origin != Origin::Input || type.kind != TypeKind::Tensor) {
        return fail("{} is not a tensor that the model takes as an input", name);
    }
    if (type.shape && type.shape->size() != shape.size()) {
        return fail("{} is {}, so it takes {}, not {}", name, shapeText(type.shape),
                    counted(type.shape->size(), "size"), shape.size());
    }
    return unlessRefused([&] { product(dimsOf(shape)); }).map_error([&](const Error&) {
        return Error{say("the shape {} is too large for {}", shapeText(shape), name)};
    });
}

Result<ShapeReport> followShapes(Program& program, const DataFlow& flow, const ShapeQuery& query)
{
    for (const auto& [input, shape] : query.given) {
        SHEARS_TRY(checkInputShape(program, input, shape));
    }
    const Shapes shapes = inferShapes(program, query);
    ShapeReport report{.conflicts = conflictsOf(program, flow, query, shapes)};
    report.loss = report.conflicts.empty() ? firstLoss(program, flow, shapes) : std::nullopt;
    for (const auto& [input, shape] : query.given) {
        program.variables[program.values[input].variable].type.shape = shape;
    }
    report.changedCount = recordTypes(program, shapes, Recording::All);
    return report;
}

std::vector<ShapeTrouble> newConflicts(const Shapes& shapes, const Program& before, const std::stop_token& stop)
{
    const Shapes anyway = shapes.failures.empty() ? Shapes() : inferShapes(before, {.stop = stop});
    std::vector<ShapeTrouble> conflicts;
    for (const auto& [op, failure] : shapes.failures) {
        if (failure.isConflict && !anyway.failures.contains(op)) {
            conflicts.push_back({op, failure.cause});
        }
    }
    return conflicts;
}

} // namespace shears
