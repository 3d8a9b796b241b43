#include "core/formats/legacy/mender.h"

#include "core/formats/legacy/attributes.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/wire.h"

#include <algorithm>

namespace shears::legacy {
namespace {

std::vector<OpId> computingOps(const Program& program, BlockId block)
{
    std::vector<OpId> ops = program.blocks[block].ops;
    std::erase_if(ops, [&program](OpId op) { return program.ops[op].kind != OpKind::Compute; });
    return ops;
}

} // namespace

Mender::Mender(const Program& original)
    : m_program(original), m_before(original.ops.size()), m_after(original.ops.size())
{
    for (const OpId op : original.ops.ids()) {
        m_origins.add(op);
    }
    for (const Variable& variable : original.variables) {
        m_names.insert(variable.name);
    }
}

VariableId Mender::declare(const std::string& stem, const Type& type, BlockId block)
{
    std::string name = stem;
    while (m_names.contains(name)) {
        name = fmt::format("{}_{}", stem, ++m_suffixes[stem]);
    }
    const std::string_view kept = *m_names.insert(m_program.keep(std::move(name))).first;
    const VariableId variable = m_program.addVariable({.name = kept, .type = type, .block = block});
    m_program.blocks[block].variables.push_back(variable);
    return variable;
}

void Mender::undeclare(VariableId variable)
{
    m_undeclared.insert(variable);
}

void Mender::setAttribute(OpId id, const NewAttribute& attribute)
{
    Op& op = m_program.ops[id];
    proto::OpDesc record;
    std::ignore = wire::parse(record, op.source);
    auto& all = *record.mutable_attrs();
    const auto isOld = [&attribute](const proto::OpDesc::Attr& old) { return old.name() == attribute.name; };
    all.erase(std::remove_if(all.begin(), all.end(), isOld), all.end());
    addAttribute(record, attribute.name, attribute.type, attribute.items);
    record.set_type(std::string(op.type));
    op.source = m_program.keep(record.SerializeAsString());
    std::erase_if(op.changes, [&attribute](const Attribute& change) { return change.name == attribute.name; });
}

OpId Mender::makeOp(std::string_view type, VariableId operand, VariableId result,
                    const std::vector<NewAttribute>& attributes)
{
    Op op{.type = type, .outputs = {{.slot = "Out", .variable = result}}};
    if (operand) {
        op.inputs.push_back({.slot = "X", .variable = operand});
    }
    proto::OpDesc record;
    for (const NewAttribute& attribute : attributes) {
        addAttribute(record, attribute.name, attribute.type, attribute.items);
    }
    // Paddle's tools fail on an op without a role.
    addAttribute(record, "op_role", AttributeType::Int, {std::int64_t{0}});
    record.set_type(std::string(type));
    op.source = m_program.keep(record.SerializeAsString());
    format().resolve(op);
    m_origins.add(OpId());
    return m_program.ops.add(std::move(op));
}

void Mender::putBefore(OpId place, OpId op)
{
    m_origins[op] = place;
    (m_program.ops[place].kind == OpKind::Fetch ? m_last : m_before[place]).push_back(op);
}

void Mender::putAfter(OpId place, OpId op)
{
    m_origins[op] = place;
    (m_program.ops[place].kind == OpKind::Feed ? m_first : m_after[place]).push_back(op);
}

void Mender::replace(OpId old, OpId op)
{
    putBefore(old, op);
    m_replaced.insert(old);
}

void Mender::placeOps(BlockId block)
{
    std::vector<OpId> ops;
    for (const OpId op : m_program.blocks[block].ops) {
        ops.insert(ops.end(), m_before[op].begin(), m_before[op].end());
        if (!m_replaced.contains(op)) {
            ops.push_back(op);
        }
        ops.insert(ops.end(), m_after[op].begin(), m_after[op].end());
    }
    if (block == topBlock) {
        const auto isOfKind = [this](OpKind kind) {
            return [this, kind](OpId op) { return m_program.ops[op].kind == kind; };
        };
        std::ranges::stable_partition(ops, isOfKind(OpKind::Feed));
        ops.insert(std::ranges::find_if_not(ops, isOfKind(OpKind::Feed)), m_first.begin(), m_first.end());
        if (!m_last.empty()) {
            const auto fetches = std::ranges::stable_partition(ops, std::not_fn(isOfKind(OpKind::Fetch)));
            ops.insert(fetches.begin(), m_last.begin(), m_last.end());
        }
    }
    m_program.blocks[block].ops = std::move(ops);
}

Result<MendedModel> Mender::finish(Model model)
{
    for (const BlockId block : m_program.blocks.ids()) {
        placeOps(block);
        std::erase_if(m_program.blocks[block].variables, [this](VariableId id) { return m_undeclared.contains(id); });
    }
    auto written = read(write(m_program));
    SHEARS_TRY(written);
    MendedModel mended{std::move(model), Table<OpId, OpId>(written->ops.size())};
    for (const BlockId block : m_program.blocks.ids()) {
        const std::vector<OpId> before = computingOps(m_program, block);
        const std::vector<OpId> after = computingOps(*written, block);
        for (std::size_t i = 0; i < std::min(before.size(), after.size()); ++i) {
            mended.origins[after[i]] = m_origins[before[i]];
        }
    }
    mended.model.program = std::move(*written);
    return mended;
}

} // namespace shears::legacy
