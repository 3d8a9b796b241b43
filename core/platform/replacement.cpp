#include "core/platform/replacement.h"

#include "core/platform/folders.h"
#include "core/platform/links.h"
#include "core/platform/system.h"

#include <algorithm>
#include <cerrno>
#include <random>
#include <ranges>
#include <span>
#include <thread>

namespace shears {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view asidePrefix = "shears-old-";

Status restrictToReadersOf(const Path& file, std::span<const Path> sources, const Path& shownAs)
{
    using enum fs::perms;
    fs::perms denied = none;
    std::error_code error;
    for (const Path& source : sources) {
        // A source that has gone can no longer tell who may read it.
        const fs::file_status status = fs::status(source, error);
        const fs::perms given = fs::is_regular_file(status) ? status.permissions() : none;
        const bool isPublic = (given & (group_read | others_read)) == (group_read | others_read);
        if (!isPublic) {
            denied |= (given & group_read) != none && haveSameGroup(file, source) ? others_all : group_all | others_all;
        }
    }
    if (denied != none) {
        fs::permissions(file, denied, fs::perm_options::remove, error);
        if (error) {
            return fail("Cannot keep {} as private as its source: {}.", quotePath(shownAs),
                        translated(error.message()));
        }
    }
    return {};
}

Status flush(const Path& file, const Path& shownAs)
{
    if (!flushToDisk(file)) {
        const std::string cause = translated(std::generic_category().message(errno));
        return fail("Cannot write {}: {}.", quotePath(shownAs), cause);
    }
    return {};
}

/// Another replacement holds a lock only while it moves its files, so a short wait is enough.
Result<std::vector<std::shared_ptr<void>>> lockAll(const std::set<Path>& folders)
{
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    // Everybody takes the locks in the same order, and each once however its folder is spelt.
    std::set<Path> resolved;
    std::ranges::transform(folders, std::inserter(resolved, resolved.end()), resolvedPath);
    std::vector<std::shared_ptr<void>> locks;
    for (const Path& folder : resolved) {
        std::shared_ptr<void>& lock = locks.emplace_back();
        while (!(lock = tryLockFolder(folder))) {
            if (std::chrono::steady_clock::now() > deadline) {
                return fail("Another save into {} is under way; try again when it has ended.", quotePath(folder));
            }
            std::this_thread::sleep_for(5ms);
        }
    }
    return locks;
}

} // namespace

Replacement::Replacement(const Path& sourceFolder)
{
    using enum fs::perms;
    std::error_code ignored;
    if (const fs::perms given = fs::status(sourceFolder, ignored).permissions(); (given & others_exec) == none) {
        m_deniedFolders = (given & group_exec) == none ? group_all | others_all : others_all;
    }
    const std::uint32_t token = std::random_device()();
    m_staging = fmt::format(".shears-new-{:08x}", token);
    m_aside = fmt::format("{}{:08x}", asidePrefix, token);
}

Replacement::~Replacement()
{
    if (!m_committed && !moveBack()) {
        return; // What is left aside is the only copy of the old files.
    }
    std::error_code error;
    for (const Path& folder : m_folders) {
        removeTree(folder / m_staging, error);
        removeTree(folder / m_aside, error);
    }
    if (!m_committed) {
        for (const Path& folder : m_madeFolders | std::views::reverse) {
            fs::remove(folder, error);
        }
    }
}

Result<FileWriter> Replacement::add(const File& file, std::vector<Path> sources)
{
    const Path staged = file.folder / m_staging / file.name;
    if (m_folders.insert(file.folder).second) {
        SHEARS_TRY(makeFolders(file.folder / m_staging, file.folder));
        // Nobody else may open a file before it has its final permissions.
        std::error_code ignored;
        fs::permissions(file.folder / m_staging, fs::perms::group_all | fs::perms::others_all, fs::perm_options::remove,
                        ignored);
    }
    SHEARS_TRY(makeFolders(staged.parent_path(), file.folder));
    if (isTaken(staged)) {
        return fail("Cannot write {}: two of the files would have that name.", quotePath(file.path()));
    }
    auto writer = FileWriter::create(staged, file.path());
    SHEARS_TRY(writer);
    if (isFile(file.path())) {
        sources.push_back(file.path());
    }
    SHEARS_TRY(restrictToReadersOf(staged, sources, file.path()));
    m_added.push_back(file);
    return writer;
}

