#pragma once

#include "core/ops/catalogue.h"

namespace shears {

const std::vector<OpEntry>& allOpEntries();

} // namespace shears
