#pragma once

#include "core/tables/expression.h"

namespace shears::backends {

/// A function or an operator of expressions.
struct Function {
    std::string_view name;
    std::size_t argumentCount = 0;
    Atoms (*apply)(const std::vector<Atoms>& arguments) = nullptr;
};

/// Returns null if there is none. `[]` picks items of a list, and `,` joins two lists.
const Function* findFunction(std::string_view name, std::size_t argumentCount);

} // namespace shears::backends
