#include "core/base/text.h"
#include "core/program/names.h"
#include "core/program/value_numbering.h"
#include "core/simplify/passes.h"

#include <set>

namespace shears::simplify {
namespace {

/// A result of this size is always worth an op less.
constexpr double negligibleBytes = 1024;

class ConstantFolder {
public:
    ConstantFolder(Rewriter& rewriter, const Evaluate& evaluate)
        : m_rewriter(rewriter), m_program(rewriter.program()), m_evaluate(evaluate)
    {
    }

    Diagnostics run()
    {
        storeConstantNodes();
        // An op that could not be computed leaves its operands to the next round.
        constexpr int mostRounds = 8;
        for (int round = 0; round < mostRounds && m_rewriter.hasWeights(); ++round) {
            const std::size_t failures = m_failed.size();
            fold(choose());
            if (m_failed.size() == failures) {
                break;
            }
        }
        return std::move(m_diagnostics);
    }

private:
    bool mayHoldWeights(const Op& op) const
    {
        // Before this opset, a block's initializers must be its inputs too.
        constexpr std::int64_t firstWithLocalWeights = 9;
        return op.block == topBlock || (op.semantics == Semantics::Onnx && op.version >= firstWithLocalWeights);
    }

    void storeConstantNodes()
    {
        for (const OpId id : m_rewriter.ops()) {
            const Op& op = m_program.ops[id];
            const VariableId result = m_program.format->storesResult(op) ? m_rewriter.soleResultOf(id) : VariableId();
            if (!result || m_rewriter.isEnd(result) || !mayHoldWeights(op) ||
                findAttribute(m_program.attributes(id), "sparse_value") != nullptr) {
                continue;
            }
            const auto contents = formatOf(m_program).loadResult(m_rewriter.model(), id);
            if (contents && contents->dtype == m_program.variables[result].type.dtype) {
                m_rewriter.makeWeight(result, *contents);
            }
        }
    }

    bool isConstant(VariableId variable) const
    {
        const OpId writer = m_rewriter.writerOf(variable);
        return m_rewriter.isWeight(variable) || (writer && m_isConstant[writer]);
    }

    /// Quantisation stays, since back ends read it, and so does an op that Shears does not know.
    bool isComputable(OpId id) const
    {
        const Op& op = m_program.ops[id];
        const OpDefinition& definition = *op.definition;
        const bool isPure =
            op.blocks.empty() && !isRandom(op, definition) && definition.behaviour != Behaviour::SideEffect &&
            definition.category != Category::Quantisation && definition.category != Category::Other && !op.isTraining;
        const auto isFixed = [this](const Input& input) { return !input.variable || isConstant(input.variable); };
        const auto isOwn = [&](const Output& output) {
            return !output.variable || m_rewriter.writerOf(output.variable) == id;
        };
        return isPure && !m_failed.contains(id) &&
               (!op.inputs.empty() || definition.behaviour == Behaviour::Constant) &&
               std::ranges::all_of(op.inputs, isFixed) && std::ranges::all_of(op.outputs, isOwn);
    }

    double bytesOf(VariableId variable) const
    {
        const Type& type = m_rewriter.factOf(variable).type;
        return estimatedBytes(type.shape ? type : m_program.variables[variable].type, 1);
    }

    /// Finds the constant ops, and for each the bytes of the weights that would go with it.
    void findConstants()
    {
        m_isConstant = Table<OpId, bool>(m_program.ops.size(), false);
        m_freed = Table<OpId, double>(m_program.ops.size(), 0);
        for (const OpId id : m_ops) {
            m_isConstant[id] = isComputable(id);
        }
        std::unordered_map<VariableId, double> shares;
        for (const OpId id : m_ops) {
            for (const Input& input : m_program.ops[id].inputs) {
                if (m_isConstant[id] && input.variable) {
                    const auto [share, isNew] = shares.try_emplace(input.variable);
                    share->second = isNew ? shareOf(input.variable) : share->second;
                    m_freed[id] += share->second;
                }
            }
        }
    }

    /// What an operand frees is divided among its readers. It frees nothing if one of them stays.
    double shareOf(VariableId operand) const
    {
        const std::vector<OpId>& readers = m_rewriter.readersOf(operand);
        if (!std::ranges::all_of(readers, [this](OpId reader) -> bool { return m_isConstant[reader]; })) {
            return 0;
        }
        const OpId writer = m_rewriter.writerOf(operand);
        const double all =
            writer ? m_freed[writer] / static_cast<double>(m_program.ops[writer].outputs.size()) : bytesOf(operand);
        return all / static_cast<double>(readers.size());
    }

