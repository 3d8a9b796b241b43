#pragma once

#include "core/platform/files.h"

namespace shears {

/// Puts several files into a folder, all or nothing.
///
/// Files are written in a staging folder first. The key file (a model's program) is the first to be moved aside and
/// the last to be put in, so that even after a kill the folder holds the old set, the new set, or no key file, with
/// the old files whole in `shears-old-*` beside it. Without `commit`, nothing remains.
class Replacement {
public:
    explicit Replacement(Path folder);
    ~Replacement();
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    /// `name` is relative to the folder. The file added last is the key file.
    Result<FileWriter> add(const Path& name);
    /// Takes away a file that would otherwise be mistaken for a part of the new set.
    void remove(const Path& name);

    Status commit();

private:
    Status makeFolders(const Path& folder);
    Status move(const Path& from, const Path& to, const Path& shownAs);
    Status swapIn();

    Path m_folder;
    Path m_staging;
    Path m_aside;
    std::vector<Path> m_added;
    std::vector<Path> m_removed;
    std::vector<Path> m_madeFolders;
    std::vector<std::pair<Path, Path>> m_moves;
    bool m_committed = false;
};

} // namespace shears
