#include "ui/dialogs/save_dialog.h"

#include "ui/base/qt_text.h"
#include "ui/panels/cut_panel.h"
#include "ui/panels/item_lines.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QStandardPaths>
#include <QStyle>

namespace shears::ui {

Path defaultDestination(const Loaded& loaded)
{
    if (loaded.isExample()) {
        return pathOf(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)) / "shears-example-cut";
    }
    return suggestedDestination(loaded.document->model());
}

SaveDialog::SaveDialog(Workspace& workspace, const Path& destination, QWidget* parent)
    : QDialog(parent),
      m_workspace(workspace),
      m_plan(workspace.appraisal.planToSave()),
      m_summary(new LineList(this)),
      m_destination(new QLineEdit(QDir::toNativeSeparators(pathText(destination)), this)),
      m_status(new QLabel(this)),
      m_replace(new QCheckBox(this)),
      m_progress(new QProgressBar(this)),
      m_save(new QPushButton(tr("Save"), this))
{
    constexpr int width = 540;
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Save cut"));
    auto* label = new QLabel(tr("Save &to"), this);
    label->setBuddy(m_destination);
    auto* browseButton = new QPushButton(tr("&Browse…"), this);
    browseButton->setAutoDefault(false);
    auto* cancel = new QPushButton(tr("Cancel"), this);
    cancel->setAutoDefault(false);
    m_save->setDefault(true);
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
    m_progress->setTextVisible(false);
    m_progress->hide();

    auto* where = new QHBoxLayout;
    where->addWidget(label);
    where->addWidget(m_destination, 1);
    where->addWidget(browseButton);
    auto* buttons = new QHBoxLayout;
    buttons->addWidget(m_replace);
    buttons->addWidget(m_progress, 1);
    buttons->addStretch();
    buttons->addWidget(cancel);
    buttons->addWidget(m_save);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins(16, 16, 16, 14);
    column->setSpacing(10);
    column->addWidget(m_summary, 1);
    column->addLayout(where);
    column->addWidget(m_status);
    column->addLayout(buttons);

    connect(browseButton, &QPushButton::clicked, this, &SaveDialog::browse);
    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &SaveDialog::save);
    connect(m_destination, &QLineEdit::textChanged, this, [this] {
        // Leave to replace one set of files is not leave to replace another.
        m_replace->setChecked(false);
        checkDestination();
    });
    connect(m_replace, &QCheckBox::toggled, this, &SaveDialog::checkDestination);
    connect(&m_job, &Job::failed, this, [this](const QString& message) { showStatus(message, true); });

    fillSummary();
    checkDestination();
    m_summary->viewport()->resize(width - 40, 1);
    resize(width, std::min(m_summary->contentHeight(), 420) + 164);
    m_destination->setFocus();
}

void SaveDialog::fillSummary()
{
    const Document& document = m_workspace.document();
    Lines lines;
    addKeptLines(lines, document, *m_plan, countedOps(document.program()));
    const auto addEnds = [&](const std::vector<CutEnd>& ends, bool areInputs, bool& showsAll) {
        lines.push_back(heading(areInputs ? tr("Inputs") : tr("Outputs"), ends.empty() ? tr("none") : QString()));
        const auto make = [&](std::size_t i) {
            using diagram::Role;
            const CutEnd& end = ends[i];
            Line line{.text = shown(end.name),
                      .detail = shown(fullText(end.type)),
                      .role = Role::Target,
                      .lead = number(i + 1)};
            if (areInputs) {
                line.role = end.isFeed ? Role::Feed : Role::StillNeeded;
            } else if (end.value == m_workspace.cut.preview()) {
                line.role = Role::Preview;
                line.detail = tr("previewed, not pinned · %1").arg(line.detail);
            }
            return line;
        };
        addCollapsed(lines, ends.size(), showsAll, make, [this] { fillSummary(); });
    };
    addEnds(m_plan->inputs, true, m_showsAllInputs);
    addEnds(m_plan->outputs, false, m_showsAllOutputs);
    for (const auto& warnings : {m_plan->warnings, document.saveWarnings(*m_plan), document.warnings()}) {
        for (const std::string& warning : warnings) {
            lines.push_back(note(qt(warning), Line::Tone::Warning));
        }
    }
    m_summary->setLines(std::move(lines));
}

Path SaveDialog::destination() const
{
    QString text = m_destination->text().trimmed();
    if (text.startsWith("~/")) {
        text.replace(0, 1, QDir::homePath());
    }
    return pathOf(text);
}

void SaveDialog::browse()
{
    const QString folder =
        QFileDialog::getExistingDirectory(this, tr("Save the cut in"), pathText(destination().parent_path()));
    if (!folder.isEmpty()) {
        m_destination->setText(QDir::toNativeSeparators(folder));
    }
}

void SaveDialog::showStatus(const QString& text, bool isError)
{
    m_status->setText(text);
    m_status->setObjectName(isError ? "error" : "dim");
    m_status->style()->unpolish(m_status);
    m_status->style()->polish(m_status);
}

void SaveDialog::checkDestination()
{
    const auto files = m_workspace.document().destination(*m_plan, destination());
    const bool replaces = files && !files->existing.empty();
    m_replace->setVisible(replaces);
    m_save->setEnabled(files && checkInputTypes(*m_plan) && (!replaces || m_replace->isChecked()));
    if (!files) {
        showStatus(qt(files.error().message), true);
        return;
    }
    if (!checkInputTypes(*m_plan)) {
        showStatus(tr("A feed has no type yet. Set it in the Cut panel."), true);
        return;
    }
    std::vector<std::string> names{printable(toUtf8(files->program))};
    if (files->hasWeightFiles) {
        names.push_back(counted(m_plan->weights.size(), "weight file"));
    } else if (!files->combinedWeights.empty()) {
        names.push_back(printable(toUtf8(files->combinedWeights)));
    }
    for (const auto& sideFile : files->sideFiles) {
        names.push_back(printable(toUtf8(sideFile.second)));
    }
    const bool isSource = isSameFile(files->folder / files->program, m_workspace.document().model().programFile);
    showStatus(isSource ? tr("This would replace the model that is open.") : tr("Writes %1.").arg(qt(listed(names))),
               isSource);
    m_replace->setText(tr("&Replace %1 there").arg(qt(counted(files->existing.size(), "file"))));
}

void SaveDialog::save()
{
    m_save->setEnabled(false);
    m_destination->setEnabled(false);
    m_progress->setValue(0);
    m_progress->show();
    m_job.start([this, path = destination(), replace = m_replace->isChecked()](const Job::Context& context) {
        const Progress report = context.progress([this](int percent) { m_progress->setValue(percent); });
        const auto written = m_workspace.document().save(*m_plan, path, {replace, report});
        context.post([this, path, written] {
            m_progress->hide();
            m_destination->setEnabled(true);
            if (written) {
                m_workspace.cut.markSaved();
                emit saved(path, written->folder / written->program);
                accept();
            } else {
                checkDestination();
                showStatus(qt(written.error().message), true);
            }
        });
    });
}

} // namespace shears::ui
