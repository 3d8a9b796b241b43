#pragma once

#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// The name scopes along a sequence, as nested spans.
class Scopes {
public:
    explicit Scopes(const Sequence& sequence);

    /// How many levels of scope all steps of the span have in common.
    std::size_t depthOf(Span span) const;
    /// Whether a boundary lies inside a scope that is deeper than `depth`.
    bool tears(Position boundary, std::size_t depth) const { return m_sharedDepths[boundary] > depth; }
    /// Divides the span wherever that tears nothing below its own depth.
    std::vector<Span> partsOf(Span span) const;
    /// The name of the outermost scope below `depth` that holds the whole span, passing over mere containers.
    /// Empty if there is none.
    std::string_view nameOf(Span span, std::size_t depth) const;

private:
    std::vector<std::string_view> m_paths;
    /// For each boundary, how many levels the steps on its two sides share.
    std::vector<std::uint8_t> m_sharedDepths;
};

/// "Block" for "Block_12".
std::string_view withoutNumber(std::string_view name);

} // namespace shears::structure
