#include "core/ops/onnx.h"

#include <unordered_map>

namespace shears {
namespace {

using OnnxDefinitions = std::unordered_map<std::string_view, OpDefinition>;

struct OnnxType {
    OnnxType(const char* name, KnownValues known = KnownValues::None) : name(name), knownValues(known) {}

    std::string_view name;
    KnownValues knownValues;
};

struct OnnxDefiner {
    /// Defines each of `types` alike. Operands have the names that ONNX gives them, and one that repeats has none.
    void operator()(std::initializer_list<OnnxType> types, Category category, std::vector<Port> operands = {"X"},
                    OpDefinition rest = {}) const
    {
        rest.category = category;
        rest.ports = std::move(operands);
        for (const OnnxType& type : types) {
            rest.knownValues = type.knownValues;
            all.emplace(type.name, rest);
        }
    }

    OnnxDefinitions& all;
};

OnnxDefinitions standardOps()
{
    using enum Category;
    using enum KnownValues;
    OnnxDefinitions all;
    const OnnxDefiner define{all};
    define({"Conv"}, Layer, {"X", "W", "B"}, {.equivalent = "conv2d"});
    define({"ConvTranspose"}, Layer, {"X", "W", "B"}, {.equivalent = "conv2d_transpose"});
    define({"ConvInteger"}, Layer, {"x", "w", "x_zero_point", "w_zero_point"}, {.equivalent = "conv2d"});
    define({"QLinearConv"}, Layer,
           {"x", "x_scale", "x_zero_point", "w", "w_scale", "w_zero_point", "y_scale", "y_zero_point", "B"},
           {.equivalent = "conv2d"});
    define({"DeformConv"}, Layer, {"X", "W", "offset", "B", "mask"}, {.equivalent = "deformable_conv"});
    define({"MatMul"}, Layer, {"A", "B"});
    define({"Gemm"}, Layer, {"A", "B", "C"});
    define({"MatMulInteger"}, Layer, {"A", "B", "a_zero_point", "b_zero_point"});
    define({"QLinearMatMul"}, Layer,
           {"a", "a_scale", "a_zero_point", "b", "b_scale", "b_zero_point", "y_scale", "y_zero_point"});
    define({"CausalConvWithState", "Einsum", "GroupedMatMul", "LinearAttention"}, Layer, {});
    define({"Attention"}, Layer, {"Q", "K", "V", "attn_mask", "past_key", "past_value"}, {.equivalent = "flash_attn"});

    define({"Celu", "Elu", "Gelu", "HardSigmoid", "HardSwish", "Hardmax", "LeakyRelu", "LogSoftmax", "Mish", "Relu",
            "Selu", "Shrink", "Sigmoid", "Softplus", "Softsign", "Swish", "Tanh", "ThresholdedRelu"},
           Activation);
    // Exporters spell GELU with Erf, and ReLU6 with Clip.
    define({"Erf"}, Activation, {"input"});
    define({"Clip"}, Activation, {"input", "min", "max"});
    define({"GeGLU", "SwiGLU"}, Activation, {});
    define({"PRelu"}, Activation, {"X", "slope"});
    define({"Softmax"}, Activation, {"input"}, {.equivalent = "softmax"});

    define({"AveragePool", "GlobalAveragePool", "GlobalLpPool", "GlobalMaxPool", "LpPool", "MaxPool"}, Pooling, {"X"},
           {.equivalent = "pool2d"});
    define({"MaxUnpool"}, Pooling, {"X", "I", "output_shape"}, {.traits = {Trait::Resizes}});
    define({"Resize"}, Pooling, {"X", "roi", "scales", "sizes"},
           {.traits = {Trait::Resizes}, .equivalent = "nearest_interp"});
    define({"Upsample"}, Pooling, {"X", "scales"}, {.equivalent = "nearest_interp"});
    define({"GridSample"}, Pooling, {"X", "grid"});
    define({"AffineGrid"}, Pooling, {"theta", "size"}, {.traits = {Trait::Resizes}});

    define({"BatchNormalization"}, Normalisation, {"X", "scale", "B", "mean", "var"});
    define({"GroupNormalization", "InstanceNormalization", "LayerNormalization", "RMSNormalization",
            "SimplifiedLayerNormalization"},
           Normalisation, {"X", "scale", "B"});
    define({"LRN", "LpNormalization", "MeanVarianceNormalization"}, Normalisation);
    define({"Dropout"}, Normalisation, {"data", "ratio", "training_mode"}, {.behaviour = Behaviour::RandomInTraining});

    define({{"Add", Add}}, Arithmetic, {"A", "B"}, {.equivalent = "add"});
    define({{"Sum", Add}}, Arithmetic, {}, {.equivalent = "add"});
    define({{"Mul", Multiply}}, Arithmetic, {"A", "B"}, {.equivalent = "multiply"});
    define({{"Div", Divide}, {"Mod", Remainder}, {"Sub", Subtract}}, Arithmetic, {"A", "B"});
    define({{"Pow", Power}}, Arithmetic, {"X", "Y"});
    define({{"Max", Max}, "Mean", {"Min", Min}}, Arithmetic, {});
    define({{"Abs", Absolute}, {"Neg", Negate}, {"Reciprocal", Reciprocal}, {"Sqrt", SquareRoot}}, Arithmetic);
    define({{"Ceil", Ceil}, {"Floor", Floor}, {"Round", Round}}, Arithmetic);
    define({"Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Cos", "Cosh", "Det", "Exp", "Expm1", "Log", "Log1p",
            "Sign", "Sin", "Sinh", "Tan"},
           Arithmetic);
    define({"CumProd", "CumSum", "LogCumSumExp"}, Arithmetic, {"x", "axis"});
    define({"ReduceMean"}, Arithmetic, {"data", "axes"}, {.equivalent = "mean"});
    define({"ReduceL1", "ReduceL2", "ReduceLogSum", "ReduceLogSumExp", "ReduceSumSquare"}, Arithmetic,
           {"data", "axes"});
    define({{"ReduceMax", Largest}, {"ReduceMin", Smallest}, {"ReduceProd", Product}, {"ReduceSum", Sum}}, Arithmetic,
           {"data", "axes"});
    define({"DFT"}, Arithmetic, {"input", "dft_length", "axis"});
    define({"STFT"}, Arithmetic, {"signal", "frame_step", "window", "frame_length"});
    define({"RotaryEmbedding"}, Arithmetic, {"X", "cos_cache", "sin_cache", "position_ids"});

    define({{"And", And}, {"Or", Or}, {"Xor", Xor}, {"Equal", Equal}}, Logic, {"A", "B"});
    define({{"Greater", Greater}, {"GreaterOrEqual", GreaterOrEqual}, {"Less", Less}, {"LessOrEqual", LessOrEqual}},
           Logic, {"A", "B"});
    define({"BitShift", "BitwiseAnd", "BitwiseOr", "BitwiseXor"}, Logic, {"A", "B"});
    define({"BitwiseNot", "IsInf", "IsNaN", {"Not", Not}, "RegexFullMatch"}, Logic);
    define({{"Where", Select}}, Logic, {"condition", "X", "Y"});

    define({{"Expand", Repeat}}, Shape, {"data", "shape"}, {.traits = {Trait::Resizes}});
    define({{"Reshape", Copy}}, Shape, {"data", "shape"}, {.traits = {Trait::Reshapes}});
    define({{"Squeeze", Copy}, {"Unsqueeze", Copy}}, Shape, {"data", "axes"});
    define({{"Cast", Copy}, {"Flatten", Copy}, {"Identity", Copy}, {"Transpose", Transpose}}, Shape, {"input"});
    define({"BitCast", "DepthToSpace", {"Shape", Sizes}, {"Size", Count}, "SpaceToDepth"}, Shape, {"input"});
    define({{"CastLike", Copy}}, Shape, {"input", "target_type"});

    define({{"Concat", Join}}, Tensor, {});
    define({{"Split", Split}}, Tensor, {"input", "split"});
    define({{"Slice", Slice}}, Tensor, {"data", "starts", "ends", "axes", "steps"});
    define({{"Gather", Gather}, "GatherElements", "GatherND"}, Tensor, {"data", "indices"});
    define({"Scatter", "ScatterElements", "ScatterND"}, Tensor, {"data", "indices", "updates"});
    define({"TensorScatter"}, Tensor, {"past_cache", "update", "write_indices"});
    define({"Pad"}, Tensor, {"data", "pads", "constant_value", "axes"});
    define({"CenterCropPad"}, Tensor, {"input_data", "shape"}, {.traits = {Trait::Resizes}});
    define({"Col2Im"}, Tensor, {"input", "image_shape", "block_shape"});
    define({{"Tile", Repeat}}, Tensor, {"input", "repeats"});
    define({"TopK"}, Tensor, {"X", "K"});
    define({"Trilu"}, Tensor, {"input", "k"});
    define({"Compress"}, Tensor, {"input", "condition"});
    define({"OneHot"}, Tensor, {"indices", "depth", "values"});
    define(
        {"ArgMax", "ArgMin", "ImageDecoder", "NonZero", "StringNormalizer", "StringSplit", "TfIdfVectorizer", "Unique"},
        Tensor);
    define({"StringConcat"}, Tensor, {"X", "Y"});

    define({"NonMaxSuppression"}, Detection,
           {"boxes", "scores", "max_output_boxes_per_class", "iou_threshold", "score_threshold"});
    define({"MaxRoiPool", "RoiAlign"}, Detection, {"X", "rois", "batch_indices"});

    define({"GRU", "LSTM", "RNN"}, Sequence, {"X", "W", "R", "B", "sequence_lens", "initial_h", "initial_c", "P"},
           {.traits = {Trait::Recurrent}, .equivalent = "rnn"});
    define({"ReverseSequence"}, Sequence, {"input", "sequence_lens"});

    define({"DequantizeLinear", "DynamicQuantizeLinear", "QuantizeLinear"}, Quantisation, {"x", "scale", "zero_point"});

    define({"If"}, Control, {"cond"}, {.behaviour = Behaviour::Branch});
    define({"Loop"}, Control, {"M", "cond"}, {.behaviour = Behaviour::Loop});
    define({"Scan"}, Control, {}, {.behaviour = Behaviour::Loop});
    define({"outputs", "ConcatFromSequence", "Optional", "OptionalGetElement", "OptionalHasElement",
            "SequenceConstruct", "SequenceEmpty", "SequenceLength", "SequenceMap"},
           Control, {});
    define({"SequenceAt", "SequenceErase"}, Control, {"sequence", "position"});
    define({"SequenceInsert"}, Control, {"sequence", "tensor", "position"});
    define({"SplitToSequence"}, Control, {"input", "split"});

    define({"Constant"}, Constant, {}, {.behaviour = Behaviour::Constant});
    define({{"ConstantOfShape", Literal}}, Constant, {"shape"});
    define({{"Range", Range}}, Constant, {"start", "limit", "delta"});
    define({"BlackmanWindow", "EyeLike", "HammingWindow", "HannWindow", "MelWeightMatrix"}, Constant, {});
    define({"Bernoulli", "Multinomial", "RandomNormal", "RandomNormalLike", "RandomUniform", "RandomUniformLike"},
           Constant, {"input"}, {.behaviour = Behaviour::Random});

    define({"NegativeLogLikelihoodLoss", "SoftmaxCrossEntropyLoss"}, Loss, {"scores", "labels", "weights"});
    return all;
}

/// These are the ops of `ai.onnx.ml`, of training and of ONNX Runtime.
OnnxDefinitions otherOps()
{
    using enum Category;
    OnnxDefinitions all;
    const OnnxDefiner define{all};
    define({"LinearClassifier", "LinearRegressor", "SVMClassifier", "SVMRegressor", "TreeEnsemble",
            "TreeEnsembleClassifier", "TreeEnsembleRegressor"},
           Layer);
    define({"Binarizer", "Imputer", "Normalizer", "Scaler"}, Normalisation);
    define({"ArrayFeatureExtractor", "CastMap", "CategoryMapper", "DictVectorizer", "FeatureVectorizer", "LabelEncoder",
            "OneHotEncoder", "ZipMap"},
           Tensor);
    define({"FusedConv", "NhwcConv"}, Layer, {"X", "W", "B", "Z"}, {.equivalent = "conv2d"});
    define({"DynamicQuantizeMatMul", "FusedGemm", "FusedMatMul", "MatMulIntegerToFloat", "MatMulNBits", "QGemm"}, Layer,
           {"A", "B"});
    define({"DecoderAttention", "GroupQueryAttention", "MultiHeadAttention", "QAttention"}, Layer, {},
           {.equivalent = "flash_attn"});
    define({"EmbedLayerNormalization"}, Layer, {}, {.equivalent = "embedding"});
    define({"BiasGelu", "FastGelu", "QuickGelu"}, Activation, {"X", "bias"});
    define({"SkipLayerNormalization", "SkipSimplifiedLayerNormalization"}, Normalisation,
           {"input", "skip", "gamma", "beta", "bias"}, {.equivalent = "add"});
    define({"QLinearAdd", "QLinearAveragePool", "QLinearConcat", "QLinearGlobalAveragePool", "QLinearMul",
            "QLinearSigmoid"},
           Quantisation, {});
    define({"DynamicQuantizeLSTM"}, Sequence, {"X", "W", "R", "B"},
           {.traits = {Trait::Recurrent}, .equivalent = "rnn"});
    define({"Adagrad", "Adam", "Momentum"}, Optimizer, {"R", "T"});
    define({"Gradient"}, Gradient, {});
    return all;
}

const OpDefinition& definitionOfVariant(OnnxVariant variant)
{
    // These are in the order of the enumeration, after `Plain`.
    static const std::vector<OpDefinition> definitions{
        {.category = Category::Layer, .ports = {"X", "W", "B"}, .equivalent = "depthwise_conv2d"},
        {.category = Category::Layer,
         .ports = {"data", "indices"},
         .knownValues = KnownValues::Gather,
         .equivalent = "embedding"},
        {.category = Category::Pooling, .ports = {"X", "scales"}, .equivalent = "nearest_interp"},
    };
    return definitions[static_cast<std::size_t>(variant) - 1];
}

} // namespace

const OpDefinition& onnxDefinition(std::string_view domain, std::string_view type, OnnxVariant variant)
{
    static const OnnxDefinitions standard = standardOps();
    static const OnnxDefinitions others = otherOps();
    static const OpDefinition unknown;
    const bool isStandard = domain == "ai.onnx";
    if (!isStandard && !domain.starts_with("ai.onnx.") && domain != "com.microsoft") {
        return unknown;
    }
    if (variant != OnnxVariant::Plain) {
        return definitionOfVariant(variant);
    }
    if (const auto found = others.find(type); !isStandard && found != others.end()) {
        return found->second;
    }
    // ONNX Runtime has forms of its own of some standard ops, but none that owns a graph.
    const auto found = standard.find(type);
    return found != standard.end() && (isStandard || found->second.category != Category::Control) ? found->second
                                                                                                  : unknown;
}

} // namespace shears
