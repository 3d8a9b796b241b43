#include "core/jobs/export/file_changes.h"

#include "core/base/text.h"
#include "core/formats/model.h"
#include "core/formats/weights_reader.h"
#include "core/platform/links.h"

#include <algorithm>

namespace shears {
namespace {

using Role = NewFile::Role;

bool hasContent(const Path& file, const Patchwork& content, const Weights& weights)
{
    auto reader = FileReader::open(file);
    std::uint64_t offset = 0;
    std::string old;
    const auto compare = [&](std::string_view piece) {
        old.resize(piece.size());
        const bool isSame = reader->read(offset, old.data(), old.size()) && old == piece;
        offset += piece.size();
        return isSame ? Status() : tl::unexpected(Error());
    };
    return reader && reader->stamp().size == content.size() && readPieces(content, weights, compare);
}

FileKind kindOrUnknown(const Path& file)
{
    return isFile(file) ? kindOfFile(file).value_or(FileKind::Unknown) : FileKind::Unknown;
}

/// Files by their entries in their folders, in any letter case, since Shears and some file systems ignore that.
class FileKeys {
public:
    std::string operator()(const Path& file) { return lowerCase(toUtf8(entryOf(file))); }

    Path entryOf(const Path& file)
    {
        const auto [folder, isNew] = m_folders.try_emplace(file.parent_path());
        if (isNew) {
            folder->second = entryPath(file).parent_path();
        }
        return folder->second / file.filename();
    }

private:
    std::map<Path, Path> m_folders;
};

class Survey {
public:
    Survey(std::span<const NewFile> files, const Model& source) : m_files(files), m_source(source) {}

    Result<FileChanges> run()
    {
        findReaders();
        for (std::size_t i = 0; i < m_files.size(); ++i) {
            SHEARS_TRY(addFile(i));
        }
        const bool writesWeights = std::ranges::count(m_files, Role::Weights, &NewFile::role) > 0;
        for (const NewFile& file : m_files) {
            SHEARS_TRY(clearRivals(file, writesWeights));
        }
        settleLeftovers(writesWeights);
        return std::move(m_changes);
    }

private:
    struct Use {
        Path file;
        Path program;
    };

    using Uses = std::map<std::string, Use>;

    bool isReplaced(const Path& program)
    {
        return std::ranges::any_of(m_programs, [&](const Path& saved) {
            return m_keyOf(saved) == m_keyOf(program) && isSameFile(saved, program);
        });
    }

    void noteUses(const Path& program, const std::vector<Path>& files)
    {
        Uses& uses = isReplaced(program) ? m_owned : m_read;
        for (const Path& file : files) {
            uses.try_emplace(m_keyOf(file), Use{file, program});
            // Replacing the target of a link changes what is read through it.
            if (std::error_code ignored; std::filesystem::is_symlink(file, ignored)) {
                m_read.try_emplace(m_keyOf(resolvedPath(file)), Use{file, program});
            }
        }
    }

    void findReaders()
    {
        std::set<Path> folders;
        for (const NewFile& file : m_files) {
            if (file.role == Role::Program) {
                m_programs.push_back(file.place.path());
            }
            // Only new weights can matter to a neighbour without replacing anything.
            if (file.role == Role::Weights || !file.rivals.empty() || isTaken(file.place.path())) {
                folders.insert(file.place.folder);
            }
        }
        // The source may have thousands of files, and a save that replaces nothing cannot harm them.
        const auto replaces = [](const NewFile& file) { return isTaken(file.place.path()); };
        if (std::ranges::any_of(m_files, replaces) && isTaken(m_source.programFile)) {
            noteUses(m_source.programFile, filesOf(m_source));
        }
        if (isReplaced(m_source.programFile)) {
            m_changes.diagnostics.push_back(diagnostic({code::replacesSource},
                                                       "This replaces the source, {}, which is the model that is open.",
                                                       quotePath(m_source.programFile)));
        }
        for (const Path& folder : folders) {
            const FolderIndex index(folder);
            for (const Path& program : index.programs()) {
                noteUses(program, filesReadBy(program, index));
            }
        }
    }

    void note(const Path& file, std::vector<Path>& list)
    {
        list.push_back(file);
        m_changes.stamps[file] = isTaken(file) ? std::optional(stampOf(file).value_or(FileStamp())) : std::nullopt;
    }

