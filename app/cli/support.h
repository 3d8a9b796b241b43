#pragma once

#include "core/backends/assessment.h"

namespace shears::app {

/// The flags that get past a refusal, as a sentence after a space. Empty if there are none.
std::string adviceOn(const std::optional<backends::FormatRefusal>& refusal);

} // namespace shears::app
