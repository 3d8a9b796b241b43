#include "core/archive/archive.h"

#include "core/base/text.h"
#include "core/platform/system.h"
#include "core/platform/uninherited.h"

#include <archive.h>
#include <archive_entry.h>

#include <algorithm>

#ifndef _WIN32
#include <iconv.h>
#endif

namespace shears {
namespace {

tl::unexpected<Error> damagedArchive()
{
    return fail("is cut short or damaged");
}

#ifdef _WIN32

/// libarchive gives the bytes in the locale's encoding, which here cannot hold every name.
std::string nameFrom(const wchar_t* wide, const char* bytes, NameEncoding /*encoding*/)
{
    if (wide != nullptr) {
        return toUtf8(wide);
    }
    return bytes != nullptr ? bytes : "";
}

#else

/// Gives nothing for bytes that are not GBK. conda-forge builds libarchive without the means to do this itself.
std::optional<std::string> fromGbk(std::string bytes)
{
    iconv_t converter = iconv_open("UTF-8", "CP936");
    if (reinterpret_cast<std::intptr_t>(converter) == -1) {
        return std::nullopt;
    }
    const std::unique_ptr<void, int (*)(iconv_t)> closer(converter, iconv_close);
    constexpr std::size_t mostGrowth = 3;
    std::string text(mostGrowth * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t left = bytes.size();
    std::size_t room = text.size();
    iconv(converter, &from, &left, &to, &room);
    return left == 0 ? std::optional(text.substr(0, text.size() - room)) : std::nullopt;
}

std::string nameFrom(const wchar_t* /*wide*/, const char* bytes, NameEncoding encoding)
{
    std::string name = bytes != nullptr ? bytes : "";
    // 7-Zip falls back on UTF-8 for each name that GBK cannot spell. Short GBK can pass for UTF-8 too, but hardly for
    // a character of three bytes.
    const auto opensLongCharacter = [](unsigned char byte) { return byte >= 0xe0; };
    if (encoding == NameEncoding::Utf8 || (isUtf8(name) && std::ranges::any_of(name, opensLongCharacter))) {
        return name;
    }
    return fromGbk(name).value_or(name);
}

#endif

} // namespace

ArchiveReader::ArchiveReader() : m_locale(useUtf8Locale()), m_archive(archive_read_new(), archive_read_free) {}

Result<ArchiveReader> ArchiveReader::open(const Path& file, NameEncoding encoding)
{
    constexpr std::size_t blockSize = 1 << 16;
    ArchiveReader reader;
    archive* handle = reader.m_archive.get();
    archive_read_support_filter_gzip(handle);
    archive_read_support_format_tar(handle);
    archive_read_support_format_zip_seekable(handle);
    reader.m_encoding = encoding;
#ifdef _WIN32
    // Here the default is the console's code page, and not the UTF-8 of our locale.
    archive_read_set_format_option(handle, nullptr, "hdrcharset", encoding == NameEncoding::Gbk ? "CP936" : "UTF-8");
#endif
    const int descriptor = openDescriptor(file);
    reader.m_file = {nullptr, [descriptor](void*) { closeDescriptor(descriptor); }};
    if (descriptor < 0 || archive_read_open_fd(handle, descriptor, blockSize) != ARCHIVE_OK) {
        return fail("is cut short or damaged, or is neither a .tar, a .tar.gz nor a .zip");
    }
    return reader;
}

Result<ArchiveReader> ArchiveReader::openZip(std::string_view bytes)
{
    ArchiveReader reader;
    archive_read_support_format_zip_seekable(reader.m_archive.get());
    if (archive_read_open_memory(reader.m_archive.get(), bytes.data(), bytes.size()) != ARCHIVE_OK) {
        return damagedArchive();
    }
    return reader;
}

Result<std::optional<ArchiveEntry>> ArchiveReader::next()
{
    archive_entry* header = nullptr;
    const int status = archive_read_next_header(m_archive.get(), &header);
    if (status == ARCHIVE_EOF) {
        return std::nullopt;
    }
    if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
        return damagedArchive();
    }
    if (archive_entry_is_encrypted(header) != 0) {
        return fail("needs a password; unpack it first");
    }
    ArchiveEntry entry{.name = nameFrom(archive_entry_pathname_w(header), archive_entry_pathname(header), m_encoding),
                       .target = nameFrom(archive_entry_hardlink_w(header), archive_entry_hardlink(header), m_encoding),
                       .size = static_cast<std::uint64_t>(archive_entry_size(header))};
    if (!entry.target.empty()) {
        entry.kind = ArchiveEntry::Kind::HardLink;
    } else if (archive_entry_filetype(header) == AE_IFLNK) {
        entry.kind = ArchiveEntry::Kind::SymbolicLink;
        entry.target = nameFrom(archive_entry_symlink_w(header), archive_entry_symlink(header), m_encoding);
    } else if (archive_entry_filetype(header) == AE_IFREG) {
        entry.kind = ArchiveEntry::Kind::File;
    }
    return entry;
}

bool ArchiveReader::hasUsualMethod() const
{
    const std::string_view format = archive_format_name(m_archive.get());
    return format.ends_with("(uncompressed)") || format.ends_with("(deflation)");
}

Result<std::size_t> ArchiveReader::read(std::span<char> into)
{
    std::size_t done = 0;
    while (done < into.size()) {
        const la_ssize_t count = archive_read_data(m_archive.get(), &into[done], into.size() - done);
        if (count < 0) {
            return damagedArchive();
        }
        if (count == 0) {
            break;
        }
        done += static_cast<std::size_t>(count);
    }
    return done;
}

Result<std::string> zipOf(std::span<const ZipMember> members)
{
    constexpr std::size_t roomForHeaders = 512;
    std::size_t size = roomForHeaders;
    for (const ZipMember& member : members) {
        size += member.bytes.size() + 2 * member.name.size() + roomForHeaders;
    }
    std::string bytes(size, '\0');
    const auto locale = useUtf8Locale();
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
    archive_write_set_format_zip(zip.get());
    archive_write_zip_set_compression_store(zip.get());
    archive_write_set_format_option(zip.get(), "zip", "hdrcharset", "UTF-8");
    archive_write_open_memory(zip.get(), bytes.data(), bytes.size(), &size);
    for (const ZipMember& member : members) {
        constexpr std::size_t longestName = 0xffff;
        constexpr int usualPermissions = 0644;
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> header(archive_entry_new(), archive_entry_free);
        archive_entry_update_pathname_utf8(header.get(), member.name.c_str());
        archive_entry_set_mode(header.get(), AE_IFREG | usualPermissions);
        archive_entry_set_size(header.get(), std::ssize(member.bytes));
        if (member.name.size() > longestName || archive_write_header(zip.get(), header.get()) != ARCHIVE_OK) {
            return fail("{} cannot be the name of an array", quote(member.name));
        }
        for (std::string_view rest = member.bytes; !rest.empty();) {
            // The checksum counts bytes in 32 bits.
            const la_ssize_t count =
                archive_write_data(zip.get(), rest.data(), std::min<std::size_t>(rest.size(), 1 << 30));
            if (count <= 0) {
                return fail("packing failed");
            }
            rest.remove_prefix(static_cast<std::size_t>(count));
        }
    }
    if (archive_write_close(zip.get()) != ARCHIVE_OK) {
        return fail("packing failed");
    }
    bytes.resize(size);
    return bytes;
}

} // namespace shears
