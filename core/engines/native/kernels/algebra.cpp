#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/ops/contraction.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <Eigen/LU>

namespace shears::engines {
namespace {

using Labels = std::vector<std::size_t>;

/// Copies an operand into three axes, each made of a group of labels. A label that it has twice takes a diagonal, and
/// one that it lacks repeats it.
Tensor grouped(const Contraction& contraction, const Tensor& tensor, const Labels& own,
               const std::array<Labels, 3>& groups)
{
    const Dims strides = stridesOf(tensor.dims);
    Dims box;
    Strided source;
    for (const std::size_t label : groups | std::views::join) {
        box.push_back(contraction.sizes[label]);
        std::int64_t& stride = source.strides.emplace_back(0);
        for (std::size_t axis = 0; axis < own.size(); ++axis) {
            stride += own[axis] == label && tensor.dims[axis] != 1 ? strides[axis] : 0;
        }
    }
    return takeBox(box, tensor, source).reshaped(collect(groups, [&](const Labels& group) {
        return product(contraction.sizesOf(group));
    }));
}

void einsum(Work& work)
{
    Contraction contraction = contractionOf(work);
    std::vector<Tensor> operands = work.list();
    // One operand alone is multiplied by 1.
    operands.resize(2, Tensor::of<float>({}, {1}));
    contraction.operands.resize(2);
    Labels batch;
    Labels rows;
    Labels columns;
    Labels depth;
    for (std::size_t label = 0; label < contraction.sizes.size(); ++label) {
        const auto isIn = [label](const Labels& labels) { return std::ranges::count(labels, label) > 0; };
        Labels& kept = !isIn(contraction.operands[1]) ? rows : isIn(contraction.operands[0]) ? batch : columns;
        (isIn(contraction.result) ? kept : depth).push_back(label);
    }
    const Tensor x = grouped(contraction, operands[0], contraction.operands[0], {batch, rows, depth});
    const Tensor y = grouped(contraction, operands[1], contraction.operands[1], {batch, depth, columns});
    Tensor out = Tensor::allocate(DType::Float32, {x.dims[0], x.dims[1], y.dims[2]}, work.pool());
    dnn::multiply(work.cache(), {x}, {y}, false, 1, out);

    Labels made = batch;
    made.insert(made.end(), rows.begin(), rows.end());
    made.insert(made.end(), columns.begin(), columns.end());
    const auto placeOf = [&made](std::size_t label) -> std::int64_t {
        return std::ranges::find(made, label) - made.begin();
    };
    work.give(transposed(out.reshaped(contraction.sizesOf(made)), collect(contraction.result, placeOf), work.pool()));
}

void invert(Work& work)
{
    require(isFloating(work.in().dtype), "its input is {}, which Shears does not handle", work.in());
    const Tensor out = copied(converted(work.in(), DType::Float64));
    const std::int64_t side = out.dims.back();
    for (std::int64_t at = 0, count = out.count(); at < count; at += side * side) {
        // The inverse of a transposed matrix is transposed too, so the order of the elements does not matter.
        Eigen::Map<Eigen::MatrixXd> matrix(out.data<double>() + at, side, side);
        const Eigen::PartialPivLU<Eigen::MatrixXd> factors(matrix);
        require(!(factors.matrixLU().diagonal().array() == 0).any(), "one of its matrices has no inverse");
        matrix = factors.inverse();
    }
    work.give(converted(out, work.in().dtype));
}

void diagonal(Work& work)
{
    const Tensor& x = work.in();
    const Dims dims = work.outline().dims;
    const std::int64_t offset = work.integer("offset");
    const std::int64_t width = (x.rank() == 2 ? x.dims : dims).back();
    const Strided line{{width + 1}, offset > 0 ? offset : -offset * width};
    if (x.rank() == 2) {
        work.give(takeBox(dims, x, line));
        return;
    }
    Tensor out = takeBox(dims, work.literal("padding_value", x.dtype).reshaped({}), {{0, 0}});
    copyBox({x.count()}, x, {{1}}, out, line);
    work.give(out);
}

} // namespace

void addAlgebra(Kernels& kernels)
{
    kernels.add({"einsum"}, einsum);
    kernels.add({"inverse"}, invert);
    kernels.add({"diag_v2"}, diagonal);
}

} // namespace shears::engines
