#include "core/engines/native/kernels.h"
#include "core/ops/binding.h"
#include "core/tensor/convert.h"
#include "core/tensor/difference.h"
#include "core/tensor/rearrange.h"

#include <QTest>

#include <cmath>
#include <map>
#include <random>

// Whatever a file gives an op, it computes or refuses, and the order of its operands in memory changes no result. A
// build with AddressSanitizer makes this test the most telling.

using namespace shears;

namespace {

constexpr std::string_view numberNames =
    "axis groups group deformable_groups num depth k out_h out_w align_mode upscale_factor begin_norm_axis start_axis "
    "stop_axis x_num_col_dims y_num_col_dims padding_idx diagonal class_num pooled_height pooled_width sampling_ratio "
    "nms_top_k keep_top_k score_threshold background_label hidden_size num_layers quant_axis max_range index value min "
    "max alpha scale input_dim_idx output_dim_idx num_rows min_level max_level refer_level refer_scale min_size "
    "pre_nms_top_n post_nms_top_n nms_thresh offset post_nms_topn context_length context_start ref_level head_number "
    "out_d";
constexpr std::string_view listNames =
    "strides paddings dilations kernel output_padding axes starts ends decrease_axis "
    "none_axes perm shape repeats sections shifts anchors min_sizes variances values kernel_sizes target_lod "
    "anchor_sizes aspect_ratios";
constexpr std::string_view flagNames =
    "is_test keepdim keepdims flatten reduce_all transpose_x transpose_y adaptive "
    "ceil_mode exclusive align_corners use_stack use_peepholes is_bidirec aligned causal include_self accumulate";

/// Operands and attributes that fit an op, for those where chance finds none. Draws then depart from them.
struct Example {
    std::map<std::string_view, std::vector<Tensor>> operands;
    std::vector<Attribute> attributes;
};

std::vector<Tensor> floats(const std::vector<Dims>& shapes, const Lod& lod = {})
{
    return collect(shapes, [&lod](const Dims& dims) {
        std::vector<float> numbers(static_cast<std::size_t>(product(dims)));
        std::ranges::generate(numbers, [at = 0]() mutable { return static_cast<float>(++at % 5) / 2; });
        Tensor tensor = Tensor::of(dims, numbers);
        tensor.lod = lod;
        return tensor;
    });
}

const Example* exampleFor(std::string_view type)
{
    static const std::map<std::string_view, Example> examples = [] {
        const std::vector image = floats({{1, 6, 3, 3}});
        const std::vector lengths{Tensor::of({1}, Dims{2})};
        const Example deforming{{{"x", image}, {"offset", floats({{1, 2, 3, 3}})}, {"filter", floats({{2, 6, 1, 1}})}}};
        const std::vector volume = floats({{1, 2, 3, 3, 3}});
        const Example convolvingVolume{{{"x", volume}, {"filter", floats({{2, 2, 1, 2, 2}})}}};
        const std::vector ones = floats({{1, 3}});
        const std::vector rows = floats({{3, 2}}, {{0, 1, 3}});
        const std::vector square = floats({{2, 2}});
        const std::vector pair = floats({{2}});
        const std::vector heads = floats({{1, 3, 2, 2}});
        const Attribute context{.name = "context_length", .items = {2}};
        return std::map<std::string_view, Example>{
            {"conv3d", convolvingVolume},
            {"conv3d_transpose", convolvingVolume},
            {"pool3d", {{{"x", volume}}, {{.name = "kernel", .items = {2, 1, 2}}}}},
            {"trilinear_interp_v2", {{{"x", volume}}, {{.name = "scale", .items = {1.5}}}}},
            {"einsum",
             {{{"x", floats({{2, 2, 3}, {1, 3}})}}, {{.name = "equation", .items = {std::string("ii...,j...->j")}}}}},
            {"unfold",
             {{{"x", image}},
              {{.name = "kernel_sizes", .items = {2, 2}},
               {.name = "strides", .items = {1, 2}},
               {.name = "dilations", .items = {1, 1}},
               {.name = "paddings", .items = {0, 1, 1, 0}}}}},
            {"flash_attn", {{{"q", heads}, {"k", heads}, {"v", heads}}, {{.name = "causal", .items = {true}}}}},
            {"multihead_matmul",
             {{{"x", floats({{1, 3, 2}})}, {"w", floats({{2, 3, 2}})}, {"bias", floats({{3, 2}})}}}},
            {"fused_embedding_eltwise_layernorm",
             {{{"ids", {Tensor::of({1, 2}, Dims{1, 0})}}, {"tables", square}, {"scale", pair}}}},
            {"generate_proposals",
             {{{"scores", floats({{1, 1, 1, 1}})},
               {"deltas", floats({{1, 4, 1, 1}})},
               {"size", ones},
               {"anchors", floats({{1, 4}})},
               {"variances", floats({{1, 4}})}},
              {{.name = "pre_nms_top_n", .items = {2}},
               {.name = "post_nms_top_n", .items = {2}},
               {.name = "min_size", .items = {0}},
               {.name = "nms_thresh", .items = {0.5}}}}},
            {"collect_fpn_proposals",
             {{{"boxes", floats({{2, 4}, {1, 4}})}, {"scores", floats({{2, 1}, {1, 1}})}},
              {{.name = "post_nms_topn", .items = {2}}}}},
            {"box_clip", {{{"x", floats({{2, 4}})}, {"size", ones}}}},
            {"sequence_conv", {{{"x", rows}, {"filter", floats({{4, 3}})}}, {context}}},
            {"fusion_seqconv_eltadd_relu", {{{"x", rows}, {"filter", floats({{4, 3}})}, {"bias", ones}}, {context}}},
            {"fusion_gru", {{{"x", rows}, {"projection", floats({{2, 6}})}, {"weight", floats({{2, 6}})}}}},
            {"fusion_lstm",
             {{{"x", rows},
               {"projection", floats({{2, 8}})},
               {"weight", floats({{2, 8}})},
               {"bias", floats({{1, 14}})}}}},
            {"yolo_box",
             {{{"x", image}, {"size", {Tensor::of<std::int32_t>({1, 2}, {9, 9})}}},
              {{.name = "anchors", .items = {2, 3}}, {.name = "class_num", .items = {1}}}}},
            {"box_coder",
             {{{"priors", floats({{2, 4}})}, {"variances", floats({{2, 4}})}, {"x", floats({{3, 2, 4}})}},
              {{.name = "code_type", .items = {std::string("decode_center_size")}}}}},
            {"roi_align", {{{"x", image}, {"boxes", floats({{2, 4}})}, {"counts", lengths}}}},
            {"deformable_conv", deforming},
            {"deformable_conv_v1", deforming},
            {"rnn",
             {{{"x", floats({{2, 1, 3}})},
               {"states", floats({{1, 1, 2}})},
               {"weights", floats({{2, 3}, {2, 2}, {2}, {2}})}},
              {{.name = "hidden_size", .items = {2}}}}},
            {"gru", {{{"x", floats({{3, 6}}, {{0, 1, 3}})}, {"weight", floats({{2, 6}})}}}},
            {"lstm",
             {{{"x", floats({{3, 8}}, {{0, 1, 3}})}, {"weight", floats({{2, 8}})}, {"bias", floats({{1, 14}})}}}},
            {"crf_decoding", {{{"x", floats({{1, 2, 3}})}, {"transition", floats({{5, 3}})}, {"length", lengths}}}},
            {"viterbi_decode", {{{"x", floats({{1, 2, 3}})}, {"transition", floats({{3, 3}})}, {"length", lengths}}}}};
    }();
    const auto found = examples.find(type);
    return found == examples.end() ? nullptr : &found->second;
}

class Draw {
public:
    explicit Draw(unsigned seed) : m_random(seed) {}

