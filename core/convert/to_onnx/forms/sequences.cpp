#include "core/convert/to_onnx/forms.h"

namespace shears::to_onnx {
namespace {

struct CellKind {
    const char* type;
    /// For each of ONNX's gates, its place among Paddle's.
    Dims gates;
    Settings settings;
};

CellKind cellKindOf(const Step& step, std::size_t directions)
{
    const std::string_view mode = step.oneOf("mode", {"RNN_TANH", "RNN_RELU", "LSTM", "GRU"});
    if (mode == "LSTM") {
        return {"LSTM", {0, 3, 1, 2}};
    }
    if (mode == "GRU") {
        return {"GRU", {1, 0, 2}, {{"linear_before_reset", 1}}};
    }
    return {"RNN", {0}, {{"activations", std::vector<std::string>(directions, mode == "RNN_RELU" ? "Relu" : "Tanh")}}};
}

void stackOfCells(Step& step)
{
    requireInference(step.flag("is_test") || step.number("dropout_prob") == 0);
    Builder& builder = step.builder();
    const std::size_t directions = step.flag("is_bidirec") ? 2 : 1;
    const auto count = static_cast<std::int64_t>(directions);
    const std::int64_t layers = step.integer("num_layers");
    const std::int64_t width = step.integer("hidden_size");
    CellKind kind = cellKindOf(step, directions);
    kind.settings.insert(kind.settings.end(),
                         {{"hidden_size", width}, {"direction", count == 2 ? "bidirectional" : "forward"}});
    const Terms weights = step.terms("weights");
    const Terms states = step.terms("states");
    require(layers > 0 && std::ssize(weights) == 4 * layers * count &&
                states.size() == (kind.gates.size() == 4 ? 2U : 1U),
            "its weights, states or lengths do not fit its layers");
    // All the matrices come first and then all the biases, for each cell that of its input and then of its state.
    const auto packed = [&](std::size_t first) {
        Terms both;
        for (std::size_t direction = 0; direction < directions; ++direction) {
            const Term weight = builder.loaded(weights[first + 2 * direction]);
            const auto gate = [&](std::int64_t place) { return slice(weight, 0, place * width, (place + 1) * width); };
            both.push_back(concat(collect(kind.gates, gate), 0));
        }
        return stack(both, 0);
    };
    const Term lengths = step.has("lengths") ? cast(step.term("lengths"), DType::Int32) : Term();
    Term x = step.term();
    std::vector<Terms> lastStates(states.size());
    for (std::int64_t layer = 0; layer < layers; ++layer) {
        const auto first = static_cast<std::size_t>(2 * layer * count);
        const std::size_t biases = first + weights.size() / 2;
        Terms operands{x, packed(first), packed(first + 1), concat({packed(biases), packed(biases + 1)}, 1), lengths};
        std::vector<Outline> results{{x.dtype(), Dims{x.size(0), count, x.size(1), width}}};
        for (const Term state : states) {
            // Without a first state, ONNX starts from zeros.
            const Terms filling = state.operandsOf("Expand");
            const auto value = builder.elementsOf(filling.empty() ? state : filling.front());
            const bool isZero = value && std::ranges::count(value->numbers(), 0) == value->count();
            operands.push_back(isZero ? Term() : slice(state, 0, layer * count, (layer + 1) * count));
            results.push_back({x.dtype(), Dims{count, x.size(1), width}});
        }
        const Terms made = builder.add(kind.type, operands, results, kind.settings);
        x = count == 1 ? squeeze(made[0], {1}) : merge(transpose(made[0], {0, 2, 1, 3}), 2, 4);
        for (std::size_t i = 0; i < states.size(); ++i) {
            // ONNX Runtime gives zeros for a sequence without steps.
            const Term before = operands[5 + i];
            lastStates[i].push_back(lengths && before ? where(unsqueeze(lengths > 0.0, {1}), made[1 + i], before)
                                                      : made[1 + i]);
        }
    }
    step.yield(x);
    step.yield(collect(lastStates, [](const Terms& parts) { return concat(parts, 0); }), 2);
}

/// The scores of going from one tag to another, and of starting and ending on one, which may be absent.
struct Transitions {
    Term between;
    Term start;
    Term end;
};

/// Gives the score of the best path of each sequence, and its first `count` tags, with 0 after its end.
std::pair<Term, Term> bestPaths(Term emissions, Term lengths, Term count, const Transitions& transitions)
{
    const Term column = unsqueeze(lengths, {1});
    const Term first = pick(emissions, 1, 0);
    const Term tags = positions(sizeOf(emissions, 2));
    const auto advance = [&](Term time, const Terms& states) {
        const Term through = unsqueeze(states[0], {2}) + transitions.between;
        const Term moves = (time < column) & (time > 0.0);
        const Term next = reduce("ReduceMax", through, {1}) + gather(emissions, time, 1);
        return Turn{.states = {where(moves, next, states[0])}, .collected = {where(moves, argmax(through, 1), tags)}};
    };
    const Terms forward = repeat(count, {}, {transitions.start ? first + transitions.start : first}, advance);
    const Term scores = transitions.end ? forward[0] + transitions.end : forward[0];
    const auto retreat = [&](Term turn, const Terms& states) {
        const Term time = count - 1 - turn;
        return Turn{.states = {gatherElements(gather(forward[1], time, 0), states[0], 1)},
                    .collected = {squeeze(where(time < column, states[0], 0.0), {1})}};
    };
    const Term backwards = repeat(count, {}, {argmax(scores, 1, true)}, retreat)[1];
    Builder& builder = emissions.builder();
    const Term paths = slice(backwards, builder.list({-1}), builder.list({toTheStart}), {0}, builder.list({-1}));
    return {reduce("ReduceMax", scores, {1}), swapLastAxes(paths)};
}

void decodeViterbi(Step& step)
{
    Transitions transitions{step.term("transition")};
    if (step.flag("include_bos_eos_tag")) {
        transitions.start = pick(transitions.between, 0, -1);
        transitions.end = pick(transitions.between, 0, -2);
    }
    const Term lengths = cast(flatten(step.term("length")), DType::Int64);
    const auto [scores, paths] = bestPaths(step.term(), lengths, reduce("ReduceMax", lengths, {0}), transitions);
    step.yield(scores);
    step.yield(paths, 1);
}

void needsLod(Step& /*step*/)
{
    refuse("it goes by the LoD of its input, which ONNX does not have");
}

void decodeCrf(Step& step)
{
    if (!step.has("length")) {
        needsLod(step);
    }
    const Term table = step.term("transition");
    const Term lengths = cast(flatten(step.term("length")), DType::Int64);
    const Term count = sizeOf(step.term(), 1);
    const Term paths =
        bestPaths(step.term(), lengths, count, {slice(table, 0, 2, toTheEnd), pick(table, 0, 0), pick(table, 0, 1)})
            .second;
    if (!step.has("label")) {
        step.yield(paths);
        return;
    }
    const Term labels = reshape(cast(step.term("label"), DType::Int64), shapeOf(paths));
    step.yield(cast(equal(paths, labels) & (positions(count) < unsqueeze(lengths, {1})), DType::Int64));
}

} // namespace

void addSequenceForms(Forms& forms)
{
    forms.add({"rnn"}, stackOfCells);
    forms.add({"viterbi_decode"}, decodeViterbi);
    forms.add({"crf_decoding"}, decodeCrf);
    forms.add({"gru", "lstm", "sequence_pool", "sequence_softmax", "sequence_reverse", "sequence_expand",
               "sequence_conv", "box_clip"},
              needsLod);
    // Whatever would go by the new LoD is an obstacle itself.
    forms.add({"lod_reset"}, [](Step& step) { step.yield(step.term()); });
}

} // namespace shears::to_onnx
