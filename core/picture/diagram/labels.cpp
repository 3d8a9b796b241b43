#include "core/picture/diagram/labels.h"

#include "core/base/text.h"

#include <algorithm>

namespace shears::diagram {
namespace {

constexpr std::size_t longestName = 34;
constexpr std::size_t longestDetail = 24;

std::string constantText(const Program& program, ValueId value)
{
    const std::vector<Attribute> attributes = program.attributes(program.values[value].writer);
    const Attribute* literal = findAttribute(attributes, "value");
    literal = literal != nullptr ? literal : findAttribute(attributes, "values");
    if (literal == nullptr && attributes.size() == 1 && attributes.front().name.starts_with("value_")) {
        literal = &attributes.front();
    }
    constexpr std::size_t longestList = 8;
    const std::optional<Shape>& shape = program.typeOf(value).shape;
    const bool isTable = literal != nullptr && literal->items.size() > 1 &&
                         (literal->items.size() > longestList || (shape && shape->size() > 1));
    if (literal == nullptr || literal->kind != Attribute::Kind::Plain || isTable) {
        return briefText(program.typeOf(value));
    }
    // A fill holds a double whatever its type, so a float's would show rounding noise.
    if (const auto* number = literal->isList ? nullptr : std::get_if<double>(&literal->items.front())) {
        const bool isOne =
            estimatedBytes(program.typeOf(value), 2) <= static_cast<double>(elementSize(program.typeOf(value).dtype));
        return isOne ? fmt::format("{:g}", *number) : say("{} of {:g}", briefText(program.typeOf(value)), *number);
    }
    return valueText(*literal, 6);
}

/// A list of op types loses its last ones, rather than its middle.
std::string shortTitle(std::string_view title)
{
    constexpr std::size_t longest = 40;
    const std::size_t separator = title.size() > longest ? title.find_last_of(",+", longest - 3) : title.npos;
    return separator == title.npos ? shortened(title, longest) : printable(title.substr(0, separator + 1)) + " …";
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
    const Fold& fold = folds.all[id];
    const std::string title = shortTitle(fold.title);
    if (fold.kind == Fold::Kind::Run || fold.kind == Fold::Kind::Parallel) {
        return fmt::format("{} × {}", withThousands(fold.children.size()), title);
    }
    if (fold.kind != Fold::Kind::Copy) {
        return title;
    }
    // Children are numbered after their parent and in their order, so a search finds the position.
    const std::vector<FoldId>& copies = folds.all[fold.parent].children;
    const auto own = std::ranges::lower_bound(copies, id);
    return fmt::format("{} {}/{}", title, own - copies.begin() + 1, copies.size());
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
                isOneShape ? shortened(briefText(program.typeOf(row.values.front())), longestDetail) : ""};
    }
    case Row::Kind::Constant:
        return {shortened(row.label.empty() ? say("constant") : row.label, longestName),
                shortened(constantText(program, row.values.front()), longestDetail)};
    case Row::Kind::Stub:
        return {"↑ " + (row.label.empty() ? shortened(shears::labelOf(program, row.values.front()), longestName)
                                          : row.label),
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
        return {node.hasCard() ? counted(pill.bundle.size(), "variable") : counted(pill.bundle.size(), "input"), ""};
    }
    const Datum* computed = diagram.findings.data ? &(*diagram.findings.data)[pill.value] : nullptr;
    const bool hasRealShape = computed != nullptr && computed->kind == Datum::Kind::Tensor;
    return {shortened(node.name.empty() ? shears::labelOf(program, pill.value) : node.name, longestName),
            shortened(hasRealShape ? dimsText(computed->tensor.dims) : briefText(program.typeOf(pill.value)),
                      longestDetail)};
}

std::string keptText(std::optional<std::size_t> kept, std::size_t total)
{
    return !kept || kept == total ? counted(total, "op")
                                  : say("{0} of {1}", withThousands(*kept), counted(total, "op"));
}

} // namespace shears::diagram
