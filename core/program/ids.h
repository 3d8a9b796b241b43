#pragma once

#include "core/base/index.h"

namespace shears {

using BlockId = Index<struct BlockTag>;
using OpId = Index<struct OpTag>;
using VariableId = Index<struct VariableTag>;
using ValueId = Index<struct ValueTag>;

inline constexpr BlockId topBlock{0};

} // namespace shears
