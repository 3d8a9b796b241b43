#include "core/engines/native/kernels/broadcasting.h"

#include "core/tensor/rearrange.h"

namespace shears::engines {
namespace {

Dims nhwc(const Dims& nchw)
{
    return {nchw[0], nchw[2], nchw[3], nchw[1]};
}

Tensor inOrder(const Tensor& tensor, const Dims& dims, bool isChannelsLast, BufferPool* pool)
{
    if (tensor.isChannelsLast == isChannelsLast) {
        return tensor;
    }
    return isChannelsLast ? inChannelsLast(tensor.reshaped(dims), pool) : inUsualOrder(tensor, pool);
}

} // namespace

void combineRows(Work& work, const Tensor& x, Dims xDims, const Tensor& y, Dims yDims, const RowsFunction& combine)
{
    Dims box = work.outline().dims;
    const bool isChannelsLast = box.size() == 4 && (x.isChannelsLast || y.isChannelsLast);
    const auto canLend = [&](const Tensor& operand) {
        return operand.isChannelsLast == isChannelsLast && operand.dims == box && operand.memory.use_count() == 1;
    };
    Tensor& out = canLend(x) ? work.outputOver(x) : canLend(y) ? work.outputOver(y) : work.output();
    out.isChannelsLast = isChannelsLast;
    if (out.count() == 0) {
        return;
    }
    const Tensor first = inOrder(x, xDims, isChannelsLast, work.pool());
    const Tensor second = inOrder(y, yDims, isChannelsLast, work.pool());
    if (isChannelsLast) {
        box = nhwc(box);
        xDims = nhwc(xDims);
        yDims = nhwc(yDims);
    }
    Dims xSteps = broadcastStrides(xDims, box);
    Dims ySteps = broadcastStrides(yDims, box);
    mergeAxes(box, {&xSteps, &ySteps});

    const std::size_t rowAxis = box.size() - 2;
    const std::int64_t length = box.back();
    const auto inSize = static_cast<std::int64_t>(elementSize(x.dtype));
    const auto outSize = static_cast<std::int64_t>(elementSize(out.dtype));
    // The threads share elements rather than rows, since there may be just one row.
    inParallel(out.count(), 1, [&](std::int64_t at, std::int64_t end) {
        while (at < end) {
            std::int64_t xAt = 0;
            std::int64_t yAt = 0;
            std::int64_t rest = at;
            for (std::size_t axis = box.size(); axis-- > 0; rest /= box[axis]) {
                xAt += rest % box[axis] * xSteps[axis];
                yAt += rest % box[axis] * ySteps[axis];
            }
            Rows rows{1,
                      std::min(length - at % length, end - at),
                      xSteps[rowAxis],
                      ySteps[rowAxis],
                      xSteps.back() != 0,
                      ySteps.back() != 0};
            if (rows.length == length) {
                rows.count = std::min(box[rowAxis] - at / length % box[rowAxis], (end - at) / length);
            }
            combine(rows, first.memory.get() + xAt * inSize, second.memory.get() + yAt * inSize,
                    out.memory.get() + at * outSize);
            at += rows.count * rows.length;
        }
    });
}

} // namespace shears::engines
