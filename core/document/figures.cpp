#include "core/document/figures.h"

#include "core/base/text.h"
#include "core/document/best_shapes.h"
#include "core/prune/boundaries.h"

#include <algorithm>
#include <cmath>

namespace shears {
namespace {

/// A size that is not known counts as 1.
double elementsOf(std::span<const std::int64_t> dims)
{
    double count = 1;
    for (const std::int64_t size : dims) {
        count *= isKnown(size) ? static_cast<double>(size) : 1;
    }
    return count;
}

class Counter {
public:
    Counter(const Document& document, const std::stop_token& stop)
        : m_program(document.program()), m_flow(document.flow())
    {
        std::unordered_map<ValueId, Dims> given;
        for (const Endpoint& input : m_program.inputs) {
            const Type& type = m_program.typeOf(input.value);
            if (type.kind == TypeKind::Tensor && type.shape && !isKnown(dimsOf(*type.shape))) {
                given.insert(m_figures.assumed.emplace_back(input.value, likelyDims(type)));
            }
        }
        m_shapes = inferShapes(m_program, m_flow, given, {}, stop);
        m_figures.ops = Table<OpId, Amount>(m_program.ops.size());
        const auto makesRows = [](const Op& op) {
            return op.definition->category == Category::Detection || op.definition->category == Category::Sequence;
        };
        m_hasBatchOfOne =
            given.size() == 1 && given.begin()->second.front() == 1 && std::ranges::none_of(m_program.ops, makesRows);
    }

    Figures count(const Folds& folds) &&
    {
        countParameters();
        for (const OpId op : m_program.ops.ids()) {
            countWork(op);
        }
        addUpBlocks();
        m_figures.folds = Table<FoldId, Amount>(folds.all.size());
        for (const OpId op : m_program.ops.ids()) {
            if (const FoldId fold = folds.innermost[op]) {
                m_figures.folds[fold] += m_figures.ops[op];
            }
        }
        for (std::size_t index = folds.all.size(); index-- > 0;) {
            if (const FoldId parent = folds.all[FoldId(index)].parent) {
                m_figures.folds[parent] += m_figures.folds[FoldId(index)];
            }
        }
        return std::move(m_figures);
    }

private:
    Dims dimsOfValue(ValueId value) const
    {
        return m_shapes.facts[value].dims().value_or(dimsOf(m_program.typeOf(value).shape.value_or(Shape())));
    }

    /// Some exporters put every weight into an op. The factors of a resize are no weight, though they look like one.
    bool isParameter(ValueId id) const
    {
        const Value& value = m_program.values[id];
        if (value.origin != Origin::Result) {
            return value.origin == Origin::Weight;
        }
        const Type& type = m_program.typeOf(id);
        const auto resizes = [this](OpId reader) { return m_flow.definition(reader).category == Category::Pooling; };
        return m_program.format->storesResult(m_program.ops[value.writer]) && !isIndex(type.dtype) && type.shape &&
               !type.shape->empty() && std::ranges::none_of(m_flow.readers(id), resizes);
    }

    void countParameters()
    {
        constexpr double largestPlausible = 1e13;
        for (const ValueId value : m_program.values.ids()) {
            const std::optional<Shape>& shape = m_program.typeOf(value).shape;
            if (!shape || !isParameter(value)) {
                continue;
            }
            const auto count = static_cast<std::uint64_t>(std::fmin(elementsOf(dimsOf(*shape)), largestPlausible));
            m_figures.total.parameters += count;
            const std::span<const OpId> readers = m_flow.readers(value);
            const auto reader =
                std::ranges::find_if(readers, [this](OpId op) { return m_program.ops[op].blocks.empty(); });
            if (reader != readers.end()) {
                m_figures.ops[*reader].parameters += count;
            }
        }
    }

    /// Each matrix of a recurrent layer is used once for each step of each sequence.
    void countRecurrent(OpId op, Amount& amount) const
    {
        double matrices = 0;
        Dims steps;
        for (const ValueId value : throughLists(m_program, m_flow, m_flow.reads(op))) {
            const Dims dims = dimsOfValue(value);
            if (m_flow.isConstant(value)) {
                // A bias has one row for each direction, and a first state is made by an op.
                const bool isMatrix = dims.size() > 1 && dims[dims.size() - 2] > 2 && !isFirstState(value);
                matrices += isMatrix ? elementsOf(dims) : 0;
            }
        }
        for (const Input& input : m_program.ops[op].inputs) {
            if (input.value && steps.empty() && (input.slot.empty() || input.slot == "Input")) {
                steps = dimsOfValue(input.value);
            }
        }
        const auto positions = std::span(steps).first(steps.empty() ? 0 : steps.size() - 1);
        amount.multiplyAdds = matrices * elementsOf(positions);
        amount.isLowerBound = matrices == 0 || steps.empty() || !isKnown(Dims(positions.begin(), positions.end()));
    }

    bool isFirstState(ValueId value) const
    {
        const OpId writer = m_program.values[value].writer;
        return m_program.values[value].origin == Origin::Result &&
               !m_program.format->storesResult(m_program.ops[writer]) &&
               m_flow.definition(writer).category == Category::Constant;
    }

