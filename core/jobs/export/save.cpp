#include "core/jobs/export/save.h"

#include "core/base/text.h"
#include "core/document/recipe.h"
#include "core/formats/file_format.h"
#include "core/formats/model.h"
#include "core/jobs/export/settings.h"
#include "core/platform/links.h"
#include "core/platform/temporary_folder.h"

#include <algorithm>
#include <set>

namespace shears {
namespace {

Result<Placement> placementOf(const Model& model, const Path& destination)
{
    const FileFormat& format = formatOf(model.program);
    const std::string extension = lowerCase(toUtf8(destination.extension()));
    if (extension == format.extension()) {
        return Placement{destination};
    }
    if (std::ranges::count(allFormats(), extension, &FileFormat::extension) > 0) {
        return fail("Cannot save to {}: it is saved in the {} format, so name a {} file or a folder.",
                    quotePath(destination), format.name(), format.extension());
    }
    if (isTaken(destination) && !isFolder(destination)) {
        return fail("Cannot save to {}: it is a file; name a folder or a {} file.", quotePath(destination),
                    format.extension());
    }
    return Placement{destination / model.programFile.filename(), true};
}

SettingsChanges changesOf(const Model& source, const ExportPart& part, const Path& program, const ModelFiles& files)
{
    SettingsChanges changes;
    changes.files.emplace(toUtf8(source.programFile.filename()), toUtf8(program.filename()));
    // An exporter may have written the program in two formats, and named the other.
    for (const FileFormat* format : allFormats()) {
        changes.files.emplace(stemOf(source.programFile) + std::string(format->extension()),
                              toUtf8(program.filename()));
    }
    if (files.weights.size() == 1) {
        const std::string name = toUtf8(files.weights.front().first);
        changes.files.emplace(combinedWeightsNames(source.programFile).front(), name);
        if (const std::string old = weightsPlace(source.weights); !old.empty()) {
            changes.files.emplace(old, name);
        }
    }
    for (const CutEnd& input : part.inputs) {
        changes.inputs.emplace(input.source, input.name);
    }
    for (const CutEnd& output : part.outputs) {
        changes.outputs.emplace(output.source, output.name);
    }
    return changes;
}

} // namespace

Result<Save> Save::plan(const Export& prepared, const Destinations& destinations)
{
    const auto& [document, request] = prepared.draft;
    Save save(*document);
    if (!destinations.model.empty()) {
        const auto error = std::ranges::find(prepared.diagnostics, Severity::Error, &Diagnostic::severity);
        if (error != prepared.diagnostics.end()) {
            return tl::unexpected(error->toError());
        }
        SHEARS_TRY(save.addModel(prepared.parts.front(), destinations.model, destinations.programOnly));
        if (prepared.tail) {
            SHEARS_TRY(save.addModel(prepared.parts.back(), destinations.tail, destinations.programOnly));
        }
    }
    SHEARS_TRY(destinations.recipe.empty() ? Status()
                                           : save.addOther(destinations.recipe, recipeText(*document, request)));
    return save.finish();
}

Result<Save> Save::planFiles(const Document& document, std::vector<OtherFile> files)
{
    Save save(document);
    for (auto& [path, bytes] : files) {
        if (!bytes) {
            return fail("Cannot write {}: {}.", quotePath(path), bytes.error().message);
        }
        SHEARS_TRY(save.addOther(path, std::move(*bytes)));
    }
    return save.finish();
}

Status Save::addModel(const ExportPart& part, const Path& destination, bool programOnly)
{
    if (destination.empty()) {
        return fail("Cannot save without a destination.");
    }
    auto placement = placementOf(*part.model, destination);
    SHEARS_TRY(placement);
    placement->programOnly = programOnly;
    const Path& program = placement->program;
    // Two programs of one stem would seek the same weights, and some file systems ignore the letter case.
    const auto stem = [](const Path& file) { return lowerCase(toUtf8(entryPath(file).replace_extension())); };
    if (std::ranges::count(programs(), stem(program), stem) > 0) {
        return fail("Cannot save both parts to {}; give each a destination of its own.", quotePath(program));
    }
    auto files = formatOf(*part.program).write(*part.model, *part.program, *placement);
    SHEARS_TRY(files);

    using Role = NewFile::Role;
    const Model& source = m_document->opened().model();
    const Path folder = program.parent_path();
    const SettingsChanges changes = changesOf(source, part, program, *files);
    // Weights that were converted in memory tell as much as their files do.
    std::vector<Path> sources{source.programFile};
    if (part.model->weights.layout == Weights::Layout::Listed && !programOnly) {
        std::ranges::transform(source.weights.sources, std::back_inserter(sources), &WeightSource::file);
    }
    m_files.push_back({Role::Program,
                       {folder, program.filename(), true},
                       std::move(files->program),
                       std::move(sources),
                       std::move(files->rivals),
                       part.model});
    for (const Path& settings : source.sideFiles) {
        auto text = readFile(settings);
        SHEARS_TRY(text);
        if (describesAnotherModel(*text, source.programFile) ||
            (isWeightList(settings) && !listsWeightsOf(*text, *part.program))) {
            continue;
        }
        const std::string extension = lowerCase(toUtf8(settings.extension()));
        const bool holdsNames = extension == ".yml" || extension == ".yaml" || extension == ".json";
        const Path name = settingsNameFor(settings, source.programFile, program);
        m_files.push_back({Role::Settings,
                           {folder, name},
                           Patchwork(holdsNames ? withNamesChanged(*text, changes) : *text),
                           {settings}});
    }
    // These come last, so that thousands of them cannot hide the others at the end of a list.
    for (auto& [name, content] : files->weights) {
        m_files.push_back({Role::Weights, {folder, name}, std::move(content), {}, {}, part.model});
    }
    return {};
}

Status Save::addOther(const Path& file, std::string bytes)
{
    if (isFolder(file) || !file.has_filename()) {
        return fail("{} is a folder; name a file.", quotePath(file));
    }
    // Names and values tell as much as the model does.
    const Model& model = m_document->model();
    std::vector<Path> sources{model.programFile};
    std::ranges::transform(model.weights.sources, std::back_inserter(sources), &WeightSource::file);
    m_files.push_back(
        {NewFile::Role::Other, {file.parent_path(), file.filename()}, Patchwork(std::move(bytes)), std::move(sources)});
    return {};
}

Result<Save> Save::finish()
{
    auto changes = findChanges(m_files, m_document->model());
    SHEARS_TRY(changes);
    m_changes = std::move(*changes);
    return std::move(*this);
}

std::vector<Path> Save::programs() const
{
    std::vector<Path> paths;
    for (const NewFile& file : m_files) {
        if (file.role == NewFile::Role::Program) {
            paths.push_back(file.place.path());
        }
    }
    return paths;
}

Status Save::checkFree(bool replace) const
{
    const std::vector<Path>& inTheWay = m_changes.replaced.empty() ? m_changes.removed : m_changes.replaced;
    if (replace || inTheWay.empty()) {
        return {};
    }
    if (std::ranges::count(m_changes.diagnostics, code::replacesSource, &Diagnostic::code) > 0) {
        return tl::unexpected(Error{
            say("{} exists already, and is the source of this model.", quotePath(m_document->model().programFile)),
            code::exists});
    }
    return tl::unexpected(Error{say("{} exists already.", quotePath(inTheWay.front())), code::exists});
}

Status Save::commit(bool replace, const Progress& progress) const
{
    SHEARS_TRY(checkFree(replace));
    std::uint64_t done = 0;
    std::uint64_t total = 0;
    for (const std::size_t position : m_changes.toWrite) {
        total += m_files[position].content.size();
    }
    const auto report = [&]() -> Status {
        return !progress || progress(done, total) ? Status() : fail("Saving was cancelled, and nothing was written.");
    };

    Replacement replacement(knownFolderOf(m_document->model().programFile));
    for (const std::size_t position : m_changes.toWrite) {
        const NewFile& file = m_files[position];
        const Weights& weights = file.model->weights;
        std::vector<Path> sources = file.sources;
        std::set<std::size_t> seen;
        for (const auto& [bytes, range] : file.content.patches()) {
            if (range.size > 0 && !weights.sources[range.source].memory && seen.insert(range.source).second) {
                sources.push_back(weights.sources[range.source].file);
            }
        }
        auto writer = replacement.add(file.place, std::move(sources));
        SHEARS_TRY(writer);
        SHEARS_TRY(readPieces(file.content, weights, [&](std::string_view piece) {
            done += piece.size();
            return writer->write(piece).and_then(report);
        }));
        SHEARS_TRY(writer->finish());
    }
    for (const Replacement::File& file : m_changes.toRemove) {
        replacement.remove(file);
    }
    return replacement.commit([&]() -> Status {
        SHEARS_TRY(report());
        const auto now = findChanges(m_files, m_document->model());
        SHEARS_TRY(now);
        for (const auto& [file, stamp] : now->stamps) {
            if (const auto planned = m_changes.stamps.find(file);
                planned == m_changes.stamps.end() || planned->second != stamp) {
                return fail("{} was changed by something else during this save, so nothing was written.",
                            quotePath(file));
            }
        }
        return {};
    });
}

Result<FileChanges> saveFiles(const Document& document, std::vector<OtherFile> files, bool replace)
{
    return Save::planFiles(document, std::move(files)).and_then([&](const Save& save) {
        return save.commit(replace).map([&] { return save.changes(); });
    });
}

Result<FileChanges> saveFile(const Document& document, const Path& file, Result<std::string> bytes, bool replace)
{
    std::vector<OtherFile> files;
    files.push_back({file, std::move(bytes)});
    return saveFiles(document, std::move(files), replace);
}

Status checkWritable(const Document& document, const Path& file, bool replace)
{
    return Save::planFiles(document, {{file}}).and_then([&](const Save& save) { return save.checkFree(replace); });
}

Path suggestedDestination(const Model& source)
{
    if (source.unpacked) {
        Path name = source.unpacked->origin().stem();
        name = lowerCase(toUtf8(name.extension())) == ".tar" ? name.stem() : name;
        // Several models of one archive get different places.
        const Path inner = source.programFile.parent_path();
        if (inner != source.unpacked->path() && inner.filename() != name) {
            name += "-";
            name += inner.filename();
        }
        return knownFolderOf(source.programFile) / (name += "-cut");
    }
    const Path folder = absolutePath(source.programFile).parent_path();
    return folder.has_filename() ? Path(folder) += "-cut" : folder / "cut";
}

} // namespace shears
