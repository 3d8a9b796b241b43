#include "ui/edit/edit_dialog.h"

#include "core/rewrite/attribute_edits.h"
#include "ui/base/language.h"
#include "ui/base/tab_order.h"

#include <QCheckBox>
#include <QLabel>

namespace shears::ui {
namespace {

constexpr int dialogWidth = 470;

/// In Chinese, a Latin letter at the start of a sentence belongs to a name.
QString capitalised(QString text)
{
    return text.isEmpty() || language() != "en" ? text : text.replace(0, 1, text.front().toUpper());
}

} // namespace

EditDialog::EditDialog(Workspace& workspace, const QString& title, QWidget* parent)
    : Dialog(title, tr("Apply"), parent), m_workspace(workspace)
{
    m_outcome->setAccessibleName(tr("Outcome"));
    vbox({m_form, {m_outcome, 1}, buttonRow()}, this, margins, 10);
    connect(m_confirm, &QPushButton::clicked, this, &EditDialog::accept);
}

QLineEdit* EditDialog::addField(const QString& label, const QString& text)
{
    constexpr int widestLabel = 190;
    auto* field = new QLineEdit(this);
    field->setMaxLength(std::numeric_limits<int>::max());
    field->setText(text);
    field->setAccessibleName(label);
    auto* name = new QLabel(fontMetrics().elidedText(label, Qt::ElideMiddle, widestLabel), this);
    name->setTextFormat(Qt::PlainText);
    m_form->addRow(name, field);
    connect(field, &QLineEdit::textChanged, this, &EditDialog::preview);
    if (m_form->rowCount() == 1) {
        field->setFocus();
        field->selectAll();
    }
    return field;
}

void EditDialog::start(Reader reader, const QString& hint, int outcomeHeight)
{
    m_reader = std::move(reader);
    m_hint = hint;
    m_workspace.cut.clearPreview();
    m_outcome->setFixedHeight(outcomeHeight);
    resize(dialogWidth, sizeHint().height());
    tabInReadingOrder(*this);
    preview();
    open();
}

void EditDialog::openForName(Workspace& workspace, ValueId value, QWidget* parent, std::optional<std::size_t> output)
{
    const Program& program = workspace.program();
    const Program* opened = &workspace.document().opened().program();
    const auto inOpened = [&](std::size_t position) -> std::size_t {
        const auto isIt = [&end = program.outputs[position]](const Endpoint& own) {
            return own.op == end.op && own.value == end.value;
        };
        return static_cast<std::size_t>(std::ranges::find_if(opened->outputs, isIt) - opened->outputs.begin());
    };
    const QString old = shown(output ? std::string(program.outputs[*output].name) : labelOf(program, value));
    auto* dialog = new EditDialog(workspace, tr("Rename %1").arg(old), parent);
    const QLineEdit* field = dialog->addField(tr("Name"), old);
    dialog->start(
        [=, position = output ? std::optional(inOpened(*output)) : std::nullopt](Edits& edits) {
            if (field->text() != old) {
                setName(*opened, edits, value, field->text().trimmed().toStdString(), position);
            }
            return Status();
        },
        program.variableOf(value).name.empty()
            ? tr("This value has no name in the file. It gets this one as an input or output of a cut.")
            : tr("The name changes wherever it is used, in every block."),
        70);
}

void EditDialog::openForAttribute(Workspace& workspace, OpId op, const std::string& name, QWidget* parent)
{
    const Program* opened = &workspace.document().opened().program();
    const std::vector<Attribute> attributes = workspace.program().attributes(op);
    auto* dialog = new EditDialog(workspace, tr("Set %1 of %2").arg(shown(name), qt(describe(*opened, op))), parent);
    const QLineEdit* field = dialog->addField(shown(name), qt(jsonOf(*findAttribute(attributes, name))));
    dialog->start(
        [=](Edits& edits) {
            return parseAttribute(*opened, op, name, field->text().trimmed().toStdString())
                .map([&](Attribute&& attribute) {
                    edits.attributes.erase({op, name});
                    if (std::ranges::count(opened->attributes(op), attribute) == 0) {
                        edits.attributes[{op, name}] = std::move(attribute);
                    }
                });
        },
        tr("It takes %1. Nothing else in the file changes.").arg(qt(typeTextOf(*opened, op, name))), 88);
}

void EditDialog::openForShapes(Workspace& workspace, ValueId first, QWidget* parent)
{
    constexpr std::size_t mostFields = 8;
    const Program* opened = &workspace.document().opened().program();
    const Program& program = workspace.program();
    auto* dialog = new EditDialog(workspace, tr("Input shapes"), parent);
    std::vector<std::pair<ValueId, const QLineEdit*>> fields;
    std::vector<Endpoint> inputs = program.inputs;
    if (const auto plan = workspace.cut.savedPlan()) {
        std::erase_if(inputs,
                      [&](const Endpoint& input) { return !plan->isNeeded[input.value] && input.value != first; });
    }
    for (const Endpoint& input : inputs) {
        const Type& type = program.typeOf(input.value);
        // Of hundreds of inputs, each is reached through its own pill.
        if (type.kind == TypeKind::Tensor && (inputs.size() <= mostFields || input.value == first)) {
            QLineEdit* field = dialog->addField(shown(labelOf(program, input.value)),
                                                qt(type.shape ? shapeArgument(*type.shape) : ""));
            fields.emplace_back(input.value, field);
            if (input.value == first) {
                field->setFocus();
                field->selectAll();
            }
        }
    }
    auto* folds = new QCheckBox(tr("&Fold shape arithmetic into constants"), dialog);
    folds->setChecked(workspace.cut.edits().foldsShapes);
    dialog->m_form->addRow(folds);
    dialog->m_showsShapes = true;
    connect(folds, &QCheckBox::toggled, dialog, &EditDialog::preview);
    dialog->start(
        [=](Edits& edits) -> Status {
            edits.foldsShapes = folds->isChecked();
            for (const auto& [input, field] : fields) {
                const std::string text = typedSizes(field->text());
                const std::optional<Shape> shape = parseShape(text);
                const std::optional<Shape>& own = opened->typeOf(input).shape;
                if (!shape) {
                    return fail("{} is not a shape such as 1,3,-1,-1", quote(text));
                }
                edits.shapes.erase(input);
                if (shapeArgument(*shape) != shapeArgument(own.value_or(Shape()))) {
                    SHEARS_TRY(checkInputShape(*opened, input, *shape));
                    edits.shapes[input] = *shape;
                }
            }
            return {};
        },
        tr("Sizes with commas between, and -1 or a name for one that may vary."), 150);
}

void EditDialog::preview()
{
    m_edited.reset();
    m_appliesWhenReady = false;
    Edits edits = m_workspace.cut.edits();
    if (const Status read = m_reader(edits); !read) {
        m_job.cancel();
        showError(asSentence(read.error()));
        return;
    }
    m_confirm->setEnabled(true);
    const auto work = [edits, draft = Draft{m_workspace.cut.document(), m_workspace.cut.request()}](
                          const Job::Context& context) -> Result<std::shared_ptr<const Document>> {
        const auto edited = draftWith(*draft.document, edits, draft.request, context.stop);
        SHEARS_TRY(edited);
        const Document& document = *edited->document;
        const auto plan = draft.request.cuts() ? document.plan(draft.request) : Plan();
        SHEARS_TRY(plan);
        // A clash that the cut has brought back since must not stand in the way of other edits.
        const bool renames =
            edits.names != draft.document->edits().names || edits.outputNames != draft.document->edits().outputNames;
        SHEARS_TRY(renames ? document.checkNames(draft.request.cuts() ? &*plan : nullptr) : Status());
        return edited->document;
    };
    m_job.start(work, [this](const auto& edited) { showOutcome(edited); });
}

void EditDialog::showError(const QString& message)
{
    m_confirm->setEnabled(false);
    m_outcome->setLines({note(capitalised(message), Line::Tone::Error)});
}

void EditDialog::showOutcome(const std::shared_ptr<const Document>& edited)
{
    m_edited = edited;
    if (m_appliesWhenReady) {
        accept();
        return;
    }
    const ShapeReport& report = m_edited->shapeReport();
    Lines lines{note(m_hint)};
    if (!report.conflicts.empty() && report.conflicts.front().mayRun) {
        lines.push_back(note(capitalised(asSentence({report.conflicts.front().text})), Line::Tone::Error));
    } else if (m_showsShapes && !m_edited->edits().shapes.empty()) {
        lines.push_back(
            note(tr("The shapes of %1 follow.").arg(qt(counted(report.changedCount, "variable"))), Line::Tone::Good));
    }
    if (m_showsShapes && m_edited->edits().foldsShapes) {
        lines.push_back(
            note(tr("Constants replace %1.").arg(qt(counted(report.foldedCount, "op"))), Line::Tone::Plain));
    }
    if (m_showsShapes && m_edited->edits().foldsShapes && !report.decided.empty()) {
        lines.push_back(note(tr("Branches that are replaced by one arm: %1.").arg(number(report.decided.size())),
                             Line::Tone::Plain));
    }
    if (m_showsKeptOps && m_edited->isFolded()) {
        const std::size_t kept = m_edited->plan(m_workspace.cut.request()).value_or(Plan()).opCount;
        lines.push_back(
            note(tr("Keeps %1 of %2.").arg(number(kept), qt(counted(countedOps(m_edited->program()), "op"))),
                 Line::Tone::Good));
    }
    addWarnings(lines, m_edited->editWarnings(nullptr));
    constexpr std::size_t mostOutputs = 12;
    const Program& program = m_edited->program();
    for (const Endpoint& output :
         std::span(program.outputs).first(m_showsShapes ? std::min(mostOutputs, program.outputs.size()) : 0)) {
        lines.push_back({.text = shown(output.name),
                         .detail = shown(briefText(program.typeOf(output.value))),
                         .lead = tr("output")});
    }
    m_outcome->setLines(std::move(lines));
}

void EditDialog::accept()
{
    m_appliesWhenReady = !m_edited && m_job.isRunning();
    if (m_edited) {
        QDialog::accept();
        m_workspace.cut.change(Draft{m_edited, m_workspace.cut.request()}, windowTitle());
    }
}

} // namespace shears::ui