    /// Each element of a layer's weight is used once for each position of its result.
    void estimateLayer(OpId op, Amount& amount) const
    {
        amount.isLowerBound = true;
        const std::vector<ValueId> results = resultsOf(m_program, op);
        Dims weight;
        for (const ValueId value : m_flow.reads(op)) {
            weight =
                m_flow.isConstant(value) && dimsOfValue(value).size() > weight.size() ? dimsOfValue(value) : weight;
        }
        Dims result = results.empty() ? Dims() : dimsOfValue(results.front());
        if (weight.size() > 1 && result.size() > 1) {
            result.erase(weight.size() > 2 ? result.begin() + 1 : result.end() - 1);
            amount.multiplyAdds = elementsOf(weight) * elementsOf(result);
            const std::string_view job = m_flow.definition(op).equivalent;
            const bool isPlain =
                job == "matmul" || job == "legacy_matmul" || job.ends_with("conv2d") || job == "conv3d";
            amount.isLowerBound = !isPlain || !isKnown(std::span(result).subspan(m_hasBatchOfOne ? 1 : 0));
        }
    }

    void countWork(OpId op)
    {
        Amount& amount = m_figures.ops[op];
        const OpDefinition& definition = m_flow.definition(op);
        if (m_shapes.multiplyAdds[op] >= 0) {
            amount.multiplyAdds = m_shapes.multiplyAdds[op];
        } else if (definition.has(Trait::Recurrent)) {
            countRecurrent(op, amount);
        } else if (definition.category == Category::Layer && !definition.has(Trait::Embeds)) {
            estimateLayer(op, amount);
        }
    }

    /// A block comes after the one that holds its owner in this order, so going backwards meets the inner ones first.
    void addUpBlocks()
    {
        std::vector<BlockId> order{topBlock};
        for (std::size_t next = 0; next < order.size(); ++next) {
            for (const OpId op : m_program.blocks[order[next]].ops) {
                std::ranges::copy_if(m_program.ops[op].blocks, std::back_inserter(order),
                                     [&](BlockId inner) { return m_program.blocks[inner].owner == op; });
            }
        }
        m_figures.blocks = Table<BlockId, Amount>(m_program.blocks.size());
        for (const BlockId block : order | std::views::reverse) {
            Amount& all = m_figures.blocks[block];
            for (const OpId op : m_program.blocks[block].ops) {
                all += m_figures.ops[op];
            }
            if (const OpId owner = m_program.blocks[block].owner) {
                addToOwner(owner, block);
            }
        }
        m_figures.total.multiplyAdds = m_figures.blocks[topBlock].multiplyAdds;
        m_figures.total.isLowerBound = m_figures.blocks[topBlock].isLowerBound;
        m_figures.total.hasWorkInLoops = m_figures.blocks[topBlock].hasWorkInLoops;
    }

    void addToOwner(OpId owner, BlockId block)
    {
        const Amount& inner = m_figures.blocks[block];
        Amount& outer = m_figures.ops[owner];
        const auto taken = m_shapes.takenArms.find(owner);
        outer.parameters += inner.parameters;
        if (taken == m_shapes.takenArms.end() || taken->second == block) {
            outer.multiplyAdds = std::max(outer.multiplyAdds, inner.multiplyAdds);
            outer.isLowerBound = outer.isLowerBound || inner.isLowerBound;
        }
        outer.hasWorkInLoops |=
            inner.hasWorkInLoops || (inner.multiplyAdds > 0 && m_program.ops[owner].control != Control::Branch);
    }

    const Program& m_program;
    const DataFlow& m_flow;
    Shapes m_shapes;
    Figures m_figures;
    /// An open first axis that inference has lost track of can then be nothing but the batch.
    bool m_hasBatchOfOne = false;
};

} // namespace

Amount& Amount::operator+=(const Amount& other)
{
    parameters += other.parameters;
    multiplyAdds += other.multiplyAdds;
    isLowerBound = isLowerBound || other.isLowerBound;
    hasWorkInLoops = hasWorkInLoops || other.hasWorkInLoops;
    return *this;
}

Figures countFigures(const Document& document, const Folds& folds, const std::stop_token& stop)
{
    Figures figures = Counter(document, stop).count(folds);
    for (const OpId op : figures.ops.ids()) {
        if (const double own = figures.ops[op].multiplyAdds; own > 0 && document.program().ops[op].blocks.empty()) {
            figures.work.emplace_back(op, own);
        }
    }
    return figures;
}

std::optional<double> keptWork(const Figures& figures, const Plan& plan)
{
    double kept = 0;
    double total = 0;
    for (const auto& [op, own] : figures.work) {
        total += own;
        kept += plan.keeps(op) ? own : 0;
    }
    return total > 0 && figures.total.isWhole() ? std::optional(kept / total) : std::nullopt;
}

std::string roundedCount(double count)
{
    constexpr double step = 1000;
    constexpr std::string_view prefixes = "kMGTP";
    if (count < step) {
        return fmt::format("{:.0f}", count);
    }
    std::size_t prefix = 0;
    for (count /= step; std::round(count) >= step && prefix + 1 < prefixes.size(); count /= step) {
        ++prefix;
    }
    return fmt::format("{:.{}f} {}", count, count < 9.95 ? 1 : 0, prefixes[prefix]);
}

std::string workText(const Amount& amount)
{
    return (amount.isLowerBound ? "≥ " : "") + roundedCount(amount.multiplyAdds);
}

std::string percentText(double share)
{
    if (share > 0 && share < 0.005) {
        return "<1%";
    }
    return share < 1 && share >= 0.995 ? ">99%" : fmt::format("{:.0f}%", 100 * share);
}

std::string assumedText(const Program& program, const Figures& figures, std::size_t most)
{
    std::vector<std::string> texts(figures.assumed.size());
    for (std::size_t i = 0; i < std::min(texts.size(), most + 1); ++i) {
        const auto& [input, dims] = figures.assumed[i];
        texts[i] = fmt::format("{} {}", printable(labelOf(program, input)), dimsText(dims));
    }
    return listed(texts, most);
}

} // namespace shears
