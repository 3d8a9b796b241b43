#pragma once

#include "core/ops/catalogue.h"

namespace shears {

const std::vector<OpDefinition>& allOpDefinitions();

} // namespace shears