    std::int64_t upTo(std::int64_t most)
    {
        return static_cast<std::int64_t>(m_random() % static_cast<unsigned>(most + 1));
    }
    bool oneIn(std::int64_t count) { return upTo(count - 1) == 0; }

    /// Mostly what could be right, since most checks would otherwise never be passed.
    std::int64_t integer()
    {
        constexpr std::array<std::int64_t, 6> odd{-1, -2, 0, 7, 2'147'483'647, -9'000'000'000};
        return oneIn(6) ? odd[static_cast<std::size_t>(upTo(odd.size() - 1))] : upTo(2) + upTo(1);
    }

    Tensor tensor(const Dims& like)
    {
        Dims dims = oneIn(3) ? Dims(static_cast<std::size_t>(upTo(4)), 2) : like;
        for (std::int64_t& size : dims) {
            size = oneIn(4) ? upTo(4) : size;
        }
        std::vector<double> numbers(static_cast<std::size_t>(product(dims)));
        std::ranges::generate(
            numbers, [this] { return oneIn(200) ? NAN : static_cast<double>(oneIn(9) ? integer() % 9 : upTo(1)); });
        const DType dtype = !oneIn(4) ? DType::Float32 : oneIn(4) ? DType::Bool : DType::Int64;
        return converted(Tensor::of(dims, numbers), dtype);
    }

