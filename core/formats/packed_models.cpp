#include "core/formats/packed_models.h"

#include "core/archive/unpacking.h"
#include "core/base/collect.h"
#include "core/base/text.h"

namespace shears {
namespace {

/// Gives a folder and all those within it, the outer ones first.
std::vector<Path> foldersFrom(const Path& top)
{
    std::vector<Path> folders{top};
    for (std::size_t next = 0; next < folders.size(); ++next) {
        const std::vector<Path> entries = listFolder(folders[next]).value_or(std::vector<Path>());
        std::ranges::copy_if(entries, std::back_inserter(folders), isFolder);
    }
    return folders;
}

std::vector<Path> programsBelow(const Path& top)
{
    std::vector<Path> programs;
    for (const Path& folder : foldersFrom(top)) {
        std::ranges::copy(programsIn(folder), std::back_inserter(programs));
    }
    return programs;
}

/// Gives the place in the unpacked folder that the user's path means.
Path unpackedPlaceOf(const Path& picked, const TemporaryFolder& folder)
{
    const Path inside = picked.lexically_relative(folder.origin()).lexically_normal();
    return absolutePath(folder.path() / inside);
}

/// Gives the folder in which a message about the missing program has most to tell.
Path likeliestFolder(const Path& top)
{
    const std::vector<Path> folders = foldersFrom(top);
    const auto holdsPartOfModel = [](const Path& folder) {
        return std::ranges::any_of(listFolder(folder).value_or(std::vector<Path>()), [](const Path& file) {
            const FileKind kind = kindOfFile(file).value_or(FileKind::Unknown);
            return isFile(file) &&
                   (isNamedLikeProgram(file) || isNamedLikeLiteModel(file) || isNamedLikeArchive(file) ||
                    kind == FileKind::Pickle || kind == FileKind::WeightRecords);
        });
    };
    const auto found = std::ranges::find_if(folders, holdsPartOfModel);
    return found != folders.end() ? *found : Path();
}

Result<Located> locateBelow(const Path& top)
{
    const std::vector<Path> programs = programsBelow(top);
    if (programs.size() > 1) {
        constexpr std::size_t mostNamed = 20;
        return fail("{} holds {} models; open one of them: {}.", quotePath(top), programs.size(),
                    listed(collect(programs, quotePath), mostNamed));
    }
    const Path place = programs.empty() ? likeliestFolder(top) : programs.front();
    if (place.empty()) {
        return fail("{} holds no Paddle program (a .pdmodel, .json or __model__ file) and no .onnx file.",
                    quotePath(top));
    }
    return locateProgram(place);
}

} // namespace

Path archiveOnPath(const Path& picked)
{
    Path file = picked;
    while (!isTaken(file) && file.has_relative_path() && file.filename() != "..") {
        file = file.parent_path();
    }
    return isFile(file) && kindOfFile(file) == FileKind::Archive ? file : Path();
}

Result<PackedModel> locatePackedProgram(const Path& picked)
{
    auto folder = unpack(archiveOnPath(picked));
    SHEARS_TRY(folder);
    const Path place = unpackedPlaceOf(picked, *folder);
    if (!isTaken(place)) {
        constexpr std::size_t mostNamed = 20;
        const std::vector<Path> programs = programsBelow(folder->path());
        return fail("{} is not in its archive, which holds {}.", quotePath(picked),
                    programs.empty() ? say("no model") : listed(collect(programs, quotePath), mostNamed));
    }
    const auto located = isFolder(place) ? locateBelow(place) : locateProgram(place);
    SHEARS_TRY(located);
    return PackedModel{std::make_shared<const TemporaryFolder>(std::move(*folder)), *located};
}

std::vector<Path> programsToChooseFrom(const Path& picked)
{
    const Path archive = archiveOnPath(picked);
    if (archive.empty()) {
        return isFolder(picked) ? programsIn(picked) : std::vector<Path>();
    }
    const auto folder = unpack(archive);
    return folder ? collect(programsBelow(unpackedPlaceOf(picked, *folder)), knownPath) : std::vector<Path>();
}

} // namespace shears
