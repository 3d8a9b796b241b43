#include "core/formats/locate.h"

#include "core/base/collect.h"
#include "core/base/text.h"
#include "core/platform/links.h"
#include "core/platform/replacement.h"

#include <set>

namespace shears {
namespace {

std::string fileNames(const std::vector<Path>& files)
{
    return listed(collect(files, [&](const Path& file) { return quotePath(file.filename()); }), 20);
}

Result<Located> located(const Path& program, const Path& picked = {})
{
    return kindOfFile(program).map([&](FileKind kind) { return Located{program, kind, picked}; });
}

/// Names the file that the user most likely took for a model, or the folders that do hold one.
tl::unexpected<Error> explainMissingProgram(const Path& folder, const std::vector<Path>& entries)
{
    constexpr std::size_t mostFoldersSearched = 50;
    std::string likeliest;
    std::vector<Path> withPrograms;
    std::vector<Path> archives;
    std::size_t searched = 0;
    for (const Path& entry : entries) {
        if (holdsDisplacedFiles(entry) && !programsIn(entry).empty()) {
            return fail("Saving into {} was cut off; to get the old model back, move the files in {} up into it, over "
                        "any of the same name.",
                        quotePath(folder), quotePath(entry.filename()));
        }
        if (isFolder(entry) && searched++ < mostFoldersSearched && !programsIn(entry).empty()) {
            withPrograms.push_back(entry);
        }
        if (!isFile(entry)) {
            continue;
        }
        const auto kind = kindOfFile(entry);
        if (isNamedLikeProgram(entry)) {
            return kind ? fail("{}", explainKind(entry, *kind)) : fail(kind);
        }
        if (kind == FileKind::Archive && isNamedLikeArchive(entry) && knownPath(entry) == entry) {
            archives.push_back(entry);
        } else if (kind && isNamedLikeLiteModel(entry)) {
            likeliest = explainKind(entry, *kind);
        } else if (kind && likeliest.empty() && *kind != FileKind::Unknown && *kind != FileKind::Empty &&
                   *kind != FileKind::OtherJson && (*kind != FileKind::Archive || isNamedLikeArchive(entry))) {
            likeliest = explainKind(entry, *kind);
        }
    }
    if (!withPrograms.empty()) {
        return fail("The folder {} holds no program itself; open one of the folders inside it: {}.", quotePath(folder),
                    fileNames(withPrograms));
    }
    if (!archives.empty()) {
        return fail("The folder {} holds no program itself; open one of the archives inside it: {}.", quotePath(folder),
                    fileNames(archives));
    }
    if (!likeliest.empty()) {
        return fail("{}", likeliest);
    }
    return fail("The folder {} holds no Paddle program (a .pdmodel, .json or __model__ file) and no .onnx file.",
                quotePath(folder));
}

Result<Located> locateInFolder(const Path& folder)
{
    const std::vector<Path> programs = programsIn(folder);
    if (programs.size() > 1) {
        return fail("The folder {} holds {} programs; open one of them: {}.", quotePath(folder), programs.size(),
                    fileNames(programs));
    }
    if (programs.empty()) {
        const auto entries = listFolder(folder);
        return entries ? explainMissingProgram(folder, *entries) : fail(entries);
    }
    return located(programs.front());
}

std::vector<Path> preferringNamesakes(const std::vector<Path>& programs, const Path& file)
{
    std::vector<Path> namesakes = programs;
    std::erase_if(namesakes,
                  [&](const Path& program) { return lowerCase(stemOf(program)) != lowerCase(stemOf(file)); });
    return namesakes.empty() ? programs : namesakes;
}

Result<Located> locateByWeights(const Path& weights)
{
    const std::vector<Path> programs = preferringNamesakes(programsIn(weights.parent_path()), weights);
    if (programs.size() > 1) {
        return fail("{} holds weights that could belong to {} programs; open one of them: {}.", quotePath(weights),
                    programs.size(), fileNames(programs));
    }
    if (programs.empty()) {
        return fail("{}", explainKind(weights, FileKind::WeightRecords));
    }
    return located(programs.front(), weights);
}

/// The toolkits' deployment code looks for these by name, whatever the program is called.
const std::set<std::string, std::less<>> toolkitSettings{
    "deploy.yaml",        "deploy.yml", "infer_cfg.yaml", "infer_cfg.yml", "inference.yaml", "inference.yml",
    "inference_cls.yaml", "model.yaml", "model.yml",      "pipeline.yaml", "pipeline.yml"};

bool isNamedLikeOnnx(const Path& file)
{
    return lowerCase(toUtf8(file.extension())) == ".onnx";
}

/// Gives the programs that a file is a side file of. One with the file's own stem comes before any other.
std::vector<Path> programsWithSideFile(const Path& file)
{
    const FolderIndex folder(file.parent_path());
    std::vector<Path> programs = programsIn(file.parent_path());
    std::erase_if(programs, [&](const Path& program) {
        return std::ranges::count(findSettings(program, folder), file.filename(), &Path::filename) == 0;
    });
    return preferringNamesakes(programs, file);
}

} // namespace

FolderIndex::FolderIndex(const Path& folder) : m_folder(folder)
{
    for (const Path& entry : listFolder(folder).value_or(std::vector<Path>())) {
        m_entries.emplace(lowerCase(toUtf8(entry.filename())), entry);
    }
}

Path FolderIndex::find(std::string_view name) const
{
    // Windows finds a file in any letter case, so only the list tells how its name is spelt.
    Path exact = m_folder / toPath(name);
    Path alike;
    for (auto [entry, end] = m_entries.equal_range(lowerCase(name)); entry != end; ++entry) {
        if ((alike.empty() || entry->second == exact) && isFile(entry->second)) {
            alike = entry->second;
        }
    }
    return alike.empty() && isFile(exact) ? exact : alike;
}

std::vector<Path> FolderIndex::programs() const
{
    std::vector<Path> programs;
    for (const auto& [name, entry] : m_entries) {
        if (isFile(entry) && isProgram(kindOfFile(entry).value_or(FileKind::Unknown))) {
            programs.push_back(entry);
        }
    }
    return programs;
}

std::vector<Path> programsIn(const Path& folder)
{
    const std::vector<Path> all = FolderIndex(folder).programs();
    std::vector<Path> originals = all;
    std::erase_if(originals, [](const Path& program) { return kindOfFile(program) == FileKind::Onnx; });
    return originals.empty() ? all : originals;
}

Result<Located> locateProgram(const Path& picked)
{
    if (isFolder(picked)) {
        return locateInFolder(picked);
    }
    if (!isFile(picked)) {
        // Paddle's own functions take the path without its extension.
        for (const char* extension : {".pdmodel", ".json", ".onnx"}) {
            if (const Path program = Path(picked) += extension; !isTaken(picked) && isFile(program)) {
                return fail("There is no file or folder {}; did you mean {}?", quotePath(picked), quotePath(program));
            }
        }
        return isTaken(picked) ? fail("{} is not a regular file or a folder.", quotePath(picked))
                               : fail("There is no file or folder {}.", quotePath(picked));
    }
    const auto kind = kindOfFile(picked);
    SHEARS_TRY(kind);
    if (isProgram(*kind)) {
        // A cut takes its names from this one, and may be deployed where their letter case counts.
        return Located{FolderIndex(picked.parent_path()).find(toUtf8(picked.filename())), *kind};
    }
    // ONNX's data files have no signature either, but are named after their program.
    const std::string name = toUtf8(picked.filename());
    for (const std::string& stem : {name.substr(0, name.rfind(".onnx")), stemOf(picked)}) {
        const Path program = picked.parent_path() / toPath(stem + ".onnx");
        if (name.ends_with("data") && isFile(program) && kindOfFile(program) == FileKind::Onnx) {
            return Located{program, FileKind::Onnx};
        }
    }
    for (const char* extension : {".pdmodel", ".json"}) {
        const Path program = Path(picked).replace_extension(extension);
        const FileKind own = kindOfFile(program).value_or(FileKind::Unknown);
        if (*kind == FileKind::Pickle && picked.extension() == ".pdparams" && isProgram(own)) {
            return Located{program, own, picked};
        }
    }
    // A file of weights may open with a vocabulary, which has no signature.
    const bool isNamedLikeWeights = lowerCase(toUtf8(picked.extension())) == ".pdiparams";
    if (*kind == FileKind::WeightRecords || (*kind == FileKind::Unknown && isNamedLikeWeights)) {
        return locateByWeights(picked);
    }
    const std::vector<Path> owners = isNamedLikeProgram(picked) ? std::vector<Path>() : programsWithSideFile(picked);
    if (owners.size() > 1) {
        return fail("{} holds settings that could belong to {} programs; open one of them: {}.", quotePath(picked),
                    owners.size(), fileNames(owners));
    }
    if (!owners.empty()) {
        return located(owners.front());
    }
    if (toolkitSettings.contains(lowerCase(name))) {
        const auto entries = listFolder(picked.parent_path());
        return entries ? explainMissingProgram(picked.has_parent_path() ? picked.parent_path() : ".", *entries)
                       : fail(entries);
    }
    return fail("{}", explainKind(picked, *kind));
}

std::string stemOf(const Path& program)
{
    return toUtf8(program.stem());
}

std::vector<std::string> combinedWeightsNames(const Path& program)
{
    return {stemOf(program) + ".pdiparams", "__params__", "params"};
}

std::vector<Path> findSettings(const Path& program, const FolderIndex& folder)
{
    constexpr std::uint64_t largestFile = 64'000'000;
    std::set<std::string, std::less<>> names = toolkitSettings;
    const auto hasOwn = [&](const char* ending) { return !folder.find(stemOf(program) + ending).empty(); };
    if (isNamedLikeOnnx(program) && stemOf(program) != "model" && (hasOwn(".yml") || hasOwn(".yaml"))) {
        std::erase_if(names, [](const std::string& name) { return !name.starts_with("pipeline."); });
    }
    for (const char* ending :
         {".yml", ".yaml", ".json", ".txt", ".cfg", ".conf", ".ini", ".toml", ".labels", ".names", ".pdiparams.info"}) {
        names.insert(stemOf(program) + ending);
    }
    std::set<Path> files;
    for (const std::string& name : names) {
        const Path file = folder.find(name);
        // A link may lead to any private file. A download cache links a whole model into one store.
        const bool isOwn =
            !file.empty() && (liesWithin(file, folder.path()) || liesWithin(file, resolvedPath(program).parent_path()));
        if (isOwn && stampOf(file).value_or(FileStamp()).size <= largestFile &&
            !isProgram(kindOfFile(file).value_or(FileKind::Unknown))) {
            files.insert(file);
        }
    }
    return {files.begin(), files.end()};
}

Path settingsNameFor(const Path& settings, const Path& from, const Path& to)
{
    const std::string name = toUtf8(settings.filename());
    if (!toolkitSettings.contains(lowerCase(name))) {
        const bool hasStem = lowerCase(name).starts_with(lowerCase(stemOf(from)) + ".");
        return toPath(hasStem ? stemOf(to) + name.substr(stemOf(from).size()) : name);
    }
    // An ONNX file with a name of its own tends to share its folder, where the toolkit's name would be meant for all.
    const bool isNamedAnew = isNamedLikeOnnx(to) && stemOf(to) != stemOf(from) && stemOf(to) != "model";
    return toPath(isNamedAnew && stemOf(settings) != "pipeline" ? stemOf(to) + toUtf8(settings.extension()) : name);
}

} // namespace shears
