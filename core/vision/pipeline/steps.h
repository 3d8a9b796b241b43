#pragma once

#include "core/vision/pipeline/preparation.h"
#include "core/vision/pipeline/settings.h"

namespace shears::vision {

/// Works out what the steps of the settings do to a picture of that size, as their own toolkit would. A step that is
/// not understood is left out, with a warning. `declared` is the size that the input has fixed, as far as it has.
Preparation followSteps(const Settings& settings, Extent picture, Extent declared);

} // namespace shears::vision
