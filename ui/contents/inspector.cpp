#include "ui/contents/inspector.h"

#include "core/analysis/structure/contents.h"
#include "core/engines/engine.h"
#include "core/formats/weight_loader.h"
#include "core/picture/diagram/labels.h"
#include "core/picture/diagram/op_summary.h"

namespace shears::ui {
namespace {

constexpr int inputGroup = 1;
constexpr int outputGroup = 2;

/// These tell Paddle where an op came from and how to run it, and not what it computes.
bool isBookkeeping(const Attribute& attribute)
{
    constexpr std::string_view prefixes[] = {"op_",       "use_cudnn", "use_mkldnn", "use_onednn", "use_quantizer",
                                             "use_addto", "mkldnn_",   "fuse_",      "Scale_",     "force_"};
    constexpr std::string_view names[] = {"struct_name",     "stop_gradient",     "persistable",       "trainable",
                                          "with_quant_attr", "workspace_size_MB", "exhaustive_search", "place"};
    return std::ranges::count(names, attribute.name) > 0 ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return attribute.name.starts_with(prefix); });
}

} // namespace

Inspector::Inspector(Workspace& workspace, Runner& runner, const BackendCheck& backend, QWidget* parent)
    : LineList(parent), m_workspace(workspace), m_runner(runner), m_backend(backend)
{
    setAccessibleName(tr("Inspector"));
    connect(&workspace.view, &View::selectionChanged, this, [this] {
        collapseAll();
        scrollToTop();
        refill();
    });
    connect(&workspace.cut, &CutEditor::changed, this, &Inspector::refill);
    connect(&workspace.view, &View::summaryChanged, this, &Inspector::refill);
    connect(&workspace.view, &View::badgesChanged, this, &Inspector::refill);
    connect(this, &LineList::expansionChanged, this, &Inspector::refill);
    connect(this, &LineList::dragged, this, &Inspector::reorder);
    refill();
}

void Inspector::refill()
{
    const Item& selection = m_workspace.view.selection();
    Lines lines;
    if (selection.op()) {
        addOp(lines, selection.op());
    } else if (selection.value()) {
        addValue(lines, selection.value());
    } else if (selection.fold()) {
        addFold(lines, selection.fold());
    } else {
        addModel(lines);
    }
    setLines(std::move(lines));
}

void Inspector::addSection(Lines& lines, const QString& title, std::size_t count,
                           const std::function<Line(std::size_t)>& make)
{
    if (count > 0) {
        lines.push_back(countedHeading(title, count, 3));
        addCollapsed(lines, title, count, make);
    }
}

template <typename Id>
void Inspector::addItems(Lines& lines, const QString& title, std::span<const Id> items)
{
    addSection(lines, title, items.size(), [&](std::size_t i) { return lineOf(m_workspace, items[i]); });
}

void Inspector::addModel(Lines& lines)
{
    const shears::Model& opened = m_workspace.document().model();
    lines.push_back({.kind = Line::Kind::Title, .text = shown(toUtf8(opened.programFile.filename()))});
    lines.push_back(keyValue(tr("Format"), qt(plainFormatText(opened))));
    QString weights = tr("none found");
    if (opened.weights.found()) {
        const std::string place = weightsPlace(opened.weights);
        weights = place.empty() ? tr("a file for each") : shown(place);
    } else if (m_workspace.document().totalWeightSize() > 0 && weightWarnings(opened).empty()) {
        weights = tr("in its constants");
    }
    const std::uint64_t size = m_workspace.document().totalWeightSize();
    lines.push_back(keyValue(tr("Weights"), opened.weights.found() ? qt(byteSize(size)) + " · " + weights : weights));
    const auto& summary = m_workspace.view.summary();
    if (summary) {
        addAmount(lines, summary->figures.total);
        if (summary->figures.total.hasWorkInLoops) {
            lines.push_back(note(tr("Each loop counts for one iteration.")));
        }
    }
    const auto plan = m_workspace.cut.savedPlan();
    plan ? addEndsOfCut(lines, *plan) : addEnds(lines);
    addMetadata(lines);
    if (summary) {
        addOpTypes(lines, summary->opTypes);
    }
}

void Inspector::addAmount(Lines& lines, const Amount& amount)
{
    const Amount& total = m_workspace.view.summary()->figures.total;
    const auto withShare = [&](const std::string& text, double part, double whole) {
        return &amount == &total ? qt(text)
                                 : QString("%1 · %2").arg(qt(text), qt(percentText(std::min(1.0, part / whole))));
    };
    if (amount.parameters > 0) {
        lines.push_back(keyValue(tr("Parameters"),
                                 withShare(withThousands(amount.parameters), static_cast<double>(amount.parameters),
                                           static_cast<double>(total.parameters))));
    }
    if (amount.multiplyAdds > 0) {
        lines.push_back(
            keyValue(tr("Multiply-adds"), withShare(workText(amount), amount.multiplyAdds, total.multiplyAdds)));
    }
}

