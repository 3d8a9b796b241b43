#include "core/formats/legacy/attributes.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/legacy/loading_order.h"
#include "core/formats/legacy/types.h"
#include "core/formats/wire.h"

#include <algorithm>
#include <unordered_map>

namespace shears::legacy {
namespace {

using Slots = google::protobuf::RepeatedPtrField<proto::OpDesc::Slot>;
/// A slot's name with one of the names in it.
using Entries = std::vector<std::pair<std::string_view, std::string_view>>;

/// The list that feed or fetch ops pass tensors through.
struct Holder {
    proto::VarType::Type kind;
    std::string name;
    bool isNeeded = false;
    VariableId declared;
};

void fillSlots(Slots& slots, const Entries& entries)
{
    for (proto::OpDesc::Slot& slot : slots) {
        slot.clear_arguments();
    }
    for (const auto& [slotName, name] : entries) {
        const auto old = std::ranges::find(slots, slotName, &proto::OpDesc::Slot::parameter);
        proto::OpDesc::Slot& slot = old == slots.end() ? *slots.Add() : *old;
        slot.set_parameter(std::string(slotName));
        slot.add_arguments(std::string(name));
    }
}

/// Whether the slots in an op's record, at field `number`, hold exactly these entries.
bool recordLists(std::string_view record, int number, const Entries& entries)
{
    std::size_t next = 0;
    bool agrees = true;
    std::ignore = wire::forEachField(record, [&](const wire::Field& slot) {
        if (slot.number != number) {
            return;
        }
        std::string_view slotName;
        std::ignore = wire::forEachField(slot.bytes, [&](const wire::Field& field) {
            if (field.number == proto::OpDesc::Slot::kParameterFieldNumber) {
                slotName = field.bytes;
            } else if (field.number == proto::OpDesc::Slot::kArgumentsFieldNumber) {
                agrees = agrees && next < entries.size() && entries[next++] == std::pair(slotName, field.bytes);
            }
        });
    });
    return agrees && next == entries.size();
}

/// A cut is seldom much larger than its source, and memory that is reserved but never touched costs nothing.
std::size_t roomFor(std::string_view source)
{
    return source.size() + source.size() / 8;
}

/// Paddle writes a description without an element type, and then cannot load it.
bool isLoadable(const proto::VarType& type)
{
    const proto::VarType::TensorDesc& tensor = type.lod_tensor().tensor();
    return !type.has_lod_tensor() || tensor.has_data_type() || !tensor.unknown_fields().empty();
}

class Writer {
public:
    explicit Writer(const Program& program)
        : m_program(program),
          m_feed(findHolder(proto::VarType::FEED_MINIBATCH, "feed", program.inputs)),
          m_fetch(findHolder(proto::VarType::FETCH_LIST, "fetch", program.outputs))
    {
        for (const auto* ends : {&program.inputs, &program.outputs}) {
            for (std::size_t column = 0; column < ends->size(); ++column) {
                m_columns.emplace((*ends)[column].op, column);
            }
        }
        for (const BlockId block : program.blocks.ids()) {
            m_newIndices.emplace(program.blocks[block].original.get(), block.get());
        }
    }

    std::string write()
    {
        std::string bytes;
        bytes.reserve(roomFor(m_program.source));
        for (const BlockId block : m_program.blocks.ids()) {
            wire::appendBytes(bytes, proto::ProgramDesc::kBlocksFieldNumber, blockRecord(block));
        }
        std::ignore = wire::forEachField(m_program.source, [&](const wire::Field& field) {
            if (field.number != proto::ProgramDesc::kBlocksFieldNumber) {
                bytes += field.whole;
            }
        });
        return bytes;
    }

private:
    Holder findHolder(proto::VarType::Type kind, std::string name, const std::vector<Endpoint>& ends) const
    {
        const bool isNeeded = !ends.empty() && ends.front().op;
        for (const VariableId id : m_program.blocks[topBlock].variables) {
            const Variable& variable = m_program.variables[id];
            proto::VarDesc record;
            if (variable.isHolder && wire::parse(record, variable.source) && record.type().type() == kind) {
                return {kind, std::string(variable.name), isNeeded, id};
            }
        }
        while (std::ranges::count(m_program.variables, name, &Variable::name) > 0) {
            name += "_list";
        }
        return {kind, name, isNeeded};
    }

