#include "core/program/type.h"

#include "core/base/text.h"

#include <fmt/ranges.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <mutex>
#include <ranges>
#include <set>

namespace shears {
namespace {

struct DTypeFacts {
    DType dtype;
    std::string_view name;
    std::size_t size;
};

/// In the order of the enumeration.
constexpr std::array<DTypeFacts, 27> dtypes{{
    {DType::Unknown, "", 0},
    {DType::Bool, "bool", 1},
    {DType::Int8, "int8", 1},
    {DType::Int16, "int16", 2},
    {DType::Int32, "int32", 4},
    {DType::Int64, "int64", 8},
    {DType::UInt8, "uint8", 1},
    {DType::UInt16, "uint16", 2},
    {DType::UInt32, "uint32", 4},
    {DType::UInt64, "uint64", 8},
    {DType::Float8E4M3, "float8_e4m3fn", 1},
    {DType::Float8E5M2, "float8_e5m2", 1},
    {DType::Float16, "float16", 2},
    {DType::BFloat16, "bfloat16", 2},
    {DType::Float32, "float32", 4},
    {DType::Float64, "float64", 8},
    {DType::Complex64, "complex64", 8},
    {DType::Complex128, "complex128", 16},
    {DType::String, "string", 0},
    {DType::Float8E4M3Fnuz, "float8_e4m3fnuz", 1},
    {DType::Float8E5M2Fnuz, "float8_e5m2fnuz", 1},
    {DType::Float8E8M0, "float8_e8m0fnu", 1},
    {DType::Float4E2M1, "float4_e2m1fn", 0},
    {DType::Int4, "int4", 0},
    {DType::UInt4, "uint4", 0},
    {DType::Int2, "int2", 0},
    {DType::UInt2, "uint2", 0},
}};

std::string kindText(const Type& type)
{
    static const std::map<TypeKind, const char*> names{{TypeKind::Array, phrase("array")},
                                                       {TypeKind::List, phrase("list")},
                                                       {TypeKind::SelectedRows, phrase("selected rows")},
                                                       {TypeKind::Vocabulary, phrase("vocabulary")}};
    if (names.contains(type.kind)) {
        return translated(names.at(type.kind));
    }
    return std::string(type.kind == TypeKind::Opaque ? type.label : "");
}

/// "batch" for "batch_size". Nothing for a symbol that an exporter made up, a formula, or a long word.
std::string_view briefSymbol(std::string_view symbol)
{
    constexpr std::size_t longest = 8;
    if (symbol.starts_with("unk__") || symbol.find("_dim_") != std::string_view::npos) {
        return {};
    }
    if (symbol.size() <= longest) {
        return symbol;
    }
    const std::string_view word = symbol.substr(0, symbol.find('_'));
    return word.size() <= longest && symbol.find_first_of("+-*/(") == std::string_view::npos ? word : "";
}

/// A shape only points to the text of its symbols, and a typed one belongs to no program.
std::string_view keptSymbol(std::string_view text)
{
    static std::mutex mutex;
    static std::set<std::string, std::less<>> symbols;
    const std::scoped_lock lock(mutex);
    return *symbols.emplace(text).first;
}

std::optional<Dimension> parseDimension(std::string_view text)
{
    static const RE2 name(R"([A-Za-z_\x{4e00}-\x{9fff}][\w.\x{4e00}-\x{9fff}]*)");
    if (text == "?" || text == "？" || lowerCase(text) == "none" || lowerCase(text) == "null") {
        return Dimension{};
    }
    if (RE2::FullMatch({text.data(), text.size()}, name)) {
        return Dimension{.symbol = keptSymbol(text)};
    }
    Dimension dimension;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), dimension.size);
    if (error != std::errc() || end != text.data() + text.size() || dimension.size < Dimension::unknown) {
        return std::nullopt;
    }
    return dimension;
}

} // namespace

std::string_view nameOf(DType dtype)
{
    return dtypes[static_cast<std::size_t>(dtype)].name;
}

DType dtypeNamed(std::string_view name)
{
    const auto found = std::ranges::find(dtypes, name, &DTypeFacts::name);
    return found == dtypes.end() ? DType::Unknown : found->dtype;
}

