#include "core/archive/unpacking.h"

#include "core/archive/archive.h"
#include "core/archive/gzip.h"
#include "core/base/text.h"
#include "core/platform/system.h"

#include <algorithm>
#include <functional>
#include <set>

namespace shears {
namespace {

namespace fs = std::filesystem;

/// Some programs on Windows separate folders with backslashes. In an unknown encoding, one may be half a character.
Path pathOfEntry(std::string name)
{
    if (isUtf8(name)) {
        std::ranges::replace(name, '\\', '/');
    }
    return toPath(name);
}

/// Gives the place of a name in the folder, or nothing if it would lead out. Like tar, it drops a leading slash.
std::optional<Path> placeOfEntry(const Path& name)
{
    const Path relative = name.relative_path();
    if (!std::ranges::all_of(relative, isOrdinaryName)) {
        return std::nullopt;
    }
    const Path place = relative.lexically_normal();
    return std::ranges::count(place, Path("..")) > 0 ? std::nullopt : std::optional(place);
}

/// macOS adds a file of attributes for each file, whose name ends as the real one's does.
bool isOfMacOs(const Path& place)
{
    return toUtf8(place.filename()).starts_with("._");
}

class Unpacker {
public:
    Unpacker(const Path& archive, const Path& folder)
        : m_archive(archive), m_folder(folder), m_limit(unpackedSizeLimit(stampOf(archive).value_or(FileStamp()).size))
    {
    }

    /// Checks the names and the stated sizes, so that a bomb is refused before anything is written. It tells whether
    /// all names are UTF-8.
    Result<bool> survey() const
    {
        auto reader = ArchiveReader::open(m_archive).map_error(inArchive());
        SHEARS_TRY(reader);
        bool areUtf8 = true;
        std::uint64_t room = m_limit;
        for (std::size_t count = 0;; ++count) {
            const auto entry = reader->next().map_error(inArchive());
            SHEARS_TRY(entry);
            if (!*entry) {
                return areUtf8;
            }
            if (count == mostArchiveEntries) {
                return tooManyEntries();
            }
            if ((*entry)->size > room) {
                return tooLarge();
            }
            room -= (*entry)->size;
            // On Windows, a name that is not UTF-8 comes as no name at all.
            areUtf8 = areUtf8 && isUtf8((*entry)->name) && !(*entry)->name.empty();
        }
    }

    Status checkPacking() const
    {
        constexpr std::uint64_t roomForHeaders = 2048 * mostArchiveEntries;
        const auto size = checkGzip(m_archive, m_limit + roomForHeaders).map_error(inArchive());
        SHEARS_TRY(size);
        return *size > m_limit + roomForHeaders ? tooLarge() : Status();
    }

    Status unpackAll(NameEncoding encoding)
    {
        auto reader = ArchiveReader::open(m_archive, encoding).map_error(inArchive());
        SHEARS_TRY(reader);
        while (true) {
            const auto entry = reader->next().map_error(inArchive());
            SHEARS_TRY(entry);
            if (!*entry) {
                return makeLinks();
            }
            SHEARS_TRY(take(**entry, *reader));
        }
    }

private:
    struct Link {
        Path place;
        Path target;
    };

    std::function<Error(const Error&)> inArchive() const
    {
        return [this](const Error& clause) { return Error{say("{} {}.", quotePath(m_archive), clause.message)}; };
    }

    tl::unexpected<Error> tooLarge() const
    {
        return fail("{} would unpack to more than {}, the limit for an archive of its size; if you trust it, unpack it "
                    "first.",
                    quotePath(m_archive), byteSize(m_limit));
    }

    tl::unexpected<Error> tooManyEntries() const
    {
        return fail("{} has more than {} entries, which is the limit.", quotePath(m_archive),
                    withThousands(mostArchiveEntries));
    }

    Status take(const ArchiveEntry& entry, ArchiveReader& reader)
    {
        using enum ArchiveEntry::Kind;
        if (entry.kind == Other) {
            return {};
        }
        const auto place = placeOfEntry(pathOfEntry(entry.name));
        if (!place) {
            return fail("{} has an entry {} that leads out of its folder, so it is not unpacked.", quotePath(m_archive),
                        quote(entry.name));
        }
        if (!place->has_filename() || isOfMacOs(*place)) {
            return {};
        }
        if (entry.kind == File) {
            return makeFolderFor(*place).and_then([&] { return write(m_folder / *place, reader); });
        }
        const Path named = pathOfEntry(entry.target);
        const auto target = placeOfEntry(entry.kind == HardLink ? named : place->parent_path() / named);
        if (target && (entry.kind == HardLink || !named.has_root_path())) {
            m_links.push_back({*place, *target});
        }
        return {};
    }

    /// Folders count too, since one long name can stand for thousands of them.
    Status makeFolderFor(const Path& place)
    {
        constexpr long deepest = 64;
        if (std::distance(place.begin(), place.end()) > deepest) {
            return fail("{} has folders more than {} deep, which is the limit.", quotePath(m_archive), deepest);
        }
        for (Path folder = place.parent_path(); !folder.empty() && m_folders.insert(folder).second;) {
            folder = folder.parent_path();
        }
        if (m_folders.size() > mostArchiveEntries) {
            return tooManyEntries();
        }
        // If this fails, so does the writing, which then names the file.
        std::error_code ignored;
        fs::create_directories(m_folder / place.parent_path(), ignored);
        return {};
    }

    Status write(const Path& file, ArchiveReader& reader)
    {
        auto writer = FileWriter::create(file, file);
        SHEARS_TRY(writer);
        for (std::size_t filled = m_buffer.size(); filled == m_buffer.size();) {
            const auto count = reader.read(m_buffer).map_error(inArchive());
            SHEARS_TRY(count);
            filled = *count;
            m_written += filled;
            if (m_written > m_limit) {
                return tooLarge();
            }
            if (wasInterrupted()) {
                return fail("Opening was cancelled.");
            }
            SHEARS_TRY(writer->write({m_buffer.data(), filled}));
        }
        SHEARS_TRY(writer->finish());
        // A cut is kept as private as the files that it comes from, and these are as private as the archive.
        std::error_code ignored;
        fs::permissions(file, fs::status(m_archive, ignored).permissions() | fs::perms::owner_write, ignored);
        return {};
    }

    /// These come last and are all hard links, so that nothing is ever written through a link.
    Status makeLinks()
    {
        for (const auto& [place, target] : m_links) {
            if (isFile(m_folder / target)) {
                SHEARS_TRY(makeFolderFor(place));
                std::error_code ignored;
                fs::create_hard_link(m_folder / target, m_folder / place, ignored);
            }
        }
        return {};
    }

    const Path& m_archive;
    const Path& m_folder;
    std::uint64_t m_limit;
    std::uint64_t m_written = 0;
    std::set<Path> m_folders;
    std::vector<Link> m_links;
    std::vector<char> m_buffer = std::vector<char>(1 << 20);
};

} // namespace

std::uint64_t unpackedSizeLimit(std::uint64_t archiveSize)
{
    return 200'000'000 + 10 * archiveSize;
}

Result<TemporaryFolder> unpack(const Path& archive)
{
    auto folder = TemporaryFolder::create(archive);
    SHEARS_TRY(folder);
    Unpacker unpacker(archive, folder->path());
    const auto areUtf8 = unpacker.survey();
    SHEARS_TRY(areUtf8);
    SHEARS_TRY(unpacker.checkPacking());
    SHEARS_TRY(unpacker.unpackAll(*areUtf8 ? NameEncoding::Utf8 : NameEncoding::Gbk));
    return folder;
}

} // namespace shears
