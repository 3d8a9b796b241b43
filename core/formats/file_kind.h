#pragma once

#include "core/platform/files.h"

namespace shears {

enum class FileKind {
    LegacyProgram,
    LegacyText,
    PirProgram,
    WeightRecords,
    /// A zip, tar or gzip file.
    Archive,
    // What people mistake for a model, or get instead of one.
    Empty,
    Pickle,
    LiteModel,
    OtherArchive,
    LfsPointer,
    WebPage,
    WideText,
    OtherJson,
    Onnx,
    Unknown,
};

bool isProgram(FileKind kind);

/// How many of its first bytes tell a file's kind.
constexpr std::size_t headSize = 4096;

/// Tells a file's kind by its first bytes, whatever its name.
FileKind kindOfContent(std::string_view head);
Result<FileKind> kindOfFile(const Path& file);

bool isNamedLikeProgram(const Path& file);
bool isNamedLikeLiteModel(const Path& file);
bool isNamedLikeArchive(const Path& file);

/// What a file that is no program is, and what to do instead.
std::string explainKind(const Path& file, FileKind kind);

std::string_view withoutByteOrderMark(std::string_view text);

} // namespace shears
