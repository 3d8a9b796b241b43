#pragma once

#include "core/base/text.h"
#include "core/formats/weight_loader.h"

#include <variant>

// An ONNX model while it is being made. Nodes that nothing needs are left in it, and are skipped when it is encoded.

namespace shears::to_onnx {

using SlotId = Index<struct SlotTag>;
using NodeId = Index<struct OnnxNodeTag>;
using GraphId = Index<struct OnnxGraphTag>;

inline constexpr GraphId topGraph{0};

struct Outline {
    DType dtype = DType::Unknown;
    /// It is absent where even the rank is unknown. A sequence has what its items have in common.
    std::optional<Dims> dims;
    bool isSequence = false;

    bool operator==(const Outline&) const = default;
};

/// Gives what is true of a value that may be either.
Outline eitherOf(const Outline& a, const Outline& b);

/// One number of a short list of sizes: a constant, or else an element of another value.
struct Item {
    std::int64_t number = 0;
    SlotId source;
};

/// One value of the model.
struct Slot {
    Outline outline;
    std::string name;
    GraphId graph;
    /// This node gives the value, or for a parameter of a loop's body it is that loop.
    NodeId node;
    /// A constant has its elements here. Those of a weight stay in its file until they are asked for.
    Tensor constant;
    const Variable* weight = nullptr;
    /// Where the elements of a short list of integers come from, if they were only moved here.
    std::optional<std::vector<Item>> items;

    bool isConstant() const { return constant.hasData() || weight != nullptr; }
};

struct Setting {
    Setting(const char* name, std::integral auto number) : name(name), value(static_cast<std::int64_t>(number)) {}
    Setting(const char* name, double number) : name(name), value(static_cast<float>(number)) {}
    Setting(const char* name, const char* text) : name(name), value(std::string(text)) {}
    Setting(const char* name, Dims numbers) : name(name), value(std::move(numbers)) {}
    Setting(const char* name, std::vector<std::string> texts) : name(name), value(std::move(texts)) {}

    std::string_view name;
    std::variant<std::int64_t, float, std::string, Dims, std::vector<std::string>> value;
};

using Settings = std::vector<Setting>;

template <typename T>
T settingOf(const Settings& settings, std::string_view name, T otherwise = {})
{
    const auto found = std::ranges::find(settings, name, &Setting::name);
    return found == settings.end() ? otherwise : std::get<T>(found->value);
}

struct Node {
    std::string_view type;
    /// An operand that is left out has no slot.
    std::vector<SlotId> inputs;
    std::vector<SlotId> outputs;
    Settings settings;
    /// These are the arms of an If, or the body of a Loop.
    std::vector<GraphId> bodies;
    GraphId graph;
    OpId origin;
};

struct Graph {
    GraphId parent;
    std::vector<SlotId> parameters;
    std::vector<SlotId> results;
    std::vector<NodeId> nodes;
};

struct Net {
    int opset = 0;
    Table<SlotId, Slot> slots;
    Table<NodeId, Node> nodes;
    Table<GraphId, Graph> graphs;
};

/// Takes out the nodes, the results of branches and the states of loops that no output needs, and counts the readers
/// of each value that is left.
Table<SlotId, int> dropUnneeded(Net& net);

} // namespace shears::to_onnx
