// Convolutions, matrix products, pooling, resizing and normalisations.

#include "core/ops/contraction.h"
#include "core/ops/families/families.h"

namespace shears::families {
namespace {

/// `sides` are the sizes after the channels.
void giveImage(Call& call, std::int64_t channels, Dims sides)
{
    sides.insert(call.isNhwc() ? sides.end() : sides.begin(), channels);
    sides.insert(sides.begin(), call.in().dims.front());
    call.give(call.in().dtype, sides);
}

/// Makes the rule of an op that takes only lines, only images or only volumes.
template <std::size_t rank, ShapeRule rule>
void ofRank(Call& call)
{
    dimsOfRank(call, "x", rank);
    rule(call);
}

void countWork(Call& call, std::int64_t elements, std::int64_t each)
{
    const bool known = isKnown(elements) && isKnown(each);
    call.multiplyAdds = known ? static_cast<double>(elements) * static_cast<double>(each) : -1;
}

std::int64_t groupsOf(const Call& call, const Dims& filter)
{
    const std::int64_t groups = call.integer("groups");
    require(groups > 0 && product(filter) > 0 && filter[0] % groups == 0,
            "its filter of {} does not divide into {} groups", call.in("filter"), groups);
    return groups;
}

void giveRows(Call& call, Dims dims)
{
    dims.push_back(dimsOfRank(call, "table", 2)[1]);
    call.give(call.in("table").dtype, dims);
}

void convolution(Call& call)
{
    const Window window = convolutionWindow(call);
    const Dims& filter = call.in("filter").dims;
    agreed(channelsFirstDims(call)[1], filter[1] * groupsOf(call, filter),
           phrase("the channels of its input and of its filter"));
    giveImage(call, filter[0], collect(window, &Sweep::output));
    countWork(call, call.outline().count(), product(filter, 1, filter.size()));
}

void transposedConvolution(Call& call)
{
    const Window window = transposedWindow(call);
    const Dims& filter = call.in("filter").dims;
    agreed(channelsFirstDims(call)[1], filter[0], phrase("the channels of its input and of its filter"));
    giveImage(call, filter[1] * groupsOf(call, filter), collect(window, &Sweep::output));
    countWork(call, call.in().count(), product(filter, 1, filter.size()));
}

void pooling(Call& call)
{
    const Window window = poolingWindow(call);
    giveImage(call, channelsFirstDims(call)[1], collect(window, &Sweep::output));
}

void poolingWithIndex(Call& call)
{
    call.oneOf("data_format", {"NCHW"});
    ofRank<4, pooling>(call);
    call.give(DType::Int32, call.outline().dims, 1);
}

void resize(Call& call)
{
    const auto axes = resizingOf(call);
    giveImage(call, channelsFirstDims(call)[1], collect(axes, &Resizing::output));
}

void gridSample(Call& call)
{
    const Dims image = imageDims(call);
    const Dims& grid = dimsOfRank(call, "grid", 4);
    agreed(grid[3], 2, phrase("the coordinates of its grid and of an image"));
    agreed(image[0], grid[0], phrase("its batch sizes"));
    giveImage(call, image[1], {grid[1], grid[2]});
}

void matrixProduct(Call& call)
{
    Dims x = call.in().dims;
    Dims y = call.in("y").dims;
    require(!x.empty() && !y.empty(), "it cannot multiply scalars");
    if (call.flag("transpose_x") && x.size() > 1) {
        std::swap(x.back(), x[x.size() - 2]);
    }
    if (call.flag("transpose_y") && y.size() > 1) {
        std::swap(y.back(), y[y.size() - 2]);
    }
    const auto batchOf = [](const Dims& dims) { return Dims(dims.begin(), dims.end() - (dims.size() > 1 ? 2 : 1)); };
    const std::int64_t depth =
        agreed(x.back(), y[y.size() > 1 ? y.size() - 2 : 0], phrase("the inner sizes of its matrices"));
    Dims dims = broadcast(batchOf(x), batchOf(y));
    if (x.size() > 1) {
        dims.push_back(x[x.size() - 2]);
    }
    if (y.size() > 1) {
        dims.push_back(y.back());
    }
    call.give(call.in().dtype, dims);
    countWork(call, product(dims), depth);
}

void flatProduct(Call& call)
{
    const Dims& x = call.in().dims;
    const Dims& y = call.in("y").dims;
    const std::int64_t xSplit = call.integer("x_num_col_dims");
    const std::int64_t ySplit = call.integer("y_num_col_dims");
    const std::int64_t depth =
        agreed(product(x, static_cast<std::size_t>(xSplit), x.size()), product(y, 0, static_cast<std::size_t>(ySplit)),
               phrase("the inner sizes of its matrices"));
    Dims dims(x.begin(), x.begin() + xSplit);
    dims.insert(dims.end(), y.begin() + ySplit, y.end());
    call.give(call.in().dtype, dims);
    countWork(call, product(dims), depth);
}

void denseLayer(Call& call)
{
    const bool isFused = !call.text("fuse_activation").empty() || call.number("fused_output_scale", 1) != 1 ||
                         call.knows("fused_reshape2_shape");
    isFused ? activatedProduct(call) : flatProduct(call);
}

void plainConvolution(Call& call)
{
    call.text("fuse_activation").empty() ? ofRank<4, convolution>(call) : activatedConvolution(call);
}

void einsum(Call& call)
{
    const Contraction contraction = contractionOf(call);
    call.give(call.list().front().dtype, contraction.sizesOf(contraction.result));
    countWork(call, product(contraction.sizes), contraction.operands.size() > 1 ? 1 : 0);
}

void layerNorm(Call& call)
{
    same(call);
    const Dims& dims = call.in().dims;
    const auto axis = static_cast<long>(axisIn(call.integer("begin_norm_axis"), dims.size()));
    const Dims rows(dims.begin(), dims.begin() + axis);
    for (const std::size_t result : {1, 2}) {
        call.give(call.in().dtype, call.semantics() == Semantics::Paddle2 ? Dims{product(rows)} : rows, result);
    }
}

void embedding(Call& call)
{
    giveRows(call, call.in("ids").dims);
}

void oldEmbedding(Call& call)
{
    const Dims& ids = call.in("ids").dims;
    require(!ids.empty() && ids.back() == 1, "its ids are {}, and must end in a size of 1", call.in("ids"));
    giveRows(call, {ids.begin(), ids.end() - 1});
}

} // namespace

void defineLayers(Definitions& all)
{
    const Default explicitPadding = implied("padding_algorithm", "EXPLICIT");
    const std::vector<Default> convolving{{"strides", {1, 1}},     {"paddings", {0, 0}}, {"dilations", {1, 1}},
                                          explicitPadding,         {"groups", 1},        {"output_padding", {0, 0}},
                                          {"deformable_groups", 1}};
    const std::vector<Default> convolvingVolumes{
        {"strides", {1, 1, 1}}, {"paddings", {0, 0, 0}}, {"dilations", {1, 1, 1}},
        explicitPadding,        {"groups", 1},           {"output_padding", {0, 0, 0}}};
    const std::vector<Default> multiplying{implied("alpha", 1), {"head_number", 1}};
    const std::vector<Default> flattening{{"x_num_col_dims", 1}, {"y_num_col_dims", 1}};
    const std::vector<Default> pooled{{"strides", {1, 1}},       {"paddings", {0, 0}},    {"dilations", {1, 1}},
                                      explicitPadding,           {"pooling_type", "max"}, {"exclusive", true},
                                      implied("adaptive", false)};
    const std::vector<Default> pooledVolumes{
        {"strides", {1, 1, 1}},  {"paddings", {0, 0, 0}}, {"dilations", {1, 1, 1}},  explicitPadding,
        {"pooling_type", "max"}, {"exclusive", true},     implied("adaptive", false)};
    const std::vector<Default> aligning{
        {"out_d", 0}, {"out_h", 0}, {"out_w", 0}, {"align_corners", true}, {"align_mode", 1}};
    const Port layout = renamed({"data_format", "data_layout"});
    const Default epsilon("epsilon", 1e-5);
    const std::vector<Port> resizing{"x", {"size", "OutSize"}, {"sizes", "SizeTensor"}, "scale", layout};

    const Definer convolutional{all, Category::Layer, {Convolves}};
    // Early optimisers gave these a bias, which Paddle 2.6 and later ones leave unused.
    convolutional({"conv2d", "depthwise_conv2d"}, plainConvolution,
                  {{"x", "Input"}, "filter", renamed({"unused_bias", "Bias"}), renamed({"fuse_activation"})},
                  {.results = {"Output"}, .defaults = convolving, .variantOf = "conv2d"});
    convolutional({"conv2d_transpose", "depthwise_conv2d_transpose"}, ofRank<4, transposedConvolution>,
                  {{"x", "Input"}, "filter", "output_size"},
                  {.results = {"Output"}, .defaults = convolving, .variantOf = "conv2d_transpose"});
    convolutional({"conv3d"}, ofRank<5, convolution>, {{"x", "Input"}, "filter"},
                  {.results = {"Output"}, .defaults = convolvingVolumes});
    convolutional({"conv3d_transpose"}, ofRank<5, transposedConvolution>, {{"x", "Input"}, "filter"},
                  {.results = {"Output"}, .defaults = convolvingVolumes});
    convolutional({"deformable_conv"}, ofRank<4, convolution>, {{"x", "Input"}, "offset", "filter", "mask"},
                  {.results = {"Output"}, .defaults = convolving});
    convolutional({{"deformable_conv_v1", none}}, ofRank<4, convolution>, {{"x", "Input"}, "offset", "filter"},
                  {.results = {"Output"}, .defaults = convolving, .variantOf = "deformable_conv"});

    const Definer layer{all, Category::Layer};
    layer({{"matmul_v2", "matmul"}}, matrixProduct,
          {"x", "y", renamed({"transpose_x", "trans_x"}), renamed({"transpose_y", "trans_y"})},
          {.defaults = multiplying});
    layer({{"matmul", "legacy_matmul"}}, matrixProduct,
          {"x", "y", renamed({"transpose_x", "transpose_X"}), renamed({"transpose_y", "transpose_Y"})},
          {.defaults = multiplying});
    layer({"bmm"}, matrixProduct, {"x", "y"}, {.defaults = multiplying});
    layer({{"mul", "matmul_with_flatten"}}, flatProduct, {"x", "y"}, {.defaults = flattening});
    layer({"fc"}, denseLayer,
          withFusedSteps({{"x", "Input"},
                          {"y", "W"},
                          "bias",
                          renamed({"x_num_col_dims", "in_num_col_dims"}),
                          renamed({"fused_reshape2_shape"})}),
          {.defaults = flattening});
    layer({{"lookup_table_v2", "embedding"}}, embedding, {"ids", {"table", "W"}},
          {.defaults = {{"padding_idx", -1}}, .traits = {Embeds}});
    layer({{"lookup_table", none}}, oldEmbedding, {"ids", {"table", "W"}},
          {.defaults = {{"padding_idx", -1}}, .traits = {Embeds}, .variantOf = "embedding"});
    layer({"einsum"}, einsum, {{"x", "Operands"}});
    layer({{"bilinear_tensor_product", "bilinear"}}, noRule, {"x", "y", "weight", "bias"});
    layer({"dot", "kron"}, noRule, {"x", "y"});
    layer({"mv"}, noRule, {"x", "vec"});
    layer({"fused_attention"}, noRule, {"x"}, {.equivalent = "flash_attn"});
    layer({"fused_feedforward"});

    const Definer image{all, Category::Pooling};
    image({"pool2d"}, ofRank<4, pooling>, {"x", {"kernel", "ksize", "kernel_size"}}, {.defaults = pooled});
    image({"pool3d"}, ofRank<5, pooling>, {"x", {"kernel", "ksize", "kernel_size"}}, {.defaults = pooledVolumes});
    image({"max_pool2d_with_index"}, poolingWithIndex, {"x", renamed({"kernel", "ksize", "kernel_size"})},
          {.results = {"Out", "Mask"}, .defaults = pooled});
    image({"max_pool3d_with_index"}, noRule, {"x", renamed({"kernel_size", "ksize"})}, {.results = {"Out", "Mask"}});
    image({"unpool"}, noRule, {"x", "indices", "output_size", renamed({"padding", "paddings"})});
    image({{"nearest_interp_v2", "nearest_interp"}}, resize, resizing, {.defaults = aligning});
    image({{"bilinear_interp_v2", "bilinear_interp"},
           {"bicubic_interp_v2", "bicubic_interp"},
           {"nearest_interp", none},
           {"bilinear_interp", none},
           {"bicubic_interp", none}},
          ofRank<4, resize>, resizing, {.defaults = aligning});
    image({{"linear_interp_v2", "linear_interp"}}, ofRank<3, resize>, resizing, {.defaults = aligning});
    image({{"trilinear_interp_v2", "trilinear_interp"}}, ofRank<5, resize>, resizing, {.defaults = aligning});
    image({{"grid_sampler", "grid_sample"}}, gridSample, {"x", "grid"},
          {.results = {"Output"},
           .defaults = {{"mode", "bilinear"}, {"padding_mode", "zeros"}, {"align_corners", true}}});
    image({"affine_grid"}, noRule, {"theta", {"shape", "OutputShape", "output_shape"}}, {.results = {"Output"}});
    image({"fold"}, noRule, {"x"}, {.results = {"Y"}});

    const Definer normalisation{all, Category::Normalisation};
    normalisation({"batch_norm", "sync_batch_norm"}, same, {"x", "mean", "variance", "scale", "bias", layout},
                  {.results = {"Y", "MeanOut", "VarianceOut"},
                   .defaults = {epsilon, implied("use_global_stats", false), implied("trainable_statistics", false)},
                   .behaviour = Behaviour::KeepsStatistics,
                   .aliases = {{1, 1}, {2, 2}}});
    normalisation({"layer_norm"}, layerNorm, {"x", "scale", "bias"},
                  {.results = {"Y", "Mean", "Variance"}, .defaults = {epsilon, {"begin_norm_axis", 1}}});
    normalisation({"instance_norm"}, same, {"x", "scale", "bias"}, {.results = {"Y"}, .defaults = {epsilon}});
    normalisation({"group_norm"}, same, {"x", "scale", "bias", layout}, {.results = {"Y"}, .defaults = {epsilon}});
    normalisation({{"data_norm", none}, "lrn"});
    normalisation({"affine_channel"}, same, {"x", "scale", "bias", layout});
    normalisation({"norm"}, same, {"x"}, {.defaults = {{"axis", 1}, {"epsilon", 1e-10}}});
    normalisation({"dropout"}, same, {"x", "seed", {"p", "dropout_prob"}, renamed({"mode", "dropout_implementation"})},
                  {.defaults = {{"p", 0.5}, {"mode", "downgrade_in_infer"}}, .behaviour = Behaviour::RandomInTraining});
}

} // namespace shears::families