void Inspector::addMetadata(Lines& lines)
{
    const Program& program = m_workspace.program();
    const auto properties = propertiesOf(m_workspace.document().model());
    const std::size_t editable =
        formatOf(program).metadataOf(program).value_or(std::map<std::string, std::string>()).size();
    addSection(lines, tr("Metadata"), properties.size(), [&](std::size_t i) {
        constexpr std::size_t longest = 400;
        Line line = keyValue(shown(properties[i].first), qt(diagram::shortened(properties[i].second, longest)));
        // The producer comes before the entries of the metadata.
        if (i + editable >= properties.size()) {
            line.click.act = [this, key = properties[i].first] { emit m_workspace.prompts.metadataWanted(key); };
        }
        return line;
    });
}

void Inspector::addOpTypes(Lines& lines, std::span<const TypeCount> types)
{
    addSection(lines, tr("Op types"), types.size(), [&](std::size_t i) {
        Line line = lineOf(m_workspace, types[i].op);
        line.detail = number(types[i].count);
        line.tone = Line::Tone::Plain;
        return line;
    });
}

void Inspector::addEndsOfCut(Lines& lines, const Plan& plan)
{
    for (const auto& [title, ends] :
         {std::pair(tr("Inputs of the cut"), &plan.inputs), std::pair(tr("Outputs of the cut"), &plan.outputs)}) {
        const std::size_t first = lines.size();
        addSection(lines, title, ends->size(), [this, ends = ends](std::size_t i) {
            const CutEnd& end = (*ends)[i];
            Line line = lineOf(m_workspace, end.value);
            line.text = shown(end.name);
            line.role = diagram::Role::None;
            line.tone = Line::Tone::Plain;
            line.buttons = {{tr("Rename…"),
                             [this, value = end.value] { emit m_workspace.prompts.nameWanted(value, std::nullopt); },
                             "pencil"}};
            return line;
        });
        const auto own = std::ranges::find(*ends, false, &CutEnd::isFeed);
        if (ends == &plan.inputs && own != ends->end()) {
            lines[first].buttons = {
                {tr("Set shapes…"), [this, input = own->value] { emit m_workspace.prompts.shapesWanted(input); }}};
        }
    }
}

void Inspector::addEnds(Lines& lines)
{
    const Program& program = m_workspace.program();
    for (const auto& [title, ends] :
         {std::pair(tr("Inputs"), &program.inputs), std::pair(tr("Outputs"), &program.outputs)}) {
        addSection(lines, title, ends->size(), [this, ends = ends](std::size_t i) {
            const Endpoint& end = (*ends)[i];
            Line line = lineOf(m_workspace, end.value);
            line.text = end.name.empty() ? line.text : shown(end.name);
            line.role = diagram::Role::None;
            const bool isInput = ends == &m_workspace.program().inputs;
            const auto rename = [this, value = end.value, output = isInput ? std::nullopt : std::optional(i)] {
                emit m_workspace.prompts.nameWanted(value, output);
            };
            line.buttons = {{tr("Rename…"), rename, "pencil"}};
            line.dragGroup = isInput ? inputGroup : outputGroup;
            line.dragIndex = i;
            return line;
        });
        if (ends == &program.inputs && !ends->empty()) {
            const auto heading = std::ranges::find(lines, Line::Kind::Heading, &Line::kind);
            heading->buttons = {{tr("Set shapes…"), [this, first = ends->front().value] {
                                     emit m_workspace.prompts.shapesWanted(first);
                                 }}};
        }
    }
}

void Inspector::reorder(int group, std::size_t from, std::size_t to)
{
    const auto valuesOf = [group](const Program& program) {
        return collect(group == inputGroup ? program.inputs : program.outputs, &Endpoint::value);
    };
    std::vector<ValueId> order = valuesOf(m_workspace.program());
    const ValueId moved = order.at(from);
    order.erase(order.begin() + static_cast<long>(from));
    order.insert(order.begin() + static_cast<long>(to), moved);
    Edits edits = m_workspace.cut.wantedEdits();
    (group == inputGroup ? edits.inputOrder : edits.outputOrder) =
        order == valuesOf(m_workspace.document().opened().program()) ? std::vector<ValueId>() : order;
    m_workspace.cut.edit(edits, tr("Reorder"));
}

