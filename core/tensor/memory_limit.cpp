#include "core/tensor/memory_limit.h"

#include "core/base/text.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <atomic>
#include <cstdlib>
#include <new>

namespace shears {
namespace {

struct OutOfMemory : Refusal, std::bad_alloc {
    explicit OutOfMemory(std::string clause) : Refusal{std::move(clause)} {}
};

std::uint64_t limitAtStart()
{
    constexpr long long gigabyte = 1'000'000'000;
    constexpr long long byDefault = 16;
    const char* text = std::getenv("SHEARS_MEMORY_GB");
    const long long given = text != nullptr ? std::strtoll(text, nullptr, 10) : 0;
    return static_cast<std::uint64_t>((given > 0 ? std::min(given, gigabyte) : byDefault) * gigabyte);
}

std::atomic<std::uint64_t> limit = limitAtStart();
std::atomic<std::uint64_t> bytesTaken = 0;

template <typename T>
struct LimitedAllocator {
    using value_type = T;

    LimitedAllocator() = default;
    template <typename Other>
    LimitedAllocator(const LimitedAllocator<Other>& /*other*/)
    {
    }

    T* allocate(std::size_t count)
    {
        const std::size_t bytes = count * sizeof(T);
        const bool isAllowed = (bytesTaken += bytes) <= limit;
        if (void* memory = isAllowed ? ::operator new(bytes, std::nothrow) : nullptr) {
            return static_cast<T*>(memory);
        }
        bytesTaken -= bytes;
        if (isAllowed) {
            throw OutOfMemory(say("there is not enough memory for a tensor of {}", byteSize(bytes)));
        }
        throw OutOfMemory(
            say("the tensors would take more than {}, the limit that SHEARS_MEMORY_GB sets", byteSize(limit)));
    }

    void deallocate(T* memory, std::size_t count)
    {
        ::operator delete(memory);
        bytesTaken -= count * sizeof(T);
    }

    bool operator==(const LimitedAllocator&) const = default;
};

} // namespace

std::uint64_t tensorMemoryLimit()
{
    return limit;
}

void setTensorMemoryLimit(std::uint64_t bytes)
{
    limit = bytes;
}

std::shared_ptr<std::byte> allocateBuffer(std::size_t bytes)
{
    // Aligning by hand is several times quicker than the aligned allocator, which counts for small tensors.
    constexpr std::size_t alignment = 64;
    std::size_t room = bytes + alignment;
    const auto block = std::allocate_shared_for_overwrite<std::byte[]>(LimitedAllocator<std::byte>(), room);
    void* start = block.get();
    return {block, static_cast<std::byte*>(std::align(alignment, bytes, start, room))};
}

} // namespace shears
