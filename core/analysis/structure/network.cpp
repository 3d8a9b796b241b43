#include "core/analysis/structure/network.h"

#include <algorithm>

namespace shears::structure {

Network::Network(const Sequence& sequence) : m_sequence(sequence)
{
    for (const Position position : positions()) {
        const Step& step = sequence.steps[position];
        for (const Operand& operand : sequence.operandsOf(position)) {
            if (operand.writer != nowhere && !step.takesSizes && !step.isTraining) {
                m_writers.push_back(operand.writer);
            }
        }
        m_starts.push_back(m_writers.size());
    }
    m_isLayer = where([this](Position position) { return hasWeights(position); });
    m_hasLayerAbove = withDescendants(m_isLayer);
    m_hasLayerBelow = withAncestors(m_isLayer);
    m_feedsLayer.resize(size());
    for (const Position position : positions()) {
        for (const Position writer : writers(position)) {
            m_feedsLayer[writer] = m_feedsLayer[writer] || m_hasLayerBelow[position];
        }
    }
}

StepSet Network::withAncestors(StepSet set) const
{
    for (const Position position : positions() | std::views::reverse) {
        if (set[position]) {
            std::ranges::for_each(writers(position), [&set](Position writer) { set[writer] = true; });
        }
    }
    return set;
}

StepSet Network::withDescendants(StepSet set) const
{
    for (const Position position : positions()) {
        set[position] =
            set[position] || std::ranges::any_of(writers(position), [&set](Position writer) { return set[writer]; });
    }
    return set;
}

bool Network::followsSoftmax(Position position) const
{
    constexpr int mostSteps = 4;
    for (Position writer : writers(position)) {
        for (int steps = 0; steps < mostSteps && writers(writer).size() == 1 && movesElements((*this)[writer]);
             ++steps) {
            writer = writers(writer).front();
        }
        if ((*this)[writer].job == "softmax") {
            return true;
        }
    }
    return false;
}

bool Network::isAttention(Position position) const
{
    const Step& step = (*this)[position];
    return step.job == "flash_attn" ||
           (step.category == Category::Layer && !step.readsConstant && followsSoftmax(position));
}

bool Network::closesBlock(Position position) const
{
    const auto endsLayer = [this](Position writer) {
        while (writers(writer).size() == 1 && !m_isLayer[writer] &&
               ((*this)[writer].isInLayer || (*this)[writer].isFinish)) {
            writer = writers(writer).front();
        }
        return m_isLayer[writer];
    };
    return (*this)[position].job == "add" && m_sequence.isJoin(position) &&
           std::ranges::any_of(writers(position), endsLayer);
}

bool Network::hasWeights(Position position) const
{
    const Step& step = (*this)[position];
    // Detectors turn a distribution into a distance with a product by 0, 1, 2 and so on, which is decoding.
    return step.holdsLayers || isEmbedding(step) || step.isRecurrent ||
           (step.category == Category::Layer && step.readsConstant && !followsSoftmax(position));
}

} // namespace shears::structure
