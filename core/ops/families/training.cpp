// Losses, metrics and optimizers.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

void crossEntropy(Call& call)
{
    same(call);
    Dims dims = call.in().dims;
    require(!dims.empty(), "its input is a scalar");
    dims[axisIn(call.integer("axis"), dims.size())] = 1;
    call.give(call.in().dtype, dims, 1);
}

} // namespace

void defineTraining(Definitions& all)
{
    const Definer loss{all, Category::Loss};
    loss({{"softmax_with_cross_entropy", "cross_entropy_with_softmax"}}, crossEntropy, {{"x", "Logits"}, "label"},
         {.results = {"Softmax", "Loss"}, .defaults = {{"axis", -1}, {"ignore_index", -100}, {"use_softmax", true}}});
    loss({"cross_entropy", "cross_entropy2"}, noRule, {"x", "label"}, {.results = {"Y"}});
    loss({"sigmoid_cross_entropy_with_logits"}, noRule, {"x", "label", "pos_weight"});
    loss({"log_loss"}, noRule, {{"x", "Predicted"}, {"label", "Labels"}}, {.results = {"Loss"}});
    loss({"bce_loss"}, noRule, {"x", "label"});
    loss({{"square_error_cost", none}, {"smooth_l1_loss", none}});
    loss({"huber_loss"}, noRule, {"x", "y"});
    loss({"warpctc"}, noRule, {{"x", "Logits"}, "label", {"length", "LogitsLength"}, {"label_length", "LabelLength"}},
         {.results = {"Loss"}});
    loss({"accuracy"}, noRule, {{"x", "Out"}, "indices", "label"}, {.results = {"Accuracy"}});
    loss({"auc"}, noRule,
         {{"x", "Predict"}, "label", {"positives", "StatPos"}, {"negatives", "StatNeg"}, {"weights", "InsTagWeight"}},
         {.results = {"AUC"}});

    const Definer optimizer{all, Category::Optimizer};
    optimizer({"sgd", "adamax", "adagrad", "adadelta", "rmsprop", "lamb", "lars_momentum", "ftrl", "merged_momentum",
               "merged_adam"});
    optimizer({"momentum"}, noRule, {}, {.aliases = {{0, 0}, {1, 2}}});
    optimizer({"adam", "adamw"}, noRule, {}, {.aliases = {{0, 0}, {1, 3}, {2, 4}}});
}

} // namespace shears::families
