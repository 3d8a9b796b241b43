#pragma once

#include "core/platform/files.h"

#include <memory>
#include <optional>
#include <span>

struct archive;

// This is all that Shears knows of libarchive. An error is a clause, such as "is cut short or damaged".

namespace shears {

struct ArchiveEntry {
    enum class Kind { File, HardLink, SymbolicLink, Other };

    Kind kind = Kind::Other;
    std::string name;
    /// A link leads here.
    std::string target;
    /// This is what the archive states, which may be untrue.
    std::uint64_t size = 0;
};

/// Chinese Windows writes names in GBK, and does not say so.
enum class NameEncoding : std::uint8_t { Utf8, Gbk };

/// Reads the entries of an archive in order. It must stay on one thread.
class ArchiveReader {
public:
    /// Takes a zip file or a tar file, which gzip may have packed.
    static Result<ArchiveReader> open(const Path& file, NameEncoding encoding = NameEncoding::Utf8);
    /// The bytes must outlive the reader.
    static Result<ArchiveReader> openZip(std::string_view bytes);

    /// Gives nothing after the last entry.
    Result<std::optional<ArchiveEntry>> next();
    /// Tells whether the entry of a zip file is stored or deflated, which are the two usual methods.
    bool hasUsualMethod() const;
    /// Gives fewer bytes than asked for only at the entry's end, where its checksum is compared too.
    Result<std::size_t> read(std::span<char> into);

private:
    ArchiveReader();

    NameEncoding m_encoding = NameEncoding::Utf8;
    std::shared_ptr<void> m_file;
    std::shared_ptr<void> m_locale;
    std::unique_ptr<archive, int (*)(archive*)> m_archive;
};

struct ZipMember {
    std::string name;
    std::string bytes;
};

/// Gives the bytes of a zip file that stores its members as they are.
Result<std::string> zipOf(std::span<const ZipMember> members);

} // namespace shears
