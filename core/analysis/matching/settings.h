#pragma once

#include "core/analysis/matching/hashing.h"
#include "core/program/attribute.h"

namespace shears::compare {

/// The attributes that say what an op computes, sorted by name.
using Settings = std::vector<Attribute>;

/// Leaves out bookkeeping, and of several attributes with one name all but the first.
Settings settingsOf(std::vector<Attribute> attributes);

/// Hashes the name and the value. Numbers count by their value, whatever their type.
Hash hashOf(const Attribute& attribute);
bool haveSameValue(const Attribute& a, const Attribute& b);

/// Tells whether it means something that one op has this attribute, while its match in another model lacks it.
/// Across formats that is the usual case, and counts only where Shears knows the value that the other format implies.
bool mattersAlone(std::string_view kind, const Attribute& attribute, bool isAcrossFormats);

/// Words a change as "epsilon: 1e-05 → 0.001". One of the two may be null.
std::string describeChange(const Attribute* before, const Attribute* after);

} // namespace shears::compare
