#include "core/engines/native/kernels.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

namespace shears::engines {
namespace {

Dims indicesOf(const Work& work)
{
    require(!isFloating(work.in("index").dtype), "its indices are {}", work.in("index"));
    return work.in("index").integers();
}

/// A negative index counts from the end.
std::int64_t positionIn(std::int64_t index, std::int64_t size)
{
    require(index >= -size && index < size, "the index {} is outside an axis of size {}", index, size);
    return index < 0 ? index + size : index;
}

void giveElements(Work& work, const Dims& positions, const Dims& dims)
{
    work.give(taken(work.in().reshaped({work.in().count()}), 0, positions).reshaped(dims));
}

void gather(Work& work)
{
    const Tensor& x = work.in();
    const std::size_t axis = axisIn(work.integer("axis"), x.rank());
    Dims positions = indicesOf(work);
    for (std::int64_t& position : positions) {
        position = positionIn(position, x.dims[axis]);
    }
    work.give(taken(x, axis, positions).reshaped(work.outline().dims));
}

/// Returns `x` as a matrix with a row for each position of the axes that an index names, and the row of each index.
std::pair<Tensor, Dims> rowsOfPoints(const Work& work)
{
    const Tensor& x = work.in();
    const Tensor& index = work.in("index");
    require(index.rank() > 0, "its index is a scalar");
    const auto depth = static_cast<std::size_t>(index.dims.back());
    const Tensor matrix = x.reshaped({product(x.dims, 0, depth), product(x.dims, depth, x.rank())});
    const Dims indices = indicesOf(work);
    Dims rows(static_cast<std::size_t>(product(index.dims, 0, index.rank() - 1)), 0);
    for (std::size_t i = 0; i < indices.size(); ++i) {
        rows[i / depth] = rows[i / depth] * x.dims[i % depth] + positionIn(indices[i], x.dims[i % depth]);
    }
    return {matrix, rows};
}

void gatherNd(Work& work)
{
    const auto [matrix, rows] = rowsOfPoints(work);
    work.give(taken(matrix, 0, rows).reshaped(work.outline().dims));
}

void takeAlongAxis(Work& work)
{
    const Tensor& x = work.in();
    const Dims& dims = work.outline().dims;
    const std::size_t along = axisIn(work.integer("axis"), x.rank());
    const Dims strides = stridesOf(x.dims);
    Dims positions = indicesOf(work);
    for (std::int64_t i = 0; std::int64_t& position : positions) {
        const std::int64_t index = std::exchange(position, 0);
        std::int64_t rest = i++;
        for (std::size_t axis = dims.size(); axis-- > 0; rest /= dims[axis]) {
            position += positionIn(axis == along ? index : rest % dims[axis], x.dims[axis]) * strides[axis];
        }
    }
    giveElements(work, positions, dims);
}

Dims truePositions(const Tensor& tensor)
{
    const Tensor truths = converted(tensor, DType::Bool);
    const bool* isTrue = truths.data<bool>();
    Dims positions;
    for (std::int64_t i = 0, count = truths.count(); i < count; ++i) {
        if (isTrue[i]) {
            positions.push_back(i);
        }
    }
    return positions;
}

void selectMasked(Work& work)
{
    const Dims positions = truePositions(broadcastTo(work.in("mask"), work.in().dims));
    giveElements(work, positions, {std::ssize(positions)});
}

void nonzero(Work& work)
{
    const Dims& dims = work.in().dims;
    const Dims positions = truePositions(work.in());
    const Dims strides = stridesOf(dims);
    Dims coordinates;
    for (const std::int64_t position : positions) {
        for (std::size_t axis = 0; axis < dims.size(); ++axis) {
            coordinates.push_back(position / strides[axis] % dims[axis]);
        }
    }
    work.give(Tensor::of({std::ssize(positions), std::ssize(dims)}, coordinates));
}

enum class Update : std::uint8_t { Replaces, ReplacesWithSum, Adds };

void updateRows(Work& work, const Tensor& matrix, Dims rows, Update kind)
{
    const Tensor out = copied(matrix);
    const Tensor& updates = work.in("updates");
    const std::int64_t width = product(out.dims, 1, out.rank());
    require(updates.count() == std::ssize(rows) * width, "its updates {} do not fit {}", updates, work.in());
    withNumberType(out.dtype, [&]<typename T>(T) {
        for (std::int64_t& row : rows) {
            row = positionIn(row, out.dims.front());
            std::fill_n(out.data<T>() + row * width, kind == Update::Adds ? 0 : width, T());
        }
        const T* update = updates.data<T>();
        for (const std::int64_t row : rows) {
            for (T& element : std::span(out.data<T>() + row * width, static_cast<std::size_t>(width))) {
                element = kind == Update::Replaces ? *update++ : element + *update++;
            }
        }
    });
    work.give(out.reshaped(work.outline().dims));
}

void scatter(Work& work)
{
    updateRows(work, work.in(), indicesOf(work), work.flag("overwrite") ? Update::Replaces : Update::ReplacesWithSum);
}

void addAtPoints(Work& work)
{
    const auto [matrix, rows] = rowsOfPoints(work);
    updateRows(work, matrix, rows, Update::Adds);
}

} // namespace

void addIndexing(Kernels& kernels)
{
    kernels.add({"gather", "index_select"}, gather);
    kernels.add({"gather_nd"}, gatherNd);
    kernels.add({"take_along_axis", "index_sample"}, takeAlongAxis);
    kernels.add({"masked_select"}, selectMasked);
    kernels.add({"where_index"}, nonzero);
    kernels.add({"scatter"}, scatter);
    kernels.add({"scatter_nd_add"}, addAtPoints);
}

} // namespace shears::engines
