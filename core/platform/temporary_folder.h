#pragma once

#include "core/platform/files.h"

namespace shears {

/// A new folder in the system's place for such, which goes away with all that it holds.
class TemporaryFolder {
public:
    static Result<TemporaryFolder> create();

    TemporaryFolder(TemporaryFolder&& other) noexcept : m_path(std::exchange(other.m_path, {})) {}
    ~TemporaryFolder();

    const Path& path() const { return m_path; }

private:
    explicit TemporaryFolder(Path path) : m_path(std::move(path)) {}

    Path m_path;
};

} // namespace shears
