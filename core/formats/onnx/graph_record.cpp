#include "core/formats/onnx/graph_record.h"

#include "core/formats/census.h"

#include <unordered_map>
#include <unordered_set>

namespace shears::onnx {
namespace {

/// Adds a node's operands, and what its graphs take from outside. The skeleton bounds how deep this goes.
void addReads(std::string_view node, std::vector<std::string_view>& reads)
{
    forEachField(node, [&reads](const wire::Field& field) {
        if (field.number == proto::NodeProto::kInputFieldNumber) {
            reads.push_back(field.bytes);
        }
    });
    for (const auto& [attribute, graph] : graphsOf(node)) {
        const GraphRecord inner = GraphRecord::ofGraph(graph);
        std::unordered_set<std::string_view> own;
        std::vector<std::string_view> used;
        for (const auto* list : {&inner.initializers, &inner.inputs}) {
            std::ranges::transform(*list, std::inserter(own, own.end()), &GraphRecord::Named::name);
        }
        for (const std::string_view innerNode : inner.nodes) {
            addReads(innerNode, used);
            for (const wire::Field& output : fieldsOf(innerNode, proto::NodeProto::kOutputFieldNumber)) {
                own.insert(output.bytes);
            }
        }
        std::ranges::transform(inner.outputs, std::back_inserter(used), &GraphRecord::Named::name);
        std::ranges::copy_if(used, std::back_inserter(reads),
                             [&](std::string_view name) { return !own.contains(name); });
    }
}

} // namespace

GraphRecord GraphRecord::ofGraph(std::string_view graph)
{
    GraphRecord lists;
    Census census;
    forEachField(graph, [&](const wire::Field& field) {
        using Graph = proto::GraphProto;
        if (field.number == Graph::kNodeFieldNumber) {
            census.addOp();
            lists.nodes.push_back(field.bytes);
            return;
        }
        const bool isVariable =
            field.number == Graph::kInitializerFieldNumber || field.number == Graph::kInputFieldNumber;
        isVariable ? census.addVariable() : census.addLink();
        if (field.number == Graph::kInitializerFieldNumber || field.number == Graph::kSparseInitializerFieldNumber) {
            lists.initializers.push_back({nameIn(field), field});
        } else if (field.number == Graph::kInputFieldNumber) {
            lists.inputs.push_back({nameIn(field), field});
        } else if (field.number == Graph::kOutputFieldNumber) {
            lists.outputs.push_back({nameIn(field), field});
        } else if (field.number == Graph::kValueInfoFieldNumber) {
            lists.valueInfos.push_back({nameIn(field), field});
        }
    });
    return lists;
}

GraphRecord GraphRecord::ofFunction(std::string_view function)
{
    GraphRecord lists;
    Census census;
    forEachField(function, [&](const wire::Field& field) {
        field.number == proto::FunctionProto::kNodeFieldNumber ? census.addOp() : census.addLink();
        if (field.number == proto::FunctionProto::kNodeFieldNumber) {
            lists.nodes.push_back(field.bytes);
        } else if (field.number == proto::FunctionProto::kInputFieldNumber) {
            lists.inputs.push_back({field.bytes});
        } else if (field.number == proto::FunctionProto::kOutputFieldNumber) {
            lists.outputs.push_back({field.bytes});
        }
    });
    return lists;
}

bool GraphRecord::sortNodes()
{
    std::unordered_map<std::string_view, std::size_t> writers;
    writers.reserve(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (const wire::Field& output : fieldsOf(nodes[i], proto::NodeProto::kOutputFieldNumber)) {
            writers.emplace(output.bytes, i);
        }
    }
    writers.erase("");

    struct Visit {
        std::size_t node;
        std::vector<std::string_view> reads;
    };
    std::vector<std::string_view> sorted;
    std::vector<bool> isSeen(nodes.size(), false);
    std::vector<Visit> stack;
    bool hasMoved = false;
    const auto enter = [&](std::size_t node) {
        if (!isSeen[node]) {
            isSeen[node] = true;
            addReads(nodes[node], stack.emplace_back(Visit{node}).reads);
        }
    };
    for (std::size_t first = 0; first < nodes.size(); ++first) {
        for (enter(first); !stack.empty();) {
            std::vector<std::string_view>& reads = stack.back().reads;
            if (reads.empty()) {
                hasMoved = hasMoved || stack.back().node != sorted.size();
                sorted.push_back(nodes[stack.back().node]);
                stack.pop_back();
                continue;
            }
            const auto writer = writers.find(reads.back());
            reads.pop_back();
            if (writer != writers.end()) {
                enter(writer->second);
            }
        }
    }
    nodes = std::move(sorted);
    return hasMoved;
}

} // namespace shears::onnx
