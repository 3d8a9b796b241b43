#pragma once

#include "core/analysis/structure/sequence.h"

namespace shears::structure {

/// The name scopes along a sequence, as nested spans.
class Scopes {
public:
    explicit Scopes(const Sequence& sequence);

    /// Counts the levels of scope that all steps of the span have in common.
    std::size_t depthOf(Span span) const;
    /// Whether a boundary lies inside a scope that is deeper than `depth`.
    bool tears(Position boundary, std::size_t depth) const { return m_sharedDepths[boundary] > depth; }
    /// Names the outermost scope below `depth` that holds the whole span, passing over mere containers.
    /// The name is empty if there is no such scope.
    std::string_view nameOf(Span span, std::size_t depth) const;

private:
    std::vector<std::string_view> m_paths;
    /// For each boundary, how many levels the steps on its two sides share.
    std::vector<std::uint8_t> m_sharedDepths;
};

/// Gives "Block" for "Block_12".
std::string_view withoutNumber(std::string_view name);

} // namespace shears::structure
