#pragma once

#include "core/ops/catalogue.h"

#include <string>

namespace shears {

/// An operand or a renamed attribute of an entry.
struct Port {
    std::string_view name;
    /// Slots and attributes, the preferred first.
    std::vector<std::string> spellings;
    bool isOperand = true;
    bool takesRest = false;
};

/// An entry's `operands` and `results`, taken apart.
struct Signature {
    std::vector<Port> ports;
    std::vector<std::string_view> results;
    bool spreadsList = false;
};

const Signature& signatureOf(const OpDefinition& entry);

} // namespace shears
