#pragma once

#include "core/platform/files.h"

#include <functional>
#include <set>

namespace shears {

/// Puts files into one or more folders, all or nothing.
///
/// Files are written in a private staging folder first. The key files (the programs of models) are the first to be
/// moved aside and the last to be put in, so that even after a kill or a power cut a folder holds the old set, the new
/// set, or no key file, with the old files whole in `shears-old-*` beside it. Without `commit`, nothing remains.
class Replacement {
public:
    struct File {
        Path folder;
        /// Relative to the folder.
        Path name;
        bool isKey = false;

        Path path() const { return folder / name; }
    };

    /// Those who may not enter `sourceFolder` may not enter the folders that are made either.
    explicit Replacement(const Path& sourceFolder = {});
    ~Replacement();
    Replacement(const Replacement&) = delete;
    Replacement& operator=(const Replacement&) = delete;

    /// Nobody can read the new file who cannot read all of `sources`, and the file that it replaces.
    Result<FileWriter> add(const File& file, std::vector<Path> sources);
    void remove(const File& file) { m_removed.push_back(file); }
    /// Asks `mayProceed` while the folders are locked against other replacements, so its answer holds to the end.
    Status commit(const std::function<Status()>& mayProceed);

private:
    Status makeFolders(const Path& folder, const Path& shownAs);
    Status flushStaged() const;
    Status moveAside(bool keys);
    Status moveIn(bool keys);
    Status move(const Path& from, const Path& to, const File& file);
    /// Makes the moves so far durable, so that a power cut cannot let later ones overtake them.
    Status flushFolders();
    /// Undoes the moves, and stops for good at one that fails.
    bool moveBack();

    /// The names of the two folders that are made in each of `m_folders`.
    Path m_staging;
    Path m_aside;
    std::filesystem::perms m_deniedFolders = std::filesystem::perms::none;
    std::set<Path> m_folders;
    std::vector<File> m_added;
    std::vector<File> m_removed;
    std::vector<Path> m_madeFolders;
    std::set<Path> m_changedFolders;
    std::vector<std::pair<Path, Path>> m_moves;
    bool m_committed = false;
    bool m_isStuck = false;
};

/// Whether a replacement that was cut off left old files in this folder.
bool holdsDisplacedFiles(const Path& folder);

} // namespace shears