std::size_t elementSize(DType dtype)
{
    return dtypes[static_cast<std::size_t>(dtype)].size;
}

std::vector<DType> plainDTypes()
{
    return {DType::Float32, DType::Float64, DType::Float16, DType::BFloat16, DType::Int64,     DType::Int32,
            DType::Int16,   DType::Int8,    DType::UInt8,   DType::Bool,     DType::Complex64, DType::Complex128};
}

std::optional<Shape> parseShape(std::string_view text)
{
    static const RE2 brackets(R"(^[\s　]*(?:[\[(（【]\s*)?(.*?)(?:\s*[,，]?\s*[\])）】])?[\s　]*$)");
    static const RE2 separator(R"([\s　]*[,，、×*][\s　]*|[\s　]+(?:[xX][\s　]+)?)");
    // Between other separators, an x may be a letter of a name.
    static const RE2 joinedByX(R"((?:-?\d+|\?|None|[A-WYZ])(?:[xX](?:-?\d+|\?|None|[A-WYZ]))+)");
    static const RE2 letterX("[xX]");
    std::string plain;
    if (!RE2::FullMatch({text.data(), text.size()}, brackets, &plain)) {
        return std::nullopt;
    }
    RE2::GlobalReplace(&plain, RE2::FullMatch(plain, joinedByX) ? letterX : separator, ",");
    Shape shape;
    for (std::size_t start = 0; !plain.empty() && start <= plain.size();) {
        const std::size_t end = std::min(plain.find(',', start), plain.size());
        const auto dimension = parseDimension(std::string_view(plain).substr(start, end - start));
        if (!dimension) {
            return std::nullopt;
        }
        shape.push_back(*dimension);
        start = end + 1;
    }
    return shape;
}

std::string shapeArgument(const Shape& shape)
{
    const auto textOf = [](const Dimension& dimension) {
        // A file may name a size with a formula, which could not be read back.
        const bool isName = dimension.isNamed() && parseDimension(dimension.symbol) == dimension;
        return isName ? std::string(dimension.symbol) : std::to_string(dimension.size);
    };
    return fmt::to_string(fmt::join(shape | std::views::transform(textOf), ","));
}

std::string sizesArgument(const Shape& shape)
{
    return fmt::to_string(fmt::join(shape | std::views::transform(&Dimension::size), ","));
}

std::string shapeText(const std::optional<Shape>& shape)
{
    if (!shape) {
        return {};
    }
    std::string text;
    for (const Dimension& dimension : *shape) {
        text += text.empty() ? "" : "×";
        if (dimension.size >= 0) {
            text += std::to_string(dimension.size);
        } else {
            text += dimension.isNamed() ? printable(dimension.symbol) : "?";
        }
    }
    return text.empty() ? say("scalar") : text;
}

std::string briefText(const Type& type)
{
    if (type.kind != TypeKind::Tensor) {
        return kindText(type);
    }
    Shape shape = type.shape.value_or(Shape());
    for (Dimension& dimension : shape) {
        dimension.symbol = briefSymbol(dimension.symbol);
    }
    return type.shape ? shapeText(std::move(shape)) : "";
}

std::string fullText(const Type& type)
{
    std::string text;
    const auto append = [&text](std::string_view word) {
        text += text.empty() || word.empty() ? "" : " ";
        text += word;
    };
    append(nameOf(type.dtype));
    append(kindText(type));
    if (type.kind == TypeKind::Tensor || type.kind == TypeKind::SelectedRows) {
        append(shapeText(type.shape));
    }
    if (type.lodLevel > 0) {
        append(fmt::format("(LoD {})", type.lodLevel));
    }
    return text.empty() ? say("unknown type") : text;
}

double estimatedBytes(const Type& type, double unknownSize)
{
    auto bytes = static_cast<double>(elementSize(type.dtype));
    if (!type.shape) {
        return bytes * unknownSize;
    }
    for (const Dimension& dimension : *type.shape) {
        bytes *= dimension.size >= 0 ? static_cast<double>(dimension.size) : unknownSize;
    }
    return bytes;
}

} // namespace shears
