#include "core/formats/legacy/attributes.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/formats/legacy/types.h"
#include "core/formats/wire.h"

#include <fmt/format.h>

#include <algorithm>

namespace shears::legacy {
namespace {

/// Paddle 3 gave `assign_value` one list for all types, and goes by the file's version of the op to know which it has.
bool hasUntypedValues(const Program& program)
{
    proto::OpVersionMap versions;
    std::ignore = wire::forEachField(program.source, [&versions](const wire::Field& field) {
        if (field.number == proto::ProgramDesc::kOpVersionMapFieldNumber) {
            std::ignore = wire::parse(versions, field.bytes);
        }
    });
    return std::ranges::any_of(versions.pair(), [](const auto& pair) {
        return pair.op_name() == "assign_value" && pair.op_version().version() > 0;
    });
}

void addUntypedValues(proto::OpDesc& record, DType dtype, std::span<const double> elements)
{
    proto::OpDesc::Attr& values = *record.add_attrs();
    values.set_name("values");
    values.set_type(proto::SCALARS);
    for (const double element : elements) {
        proto::Scalar& scalar = *values.add_scalars();
        if (isIndex(dtype)) {
            scalar.set_type(proto::Scalar::LONG);
            scalar.set_i(static_cast<std::int64_t>(element));
        } else {
            scalar.set_type(proto::Scalar::FLOAT64);
            scalar.set_r(element);
        }
    }
}

void addTypedValues(proto::OpDesc& record, DType dtype, std::span<const double> elements)
{
    const std::vector<Scalar> items(elements.begin(), elements.end());
    if (dtype == DType::Float32) {
        addAttribute(record, "fp32_values", AttributeType::Floats, items);
    } else if (dtype == DType::Int64) {
        addAttribute(record, "int64_values", AttributeType::Longs, items);
    } else {
        addAttribute(record, "int32_values", AttributeType::Ints, items);
    }
}

proto::VarType::TensorDesc descriptionOf(const Type& type)
{
    proto::VarType declared;
    encodeType(type, declared);
    return declared.lod_tensor().tensor();
}

} // namespace

bool LegacyFormat::encodeConstant(Program& program, const Op& /*old*/, Op& op, const Type& type,
                                  std::span<const double> elements) const
{
    const bool fills = std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end();
    // Not every runtime can list the elements of other types.
    if (!fills && !isIndex(type.dtype) && type.dtype != DType::Float32) {
        return false;
    }
    op.type = fills ? "fill_constant" : "assign_value";
    resolve(op);
    op.outputs.front().slot = "Out";
    proto::OpDesc record;
    record.set_type(std::string(op.type));
    const proto::VarType::TensorDesc tensor = descriptionOf(type);
    const std::vector<Scalar> sizes(tensor.dims().begin(), tensor.dims().end());
    addAttribute(record, "dtype", AttributeType::Int, {std::int64_t{tensor.data_type()}});
    addAttribute(record, "op_role", AttributeType::Int, {std::int64_t{0}});
    if (fills) {
        addAttribute(record, "shape", AttributeType::Longs, sizes);
        addAttribute(record, "value", AttributeType::Float, {elements.front()});
        addAttribute(record, "str_value", AttributeType::String, {fmt::to_string(elements.front())});
        addAttribute(record, "force_cpu", AttributeType::Bool, {false});
    } else {
        addAttribute(record, "shape", AttributeType::Ints, sizes);
        (hasUntypedValues(program) ? addUntypedValues : addTypedValues)(record, type.dtype, elements);
    }
    // The writer fills in the slot.
    op.source = program.keep(record.SerializeAsString());
    return true;
}

void LegacyFormat::followOperandTypes(Program& program, OpId id) const
{
    // Paddle goes by the tensor itself, but Lite and the converters go by this attribute.
    Op& op = program.ops[id];
    if (op.type != "cast" || op.inputs.empty() || !op.inputs.front().value) {
        return;
    }
    const Attribute wanted{.name = "in_dtype",
                           .items = {std::int64_t{descriptionOf(program.typeOf(op.inputs.front().value)).data_type()}}};
    if (std::ranges::count(program.attributes(id), wanted) == 0) {
        std::erase_if(op.changes, [&](const Attribute& change) { return change.name == wanted.name; });
        op.changes.push_back(wanted);
    }
}

} // namespace shears::legacy
