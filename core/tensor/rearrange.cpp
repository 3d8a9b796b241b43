#include "core/tensor/rearrange.h"

#include <cstring>

namespace shears {
namespace {

/// The last two axes of a box.
struct Plane {
    std::int64_t rows;
    std::int64_t columns;
    std::int64_t fromRow;
    std::int64_t fromColumn;
    std::int64_t toRow;
    std::int64_t toColumn;
};

template <std::int64_t size>
void copyPlane(const Plane& given, const std::byte* from, std::byte* to)
{
    Plane plane = given;
    if (plane.fromColumn == 1 && plane.toColumn == 1) {
        for (std::int64_t row = 0; row < plane.rows; ++row) {
            std::memcpy(to + row * plane.toRow * size, from + row * plane.fromRow * size,
                        static_cast<std::size_t>(plane.columns * size));
        }
        return;
    }
    // The three channels of a picture would make a poor inner loop.
    if (plane.columns < 8 && plane.columns < plane.rows) {
        plane = {given.columns, given.rows, given.fromColumn, given.fromRow, given.toColumn, given.toRow};
    }
    // Strips keep a transposition within the cache.
    constexpr std::int64_t strip = 32;
    for (std::int64_t first = 0; first < plane.columns; first += strip) {
        const std::int64_t last = std::min(first + strip, plane.columns);
        for (std::int64_t row = 0; row < plane.rows; ++row) {
            for (std::int64_t column = first; column < last; ++column) {
                std::memcpy(to + (row * plane.toRow + column * plane.toColumn) * size,
                            from + (row * plane.fromRow + column * plane.fromColumn) * size, size);
            }
        }
    }
}

auto planeCopier(DType dtype)
{
    switch (elementSize(dtype)) {
    case 1:
        return copyPlane<1>;
    case 2:
        return copyPlane<2>;
    case 4:
        return copyPlane<4>;
    case 8:
        return copyPlane<8>;
    default:
        refuse("Shears does not compute with {}", nameOf(dtype));
    }
}

} // namespace

Dims withoutOnes(Dims dims)
{
    std::erase(dims, 1);
    return dims;
}

void mergeAxes(Dims& box, std::initializer_list<Dims*> strides)
{
    std::size_t kept = 0;
    for (std::size_t axis = 0; axis < box.size(); ++axis) {
        if (box[axis] == 1) {
            continue;
        }
        const auto continues = [&](const Dims* steps) { return (*steps)[kept - 1] == (*steps)[axis] * box[axis]; };
        if (kept > 0 && std::ranges::all_of(strides, continues)) {
            box[kept - 1] *= box[axis];
        } else {
            box[kept++] = box[axis];
        }
        for (Dims* steps : strides) {
            (*steps)[kept - 1] = (*steps)[axis];
        }
    }
    // Two axes at least spare the callers their special cases.
    box.resize(kept);
    box = padded(box, 2);
    for (Dims* steps : strides) {
        steps->resize(kept);
        *steps = padded(*steps, 2);
    }
}

void copyBox(const Dims& box, const Tensor& from, const Strided& source, Tensor& to, const Strided& destination)
{
    require(from.dtype == to.dtype, "the types of {} and {} differ", from, to);
    if (product(box) == 0) {
        return;
    }
    Dims sizes = box;
    Dims reading = source.strides;
    Dims writing = destination.strides;
    mergeAxes(sizes, {&reading, &writing});
    const std::size_t row = sizes.size() - 2;
    const Plane plane{sizes[row], sizes.back(), reading[row], reading.back(), writing[row], writing.back()};
    const auto copy = planeCopier(from.dtype);
    const auto size = static_cast<std::int64_t>(elementSize(from.dtype));
    for (std::int64_t index = 0, count = product(sizes, 0, row); index < count; ++index) {
        std::int64_t read = source.offset;
        std::int64_t written = destination.offset;
        std::int64_t rest = index;
        for (std::size_t axis = row; axis-- > 0; rest /= sizes[axis]) {
            read += rest % sizes[axis] * reading[axis];
            written += rest % sizes[axis] * writing[axis];
        }
        copy(plane, from.memory.get() + read * size, to.memory.get() + written * size);
    }
}

Tensor takeBox(const Dims& box, const Tensor& from, const Strided& source, BufferPool* pool)
{
    Tensor result = Tensor::allocate(from.dtype, box, pool);
    copyBox(box, from, source, result, {stridesOf(box)});
    return result;
}

Tensor copied(const Tensor& tensor)
{
    return takeBox(tensor.dims, tensor, {stridesOf(tensor.dims)});
}

Tensor transposed(const Tensor& tensor, const Dims& order, BufferPool* pool)
{
    const Dims strides = stridesOf(tensor.dims);
    Dims box;
    Strided source;
    bool movesNothing = true;
    std::size_t previous = 0;
    for (const std::int64_t entry : order) {
        const std::size_t axis = axisIn(entry, tensor.rank());
        box.push_back(tensor.dims[axis]);
        source.strides.push_back(strides[axis]);
        if (box.back() != 1) {
            movesNothing = movesNothing && axis >= previous;
            previous = axis;
        }
    }
    return movesNothing ? tensor.reshaped(box) : takeBox(box, tensor, source, pool);
}

Tensor broadcastTo(const Tensor& tensor, const Dims& dims)
{
    const Dims strides = broadcastStrides(tensor.dims, dims);
    return tensor.count() == product(dims) ? tensor.reshaped(dims) : takeBox(dims, tensor, {strides});
}

Tensor narrowed(const Tensor& tensor, std::size_t axis, std::int64_t first, std::int64_t count)
{
    require(axis < tensor.rank() && first >= 0 && count >= 0 && count <= tensor.dims[axis] - first,
            "{} has no {} positions from {} on along axis {}", tensor, count, first, axis);
    Dims box = tensor.dims;
    box[axis] = count;
    const Dims strides = stridesOf(tensor.dims);
    return takeBox(box, tensor, {strides, first * strides[axis]});
}

Tensor taken(const Tensor& tensor, std::size_t axis, const Dims& positions)
{
    require(axis < tensor.rank(), "{} has no axis {}", tensor, axis);
    const AroundAxis around(tensor.dims, axis);
    for (const std::int64_t position : positions) {
        require(position >= 0 && position < around.size, "the index {} is outside axis {} of {}", position, axis,
                tensor);
    }
    Dims dims = tensor.dims;
    dims[axis] = std::ssize(positions);
    Tensor result = Tensor::allocate(tensor.dtype, dims);
    const std::size_t bytes = static_cast<std::size_t>(around.inner) * elementSize(tensor.dtype);
    std::byte* to = result.memory.get();
    for (std::int64_t outer = 0; outer < around.outer && result.count() > 0; ++outer) {
        for (const std::int64_t position : positions) {
            std::memcpy(to, tensor.memory.get() + static_cast<std::size_t>(outer * around.size + position) * bytes,
                        bytes);
            to += bytes;
        }
    }
    return result;
}

Tensor joined(std::span<const Tensor> parts, std::size_t axis, BufferPool* pool)
{
    require(!parts.empty() && axis < parts.front().rank(), "there is nothing to join along axis {}", axis);
    Dims dims = parts.front().dims;
    dims[axis] = 0;
    for (const Tensor& part : parts) {
        for (std::size_t i = 0; i < dims.size(); ++i) {
            require(part.rank() == dims.size() && (i == axis || part.dims[i] == dims[i]),
                    "{} and {} cannot be joined along axis {}", parts.front(), part, axis);
        }
        dims[axis] += part.dims[axis];
    }
    Tensor result = Tensor::allocate(parts.front().dtype, dims, pool);
    Strided destination{stridesOf(dims)};
    for (const Tensor& part : parts) {
        copyBox(part.dims, part, {stridesOf(part.dims)}, result, destination);
        destination.offset += part.dims[axis] * destination.strides[axis];
    }
    return result;
}

Tensor asNhwc(const Tensor& tensor, BufferPool* pool)
{
    require(tensor.rank() == 4, "{} is not an image", tensor);
    const Dims& dims = tensor.dims;
    return tensor.isChannelsLast ? tensor.reshaped({dims[0], dims[2], dims[3], dims[1]})
                                 : transposed(tensor, {0, 2, 3, 1}, pool);
}

Tensor fromNhwc(const Tensor& tensor)
{
    require(tensor.rank() == 4, "{} is not an image", tensor);
    Tensor image = tensor.reshaped({tensor.dims[0], tensor.dims[3], tensor.dims[1], tensor.dims[2]});
    image.isChannelsLast = true;
    return image;
}

Tensor inUsualOrder(const Tensor& tensor, BufferPool* pool)
{
    if (!tensor.isChannelsLast) {
        return tensor;
    }
    Tensor result = transposed(asNhwc(tensor), {0, 3, 1, 2}, pool);
    result.lod = tensor.lod;
    return result;
}

Tensor inChannelsLast(const Tensor& tensor, BufferPool* pool)
{
    return tensor.isChannelsLast ? tensor : fromNhwc(asNhwc(tensor, pool));
}

} // namespace shears
