#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <mutex>

namespace shears {

/// Hands large buffers out again: memory that goes back to the system costs a page fault for every 4 kB of its next
/// use.
class BufferPool : public std::enable_shared_from_this<BufferPool> {
public:
    /// The buffer may outlive the pool.
    std::shared_ptr<std::byte> take(std::size_t bytes);

private:
    std::mutex m_mutex;
    std::multimap<std::size_t, std::shared_ptr<std::byte>> m_idle;
};

} // namespace shears
