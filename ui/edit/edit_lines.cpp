#include "ui/edit/edit_lines.h"

#include "core/document/request_edits.h"
#include "core/picture/diagram/labels.h"
#include "core/rewrite/attribute_edits.h"
#include "core/tables/op_table.h"

#include <QCoreApplication>

namespace shears::ui {
namespace {

struct EditLines {
    Q_DECLARE_TR_FUNCTIONS(EditLines)
};

Line cuttingBefore(Workspace& workspace, const std::vector<OpId>& ops, const QString& text)
{
    const auto outcome = [&workspace, ops] {
        const Request& request = workspace.cut.savedRequest();
        const auto plan = workspace.document().plan(request);
        return (plan ? withoutOps(workspace.document(), request, *plan, ops) : std::nullopt).value_or(request);
    };
    return action(text, [&workspace, outcome, text] { workspace.cut.change(outcome(), text); }, outcome);
}

void addRemedy(Workspace& workspace, const BatchRemedy& remedy, Lines& lines)
{
    if (remedy.json.empty()) {
        return;
    }
    const Program& opened = workspace.document().opened().program();
    Edits edits = workspace.cut.edits();
    const Status made =
        remedy.constant
            ? parseLiteral(opened, remedy.constant, remedy.json).map([&](Literal&& literal) {
                  edits.constants[remedy.constant] = std::move(literal);
              })
            : parseAttribute(opened, remedy.op, remedy.attribute, remedy.json).map([&](Attribute&& attribute) {
                  edits.attributes[{remedy.op, remedy.attribute}] = std::move(attribute);
              });
    const QString text =
        EditLines::tr("Set %1 to %2")
            .arg(shown(remedy.constant ? labelOf(opened, remedy.constant) : remedy.attribute), qt(remedy.json));
    if (made) {
        lines.push_back(action(text, [&cut = workspace.cut, edits, text] { cut.edit(edits, text); }));
    }
}

} // namespace

Lines editLines(Workspace& workspace)
{
    const Edits& edits = workspace.cut.edits();
    const Program& opened = workspace.document().opened().program();
    Lines lines;
    const auto add = [&](const QString& lead, const QString& text, const Item& item,
                         const std::function<void(Edits&)>& revert) {
        const auto takeBack = [&cut = workspace.cut, revert] {
            Edits fewer = cut.wantedEdits();
            revert(fewer);
            cut.edit(fewer, EditLines::tr("Take an edit back"));
        };
        lines.push_back({.text = text, .lead = lead, .buttons = {{EditLines::tr("Take back"), takeBack, "close"}}});
        if (item) {
            lines.back().click.act = [&workspace, item] { workspace.view.reveal(item); };
        }
    };
    const auto renaming = [](std::string_view from, std::string_view to) { return shown(from) + " → " + shown(to); };
    for (const auto& [input, shape] : edits.shapes) {
        add(EditLines::tr("shape"), shown(labelOf(workspace.program(), input) + ": " + shapeText(shape)), input,
            [key = input](Edits& all) { all.shapes.erase(key); });
    }
    for (const auto& [variable, name] : edits.names) {
        add(EditLines::tr("name"), renaming(labelOf(opened.variables[variable]), name),
            workspace.document().names().valuesOf(variable).back(),
            [key = variable](Edits& all) { all.names.erase(key); });
    }
    for (const auto& [position, name] : edits.outputNames) {
        add(EditLines::tr("name"), renaming(opened.outputs[position].name, name), opened.outputs[position].value,
            [key = position](Edits& all) { all.outputNames.erase(key); });
    }
    for (const auto& [place, attribute] : edits.attributes) {
        add(qt(placeOf(opened, place.first)), shown(attribute.name + " = " + valueText(attribute, 8)), place.first,
            [key = place](Edits& all) { all.attributes.erase(key); });
    }
    for (const auto& [value, literal] : edits.constants) {
        constexpr std::size_t longest = 60;
        add(opened.values[value].origin == Origin::Weight ? EditLines::tr("weight") : EditLines::tr("frozen"),
            shown(labelOf(workspace.program(), value) + " = " + diagram::shortened(literal.text, longest)), value,
            [key = value](Edits& all) { all.constants.erase(key); });
    }
    for (const OpId op : edits.bypassed) {
        add(EditLines::tr("bypassed"), qt(describe(opened, op)), op, [op](Edits& all) { all.bypassed.erase(op); });
    }
    for (const std::string& key : edits.metadata | std::views::keys) {
        add(EditLines::tr("metadata"), shown(key), {}, [key](Edits& all) { all.metadata.erase(key); });
    }
    if (edits.dropsQuantisation) {
        add({}, EditLines::tr("Without quantisation"), {}, [](Edits& all) { all.dropsQuantisation = false; });
    }
    if (edits.simplifies) {
        add({}, EditLines::tr("Simplified"), {}, [](Edits& all) { all.simplifies = false; });
    }
    if (!edits.inputOrder.empty()) {
        add({}, EditLines::tr("Inputs reordered"), {}, [](Edits& all) { all.inputOrder.clear(); });
    }
    if (!edits.outputOrder.empty()) {
        add({}, EditLines::tr("Outputs reordered"), {}, [](Edits& all) { all.outputOrder.clear(); });
    }
    if (edits.foldsShapes) {
        add({},
            EditLines::tr("Shapes folded in %1").arg(qt(counted(workspace.document().shapeReport().foldedCount, "op"))),
            {}, [](Edits& all) { all.foldsShapes = false; });
    }
    if (!edits.format.empty()) {
        const QString text = edits.format != "onnx" ? EditLines::tr("To be saved as legacy")
                             : edits.opset == 0     ? EditLines::tr("To be saved as ONNX")
                                                    : EditLines::tr("To be saved as ONNX, opset %1").arg(edits.opset);
        add({}, text, {}, [](Edits& all) {
            all.format.clear();
            all.opset = 0;
        });
    }
    if (!edits.adaptsTo.empty()) {
        const backends::OpTable* tool = backends::findTool(edits.adaptsTo, workspace.document().savedFormat());
        add({}, EditLines::tr("Adapted to %1").arg(tool != nullptr ? qt(titleOf(*tool)) : shown(edits.adaptsTo)), {},
            [](Edits& all) { all.adaptsTo.clear(); });
    }
    return lines;
}

Lines editTroubleLines(Workspace& workspace, std::span<const Obstacle> obstacles)
{
    constexpr std::size_t mostObstacles = 50;
    const auto plan = workspace.cut.plan();
    Lines lines;
    if (const Status named = workspace.document().checkNames(plan.get()); !named) {
        lines.push_back(note(qt(named.error().message), Line::Tone::Error));
    }
    std::vector<OpId> ops;
    for (const ShapeTrouble& conflict : workspace.document().shapeReport().conflicts) {
        if (plan && !plan->keeps(conflict.op)) {
            continue;
        }
        if (ops.empty()) {
            lines.push_back(note(EditLines::tr("Cannot be saved: %1.").arg(qt(conflict.text)), Line::Tone::Error));
            lines.back().click.act = [&workspace, op = conflict.op] { workspace.view.reveal(op); };
            addRemedy(workspace, conflict.remedy, lines);
        }
        ops.push_back(conflict.op);
    }
    if (!ops.empty()) {
        lines.push_back(cuttingBefore(workspace, ops, EditLines::tr("Cut before the conflict")));
        return lines;
    }
    if (obstacles.empty()) {
        return lines;
    }
    lines.push_back(note(workspace.document().savedFormat() == "onnx"
                             ? EditLines::tr("Cannot be saved, since these have no ONNX form:")
                             : EditLines::tr("Cannot be saved, since these have no legacy form:"),
                         Line::Tone::Error));
    for (const Obstacle& obstacle : obstacles) {
        ops.push_back(obstacle.op);
        if (ops.size() <= mostObstacles) {
            lines.push_back(lineOf(workspace, obstacle.op));
        }
        if (ops.size() <= mostObstacles && obstacle.op == workspace.view.selection().op()) {
            lines.push_back(note(asSentence({obstacle.reason})));
        }
    }
    lines.push_back(cuttingBefore(workspace, ops, EditLines::tr("Cut before them")));
    return lines;
}

} // namespace shears::ui
