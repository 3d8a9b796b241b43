#pragma once

#include "core/program/model.h"

namespace shears {

/// Renames variables, in all blocks and among the weights, and then the outputs at some positions. Names may be
/// swapped. An error is a clause.
Status rename(Model& model, const std::map<VariableId, std::string>& names,
              const std::map<std::size_t, std::string>& outputNames);

} // namespace shears
