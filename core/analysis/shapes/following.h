#pragma once

#include "core/program/program.h"

#include <map>

namespace shears {

/// For a format whose runtimes rely on the types that it records: infers anew those that follow from a changed
/// attribute, or from an input whose type was another when they were recorded.
/// Returns a sentence on the first op whose operands then do not fit, if there is one.
std::optional<std::string> followTypes(Program& program, const std::map<ValueId, Type>& formerTypes);

} // namespace shears