Status Replacement::commit(const std::function<Status()>& mayProceed)
{
    SHEARS_TRY(flushStaged());
    const auto locks = lockAll(m_folders);
    SHEARS_TRY(locks);
    SHEARS_TRY(mayProceed());

    // No new key arrives before every old one has left, so a kill never leaves a new head with an old tail.
    Status status = moveAside(true)
                        .and_then([this] { return flushFolders(); })
                        .and_then([this] { return moveAside(false); })
                        .and_then([this] { return moveIn(false); })
                        .and_then([this] { return flushFolders(); })
                        .and_then([this] { return moveIn(true); })
                        .and_then([this] { return flushFolders(); });
    m_committed = status.has_value();
    if (!status && !moveBack()) {
        for (const Path& folder : m_folders) {
            if (isFolder(folder / m_aside)) {
                status = fail("{} Not all old files could be put back: the others are in {}.", status.error().message,
                              quotePath(folder / m_aside));
            }
        }
    }
    return status;
}

Status Replacement::flushStaged() const
{
    // Waiting for the disk once for each of thousands of files would take minutes.
    constexpr std::size_t mostFlushedSingly = 100;
    const auto flushesAll = [this](const Path& folder) { return flushFileSystem(folder / m_staging); };
    if (m_added.size() > mostFlushedSingly && std::ranges::all_of(m_folders, flushesAll)) {
        return {};
    }
    for (const File& file : m_added) {
        SHEARS_TRY(flush(file.folder / m_staging / file.name, file.path()));
    }
    return {};
}

Status Replacement::moveAside(bool keys)
{
    for (const std::vector<File>* files : {&m_added, &m_removed}) {
        for (const File& file : *files) {
            if (file.isKey == keys && isTaken(file.path())) {
                SHEARS_TRY(move(file.path(), file.folder / m_aside / file.name, file));
            }
        }
    }
    return {};
}

Status Replacement::moveIn(bool keys)
{
    for (const File& file : m_added) {
        if (file.isKey == keys) {
            SHEARS_TRY(move(file.folder / m_staging / file.name, file.path(), file));
        }
    }
    return {};
}

Status Replacement::move(const Path& from, const Path& to, const File& file)
{
    SHEARS_TRY(makeFolders(to.parent_path(), file.folder));
    std::error_code error;
    fs::rename(from, to, error);
    if (error && isOpenElsewhere(from)) {
        return fail("Cannot replace {}: another program has it open; close it there.", quotePath(file.path()));
    }
    if (error) {
        return fail("Cannot replace {}: {}.", quotePath(file.path()), translated(error.message()));
    }
    m_moves.emplace_back(from, to);
    m_changedFolders.insert({to.parent_path(), file.path().parent_path()});
    return {};
}

Status Replacement::flushFolders()
{
    if (m_moves.empty()) {
        return {};
    }
    for (const Path& folder : std::exchange(m_changedFolders, {})) {
        // One may write into a folder without being allowed to open it, and then there is no way to flush it.
        if (Status flushed = flush(folder / ".", folder.empty() ? "." : folder); !flushed && errno != EACCES) {
            return flushed;
        }
    }
    return {};
}

bool Replacement::moveBack()
{
    for (std::error_code error; !m_moves.empty() && !m_isStuck;) {
        fs::rename(m_moves.back().second, m_moves.back().first, error);
        m_isStuck = static_cast<bool>(error);
        m_moves.pop_back();
    }
    return !m_isStuck;
}

Status Replacement::makeFolders(const Path& folder, const Path& shownAs)
{
    std::vector<Path> missing;
    for (Path above = folder; above.has_filename() && !isFolder(above); above = above.parent_path()) {
        missing.push_back(above);
    }
    for (const Path& next : missing | std::views::reverse) {
        std::error_code error;
        const bool made = fs::create_directory(next, error);
        if (error) {
            const std::string cause = isFile(next) ? say("{} is a file", quotePath(next)) : translated(error.message());
            return fail("Cannot write to the folder {}: {}.", quotePath(shownAs.empty() ? "." : shownAs), cause);
        }
        if (made) {
            fs::permissions(next, m_deniedFolders, fs::perm_options::remove, error);
            m_madeFolders.push_back(next);
            m_changedFolders.insert(next.parent_path());
        }
    }
    return {};
}

bool holdsDisplacedFiles(const Path& folder)
{
    return toUtf8(folder.filename()).starts_with(asidePrefix) && isFolder(folder);
}

} // namespace shears
