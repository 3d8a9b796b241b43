#pragma once

#include "core/program/program.h"

#include <map>

namespace shears {

/// Changes of a model, beside its cut. They leave every op and value under its id, so a request holds before and
/// after them.
struct Edits {
    /// Of the model's inputs.
    std::map<ValueId, Shape> shapes;
    std::map<VariableId, std::string> names;
    /// By position, for the outputs whose names are not their variables'.
    std::map<std::size_t, std::string> outputNames;
    std::map<std::pair<OpId, std::string>, Attribute> attributes;
    /// The inputs and outputs that come first, be they the model's own or a cut's.
    std::vector<ValueId> inputOrder;
    std::vector<ValueId> outputOrder;
    /// Replaces shape arithmetic by constants.
    bool foldsShapes = false;
    /// Saves in the legacy format.
    bool toLegacy = false;

    bool empty() const { return *this == Edits(); }
    bool operator==(const Edits&) const = default;
};

} // namespace shears