QString Inspector::fateText(OpId op) const
{
    if (m_workspace.program().ops[op].takenArm && m_workspace.cut.plan()->keeps(op)) {
        return tr("Replaced by the arm that the shapes decide on");
    }
    // The entries are in the order of the enumeration.
    const std::array texts{tr("Removed: no target needs it"),       tr("Removed: its result is fed"),
                           tr("Removed: it runs only in training"), tr("Kept: it is a target"),
                           tr("Kept: a target needs it"),           tr("Kept: it runs a kept op"),
                           tr("Kept: its block needs it")};
    return texts[static_cast<std::size_t>(m_workspace.cut.plan()->fates[op])];
}

void Inspector::addOp(Lines& lines, OpId id)
{
    const Program& program = m_workspace.program();
    const Op& op = program.ops[id];
    lines.push_back({.kind = Line::Kind::Title, .text = shown(op.type)});
    if (const std::string summary = diagram::summaryOf(program, id); !summary.empty()) {
        lines.push_back(note(shown(summary), Line::Tone::Plain));
    }
    Lines bookkeeping{keyValue(
        tr("Position"),
        op.isImplied ? tr("the end of block %1").arg(op.block.get())
                     : tr("op %1 of block %2, or %2:%1 on the command line").arg(op.position).arg(op.block.get()))};
    for (const auto& [key, text] :
         {std::pair(tr("Name"), op.name), std::pair(tr("Scope"), op.scope), std::pair(tr("Domain"), op.domain)}) {
        if (text.size() > 1) {
            bookkeeping.push_back(keyValue(key, shown(text)));
        }
    }
    if (const auto& summary = m_workspace.view.summary()) {
        addAmount(lines, summary->figures.ops[id]);
    }
    if (m_workspace.cut.plan()) {
        lines.push_back(keyValue(tr("In the cut"), fateText(id)));
    }
    if (const QString fault = m_backend.reasonAt(id); !fault.isEmpty()) {
        lines.push_back(note(fault, Line::Tone::Warning));
    }
    for (const BlockId block : op.blocks) {
        const std::string_view label = program.blocks[block].label;
        const QString text = tr("Open block %1").arg(block.get()) + (label.empty() ? "" : " · " + shown(label));
        lines.push_back(action(text, [this, block] { m_workspace.view.showBlock(block); }));
    }

    addAttributes(lines, bookkeeping, id);
    const auto portLine = [this](ValueId value, std::string_view slot) {
        Line line = value ? lineOf(m_workspace, value) : Line{.text = tr("none"), .tone = Line::Tone::Dim};
        line.lead = shown(slot);
        return line;
    };
    const OpDefinition& entry = m_workspace.document().flow().definition(id);
    addSection(lines, tr("Inputs"), op.inputs.size(), [&](std::size_t i) {
        return portLine(op.inputs[i].value, op.inputs[i].slot.empty() ? operandName(entry, i) : op.inputs[i].slot);
    });
    addSection(lines, tr("Outputs"), op.outputs.size(),
               [&](std::size_t i) { return portLine(op.outputs[i].value, op.outputs[i].slot); });

    const OpGraph& graph = m_workspace.document().graph();
    const std::span<const OpId> before = graph.precedingOps(id).value();
    std::vector<OpId> preceding;
    std::ranges::copy_if(before, std::back_inserter(preceding),
                         [&](OpId other) { return program.ops[other].kind != OpKind::Parameter; });
    addItems<OpId>(lines, tr("Comes from"), preceding);
    addItems(lines, tr("Goes to"), graph.pendingOps(id).value());
    lines.push_back(heading(tr("Bookkeeping")));
    lines.back().buttons = {{m_showsBookkeeping ? tr("Hide") : tr("Show"), [this] {
                                 m_showsBookkeeping = !m_showsBookkeeping;
                                 refill();
                             }}};
    if (m_showsBookkeeping) {
        std::ranges::move(bookkeeping, std::back_inserter(lines));
    }
}

