#pragma once

#include "core/formats/patchwork.h"
#include "core/platform/replacement.h"
#include "core/program/model.h"

#include <span>

// What a save would do to the files that are there already, and the rules that keep it from harming another model.

namespace shears {

struct NewFile {
    enum class Role { Program, Weights, Settings, Other };

    Role role = Role::Other;
    Replacement::File place;
    Patchwork content;
    /// The file that it is made from, beside those ranges.
    std::vector<Path> sources;
    /// For a program: see `ModelFiles::rivals`.
    std::vector<std::string> rivals;
    /// The ranges of its content are of this model's weights.
    std::shared_ptr<const Model> model = std::make_shared<const Model>();
};

struct FileChanges {
    /// The three lists have no file in common. A file that would get the bytes that it has is in none.
    std::vector<Path> written;
    std::vector<Path> replaced;
    std::vector<Path> removed;
    Diagnostics diagnostics;

    /// The positions of the new files that have to be written.
    std::vector<std::size_t> toWrite;
    std::vector<Replacement::File> toRemove;
    /// How each of the files in the three lists was found, so that a change by somebody else can be noticed.
    std::map<Path, std::optional<FileStamp>> stamps;
};

/// Looks at the disk, and changes nothing. It fails, naming the program, if another one would read anything else
/// afterwards. `source` is the model that is open.
Result<FileChanges> findChanges(std::span<const NewFile> files, const Model& source);

} // namespace shears
