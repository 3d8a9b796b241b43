#include "core/formats/legacy/draft.h"

#include "core/formats/legacy/attributes.h"
#include "core/formats/legacy/types.h"
#include "core/formats/wire.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace shears::legacy {
namespace {

void fillSlot(proto::OpDesc::Slot& record, const DraftSlot& slot, const Draft& draft)
{
    record.set_parameter(slot.name.data(), slot.name.size());
    for (const DraftId variable : slot.variables) {
        record.add_arguments(draft.variables[variable].name);
    }
}

void fillOp(proto::OpDesc& record, const DraftOp& op, const Draft& draft)
{
    record.set_type(op.schema->type.data(), op.schema->type.size());
    for (const SlotSchema& slot : op.schema->inputs) {
        const auto given = std::ranges::find(op.inputs, slot.name, &DraftSlot::name);
        fillSlot(*record.add_inputs(), given == op.inputs.end() ? DraftSlot{slot.name} : *given, draft);
    }
    for (const DraftSlot& slot : op.outputs) {
        fillSlot(*record.add_outputs(), slot, draft);
    }
    for (const AttributeSchema& attribute : op.schema->attributes) {
        const auto given = std::ranges::find(op.attributes, attribute.name, &DraftAttribute::name);
        if (given != op.attributes.end() && given->variable) {
            proto::OpDesc::Attr& attr = *record.add_attrs();
            attr.set_name(attribute.name.data(), attribute.name.size());
            attr.set_type(proto::VAR);
            attr.set_var_name(draft.variables[given->variable].name);
        } else if (given != op.attributes.end()) {
            addAttribute(record, attribute.name, attribute.type, given->items);
        } else if (attribute.type == AttributeType::Block) {
            addAttribute(record, attribute.name, attribute.type, {std::int64_t{op.body.get()}});
        } else if (attribute.defaultValue) {
            addAttribute(record, attribute.name, attribute.type, *attribute.defaultValue);
        }
    }
    // Paddle's tools fail on an op without a role.
    addAttribute(record, "op_role", AttributeType::Int, {std::int64_t{0}});
    if (!op.scope.empty()) {
        addAttribute(record, "op_namescope", AttributeType::String, {std::string(op.scope)});
    }
}

void fillVariable(proto::VarDesc& record, const DraftVariable& variable)
{
    using enum DraftVariable::Kind;
    record.set_name(variable.name);
    record.set_persistable(variable.kind == Weight || variable.kind == FeedList || variable.kind == FetchList);
    proto::VarType& type = *record.mutable_type();
    if (variable.kind == Scopes) {
        type.set_type(proto::VarType::STEP_SCOPES);
    } else if (variable.kind == FeedList) {
        type.set_type(proto::VarType::FEED_MINIBATCH);
    } else if (variable.kind == FetchList) {
        type.set_type(proto::VarType::FETCH_LIST);
    } else {
        encodeType(variable.type, type);
    }
    if (variable.type.kind == TypeKind::Array) {
        type.set_type(proto::VarType::LOD_TENSOR_ARRAY);
        type.set_allocated_tensor_array(type.release_lod_tensor());
    }
    if (variable.kind == Input && variable.type.shape) {
        record.set_need_check_feed(true);
    }
}

/// Encodes the fields that follow the blocks. Loaders go by them to tell how `set_value` and `assign_value` hold their
/// values.
std::string versionsOf(const Draft& draft)
{
    std::map<std::string_view, int> revisions;
    for (const DraftOp& op : draft.ops) {
        if (op.schema->revision > 0) {
            revisions.emplace(op.schema->type, op.schema->revision);
        }
    }
    proto::ProgramDesc record;
    record.mutable_version()->set_version(registryVersion);
    proto::OpVersionMap& versions = *record.mutable_op_version_map();
    for (const auto& [type, revision] : revisions) {
        proto::OpVersionMap::Pair& pair = *versions.add_pair();
        pair.set_op_name(type.data(), type.size());
        pair.mutable_op_version()->set_version(revision);
    }
    return record.SerializeAsString();
}

} // namespace

std::int64_t dtypeCode(DType dtype)
{
    proto::VarType declared;
    encodeType({.dtype = dtype}, declared);
    return declared.has_lod_tensor() ? declared.lod_tensor().tensor().data_type() : -1;
}

double realOf(const Scalar& item)
{
    return std::visit(
        []<typename T>(const T& value) {
            if constexpr (std::is_arithmetic_v<T>) {
                return static_cast<double>(value);
            } else {
                return 0.0;
            }
        },
        item);
}

std::int64_t integerOf(const Scalar& item)
{
    using Limits = std::numeric_limits<std::int64_t>;
    if (const auto* integer = std::get_if<std::int64_t>(&item)) {
        return *integer;
    }
    const double real = realOf(item);
    if (std::abs(real) < static_cast<double>(Limits::max())) {
        return static_cast<std::int64_t>(real);
    }
    return real > 0 ? Limits::max() : Limits::min();
}

std::int32_t int32Of(const Scalar& item)
{
    using Limits = std::numeric_limits<std::int32_t>;
    return static_cast<std::int32_t>(std::clamp<std::int64_t>(integerOf(item), Limits::min(), Limits::max()));
}

std::string encode(const Draft& draft)
{
    Table<BlockId, std::string> blocks(draft.parents.size());
    for (const BlockId block : blocks.ids()) {
        const BlockId parent = draft.parents[block];
        wire::appendInteger(blocks[block], proto::BlockDesc::kIdxFieldNumber, block.get());
        wire::appendInteger(blocks[block], proto::BlockDesc::kParentIdxFieldNumber,
                            parent ? std::int64_t{parent.get()} : -1);
    }
    proto::VarDesc variableRecord;
    for (const DraftVariable& variable : draft.variables) {
        if (!variable.name.empty()) {
            variableRecord.Clear();
            fillVariable(variableRecord, variable);
            // paddle.jit.load works out gradients even for inference, and crashes on those of loops and branches.
            if (blocks.size() > 1) {
                variableRecord.set_stop_gradient(true);
            }
            wire::appendBytes(blocks[variable.block], proto::BlockDesc::kVarsFieldNumber,
                              variableRecord.SerializeAsString());
        }
    }
    proto::OpDesc opRecord;
    for (const DraftOp& op : draft.ops) {
        opRecord.Clear();
        fillOp(opRecord, op, draft);
        wire::appendBytes(blocks[op.block], proto::BlockDesc::kOpsFieldNumber, opRecord.SerializeAsString());
    }

    std::string bytes;
    for (const std::string& block : blocks) {
        wire::appendBytes(bytes, proto::ProgramDesc::kBlocksFieldNumber, block);
    }
    return std::move(bytes) + versionsOf(draft);
}

} // namespace shears::legacy
