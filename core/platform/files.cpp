#include "core/platform/files.h"

#include "core/base/text.h"
#include "core/platform/folders.h"
#include "core/platform/system.h"
#include "core/platform/uninherited.h"

#include <algorithm>
#include <array>
#include <cerrno>

namespace shears {
namespace {

/// The C library translates its causes only where the user's locale is installed, so the usual ones are listed here.
[[maybe_unused]] constexpr std::array usualCauses{
    phrase("Permission denied"),       phrase("Operation not permitted"), phrase("No such file or directory"),
    phrase("No space left on device"), phrase("Disk quota exceeded"),     phrase("Read-only file system"),
    phrase("Input/output error"),      phrase("File name too long"),      phrase("File too large"),
    phrase("Not a directory"),         phrase("Is a directory")};

namespace fs = std::filesystem;

std::string lastSystemError()
{
    return translated(std::generic_category().message(errno));
}

} // namespace

Path typedPath(std::string_view utf8)
{
    const bool isInHome = utf8 == "~" || utf8.starts_with("~/") || (usesWindowsShell() && utf8.starts_with("~\\"));
    const Path home = isInHome ? homeFolder() : Path();
    return home.empty() ? toPath(utf8) : Path(home) += toPath(utf8.substr(1));
}

std::string quotePath(const Path& path)
{
    return fmt::format("'{}'", printable(toUtf8(knownPath(path))));
}

bool isFile(const Path& path)
{
    std::error_code ignored;
    return fs::is_regular_file(path, ignored);
}

bool isFolder(const Path& path)
{
    std::error_code ignored;
    return fs::is_directory(path, ignored);
}

bool isTaken(const Path& path)
{
    std::error_code ignored;
    return fs::exists(fs::symlink_status(path, ignored));
}

bool isSameFile(const Path& a, const Path& b)
{
    std::error_code ignored;
    return fs::equivalent(a, b, ignored);
}

Path absolutePath(const Path& path)
{
    const Path whole = normalAbsolutePath(path);
    return whole.has_filename() ? whole : whole.parent_path();
}

Result<std::vector<Path>> listFolder(const Path& folder)
{
    std::vector<Path> entries;
    std::error_code error;
    for (const Path& name : namesInFolder(folder.empty() ? "." : folder, error)) {
        entries.push_back(folder / name);
    }
    if (error) {
        return fail("Cannot read the folder {}: {}.", quotePath(folder), translated(error.message()));
    }
    // Within one folder the texts sort as the paths do, and much sooner.
    std::ranges::sort(entries, {}, [](const Path& entry) -> const auto& { return entry.native(); });
    return entries;
}

Result<FileStamp> stampOf(const Path& file)
{
    std::error_code error;
    FileStamp stamp;
    stamp.size = fs::file_size(file, error);
    if (!error) {
        stamp.modified = fs::last_write_time(file, error);
    }
    if (error) {
        return fail("Cannot read {}: {}.", quotePath(file), translated(error.message()));
    }
    return stamp;
}

Result<std::string> readFile(const Path& file, std::uint64_t most)
{
    constexpr std::size_t readAhead = 128;
    auto reader = FileReader::open(file);
    SHEARS_TRY(reader);
    const auto size = static_cast<std::size_t>(std::min(reader->stamp().size, most));
    std::string bytes(size + readAhead, '\0');
    bytes.resize(size);
    if (!reader->read(0, bytes.data(), size)) {
        return fail("Cannot read {} to its end.", quotePath(file));
    }
    return bytes;
}

Result<FileReader> FileReader::open(const Path& file)
{
    const auto stamp = stampOf(file);
    SHEARS_TRY(stamp);
    FileReader reader;
    reader.m_stamp = *stamp;
    if (!openUninherited(*reader.m_stream.rdbuf(), file, std::ios::in)) {
        const std::string cause = lastSystemError();
        return isOpenElsewhere(file)
                   ? fail("Cannot read {}: another program has it open; close it there.", quotePath(file))
                   : fail("Cannot read {}: {}.", quotePath(file), cause);
    }
    return reader;
}

bool FileReader::read(std::uint64_t offset, char* into, std::size_t count)
{
    // A seek throws the stream's buffer away, which costs more than reading past a small tensor.
    constexpr std::uint64_t shortHop = 4096;
    if (offset > m_position && offset - m_position <= shortHop) {
        m_stream.ignore(static_cast<std::streamsize>(offset - m_position));
    } else if (offset != m_position) {
        m_stream.seekg(static_cast<std::streamoff>(offset));
    }
    m_stream.read(into, static_cast<std::streamsize>(count));
    m_position = offset + count;
    return !m_stream.fail();
}

Result<FileWriter> FileWriter::create(const Path& file, const Path& shownAs)
{
    FileWriter writer;
    writer.m_file = file;
    writer.m_shownAs = shownAs;
    if (!openUninherited(*writer.m_stream.rdbuf(), file, std::ios::out)) {
        return writer.failure();
    }
    return writer;
}

Status FileWriter::write(std::string_view bytes)
{
    if (!m_stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size()))) {
        return failure();
    }
    constexpr std::size_t portion = std::size_t{8} << 20U;
    m_unflushed += bytes.size();
    if (m_unflushed >= portion) {
        m_unflushed = 0;
        startFlushing(m_file);
    }
    return {};
}

Status FileWriter::finish()
{
    m_stream.close();
    if (!m_stream) {
        return failure();
    }
    return {};
}

tl::unexpected<Error> FileWriter::failure() const
{
    const std::string cause = lastSystemError();
    return fail("Cannot write {}: {}.", quotePath(m_shownAs), cause);
}

} // namespace shears
