#include "core/convert/to_onnx/forms.h"

// Matrix products, lookups and normalisations.

namespace shears::to_onnx {
namespace {

void multiply(Step& step)
{
    step.expectDefault("head_number");
    const auto operand = [&step](std::string_view name, std::string_view flag) {
        const Term term = step.term(name);
        return step.flag(flag) && term.rank() > 1 ? swapLastAxes(term) : term;
    };
    step.yield(multiplyMatrices(operand("x", "transpose_x"), operand("y", "transpose_y")) * step.number("alpha"));
}

void multiplyFlattened(Step& step)
{
    step.expectDefault("padding_weights");
    const Term x = step.term();
    const Term y = step.term("y");
    const auto rows = static_cast<std::size_t>(step.integer("x_num_col_dims"));
    const std::int64_t depth = step.integer("y_num_col_dims");
    const Term matrix = merge(merge(y, static_cast<std::size_t>(depth), y.rank()), 0, static_cast<std::size_t>(depth));
    Term result = multiplyMatrices(merge(x, rows, x.rank()), matrix);
    result = step.has("bias") ? result + flatten(step.term("bias")) : result;
    result = step.oneOf("activation_type", {"", "relu"}) == "relu" ? apply("Relu", result) : result;
    if (result.rank() != step.outline().rank()) {
        result = reshape(result, {step.builder().list(Dims(rows, 0)), slice(shapeOf(y), 0, depth, toTheEnd)});
    }
    step.yield(result);
}

void lookUp(Step& step)
{
    Term ids = step.term("ids");
    require(isIndex(ids.dtype()), "its ids are {}", step.in("ids"));
    ids = ids.rank() == step.outline().rank() ? squeeze(ids, {-1}) : ids;
    const Term rows = gather(step.term("table"), ids, 0);
    const double padding = step.number("padding_idx");
    step.yield(padding < 0 ? rows : where(unsqueeze(equal(ids, padding), {-1}), 0.0, rows));
}

/// Gives an operand that has a number for each channel, or else the same number for all.
Term perChannel(const Step& step, std::string_view operand, double otherwise)
{
    const Term image = step.image();
    return step.has(operand)
               ? flatten(step.term(operand))
               : expand(step.builder().number(otherwise, image.dtype()), listOf(step.builder(), {sizeOf(image, 1)}));
}

Term scaledByChannel(const Step& step, Term image)
{
    image = step.has("scale") ? image * along(step.term("scale"), 0, image.rank() - 1) : image;
    return step.has("bias") ? image + along(step.term("bias"), 0, image.rank() - 1) : image;
}

void batchNorm(Step& step)
{
    requireInference(step.flag("use_global_stats") || (step.flag("is_test") && !step.flag("trainable_statistics")));
    const Term image = step.image();
    const Terms operands{image, perChannel(step, "scale", 1), perChannel(step, "bias", 0), perChannel(step, "mean", 0),
                         perChannel(step, "variance", 1)};
    step.yieldImage(
        step.builder().add("BatchNormalization", operands, image.outline(), {{"epsilon", step.number("epsilon")}}));
    step.yield(step.term("mean"), 1);
    step.yield(step.term("variance"), 2);
}

void layerNorm(Step& step)
{
    const Term x = step.term();
    const std::size_t first = axisIn(step.integer("begin_norm_axis"), x.rank());
    // Runtimes know it by this order of nodes, and by axes that count from the end.
    Dims axes = allAxes(x);
    axes.erase(axes.begin(), axes.begin() + static_cast<long>(first));
    const Term sizes = slice(shapeOf(x), 0, axes.front(), toTheEnd);
    const auto shaped = [&](std::string_view operand) {
        return !step.has(operand) ? Term()
               : axes.size() == 1 ? flatten(step.term(operand))
                                  : reshape(step.term(operand), sizes);
    };
    const Term mean = reduce("ReduceMean", x, axes, true);
    const Term centred = x - mean;
    const Term variance = reduce("ReduceMean", combine("Pow", centred, 2), axes, true);
    if (step.builder().opset() >= 17 && step.has("scale")) {
        step.yield(step.builder().add("LayerNormalization", {x, shaped("scale"), shaped("bias")}, x.outline(),
                                      {{"axis", first}, {"epsilon", step.number("epsilon")}}));
    } else {
        Term result = centred / apply("Sqrt", variance + step.number("epsilon"));
        result = step.has("scale") ? result * shaped("scale") : result;
        step.yield(step.has("bias") ? result + shaped("bias") : result);
    }
    for (std::size_t result = 1; const Term statistic : {mean, variance}) {
        step.yield(step.semantics() == Semantics::Paddle2 ? flatten(statistic) : squeeze(statistic, axes), result++);
    }
}

void groupNorm(Step& step)
{
    Builder& builder = step.builder();
    const Term image = step.image();
    const std::int64_t groups = step.integer("groups");
    require(groups > 0 && image.rank() > 1, "{} does not divide into {} groups", step.in(), groups);
    const Term rows = reshape(image, {0.0, static_cast<double>(groups), -1.0});
    const auto filled = [&](double value) {
        return expand(builder.number(value, image.dtype()), builder.list({groups}));
    };
    const Term even = builder.add("InstanceNormalization", {rows, filled(1), filled(0)}, rows.outline(),
                                  {{"epsilon", step.number("epsilon")}});
    step.yieldImage(scaledByChannel(step, reshape(even, shapeOf(image))));
}

void instanceNorm(Step& step)
{
    const Term image = step.term().rank() == 2 ? unsqueeze(step.term(), {2}) : step.term();
    const Term result =
        step.builder().add("InstanceNormalization", {image, perChannel(step, "scale", 1), perChannel(step, "bias", 0)},
                           image.outline(), {{"epsilon", step.number("epsilon")}});
    step.yield(step.term().rank() == 2 ? squeeze(result, {2}) : result);
}

void dropout(Step& step)
{
    requireInference(step.flag("is_test"));
    const bool scales = step.oneOf("mode", {"downgrade_in_infer", "upscale_in_train"}) != "upscale_in_train";
    step.yield(scales ? step.term() * (1 - step.scalar("p", step.in().dtype)) : step.term());
}

} // namespace

void addLayerForms(Forms& forms)
{
    forms.add({"matmul_v2", "matmul", "bmm"}, multiply);
    forms.add({"mul", "fc"}, multiplyFlattened);
    forms.add({"lookup_table_v2", "lookup_table"}, lookUp);
    forms.add({"batch_norm", "sync_batch_norm"}, batchNorm);
    forms.add({"affine_channel"}, [](Step& step) { step.yieldImage(scaledByChannel(step, step.image())); });
    forms.add({"layer_norm"}, layerNorm);
    forms.add({"group_norm"}, groupNorm);
    forms.add({"instance_norm"}, instanceNorm);
    forms.add({"norm"}, [](Step& step) {
        const Term x = step.term();
        step.yield(x /
                   apply("Sqrt", reduce("ReduceSum", x * x, {step.integer("axis")}, true) + step.number("epsilon")));
    });
    forms.add({"dropout"}, dropout);
}

} // namespace shears::to_onnx
