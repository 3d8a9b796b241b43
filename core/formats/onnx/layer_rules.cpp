#include "core/formats/onnx/node_view.h"
#include "core/formats/onnx/tensors.h"

#include <cmath>

namespace shears::onnx {
namespace {

void resize(NodeView& node)
{
    node.give(node.dtype(), onlyRank(node.shape()));
    const bool isOld = node.type == "Upsample" || node.opset < 11;
    const auto scales = node.list(isOld ? 1 : 2, "scales");
    const auto sizes = isOld ? Elements() : node.list(3);
    if (!node.shape() && (!sizes || sizes->empty() || node.attribute("axes") != nullptr)) {
        return;
    }
    Shape shape = node.shape().value_or(Shape(sizes ? sizes->size() : 0));
    const std::vector<std::size_t> axes = *axesOf(node.listed("axes"), shape.size(), shape.size());
    const bool isStretched = node.text("keep_aspect_ratio_policy", "stretch") == "stretch";
    // Runtimes disagree on whether a crop counts towards the size.
    const bool isCropped = node.text("coordinate_transformation_mode", "") == "tf_crop_and_resize";
    for (std::size_t i = 0; i < axes.size(); ++i) {
        Dimension& dimension = shape[axes[i]];
        const auto scale = scales && scales->size() == axes.size() && !isCropped ? (*scales)[i].real : std::nullopt;
        if (sizes && sizes->size() == axes.size()) {
            dimension = isStretched ? (*sizes)[i].dimension() : Dimension();
        } else if (scale != 1) {
            const float size = std::floor(static_cast<float>(dimension.size) * static_cast<float>(scale.value_or(0)));
            dimension = scale > 0 && isSmall(dimension) && size < 1e9F ? Dimension{std::llround(size)} : Dimension();
        }
    }
    node.give(node.dtype(), std::move(shape));
}

/// The sizes that a sliding window leaves of the axes after the first two.
void slideWindow(const NodeView& node, const Dims& kernel, Shape& shape)
{
    const std::size_t count = kernel.size();
    const Dims strides = node.listed("strides", count, 1);
    const Dims dilations = node.listed("dilations", count, 1);
    const Dims pads = node.listed("pads", 2 * count, 0);
    require(shape.size() == count + 2, "its window has {} axes, which does not fit {}", count, shapeText(shape));
    require(strides.size() == count && dilations.size() == count && pads.size() == 2 * count &&
                std::ranges::all_of(pads, isPlausible),
            "its strides, dilations or pads do not fit its window");
    const std::string_view padding = node.text("auto_pad", "NOTSET");
    for (std::size_t i = 0; i < count; ++i) {
        const std::int64_t stride = strides[i];
        require(stride > 0 && dilations[i] > 0 && isPlausible(stride) && isPlausible(dilations[i]),
                "a stride or a dilation is out of range");
        Dimension& dimension = shape[i + 2];
        const std::int64_t before = padding == "VALID" ? 0 : pads[i];
        const std::int64_t after = padding == "VALID" ? 0 : pads[i + count];
        const std::int64_t extent = isSmall({kernel[i]}) ? (kernel[i] - 1) * dilations[i] + 1 : -1;
        if (stride == 1 && (padding.starts_with("SAME") || (extent > 0 && before + after == extent - 1))) {
            continue;
        }
        if (!isSmall(dimension) || padding.starts_with("SAME")) {
            dimension = isSmall(dimension) ? Dimension{(dimension.size + stride - 1) / stride} : Dimension();
            continue;
        }
        const std::int64_t room = dimension.size + before + after - extent;
        require(room >= 0 || node.type.ends_with("Pool"), "its window is larger than the size {}", dimension.size);
        const std::int64_t last = (room + (node.integer("ceil_mode", 0) != 0 ? stride - 1 : 0)) / stride;
        // Opset 22 leaves out a last window that begins in the padding. Before it, runtimes and the standard differ.
        const bool beginsInPadding = node.integer("ceil_mode", 0) != 0 && last * stride >= dimension.size + before;
        const bool isUnclear = extent <= 0 || room < 0 || (beginsInPadding && node.opset < 22);
        dimension = isUnclear ? Dimension() : Dimension{last + (beginsInPadding ? 0 : 1)};
    }
}

void pool(NodeView& node)
{
    const Dims kernel = node.listed("kernel_shape");
    node.give(node.dtype(), std::nullopt);
    node.give(DType::Int64, std::nullopt, 1);
    Shape shape = node.shape().value_or(Shape(kernel.size() + 2));
    slideWindow(node, kernel, shape);
    node.give(node.dtype(), shape);
    node.give(DType::Int64, shape, 1);
}

void convolve(NodeView& node)
{
    const bool isQuantised = node.type == "QLinearConv";
    const DType dtype = node.type == "ConvInteger" ? DType::Int32 : node.dtype(isQuantised ? 7 : 0);
    node.give(dtype, std::nullopt);
    const std::optional<Shape>& weights = node.shape(isQuantised ? 3 : 1);
    if (!weights && !node.shape()) {
        return;
    }
    Shape shape = node.shape() ? *node.shape() : Shape(weights->size());
    const Shape filter = weights.value_or(Shape(shape.size()));
    require(filter.size() == shape.size() && shape.size() > 2, "{} does not fit the weights {}", shapeText(shape),
            shapeText(filter));
    const Dimension channels = times(filter[1], node.integer("group", 1));
    require(channels.size < 0 || shape[1].size < 0 || channels.size == shape[1].size,
            "it takes {} channels, and is given {}", channels.size, shape[1].size);
    shape[1] = filter[0];
    const Dims kernel = node.listed("kernel_shape");
    slideWindow(node, kernel.empty() ? dimsOf(Shape(filter.begin() + 2, filter.end())) : kernel, shape);
    node.give(dtype, std::move(shape));
}

void unconvolve(NodeView& node)
{
    const bool isPooling = node.type == "MaxUnpool";
    node.give(node.dtype(), onlyRank(node.shape() ? node.shape() : node.shape(1)));
    if (!node.shape() || !node.shape(1) || (isPooling && node.has(2))) {
        return;
    }
    Shape shape = *node.shape();
    const Shape& filter = *node.shape(1);
    require(filter.size() == shape.size() && shape.size() > 2, "{} does not fit {}", shapeText(shape),
            shapeText(filter));
    const std::size_t count = shape.size() - 2;
    const Dims kernel = isPooling ? node.listed("kernel_shape") : dimsOf(Shape(filter.begin() + 2, filter.end()));
    const Dims strides = node.listed("strides", count, 1);
    const Dims dilations = node.listed("dilations", count, 1);
    const Dims extra = node.listed("output_padding", count, 0);
    const Dims pads = node.listed("pads", 2 * count, 0);
    const Dims wanted = node.listed("output_shape");
    for (const Dims* list : {&kernel, &strides, &dilations, &extra, &pads}) {
        require(list->size() == (list == &pads ? 2 : 1) * count && std::ranges::all_of(*list, isPlausible),
                "its strides, dilations or pads do not fit its window");
    }
    shape[1] = isPooling ? shape[1] : times(filter[1], node.integer("group", 1));
    for (std::size_t i = 0; i < count; ++i) {
        Dimension& dimension = shape[i + 2];
        if (!wanted.empty()) {
            dimension = wanted.size() == count ? Element{wanted[i]}.dimension() : Dimension();
        } else if (!isSmall(dimension) || kernel[i] <= 0) {
            dimension = {};
        } else {
            const std::int64_t whole =
                strides[i] * (dimension.size - 1) + extra[i] + (kernel[i] - 1) * dilations[i] + 1;
            const std::int64_t alike = dimension.size * strides[i];
            const bool isAlike = node.text("auto_pad", "").starts_with("SAME");
            // Runtimes differ on a window that is too small to give that size.
            dimension = Element{isAlike ? (whole < alike ? -1 : alike) : whole - pads[i] - pads[i + count]}.dimension();
        }
    }
    node.give(node.dtype(), std::move(shape));
}

void generalProduct(NodeView& node)
{
    // The newest form also takes other ranks.
    constexpr std::int64_t lastOfMatrices = 26;
    if (node.opset > lastOfMatrices && (onlyRank(node.shape()) != Shape(2) || onlyRank(node.shape(1)) != Shape(2))) {
        node.give(node.dtype(), std::nullopt);
        return;
    }
    node.give(node.dtype(), Shape(2));
    Shape a = node.shape().value_or(Shape(2));
    Shape b = node.shape(1).value_or(Shape(2));
    require(a.size() == 2 && b.size() == 2, "it takes matrices, and is given {} and {}", shapeText(a), shapeText(b));
    std::swap(a[0], a[node.integer("transA", 0) != 0 ? 1 : 0]);
    std::swap(b[0], b[node.integer("transB", 0) != 0 ? 1 : 0]);
    require(a[1].size < 0 || b[0].size < 0 || a[1].size == b[0].size, "{} cannot be multiplied by {}", shapeText(a),
            shapeText(b));
    node.give(node.dtype(), Shape{a[0], b[1]});
}

void recur(NodeView& node)
{
    const Shape x = node.shape().value_or(Shape(3));
    require(x.size() == 3, "it takes three axes, and is given {}", shapeText(x));
    const Dimension ways{node.text("direction", "forward") == "bidirectional" ? 2 : 1};
    const Dimension hidden = Element{node.integer("hidden_size", -1)}.dimension();
    const bool isBatchFirst = node.integer("layout", 0) != 0;
    node.give(node.dtype(), isBatchFirst ? Shape{x[0], x[1], ways, hidden} : Shape{x[0], ways, x[1], hidden});
    for (const std::size_t state : {1U, 2U}) {
        node.give(node.dtype(), isBatchFirst ? Shape{x[0], ways, hidden} : Shape{ways, x[1], hidden}, state);
    }
}

void quantise(NodeView& node)
{
    const bool isBack = node.type == "DequantizeLinear";
    const DType usual = isBack ? node.dtype(1) : (node.has(2) ? node.dtype(2) : DType::UInt8);
    const std::int64_t code = node.integer("output_dtype", 0);
    node.give(code != 0 ? dtypeOfCode(code) : usual, node.shape());
}

void gridSample(NodeView& node)
{
    std::optional<Shape> shape = node.shape(1) && node.shape(1)->size() > 2 ? node.shape(1) : onlyRank(node.shape());
    if (shape && shape->size() > 2) {
        shape->pop_back();
        shape->insert(shape->begin() + 1, node.shape() && node.shape()->size() > 1 ? (*node.shape())[1] : Dimension());
    }
    node.give(node.dtype(), std::move(shape));
}

void affineGrid(NodeView& node)
{
    const auto sizes = node.list(1);
    std::optional<Shape> shape = sizes && sizes->size() > 2 ? std::optional(shapeFrom(*sizes)) : std::nullopt;
    if (shape) {
        shape->erase(shape->begin() + 1);
        shape->push_back({std::ssize(*sizes) - 2});
    }
    node.give(node.dtype(), std::move(shape));
}

void centreCrop(NodeView& node)
{
    std::optional<Shape> shape = node.shape();
    const Elements sizes = node.list(1).value_or(Elements());
    const auto axes = shape ? *axesOf(node.listed("axes"), shape->size(), shape->size()) : std::vector<std::size_t>();
    for (std::size_t i = 0; i < axes.size(); ++i) {
        (*shape)[axes[i]] = sizes.size() == axes.size() ? sizes[i].dimension() : Dimension();
    }
    node.give(node.dtype(), std::move(shape));
}

void columnsToImage(NodeView& node)
{
    const auto sizes = node.list(1);
    std::optional<Shape> shape = sizes ? std::optional(shapeFrom(*sizes)) : std::nullopt;
    if (shape) {
        shape->insert(shape->begin(),
                      {node.shape() && !node.shape()->empty() ? node.shape()->front() : Dimension(), {}});
    }
    node.give(node.dtype(), std::move(shape));
}

void fourier(NodeView& node)
{
    std::optional<Shape> shape = onlyRank(node.shape());
    if (shape && !shape->empty() && (node.integer("inverse", 0) == 0 || node.integer("onesided", 0) == 0)) {
        shape->back() = {2};
    }
    node.give(node.dtype(), node.type == "STFT" ? Shape{{}, {}, {}, {2}} : shape);
}

void attention(NodeView& node)
{
    std::optional<Shape> shape = node.shape();
    if (shape && !shape->empty()) {
        shape->back() =
            shape->size() == 4 && node.shape(2) && node.shape(2)->size() == 4 ? node.shape(2)->back() : Dimension();
    }
    node.give(node.dtype(), std::move(shape));
    for (std::size_t output = 1; output < 4; ++output) {
        node.give(node.dtype(output == 2 ? 2 : 0), Shape(4), output);
    }
}

void normalised(NodeView& node)
{
    std::optional<Shape> shape = node.shape();
    node.give(node.dtype(1), shape);
    if (shape) {
        std::fill(shape->begin() + static_cast<long>(axisOf(node.integer("axis", -1), shape->size())), shape->end(),
                  Dimension{1});
    }
    for (const std::size_t statistic : {1U, 2U}) {
        node.give(dtypeOfCode(node.integer("stash_type", proto::TensorProto::FLOAT)), shape, statistic);
    }
}

} // namespace

RuleGroups layerRules()
{
    return {
        {"Resize Upsample", resize},
        {"AveragePool LpPool MaxPool", pool},
        {"Conv ConvInteger DeformConv QLinearConv", convolve},
        {"ConvTranspose MaxUnpool", unconvolve},
        {"Gemm", generalProduct},
        {"GRU LSTM RNN", recur},
        {"DequantizeLinear QuantizeLinear", quantise},
        {"GridSample", gridSample},
        {"AffineGrid", affineGrid},
        {"CenterCropPad", centreCrop},
        {"Col2Im", columnsToImage},
        {"DFT STFT", fourier},
        {"Attention", attention},
        {"LayerNormalization RMSNormalization SimplifiedLayerNormalization", normalised},
    };
}

} // namespace shears::onnx
