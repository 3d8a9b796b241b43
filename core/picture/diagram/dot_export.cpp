#include "core/picture/diagram/dot_export.h"

#include "core/picture/diagram/labels.h"

namespace shears::diagram {
namespace {

/// Graphviz reads escapes and character entities in a label, so both are defused.
std::string escaped(std::string_view text)
{
    std::string result;
    for (const char c : text) {
        if (c == '"' || c == '\\') {
            result += '\\';
        }
        result += c == '&' ? std::string_view("&amp;") : std::string_view(&c, 1);
    }
    return result;
}

std::string line(const Label& label)
{
    return escaped(label.text + (label.text.empty() || label.detail.empty() ? "" : "  ") + label.detail);
}

} // namespace

std::string toDot(const Diagram& diagram, const Marks& marks, const DotColours& colours,
                  const std::function<bool(NodeId)>& isIncluded)
{
    const bool isTopDown = diagram.problem.direction == layout::Direction::TopDown;
    std::string dot =
        fmt::format("digraph model {{\n  rankdir={};\n"
                    "  node [shape=box, style=\"filled,rounded\", fontname=\"sans-serif\", fontsize=11];\n",
                    isTopDown ? "TB" : "LR");
    const auto exitName = [&diagram](NodeId node, std::size_t pill) {
        return diagram.nodes[node].pills.empty() ? fmt::format("n{}", node.get())
                                                 : fmt::format("n{}_{}", node.get(), pill);
    };
    for (const NodeId id : diagram.nodes.ids()) {
        const Node& node = diagram.nodes[id];
        if (!isIncluded(id)) {
            continue;
        }
        if (node.hasCard()) {
            std::string label = line({titleOf(diagram, node), noteOn(diagram, node)});
            for (const Row& row : node.rows) {
                if (row.kind != Row::Kind::Stub && row.kind != Row::Kind::Strip) {
                    label += "\\n" + line(labelOf(diagram, node, row, marks));
                }
            }
            dot +=
                fmt::format("  n{} [label=\"{}\", fillcolor=\"{}\", fontcolor=\"{}\", penwidth=0];\n", id.get(), label,
                            marks.isRemoved(node) ? colours.removed : colours.category(categoryOf(diagram, node)),
                            marks.isRemoved(node) ? "gray50" : "white");
        }
        for (std::size_t i = 0; i < node.pills.size(); ++i) {
            const Pill& pill = node.pills[i];
            const Role role = marks.roleOf(pill.value);
            dot += fmt::format("  {} [label=\"{}\", height=0.3, fillcolor=white, color=\"{}\", penwidth={}];\n",
                               exitName(id, i), line(labelOf(diagram, node, pill)),
                               marks.isRemoved(node, pill) ? colours.removed : colours.role(role),
                               role == Role::None ? 1 : 2);
            if (node.hasCard()) {
                dot += fmt::format("  n{} -> {} [arrowhead=none, weight=10];\n", id.get(), exitName(id, i));
            }
        }
    }
    for (const LinkId id : diagram.problem.links.ids()) {
        const layout::Link& link = diagram.problem.links[id];
        if (isIncluded(link.from) && isIncluded(link.to)) {
            const std::string reader =
                diagram.nodes[link.to].hasCard() ? fmt::format("n{}", link.to.get()) : exitName(link.to, 0);
            const std::string style =
                marks.isRemoved(diagram, id) ? fmt::format(" [color=\"{}\"]", colours.removed) : "";
            dot += fmt::format("  {} -> {}{};\n", exitName(link.from, link.exit), reader, style);
        }
    }
    return dot + "}\n";
}

} // namespace shears::diagram
