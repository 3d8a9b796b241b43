#include "core/analysis/shapes/records.h"

#include <algorithm>

namespace shears {
namespace {

/// What a value's fact says, with all of its record that still holds.
Fact withRecord(const Fact& fact, const std::optional<Shape>& recorded)
{
    Fact own{.type = withNamedSymbols(fact.type), .staleness = fact.staleness};
    std::optional<Shape>& shape = own.type.shape;
    // Old files record a scalar as one element.
    const bool isOldScalar = shape == Shape() && recorded == Shape{{1}} && fact.staleness < Staleness::Rank;
    if (isOldScalar || (!shape && !fact.isStale())) {
        shape = recorded;
    } else if (!fact.isStale() && recorded && recorded->size() == shape->size()) {
        std::ranges::transform(*shape, *recorded, shape->begin(),
                               [](const Dimension& now, const Dimension& old) { return now.size < 0 ? old : now; });
    }
    return own;
}

/// Paddle 3 gives the placeholder of a loop's state the type of that state, and loads the loop with no other.
bool isPlaceholder(const Program& program, ValueId value, const Fact& fact)
{
    const OpId writer = program.values[value].writer;
    const std::optional<Shape>& recorded = program.typeOf(value).shape;
    return writer && program.ops[writer].semantics == Semantics::Paddle3 && program.operands[writer].empty() &&
           !fact.isStale() && recorded && onlyRank(fact.type.shape) != onlyRank(recorded);
}

} // namespace

std::size_t recordTypes(Program& program, const Shapes& shapes, Recording recording)
{
    Table<VariableId, std::optional<Fact>> common(program.variables.size());
    Table<VariableId, bool> isInput(program.variables.size(), false);
    for (const ValueId id : program.values.ids()) {
        const Variable& variable = program.variableOf(id);
        if (program.values[id].origin == Origin::Unset || variable.type.kind != TypeKind::Tensor || variable.isWeight ||
            shapes.facts[id].contents || isPlaceholder(program, id, shapes.facts[id]) ||
            isInput[program.values[id].variable]) {
            continue;
        }
        isInput[program.values[id].variable] = program.values[id].origin == Origin::Input;
        const Fact own = withRecord(shapes.facts[id], variable.type.shape);
        std::optional<Fact>& shared = common[program.values[id].variable];
        const bool isRewritten = shared && program.values[id].origin != Origin::Input;
        shared = isRewritten ? eitherOf(*shared, own) : own;
        if (isRewritten && !shared->type.shape) {
            shared->type.shape = onlyRank(variable.type.shape);
        }
    }
    std::size_t changed = 0;
    for (const VariableId id : program.variables.ids()) {
        Type& type = program.variables[id].type;
        const std::optional<Fact>& now = common[id];
        if (!now || (recording == Recording::Stale && !now->isStale() && type.shape)) {
            continue;
        }
        type.dtype = now->staleness >= Staleness::ElementType ? now->type.dtype : type.dtype;
        if (!upholds(now->type.shape, type.shape) || !upholds(type.shape, now->type.shape) ||
            (now->isStale() && !sharesSymbols(now->type.shape, type.shape))) {
            changed += type.shape ? 1 : 0;
            type.shape = now->type.shape;
        }
    }
    return changed;
}

std::size_t dropRefutedSizes(Program& program, const std::stop_token& stop)
{
    // The usual backbones can take these sizes, and no exporter is likely to have recorded them.
    constexpr std::int64_t oddBatch = 7;
    constexpr std::int64_t oddSide = 736;
    ShapeQuery trial{.derivedOnly = true, .stop = stop};
    for (const Endpoint& input : program.inputs) {
        std::optional<Shape> shape = program.typeOf(input.value).shape;
        for (std::size_t axis = 0; shape && axis < shape->size(); ++axis) {
            Dimension& dimension = (*shape)[axis];
            dimension = isKnown(dimension.size) ? dimension : Dimension{axis == 0 ? oddBatch : oddSide};
        }
        trial.given.emplace(input.value, std::move(shape));
    }
    const Shapes shapes = inferShapes(program, trial);
    Table<VariableId, bool> isPremise(program.variables.size(), false);
    std::size_t changed = 0;
    for (const ValueId id : program.values.ids()) {
        const Value& value = program.values[id];
        isPremise[value.variable] = isPremise[value.variable] || value.origin == Origin::Input;
        Variable& variable = program.variables[value.variable];
        const std::optional<Dims> dims = shapes.facts[id].dims();
        if (isPremise[value.variable] || variable.isWeight || !dims || !variable.type.shape ||
            variable.type.shape->size() != dims->size() || mayBeEqual(*dims, dimsOf(*variable.type.shape))) {
            continue;
        }
        for (std::size_t axis = 0; axis < dims->size(); ++axis) {
            Dimension& recorded = (*variable.type.shape)[axis];
            recorded = mayBeEqual({recorded.size}, {(*dims)[axis]}) ? recorded : Dimension();
        }
        ++changed;
    }
    return changed;
}

void followInputTypes(Program& program, std::vector<FormerInput> former)
{
    const auto swapTypes = [&] {
        for (std::size_t i = 0; i < former.size(); ++i) {
            std::swap(program.variables[program.values[program.inputs[i].value].variable].type, former[i].type);
        }
    };
    // Sizes that only fill in open ones contradict no record, but may tell the rank of an output that has none.
    const bool lacksRank = std::ranges::any_of(program.outputs, [&program](const Endpoint& output) {
        return program.typeOf(output.value).kind == TypeKind::Tensor && !program.typeOf(output.value).shape;
    });
    ShapeQuery query{.givesFormerResults = true};
    bool matters = false;
    for (std::size_t i = 0; i < former.size(); ++i) {
        const Type& type = program.typeOf(program.inputs[i].value);
        Type& old = former[i].type;
        old.dtype = type.dtype;
        const bool givesSizes = former[i].wasComputed && mayHoldSizes(old);
        if (type.shape && (type.shape != old.shape || givesSizes)) {
            query.given.emplace(program.inputs[i].value, *type.shape);
            matters = matters || lacksRank || givesSizes || !upholds(type.shape, old.shape);
        }
    }
    if (matters) {
        // Inference compares the given shapes with the recorded ones, so the inputs get those back meanwhile.
        swapTypes();
        recordTypes(program, inferShapes(program, query), Recording::Stale);
        swapTypes();
    }
}

} // namespace shears
