#pragma once

#include "core/picture/layout/problem.h"

namespace shears::layout {

/// Chooses the links that are better named at both ends than drawn.
Table<LinkId, bool> chooseStubs(const Table<LinkId, Link>& links, const Table<BoxId, std::uint32_t>& ranks);

} // namespace shears::layout
