#pragma once

#include "core/analysis/structure/piece.h"

namespace shears::structure {

/// What the rest of a model tells about one of its parts.
struct PartContext {
    std::size_t branches = 1;
    bool hasAttention = false;
    /// No neck or encoder lies between the two.
    bool followsBackbone = false;
    /// It ends after a global pooling.
    bool isPooled = false;
    bool followsNeck = false;
    /// The model gives one map of its picture, as a segmenter does.
    bool makesOneMap = false;
};

/// Names a part by what it does.
std::string titleOfPart(const Sequence& sequence, Span span, Part part, const PartContext& context);

/// Says what stands out in it, such as "NMS". The text may be empty.
std::string noteOnPart(const Sequence& sequence, Span span, Part part);

} // namespace shears::structure