    /// Paddle Lite and Paddle's predictor fail on 0-d, bool and empty constants that they can compute.
    bool canBeStored(const Op& op, VariableId result) const
    {
        const Type& type = m_program.variables[result].type;
        const std::optional<Dims> dims = m_rewriter.factOf(result).dims();
        const bool isOdd = !dims || dims->empty() || type.dtype == DType::Bool || std::ranges::count(*dims, 0) > 0;
        return !m_rewriter.isEnd(result) && type.kind == TypeKind::Tensor && type.lodLevel == 0 &&
               (op.semantics == Semantics::Onnx || !isOdd);
    }

    /// Chooses, from the outputs up, the last constant ops whose results can be stored. It gives those results.
    std::vector<VariableId> choose()
    {
        m_ops = m_rewriter.ops();
        findConstants();
        Table<OpId, bool> goes(m_program.ops.size(), false);
        std::vector<VariableId> chosen;
        for (const OpId id : m_ops | std::views::reverse) {
            const Op& op = m_program.ops[id];
            std::vector<VariableId> wanted;
            bool isRead = false;
            double bytes = 0;
            for (const Output& output : m_isConstant[id] ? std::span(op.outputs) : std::span<const Output>()) {
                const auto stays = [&goes](OpId reader) { return !goes[reader]; };
                isRead = isRead || (output.variable && !m_rewriter.readersOf(output.variable).empty());
                if (output.variable && std::ranges::any_of(m_rewriter.readersOf(output.variable), stays)) {
                    wanted.push_back(output.variable);
                    bytes += bytesOf(output.variable);
                }
            }
            // Paddle's literals are as plain as weights, and converters understand them better.
            const bool isLiteral =
                op.inputs.empty() || (op.semantics != Semantics::Onnx &&
                                      op.definition->category == Category::Constant && bytes <= negligibleBytes);
            const auto fits = [&](VariableId result) { return canBeStored(op, result); };
            goes[id] =
                isRead && (wanted.empty() || (!isLiteral && mayHoldWeights(op) && std::ranges::all_of(wanted, fits) &&
                                              canAfford(bytes, m_freed[id])));
            if (goes[id]) {
                std::ranges::copy(wanted, std::back_inserter(chosen));
            }
        }
        return chosen;
    }

    /// The weights may grow by a twentieth in all. What is folded is held in memory, and in ONNX it is embedded.
    bool canAfford(double bytes, double freed)
    {
        constexpr double leastAllowance = 64'000;
        constexpr double mostFolded = 1e9;
        const double growth = bytes <= negligibleBytes ? 0 : std::max(bytes - freed, 0.0);
        if (m_growth + growth > std::max(m_weightBytes / 20, leastAllowance) || m_folded + bytes > mostFolded) {
            return false;
        }
        m_growth += growth;
        m_folded += bytes;
        return true;
    }

    /// Most constants are weights under other sizes, which need no engine.
    std::optional<Tensor> withoutEngine(VariableId result)
    {
        if (auto known = m_rewriter.constantOf(result); known && !isFloating(known->dtype)) {
            return known;
        }
        const Fact& fact = m_rewriter.factOf(result);
        VariableId source = result;
        while (const OpId writer = m_rewriter.writerOf(source)) {
            const Op& op = m_program.ops[writer];
            const auto data = std::ranges::find_if(
                op.inputs, [](const Input& input) { return input.slot.empty() || input.slot == "X"; });
            if (op.definition->knownValues != KnownValues::Copy || data == op.inputs.end() ||
                m_rewriter.factOf(data->variable).type.dtype != fact.type.dtype) {
                return std::nullopt;
            }
            source = data->variable;
        }
        const auto weight = fact.dims() && isKnown(*fact.dims()) ? m_rewriter.constantOf(source) : std::nullopt;
        return weight && weight->count() == product(*fact.dims()) ? std::optional(weight->reshaped(*fact.dims()))
                                                                  : std::nullopt;
    }

