#include "core/engines/native/dnn.h"
#include "core/engines/native/kernels.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::engines {
namespace {

using Activation = float (*)(float);
using Floats = std::vector<float>;

/// Paddle's recurrent ops clamp the argument to these very bounds.
float clampedSigmoid(float x)
{
    return 1 / (1 + std::exp(-std::clamp(x, -40.0F, 13.0F)));
}

Activation activationOf(const Work& work, std::string_view attribute)
{
    const std::string_view name = work.oneOf(attribute, {"sigmoid", "tanh", "relu", "identity"});
    if (name == "sigmoid") {
        return clampedSigmoid;
    }
    if (name == "tanh") {
        return [](float x) { return std::tanh(x); };
    }
    return name == "relu" ? +[](float x) { return std::max(x, 0.0F); } : +[](float x) { return x; };
}

/// Returns the state with which one of `count` sequences begins.
Floats firstState(const Work& work, std::string_view operand, std::size_t index, std::size_t count, std::int64_t width)
{
    Floats state(static_cast<std::size_t>(width), 0);
    if (work.has(operand)) {
        std::copy_n(floatsOf(work, operand, static_cast<std::int64_t>(count) * width) + index * state.size(), width,
                    state.begin());
    }
    return state;
}

/// Returns the input with the first part of the bias added to each row, for the steps to add to.
Tensor biasedGates(const Work& work, const float* bias)
{
    Tensor gates = copied(work.in());
    float* numbers = gates.data<float>();
    for (std::int64_t i = 0, count = bias != nullptr ? gates.count() : 0; i < count; ++i) {
        numbers[i] += bias[i % gates.dims[1]];
    }
    return gates;
}

std::int64_t rowAt(const Sequence& sequence, std::int64_t step, bool isReversed)
{
    return sequence.first + (isReversed ? sequence.length - 1 - step : step);
}

void gru(Work& work)
{
    const std::int64_t width = work.outline().dims[1];
    const float* weight = floatsOf(work, "weight", 3 * width * width);
    const Tensor gates = biasedGates(work, work.has("bias") ? floatsOf(work, "bias", 3 * width) : nullptr);
    const Activation gate = activationOf(work, "gate_activation");
    const Activation activate = activationOf(work, "activation");
    const bool isReversed = work.flag("is_reverse");
    const bool updateKeeps = work.flag("origin_mode");
    const std::vector<Sequence> sequences = sequencesOf(work.in());
    Tensor& out = work.output();
    out.lod = work.in().lod;
    Floats reset(static_cast<std::size_t>(width));
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        const Floats first = firstState(work, "h0", index, sequences.size(), width);
        const float* before = first.data();
        for (std::int64_t step = 0; step < sequences[index].length; ++step) {
            const std::int64_t row = rowAt(sequences[index], step, isReversed);
            float* update = gates.data<float>() + row * 3 * width;
            float* candidate = update + 2 * width;
            float* hidden = out.data<float>() + row * width;
            // The weight is two matrices, one after the other: for the gates, and for the candidate.
            dnn::addProduct({1, 2 * width, width}, before, weight, update);
            std::transform(update + width, candidate, before, reset.begin(),
                           [=](float x, float h) { return gate(x) * h; });
            dnn::addProduct({1, width, width}, reset.data(), weight + 2 * width * width, candidate);
            for (std::int64_t i = 0; i < width; ++i) {
                const float kept = updateKeeps ? gate(update[i]) : 1 - gate(update[i]);
                hidden[i] = kept * before[i] + (1 - kept) * activate(candidate[i]);
            }
            before = hidden;
        }
    }
}

void lstm(Work& work)
{
    const std::int64_t width = work.outline().dims[1];
    const bool peeps = work.flag("use_peepholes");
    const float* weight = floatsOf(work, "weight", 4 * width * width);
    const float* bias = floatsOf(work, "bias", (peeps ? 7 : 4) * width);
    const Tensor gates = biasedGates(work, bias);
    const Activation gate = activationOf(work, "gate_activation");
    const Activation activateCell = activationOf(work, "cell_activation");
    const Activation activateCandidate = activationOf(work, "candidate_activation");
    const bool isReversed = work.flag("is_reverse");
    const std::vector<Sequence> sequences = sequencesOf(work.in());
    Tensor& hiddens = work.output();
    Tensor& cells = work.output(1);
    hiddens.lod = cells.lod = work.in().lod;
    for (std::size_t index = 0; index < sequences.size(); ++index) {
        Floats hidden = firstState(work, "h0", index, sequences.size(), width);
        Floats cell = firstState(work, "c0", index, sequences.size(), width);
        for (std::int64_t step = 0; step < sequences[index].length; ++step) {
            const std::int64_t row = rowAt(sequences[index], step, isReversed);
            float* sums = gates.data<float>() + row * 4 * width;
            dnn::addProduct({1, 4 * width, width}, hidden.data(), weight, sums);
            for (std::int64_t i = 0; i < width; ++i) {
                float& memory = cell[static_cast<std::size_t>(i)];
                // After the candidate come the input, forget and output gates, and their peepholes in that order.
                const auto opening = [&](std::int64_t which) {
                    return gate(sums[which * width + i] + (peeps ? memory * bias[(3 + which) * width + i] : 0));
                };
                memory = activateCandidate(sums[i]) * opening(1) + memory * opening(2);
                hidden[static_cast<std::size_t>(i)] = opening(3) * activateCell(memory);
            }
            std::ranges::copy(hidden, hiddens.data<float>() + row * width);
            std::ranges::copy(cell, cells.data<float>() + row * width);
        }
    }
}

