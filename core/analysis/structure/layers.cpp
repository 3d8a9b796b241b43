#include "core/analysis/structure/layers.h"

#include <algorithm>

namespace shears::structure {
namespace {

/// A bias, a norm and a GELU that is spelt out take about so many steps.
constexpr std::size_t longestFinish = 12;

bool mayFinish(const Step& step)
{
    const bool reduces = step.job == "mean" || step.job == "sum" || step.type.starts_with("Reduce");
    return !reduces && (step.category == Category::Activation || step.category == Category::Normalisation ||
                        step.category == Category::Arithmetic || step.category == Category::Quantisation);
}

class LayerFinder {
public:
    explicit LayerFinder(Sequence& sequence) : m_sequence(sequence), m_lastReaders(sequence.steps.size(), 0)
    {
        for (Position position = 0; position < sequence.steps.size(); ++position) {
            const Position last = sequence.steps[position].lastReader;
            const bool endsInTraining = last < sequence.steps.size() && sequence.steps[last].isTraining;
            m_lastReaders[position] = endsInTraining ? position : last;
            for (const Operand& operand : sequence.operandsOf(position)) {
                if (operand.writer != nowhere && !sequence.steps[position].isTraining) {
                    m_lastReaders[operand.writer] = std::max(m_lastReaders[operand.writer], position);
                }
            }
        }
    }

    void mark()
    {
        for (Position position = 0; position < m_sequence.steps.size();) {
            const Position layer = layerAfterQuantisers(position);
            const Position end = layer == nowhere ? position + 1 : endOfLayer(layer);
            while (++position < end) {
                m_sequence.steps[position].isInLayer = true;
            }
        }
    }

private:
    /// Finds the layer that stands at a position, or that alone reads the quantisers which begin there.
    Position layerAfterQuantisers(Position position) const
    {
        constexpr std::size_t mostQuantisers = 2;
        const Position last = std::min(position + mostQuantisers, m_sequence.steps.size() - 1);
        while (position < last && m_sequence.steps[position].category == Category::Quantisation &&
               m_sequence.steps[position].lastReader == position + 1) {
            ++position;
        }
        const Step& step = m_sequence.steps[position];
        return step.category == Category::Layer && step.readsConstant ? position : nowhere;
    }

    Position endOfLayer(Position layer) const
    {
        const auto isInside = [layer](const Operand& operand) {
            return operand.writer != nowhere && operand.writer >= layer;
        };
        Position end = layer + 1;
        Position reach = m_lastReaders[layer];
        for (Position next = end; next < std::min(m_sequence.steps.size(), layer + longestFinish); ++next) {
            const Step& step = m_sequence.steps[next];
            if (!mayFinish(step) || step.operandCount == 0 || layerAfterQuantisers(next) != nowhere ||
                !std::ranges::all_of(m_sequence.operandsOf(next), isInside)) {
                break;
            }
            end = reach <= next ? next + 1 : end;
            reach = std::max(reach, m_lastReaders[next]);
        }
        return end;
    }

    Sequence& m_sequence;
    /// Gradients read what lies inside a layer too, so they do not count here.
    std::vector<Position> m_lastReaders;
};

} // namespace

void markLayers(Sequence& sequence)
{
    LayerFinder(sequence).mark();
}

} // namespace shears::structure