    std::vector<Attribute> attributes()
    {
        std::vector<Attribute> all{{.name = "data_format", .items = {std::string(oneIn(4) ? "NHWC" : "NCHW")}},
                                   {.name = "code_type", .items = {std::string("decode_center_size")}}};
        const std::int64_t length = 1 + upTo(1);
        for (const std::string_view names : {numberNames, listNames, flagNames}) {
            for (const std::string_view name : partsOf(names, ' ')) {
                Attribute attribute{.name = std::string(name)};
                for (auto count = names != listNames ? 1 : oneIn(5) ? upTo(6) : length; count > 0; --count) {
                    attribute.items.emplace_back(names == flagNames ? upTo(1) : integer());
                }
                if (!oneIn(3)) {
                    all.push_back(attribute);
                }
            }
        }
        return all;
    }

private:
    std::mt19937 m_random;
};

struct Trial {
    Binding binding;
    std::vector<Datum> arguments;
};

Trial drawTrial(const OpDefinition& definition, Draw& draw)
{
    Trial trial;
    Binding& binding = trial.binding;
    const Example* example = exampleFor(definition.legacy);
    binding.semantics = draw.oneIn(2) ? Semantics::Paddle2 : Semantics::Paddle3;
    binding.defaults = definition.defaults;
    binding.attributes = example != nullptr && !draw.oneIn(4) ? example->attributes : draw.attributes();
    const Dims like(static_cast<std::size_t>(draw.oneIn(3) ? 4 : draw.upTo(3)), 1 + draw.upTo(3));
    for (std::size_t i = 0; !operandName(definition, i).empty(); ++i) {
        const std::string_view name = operandName(definition, i);
        std::vector<Tensor> tensors;
        if (example != nullptr && !draw.oneIn(5)) {
            tensors = example->operands.contains(name) ? example->operands.at(name) : tensors;
        } else if (i == 0 || !draw.oneIn(3)) {
            tensors.resize(draw.oneIn(12) ? 2 : 1);
            std::ranges::generate(tensors, [&] { return draw.tensor(like); });
        }
        if (!tensors.empty()) {
            binding.operands.push_back({name, trial.arguments.size(), 1});
            binding.sources.push_back({.isWeight = draw.oneIn(2)});
            trial.arguments.push_back(tensors.size() == 1 ? Datum(tensors.front()) : Datum(tensors));
        }
    }
    return trial;
}

/// Returns the first result, unless the op refuses.
std::optional<Datum> resultOf(const OpDefinition& definition, const engines::Kernel& kernel, const Trial& trial,
                              bool hasChannelsLast)
{
    std::vector<Datum> arguments = trial.arguments;
    for (Datum& argument : arguments) {
        if (hasChannelsLast && argument.tensor.rank() == 4) {
            argument.tensor = inChannelsLast(argument.tensor);
        }
    }
    const auto pool = std::make_shared<BufferPool>();
    std::any cache;
    engines::Work work(trial.binding, std::move(arguments), *pool, cache);
    const Status done = unlessRefused([&] {
        work.reorderOperands(kernel.order == engines::Order::Any);
        definition.shapeRule(work);
        // What the limit on a tensor's size allows would only be slow.
        require(work.outline().count() < 100'000, "too large");
        kernel.run(work);
        work.finish(true);
    });
    if (!done) {
        return std::nullopt;
    }
    return work.outlines().empty() ? Datum(work.outline()) : Datum(work.outlines());
}

/// Returns what is wrong with a kernel, if anything.
std::string faultOf(const OpDefinition& definition, const engines::Kernel& kernel, Draw& draw, int tries)
{
    constexpr int mostTries = 50'000;
    bool hasComputed = false;
    for (int i = 0; i < tries || (!hasComputed && i < mostTries); ++i) {
        const Trial trial = drawTrial(definition, draw);
        const std::optional<Datum> usual = resultOf(definition, kernel, trial, false);
        const std::optional<Datum> turned = resultOf(definition, kernel, trial, true);
        if (usual.has_value() != turned.has_value()) {
            return "refuses only one order";
        }
        if (usual && turned) {
            hasComputed = true;
            if (const Difference difference = differenceOf(*usual, *turned, Strictness::Types);
                !difference.isWithin(usualTolerance)) {
                return difference.text();
            }
        }
    }
    return hasComputed ? "" : "never computes";
}

} // namespace

class TestRandomOperands : public QObject {
    Q_OBJECT

private slots:
    void aConvolutionFarLargerThanItsImageIsRefused()
    {
        const OpDefinition& definition = legacyDefinition("conv2d");
        Binding binding;
        binding.defaults = definition.defaults;
        binding.attributes = {{.name = "strides", .items = {2'147'483'647, 1}},
                              {.name = "dilations", .items = {2'147'483'647, 1}}};
        binding.operands = {{"x", 0, 1}, {"filter", 1, 1}};
        const Datum zeros = Tensor::zeros(DType::Float32, {2, 2, 2, 2});
        Call call(binding, {zeros, zeros});
        const Status checked = unlessRefused([&] { definition.shapeRule(call); });
        QCOMPARE(checked ? "" : checked.error().message, "its input of 2 is too small for its kernel of 2147483648");
    }

    void everyKernelComputesAndMindsNoOrder()
    {
        const int tries = std::max(100, qEnvironmentVariableIntValue("SHEARS_TRIES"));
        Draw draw(static_cast<unsigned>(qEnvironmentVariableIntValue("SHEARS_SEED")));
        QStringList faults;
        for (const OpDefinition& definition : allOpDefinitions()) {
            const engines::Kernel* kernel = engines::Kernels::all().find(definition);
            if (const std::string fault = kernel != nullptr ? faultOf(definition, *kernel, draw, tries) : "";
                !fault.empty()) {
                faults << QString::fromStdString(fmt::format("{}/{} {}", definition.legacy, definition.pir, fault));
            }
        }
        QVERIFY2(faults.isEmpty(), qPrintable(faults.join("; ")));
    }
};

QTEST_GUILESS_MAIN(TestRandomOperands)
#include "test_random_operands.moc"
