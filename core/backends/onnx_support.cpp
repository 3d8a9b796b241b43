#include "core/backends/onnx_support.h"

#include "core/analysis/shapes/shapes.h"
#include "core/base/text.h"
#include "core/program/format.h"

#include <ranges>

namespace shears::backends {
namespace {

std::string fullTypeOf(const Op& op)
{
    return op.domain == "ai.onnx" ? std::string(op.type) : fmt::format("{}.{}", op.domain, op.type);
}

} // namespace

OnnxSupport::OnnxSupport(const Backend& backend, const Program& program, const DataFlow& flow)
    : m_backend(backend),
      m_program(program),
      m_dtypes(program.values.size(), DType::Unknown),
      m_isFolded(program.ops.size(), false)
{
    const Shapes shapes = inferShapes(program, flow, {});
    for (const ValueId value : program.values.ids()) {
        const Type& type = shapes.facts[value].type;
        m_dtypes[value] = type.kind == TypeKind::Tensor ? type.dtype : DType::Unknown;
    }
    if (!backend.table.needsFixedSizes) {
        return;
    }
    const auto isKnownBeforehand = [&](ValueId value) {
        const OpId writer = program.values[value].writer;
        return flow.isConstant(value) || (writer && m_isFolded[writer]);
    };
    for (const OpId op : program.blocks[topBlock].ops) {
        const KnownValues known = flow.definition(op).knownValues;
        m_isFolded[op] = program.ops[op].kind == OpKind::Compute && !isRandom(program.ops[op], flow.definition(op)) &&
                         (known == KnownValues::Sizes || known == KnownValues::Count ||
                          std::ranges::all_of(flow.reads(op), isKnownBeforehand));
    }
}

std::optional<OnnxSupport::Answer> OnnxSupport::of(OpId id) const
{
    const Op& op = m_program.ops[id];
    if (isPlumbing(m_program, id) || m_isFolded[id]) {
        return Answer();
    }
    const std::size_t key = op.type == "Where" ? 1 : 0;
    const ValueId operand = key < op.inputs.size() ? op.inputs[key].value : ValueId();
    const std::optional<Answer> listed = ofRows(op, operand ? m_dtypes[operand] : DType::Unknown);
    if (listed && listed->refusal.empty()) {
        return listed;
    }
    const auto [call, isNew] = m_calls.try_emplace({op.domain, op.type});
    if (isNew) {
        call->second = ofCall(op);
    }
    return call->second ? call->second : listed;
}

std::optional<OnnxSupport::Answer> OnnxSupport::ofRows(const Op& op, DType dtype) const
{
    const auto [first, last] = m_backend.table.rows.equal_range(op.type);
    if (first == last) {
        return std::nullopt;
    }
    auto rows = collect(std::ranges::subrange(first, last), [](const auto& entry) { return &entry.second; });
    const std::string title = m_backend.title();
    std::erase_if(rows, [&op](const OnnxRow* row) { return row->domain != op.domain; });
    if (rows.empty()) {
        return Answer{say("{} has no {}.", title, quote(fullTypeOf(op)))};
    }
    std::erase_if(rows,
                  [&op](const OnnxRow* row) { return op.version < row->firstOpset || op.version > row->lastOpset; });
    if (rows.empty()) {
        return Answer{say("{} has no {} at opset {}.", title, quote(op.type), op.version)};
    }
    std::erase_if(rows, [dtype](const OnnxRow* row) {
        return dtype != DType::Unknown && !row->dtypes.empty() && std::ranges::count(row->dtypes, dtype) == 0;
    });
    if (rows.empty()) {
        return Answer{say("{} has no {} for {} at opset {}.", title, quote(op.type), nameOf(dtype), op.version)};
    }
    return Answer{.isOnCpu = std::ranges::all_of(rows, &OnnxRow::isOnCpu)};
}

/// A function of the model's own is as good as the worst op in it.
std::optional<OnnxSupport::Answer> OnnxSupport::ofCall(const Op& call) const
{
    std::optional<Program> outer = m_program.format->functionCalledBy(m_program, call);
    if (!outer) {
        return std::nullopt;
    }
    const TypeSet types = m_backend.table.typesFor("onnx");
    Answer answer;
    std::set seen{fullTypeOf(call)};
    for (std::vector pending{std::move(*outer)}; !pending.empty();) {
        const Program body = std::move(pending.back());
        pending.pop_back();
        for (const Op& op : body.ops) {
            if (op.kind != OpKind::Compute || m_program.format->storesResult(op) ||
                !seen.insert(fullTypeOf(op)).second) {
                continue;
            }
            if (std::optional<Program> inner = m_program.format->functionCalledBy(m_program, op)) {
                pending.push_back(std::move(*inner));
                continue;
            }
            const Answer own = ofRows(op, DType::Unknown).value_or(Answer());
            if (!own.refusal.empty() || !types.contains(op.type)) {
                return Answer{say("{} does not take the {} in this function.", m_backend.title(), quote(op.type))};
            }
            answer.isOnCpu = answer.isOnCpu || own.isOnCpu;
        }
    }
    return answer;
}

} // namespace shears::backends
