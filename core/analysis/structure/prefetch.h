#pragma once

#include <cstddef>

namespace shears::structure {

/// How many items ahead a loop should ask for memory.
inline constexpr std::size_t prefetchDistance = 12;

/// An op's text and operands lie scattered over the whole file, so a loop over ops would mostly wait for them.
inline void prefetch([[maybe_unused]] const void* address)
{
#if defined(__GNUC__)
    __builtin_prefetch(address);
#endif
}

} // namespace shears::structure
