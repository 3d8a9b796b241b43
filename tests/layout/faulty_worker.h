#pragma once

#include <cstdint>

/// The sizes of band on which the faulty worker shows each fault.
namespace faults {

inline constexpr std::uint32_t none = 2;
inline constexpr std::uint32_t crash = 3;
inline constexpr std::uint32_t hang = 4;
inline constexpr std::uint32_t babble = 5;

} // namespace faults
