#pragma once

#include "core/document/document.h"
#include "core/vision/pipeline/preparation.h"
#include "core/vision/pipeline/settings.h"

// How a model takes a picture: by its settings or, if it has none, by what is usual for its kind.

namespace shears::vision {

/// Gives the input that a picture is for, or null.
const CutEnd* pictureInputOf(std::span<const CutEnd> inputs);

/// The result always has a size that the type allows.
Preparation preparationFor(const Document& document, const Type& type, Extent picture);

/// Tells by its ops and its output whether a model without settings finds text, as PaddleOCR's detectors do.
bool looksLikeTextDetector(const Program& program);

} // namespace shears::vision
