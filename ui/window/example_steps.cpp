#include "ui/window/example_steps.h"

#include "core/document/suggestions.h"
#include "ui/base/boxes.h"
#include "ui/theme/icons.h"

#include <QStyle>

namespace shears::ui {

ExampleSteps::ExampleSteps(OpenModel& model, QWidget* parent) : QWidget(parent), m_model(model)
{
    setObjectName("steps");
    setAttribute(Qt::WA_StyledBackground);
    // In a narrow window the graph keeps its room, and the steps are cut off instead.
    setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    for (QToolButton*& step : m_steps) {
        step = new QToolButton(this);
    }
    auto* dismiss = new QToolButton(this);
    dismiss->setIcon(icon("close"));
    dismiss->setText(tr("Hide the steps"));
    dismiss->setToolTip(dismiss->text());
    hbox({m_steps[0], m_steps[1], m_steps[2], {nullptr, 1}, dismiss}, this, {8, 4, 6, 4}, 6);

    connect(m_steps[0], &QToolButton::clicked, this,
            [this] { m_model.runner.takeFiles({examplePicture(m_model.workspace.loaded)}); });
    connect(m_steps[1], &QToolButton::clicked, this, &ExampleSteps::cutPostProcessing);
    connect(m_steps[2], &QToolButton::clicked, this, [this] { emit m_model.workspace.prompts.saveWanted({}); });
    connect(dismiss, &QToolButton::clicked, this, [this] {
        m_model.showsSteps = false;
        hide();
    });
    connect(&model.runner, &Runner::inputsChanged, this, &ExampleSteps::refresh);
    connect(&model.workspace.cut, &CutEditor::changed, this, &ExampleSteps::refresh);
    refresh();
}

void ExampleSteps::refresh()
{
    const CutEditor& cut = m_model.workspace.cut;
    const std::array texts{tr("Run it on a picture"), tr("Cut off the post-processing"), tr("Prove and save the cut")};
    const bool isCut = cut.request().cuts();
    const std::array areDone{pictureAmong(m_model.runner.choices()) != nullptr, isCut, isCut && !cut.isUnsaved()};
    // A step that was passed over is no longer the next one.
    const auto next = static_cast<std::size_t>(areDone.rend() - std::find(areDone.rbegin(), areDone.rend(), true));
    for (std::size_t i = 0; i < m_steps.size(); ++i) {
        m_steps[i]->setText(QString("%1  %2").arg(areDone[i] ? QString("✓") : QString::number(i + 1), texts[i]));
        m_steps[i]->setObjectName(i == next ? "primary" : "");
        style()->unpolish(m_steps[i]);
        style()->polish(m_steps[i]);
    }
    m_steps[2]->setEnabled(isCut);
}

void ExampleSteps::cutPostProcessing()
{
    Workspace& workspace = m_model.workspace;
    for (const Suggestion& one : workspace.loaded.summary->suggestions) {
        if (one.name == "no-post-processing") {
            workspace.cut.change(withSuggestion(workspace.document(), {}, one), qt(one.title));
        }
    }
}

} // namespace shears::ui
