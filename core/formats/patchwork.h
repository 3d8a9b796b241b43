#pragma once

#include "core/program/weights.h"

#include <functional>

namespace shears {

/// The content of a file to be written: bytes in memory, between ranges of other files that are not read until then.
class Patchwork {
public:
    struct Patch {
        std::string bytes;
        /// Follows the bytes; it may be empty.
        WeightRecord range;

        bool operator==(const Patch&) const = default;
    };

    Patchwork() = default;
    explicit Patchwork(std::string bytes) : m_size(bytes.size()) { m_patches.push_back({std::move(bytes)}); }
    explicit Patchwork(const WeightRecord& range) { append(range); }

    void append(std::string_view bytes)
    {
        openPatch().bytes += bytes;
        m_size += bytes.size();
    }

    void append(const WeightRecord& range)
    {
        openPatch().range = range;
        m_size += range.size;
    }

    void append(const Patchwork& other)
    {
        for (const Patch& patch : other.m_patches) {
            append(patch.bytes);
            append(patch.range);
        }
    }

    std::uint64_t size() const { return m_size; }
    const std::vector<Patch>& patches() const { return m_patches; }
    bool operator==(const Patchwork&) const = default;

private:
    Patch& openPatch()
    {
        return m_patches.empty() || m_patches.back().range.size > 0 ? m_patches.emplace_back() : m_patches.back();
    }

    std::vector<Patch> m_patches;
    std::uint64_t m_size = 0;
};

/// Hands over the bytes of `content` piece by piece, so that memory does not grow with the weights.
Status readPieces(const Patchwork& content, const Weights& weights,
                  const std::function<Status(std::string_view)>& take);

} // namespace shears
