#include "core/convert/to_onnx/graph.h"

namespace shears::to_onnx {
namespace {

/// A Loop reads a count and a condition before its states. Its body gives a condition before them.
constexpr std::size_t firstState = 2;

std::size_t positionOf(const std::vector<SlotId>& slots, SlotId slot)
{
    return static_cast<std::size_t>(std::ranges::find(slots, slot) - slots.begin());
}

class Liveness {
public:
    explicit Liveness(Net& net) : m_net(net), m_isNeeded(net.slots.size(), false), m_isKept(net.nodes.size(), false)
    {
        for (const SlotId result : net.graphs[topGraph].results) {
            need(result);
        }
        while (!m_pending.empty()) {
            const SlotId slot = m_pending.back();
            m_pending.pop_back();
            follow(slot);
        }
    }

    Table<SlotId, int> sweep()
    {
        Table<SlotId, int> readers(m_net.slots.size(), 0);
        const auto count = [&readers](std::span<const SlotId> slots) {
            for (const SlotId slot : slots | std::views::filter(&SlotId::operator bool)) {
                ++readers[slot];
            }
        };
        for (Graph& graph : m_net.graphs) {
            std::erase_if(graph.nodes, [this](NodeId node) { return !m_isKept[node]; });
            for (const NodeId id : graph.nodes) {
                Node& node = m_net.nodes[id];
                trim(node);
                count(node.inputs);
                for (const GraphId body : node.bodies) {
                    count(m_net.graphs[body].results);
                }
            }
        }
        count(m_net.graphs[topGraph].results);
        return readers;
    }

private:
    void need(SlotId slot)
    {
        if (slot && !m_isNeeded[slot]) {
            m_isNeeded[slot] = true;
            m_pending.push_back(slot);
        }
    }

    void follow(SlotId slot)
    {
        const NodeId id = m_net.slots[slot].node;
        if (!id) {
            return;
        }
        const Node& node = m_net.nodes[id];
        const bool isNew = !m_isKept[id];
        m_isKept[id] = true;
        if (node.type == "Loop") {
            followLoop(node, slot);
            return;
        }
        for (const SlotId input : std::span(node.inputs).first(isNew ? node.inputs.size() : 0)) {
            need(input);
        }
        for (const GraphId arm : node.bodies) {
            need(m_net.graphs[arm].results[positionOf(node.outputs, slot)]);
        }
    }

    void followLoop(const Node& loop, SlotId slot)
    {
        const Graph& body = m_net.graphs[loop.bodies.front()];
        need(loop.inputs[0]);
        need(loop.inputs[1]);
        need(body.results.front());
        std::size_t state = positionOf(loop.outputs, slot);
        if (state == loop.outputs.size()) {
            if (positionOf(body.parameters, slot) < firstState) {
                return;
            }
            state = positionOf(body.parameters, slot) - firstState;
        }
        need(loop.outputs[state]);
        need(body.results[state + 1]);
        need(state + firstState < loop.inputs.size() ? loop.inputs[state + firstState] : SlotId());
    }

    void trim(Node& node)
    {
        const auto drop = [](std::vector<SlotId>& slots, std::size_t position) {
            if (position < slots.size()) {
                slots.erase(slots.begin() + static_cast<long>(position));
            }
        };
        for (std::size_t i = node.bodies.empty() ? 0 : node.outputs.size(); i-- > 0;) {
            if (m_isNeeded[node.outputs[i]]) {
                continue;
            }
            drop(node.outputs, i);
            const bool isLoop = node.type == "Loop";
            for (const GraphId body : node.bodies) {
                drop(m_net.graphs[body].results, isLoop ? i + 1 : i);
                drop(m_net.graphs[body].parameters, i + firstState);
            }
            drop(node.inputs, i + firstState);
        }
    }

    Net& m_net;
    Table<SlotId, bool> m_isNeeded;
    Table<NodeId, bool> m_isKept;
    std::vector<SlotId> m_pending;
};

} // namespace

Outline eitherOf(const Outline& a, const Outline& b)
{
    // An array that is still empty says nothing of its items.
    if (a.dtype == DType::Unknown || b.dtype == DType::Unknown) {
        return a.dtype == DType::Unknown ? b : a;
    }
    require(a.dtype == b.dtype && a.isSequence == b.isSequence, "it gives {} on some paths and {} on others",
            nameOf(a.dtype), nameOf(b.dtype));
    Outline either{a.dtype, {}, a.isSequence};
    if (a.dims && b.dims && a.dims->size() == b.dims->size()) {
        std::ranges::transform(*a.dims, *b.dims, std::back_inserter(either.dims.emplace()),
                               [](std::int64_t one, std::int64_t other) { return one == other ? one : unknownSize; });
    }
    return either;
}

Table<SlotId, int> dropUnneeded(Net& net)
{
    return Liveness(net).sweep();
}

} // namespace shears::to_onnx
