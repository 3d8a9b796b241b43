#pragma once

#include "core/ops/catalogue.h"

namespace shears {

/// An unknown op gets an entry that promises nothing. A variant follows its type after a slash: "Conv/depthwise".
const OpDefinition& onnxDefinition(std::string_view domain, std::string_view type);

} // namespace shears
