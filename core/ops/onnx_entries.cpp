#include "core/ops/onnx_entries.h"

#include <span>
#include <unordered_map>

namespace shears {
namespace {

/// Ops that have all else in common.
struct Group {
    std::string_view types;
    Category category = Category::Other;
    /// As the standard names them. One that repeats has no name.
    std::string_view operands = "X";
    std::string_view kin;
    Behaviour behaviour = Behaviour::Plain;
};

using enum Category;

constexpr Group standardOps[]{
    {"Conv", Layer, "X W B", "conv2d"},
    {"Conv/depthwise", Layer, "X W B", "depthwise_conv2d"},
    {"ConvTranspose", Layer, "X W B", "conv2d_transpose"},
    {"ConvInteger", Layer, "x w x_zero_point w_zero_point", "conv2d"},
    {"QLinearConv", Layer, "x x_scale x_zero_point w w_scale w_zero_point y_scale y_zero_point B", "conv2d"},
    {"DeformConv", Layer, "X W offset B mask", "deformable_conv"},
    {"MatMul", Layer, "A B"},
    {"Gemm", Layer, "A B C"},
    {"MatMulInteger", Layer, "A B a_zero_point b_zero_point"},
    {"QLinearMatMul", Layer, "a a_scale a_zero_point b b_scale b_zero_point y_scale y_zero_point"},
    {"CausalConvWithState Einsum GroupedMatMul LinearAttention", Layer, ""},
    {"Gather/embedding", Layer, "data indices", "embedding"},
    {"Attention", Layer, "Q K V attn_mask past_key past_value", "flash_attn"},

    {"Celu Elu Gelu HardSigmoid HardSwish Hardmax LeakyRelu LogSoftmax Mish Relu Selu Shrink Sigmoid Softplus Softsign "
     "Swish Tanh ThresholdedRelu",
     Activation},
    // Exporters spell GELU with Erf, and ReLU6 with Clip.
    {"Erf", Activation, "input"},
    {"Clip", Activation, "input min max"},
    {"GeGLU SwiGLU", Activation, ""},
    {"PRelu", Activation, "X slope"},
    {"Softmax", Activation, "input", "softmax"},

    {"AveragePool GlobalAveragePool GlobalLpPool GlobalMaxPool LpPool MaxPool", Pooling, "X", "pool2d"},
    {"MaxUnpool", Pooling, "X I output_shape"},
    {"Resize", Pooling, "X roi scales sizes", "nearest_interp"},
    {"Resize/10 Upsample", Pooling, "X scales", "nearest_interp"},
    {"GridSample", Pooling, "X grid"},
    {"AffineGrid", Pooling, "theta size"},

    {"BatchNormalization", Normalisation, "X scale B mean var"},
    {"GroupNormalization InstanceNormalization LayerNormalization RMSNormalization SimplifiedLayerNormalization",
     Normalisation, "X scale B"},
    {"LRN LpNormalization MeanVarianceNormalization", Normalisation},
    {"Dropout", Normalisation, "data ratio training_mode", "", Behaviour::RandomInTraining},

    {"Add", Arithmetic, "A B", "add"},
    {"Sum", Arithmetic, "", "add"},
    {"Mul", Arithmetic, "A B", "multiply"},
    {"Div Mod Sub", Arithmetic, "A B"},
    {"Pow", Arithmetic, "X Y"},
    {"Max Mean Min", Arithmetic, ""},
    {"Abs Acos Acosh Asin Asinh Atan Atanh Ceil Cos Cosh Det Exp Floor Log Neg Reciprocal Round Sign Sin Sinh Sqrt Tan",
     Arithmetic},
    {"Expm1 Log1p", Arithmetic},
    {"CumProd CumSum LogCumSumExp", Arithmetic, "x axis"},
    {"ReduceMean", Arithmetic, "data axes", "mean"},
    {"ReduceL1 ReduceL2 ReduceLogSum ReduceLogSumExp ReduceMax ReduceMin ReduceProd ReduceSum ReduceSumSquare",
     Arithmetic, "data axes"},
    {"DFT", Arithmetic, "input dft_length axis"},
    {"STFT", Arithmetic, "signal frame_step window frame_length"},
    {"RotaryEmbedding", Arithmetic, "X cos_cache sin_cache position_ids"},

    {"And BitShift BitwiseAnd BitwiseOr BitwiseXor Equal Greater GreaterOrEqual Less LessOrEqual Or Xor", Logic, "A B"},
    {"BitwiseNot IsInf IsNaN Not RegexFullMatch", Logic},
    {"Where", Logic, "condition X Y"},

    {"Expand Reshape", Shape, "data shape"},
    {"Squeeze Unsqueeze", Shape, "data axes"},
    {"BitCast Cast DepthToSpace Flatten Identity Shape Size SpaceToDepth Transpose", Shape, "input"},
    {"CastLike", Shape, "input target_type"},

    {"Concat", Tensor, ""},
    {"Split", Tensor, "input split"},
    {"Slice", Tensor, "data starts ends axes steps"},
    {"Gather GatherElements GatherND", Tensor, "data indices"},
    {"Scatter ScatterElements ScatterND", Tensor, "data indices updates"},
    {"TensorScatter", Tensor, "past_cache update write_indices"},
    {"Pad", Tensor, "data pads constant_value axes"},
    {"CenterCropPad", Tensor, "input_data shape"},
    {"Col2Im", Tensor, "input image_shape block_shape"},
    {"Tile", Tensor, "input repeats"},
    {"TopK", Tensor, "X K"},
    {"Trilu", Tensor, "input k"},
    {"Compress", Tensor, "input condition"},
    {"OneHot", Tensor, "indices depth values"},
    {"ArgMax ArgMin ImageDecoder NonZero StringNormalizer StringSplit TfIdfVectorizer Unique", Tensor},
    {"StringConcat", Tensor, "X Y"},

    {"NonMaxSuppression", Detection, "boxes scores max_output_boxes_per_class iou_threshold score_threshold"},
    {"MaxRoiPool RoiAlign", Detection, "X rois batch_indices"},

    {"GRU LSTM RNN", Sequence, "X W R B sequence_lens initial_h initial_c P", "rnn"},
    {"ReverseSequence", Sequence, "input sequence_lens"},

    {"DequantizeLinear DynamicQuantizeLinear QuantizeLinear", Quantisation, "x scale zero_point"},

    {"If", Control, "cond", "", Behaviour::Branch},
    {"Loop", Control, "M cond", "", Behaviour::Loop},
    {"Scan", Control, "", "", Behaviour::Loop},
    {"outputs ConcatFromSequence Optional OptionalGetElement OptionalHasElement SequenceConstruct SequenceEmpty "
     "SequenceLength SequenceMap",
     Control, ""},
    {"SequenceAt SequenceErase", Control, "sequence position"},
    {"SequenceInsert", Control, "sequence tensor position"},
    {"SplitToSequence", Control, "input split"},

    {"Constant", Constant, "", "", Behaviour::Constant},
    {"ConstantOfShape", Constant, "shape"},
    {"Range", Constant, "start limit delta"},
    {"BlackmanWindow EyeLike HammingWindow HannWindow MelWeightMatrix", Constant, ""},
    {"Bernoulli Multinomial RandomNormal RandomNormalLike RandomUniform RandomUniformLike", Constant, "input", "",
     Behaviour::Random},

    {"NegativeLogLikelihoodLoss SoftmaxCrossEntropyLoss", Loss, "scores labels weights"},
};

/// Those of `ai.onnx.ml`, of training, and of ONNX Runtime.
constexpr Group otherOps[]{
    {"LinearClassifier LinearRegressor SVMClassifier SVMRegressor TreeEnsemble TreeEnsembleClassifier "
     "TreeEnsembleRegressor",
     Layer},
    {"Binarizer Imputer Normalizer Scaler", Normalisation},
    {"ArrayFeatureExtractor CastMap CategoryMapper DictVectorizer FeatureVectorizer LabelEncoder OneHotEncoder ZipMap",
     Tensor},
    {"FusedConv NhwcConv", Layer, "X W B Z", "conv2d"},
    {"DynamicQuantizeMatMul FusedGemm FusedMatMul MatMulIntegerToFloat MatMulNBits QGemm", Layer, "A B"},
    {"DecoderAttention GroupQueryAttention MultiHeadAttention QAttention", Layer, "", "flash_attn"},
    {"EmbedLayerNormalization", Layer, "", "embedding"},
    {"BiasGelu FastGelu QuickGelu", Activation, "X bias"},
    {"SkipLayerNormalization SkipSimplifiedLayerNormalization", Normalisation, "input skip gamma beta bias", "add"},
    {"QLinearAdd QLinearAveragePool QLinearConcat QLinearGlobalAveragePool QLinearMul QLinearSigmoid", Quantisation,
     ""},
    {"DynamicQuantizeLSTM", Sequence, "X W R B", "rnn"},
    {"Adagrad Adam Momentum", Optimizer, "R T"},
    {"Gradient", Gradient, ""},
};

using Entries = std::unordered_map<std::string_view, OpDefinition>;

Entries entriesOf(std::span<const Group> groups)
{
    Entries entries;
    for (const Group& group : groups) {
        for (const std::string_view type : partsOf(group.types, ' ')) {
            entries[type] = {
                .category = group.category, .operands = group.operands, .behaviour = group.behaviour, .kin = group.kin};
        }
    }
    return entries;
}

} // namespace

const OpDefinition& onnxDefinition(std::string_view domain, std::string_view type)
{
    static const Entries standard = entriesOf(standardOps);
    static const Entries others = entriesOf(otherOps);
    static const OpDefinition unknown{.operands = ""};
    const bool isStandard = domain == "ai.onnx";
    if (!isStandard && !domain.starts_with("ai.onnx.") && domain != "com.microsoft") {
        return unknown;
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
