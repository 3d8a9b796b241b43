#include "ui/window/deploy_commands.h"

#include "core/convert/converter.h"
#include "ui/backends/backend_menu.h"
#include "ui/edit/edit_dialog.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QMenu>

namespace shears::ui {

DeployCommands::DeployCommands(Workspace& workspace, BackendCheck& backend, const Commands& commands, QWidget& page)
    : m_workspace(workspace), m_backend(backend), m_commands(commands), m_page(page), m_recipes(workspace)
{
    connectBackend();
    connectEdits();
    connect(commands.saveRecipe, &QAction::triggered, this, [this] { m_recipes.askToSave(m_page); });
    connect(commands.applyRecipe, &QAction::triggered, this, [this] { m_recipes.askToApply(m_page); });
    connect(&workspace.view, &View::selectionChanged, this, &DeployCommands::update);
    connect(&backend, &BackendCheck::changed, this, &DeployCommands::update);
}

void DeployCommands::connectBackend()
{
    connect(m_commands.backends, &QMenu::aboutToShow, this,
            [this] { fillBackendMenu(*m_commands.backends, m_backend, m_page); });
    connect(m_commands.cutToFit, &QAction::triggered, &m_backend, &BackendCheck::cutToFit);
    connect(m_commands.copyReport, &QAction::triggered, this, [this] {
        QGuiApplication::clipboard()->setText(m_backend.report());
        m_workspace.tell(tr("Copied the report."), Line::Tone::Good);
    });
    connect(m_commands.saveBlock, &QAction::triggered, this,
            [this] { emit m_workspace.prompts.saveWanted(m_workspace.view.framing().block); });
}

void DeployCommands::connectEdits()
{
    Prompts* prompts = &m_workspace.prompts;
    connect(prompts, &Prompts::nameWanted, this, &DeployCommands::rename);
    connect(prompts, &Prompts::shapesWanted, this,
            [this](ValueId first) { first ? EditDialog::openForShapes(m_workspace, first, &m_page) : editShapes({}); });
    connect(prompts, &Prompts::attributeWanted, this, [this](OpId op, const std::string& name) {
        name.empty() ? EditDialog::openForNewAttribute(m_workspace, op, &m_page)
                     : EditDialog::openForAttribute(m_workspace, op, name, &m_page);
    });
    connect(prompts, &Prompts::contentsWanted, this,
            [this](ValueId value) { EditDialog::openForContents(m_workspace, value, &m_page); });
    connect(prompts, &Prompts::metadataWanted, this,
            [this](const std::string& key) { EditDialog::openForMetadata(m_workspace, key, &m_page); });
    connect(m_commands.metadata, &QAction::triggered, prompts, [prompts] { emit prompts->metadataWanted({}); });
    for (const auto& [action, flag] : {std::pair(m_commands.simplify, &Edits::simplifies),
                                       std::pair(m_commands.dropQuantisation, &Edits::dropsQuantisation)}) {
        connect(action, &QAction::triggered, this, [this, action = action, flag = flag](bool isOn) {
            Edits edits = m_workspace.cut.wantedEdits();
            edits.*flag = isOn;
            m_workspace.cut.edit(edits, isOn ? action->iconText() : tr("Take an edit back"));
            // The tick follows the edit, which may yet be refused.
            update();
        });
    }
    connect(m_commands.rename, &QAction::triggered, this,
            [this] { rename(m_workspace.view.selection().value(), std::nullopt); });
    connect(m_commands.inputShapes, &QAction::triggered, this,
            [this] { editShapes(m_workspace.view.selection().value()); });
    connect(m_commands.toLegacy, &QAction::triggered, this,
            [this](bool isOn) { m_workspace.cut.convertTo(isOn ? "legacy" : ""); });
    connect(m_commands.saveAsOnnx, &QAction::triggered, this, [this] {
        m_workspace.cut.convertTo("onnx", m_workspace.cut.wantedEdits().opset);
        emit m_workspace.prompts.saveWanted({});
    });
}

void DeployCommands::editShapes(ValueId wanted)
{
    const Program& program = m_workspace.program();
    const bool isInput = wanted && program.values[wanted].origin == Origin::Input;
    const auto plan = m_workspace.cut.savedPlan();
    const auto kept = std::ranges::find_if(program.inputs,
                                           [&](const Endpoint& input) { return !plan || plan->isNeeded[input.value]; });
    const ValueId first = kept == program.inputs.end() ? ValueId() : kept->value;
    EditDialog::openForShapes(m_workspace, isInput ? wanted : first, &m_page);
}

void DeployCommands::rename(ValueId value, std::optional<std::size_t> output)
{
    // A pill at the model's end shows the output's name, which need not be its variable's.
    const Program& program = m_workspace.program();
    const auto end = std::ranges::find(program.outputs, value, &Endpoint::value);
    if (!output && end != program.outputs.end() && program.values[value].origin == Origin::Result) {
        output = end - program.outputs.begin();
    }
    EditDialog::openForName(m_workspace, value, &m_page, output);
}

void DeployCommands::update()
{
    const Program& program = m_workspace.program();
    m_commands.cutToFit->setEnabled(m_backend.ofCut() != nullptr);
    m_commands.copyReport->setEnabled(m_backend.ofCut() != nullptr);
    m_commands.saveBlock->setEnabled(static_cast<bool>(program.blocks[m_workspace.view.framing().block].owner));
    m_commands.inputShapes->setEnabled(!program.inputs.empty());
    m_commands.rename->setEnabled(static_cast<bool>(m_workspace.view.selection().value()));
    m_commands.toLegacy->setEnabled(findConverter(program.format->name(), "legacy") != nullptr);
    m_commands.toLegacy->setChecked(m_workspace.cut.edits().format == "legacy");
    m_commands.saveAsOnnx->setEnabled(findConverter(program.format->name(), "onnx") != nullptr);
    m_commands.simplify->setChecked(m_workspace.cut.edits().simplifies);
    m_commands.dropQuantisation->setEnabled(m_isQuantised);
    m_commands.dropQuantisation->setChecked(m_workspace.cut.edits().dropsQuantisation);
    m_commands.metadata->setEnabled(m_workspace.document().savedFormat() == "onnx");
    m_commands.saveRecipe->setEnabled(m_workspace.cut.changesModel());
}

} // namespace shears::ui
