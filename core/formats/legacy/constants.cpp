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

void addValues(proto::OpDesc& record, DType dtype, std::span<const double> elements, bool areUntyped)
{
    const bool isLong = dtype == DType::Int64;
    proto::OpDesc::Attr& values = *record.add_attrs();
    values.set_name(areUntyped ? "values" : isLong ? "int64_values" : "int32_values");
    values.set_type(areUntyped ? proto::SCALARS : isLong ? proto::LONGS : proto::INTS);
    for (const double element : elements) {
        if (areUntyped) {
            proto::Scalar& scalar = *values.add_scalars();
            scalar.set_type(proto::Scalar::LONG);
            scalar.set_i(static_cast<std::int64_t>(element));
        } else if (isLong) {
            values.add_longs(static_cast<std::int64_t>(element));
        } else {
            values.add_ints(static_cast<std::int32_t>(static_cast<std::int64_t>(element)));
        }
    }
}

} // namespace

bool LegacyFormat::encodeConstant(Program& program, const Op& /*old*/, Op& op, const Type& type,
                                  std::span<const double> elements) const
{
    const bool isUniform = std::ranges::adjacent_find(elements, std::not_equal_to()) == elements.end();
    elements = isUniform ? elements.first(1) : elements;
    const bool fills = elements.size() == 1;
    op.type = fills ? "fill_constant" : "assign_value";
    resolve(op);
    op.outputs.front().slot = "Out";
    proto::OpDesc record;
    record.set_type(std::string(op.type));
    proto::VarType declared;
    encodeType(type, declared);
    const proto::VarType::TensorDesc& tensor = declared.lod_tensor().tensor();
    addAttribute(record, "dtype", AttributeType::Int, {std::int64_t{tensor.data_type()}});
    addAttribute(record, "op_role", AttributeType::Int, {std::int64_t{0}});
    if (fills) {
        addAttribute(record, "shape", AttributeType::Longs,
                     std::vector<Scalar>(tensor.dims().begin(), tensor.dims().end()));
        addAttribute(record, "value", AttributeType::Float, {elements.front()});
        addAttribute(record, "str_value", AttributeType::String, {fmt::to_string(elements.front())});
        addAttribute(record, "force_cpu", AttributeType::Bool, {false});
    } else {
        addAttribute(record, "shape", AttributeType::Ints, {static_cast<std::int64_t>(elements.size())});
        addValues(record, type.dtype, elements, hasUntypedValues(program));
    }
    // The writer fills in the slot.
    op.source = program.keep(record.SerializeAsString());
    return true;
}

} // namespace shears::legacy
