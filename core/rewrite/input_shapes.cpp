#include "core/rewrite/input_shapes.h"

#include "core/analysis/shapes/shapes.h"
#include "core/base/text.h"
#include "core/ops/rules/rules.h"
#include "core/program/names.h"
#include "core/prune/boundaries.h"
#include "core/rewrite/shape_folding.h"
#include "core/tensor/refusal.h"

#include <algorithm>

namespace shears {
namespace {

using Given = std::unordered_map<ValueId, Dims>;

bool isStatic(const std::optional<Dims>& dims)
{
    return dims && isKnown(*dims);
}

class Follower {
public:
    Follower(const Program& program, const DataFlow& flow, const std::map<ValueId, Shape>& shapes,
             const std::stop_token& stop)
        : m_program(program), m_flow(flow), m_stop(stop)
    {
        for (const auto& [input, shape] : shapes) {
            m_given.emplace(input, dimsOf(shape));
        }
        m_shapes = infer(m_given);
    }

    const Shapes& shapes() const { return m_shapes; }

    /// An unknown size conflicts with nothing, so a size that is freed is tried at a multiple of what it was.
    std::vector<ShapeTrouble> conflicts() const
    {
        constexpr std::int64_t multiple = 3;
        Given probe = m_given;
        std::vector<std::string> tried;
        for (auto& [input, dims] : probe) {
            const Dims old = dimsOf(m_program.typeOf(input).shape.value_or(Shape()));
            for (std::size_t axis = 0; axis < old.size(); ++axis) {
                const bool canGrow = isKnown(old[axis]) && old[axis] <= std::numeric_limits<std::int32_t>::max();
                dims[axis] = !isKnown(dims[axis]) && canGrow ? multiple * old[axis] : dims[axis];
            }
            if (dims != m_given.at(input)) {
                tried.push_back(say("{} is {}", quote(labelOf(m_program, input)), dimsText(dims)));
            }
        }
        std::ranges::sort(tried);
        const Shapes probed = tried.empty() ? Shapes() : infer(probe);
        const Shapes& shapes = tried.empty() ? m_shapes : probed;
        std::vector<Misfit> misfits = bakedBatches(shapes);
        if (!shapes.misfits.empty()) {
            // What the rules refuse whatever the shapes are is their own shortcoming.
            const std::vector<Misfit> anyway = infer({}).misfits;
            std::ranges::copy_if(shapes.misfits, std::back_inserter(misfits), [&](const Misfit& misfit) {
                return misfit.isSureToRun && !std::ranges::binary_search(anyway, misfit.op, {}, &Misfit::op);
            });
        }
        std::ranges::stable_sort(misfits, {},
                                 [this](const Misfit& misfit) { return m_program.enclosingOp(misfit.op, topBlock); });
        std::vector<ShapeTrouble> conflicts;
        conflicts.reserve(misfits.size());
        for (const Misfit& misfit : misfits) {
            conflicts.push_back({misfit.op, say("the new shapes conflict at {}{}: {}", describe(m_program, misfit.op),
                                                tried.empty() ? "" : say(", if {}", listed(tried)), misfit.cause)});
        }
        return conflicts;
    }

    std::optional<ShapeTrouble> loss() const
    {
        for (const OpId id : m_program.blocks[topBlock].ops) {
            const auto isKnownTensor = [this](ValueId value) {
                return m_program.typeOf(value).kind != TypeKind::Tensor || isStatic(m_shapes.dims[value]);
            };
            const auto isLost = [&](ValueId value) { return !isKnownTensor(value) && !m_flow.readers(value).empty(); };
            const auto changed = [this](ValueId value) {
                const std::optional<Shape>& old = m_program.typeOf(value).shape;
                return old && m_shapes.dims[value] && *m_shapes.dims[value] != dimsOf(*old);
            };
            const Op& op = m_program.ops[id];
            const bool hasRule =
                m_flow.definition(id).shapeRule != nullptr || !op.blocks.empty() || m_program.format->infer != nullptr;
            if (op.kind != OpKind::Compute || std::ranges::none_of(resultsOf(m_program, id), isLost)) {
                continue;
            }
            if (hasRule ? knowsOperands(id) : std::ranges::any_of(m_flow.reads(id), changed)) {
                const auto misfit = std::ranges::find(m_shapes.misfits, id, &Misfit::op);
                const std::string cause = misfit != m_shapes.misfits.end() ? misfit->cause
                                          : hasRule ? say("the size of its result is not known before it runs")
                                                    : say("Shears has no shape rule for it");
                return {{id, say("shapes cannot follow past {}: {}", describe(m_program, id), cause)}};
            }
        }
        return std::nullopt;
    }

private:
    Shapes infer(const Given& given) const { return inferShapes(m_program, m_flow, given, {}, m_stop); }

    bool knowsOperands(OpId op) const
    {
        const std::vector<ValueId> reads(m_flow.reads(op).begin(), m_flow.reads(op).end());
        return std::ranges::all_of(throughLists(m_program, m_flow, reads), [this](ValueId value) {
            return m_program.typeOf(value).kind != TypeKind::Tensor || isStatic(m_shapes.dims[value]) ||
                   m_program.values[value].origin == Origin::Unset;
        });
    }

