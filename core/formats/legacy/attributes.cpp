#include "core/formats/legacy/attributes.h"

#include "core/formats/legacy/draft.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/formats/wire.h"

#include <algorithm>
#include <map>

namespace shears::legacy {
namespace {

using Attr = proto::OpDesc::Attr;

Scalar toScalar(const proto::Scalar& scalar)
{
    switch (scalar.type()) {
    case proto::Scalar::BOOLEAN:
        return scalar.b();
    case proto::Scalar::LONG:
        return scalar.i();
    case proto::Scalar::FLOAT64:
        return scalar.r();
    default:
        return fmt::format("{}{:+}j", scalar.c().r(), scalar.c().i());
    }
}

template <typename T>
Scalar toScalar(const T& item)
{
    if constexpr (std::is_integral_v<T> && !std::is_same_v<T, bool>) {
        return std::int64_t{item};
    } else {
        return item;
    }
}

Attribute decode(const Attr& attr)
{
    using enum Attribute::Kind;
    const auto one = [&](const auto& item, Attribute::Kind kind = Plain) {
        return Attribute{attr.name(), kind, false, {toScalar(item)}};
    };
    const auto many = [&](const auto& items, Attribute::Kind kind = Plain) {
        Attribute list{attr.name(), kind, true};
        for (const auto& item : items) {
            list.items.push_back(toScalar(item));
        }
        return list;
    };
    if (!attr.has_type()) {
        return one(attr.ShortDebugString(), Unknown);
    }
    switch (attr.type()) {
    case proto::INT:
        return one(attr.i());
    case proto::FLOAT:
        return one(attr.f());
    case proto::STRING:
        return one(attr.s());
    case proto::INTS:
        return many(attr.ints());
    case proto::FLOATS:
        return many(attr.floats());
    case proto::STRINGS:
        return many(attr.strings());
    case proto::BOOLEAN:
        return one(attr.b());
    case proto::BOOLEANS:
        return many(attr.bools());
    case proto::BLOCK:
        return one(attr.block_idx(), Block);
    case proto::LONG:
        return one(attr.l());
    case proto::BLOCKS:
        return many(attr.blocks_idx(), Block);
    case proto::LONGS:
        return many(attr.longs());
    case proto::FLOAT64S:
        return many(attr.float64s());
    case proto::VAR:
        return one(attr.var_name(), Variable);
    case proto::VARS:
        return many(attr.vars_name(), Variable);
    case proto::FLOAT64:
        return one(attr.float64());
    case proto::SCALAR:
        return one(attr.scalar());
    case proto::SCALARS:
        break;
    }
    return many(attr.scalars());
}

void addItem(Attr& attr, AttributeType type, const Scalar& item)
{
    using enum AttributeType;
    switch (type) {
    case Int:
        return attr.set_i(int32Of(item));
    case Ints:
        return attr.add_ints(int32Of(item));
    case Long:
        return attr.set_l(integerOf(item));
    case Longs:
        return attr.add_longs(integerOf(item));
    case Float:
        return attr.set_f(static_cast<float>(realOf(item)));
    case Floats:
        return attr.add_floats(static_cast<float>(realOf(item)));
    case Double:
        return attr.set_float64(realOf(item));
    case Doubles:
        return attr.add_float64s(realOf(item));
    case Bool:
        return attr.set_b(realOf(item) != 0);
    case Bools:
        return attr.add_bools(realOf(item) != 0);
    case String:
        return attr.set_s(std::get<std::string>(item));
    case Strings:
        return attr.add_strings(std::get<std::string>(item));
    case Block:
        return attr.set_block_idx(int32Of(item));
    case Blocks:
    case Scalars:
        break;
    }
}

void setItem(Attr& attr, const Scalar& item)
{
    if (const auto* truth = std::get_if<bool>(&item); truth != nullptr && attr.has_i()) {
        // The oldest exporters wrote flags as integers.
        attr.set_i(*truth ? 1 : 0);
        return;
    }
    if (std::holds_alternative<bool>(item)) {
        attr.set_type(proto::BOOLEAN);
    } else if (std::holds_alternative<std::string>(item)) {
        attr.set_type(proto::STRING);
    } else if (!std::holds_alternative<std::int64_t>(item)) {
        attr.set_type(attr.type() == proto::FLOAT64 ? proto::FLOAT64 : proto::FLOAT);
    } else if (attr.type() != proto::LONG) {
        attr.set_type(proto::INT);
        attr.set_i(static_cast<std::int32_t>(std::get<std::int64_t>(item)));
        return;
    }
    addItem(attr, static_cast<AttributeType>(attr.type()), item);
}

template <typename Stored, typename Field>
void setItems(Field& field, const std::vector<Scalar>& items)
{
    field.Clear();
    for (const Scalar& item : items) {
        field.Add(static_cast<typename Field::value_type>(std::get<Stored>(item)));
    }
}

void setScalar(proto::Scalar& scalar, const Scalar& item)
{
    if (const auto* truth = std::get_if<bool>(&item)) {
        scalar.set_b(*truth);
    } else if (const auto* integer = std::get_if<std::int64_t>(&item)) {
        scalar.set_i(*integer);
    } else {
        scalar.set_r(std::get<double>(item));
    }
}

void setList(Attr& attr, const std::vector<Scalar>& items)
{
    switch (attr.type()) {
    case proto::INTS:
        setItems<std::int64_t>(*attr.mutable_ints(), items);
        break;
    case proto::LONGS:
        setItems<std::int64_t>(*attr.mutable_longs(), items);
        break;
    case proto::FLOATS:
        setItems<float>(*attr.mutable_floats(), items);
        break;
    case proto::FLOAT64S:
        setItems<double>(*attr.mutable_float64s(), items);
        break;
    case proto::BOOLEANS:
        setItems<bool>(*attr.mutable_bools(), items);
        break;
    case proto::SCALARS: {
        const proto::Scalar first = attr.scalars(0);
        attr.clear_scalars();
        for (const Scalar& item : items) {
            setScalar(*attr.add_scalars() = first, item);
        }
        break;
    }
    default:
        attr.set_type(proto::STRINGS);
        setItems<std::string>(*attr.mutable_strings(), items);
    }
}

const std::map<proto::AttrType, ItemType>& itemTypes()
{
    using enum ItemType;
    static const std::map<proto::AttrType, ItemType> types{
        {proto::BOOLEAN, Bool},    {proto::BOOLEANS, Bool},    {proto::INT, Int32},     {proto::INTS, Int32},
        {proto::LONG, Int64},      {proto::LONGS, Int64},      {proto::FLOAT, Float32}, {proto::FLOATS, Float32},
        {proto::FLOAT64, Float64}, {proto::FLOAT64S, Float64}, {proto::STRING, Text},   {proto::STRINGS, Text}};
    return types;
}

const AttributeSchema* schemaOf(std::string_view type, std::string_view attribute)
{
    const OpSchema* schema = findSchema(type);
    return schema != nullptr ? schema->attribute(attribute) : nullptr;
}

} // namespace

std::optional<ItemType> LegacyFormat::itemTypeOf(const Op& op, std::string_view attribute) const
{
    using enum ItemType;
    const std::map<proto::AttrType, ItemType>& types = itemTypes();
    proto::OpDesc record;
    std::ignore = wire::parse(record, op.source);
    const auto attr = std::ranges::find(record.attrs(), attribute, &Attr::name);
    if (attr == record.attrs().end() || !attr->has_type()) {
        return std::nullopt;
    }
    if (attr->has_scalar() || attr->scalars_size() > 0) {
        static const std::map<proto::Scalar::Type, ItemType> scalarTypes{
            {proto::Scalar::BOOLEAN, Bool}, {proto::Scalar::LONG, Int64}, {proto::Scalar::FLOAT64, Float64}};
        const proto::Scalar::Type type = (attr->has_scalar() ? attr->scalar() : attr->scalars(0)).type();
        return scalarTypes.contains(type) ? std::optional(scalarTypes.at(type)) : std::nullopt;
    }
    return types.contains(attr->type()) ? std::optional(types.at(attr->type())) : std::nullopt;
}

std::vector<Attribute> LegacyFormat::decodeAttributes(const Op& op) const
{
    std::vector<Attribute> attributes;
    Attr attr;
    // The reader has been over these bytes already.
    std::ignore = wire::forEachField(op.source, [&](const wire::Field& field) {
        if (field.number == proto::OpDesc::kAttrsFieldNumber && wire::parse(attr, field.bytes)) {
            attributes.push_back(decode(attr));
        }
    });
    return attributes;
}

void addAttribute(proto::OpDesc& op, std::string_view name, AttributeType type, const std::vector<Scalar>& items)
{
    // Lite aborts on an attribute of these types, even an empty one.
    if (items.empty() && (type == AttributeType::Scalars || type == AttributeType::Doubles)) {
        return;
    }
    Attr& attr = *op.add_attrs();
    attr.set_name(name.data(), name.size());
    attr.set_type(static_cast<proto::AttrType>(type));
    for (const Scalar& item : items) {
        addItem(attr, type, item);
    }
}

std::optional<std::pair<ItemType, bool>> LegacyFormat::possibleAttribute(const Op& op, std::string_view name) const
{
    const AttributeSchema* schema = schemaOf(op.type, name);
    const auto type =
        schema != nullptr ? itemTypes().find(static_cast<proto::AttrType>(schema->type)) : itemTypes().end();
    return type != itemTypes().end() ? std::optional(std::pair(type->second, isList(schema->type))) : std::nullopt;
}

void encodeAttribute(const Attribute& attribute, proto::OpDesc& op)
{
    const auto old = std::ranges::find(*op.mutable_attrs(), attribute.name, &Attr::name);
    if (const AttributeSchema* schema = schemaOf(op.type(), attribute.name);
        schema != nullptr && old == op.mutable_attrs()->end()) {
        addAttribute(op, attribute.name, schema->type, attribute.items);
        return;
    }
    Attr& attr = old == op.mutable_attrs()->end() ? *op.add_attrs() : *old;
    attr.set_name(attribute.name);
    if (attribute.isList) {
        setList(attr, attribute.items);
    } else if (attr.has_scalar()) {
        setScalar(*attr.mutable_scalar(), attribute.items.front());
    } else {
        setItem(attr, attribute.items.front());
    }
}

} // namespace shears::legacy
