#include "core/picture/diagram/fold_rows.h"

#include "core/analysis/structure/contents.h"
#include "core/base/text.h"
#include "core/picture/diagram/labels.h"

#include <algorithm>

namespace shears::diagram {
namespace {

/// Names the most frequent type of those that do the fold's work, as in "10 conv2d".
std::string mainWork(const Diagram& diagram, const Fold& fold, std::span<const OpId> ops)
{
    for (const auto& [op, count] : countTypes(diagram.program(), ops)) {
        if (diagram.document->flow().definition(op).category == fold.category) {
            return fmt::format("{} {}", withThousands(count), shortened(diagram.program().ops[op].type, 20));
        }
    }
    return {};
}

std::string shareText(const Amount& amount, const Amount& total)
{
    if (total.isWhole()) {
        return say("{} of MACs", percentText(std::min(1.0, amount.multiplyAdds / total.multiplyAdds)));
    }
    return amount.hasWorkInLoops ? say("{} MACs with one iteration", workText(amount))
                                 : say("{} MACs", workText(amount));
}

std::string amountText(const Amount& amount, const Amount& total)
{
    std::string text =
        amount.parameters > 0 ? say("{} params", roundedCount(static_cast<double>(amount.parameters))) : "";
    if (amount.multiplyAdds > 0 && total.multiplyAdds > 0) {
        text += (text.empty() ? "" : " · ") + shareText(amount, total);
    }
    return text;
}

std::vector<Row> layerRows(const Diagram& diagram, const Fold& layer, std::span<const OpId> ops)
{
    const Program& program = diagram.program();
    const DataFlow& flow = diagram.document->flow();
    const auto isConstant = [&flow](ValueId value) { return value && flow.isConstant(value); };
    std::vector<Row> rows;
    const std::vector<Input>& inputs = program.ops[layer.op].inputs;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (isConstant(inputs[i].value)) {
            const std::string_view label =
                inputs[i].slot.empty() ? operandName(flow.definition(layer.op), i) : inputs[i].slot;
            rows.push_back({Row::Kind::Weight, std::string(label), {inputs[i].value}});
        }
    }
    for (const OpId op : ops) {
        if (op == layer.op || std::ranges::all_of(flow.reads(op), isConstant)) {
            continue;
        }
        const bool isBias =
            flow.definition(op).equivalent == "add" && std::ranges::any_of(flow.reads(op), isConstant) &&
            std::ranges::any_of(flow.reads(op),
                                [&](ValueId value) { return program.values[value].writer == layer.op; });
        rows.push_back(
            {.kind = Row::Kind::Op, .label = isBias ? say("bias") : std::string(program.ops[op].type), .op = op});
    }
    return rows;
}

} // namespace

Node cardOfFold(const Diagram& diagram, FoldId id, std::span<const OpId> ops, const Figures* figures)
{
    const Fold& fold = diagram.folds->all[id];
    if (fold.kind == Fold::Kind::Layer) {
        return {.kind = Node::Kind::Op, .op = fold.op, .fold = id, .rows = layerRows(diagram, fold, ops)};
    }
    Node node{.kind = Node::Kind::Fold, .fold = id};
    std::string label;
    if (figures != nullptr) {
        const double total = figures->total.isWhole() ? figures->total.multiplyAdds : 0;
        label = amountText(figures->folds[id], figures->total);
        node.work = total > 0 ? static_cast<float>(std::min(1.0, figures->folds[id].multiplyAdds / total)) : 0;
    }
    node.rows.push_back(
        {Row::Kind::Count, label.empty() && fold.kind != Fold::Kind::Part ? mainWork(diagram, fold, ops) : label});
    if (fold.kind == Fold::Kind::Run) {
        node.rows.push_back({Row::Kind::Strip});
    }
    const auto isFeed = [&](OpId op) { return diagram.program().ops[op].kind == OpKind::Feed; };
    if (const auto inputs = static_cast<std::size_t>(std::ranges::count_if(ops, isFeed)); inputs > 0) {
        node.rows.push_back({Row::Kind::More, say("with {}", counted(inputs, "model input"))});
    }
    return node;
}

} // namespace shears::diagram