    std::string blockRecord(BlockId id)
    {
        using Desc = proto::BlockDesc;
        const Block& block = m_program.blocks[id];
        const auto index = [](BlockId other) { return other ? std::int64_t{other.get()} : -1; };
        std::string bytes;
        bytes.reserve(roomFor(block.source));
        wire::appendInteger(bytes, Desc::kIdxFieldNumber, index(id));
        wire::appendInteger(bytes, Desc::kParentIdxFieldNumber, index(block.parent));
        for (const Holder* holder : {&m_feed, &m_fetch}) {
            if (id == topBlock && holder->isNeeded && !holder->declared) {
                proto::VarDesc record;
                record.set_name(holder->name);
                record.mutable_type()->set_type(holder->kind);
                record.set_persistable(true);
                wire::appendBytes(bytes, Desc::kVarsFieldNumber, record.SerializeAsString());
            }
        }
        for (const VariableId variable : block.variables) {
            const bool isIdle = (variable == m_feed.declared && !m_feed.isNeeded) ||
                                (variable == m_fetch.declared && !m_fetch.isNeeded);
            if (!isIdle) {
                appendVariable(bytes, m_program.variables[variable]);
            }
        }
        for (const OpId op : id == topBlock ? inLoadingOrder(m_program) : block.ops) {
            appendOp(bytes, op);
        }
        std::ignore = wire::forEachField(block.source, [&](const wire::Field& field) {
            if (field.number == Desc::kForwardBlockIdxFieldNumber) {
                wire::appendInteger(bytes, field.number, index(block.forward));
            } else if (field.number > Desc::kForwardBlockIdxFieldNumber) {
                bytes += field.whole;
            }
        });
        return bytes;
    }

    /// Whether the variable's record states its name and type, and whether it is persistent.
    bool agreesWithRecord(const Variable& variable)
    {
        std::string_view name;
        std::string_view type;
        bool isPersistent = false;
        std::ignore = wire::forEachField(variable.source, [&](const wire::Field& field) {
            if (field.number == proto::VarDesc::kNameFieldNumber) {
                name = field.bytes;
            } else if (field.number == proto::VarDesc::kTypeFieldNumber) {
                type = field.bytes;
            } else if (field.number == proto::VarDesc::kPersistableFieldNumber) {
                isPersistent = field.integer != 0;
            }
        });
        const auto [decoded, isNew] = m_loadableTypes.try_emplace(type);
        if (proto::VarType declared; isNew && !type.empty() && wire::parse(declared, type) && isLoadable(declared)) {
            decoded->second = decodeType(declared);
        }
        return name == variable.name && isPersistent == variable.isPersistent && decoded->second == variable.type;
    }

    void appendVariable(std::string& bytes, const Variable& variable)
    {
        if (agreesWithRecord(variable)) {
            wire::appendBytes(bytes, proto::BlockDesc::kVarsFieldNumber, variable.source);
            return;
        }
        proto::VarDesc record;
        std::ignore = wire::parse(record, variable.source);
        record.set_name(std::string(variable.name));
        if (!isLoadable(record.type())) {
            record.mutable_type()->clear_lod_tensor();
        }
        if (decodeType(record.type()) != variable.type) {
            encodeType(variable.type, *record.mutable_type());
        }
        if (record.persistable() != variable.isPersistent) {
            record.set_persistable(variable.isPersistent);
            record.clear_is_parameter();
        }
        wire::appendBytes(bytes, proto::BlockDesc::kVarsFieldNumber, record.SerializeAsString());
    }

