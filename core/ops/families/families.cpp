#include "core/ops/families/families.h"

namespace shears::families {

void Definer::operator()(std::initializer_list<Spelling> types, ShapeRule rule, std::vector<Port> ports,
                         OpDefinition rest) const
{
    rest.category = category;
    rest.shapeRule = rule;
    rest.ports = std::move(ports);
    rest.traits.insert(rest.traits.end(), traits.begin(), traits.end());
    for (const Spelling& type : types) {
        OpDefinition& definition = all.emplace_back(rest);
        definition.legacy = type.legacy;
        definition.pir = type.pir;
        if (type.knownValues != KnownValues::None) {
            definition.knownValues = type.knownValues;
        }
        if (rest.equivalent.empty()) {
            definition.equivalent = type.pir.empty() ? type.legacy : type.pir;
        }
    }
}

Port renamed(std::initializer_list<const char*> nameAndSpellings)
{
    return Port(nameAndSpellings, Port::Kind::Attribute);
}

Port listedValues()
{
    return renamed({"values", "values", "fp32_values", "int32_values", "int64_values", "bool_values", "fp64_values"});
}

Default implied(const char* name, Scalar value)
{
    Default made(name, std::move(value));
    made.isImplied = true;
    return made;
}

void same(Call& call)
{
    call.give(call.in().dtype, call.in().dims);
}

} // namespace shears::families
