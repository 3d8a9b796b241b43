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

/// Returns for each element of the index the element of `x` that it points at.
Dims positionsAlongAxis(const Work& work)
{
    const Tensor& x = work.in();
    const Dims& dims = work.in("index").dims;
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
    return positions;
}

void takeAlongAxis(Work& work)
{
    giveElements(work, positionsAlongAxis(work), work.outline().dims);
}

/// Returns the tensor in a type that arithmetic is done in.
Tensor asNumbers(const Tensor& tensor)
{
    return elementSize(tensor.dtype) < sizeof(std::int32_t) ? converted(tensor, DType::Int32) : tensor;
}

template <typename T>
T merged(std::string_view reduction, T old, T value)
{
    if (reduction == "amax" || reduction == "amin") {
        return reduction == "amax" ? std::max(old, value) : std::min(old, value);
    }
    // Integers wrap round, as Paddle's do, rather than overflow.
    using Wide = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
    const auto a = static_cast<Wide>(old);
    const auto b = static_cast<Wide>(value);
    return static_cast<T>(reduction.starts_with("mul") ? a * b : a + b);
}

void putAlongAxis(Work& work)
{
    const std::string_view reduction =
        work.oneOf("reduce", {"assign", "add", "mul", "multiply", "mean", "amax", "amin"});
    require(reduction != "mean" || isFloating(work.in().dtype),
            "it takes a mean of integers, which the versions round differently");
    const Dims positions = positionsAlongAxis(work);
    const Tensor out = copied(asNumbers(work.in()));
    const Tensor values = asNumbers(work.in("value"));
    std::vector<int> counts(static_cast<std::size_t>(out.count()), work.flag("include_self") ? 1 : 0);
    withNumberType(out.dtype, [&]<typename T>(T) {
        T* elements = out.data<T>();
        for (const T* value = values.data<T>(); const std::int64_t at : positions) {
            const bool replaces = counts[static_cast<std::size_t>(at)]++ == 0 || reduction == "assign";
            elements[at] = replaces ? *value : merged(reduction, elements[at], *value);
            ++value;
        }
        for (std::size_t at = 0; reduction == "mean" && at < counts.size(); ++at) {
            elements[at] /= static_cast<T>(std::max(counts[at], 1));
        }
    });
    work.give(converted(out, work.in().dtype));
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

void updateRows(Work& work, const Tensor& matrix, Dims rows, const Tensor& given, Update kind)
{
    const Tensor out = copied(asNumbers(matrix));
    const Tensor updates = asNumbers(given);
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
    work.give(converted(out, matrix.dtype).reshaped(work.outline().dims));
}

void scatter(Work& work)
{
    updateRows(work, work.in(), indicesOf(work), work.in("updates"),
               work.flag("overwrite") ? Update::Replaces : Update::ReplacesWithSum);
}

void addAtPoints(Work& work)
{
    const auto [matrix, rows] = rowsOfPoints(work);
    updateRows(work, matrix, rows, work.in("updates"), Update::Adds);
}

/// Returns the positions along each of the first axes of `x`. A mask stands for those of its true elements.
std::vector<Tensor> coordinatesOf(const Work& work)
{
    std::vector<Tensor> all;
    for (const Tensor& index : work.list("indices")) {
        require(!isFloating(index.dtype), "its indices are {}", index);
        if (index.dtype != DType::Bool) {
            all.push_back(index);
            continue;
        }
        require(index.rank() > 0, "its index is a scalar");
        const Dims positions = truePositions(index);
        const Dims strides = stridesOf(index.dims);
        for (std::size_t axis = 0; axis < index.rank(); ++axis) {
            const auto along = [&](std::int64_t position) { return position / strides[axis] % index.dims[axis]; };
            all.push_back(Tensor::of({std::ssize(positions)}, collect(positions, along)));
        }
    }
    return all;
}

void putAtIndices(Work& work)
{
    const Tensor& x = work.in();
    const std::vector<Tensor> coordinates = coordinatesOf(work);
    const std::size_t depth = coordinates.size();
    require(depth > 0 && depth <= x.rank(), "its indices do not fit {}", x);
    Dims dims;
    for (const Tensor& along : coordinates) {
        dims = broadcast(dims, along.dims);
    }
    Dims rows;
    for (std::size_t axis = 0; axis < depth; ++axis) {
        const Dims indices = broadcastTo(coordinates[axis], dims).integers();
        rows.resize(indices.size(), 0);
        for (std::size_t i = 0; i < rows.size(); ++i) {
            rows[i] = rows[i] * x.dims[axis] + positionIn(indices[i], x.dims[axis]);
        }
    }
    dims.insert(dims.end(), x.dims.begin() + static_cast<long>(depth), x.dims.end());
    const Tensor& value = work.in("value");
    updateRows(work, x.reshaped({product(x.dims, 0, depth), product(x.dims, depth, x.rank())}), rows,
               broadcastTo(value.count() == 1 ? value.reshaped({}) : value, dims),
               work.flag("accumulate") ? Update::Adds : Update::Replaces);
}

} // namespace

void addIndexing(Kernels& kernels)
{
    kernels.add({"gather", "index_select"}, gather);
    kernels.add({"gather_nd"}, gatherNd);
    kernels.add({"take_along_axis", "index_sample"}, takeAlongAxis);
    kernels.add({"put_along_axis"}, putAlongAxis);
    kernels.add({"index_put"}, putAtIndices);
    kernels.add({"masked_select"}, selectMasked);
    kernels.add({"where_index"}, nonzero);
    kernels.add({"scatter"}, scatter);
    kernels.add({"scatter_nd_add"}, addAtPoints);
}

} // namespace shears::engines
