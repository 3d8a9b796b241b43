#pragma once

#include "core/base/progress.h"
#include "core/jobs/export/export.h"
#include "core/jobs/export/file_changes.h"

namespace shears {

/// Each may be empty. A model's is a program file if it ends in a format's extension, and otherwise a folder.
struct Destinations {
    Path model;
    Path tail;
    Path recipe;
    /// Leaves out the weights' files, for a model whose weights are damaged or incomplete.
    bool programOnly = false;
};

/// An error in place of the bytes is a clause.
struct OtherFile {
    Path path;
    Result<std::string> bytes;
};

/// The files that would be written, replaced or removed. Nothing changes until it is committed.
class Save {
public:
    /// Fails with the first error among the export's diagnostics, if there is one and a model is to be saved.
    static Result<Save> plan(const Export& prepared, const Destinations& destinations);
    /// Plans files that are no model, such as pictures. They never replace a file of this or any other model.
    static Result<Save> planFiles(const Document& document, std::vector<OtherFile> files);

    const FileChanges& changes() const { return m_changes; }
    /// The files of the programs, the head's first.
    std::vector<Path> programs() const;

    /// Fails with `code::exists` if there are files in the way and `replace` is not set.
    Status checkFree(bool replace) const;
    /// Does all of it or nothing. If another save has changed one of the files since this was planned, that one wins.
    Status commit(bool replace, const Progress& progress = {}) const;

private:
    explicit Save(const Document& document) : m_document(document.shared_from_this()) {}

    Status addModel(const ExportPart& part, const Path& destination, bool programOnly);
    Status addOther(const Path& file, std::string bytes);
    Result<Save> finish();

    std::shared_ptr<const Document> m_document;
    std::vector<NewFile> m_files;
    FileChanges m_changes;
};

/// These plan and commit.
Result<FileChanges> saveFiles(const Document& document, std::vector<OtherFile> files, bool replace);
Result<FileChanges> saveFile(const Document& document, const Path& file, Result<std::string> bytes, bool replace);
/// Fails as that would for the path alone, so that long work need not come first.
Status checkWritable(const Document& document, const Path& file, bool replace);

/// A folder beside the model's own, named `<folder>-cut`, or one beside its archive.
Path suggestedDestination(const Model& source);

} // namespace shears
