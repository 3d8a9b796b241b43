#pragma once

#include "core/base/result.h"

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace shears {

using Path = std::filesystem::path;

/// All text in Shears is UTF-8; a path's native form is not on Windows.
Path toPath(std::string_view utf8);
std::string toUtf8(const Path& path);
/// A path that was typed, where `~` at the start means the home folder.
Path typedPath(std::string_view utf8);

/// The path as users know it. That of an unpacked file leads through its archive, as in `models.tar/det/model.json`.
Path knownPath(const Path& path);
/// The folder in which users see a file. For an unpacked one, that is the folder of its archive.
Path knownFolderOf(const Path& file);

/// A path for use in a sentence.
std::string quotePath(const Path& path);

bool isFile(const Path& path);
bool isFolder(const Path& path);
/// True for a dangling link too.
bool isTaken(const Path& path);
bool isSameFile(const Path& a, const Path& b);

/// Absolute, without `.`, `..` or a separator at the end.
Path absolutePath(const Path& path);

/// What a folder holds directly, sorted by name.
Result<std::vector<Path>> listFolder(const Path& folder);

/// Enough to notice that a file was rewritten.
struct FileStamp {
    std::uint64_t size = 0;
    std::filesystem::file_time_type modified;

    bool operator==(const FileStamp&) const = default;
};

Result<FileStamp> stampOf(const Path& file);

/// A file's first `most` bytes. The string has spare capacity, for parsers that read ahead.
Result<std::string> readFile(const Path& file, std::uint64_t most = std::numeric_limits<std::uint64_t>::max());

class FileReader {
public:
    static Result<FileReader> open(const Path& file);

    const FileStamp& stamp() const { return m_stamp; }
    /// False if the file ends before `count` bytes are read.
    bool read(std::uint64_t offset, char* into, std::size_t count);

private:
    std::ifstream m_stream;
    FileStamp m_stamp;
    std::uint64_t m_position = 0;
};

class FileWriter {
public:
    /// `shownAs` is the path that messages name, since `file` is a temporary one.
    static Result<FileWriter> create(const Path& file, const Path& shownAs);

    Status write(std::string_view bytes);
    /// Closes the file, which may be when a write turns out to have failed.
    Status finish();

private:
    tl::unexpected<Error> failure() const;

    std::ofstream m_stream;
    Path m_file;
    Path m_shownAs;
    std::size_t m_unflushed = 0;
};

} // namespace shears
