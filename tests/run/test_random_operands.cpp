#include "core/engines/native/kernels.h"
#include "core/ops/binding.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <QTest>

#include <cmath>
#include <random>

// Whatever a file gives an op, it computes or refuses. A build with AddressSanitizer makes this test the most telling.

using namespace shears;

namespace {

constexpr std::string_view numberNames =
    "axis groups group deformable_groups num depth k out_h out_w align_mode upscale_factor begin_norm_axis start_axis "
    "stop_axis x_num_col_dims y_num_col_dims padding_idx diagonal class_num pooled_height pooled_width sampling_ratio "
    "nms_top_k keep_top_k score_threshold background_label hidden_size num_layers quant_axis max_range index value min "
    "max alpha scale input_dim_idx output_dim_idx num_rows min_level max_level refer_level refer_scale min_size "
    "pre_nms_top_n post_nms_top_n nms_thresh";
constexpr std::string_view listNames =
    "strides paddings dilations kernel output_padding axes starts ends decrease_axis "
    "none_axes perm shape repeats sections shifts anchors min_sizes variances values";
constexpr std::string_view flagNames = "is_test keepdim keepdims flatten reduce_all transpose_x transpose_y adaptive "
                                       "ceil_mode exclusive align_corners use_stack use_peepholes is_bidirec aligned";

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
        const Tensor made = converted(Tensor::of(dims, numbers), dtype);
        return dims.size() == 4 && oneIn(2) ? inChannelsLast(made) : made;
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

bool computes(const OpDefinition& definition, const engines::Kernel& kernel, Draw& draw)
{
    Binding binding;
    binding.semantics = draw.oneIn(2) ? Semantics::Paddle2 : Semantics::Paddle3;
    binding.defaults = definition.defaults;
    binding.attributes = draw.attributes();
    const Dims like(static_cast<std::size_t>(draw.oneIn(3) ? 4 : draw.upTo(3)), 1 + draw.upTo(3));
    std::vector<Datum> arguments;
    for (std::size_t i = 0; !operandName(definition, i).empty(); ++i) {
        if (i == 0 || !draw.oneIn(3)) {
            binding.operands.push_back({operandName(definition, i), arguments.size(), 1});
            binding.sources.push_back({.isWeight = draw.oneIn(2)});
            arguments.push_back(draw.oneIn(12) ? Datum({draw.tensor(like), draw.tensor(like)})
                                               : Datum(draw.tensor(like)));
        }
    }
    const auto pool = std::make_shared<BufferPool>();
    std::any cache;
    engines::Work work(binding, std::move(arguments), *pool, cache);
    return unlessRefused([&] {
               work.reorderOperands(kernel.order == engines::Order::Any);
               definition.shapeRule(work);
               // What the limit on a tensor's size allows would only be slow.
               require(work.outline().count() < 100'000, "too large");
               kernel.compute(work);
               work.finish(true);
           })
        .has_value();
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

    void everyKernelComputesOrRefuses()
    {
        const int tries = std::max(100, qEnvironmentVariableIntValue("SHEARS_TRIES"));
        Draw draw(static_cast<unsigned>(qEnvironmentVariableIntValue("SHEARS_SEED")));
        int kernels = 0;
        int reached = 0;
        for (const OpDefinition& definition : allOpDefinitions()) {
            const engines::Kernel* kernel = engines::Kernels::all().find(definition);
            int computed = 0;
            for (int i = 0; kernel != nullptr && i < tries; ++i) {
                computed += computes(definition, *kernel, draw) ? 1 : 0;
            }
            kernels += kernel != nullptr ? 1 : 0;
            reached += computed > 0 ? 1 : 0;
        }
        QVERIFY2(reached > kernels * 3 / 4, qPrintable(QString("%1 of %2").arg(reached).arg(kernels)));
    }
};

QTEST_GUILESS_MAIN(TestRandomOperands)
#include "test_random_operands.moc"
