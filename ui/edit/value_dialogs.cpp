// The dialogs that give a model new contents: those of a value, of its metadata and of an attribute that an op lacks.

#include "core/document/best_shapes.h"
#include "core/document/side_inputs.h"
#include "core/formats/weight_loader.h"
#include "core/rewrite/attribute_edits.h"
#include "ui/edit/edit_dialog.h"

namespace shears::ui {
namespace {

/// Gives what the field begins with: the edit so far, a small constant's own values, or those of an unresized picture.
std::string proposedContents(const Document& document, ValueId value)
{
    const Document& opened = document.opened();
    if (const auto own = document.edits().constants.find(value); own != document.edits().constants.end()) {
        return own->second.text;
    }
    if (const auto side = sideInputsOf(opened, document.edits()); side && side->contains(value)) {
        return side->at(value).text;
    }
    WeightLoader loader(opened.model());
    if (!loader.isStored(value) || !smallCount(opened.program().typeOf(value))) {
        return {};
    }
    return loader.load(opened.program().variableOf(value))
        .and_then([](const Tensor& tensor) { return unlessRefused([&] { return jsonOf(tensor); }); })
        .value_or("");
}

} // namespace

void EditDialog::addBrowsing(QLineEdit* field, const QString& filter, const QString& lead)
{
    auto* browse = new QPushButton(tr("From a &file…"), this);
    browse->setAutoDefault(false);
    browse->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    m_form->addRow(QString(), browse);
    connect(browse, &QPushButton::clicked, this, [=, this] {
        askForFile(*this, {windowTitle(), pathText(knownFolderOf(m_workspace.document().model().programFile)), filter},
                   [=](const Path& file) { field->setText(lead + pathText(file)); });
    });
}

void EditDialog::openForContents(Workspace& workspace, ValueId value, QWidget* parent)
{
    const Document& opened = workspace.document().opened();
    const Program* program = &opened.program();
    const QString name = shown(labelOf(workspace.program(), value));
    const bool isWeight = opened.flow().isConstant(value);
    auto* dialog =
        new EditDialog(workspace, isWeight ? tr("Set the values of %1").arg(name) : tr("Freeze %1").arg(name), parent);
    QLineEdit* field = dialog->addField(name, qt(proposedContents(workspace.document(), value)));
    dialog->addBrowsing(field, tr("Arrays (*.npy)"), {});
    dialog->m_showsKeptOps = !isWeight;
    dialog->start(
        [=](Edits& edits) {
            const std::string text = field->text().trimmed().toStdString();
            edits.constants.erase(value);
            return text.empty() ? Status() : parseLiteral(*program, value, text).map([&](Literal&& literal) {
                edits.constants[value] = std::move(literal);
            });
        },
        tr("It is %1. Type nested lists such as [[1, 1]], or one number for all elements.")
            .arg(shown(fullText(program->typeOf(value)))),
        110);
}

void EditDialog::openForMetadata(Workspace& workspace, const std::string& key, QWidget* parent)
{
    const Program& program = workspace.program();
    const std::string old = formatOf(program).metadataOf(program).value_or(std::map<std::string, std::string>())[key];
    // A field has one line, so a dictionary can only be replaced by a file.
    const bool isShown = printable(old) == old;
    auto* dialog = new EditDialog(workspace, tr("Set metadata"), parent);
    const QLineEdit* name = dialog->addField(tr("Key"), qt(key));
    QLineEdit* field = dialog->addField(tr("Text"), isShown ? qt(typedForm({old})) : QString());
    dialog->addBrowsing(field, tr("Text (*.txt);;All files (*)"), "@");
    if (!key.empty()) {
        field->setFocus();
    }
    dialog->start(
        [=](Edits& edits) {
            const std::string typed = name->text().trimmed().toStdString();
            if (typed.empty() || (!isShown && field->text().isEmpty())) {
                return Status();
            }
            return parseMetadataText(field->text().toStdString()).map([&](MetadataText&& entry) {
                edits.metadata[typed] = std::move(entry);
            });
        },
        isShown ? tr("An empty text removes the entry.")
                : tr("It has several lines, and stays as it is until you give another text."),
        70);
}

void EditDialog::openForNewAttribute(Workspace& workspace, OpId op, QWidget* parent)
{
    const Program* opened = &workspace.document().opened().program();
    auto* dialog = new EditDialog(workspace, tr("Add an attribute to %1").arg(qt(describe(*opened, op))), parent);
    const QLineEdit* name = dialog->addField(tr("Name"), {});
    const QLineEdit* field = dialog->addField(tr("Value"), {});
    dialog->start(
        [=](Edits& edits) {
            if (name->text().isEmpty()) {
                return Status();
            }
            return parseAttribute(*opened, op, name->text().trimmed().toStdString(),
                                  field->text().trimmed().toStdString())
                .map([&](Attribute&& attribute) { edits.attributes[{op, attribute.name}] = attribute; });
        },
        tr("It must be one that ops of this type can have."), 88);
}

} // namespace shears::ui
