// Recurrent layers, and the ops that decode or pool sequences.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

void rnn(Call& call)
{
    const Dims& x = dimsOfRank(call, "x", 3);
    call.give(call.in().dtype, {x[0], x[1], call.integer("hidden_size") * (call.flag("is_bidirec") ? 2 : 1)});
    const auto states =
        collect(call.list("states"), [&](const Tensor& state) { return Tensor{state.dtype, state.dims}; });
    call.give(states, 2);
    for (const Tensor& state : states) {
        agreed(state.rank() == 3 ? state.dims[1] : unknownSize, x[1],
               phrase("the batches of its state and of its input"));
    }
    agreed(x[2], call.integer("input_size", unknownSize), phrase("the widths of its input and of its weight"));
}

void recurrence(Call& call)
{
    const Dims& x = dimsOfRank(call, "x", 2);
    const Dims& weight = dimsOfRank(call, "weight", 2);
    agreed(x[1], weight[1], phrase("the widths of its input and of its weight"));
    for (const std::size_t result : {0, 1}) {
        call.give(call.in().dtype, {x[0], weight[0]}, result);
    }
}

void tags(Call& call)
{
    const Dims& x = dimsOfRank(call, "x", call.has("length") ? 3 : 2);
    const Dims& transition = dimsOfRank(call, "transition", 2);
    const std::int64_t count =
        agreed(x.back(), transition[1], phrase("the tags of its emissions and of its transitions"));
    agreed(transition[0], count + 2, phrase("the rows of its transitions and its tags with a start and an end"));
    call.give(DType::Int64, {x[0], call.has("length") ? x[1] : 1});
}

void viterbi(Call& call)
{
    const Dims& x = dimsOfRank(call, "x", 3);
    for (const std::int64_t size : dimsOfRank(call, "transition", 2)) {
        agreed(x[2], size, phrase("the tags of its emissions and of its transitions"));
    }
    call.give(call.in().dtype, {agreed(x[0], call.in("length").count(), phrase("its batch sizes"))});
    call.give(DType::Int64, {x[0], unknownSize}, 1);
}

void perSequence(Call& call)
{
    const Tensor& x = call.in();
    require(x.rank() > 0, "its input is a scalar");
    Dims dims = x.dims;
    dims.front() = x.lod.empty() ? unknownSize : std::ssize(x.lod.back()) - 1;
    call.give(x.dtype, dims);
}

void repeatedSequences(Call& call)
{
    Dims dims = call.in().dims;
    require(!dims.empty(), "its input is a scalar");
    dims.front() = unknownSize;
    call.give(call.in().dtype, dims);
}

void sequenceConvolution(Call& call)
{
    const Dims& x = dimsOfRank(call, "x", 2);
    const Dims& filter = dimsOfRank(call, "filter", 2);
    require(call.integer("context_length") > 0, "its kernel has no size");
    agreed(product(Dims{x[1], call.integer("context_length")}), filter[0],
           phrase("the widths of its input and of its weight"));
    call.give(call.in().dtype, {x[0], filter[1]});
    call.multiplyAdds = isKnown(x[0]) ? static_cast<double>(x[0]) * static_cast<double>(product(filter)) : -1;
}

} // namespace

void defineSequences(Definitions& all)
{
    const Definer sequence{all, Category::Sequence, {DropsLod}};
    sequence({"rnn"}, rnn,
             {{"x", "Input"}, {"states", "PreState"}, {"weights", "WeightList"}, {"lengths", "SequenceLength"}},
             {.results = {"Out", "DropoutState", "State"},
              .defaults = {{"mode", "RNN_TANH"}, {"num_layers", 1}, {"dropout_prob", 0}},
              .traits = {Recurrent},
              .aliases = {{1, 4}}});
    sequence({"gru"}, recurrence, {{"x", "Input"}, "h0", "weight", "bias"},
             {.results = {"Hidden"},
              .defaults = {{"gate_activation", "sigmoid"}, {"activation", "tanh"}},
              .traits = {Recurrent}});
    sequence({"lstm"}, recurrence, {{"x", "Input"}, "h0", "c0", "weight", "bias"},
             {.results = {"Hidden", "Cell"},
              .defaults = {{"gate_activation", "sigmoid"},
                           {"cell_activation", "tanh"},
                           {"candidate_activation", "tanh"},
                           {"use_peepholes", true}},
              .traits = {Recurrent}});
    sequence({"gru_unit"}, noRule, {{"x", "Input"}, {"h0", "HiddenPrev"}, "weight", "bias"},
             {.results = {"Gate", "ResetHiddenPrev", "Hidden"}});
    sequence({"crf_decoding"}, tags, {{"x", "Emission"}, "transition", "label", "length"},
             {.results = {"ViterbiPath"}});
    sequence({{"linear_chain_crf", none}});
    sequence({"viterbi_decode"}, viterbi, {{"x", "Input"}, "transition", "length"},
             {.results = {"Scores", "Path"}, .defaults = {{"include_bos_eos_tag", true}}});
    sequence({"sequence_pool"}, perSequence, {"x"}, {.defaults = {{"pooltype", "AVERAGE"}, {"pad_value", 0}}});
    sequence({"sequence_softmax"}, same);
    sequence({{"sequence_reverse", none}}, same, {"x"}, {.results = {"Y"}});
    sequence({"beam_search"}, noRule, {"pre_ids", "pre_scores", "ids", "scores"},
             {.results = {"selected_ids", "selected_scores", "parent_idx"}});
    sequence({"beam_search_decode"}, noRule, {"ids", "scores"}, {.results = {"SentenceIds", "SentenceScores"}});
    sequence({"gather_tree"}, noRule, {"ids", "parents"});
    sequence({"sequence_mask"}, noRule, {"x", {"length", "MaxLenTensor", "maxlen"}}, {.results = {"Y"}});
    sequence({"ctc_align"}, noRule, {{"x", "Input"}, {"length", "InputLength"}},
             {.results = {"Output", "OutputLength"}});
    sequence({"lod_reset"}, same, {"x", "y"});
    sequence({{"sequence_expand", none}}, repeatedSequences, {"x", "y"}, {.defaults = {{"ref_level", -1}}});
    sequence({"sequence_conv"}, sequenceConvolution,
             {"x",
              {"padding", "PaddingData"},
              "filter",
              renamed({"context_length", "contextLength"}),
              renamed({"context_start", "contextStart"}),
              renamed({"context_stride", "contextStride"}),
              renamed({"padding_trainable", "paddingTrainable"})},
             {.defaults = {{"context_start", 0}, {"context_stride", 1}}});
    sequence({"cvm"}, noRule, {"x", {"cvm", "CVM"}}, {.results = {"Y"}});
}

} // namespace shears::families
