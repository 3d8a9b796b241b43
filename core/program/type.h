#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace shears {

enum class DType : std::uint8_t {
    Unknown,
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    Float8E4M3,
    Float8E5M2,
    Float16,
    BFloat16,
    Float32,
    Float64,
    Complex64,
    Complex128,
    String,
    Float8E4M3Fnuz,
    Float8E5M2Fnuz,
    Float8E8M0,
    Float4E2M1,
    Int4,
    UInt4,
    Int2,
    UInt2,
};

/// As numpy spells it; empty for `Unknown`.
std::string_view nameOf(DType dtype);
DType dtypeNamed(std::string_view name);
/// 0 where elements have no fixed size, or take less than a byte.
std::size_t elementSize(DType dtype);
inline bool isIndex(DType dtype)
{
    return dtype == DType::Int32 || dtype == DType::Int64;
}
/// Every type that a feed can be given.
std::vector<DType> plainDTypes();

struct Dimension {
    static constexpr std::int64_t unknown = -1;
    /// Starts the symbols by which inference tells apart sizes that the file does not name.
    static constexpr char madeUp = '\x01';

    std::int64_t size = unknown;
    std::string_view symbol;

    bool isNamed() const { return !symbol.empty() && !symbol.starts_with(madeUp); }
    bool operator==(const Dimension&) const = default;
};

using Shape = std::vector<Dimension>;

/// Reads a shape as people type it: "1,3,-1,-1", "1x3x640x640", "(None, 3)" or "[1 3 640 640]". A name, as in
/// "N,3,32,W", is an open size. Empty text is rank 0.
std::optional<Shape> parseShape(std::string_view text);

/// "1,3,-1,W".
std::string shapeArgument(const Shape& shape);

/// "1,3,-1,-1", whatever the open sizes are called.
std::string sizesArgument(const Shape& shape);

enum class TypeKind : std::uint8_t { Tensor, Array, List, SelectedRows, Vocabulary, Opaque };

struct Type {
    TypeKind kind = TypeKind::Tensor;
    DType dtype = DType::Unknown;
    int lodLevel = 0;
    /// Absent where even the rank is unknown.
    std::optional<Shape> shape;
    /// What an opaque type is, such as "step scopes".
    std::string_view label;

    bool operator==(const Type&) const = default;
};

/// "?×3×48×192", "scalar", or empty if the rank is unknown.
std::string shapeText(const std::optional<Shape>& shape);
/// The shape of a tensor, or what else the type is.
std::string briefText(const Type& type);
/// "float32 ?×3×48×192".
std::string fullText(const Type& type);

/// The size in bytes, with `unknownSize` put in for each unknown dimension.
double estimatedBytes(const Type& type, double unknownSize);

} // namespace shears
