#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

// One limit for the elements of all tensors in the process. A system that promises more memory than it has would
// otherwise kill Shears, where it should have refused.

namespace shears {

/// The limit is 16 GB, or as many as the environment variable SHEARS_MEMORY_GB says.
std::uint64_t tensorMemoryLimit();
void setTensorMemoryLimit(std::uint64_t bytes);

/// The buffer is aligned for any vector instruction, and is never null. Beyond the limit, this throws what is both a
/// Refusal and a `std::bad_alloc`, so that a caller may expect either.
std::shared_ptr<std::byte> allocateBuffer(std::size_t bytes);

} // namespace shears