/// The `rnn` op: layers of LSTM, GRU or plain cells over a padded batch, with time as the first axis.
class Stack {
public:
    explicit Stack(Work& work) : m_work(work)
    {
        requireTestMode(work.flag("is_test") || work.number("dropout_prob") == 0);
        require(m_layers > 0 && m_width > 0 && std::ssize(m_weights) == 4 * m_layers * m_directions &&
                    m_states.size() == (m_mode == "LSTM" ? 2U : 1U) && std::ssize(m_lengths) == m_batch,
                "its weights, states or lengths do not fit its layers");
        for (Tensor& state : m_states) {
            state = copied(state).reshaped({m_layers * m_directions, m_batch, m_width});
        }
    }

    void run()
    {
        Tensor input = m_work.in();
        for (std::int64_t layer = 0; layer < m_layers; ++layer) {
            const Tensor output = Tensor::zeros(DType::Float32, m_work.outline().dims);
            for (std::int64_t direction = 0; direction < m_directions; ++direction) {
                sweep(input, layer * m_directions + direction, output);
            }
            input = output;
        }
        m_work.give(input);
        m_work.give(m_states, 2);
    }

private:
    /// All the matrices come first and then all the biases, for each cell that of its input and then of its state.
    Tensor project(const float* rows, std::int64_t count, std::int64_t depth, std::int64_t index) const
    {
        const Tensor matrix = m_weights[static_cast<std::size_t>(index)].reshaped({m_gates, depth});
        const Tensor bias = m_weights[static_cast<std::size_t>(index) + m_weights.size() / 2].reshaped({m_gates});
        Tensor sums = takeBox({count, m_gates}, bias, {{0, 1}});
        dnn::addProduct({count, m_gates, depth, true}, rows, matrix.data<float>(), sums.data<float>());
        return sums;
    }

    void sweep(const Tensor& input, std::int64_t cell, const Tensor& output) const
    {
        const std::int64_t direction = cell % m_directions;
        const Tensor fromInput = project(input.data<float>(), m_steps * m_batch, input.dims[2], 2 * cell);
        float* hiddens = m_states.front().data<float>() + cell * m_batch * m_width;
        float* memories = m_states.back().data<float>() + cell * m_batch * m_width;
        for (std::int64_t step = 0; step < m_steps; ++step) {
            const std::int64_t time = rowAt({0, m_steps}, step, direction == 1);
            const Tensor fromState = project(hiddens, m_batch, m_width, 2 * cell + 1);
            for (std::int64_t item = 0; item < m_batch; ++item) {
                if (time < m_lengths[static_cast<std::size_t>(item)]) {
                    const std::int64_t row = time * m_batch + item;
                    float* hidden = hiddens + item * m_width;
                    advance(fromInput.data<float>() + row * m_gates, fromState.data<float>() + item * m_gates, hidden,
                            memories + item * m_width);
                    std::copy_n(hidden, m_width, output.data<float>() + (row * m_directions + direction) * m_width);
                }
            }
        }
    }

    void advance(const float* x, const float* h, float* hidden, float* memory) const
    {
        for (std::int64_t i = 0; i < m_width; ++i) {
            const auto sum = [&](std::int64_t gate) { return x[gate * m_width + i] + h[gate * m_width + i]; };
            if (m_gates == 4 * m_width) {
                memory[i] = clampedSigmoid(sum(1)) * memory[i] + clampedSigmoid(sum(0)) * std::tanh(sum(2));
                hidden[i] = clampedSigmoid(sum(3)) * std::tanh(memory[i]);
            } else if (m_gates == 3 * m_width) {
                const float candidate = std::tanh(x[2 * m_width + i] + clampedSigmoid(sum(0)) * h[2 * m_width + i]);
                hidden[i] = candidate + clampedSigmoid(sum(1)) * (hidden[i] - candidate);
            } else {
                hidden[i] = m_mode == "RNN_RELU" ? std::max(sum(0), 0.0F) : std::tanh(sum(0));
            }
        }
    }

    Work& m_work;
    std::string_view m_mode = m_work.oneOf("mode", {"RNN_TANH", "RNN_RELU", "LSTM", "GRU"});
    std::int64_t m_steps = m_work.in().dims[0];
    std::int64_t m_batch = m_work.in().dims[1];
    std::int64_t m_width = m_work.integer("hidden_size");
    std::int64_t m_gates = m_width * (m_mode == "LSTM" ? 4 : m_mode == "GRU" ? 3 : 1);
    std::int64_t m_layers = m_work.integer("num_layers");
    std::int64_t m_directions = m_work.flag("is_bidirec") ? 2 : 1;
    std::vector<Tensor> m_weights = m_work.list("weights");
    std::vector<Tensor> m_states = m_work.list("states");
    Dims m_lengths = m_work.integers("lengths", Dims(static_cast<std::size_t>(m_batch), m_steps));
};

} // namespace

void addRecurrences(Kernels& kernels)
{
    kernels.add({"gru"}, gru);
    kernels.add({"lstm"}, lstm);
    kernels.add({"rnn"}, [](Work& work) { Stack(work).run(); });
}

} // namespace shears::engines