    std::string_view nameOf(VariableId variable) const
    {
        return variable ? m_program.variables[variable].name : noVariable;
    }

    void appendOp(std::string& bytes, OpId id) const
    {
        using Desc = proto::OpDesc;
        const Op& op = m_program.ops[id];
        Entries inputs;
        Entries outputs;
        Entries references;
        // An op that Shears added has one operand and one result.
        for (const Input& input : op.inputs) {
            (input.isAttribute ? references : inputs)
                .emplace_back(op.source.empty() && input.slot.empty() ? "X" : input.slot, nameOf(input.variable));
        }
        for (const Output& output : op.outputs) {
            if (!output.isImplicit) {
                outputs.emplace_back(op.source.empty() && output.slot.empty() ? "Out" : output.slot,
                                     nameOf(output.variable));
            }
        }
        const bool isPlain = op.kind == OpKind::Compute && op.control == Control::None && references.empty();
        if (isPlain && !op.source.empty() && op.changes.empty() &&
            recordLists(op.source, Desc::kInputsFieldNumber, inputs) &&
            recordLists(op.source, Desc::kOutputsFieldNumber, outputs)) {
            wire::appendBytes(bytes, proto::BlockDesc::kOpsFieldNumber, op.source);
            return;
        }

        Desc record;
        std::ignore = wire::parse(record, op.source);
        const std::string untouched = record.SerializeAsString();
        record.set_type(std::string(op.type));
        if (op.kind == OpKind::Feed) {
            inputs.emplace_back("X", m_feed.name);
        } else if (op.kind == OpKind::Fetch) {
            outputs.emplace_back("Out", m_fetch.name);
        }
        if (const auto column = m_columns.find(id); column != m_columns.end()) {
            encodeAttribute({.name = "col", .items = {static_cast<std::int64_t>(column->second)}}, record);
        }
        if (op.source.empty()) {
            // Paddle's tools fail on an op without a role.
            encodeAttribute({.name = "op_role", .items = {std::int64_t{0}}}, record);
        }
        fillSlots(*record.mutable_inputs(), inputs);
        fillSlots(*record.mutable_outputs(), outputs);
        for (const Attribute& change : op.changes) {
            encodeAttribute(change, record);
        }
        for (Desc::Attr& attr : *record.mutable_attrs()) {
            renumberBlocks(attr);
            renameReferences(attr, references);
        }
        const std::string changed = record.SerializeAsString();
        wire::appendBytes(bytes, proto::BlockDesc::kOpsFieldNumber, changed == untouched ? op.source : changed);
    }

    void renumberBlocks(proto::OpDesc::Attr& attr) const
    {
        const auto renumbered = [this](std::int32_t index) {
            const auto found = m_newIndices.find(static_cast<std::uint32_t>(index));
            return found == m_newIndices.end() ? index : static_cast<std::int32_t>(found->second);
        };
        if (attr.type() == proto::BLOCK) {
            attr.set_block_idx(renumbered(attr.block_idx()));
        }
        for (std::int32_t& index : *attr.mutable_blocks_idx()) {
            index = renumbered(index);
        }
    }

    static void renameReferences(proto::OpDesc::Attr& attr, const Entries& references)
    {
        attr.clear_vars_name();
        for (const auto& [attribute, name] : references) {
            if (attribute == attr.name()) {
                *(attr.has_var_name() ? attr.mutable_var_name() : attr.add_vars_name()) = name;
            }
        }
    }

    const Program& m_program;
    Holder m_feed;
    Holder m_fetch;
    std::unordered_map<OpId, std::size_t> m_columns;
    std::unordered_map<std::uint32_t, std::uint32_t> m_newIndices;
    std::unordered_map<std::string_view, std::optional<Type>> m_loadableTypes;
};

} // namespace

std::string write(const Program& program)
{
    return Writer(program).write();
}

} // namespace shears::legacy
