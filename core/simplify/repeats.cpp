#include "core/rewrite/attribute_edits.h"
#include "core/simplify/passes.h"

// Paddle's predictor merges equal ops by itself, and then loses outputs, so only ONNX gets this pass.

namespace shears::simplify {
namespace {

class RepeatFinder {
public:
    explicit RepeatFinder(Rewriter& rewriter) : m_rewriter(rewriter), m_program(rewriter.program()) {}

    void visit(OpId id)
    {
        const std::optional<std::string> key = keyOf(id);
        if (!key) {
            return;
        }
        // An op of an outer block might come after this one's owner, so only the same block counts.
        OpId& first = m_firsts[{m_program.ops[id].block, *key}];
        if (!first || !m_rewriter.isThere(first)) {
            first = id;
            return;
        }
        for (std::size_t i = 0; i < m_program.ops[id].outputs.size(); ++i) {
            const VariableId own = m_program.ops[id].outputs[i].variable;
            if (!m_rewriter.isEnd(own) && m_rewriter.isThere(id)) {
                m_rewriter.redirect(own, m_program.ops[first].outputs[i].variable);
            }
        }
    }

private:
    /// Two ops with the same key give the same results.
    std::optional<std::string> keyOf(OpId id)
    {
        const Op& op = m_program.ops[id];
        const auto isOwn = [&](const Output& output) {
            return output.variable && m_rewriter.writerOf(output.variable) == id;
        };
        if (op.semantics != Semantics::Onnx || !m_rewriter.isThere(id) || !op.blocks.empty() || op.inputs.empty() ||
            op.definition->category == Category::Other || op.definition->category == Category::Quantisation ||
            isRandom(op, *op.definition) || !std::ranges::all_of(op.outputs, isOwn)) {
            return std::nullopt;
        }
        std::string key = fmt::format("{} {} {}", op.domain, op.type, op.outputs.size());
        std::vector<Attribute> attributes = m_program.attributes(id);
        std::ranges::sort(attributes, {}, &Attribute::name);
        for (const Attribute& attribute : attributes) {
            if (attribute.kind != Attribute::Kind::Plain) {
                return std::nullopt;
            }
            key += fmt::format(" {}={}", attribute.name, jsonOf(attribute));
        }
        // The items of a tensor in an attribute do not tell its type.
        if (op.definition->category == Category::Constant) {
            key += nameOf(m_program.variables[op.outputs.front().variable].type.dtype);
        }
        for (const Input& input : op.inputs) {
            key += fmt::format(" {}", input.variable ? std::int64_t{standInFor(input.variable).get()} : -1);
        }
        return key;
    }

    /// Small weights with equal contents stand for one another.
    VariableId standInFor(VariableId variable)
    {
        if (!m_rewriter.isWeight(variable) || !smallCount(m_program.variables[variable].type)) {
            return variable;
        }
        const auto [known, isNew] = m_standIns.try_emplace(variable, variable);
        if (const std::optional<Tensor> contents = isNew ? m_rewriter.constantOf(variable) : std::nullopt) {
            std::string key = contents->description() + ' ';
            key.append(reinterpret_cast<const char*>(contents->memory.get()), contents->byteCount());
            known->second = m_byContents.try_emplace(std::move(key), variable).first->second;
        }
        return known->second;
    }

    Rewriter& m_rewriter;
    const Program& m_program;
    std::map<std::pair<BlockId, std::string>, OpId> m_firsts;
    std::unordered_map<VariableId, VariableId> m_standIns;
    std::unordered_map<std::string, VariableId> m_byContents;
};

} // namespace

void dropRepeats(Rewriter& rewriter)
{
    RepeatFinder finder(rewriter);
    for (const OpId op : rewriter.ops()) {
        finder.visit(op);
    }
}

} // namespace shears::simplify
