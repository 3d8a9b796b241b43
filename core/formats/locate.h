#pragma once

#include "core/formats/file_kind.h"

#include <map>

namespace shears {

/// The files of one folder, found by name in any letter case.
class FolderIndex {
public:
    /// A folder that cannot be listed counts as empty.
    explicit FolderIndex(const Path& folder);

    /// Empty if there is no such file. The exact name wins.
    Path find(std::string_view name) const;
    const Path& path() const { return m_folder; }
    /// Those in any format, sorted by name.
    std::vector<Path> programs() const;

private:
    Path m_folder;
    /// By their names in lower case.
    std::multimap<std::string, Path> m_entries;
};

struct Located {
    Path program;
    FileKind kind = FileKind::Unknown;
    /// The weights file that the user picked instead of the program, if any.
    Path picked;
};

/// Finds the program, given the program itself, one of its weights files or its folder.
Result<Located> locateProgram(const Path& picked);

/// The programs that a folder holds directly. Beside a Paddle program, an ONNX file counts as a mere conversion of it.
std::vector<Path> programsIn(const Path& folder);

/// The name of a program's file without its extension.
std::string stemOf(const Path& program);

/// The names under which a program's combined weights are sought, in order.
std::vector<std::string> combinedWeightsNames(const Path& program);

/// The files beside a program that its exporter or its user has written for it: those with the names that Paddle's
/// toolkits give theirs, and those that have the program's stem and the extension of a settings file.
std::vector<Path> findSettings(const Path& program, const FolderIndex& folder);
/// The name that such a file gets beside another program.
Path settingsNameFor(const Path& settings, const Path& from, const Path& to);

} // namespace shears
