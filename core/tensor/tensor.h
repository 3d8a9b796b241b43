#pragma once

#include "core/tensor/dims.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <limits>
#include <memory>

namespace shears {

class BufferPool;

inline constexpr std::int64_t largestTensorBytes = 8'000'000'000;

/// Stands for an element that only a run would give, among integers that are otherwise known.
inline constexpr std::int64_t unknownInteger = std::numeric_limits<std::int64_t>::min();

/// Where each sequence begins and the last one ends, for each level.
using Lod = std::vector<Dims>;

template <typename T>
inline constexpr DType dtypeOf = std::is_same_v<T, float>          ? DType::Float32
                                 : std::is_same_v<T, double>       ? DType::Float64
                                 : std::is_same_v<T, std::int64_t> ? DType::Int64
                                 : std::is_same_v<T, std::int32_t> ? DType::Int32
                                 : std::is_same_v<T, bool>         ? DType::Bool
                                                                   : DType::Unknown;

bool isFloating(DType dtype);

/// Copies share their elements, which only the code that made the tensor may write. One without elements is an
/// outline: what is known of a tensor before it is computed.
struct Tensor {
    DType dtype = DType::Unknown;
    Dims dims;
    Lod lod;
    /// `dims` say N×C×H×W, but the elements lie in the order N, H, W, C, which convolutions are quickest in.
    bool isChannelsLast = false;
    std::shared_ptr<std::byte> memory;
    /// For a small outline, such as a shape that is computed: its elements, with NaN for those that are not known.
    std::vector<double> knownValues;

    /// The elements are left as they come.
    static Tensor allocate(DType dtype, Dims dims, BufferPool* pool = nullptr);
    static Tensor zeros(DType dtype, Dims dims);

    template <typename T>
    static Tensor of(Dims dims, const std::vector<T>& elements)
    {
        Tensor tensor = allocate(dtypeOf<T>, std::move(dims));
        require(tensor.count() == std::ssize(elements), "{} values do not fill the shape {}", elements.size(),
                dimsText(tensor.dims));
        std::ranges::copy(elements, tensor.data<T>());
        return tensor;
    }

    bool hasData() const { return memory != nullptr; }
    std::size_t rank() const { return dims.size(); }
    std::int64_t count() const { return product(dims); }
    std::size_t byteCount() const { return static_cast<std::size_t>(count()) * elementSize(dtype); }

    /// Refuses a tensor of another type.
    template <typename T>
    T* data() const
    {
        if (dtype != dtypeOf<T> || !memory) {
            refuse("a tensor is {} where Shears handles {}", nameOf(dtype), nameOf(dtypeOf<T>));
        }
        return reinterpret_cast<T*>(memory.get());
    }

    /// Gives the same elements, which must be in the usual order, under other sizes.
    Tensor reshaped(Dims newDims) const;

    /// These read elements of any type. An outline gives NaN or `unknownInteger` for what it does not know.
    std::vector<double> numbers() const;
    Dims integers() const;

    /// Gives a text such as "float32 1×3".
    std::string description() const;
};

/// Refuses offsets that do not ascend from 0 to the number of rows.
void checkLod(const Tensor& tensor);

/// What a variable holds.
struct Datum {
    enum class Kind : std::uint8_t { Unset, Tensor, List };

    Datum() = default;
    Datum(Tensor one) : kind(Kind::Tensor), tensor(std::move(one)) {}
    Datum(std::vector<Tensor> many) : kind(Kind::List), items(std::move(many)) {}

    /// Returns the one tensor, or the items.
    std::span<const Tensor> tensors() const { return kind == Kind::Tensor ? std::span(&tensor, 1) : std::span(items); }
    std::span<Tensor> tensors() { return kind == Kind::Tensor ? std::span(&tensor, 1) : std::span(items); }

    Kind kind = Kind::Unset;
    Tensor tensor;
    /// These are the tensors of an array or a list.
    std::vector<Tensor> items;
    /// This says why it is unset, if an op before it could not be computed.
    std::shared_ptr<const std::string> failure;
};

} // namespace shears

template <>
struct fmt::formatter<shears::Tensor> {
    static constexpr auto parse(format_parse_context& context) { return context.begin(); }

    static auto format(const shears::Tensor& tensor, format_context& context)
    {
        // With only fmt/core.h, Clang could not link format_to against a fmt 9 that GCC has built.
        const std::string text = tensor.description();
        return std::copy(text.begin(), text.end(), context.out());
    }
};
