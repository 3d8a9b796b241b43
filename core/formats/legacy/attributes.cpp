#include "core/formats/legacy/attributes.h"

#include "core/formats/wire.h"

#include <fmt/core.h>

#include <algorithm>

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

struct Encoder {
    Attr& attr;

    void operator()(bool value) const
    {
        // The oldest exporters wrote flags as integers.
        if (attr.has_i()) {
            attr.set_i(value ? 1 : 0);
        } else {
            attr.set_type(proto::BOOLEAN);
            attr.set_b(value);
        }
    }

    void operator()(std::int64_t value) const
    {
        if (attr.type() == proto::LONG) {
            attr.set_l(value);
        } else {
            attr.set_type(proto::INT);
            attr.set_i(static_cast<std::int32_t>(value));
        }
    }

    void operator()(double value) const
    {
        if (attr.type() == proto::FLOAT64) {
            attr.set_float64(value);
        } else {
            attr.set_type(proto::FLOAT);
            attr.set_f(static_cast<float>(value));
        }
    }

    void operator()(const std::string& value) const
    {
        attr.set_type(proto::STRING);
        attr.set_s(value);
    }
};

} // namespace

std::vector<Attribute> decodeAttributes(const Op& op)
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

void encodeAttribute(const Attribute& attribute, proto::OpDesc& op)
{
    const auto old = std::find_if(op.mutable_attrs()->begin(), op.mutable_attrs()->end(),
                                  [&](const Attr& attr) { return attr.name() == attribute.name; });
    Attr& attr = old == op.mutable_attrs()->end() ? *op.add_attrs() : *old;
    attr.set_name(attribute.name);
    if (!attribute.isList) {
        std::visit(Encoder{attr}, attribute.items.front());
        return;
    }
    attr.set_type(proto::STRINGS);
    attr.clear_strings();
    for (const Scalar& item : attribute.items) {
        attr.add_strings(std::get<std::string>(item));
    }
}

} // namespace shears::legacy
