#pragma once

#include "core/platform/files.h"

namespace shears {

/// A new folder in the system's place for such, which goes away with all that it holds.
class TemporaryFolder {
public:
    /// If the folder is to hold what is in an archive, `origin` is that archive. knownPath() then leads through it.
    static Result<TemporaryFolder> create(const Path& origin = {});
    /// This is for a process that ends without running destructors.
    static void removeAll();

    TemporaryFolder(TemporaryFolder&& other) noexcept : m_path(std::exchange(other.m_path, {})) {}
    ~TemporaryFolder();

    const Path& path() const { return m_path; }
    Path origin() const { return knownPath(m_path); }

private:
    explicit TemporaryFolder(Path path) : m_path(std::move(path)) {}

    Path m_path;
};

} // namespace shears
