#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace shears {

using Scalar = std::variant<bool, std::int64_t, float, double, std::string>;

enum class ItemType : std::uint8_t { Bool, Int32, Int64, Float32, Float64, Text };

struct Attribute {
    enum class Kind : std::uint8_t {
        Plain,
        /// The items are indices of blocks.
        Block,
        /// The items name variables that supply the value at run time.
        Variable,
        /// The one item is the value as the file spells it, because Shears does not know its type.
        Unknown,
    };

    std::string name;
    Kind kind = Kind::Plain;
    bool isList = false;
    std::vector<Scalar> items;

    bool operator==(const Attribute&) const = default;
};

const Attribute* findAttribute(std::span<const Attribute> attributes, std::string_view name);

/// Whether the attribute is there and is true.
bool isSet(std::span<const Attribute> attributes, std::string_view name);

/// "0.5", "NCHW", "[1, 1]"; a list longer than `mostItems` ends in its count.
std::string valueText(const Attribute& attribute, std::size_t mostItems = 64);

/// "model.py:42 in forward", from the Python stack that Paddle records. Empty if there is none.
std::string callSite(const Attribute& callStack);

} // namespace shears
