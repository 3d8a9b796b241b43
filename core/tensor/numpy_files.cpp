#include "core/tensor/numpy_files.h"

#include "core/base/text.h"
#include "core/program/limits.h"
#include "core/tensor/convert.h"
#include "core/tensor/memory_limit.h"
#include "core/tensor/rearrange.h"

#include <re2/re2.h>
#include <zip.h>

#include <array>
#include <list>
#include <numeric>

namespace shears {
namespace {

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

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;
using ArchiveSource = std::unique_ptr<zip_source_t, decltype(&zip_source_free)>;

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

Tensor readMember(zip_t* archive, zip_uint64_t index, std::uint64_t size)
{
    const std::unique_ptr<zip_file_t, decltype(&zip_fclose)> member(zip_fopen_index(archive, index, 0), zip_fclose);
    require(member != nullptr, "cannot be unpacked");
    const auto read = [&](void* into, std::size_t count) {
        return zip_fread(member.get(), into, count) == static_cast<zip_int64_t>(count);
    };
    Tensor tensor = readNpy(read, size);
    // The checksum is compared only by a read that reaches the end.
    char beyond = 0;
    require(zip_fread(member.get(), &beyond, 1) == 0, "is damaged");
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
void checkUnpackedSize(zip_t* archive)
{
    constexpr zip_int64_t mostArrays = 1'000'000;
    require(zip_get_num_entries(archive, 0) <= mostArrays, "has more than {} entries, which is the limit",
            withThousands(mostArrays));
    std::uint64_t room = tensorMemoryLimit();
    zip_stat_t entry;
    for (zip_uint64_t index = 0; zip_stat_index(archive, index, 0, &entry) == 0; ++index) {
        // Other methods pack so tightly that a tiny file could take minutes.
        require(entry.comp_method == ZIP_CM_STORE || entry.comp_method == ZIP_CM_DEFLATE,
                "is not packed as numpy does it; save it with numpy.savez or numpy.savez_compressed");
        require(entry.size <= room, "unpacks to more than {}, the limit that SHEARS_MEMORY_GB sets",
                byteSize(tensorMemoryLimit()));
        room -= entry.size;
    }
}

/// The archive is read from memory, because libzip opens paths differently on each system.
NamedTensors readNpz(const std::string& bytes)
{
    ArchiveSource source(zip_source_buffer_create(bytes.data(), bytes.size(), 0, nullptr), zip_source_free);
    const Archive archive(zip_open_from_source(source.get(), ZIP_RDONLY, nullptr), zip_discard);
    require(archive != nullptr, "is cut short or damaged");
    std::ignore = source.release(); // The archive owns it now.
    checkUnpackedSize(archive.get());
    NamedTensors tensors;
    zip_stat_t entry;
    for (zip_uint64_t index = 0; zip_stat_index(archive.get(), index, 0, &entry) == 0; ++index) {
        std::string_view name = entry.name;
        name.remove_suffix(name.ends_with(".npy") ? 4 : 0);
        const auto tensor = unlessRefused([&] { return readMember(archive.get(), index, entry.size); });
        if (!tensor) {
            refuse("has an entry {} that {}", quote(name), tensor.error().message);
        }
        tensors.emplace(name, *tensor);
    }
    attachLods(tensors);
    return tensors;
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
    const ArchiveSource source(zip_source_buffer_create(nullptr, 0, 0, nullptr), zip_source_free);
    zip_source_keep(source.get());
    Archive archive(zip_open_from_source(source.get(), ZIP_TRUNCATE, nullptr), zip_discard);
    std::list<std::string> members;
    const auto add = [&](const std::string& name, const Tensor& tensor) {
        const std::string& bytes = members.emplace_back(npyBytes(tensor));
        const zip_int64_t index =
            zip_file_add(archive.get(), (printable(name) + ".npy").c_str(),
                         zip_source_buffer(archive.get(), bytes.data(), bytes.size(), 0), ZIP_FL_ENC_UTF_8);
        require(index >= 0, "{} cannot be the name of an array", quote(name));
        zip_set_file_compression(archive.get(), static_cast<zip_uint64_t>(index), ZIP_CM_STORE, 0);
    };
    for (const auto& [name, tensor] : tensors) {
        add(name, tensor);
        for (std::size_t level = 0; level < tensor.lod.size(); ++level) {
            add(lodName(name, level), Tensor::of({std::ssize(tensor.lod[level])}, tensor.lod[level]));
        }
    }
    require(!members.empty(), "there is no tensor to write");
    require(zip_close(archive.get()) == 0, "there is not enough memory");
    std::ignore = archive.release(); // Closing has freed it.
    zip_stat_t whole;
    require(zip_source_stat(source.get(), &whole) == 0 && zip_source_open(source.get()) == 0, "packing failed");
    std::string bytes(whole.size, '\0');
    zip_source_read(source.get(), bytes.data(), bytes.size());
    zip_source_close(source.get());
    return bytes;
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
    const auto bytes = readWithinLimit(file);
    SHEARS_TRY(bytes);
    std::size_t at = 0;
    const auto read = [&](void* into, std::size_t count) {
        const std::size_t copied = bytes->copy(static_cast<char*>(into), count, at);
        at += copied;
        return copied == count;
    };
    const auto tensors = unlessRefused(
        [&] { return bytes->starts_with("PK") ? readNpz(*bytes) : NamedTensors{{"", readNpy(read, bytes->size())}}; });
    if (!tensors) {
        return fail("{} {}.", quotePath(file), tensors.error().message);
    }
    return tensors;
}

Result<std::string> encodeNpy(const Tensor& tensor)
{
    return unlessRefused([&] { return npyBytes(tensor); });
}

Result<std::string> encodeNpz(const NamedTensors& tensors)
{
    return unlessRefused([&] { return npzBytes(tensors); });
}

} // namespace shears
