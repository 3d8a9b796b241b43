// The predictor of Paddle 3.3.1 runs many ops in oneDNN, and gives each other op that reads such a result a view of it.
// A later pass takes the view for a tensor of its own, and lets the op work in place if the shapes are static enough.
// That overwrites what the remaining readers need. They are safe if they all read one `assign` of the result.

#include "core/base/collect.h"
#include "core/base/text.h"
#include "core/formats/pir/hazards.h"

#include <algorithm>
#include <unordered_set>

namespace shears::pir {
namespace {

using OpTypes = std::unordered_set<std::string_view>;

OpTypes opTypesIn(std::string_view list)
{
    const std::vector<std::string_view> types = partsOf(list, ' ');
    return {types.begin(), types.end()};
}

/// Tells whether the result may come from oneDNN, also by a fusion with the op before.
bool mayRunInOneDnn(const Program& program, const Op& op)
{
    static const OpTypes types = opTypesIn(
        "abs add add_n batch_norm batch_norm_ bilinear_interp cast clip concat conv2d conv2d_transpose conv3d "
        "depthwise_conv2d divide elu exp expand flatten gelu hardsigmoid hardswish layer_norm leaky_relu log_softmax "
        "lrn matmul max mean min mish multiply nearest_interp pad pad3d pool2d prelu relu relu6 reshape round scale "
        "shuffle_channel sigmoid slice softmax softplus split sqrt squeeze stack subtract sum swish tanh transpose");
    if (!types.contains(op.type) || op.inputs.empty() || op.outputs.empty() || !op.inputs.front().value) {
        return false;
    }
    const Type& operand = program.typeOf(op.inputs.front().value);
    const ValueId result = op.outputs.front().value;
    return (operand.kind == TypeKind::Tensor || !result ? operand : program.typeOf(result)).dtype == DType::Float32;
}

/// In place, these leave the elements as they are, and hand the memory on to their readers.
bool handsMemoryOn(const Op& op)
{
    static const OpTypes types = opTypesIn("assign cast flatten reshape squeeze unsqueeze");
    return types.contains(op.type);
}

bool mayWorkInPlace(const Op& op)
{
    static const OpTypes types = opTypesIn(
        "abs acos acosh add addmm affine_channel asin asinh atan atanh baddbmm bce_loss bitwise_and bitwise_left_shift "
        "bitwise_not bitwise_or bitwise_right_shift bitwise_xor ceil clip copysign cos cosh cross_entropy_with_softmax "
        "cumprod cumsum digamma divide dropout equal erf erfinv expm1 fill fill_diagonal fill_diagonal_tensor floor "
        "floor_divide gammaincc gammaln greater_equal greater_than i0 increment index_add index_elementwise_put "
        "index_elementwise_put_with_tensor index_put lerp less_equal less_than lgamma log log10 log1p log2 logical_and "
        "logical_not logical_or logical_xor logit masked_fill multiply not_equal polygamma pow put_along_axis "
        "reciprocal remainder renorm rint rsqrt scale scatter set_value set_value_with_tensor "
        "sigmoid_cross_entropy_with_logits silu sin sinh square subtract tan thresholded_relu tril triu trunc where "
        "elu exp leaky_relu relu round sigmoid softmax sqrt tanh");
    return types.contains(op.type);
}

/// The pass counts elements as this does, with -1 for an unknown first size, and gives up on any other unknown one.
std::optional<double> countForPass(const Type& type)
{
    if (type.kind != TypeKind::Tensor || !type.shape) {
        return std::nullopt;
    }
    double count = 1;
    for (std::size_t axis = 0; axis < type.shape->size(); ++axis) {
        const std::int64_t size = (*type.shape)[axis].size;
        if (size < 0 && (axis > 0 || type.shape->size() == 1)) {
            return std::nullopt;
        }
        count *= static_cast<double>(size);
    }
    return count;
}

Table<ValueId, bool> valuesWithSeveralReaders(const Program& program)
{
    Table<ValueId, OpId> readers(program.values.size());
    Table<ValueId, bool> isShared(program.values.size(), false);
    for (const OpId id : program.ops.ids()) {
        for (const Input& input : program.ops[id].inputs) {
            if (input.value) {
                isShared[input.value] = isShared[input.value] || (readers[input.value] && readers[input.value] != id);
                readers[input.value] = id;
            }
        }
    }
    return isShared;
}

/// Lists the values that the arms of a branch make for one of its results.
std::vector<ValueId> yieldedAs(const Program& program, const Op& branch, ValueId result)
{
    const auto output = std::ranges::find(branch.outputs, result, &Output::value);
    const auto place = static_cast<std::size_t>(output - branch.outputs.begin());
    std::vector<ValueId> yielded;
    for (const BlockId arm : branch.blocks) {
        const OpId yield = program.yieldOf(arm);
        const bool hasOne = yield && place < program.ops[yield].inputs.size();
        const ValueId value = hasOne ? program.ops[yield].inputs[place].value : ValueId();
        if (value && program.values[value].block == arm) {
            yielded.push_back(value);
        }
    }
    return yielded;
}

} // namespace

std::vector<Hazard> findOverwrites(const Program& program)
{
    const Table<ValueId, bool> isShared = valuesWithSeveralReaders(program);
    // For each value, this is the shared result of oneDNN whose memory it may be.
    Table<ValueId, ValueId> viewed(program.values.size());
    std::vector<Hazard> found;
    for (const Block& block : program.blocks) {
        for (const OpId id : block.ops) {
            const Op& op = program.ops[id];
            const bool mayBeOneDnn = mayRunInOneDnn(program, op);
            const std::size_t place = op.type == "where" ? 1 : 0;
            const ValueId operand = place < op.inputs.size() ? op.inputs[place].value : ValueId();
            const ValueId result = op.outputs.empty() ? ValueId() : op.outputs.front().value;
            // A division has a kernel in oneDNN, and yet the predictor may run it outside.
            if ((!mayBeOneDnn || op.type == "divide") && operand && result && viewed[operand] &&
                program.typeOf(operand).dtype == program.typeOf(result).dtype) {
                const std::optional<double> count = countForPass(program.typeOf(operand));
                if (handsMemoryOn(op)) {
                    viewed[result] = viewed[operand];
                } else if (mayWorkInPlace(op) && count && count == countForPass(program.typeOf(result))) {
                    found.push_back({id, viewed[operand]});
                }
            }
            for (const Output& output : op.outputs) {
                if (mayBeOneDnn && output.value && output.write == Write::Whole && isShared[output.value]) {
                    viewed[output.value] = output.value;
                }
            }
        }
    }
    return found;
}

std::vector<Hazard> findReadersOfOneDnnBranches(const Program& program)
{
    std::vector<Hazard> found;
    for (const OpId id : program.ops.ids()) {
        const Op& reader = program.ops[id];
        if (program.blocks.size() == 1 || reader.kind != OpKind::Compute || !reader.blocks.empty() ||
            mayRunInOneDnn(program, reader)) {
            continue;
        }
        std::vector<ValueId> pending = collect(reader.inputs, &Input::value);
        std::unordered_set<ValueId> seen;
        while (!pending.empty()) {
            const ValueId value = pending.back();
            pending.pop_back();
            const OpId branch = value && seen.insert(value).second ? program.values[value].writer : OpId();
            if (!branch || program.ops[branch].control != Control::Branch) {
                continue;
            }
            for (const ValueId yielded : yieldedAs(program, program.ops[branch], value)) {
                const OpId writer = program.values[yielded].writer;
                if (writer && mayRunInOneDnn(program, program.ops[writer])) {
                    found.push_back({id, yielded});
                }
                pending.push_back(yielded);
            }
        }
    }
    return found;
}

} // namespace shears::pir
