#include "core/picture/diagram/labels.h"

#include "core/base/text.h"
#include "core/document/outline.h"
#include "core/picture/diagram/op_summary.h"

#include <algorithm>

namespace shears::diagram {
namespace {

constexpr std::size_t longestName = 34;
constexpr std::size_t longestDetail = 24;

constexpr std::size_t longestTitle = 44;

/// A part shows several results side by side, for which their shapes say enough.
bool showsShapesOnly(const Node& node, const Pill& pill)
{
    constexpr std::size_t mostNamed = 2;
    return node.kind == Node::Kind::Fold && node.pills.size() > mostNamed + (pill.isOutput ? 1 : 0);
}

} // namespace

std::string shortened(std::string_view bytes, std::size_t most)
{
    std::string text = printable(bytes);
    if (text.size() <= most) {
        return text;
    }
    std::vector<std::size_t> starts;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if ((text[i] & 0xc0) != 0x80) {
            starts.push_back(i);
        }
    }
    if (starts.size() <= most) {
        return text;
    }
    return text.substr(0, starts[(most - 1) / 2]) + "…" + text.substr(starts[starts.size() - most / 2]);
}

std::string titleOf(const Folds& folds, FoldId id)
{
    return shortened(fullTitleOf(folds, id), longestTitle);
}

std::string titleOf(const Program& program, BlockId block)
{
    const OpId owner = program.blocks[block].owner;
    if (!owner) {
        return block == topBlock ? say("model") : say("unused block");
    }
    const Op& op = program.ops[owner];
    std::string title = shortened(op.type, longestName);
    if (const std::string_view label = program.blocks[block].label; !label.empty() && op.blocks.size() > 1) {
        title += " · " + shortened(label, longestDetail);
    } else if (op.type == "if" && op.blocks.size() == 2) {
        title += op.blocks.front() == block ? " · then" : " · else";
    }
    return title;
}

std::string titleOf(const Diagram& diagram, const Node& node)
{
    if (node.kind == Node::Kind::Fold) {
        return titleOf(*diagram.folds, node.fold);
    }
    if (node.kind == Node::Kind::Block) {
        return titleOf(diagram.program(), node.block);
    }
    return node.op ? shortened(diagram.program().ops[node.op].type, 52) : "";
}

std::string noteOn(const Diagram& diagram, const Node& node)
{
    if (node.kind == Node::Kind::Fold) {
        return shortened(diagram.folds->all[node.fold].note, longestTitle);
    }
    return node.kind == Node::Kind::Op ? shortened(summaryOf(diagram.program(), node.op), longestName) : "";
}

Category categoryOf(const Diagram& diagram, const Node& node)
{
    if (node.kind == Node::Kind::Fold) {
        return diagram.folds->all[node.fold].category;
    }
    if (node.kind == Node::Kind::Block) {
        return node.block == topBlock ? Category::Layer : Category::Control;
    }
    return node.op ? diagram.document->flow().definition(node.op).category : Category::Other;
}

Label labelOf(const Diagram& diagram, const Node& node, const Row& row, const Marks& marks)
{
    const Program& program = diagram.program();
    const auto keptInBlock = [&](BlockId block) {
        const auto counts = [&](OpId op) { return isCounted(program.ops[op]); };
        return keptText(marks.keptIn(block), std::ranges::count_if(program.blocks[block].ops, counts));
    };
    switch (row.kind) {
    case Row::Kind::Weight: {
        const bool isOneShape = std::ranges::all_of(row.values, [&](ValueId value) {
            return program.typeOf(value).shape == program.typeOf(row.values.front()).shape;
        });
        return {shortened(row.label.empty() ? say("weight") : row.label, longestName),
                isOneShape ? shortened(sizesText(program.typeOf(row.values.front())), longestDetail) : ""};
    }
    case Row::Kind::Constant:
        return {shortened(row.label.empty() ? say("constant") : row.label, longestName),
                shortened(constantText(program, row.values.front()), longestDetail)};
    case Row::Kind::Op:
        return {shortened(row.label, longestName), shortened(summaryOf(program, row.op), longestDetail)};
    case Row::Kind::Stub:
        return {"↑ " + (row.label.empty() ? shortened(captionOf(program, row.values.front()), longestName) : row.label),
                ""};
    case Row::Kind::Block: {
        const std::string_view label = program.blocks[row.block].label;
        return {say("Open block {}{}", row.block.get(), label.empty() ? "" : " · " + shortened(label, longestDetail)),
                keptInBlock(row.block)};
    }
    case Row::Kind::Count:
        if (node.kind == Node::Kind::Block) {
            return {say("block {}", node.block.get()), keptInBlock(node.block)};
        }
        return {row.label, keptText(marks.keptIn(node.fold), diagram.folds->all[node.fold].opCount)};
    case Row::Kind::Amount:
        return {diagram.findings.overlay == Overlay::Time ? say("time") : say("size"), row.label};
    case Row::Kind::More:
    case Row::Kind::Strip:
        break;
    }
    return {row.label, ""};
}

Label labelOf(const Diagram& diagram, const Node& node, const Pill& pill)
{
    const Program& program = diagram.program();
    if (!pill.bundle.empty()) {
        const std::size_t count = pill.bundle.size();
        return {!node.hasCard() ? counted(count, "input")
                : pill.isOutput ? counted(count, "output")
                                : counted(count, "variable"),
                ""};
    }
    const Datum* computed = diagram.findings.data ? &(*diagram.findings.data)[pill.value] : nullptr;
    const bool hasRealShape = computed != nullptr && computed->kind == Datum::Kind::Tensor;
    const std::string sizes = shortened(
        hasRealShape ? sizesText(computed->tensor.dims) : sizesText(program.typeOf(pill.value)), longestDetail);
    if (showsShapesOnly(node, pill) && !sizes.empty()) {
        return {sizes, ""};
    }
    const std::string_view name = node.name.empty() ? pill.name : node.name;
    return {shortened(name.empty() ? captionOf(program, pill.value) : name, longestName), sizes};
}

std::string keptText(std::optional<std::size_t> kept, std::size_t total)
{
    return !kept || kept == total ? counted(total, "op")
                                  : say("{0} of {1}", withThousands(*kept), counted(total, "op"));
}

} // namespace shears::diagram
