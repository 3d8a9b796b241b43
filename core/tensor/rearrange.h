#pragma once

#include "core/tensor/tensor.h"

// Moving elements of any type. Unless they say otherwise, these take and give tensors in the usual order.

namespace shears {

/// Where the elements of a box lie in a tensor's memory, counted in elements.
struct Strided {
    Dims strides;
    std::int64_t offset = 0;
};

/// The caller sees to it that the box lies within both tensors.
void copyBox(const Dims& box, const Tensor& from, const Strided& source, Tensor& to, const Strided& destination);
Tensor takeBox(const Dims& box, const Tensor& from, const Strided& source, BufferPool* pool = nullptr);

Tensor copied(const Tensor& tensor);
Tensor transposed(const Tensor& tensor, const Dims& order, BufferPool* pool = nullptr);
Tensor broadcastTo(const Tensor& tensor, const Dims& dims);
/// Takes `count` positions of an axis from `first` on.
Tensor narrowed(const Tensor& tensor, std::size_t axis, std::int64_t first, std::int64_t count);
/// Takes the given positions of an axis. Refuses one that is outside it.
Tensor taken(const Tensor& tensor, std::size_t axis, const Dims& positions);
/// The parts must agree in all sizes but that of the axis.
Tensor joined(std::span<const Tensor> parts, std::size_t axis, BufferPool* pool = nullptr);

// These take either order.
Tensor inUsualOrder(const Tensor& tensor, BufferPool* pool = nullptr);
Tensor inChannelsLast(const Tensor& tensor, BufferPool* pool = nullptr);
/// These give an N×C×H×W tensor as N×H×W×C, and the reverse. Nothing is copied if the elements lie that way already.
Tensor asNhwc(const Tensor& tensor, BufferPool* pool = nullptr);
Tensor fromNhwc(const Tensor& tensor);

Dims withoutOnes(Dims dims);
/// Drops the axes of size 1, and merges neighbours that every list of strides steps through as one.
void mergeAxes(Dims& box, std::initializer_list<Dims*> strides);

} // namespace shears
