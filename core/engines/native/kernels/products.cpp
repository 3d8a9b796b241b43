#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/tensor/rearrange.h"

#include <cstring>

namespace shears::engines {
namespace {

void multiplyMatrices(Work& work)
{
    work.expectDefault("head_number");
    const Tensor& x = work.in();
    const Tensor& y = work.in("y");
    const bool transposesX = work.flag("transpose_x") && x.rank() > 1;
    const bool transposesY = work.flag("transpose_y") && y.rank() > 1;
    Dims xDims = padded(x.dims, 2);
    Dims yDims = y.rank() == 1 ? Dims{y.count(), 1} : y.dims;
    if (yDims.size() == 2 && !transposesX) {
        xDims = {product(xDims, 0, xDims.size() - 1), xDims.back()};
    }
    xDims = padded(xDims, yDims.size());
    yDims = padded(yDims, xDims.size());
    const std::size_t rank = xDims.size();
    Dims dims = broadcast({xDims.begin(), xDims.end() - 2}, {yDims.begin(), yDims.end() - 2});
    dims.insert(dims.end(), {xDims[rank - (transposesX ? 1 : 2)], yDims[rank - (transposesY ? 2 : 1)]});
    Tensor out = work.output().reshaped(dims);
    dnn::multiply(work.cache(), {x.reshaped(xDims), transposesX}, {y.reshaped(yDims), transposesY},
                  work.isWeight("y") && rank == 2, work.real("alpha"), out);
}

void multiplyFlattened(Work& work)
{
    work.expectDefault("padding_weights");
    const Tensor& x = work.in();
    const Tensor& y = work.in("y");
    const auto asMatrix = [&](const Tensor& tensor, std::string_view attribute) {
        const auto axis = static_cast<std::size_t>(work.integer(attribute));
        return tensor.reshaped({product(tensor.dims, 0, axis), product(tensor.dims, axis, tensor.rank())});
    };
    const dnn::Matrices left{asMatrix(x, "x_num_col_dims")};
    const dnn::Matrices right{asMatrix(y, "y_num_col_dims")};
    const std::int64_t columns = right.tensor.dims[1];
    Tensor out = work.output().reshaped({left.tensor.dims[0], columns});
    dnn::multiply(work.cache(), left, right, work.isWeight("y"), 1, out);

    const bool rectifies = work.oneOf("activation_type", {"", "relu"}) == "relu";
    const float* bias = work.has("bias") ? floatsOf(work, "bias", columns) : nullptr;
    float* results = out.data<float>();
    for (std::int64_t i = 0, count = bias != nullptr || rectifies ? out.count() : 0; i < count; ++i) {
        const float sum = results[i] + (bias != nullptr ? bias[i % columns] : 0);
        results[i] = rectifies ? std::max(sum, 0.0F) : sum;
    }
}

void lookUpRows(Work& work)
{
    const Tensor& table = work.in("table");
    require(!isFloating(work.in("ids").dtype), "its ids are {}", work.in("ids"));
    const std::int64_t padding = work.integer("padding_idx");
    const Dims ids = work.in("ids").integers();
    const Tensor rows = taken(table, 0, ids);
    const std::size_t bytes = static_cast<std::size_t>(table.dims[1]) * elementSize(table.dtype);
    for (std::size_t i = 0; i < ids.size(); ++i) {
        if (ids[i] == padding) {
            std::memset(rows.memory.get() + i * bytes, 0, bytes);
        }
    }
    work.give(rows.reshaped(work.outline().dims));
}

} // namespace

void addProducts(Kernels& kernels)
{
    kernels.add({"matmul_v2", "matmul", "bmm"}, multiplyMatrices);
    kernels.add({"mul", "fc"}, multiplyFlattened);
    kernels.add({"lookup_table_v2", "lookup_table"}, lookUpRows);
}

} // namespace shears::engines
