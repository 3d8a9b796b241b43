#include "core/tensor/numpy_files.h"

#include "core/archive/archive.h"
#include "core/base/collect.h"
#include "core/base/text.h"
#include "core/program/limits.h"
#include "core/tensor/convert.h"
#include "core/tensor/memory_limit.h"
#include "core/tensor/rearrange.h"

#include <re2/re2.h>

#include <array>
#include <numeric>
#include <set>

namespace shears {
namespace {

constexpr std::size_t mostArrays = 1'000'000;
constexpr std::string_view npyMagic = "\x93NUMPY";
using TypeCode = std::pair<std::string_view, DType>;
constexpr std::array<TypeCode, 12> typeCodes{{{"b1", DType::Bool},
                                              {"i1", DType::Int8},
                                              {"i2", DType::Int16},
                                              {"i4", DType::Int32},
                                              {"i8", DType::Int64},
                                              {"u1", DType::UInt8},
                                              {"u2", DType::UInt16},
                                              {"u4", DType::UInt32},
                                              {"u8", DType::UInt64},
                                              {"f2", DType::Float16},
                                              {"f4", DType::Float32},
                                              {"f8", DType::Float64}}};

struct Header {
    Tensor outline;
    bool isBigEndian = false;
    bool isColumnMajor = false;
};

Header parseHeader(const std::string& text)
{
    static const RE2 typeEntry(R"('descr':\s*'([<>|=]?)([^']*)')");
    static const RE2 shapeEntry(R"('shape':\s*\(([0-9, L]*)\))");
    static const RE2 orderEntry(R"('fortran_order':\s*True)");
    static const RE2 number("([0-9]+)");
    std::string order;
    std::string code;
    std::string sizes;
    const bool isPlain = RE2::PartialMatch(text, typeEntry, &order, &code);
    const DType dtype = dtypeOfNumpyCode(code);
    require(code != "O", "holds pickled objects, which Shears never loads; save plain arrays");
    require(isPlain && dtype != DType::Unknown, "holds elements that are not plain numbers");
    require(RE2::PartialMatch(text, shapeEntry, &sizes), "has a damaged header");
    Header header{{dtype}, order == ">", RE2::PartialMatch(text, orderEntry)};
    re2::StringPiece rest(sizes);
    for (std::string digits; RE2::FindAndConsume(&rest, number, &digits);) {
        constexpr std::size_t mostDigits = 15;
        require(digits.size() <= mostDigits, "has a damaged header");
        require(header.outline.rank() < mostAxes, "has more than {} axes, which is the limit", mostAxes);
        header.outline.dims.push_back(std::stoll(digits));
    }
    return header;
}

Tensor roomFor(const Tensor& outline)
{
    auto tensor = unlessRefused([&] { return Tensor::allocate(outline.dtype, outline.dims); });
    if (!tensor) {
        refuse("is too large: {}", tensor.error().message);
    }
    return std::move(*tensor);
}

/// `read` fills a buffer with the next bytes, of which there are `size` in all.
Tensor readNpy(const std::function<bool(void*, std::size_t)>& read, std::uint64_t size)
{
    constexpr std::uint32_t longestHeader = 1 << 16;
    std::array<char, 8> start{};
    require(read(start.data(), start.size()) && std::string_view(start.data(), npyMagic.size()) == npyMagic,
            "is not a numpy array; save it with numpy.save or numpy.savez");
    std::uint32_t length = 0;
    require(read(&length, start[npyMagic.size()] == 1 ? 2 : 4) && length <= longestHeader, "has a damaged header");
    std::string text(length, ' ');
    require(read(text.data(), length), "is cut short");

    Header header = parseHeader(text);
    require(estimatedBytes({.dtype = header.outline.dtype, .shape = shapeOf(header.outline.dims)}, 0) <=
                static_cast<double>(size),
            "is cut short");
    Tensor tensor = roomFor(header.outline);
    require(read(tensor.memory.get(), tensor.byteCount()), "is cut short or damaged");
    return fromNumpyOrder(std::move(tensor), header.isBigEndian, header.isColumnMajor);
}

template <typename T>
T orRefuse(Result<T> result)
{
    if (!result) {
        refuse("{}", result.error().message);
    }
    return std::move(*result);
}

Tensor readMember(ArchiveReader& archive, std::uint64_t size)
{
    const auto read = [&](void* into, std::size_t count) {
        return orRefuse(archive.read({static_cast<char*>(into), count})) == count;
    };
    Tensor tensor = readNpy(read, size);
    // The checksum is compared only by a read that reaches the end.
    char beyond = 0;
    require(archive.read({&beyond, 1}) == 0U, "is damaged");
    return tensor;
}

std::string lodName(std::string_view name, std::size_t level)
{
    return fmt::format("{}.lod{}", name, level);
}

void attachLods(NamedTensors& tensors)
{
    for (auto& [name, tensor] : tensors) {
        while (const auto offsets = tensors.extract(lodName(name, tensor.lod.size()))) {
            require(offsets.mapped().rank() == 1 && !isFloating(offsets.mapped().dtype),
                    "holds {} as {}, which must be a list of integers", offsets.mapped(), quote(offsets.key()));
            tensor.lod.push_back(offsets.mapped().integers());
        }
    }
}

/// This comes before any work, since a few kilobytes can unpack to terabytes. readNpy() reads no more than an entry
/// states.
void checkUnpackedSize(std::string_view bytes)
{
    ArchiveReader archive = orRefuse(ArchiveReader::openZip(bytes));
    std::uint64_t room = tensorMemoryLimit();
    for (std::size_t count = 0; const auto entry = orRefuse(archive.next()); ++count) {
        require(count < mostArrays, "has more than {} entries, which is the limit", withThousands(mostArrays));
        // Other methods pack so tightly that a tiny file could take minutes.
        require(archive.hasUsualMethod(),
                "is not packed as numpy does it; save it with numpy.savez or numpy.savez_compressed");
        require(entry->size <= room, "unpacks to more than {}, the limit that SHEARS_MEMORY_GB sets",
                byteSize(tensorMemoryLimit()));
        room -= entry->size;
    }
}

NamedTensors readNpz(std::string_view bytes)
{
    checkUnpackedSize(bytes);
    ArchiveReader archive = orRefuse(ArchiveReader::openZip(bytes));
    NamedTensors tensors;
    while (const auto entry = orRefuse(archive.next())) {
        if (entry->kind != ArchiveEntry::Kind::File) {
            continue;
        }
        std::string_view name = entry->name;
        name.remove_suffix(name.ends_with(".npy") ? 4 : 0);
        const auto tensor = unlessRefused([&] { return readMember(archive, entry->size); });
        if (!tensor) {
            refuse("has an entry {} that {}", quote(name), tensor.error().message);
        }
        tensors.emplace(name, *tensor);
    }
    attachLods(tensors);
    return tensors;
}

Tensor readNpy(std::string_view bytes)
{
    std::size_t at = 0;
    const auto read = [&](void* into, std::size_t count) {
        const std::size_t copied = bytes.copy(static_cast<char*>(into), count, at);
        at += copied;
        return copied == count;
    };
    return readNpy(read, bytes.size());
}

std::string npyBytes(const Tensor& given)
{
    const Tensor tensor = inUsualOrder(given.dtype == DType::BFloat16 ? converted(given, DType::Float32) : given);
    const auto type = std::ranges::find(typeCodes, tensor.dtype, &TypeCode::second);
    require(type != typeCodes.end() && tensor.hasData(), "numpy has no type for {}", tensor);
    std::string sizes;
    for (const std::int64_t size : tensor.dims) {
        sizes += fmt::format("{},", size);
    }
    std::string header = fmt::format("{{'descr': '<{}', 'fortran_order': False, 'shape': ({}), }}", type->first, sizes);
    constexpr std::size_t alignment = 64;
    constexpr std::size_t aroundHeader = 11;
    header.append(alignment - (header.size() + aroundHeader) % alignment, ' ').push_back('\n');
    std::string bytes(npyMagic);
    bytes += {'\1', '\0', static_cast<char>(header.size() & 0xff), static_cast<char>(header.size() >> 8)};
    return bytes.append(header).append(reinterpret_cast<const char*>(tensor.memory.get()), tensor.byteCount());
}

std::string npzBytes(const NamedTensors& tensors)
{
    std::vector<ZipMember> members;
    const auto add = [&](const std::string& name, const Tensor& tensor) {
        members.push_back({printable(name) + ".npy", npyBytes(tensor)});
    };
    for (const auto& [name, tensor] : tensors) {
        add(name, tensor);
        for (std::size_t level = 0; level < tensor.lod.size(); ++level) {
            add(lodName(name, level), Tensor::of({std::ssize(tensor.lod[level])}, tensor.lod[level]));
        }
    }
    require(!members.empty(), "there is no tensor to write");
    std::set<std::string_view> names;
    for (const ZipMember& member : members) {
        require(names.insert(member.name).second, "{} cannot be the name of an array", quote(member.name));
    }
    return orRefuse(zipOf(members));
}

Result<std::string> readWithinLimit(const Path& file)
{
    if (const auto stamp = stampOf(file); stamp && stamp->size > tensorMemoryLimit()) {
        return fail("{} is larger than {}, the limit that SHEARS_MEMORY_GB sets.", quotePath(file),
                    byteSize(tensorMemoryLimit()));
    }
    try {
        return readFile(file);
    } catch (const std::bad_alloc&) {
        return fail("There is not enough memory to open {}.", quotePath(file));
    }
}

/// Makes a sentence of the clause that `read` may refuse with.
template <typename Read>
auto readingOf(const Path& file, const Read& read)
{
    return unlessRefused(read).map_error(
        [&](const Error& clause) { return Error{say("{} {}.", quotePath(file), clause.message)}; });
}

/// A name with slashes in it, as Paddle's have, puts its file into a folder within.
std::string arrayNameOf(const Path& file, const Path& folder)
{
    const std::u8string name = file.lexically_relative(folder).replace_extension().generic_u8string();
    return {name.begin(), name.end()};
}

/// Lists the folders inside too, but not those that links lead to.
Result<std::vector<Path>> allEntriesOf(const Path& folder)
{
    std::vector<Path> entries{folder};
    for (std::size_t i = 0; i < entries.size(); ++i) {
        if (std::error_code ignored; i == 0 || is_directory(symlink_status(entries[i], ignored))) {
            const auto inside = listFolder(entries[i]);
            SHEARS_TRY(inside);
            entries.insert(entries.end(), inside->begin(), inside->end());
        }
        if (entries.size() > mostArrays + 1) {
            return fail("{} has more than {} entries, which is the limit.", quotePath(folder),
                        withThousands(mostArrays));
        }
    }
    return entries;
}

Result<NamedTensors> readFolderOfArrays(const Path& folder)
{
    const auto entries = allEntriesOf(folder);
    SHEARS_TRY(entries);
    NamedTensors tensors;
    for (const Path& file : *entries) {
        if (lowerCase(toUtf8(file.extension())) != ".npy" || toUtf8(file.filename()).starts_with("._") ||
            !isFile(file)) {
            continue;
        }
        const auto tensor = readWithinLimit(file).and_then(
            [&](const std::string& bytes) { return readingOf(file, [&] { return readNpy(bytes); }); });
        SHEARS_TRY(tensor);
        tensors.emplace(arrayNameOf(file, folder), *tensor);
    }
    return readingOf(folder, [&] {
        require(!tensors.empty(), "is a folder without .npy files");
        attachLods(tensors);
        return std::move(tensors);
    });
}

} // namespace

DType dtypeOfNumpyCode(std::string_view code)
{
    const auto type = std::ranges::find(typeCodes, code, &TypeCode::first);
    return type != typeCodes.end() ? type->second : DType::Unknown;
}

Tensor fromNumpyOrder(Tensor stored, bool isBigEndian, bool isColumnMajor)
{
    const std::span bytes(stored.memory.get(), stored.byteCount());
    for (std::size_t at = 0, step = elementSize(stored.dtype); isBigEndian && at < bytes.size(); at += step) {
        std::ranges::reverse(bytes.subspan(at, step));
    }
    if (stored.dtype == DType::Bool) {
        std::ranges::replace_if(bytes, [](std::byte byte) { return byte != std::byte{0}; }, std::byte{1});
    }
    if (!isColumnMajor) {
        return stored;
    }
    Dims order(stored.rank());
    std::iota(order.rbegin(), order.rend(), 0);
    std::ranges::reverse(stored.dims);
    return transposed(stored, order);
}

Result<NamedTensors> readArrays(const Path& file)
{
    if (isFolder(file)) {
        return readFolderOfArrays(file);
    }
    const auto bytes = readWithinLimit(file);
    SHEARS_TRY(bytes);
    return readingOf(file,
                     [&] { return bytes->starts_with("PK") ? readNpz(*bytes) : NamedTensors{{"", readNpy(*bytes)}}; });
}

Result<std::optional<Tensor>> readRawBytes(const Path& file)
{
    const std::string extension = lowerCase(toUtf8(file.extension()));
    if ((extension != ".bin" && extension != ".raw") || isFolder(file)) {
        return std::nullopt;
    }
    const auto bytes = readWithinLimit(file);
    SHEARS_TRY(bytes);
    if (bytes->starts_with(npyMagic)) {
        return std::nullopt;
    }
    return readingOf(file, [&] {
        const Tensor tensor = roomFor({DType::UInt8, {std::ssize(*bytes)}});
        bytes->copy(reinterpret_cast<char*>(tensor.memory.get()), bytes->size());
        return std::optional(tensor);
    });
}

Result<std::string> encodeNpy(const Tensor& tensor)
{
    return unlessRefused([&] { return npyBytes(tensor); });
}

Result<std::string> encodeNpz(const NamedTensors& tensors)
{
    return unlessRefused([&] { return npzBytes(tensors); });
}

Result<std::string> encodeArraysFor(const Path& file, const NamedTensors& tensors)
{
    if (lowerCase(toUtf8(file.extension())) != ".npy" || tensors.empty()) {
        return encodeNpz(tensors);
    }
    if (tensors.size() > 1) {
        const auto names = collect(tensors, [](const auto& entry) { return quote(entry.first); });
        return fail("an .npy holds one array, and there are {}, {}; name an .npz", tensors.size(), listed(names));
    }
    const Tensor& only = tensors.begin()->second;
    if (std::ranges::any_of(only.lod, [](const Dims& offsets) { return offsets.size() > 2; })) {
        return fail("an .npy cannot tell where the sequences of {} begin; name an .npz", quote(tensors.begin()->first));
    }
    return encodeNpy(only);
}

} // namespace shears
