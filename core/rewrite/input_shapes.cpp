#include "core/rewrite/input_shapes.h"

#include "core/base/text.h"
#include "core/program/format.h"
#include "core/program/names.h"
#include "core/prune/boundaries.h"
#include "core/rewrite/attribute_limits.h"
#include "core/rewrite/baked_batches.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <ranges>

namespace shears {
namespace {

/// An open size conflicts with nothing, so a size that the query frees is tried at a multiple of what it was. This
/// returns the clauses that say so.
std::vector<std::string> fillFreedSizes(const Program& program, ShapeQuery& query)
{
    constexpr std::int64_t multiple = 3;
    std::vector<std::string> tried;
    for (auto& [input, shape] : query.given) {
        const std::optional<Shape> asked = shape;
        const Dims old = dimsOf(program.typeOf(input).shape.value_or(Shape()));
        for (std::size_t axis = 0; shape && shape->size() == old.size() && axis < old.size(); ++axis) {
            if (!isKnown((*shape)[axis].size) && isKnown(old[axis]) && isPlausible(old[axis])) {
                (*shape)[axis] = {multiple * old[axis]};
            }
        }
        if (shape != asked) {
            tried.push_back(say("{} is {}", quote(labelOf(program, input)), shapeText(shape)));
        }
    }
    std::ranges::sort(tried);
    return tried;
}

/// Leaves out what the rules also find before the edits, which is the file's own conflict or a shortcoming of the rule.
std::vector<ShapeTrouble> newFailures(const Shapes& shapes, const Program& before, const std::stop_token& stop)
{
    const Shapes anyway = shapes.failures.empty() ? Shapes() : inferShapes(before, {.stop = stop});
    std::vector<ShapeTrouble> conflicts;
    for (const auto& [op, failure] : shapes.failures) {
        const auto old = anyway.failures.find(op);
        const bool isNew = old == anyway.failures.end() || (failure.mayRun && !old->second.mayRun);
        if (failure.isConflict && isNew && (failure.mayRun || before.format->checksUntakenArms())) {
            conflicts.push_back({.op = op, .text = failure.cause, .mayRun = failure.mayRun});
        }
    }
    return conflicts;
}

std::vector<ShapeTrouble> conflictsOf(const Program& program, const Program& before, const DataFlow& flow,
                                      ShapeQuery query, const Shapes& inferred)
{
    const bool hasNewShapes = !query.given.empty();
    const std::vector<std::string> tried = fillFreedSizes(program, query);
    const Shapes probed = tried.empty() ? Shapes() : inferShapes(program, query);
    const Shapes& shapes = tried.empty() ? inferred : probed;
    std::vector<ShapeTrouble> conflicts = newFailures(shapes, before, query.stop);
    for (ShapeTrouble& conflict : conflicts) {
        conflict.isCertain = inferred.failures.contains(conflict.op);
    }
    addBakedBatches(program, flow, query, !tried.empty(), shapes, conflicts);
    std::ranges::stable_sort(conflicts, {}, [&](const ShapeTrouble& conflict) {
        return std::pair(!conflict.mayRun, program.enclosingOp(conflict.op, topBlock));
    });
    const std::string condition = tried.empty() ? "" : say(", if {}", listed(tried));
    for (ShapeTrouble& conflict : conflicts) {
        const std::string op = describe(program, conflict.op);
        conflict.text = hasNewShapes ? say("the new shapes conflict at {}{}: {}", op, condition, conflict.text)
                        : !query.changed.empty() ? say("the new values conflict at {}: {}", op, conflict.text)
                                                 : say("the new attributes conflict at {}: {}", op, conflict.text);
    }
    return conflicts;
}

/// Finds the branches that the original could only get through by one arm, if it were given such inputs. A speech model
/// may have an arm for each sample rate, say, and each takes another number of samples.
std::map<OpId, BlockId> findOnlyArms(const Program& program, ShapeQuery query)
{
    for (bool hasGrown = true; std::exchange(hasGrown, false);) {
        const Shapes shapes = inferShapes(program, query);
        for (const ShapeTrouble& conflict : newFailures(shapes, program, query.stop)) {
            BlockId arm = program.ops[conflict.op].block;
            while (shapes.takenArms.contains(program.blocks[arm].owner)) {
                arm = program.ops[program.blocks[arm].owner].block;
            }
            const OpId owner = program.blocks[arm].owner;
            if (conflict.mayRun && owner && program.ops[owner].control == Control::Branch) {
                const std::vector<BlockId>& arms = program.ops[owner].blocks;
                const BlockId other = arms.size() == 1 ? BlockId() : arm == arms.front() ? arms.back() : arms.front();
                hasGrown |= query.assumedArms.emplace(owner, other).second;
            }
        }
    }
    return std::move(query.assumedArms);
}

/// Lists the decided branches that would keep a model from loading: those with a conflict in an arm that never runs,
/// and those inside another block, which ONNX Runtime fails to replace by their arms itself.
std::set<OpId> unloadableBranches(const Program& program, const Shapes& shapes, std::span<const ShapeTrouble> conflicts)
{
    const auto ownerOf = [&program](OpId op) { return program.blocks[program.ops[op].block].owner; };
    std::set<OpId> branches;
    for (const ShapeTrouble& conflict : conflicts) {
        for (OpId op = conflict.op; op && !mayRun(program, shapes, op); op = ownerOf(op)) {
            branches.insert(ownerOf(op));
        }
    }
    for (const OpId inner : shapes.takenArms | std::views::keys) {
        for (OpId outer = ownerOf(inner); outer; outer = ownerOf(outer)) {
            branches.insert(inner);
            if (shapes.takenArms.contains(outer)) {
                branches.insert(outer);
            }
        }
    }
    return branches;
}

/// Adds the changed attributes that the shape rules have no objection to, and that runtimes refuse all the same.
void addBadAttributes(const Program& program, const Shapes& shapes, std::vector<ShapeTrouble>& conflicts)
{
    const auto namesType = [](const Attribute& change) { return change.name.ends_with("dtype"); };
    for (const OpId id : program.ops.ids()) {
        Status checked = checkChangedAttributes(program, shapes, id);
        // Without a rule, nothing tells what element type the op would then give, or whether it can.
        if (!shapes.hasRule[id] && std::ranges::any_of(program.ops[id].changes, namesType)) {
            checked = fail("Shears has no shape rule for it");
        }
        if (!checked) {
            conflicts.push_back(
                {id, say("the new attributes conflict at {}: {}", describe(program, id), checked.error().message)});
        }
    }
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

Result<ShapeReport> followShapes(Program& program, const Program& before, const DataFlow& flow, ShapeQuery query,
                                 Recording recording)
{
    for (const auto& [input, shape] : query.given) {
        SHEARS_TRY(checkInputShape(program, input, *shape));
    }
    Shapes shapes = inferShapes(program, query);
    ShapeQuery assuming = query;
    if (&program == &before && !shapes.failures.empty()) {
        assuming.assumedArms = findOnlyArms(program, query);
    }
    // Some runtimes load no model with an arm that fails, so there the arm goes. Elsewhere it stays, but two of them
    // may be both arms of one choice.
    const bool dropsArms = program.format->checksUntakenArms();
    if (!dropsArms && assuming.assumedArms.size() > 1) {
        assuming.assumedArms.clear();
    }
    Shapes assumed = assuming.assumedArms.empty() ? Shapes() : inferShapes(program, assuming);
    ShapeReport report{
        .conflicts = conflictsOf(program, before, flow, assuming, assuming.assumedArms.empty() ? shapes : assumed),
        .onlyArms = assuming.assumedArms};
    if (dropsArms && !report.onlyArms.empty()) {
        shapes = std::move(assumed);
    }
    addBadAttributes(program, shapes, report.conflicts);
    if (dropsArms && !(query.given.empty() && report.conflicts.empty())) {
        report.unloadable = unloadableBranches(program, shapes, report.conflicts);
    }
    if (!query.changed.empty()) {
        const auto decided = shapes.takenArms | std::views::keys;
        report.frozen = {decided.begin(), decided.end()};
    }
    if (report.conflicts.empty() && !query.given.empty()) {
        report.loss = firstLoss(program, flow, shapes);
    }
    for (const auto& [input, shape] : query.given) {
        program.variables[program.values[input].variable].type.shape = shape;
    }
    std::vector<OpId> readersOfRetyped;
    for (const ValueId value : program.values.ids()) {
        if (const Fact& fact = shapes.facts[value];
            fact.staleness >= Staleness::ElementType && fact.type.dtype != program.typeOf(value).dtype) {
            std::ranges::copy(flow.readers(value), std::back_inserter(readersOfRetyped));
        }
    }
    report.changedCount = recordTypes(program, shapes, recording);
    for (const OpId op : readersOfRetyped) {
        program.format->followOperandTypes(program, op);
    }
    return report;
}

std::vector<ShapeTrouble> findConflicts(const Program& program, const Program& before, const DataFlow& flow,
                                        const ShapeQuery& query)
{
    return conflictsOf(program, before, flow, query, inferShapes(program, query));
}

} // namespace shears