    /// A reshape to 1×-1×4 takes any batch, and silently runs its samples together.
    std::vector<Misfit> bakedBatches(const Shapes& shapes) const
    {
        std::vector<Misfit> misfits;
        const auto batchOf = [](const std::optional<Dims>& dims) {
            return dims && dims->size() > 1 ? dims->front() : unknownSize;
        };
        const auto oldBatchOf = [&](ValueId value) {
            return batchOf(dimsOf(m_program.typeOf(value).shape.value_or(Shape())));
        };
        for (const OpId id : m_program.blocks[topBlock].ops) {
            const Op& op = m_program.ops[id];
            const OpDefinition& entry = m_flow.definition(id);
            const std::vector<ValueId> results = resultsOf(m_program, id);
            if ((entry.shapeRule != rule::reshape && op.type != "Reshape") || results.empty() || op.inputs.empty()) {
                continue;
            }
            const auto named = std::ranges::find(op.inputs, "X", &Input::slot);
            const ValueId from = (named == op.inputs.end() ? op.inputs.front() : *named).value;
            const std::int64_t old = from ? oldBatchOf(from) : unknownSize;
            const std::int64_t batch = from ? batchOf(shapes.dims[from]) : unknownSize;
            const bool isInputsBatch = std::ranges::any_of(m_given, [&](const auto& given) {
                return oldBatchOf(given.first) == old && batchOf(shapes.dims[given.first]) == batch;
            });
            if (isKnown(old) && batch != old && isInputsBatch && oldBatchOf(results.front()) == old &&
                batchOf(shapes.dims[results.front()]) == old) {
                misfits.push_back({id, say("it has the batch of {} baked in, and would turn {} into {}", old,
                                           dimsText(*shapes.dims[from]), dimsText(*shapes.dims[results.front()]))});
            }
        }
        return misfits;
    }

    const Program& m_program;
    const DataFlow& m_flow;
    const std::stop_token& m_stop;
    Given m_given;
    Shapes m_shapes;
};

/// A variable that is written several times records what all its values have in common.
std::size_t recordShapes(Program& program, const Shapes& shapes, bool keepsStatedSizes)
{
    Table<VariableId, std::optional<Dims>> common(program.variables.size());
    for (const ValueId id : program.values.ids()) {
        const Value& value = program.values[id];
        const Type& type = program.typeOf(id);
        if (value.origin == Origin::Unset || type.kind != TypeKind::Tensor || !type.shape ||
            program.variableOf(id).isWeight) {
            continue;
        }
        const bool isFetched = value.writer && program.ops[value.writer].kind == OpKind::Fetch;
        const std::optional<Dims>& dims = shapes.dims[isFetched ? program.ops[value.writer].inputs.front().value : id];
        const Dims stated = dimsOf(*type.shape);
        // Old files record a scalar as one element.
        Dims own = !dims || (dims->empty() && stated == Dims{1}) ? stated : *dims;
        for (std::size_t axis = 0; keepsStatedSizes && own.size() == stated.size() && axis < own.size(); ++axis) {
            own[axis] = isKnown(own[axis]) ? own[axis] : stated[axis];
        }
        std::optional<Dims>& shared = common[value.variable];
        if (shared && shared->size() != own.size()) {
            own = Dims(stated.size(), unknownSize);
            shared.reset();
        }
        shared = shared ? commonDims(*shared, own) : own;
    }
    std::size_t changed = 0;
    for (const VariableId id : program.variables.ids()) {
        std::optional<Shape>& shape = program.variables[id].type.shape;
        if (common[id] && *common[id] != dimsOf(*shape)) {
            shape->resize(common[id]->size());
            for (std::size_t axis = 0; axis < shape->size(); ++axis) {
                const std::int64_t size = (*common[id])[axis];
                (*shape)[axis] = size == (*shape)[axis].size ? (*shape)[axis] : Dimension{size};
            }
            ++changed;
        }
    }
    return changed;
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

Result<ShapeReport> followShapes(Program& program, const DataFlow& flow, const std::map<ValueId, Shape>& shapes,
                                 bool folds, const std::stop_token& stop)
{
    for (const auto& [input, shape] : shapes) {
        SHEARS_TRY(checkInputShape(program, input, shape));
    }
    const Follower follower(program, flow, shapes, stop);
    ShapeReport report;
    if (!shapes.empty()) {
        report.conflicts = follower.conflicts();
        report.loss = report.conflicts.empty() ? follower.loss() : std::nullopt;
        bool onlyFillsIn = true;
        for (const auto& [input, shape] : shapes) {
            const Dims old = dimsOf(program.typeOf(input).shape.value_or(shape));
            onlyFillsIn = onlyFillsIn && commonDims(old, dimsOf(shape)) == old;
            program.variables[program.values[input].variable].type.shape = shape;
        }
        report.changedCount = recordShapes(program, follower.shapes(), onlyFillsIn);
    }
    if (folds) {
        foldShapes(program, flow, follower.shapes(), report);
    }
    return report;
}

} // namespace shears
