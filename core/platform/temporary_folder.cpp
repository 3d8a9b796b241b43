#include "core/platform/temporary_folder.h"

#include "core/platform/folders.h"

#include <algorithm>
#include <cstdlib>
#include <map>
#include <mutex>
#include <optional>
#include <random>

namespace shears {
namespace {

namespace fs = std::filesystem;

/// The folders that exist now, each with its origin.
struct LiveFolders {
    std::mutex mutex;
    std::map<Path, Path> origins;
};

LiveFolders& liveFolders()
{
    // It is never destroyed, since another thread may still let go of a folder while the process ends.
    static LiveFolders* const live = [] {
        std::atexit(TemporaryFolder::removeAll);
        return new LiveFolders;
    }();
    return *live;
}

struct PlaceInOrigin {
    Path origin;
    Path inside;
};

std::optional<PlaceInOrigin> placeInOrigin(const Path& path)
{
    const std::scoped_lock lock(liveFolders().mutex);
    for (const auto& [folder, origin] : liveFolders().origins) {
        if (!origin.empty() && std::ranges::mismatch(folder, path).in1 == folder.end()) {
            return PlaceInOrigin{origin, path.lexically_relative(folder)};
        }
    }
    return std::nullopt;
}

} // namespace

Path knownPath(const Path& path)
{
    const auto place = placeInOrigin(path);
    if (!place) {
        return path;
    }
    return place->inside == "." ? place->origin : place->origin / place->inside;
}

Path knownFolderOf(const Path& file)
{
    const auto place = placeInOrigin(file);
    return absolutePath(place ? place->origin : file).parent_path();
}

Result<TemporaryFolder> TemporaryFolder::create(const Path& origin)
{
    std::error_code error;
    std::random_device random;
    const Path parent = fs::temp_directory_path(error);
    const Path path =
        error ? Path() : fs::canonical(parent, error) / fmt::format("shears-{:08x}{:08x}", random(), random());
    if (error || !fs::create_directory(path, error)) {
        return fail("Cannot make a temporary folder: {}.", translated(error.message()));
    }
    // Other users of the machine have no business with the weights.
    fs::permissions(path, fs::perms::owner_all, error);
    const std::scoped_lock lock(liveFolders().mutex);
    liveFolders().origins.emplace(path, origin);
    return TemporaryFolder(path);
}

void TemporaryFolder::removeAll()
{
    const std::scoped_lock lock(liveFolders().mutex);
    for (const auto& [folder, origin] : liveFolders().origins) {
        std::error_code ignored;
        removeTree(folder, ignored);
    }
}

TemporaryFolder::~TemporaryFolder()
{
    if (!m_path.empty()) {
        std::error_code ignored;
        removeTree(m_path, ignored);
        const std::scoped_lock lock(liveFolders().mutex);
        liveFolders().origins.erase(m_path);
    }
}

} // namespace shears