void Inspector::addAttributes(Lines& lines, Lines& bookkeeping, OpId op)
{
    std::vector<Attribute> attributes = m_workspace.program().attributes(op);
    if (const Attribute* stack = findAttribute(attributes, "op_callstack")) {
        if (const std::string site = callSite(*stack); !site.empty()) {
            bookkeeping.push_back(keyValue(tr("Made at"), shown(site)));
        }
        attributes.erase(attributes.begin() + (stack - attributes.data()));
    }
    std::ranges::sort(attributes, {}, &Attribute::name);
    // Edits are of the file's ops, and a folded constant is not one.
    const Op& own = m_workspace.program().ops[op];
    const bool isEditable = own.kind == OpKind::Compute && !own.isBypassed &&
                            own.type == m_workspace.document().opened().program().ops[op].type;
    // Paddle 3 writes every attribute that an op has.
    const bool mayLackOne = isEditable && own.semantics != Semantics::Paddle3;
    if (const bool hasAny = !std::ranges::all_of(attributes, isBookkeeping); hasAny || mayLackOne) {
        lines.push_back(heading(tr("Attributes"), isEditable && hasAny ? tr("click one to change it") : QString()));
    }
    if (mayLackOne) {
        lines.back().buttons = {{tr("Add…"), [this, op] { emit m_workspace.prompts.attributeWanted(op, {}); }}};
    }
    for (const Attribute& attribute : attributes) {
        Lines& list = isBookkeeping(attribute) ? bookkeeping : lines;
        constexpr std::size_t longest = 4000;
        list.push_back(keyValue(shown(attribute.name), shown(valueText(attribute).substr(0, longest))));
        if (isEditable && attribute.kind == Attribute::Kind::Plain) {
            list.back().click.act = [this, op, name = attribute.name] {
                emit m_workspace.prompts.attributeWanted(op, name);
            };
        }
        list.back().tone =
            m_workspace.cut.edits().attributes.contains({op, attribute.name}) ? Line::Tone::Good : Line::Tone::Plain;
    }
}

void Inspector::addValue(Lines& lines, ValueId id)
{
    const Program& program = m_workspace.program();
    const Document& document = m_workspace.document();
    const Value& value = program.values[id];
    const Variable& variable = program.variableOf(id);
    lines.push_back({.kind = Line::Kind::Title, .text = shown(captionOf(program, id))});
    lines.back().click.act = [this, id] { emit m_workspace.prompts.nameWanted(id, std::nullopt); };
    lines.push_back(keyValue(tr("Type"), shown(fullText(variable.type))));
    if (variable.number != 0 && (!variable.name.empty() || !value.writer)) {
        lines.push_back(keyValue(tr("Number in the file"), '%' + QString::number(variable.number)));
    }
    if (document.holdsWeight(id)) {
        lines.push_back(keyValue(tr("Weight"), qt(byteSize(document.weightSize(value.variable)))));
    } else if (value.origin != Origin::Result) {
        const QString unwritten =
            value.origin == Origin::Argument ? tr("as an iteration of the loop begins") : tr("not written yet");
        lines.push_back(keyValue(tr("Value"), value.origin == Origin::Input ? tr("an input of the model") : unwritten));
    }
    if (const auto plan = m_workspace.cut.plan()) {
        const QString needed = program.frozen.contains(id) ? tr("Frozen") : plan->isFed[id] ? tr("Fed") : tr("Needed");
        lines.push_back(keyValue(tr("In the cut"), plan->isNeeded[id] ? needed : tr("Not needed")));
    }
    if (engines::canRun(document) || WeightLoader(document.model()).isStored(id)) {
        lines.push_back(action(tr("Show its values"), [this, id] { m_runner.show(id); }));
    }
    if (value.origin == Origin::Result) {
        addItems(lines, tr("Comes from"), std::span(&value.writer, 1));
    }
    addItems(lines, tr("Goes to"), document.flow().readers(id));
    std::vector<ValueId> others;
    std::ranges::copy_if(document.names().valuesOf(value.variable), std::back_inserter(others),
                         [&](ValueId other) { return other != id && program.values[other].writer; });
    addItems<ValueId>(lines, tr("Other writes of this name"), others);
}

void Inspector::addFold(Lines& lines, FoldId id)
{
    const Folds& folds = m_workspace.folds();
    const Fold& fold = folds.all[id];
    lines.push_back({.kind = Line::Kind::Title, .text = qt(diagram::titleOf(folds, id))});
    if (!fold.note.empty()) {
        lines.push_back(note(shown(fold.note), Line::Tone::Plain));
    }
    if (const auto& summary = m_workspace.view.summary()) {
        addAmount(lines, summary->figures.folds[id]);
    }
    lines.push_back(keyValue(m_workspace.cut.plan() ? tr("Keeps") : tr("Holds"),
                             qt(diagram::keptText(m_workspace.cut.shownMarks().keptIn(id), fold.opCount))));
    if (fold.kind == Fold::Kind::Run && !folds.all[fold.children.front()].handedOn.empty()) {
        addSection(lines, tr("After each copy"), fold.children.size(), [&](std::size_t i) {
            const std::vector<ValueId>& handedOn = folds.all[fold.children[i]].handedOn;
            Line line = handedOn.empty() ? Line() : lineOf(m_workspace, handedOn.front());
            line.lead = number(i + 1);
            return line;
        });
    }
    const Program& program = m_workspace.program();
    addItems<ValueId>(lines, tr("Results"), resultsOf(program, m_workspace.document().flow(), folds, id));
    addOpTypes(lines, countTypes(program, opsIn(program, folds, id)));
}

} // namespace shears::ui