    Status addFile(std::size_t position)
    {
        const NewFile& file = m_files[position];
        const Path path = file.place.path();
        const std::string key = m_keyOf(path);
        if (isFolder(path)) {
            return fail("Cannot write {}: a folder has that name.", quotePath(path));
        }
        // A head and a tail in one folder may have weights in common, and have the head's settings.
        const auto [first, isFirst] = m_new.try_emplace(m_keyOf.entryOf(path), &file);
        if (!isFirst) {
            const bool isShared =
                first->second->role == file.role &&
                (file.role == Role::Settings || (file.role == Role::Weights && first->second->content == file.content));
            return isShared ? Status()
                            : fail("Cannot write {}: two of the files would have that name.", quotePath(path));
        }
        m_newKeys.insert(key);

        const bool exists = isTaken(path);
        const auto reader = m_read.find(key);
        const bool isRead = reader != m_read.end();
        const bool isOwned = m_owned.contains(key);
        const bool mayStay = file.role == Role::Settings || (file.role == Role::Weights && (isRead || !isOwned));
        if (exists && mayStay && hasContent(path, file.content, file.model->weights)) {
            return {};
        }
        if (isRead && file.role == Role::Settings &&
            readFile(path).value_or("") == readFile(file.sources.front()).value_or("?")) {
            m_changes.diagnostics.push_back(
                diagnostic({"settings-left"}, "{} stays as it is, with the old names, because it belongs to {} too.",
                           quotePath(path), quotePath(reader->second.program)));
            return {};
        }
        if (isRead && key == m_keyOf(reader->second.program)) {
            return fail("Cannot write {}: it is the program of a model.", quotePath(path));
        }
        if (isRead && exists) {
            return fail("Cannot write {}: the model {} reads that file, and would be spoilt.", quotePath(path),
                        quotePath(reader->second.program));
        }
        if (isRead && file.role != Role::Settings) {
            return fail("Cannot write {}: the model {} would take it for its weights.", quotePath(path),
                        quotePath(reader->second.program));
        }
        SHEARS_TRY(exists && !isOwned ? checkStranger(file) : Status());
        m_changes.toWrite.push_back(position);
        note(path, exists ? m_changes.replaced : m_changes.written);
        return {};
    }

    /// Looks at a file in the way that no program in its folder reads.
    Status checkStranger(const NewFile& file) const
    {
        const Path path = file.place.path();
        const FileKind kind = kindOrUnknown(path);
        if (file.role == Role::Other && (isProgram(kind) || kind == FileKind::WeightRecords)) {
            return fail("Cannot write {}: it holds a model's weights.", quotePath(path));
        }
        // The model chooses the names of these files, and must not choose that of somebody's document.
        const auto mayBelongTo = [&](const Path& program) {
            return program.parent_path() == file.place.folder && isTaken(program) &&
                   (file.role == Role::Settings || toUtf8(file.place.name).starts_with(stemOf(program) + "."));
        };
        const bool isOfModel = file.role == Role::Weights || file.role == Role::Settings;
        if (isOfModel && kind != FileKind::WeightRecords && std::ranges::none_of(m_programs, mayBelongTo)) {
            return fail("Cannot write {}: it is no part of the model that would be replaced; move it away, or choose "
                        "another destination.",
                        quotePath(path));
        }
        return {};
    }

    void remove(const Path& folder, const Path& file)
    {
        m_changes.toRemove.push_back({folder, folder.empty() ? file : file.lexically_relative(folder)});
        m_newKeys.insert(m_keyOf(file));
        note(file, m_changes.removed);
    }

    /// Paddle loads a program with the wrong weights and gives no error.
    Status clearRivals(const NewFile& program, bool writesWeights)
    {
        if (program.rivals.empty()) {
            return {};
        }
        const FolderIndex folder(program.place.folder);
        for (const std::string& name : program.rivals) {
            const Path old = fileOfWeight(name) ? folder.find(name) : Path();
            const std::string key = old.empty() ? "" : m_keyOf(old);
            if (old.empty() || m_newKeys.contains(key)) {
                continue;
            }
            if (const auto reader = m_read.find(key); reader != m_read.end()) {
                return fail("Cannot write {}: it would be opened with {}, the weights of the model {}.",
                            quotePath(program.place.path()), quotePath(old), quotePath(reader->second.program));
            }
            if (!writesWeights || !m_owned.contains(key)) {
                return fail("Cannot write {}: it would be opened with the old weights in {}; move those away, or "
                            "choose another destination.",
                            quotePath(program.place.path()), quotePath(old));
            }
            remove(program.place.folder, old);
        }
        return {};
    }

    /// Deals with the files of a replaced model that the new one has no counterpart for.
    void settleLeftovers(bool writesWeights)
    {
        std::vector<std::string> names;
        for (const auto& [key, use] : m_owned) {
            const Path folder = use.program.parent_path();
            if (m_newKeys.contains(key) || m_read.contains(key) || !isFile(use.file) || !liesWithin(use.file, folder)) {
                continue;
            }
            // This lists the old weights, and paddle.jit.load fails if it lacks one of the new.
            if (writesWeights && toUtf8(use.file.filename()).ends_with(".pdiparams.info")) {
                remove(folder, use.file);
            } else {
                names.push_back(quotePath(use.file));
            }
        }
        if (!names.empty()) {
            m_changes.diagnostics.push_back(
                diagnostic({"leftover-files"}, "Of the model that is replaced, {} will stay.", listed(names)));
        }
    }

    std::span<const NewFile> m_files;
    const Model& m_source;
    FileKeys m_keyOf;
    std::vector<Path> m_programs;
    /// The files of the programs that are replaced, and those of all others.
    Uses m_owned;
    Uses m_read;
    std::map<Path, const NewFile*> m_new;
    /// The files that are written, removed, or stay because they are right already.
    std::set<std::string> m_newKeys;
    FileChanges m_changes;
};

} // namespace

Result<FileChanges> findChanges(std::span<const NewFile> files, const Model& source)
{
    return Survey(files, source).run();
}

} // namespace shears