    /// Makes a model of the ops that the results need, all in one block.
    Model modelComputing(std::span<const VariableId> results) const
    {
        const Model& source = m_rewriter.model();
        Model model{source.programFile,
                    {},
                    {m_program.format, m_program.version, m_program.source, m_program.buffers},
                    source.weights};
        Program& program = model.program;
        program.variables = m_program.variables;
        program.lastNumber = m_program.lastNumber;
        program.isPruned = true;
        program.blocks.add({.original = topBlock, .source = m_program.blocks[topBlock].source});
        Table<VariableId, bool> isNeeded(program.variables.size(), false);
        std::ranges::for_each(results, [&](VariableId result) { isNeeded[result] = true; });
        std::vector<Op> ops;
        for (const OpId id : m_ops | std::views::reverse) {
            const Op& op = m_program.ops[id];
            const auto isWanted = [&](const Output& output) { return output.variable && isNeeded[output.variable]; };
            const auto need = [&](const auto& port) {
                isNeeded[port.variable ? port.variable : results.front()] = true;
            };
            if (std::ranges::any_of(op.outputs, isWanted)) {
                std::ranges::for_each(op.inputs, need);
                std::ranges::for_each(op.outputs, need);
                ops.push_back(op);
            }
        }
        for (const VariableId id : program.variables.ids()) {
            Variable& variable = program.variables[id];
            if (variable.block != topBlock) {
                variable.name = program.keep(fmt::format("{} of block {}", variable.name, variable.block.get()));
            }
            variable.block = topBlock;
            variable.isWeight = variable.isWeight && isNeeded[id];
            if (isNeeded[id]) {
                program.blocks[topBlock].variables.push_back(id);
            }
        }
        for (Op& op : ops | std::views::reverse) {
            program.addOp(topBlock, std::move(op));
        }
        for (const VariableId result : results) {
            program.outputs.push_back({program.variables[result].name, program.format->addOutput(program, result)});
        }
        const Status numbered = numberValues(program);
        require(numbered.has_value(), "{}", numbered ? "" : numbered.error().message);
        return model;
    }

    void fold(const std::vector<VariableId>& results)
    {
        std::map<VariableId, Tensor> contents;
        std::vector<VariableId> computed;
        for (const VariableId result : results) {
            if (auto tensor = withoutEngine(result)) {
                contents.emplace(result, std::move(*tensor));
            } else {
                computed.push_back(result);
            }
        }
        const auto data = computed.empty() || !m_evaluate ? std::vector<Datum>() : m_evaluate(modelComputing(computed));
        if (!data && m_diagnostics.empty()) {
            m_diagnostics.push_back(
                diagnostic({"not-simplified"}, "Some constants could not be folded. {}", data.error().message));
        }
        for (std::size_t i = 0; i < computed.size(); ++i) {
            const Tensor* tensor = data && i < data->size() ? &(*data)[i].tensor : nullptr;
            // A size that only this run has told must not make the file grow either.
            if (tensor != nullptr && tensor->hasData() && tensor->lod.empty() &&
                static_cast<double>(tensor->byteCount()) <= std::max(bytesOf(computed[i]), negligibleBytes)) {
                contents.emplace(computed[i], *tensor);
            } else {
                m_failed.insert(m_rewriter.writerOf(computed[i]));
            }
        }
        // The last come first, so that nothing is stored whose readers go too.
        for (const VariableId result : results) {
            const OpId writer = m_rewriter.writerOf(result);
            if (!m_failed.contains(writer)) {
                store(writer, result, contents.at(result));
            }
        }
    }

    void store(OpId writer, VariableId result, const Tensor& contents)
    {
        const bool holdsSizes =
            m_program.ops[writer].semantics != Semantics::Onnx && isIndex(contents.dtype) && contents.rank() == 1;
        if (m_rewriter.isThere(writer) && !(holdsSizes && m_rewriter.makeLiteral(writer, contents))) {
            m_rewriter.makeWeight(result, contents);
        }
    }

    double weightBytes() const
    {
        double total = 0;
        for (const VariableId id : m_program.variables.ids()) {
            const OpId writer = m_rewriter.writerOf(id);
            total +=
                m_program.variables[id].isWeight || (writer && m_program.format->storesResult(m_program.ops[writer]))
                    ? bytesOf(id)
                    : 0;
        }
        return total;
    }

    Rewriter& m_rewriter;
    const Program& m_program;
    const Evaluate& m_evaluate;
    const double m_weightBytes = weightBytes();
    std::vector<OpId> m_ops;
    Table<OpId, bool> m_isConstant;
    Table<OpId, double> m_freed;
    std::set<OpId> m_failed;
    double m_growth = 0;
    double m_folded = 0;
    Diagnostics m_diagnostics;
};

} // namespace

Diagnostics foldConstants(Rewriter& rewriter, const Evaluate& evaluate)
{
    return ConstantFolder(rewriter, evaluate).run();
}

} // namespace shears::simplify
