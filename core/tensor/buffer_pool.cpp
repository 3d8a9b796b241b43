#include "core/tensor/buffer_pool.h"

#include "core/tensor/memory_limit.h"

namespace shears {

std::shared_ptr<std::byte> BufferPool::take(std::size_t bytes)
{
    constexpr std::size_t smallestPooled = 32 << 10;
    if (bytes < smallestPooled) {
        return allocateBuffer(bytes);
    }
    std::shared_ptr<std::byte> buffer;
    {
        const std::lock_guard lock(m_mutex);
        const auto fit = m_idle.lower_bound(bytes);
        if (fit != m_idle.end() && fit->first <= 4 * bytes) {
            bytes = fit->first;
            buffer = std::move(m_idle.extract(fit).mapped());
        } else if (fit != m_idle.begin()) {
            // Otherwise a tensor that grows with each iteration of a loop would leave a buffer of every size behind.
            m_idle.erase(std::prev(fit));
        }
    }
    try {
        buffer = buffer ? buffer : allocateBuffer(bytes);
    } catch (const std::bad_alloc&) {
        const std::lock_guard lock(m_mutex);
        m_idle.clear();
        buffer = allocateBuffer(bytes);
    }
    const auto giveBack = [weak = weak_from_this(), bytes, buffer](std::byte*) {
        if (const auto pool = weak.lock()) {
            const std::lock_guard lock(pool->m_mutex);
            // It goes in front of its equals, since the buffer used last is the likeliest to be in the cache.
            pool->m_idle.emplace_hint(pool->m_idle.lower_bound(bytes), bytes, buffer);
        }
    };
    return {buffer.get(), giveBack};
}

} // namespace shears
