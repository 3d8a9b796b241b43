#include "ui/canvas/export_dialog.h"

#include "ui/base/tab_order.h"
#include "ui/canvas/picture_export.h"

#include <QFileDialog>
#include <QFormLayout>

namespace shears::ui {

ExportDialog::ExportDialog(Workspace& workspace, const Viewport& viewport, const QString& stem, QWidget* parent)
    : Dialog(tr("Export picture"), tr("Export"), parent), m_workspace(workspace), m_viewport(viewport)
{
    setMinimumWidth(520);
    m_subject->addItems({tr("The whole block"), tr("What is in view"), tr("The graph of blocks")});
    m_format->addItems({"SVG", "PNG", "PDF", "DOT"});
    m_withCut->setEnabled(workspace.cut.plan() != nullptr);
    m_withCut->setChecked(m_withCut->isEnabled());
    m_file->setAccessibleName(tr("File"));
    m_error->setObjectName("error");
    m_error->setTextFormat(Qt::PlainText);
    m_error->setWordWrap(true);
    m_progress->setAccessibleName(tr("Exporting"));
    m_progress->setRange(0, 0);
    m_progress->hide();
    m_cancel->setAutoDefault(true);
    auto* browseButton = new QPushButton(tr("&Browse…"), this);
    auto* form = new QFormLayout(this);
    form->setContentsMargins(margins);
    form->setSpacing(10);
    form->addRow(tr("&Picture of"), m_subject);
    form->addRow(tr("&Format"), m_format);
    form->addRow(tr("File"), hbox({{m_file, 1}, browseButton}));
    form->addRow(QString(), m_withCut);
    form->addRow(m_error);
    form->addRow(buttonRow({m_replace, {m_progress, 1}}));
    tabInReadingOrder(*this);

    connect(m_format, &QComboBox::textActivated, this, [this](const QString& format) {
        m_file->setText(pathText(pathOf(m_file->text()).replace_extension(pathOf(format.toLower()))));
    });
    connect(m_file, &QLineEdit::textChanged, this, [this] {
        m_replace->setChecked(false);
        checkFile();
    });
    connect(m_replace, &QCheckBox::toggled, this, &ExportDialog::checkFile);
    connect(browseButton, &QPushButton::clicked, this, &ExportDialog::browse);
    connect(m_confirm, &QPushButton::clicked, this, &ExportDialog::start);

    m_file->setText(QDir::toNativeSeparators(stem + ".svg"));
}

void ExportDialog::browse()
{
    const QString file =
        QFileDialog::getSaveFileName(this, windowTitle(), m_file->text(), tr("Pictures (*.svg *.png *.pdf *.dot)"),
                                     nullptr, QFileDialog::DontConfirmOverwrite);
    if (!file.isEmpty()) {
        m_file->setText(QDir::toNativeSeparators(file));
    }
}

void ExportDialog::checkFile()
{
    const Path file = typedPath(m_file->text());
    const Status format = checkPictureFormat(file);
    m_format->setCurrentText(pathText(file.extension()).mid(1).toUpper());
    m_error->setText(format ? QString() : qt(format.error().message));
    m_replace->setVisible(isTaken(file));
    m_confirm->setEnabled(format && (!isTaken(file) || m_replace->isChecked()));
}

void ExportDialog::start()
{
    m_confirm->setEnabled(false);
    m_progress->show();
    const auto subject = static_cast<Subject>(m_subject->currentIndex());
    const auto region =
        subject == VisiblePart ? std::optional(m_viewport.camera().toPicture(m_viewport.area())) : std::nullopt;
    const diagram::Marks marks = m_withCut->isChecked() ? m_workspace.cut.marks() : diagram::Marks();
    // The layout is repeatable, so a picture of our own has everything where the canvas has it.
    const auto work = [=, this, document = m_workspace.cut.document(), framing = m_workspace.view.framing(),
                       folds = m_workspace.loaded.folds, colours = &theme(), file = typedPath(m_file->text()),
                       replace = m_replace->isChecked()](const Job::Context& context) -> Status {
        const auto picture =
            completePicture(subject == Blocks ? diagram::diagramOfBlocks(document, framing.onlyKept.get())
                                              : diagram::diagramOfOps(document, folds, framing),
                            m_workspace.solver, context.stop);
        if (context.stop.stop_requested()) {
            return {};
        }
        return exportPicture(*picture, marks, *colours, region, file, replace);
    };
    m_job.start(work, [this, file = m_file->text()] {
        m_workspace.tell(tr("Exported %1").arg(file), Line::Tone::Good);
        accept();
    });
}

void ExportDialog::showError(const QString& message)
{
    m_progress->hide();
    checkFile();
    m_error->setText(message);
}

} // namespace shears::ui
