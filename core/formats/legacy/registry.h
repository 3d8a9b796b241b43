#pragma once

#include "core/program/attribute.h"

#include <algorithm>
#include <optional>

// What Paddle 2.6.2 expects of each op in a file: its slots, and its attributes with their types and defaults. A
// conversion writes all of them. A test holds the definitions in core/ops against this record.

namespace shears::legacy {

/// The types have the numbers that they have in a file.
enum class AttributeType : std::uint8_t {
    Int = 0,
    Float = 1,
    String = 2,
    Ints = 3,
    Floats = 4,
    Strings = 5,
    Bool = 6,
    Bools = 7,
    Block = 8,
    Long = 9,
    Blocks = 10,
    Longs = 11,
    Doubles = 12,
    Double = 15,
    Scalars = 17,
};

bool isList(AttributeType type);
bool holdsIntegers(AttributeType type);
bool holdsReals(AttributeType type);

struct SlotSchema {
    std::string_view name;
    bool takesMany = false;
    bool isOptional = false;
    /// Only the backward pass has a use for it.
    bool isScratch = false;
};

struct AttributeSchema {
    std::string_view name;
    AttributeType type = AttributeType::Int;
    /// It may name a variable that supplies the value at run time.
    bool takesVariable = false;
    /// An attribute without a default must be given.
    std::optional<std::vector<Scalar>> defaultValue;
};

template <typename Named>
const Named* findNamed(const std::vector<Named>& all, std::string_view name)
{
    const auto found = std::ranges::find(all, name, &Named::name);
    return found == all.end() ? nullptr : &*found;
}

struct OpSchema {
    std::string_view type;
    /// A program lists this number for the type in its `op_version_map`.
    int revision = 0;
    std::vector<SlotSchema> inputs;
    std::vector<SlotSchema> outputs;
    std::vector<AttributeSchema> attributes;

    // These give null for a name that the op lacks.
    const SlotSchema* input(std::string_view name) const { return findNamed(inputs, name); }
    const SlotSchema* output(std::string_view name) const { return findNamed(outputs, name); }
    const AttributeSchema* attribute(std::string_view name) const { return findNamed(attributes, name); }
};

/// The schemas are from this release, which is numbered as a program states it.
inline constexpr std::int64_t registryVersion = 2'006'002;

/// Returns null for an op that scripts/tools/legacy_registry.py has not copied from that release.
const OpSchema* findSchema(std::string_view type);

} // namespace shears::legacy
