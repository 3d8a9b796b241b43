#pragma once

#include "core/analysis/structure/sequence.h"

#include <algorithm>

namespace shears::structure {

/// Says something of each step of a sequence.
using StepSet = std::vector<bool>;

/// The forward steps of a sequence, as a graph of the data that they hand on. A step that only takes the sizes of a
/// tensor does not count as reading it.
class Network {
public:
    explicit Network(const Sequence& sequence);

    const Sequence& sequence() const { return m_sequence; }
    std::size_t size() const { return m_sequence.steps.size(); }
    auto positions() const { return m_sequence.whole().positions(); }
    const Step& operator[](Position position) const { return m_sequence.steps[position]; }

    /// Lists the steps whose data a step reads.
    std::span<const Position> writers(Position position) const
    {
        return std::span(m_writers).subspan(m_starts[position], m_starts[position + 1] - m_starts[position]);
    }

    /// A step has weights that were learnt: it is a layer, or runs a block with one.
    bool isLayer(Position position) const { return m_isLayer[position]; }
    /// These two include the step itself.
    bool hasLayerAbove(Position position) const { return m_hasLayerAbove[position]; }
    bool hasLayerBelow(Position position) const { return m_hasLayerBelow[position]; }
    /// Whether another layer lies below the step.
    bool feedsLayer(Position position) const { return m_feedsLayer[position]; }

    template <typename Test>
    StepSet where(const Test& holds) const
    {
        StepSet set(size());
        for (const Position position : positions()) {
            set[position] = !(*this)[position].isTraining && holds(position);
        }
        return set;
    }

    /// Adds all that the steps of a set are computed from.
    StepSet withAncestors(StepSet set) const;
    /// Adds all that is computed from them.
    StepSet withDescendants(StepSet set) const;

    /// Tells whether a step weighs values by scores that a softmax has made.
    bool isAttention(Position position) const;
    /// Tells whether a step adds a shortcut to what a layer has just given.
    bool closesBlock(Position position) const;

private:
    /// Looks back through the steps that only rearrange or drop elements.
    bool followsSoftmax(Position position) const;
    bool hasWeights(Position position) const;

    const Sequence& m_sequence;
    std::vector<std::size_t> m_starts{0};
    std::vector<Position> m_writers;
    StepSet m_isLayer;
    StepSet m_hasLayerAbove;
    StepSet m_hasLayerBelow;
    StepSet m_feedsLayer;
};

inline bool any(const StepSet& set)
{
    return std::ranges::find(set, true) != set.end();
}

} // namespace shears::structure
