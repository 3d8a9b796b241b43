#pragma once

#include "core/platform/system.h"

#include <archive.h>
#include <archive_entry.h>
#include <fmt/format.h>

#include <string>
#include <vector>

// Archives and numpy's files with any content, which Shears' own writer would refuse.

namespace shears::test {

struct Member {
    std::string name;
    /// For a link, this is where it leads.
    std::string content;
    enum { File, SymbolicLink, HardLink } kind = File;
};

/// `entries` is the header's dictionary without its braces.
inline std::string npyOf(std::string_view entries, std::string_view elements = {})
{
    const std::size_t length = entries.size() + 3;
    return fmt::format("\x93NUMPY\1{}{}{}{{{}}}\n{}", '\0', static_cast<char>(length), static_cast<char>(length >> 8U),
                       entries, elements);
}

/// The extension of `name` chooses the format.
inline std::string archiveOf(const char* name, const std::vector<Member>& members)
{
    const auto locale = useUtf8Locale();
    std::string bytes;
    const auto append = [](archive*, void* all, const void* more, std::size_t count) {
        static_cast<std::string*>(all)->append(static_cast<const char*>(more), count);
        return static_cast<la_ssize_t>(count);
    };
    archive* writer = archive_write_new();
    archive_write_set_format_filter_by_ext(writer, name);
#ifdef _WIN32
    // The usual format would take the bytes of a name for Latin-1 here.
    if (archive_format(writer) != ARCHIVE_FORMAT_ZIP) {
        archive_write_set_format_gnutar(writer);
    }
#endif
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open(writer, &bytes, nullptr, append, nullptr);
    for (const Member& member : members) {
        archive_entry* entry = archive_entry_new();
        archive_entry_set_pathname(entry, member.name.c_str());
        archive_entry_set_mode(entry, (member.kind == Member::SymbolicLink ? AE_IFLNK : AE_IFREG) | 0644);
        if (member.kind == Member::File) {
            archive_entry_set_size(entry, std::ssize(member.content));
        } else {
            (member.kind == Member::HardLink ? archive_entry_set_hardlink
                                             : archive_entry_set_symlink)(entry, member.content.c_str());
        }
        archive_write_header(writer, entry);
        if (member.kind == Member::File) {
            archive_write_data(writer, member.content.data(), member.content.size());
        }
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return bytes;
}

} // namespace shears::test
