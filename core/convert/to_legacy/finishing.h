#pragma once

#include "core/formats/legacy/draft.h"

namespace shears::convert {

/// Makes a draft fit to encode. Spare ops whose results nothing reads go, and so do unused variables and the owners of
/// empty blocks; other owners list what their blocks read and write; and names become unique. `ends` are kept, with
/// their names, which must differ.
void finish(legacy::Draft& draft, std::span<const legacy::DraftId> ends);

} // namespace shears::convert
