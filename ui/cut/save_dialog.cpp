#include "ui/cut/save_dialog.h"

#include "core/document/request_edits.h"
#include "core/engines/engine.h"
#include "core/formats/file_format.h"
#include "core/formats/model.h"
#include "ui/base/tab_order.h"
#include "ui/cut/cut_panel.h"
#include "ui/cut/format_row.h"
#include "ui/edit/edit_lines.h"

#include <QCheckBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QStandardPaths>
#include <QStyle>

namespace shears::ui {
namespace {

constexpr int dialogWidth = 540;
constexpr int labelWidth = 52;

/// The status names this many files of each kind. If there are more, the summary lists them all.
constexpr std::size_t mostFilesInStatus = 8;

/// Files are spelt from the folder of the saved program, or from the one above if a tail goes elsewhere.
Path folderOf(const std::vector<Path>& programs)
{
    Path folder = absolutePath(programs.front()).parent_path();
    return folder == absolutePath(programs.back()).parent_path() ? folder : folder.parent_path();
}

std::string shortName(const Path& file, const std::vector<Path>& programs)
{
    return printable(toUtf8(absolutePath(file).lexically_proximate(folderOf(programs))));
}

} // namespace

Path defaultDestination(const Loaded& loaded)
{
    if (loaded.isExample()) {
        return pathOf(QStandardPaths::writableLocation(QStandardPaths::DocumentsLocation)) / "shears-example-cut";
    }
    return suggestedDestination(loaded.document->model());
}

Path siblingDestination(const Path& destination, std::string_view ending)
{
    constexpr std::string_view usual = "-cut";
    const Path named = destination.has_filename() ? destination : destination.parent_path();
    const std::string suffix = lowerCase(toUtf8(named.extension()));
    const bool isProgram = suffix == ".pdmodel" || suffix == ".json" || suffix == ".onnx";
    const std::string name = toUtf8(isProgram ? named.stem() : named.filename());
    const std::string stem = name.substr(0, name.size() - (name.ends_with(usual) ? usual.size() : 0));
    return named.parent_path() / toPath(fmt::format("{}-{}{}", stem, ending, isProgram ? suffix : ""));
}

SaveDialog::SaveDialog(Workspace& workspace, CutAnalysis& analysis, const SaveText& start, QWidget* parent)
    : Dialog(start.block                 ? tr("Save block %1").arg(start.block.get())
             : workspace.cut.savedPlan() ? tr("Save cut")
                                         : tr("Save model"),
             tr("Save"), parent),
      m_workspace(workspace),
      m_analysis(analysis),
      m_block(start.block),
      m_summary(new LineList(this)),
      m_destination(new QLineEdit(QDir::toNativeSeparators(pathText(start.destination)), this)),
      m_withTail(new QCheckBox(tr("Save the r&est too, as a second model"), this)),
      m_tailDestination(new QLineEdit(this)),
      m_status(new QLabel(this)),
      m_programOnly(new QCheckBox(tr("Save the &program alone, without weights"), this)),
      m_replace(new QCheckBox(this)),
      m_overrule(new QCheckBox(tr("Save it &although it differs from the original"), this)),
      m_progress(new QProgressBar(this))
{
    m_isTailOwn = !start.tail.empty() && start.tail != siblingDestination(start.destination, "tail");
    m_tailDestination->setText(QDir::toNativeSeparators(pathText(start.tail)));
    followHead();
    arrange();

    connect(m_confirm, &QPushButton::clicked, this, &SaveDialog::save);
    connect(m_destination, &QLineEdit::textChanged, this, &SaveDialog::followHead);
    connect(m_destination, &QLineEdit::textChanged, this, &SaveDialog::followSuffix);
    connect(m_tailDestination, &QLineEdit::textChanged, this, [this] { m_isTailOwn = true; });
    connect(&analysis, &CutAnalysis::changed, this, [this] {
        fillSummary();
        updateConfirm();
        grow();
    });
    for (const QLineEdit* field : {m_destination, m_tailDestination}) {
        connect(field, &QLineEdit::textChanged, this, &SaveDialog::planFiles);
    }
    connect(m_withTail, &QCheckBox::toggled, this, &SaveDialog::prepare);
    // An edit or a fit that was still being made arrives behind the dialog.
    connect(&workspace.cut, &CutEditor::requestChanged, this, [this] {
        if (!m_job.isRunning()) {
            followFormat();
            prepare();
        }
    });
    connect(m_programOnly, &QCheckBox::toggled, this, &SaveDialog::planFiles);
    connect(m_replace, &QCheckBox::toggled, this, &SaveDialog::updateConfirm);
    connect(m_overrule, &QCheckBox::toggled, this, &SaveDialog::updateConfirm);
    connect(m_summary, &LineList::expansionChanged, this, &SaveDialog::fillSummary);
    connect(&m_job, &Job::progressed, m_progress, &QProgressBar::setValue);
    resize(dialogWidth, 400);
    m_destination->setFocus();
    prepare();
}

void SaveDialog::followHead()
{
    if (!m_isTailOwn && !m_destination->text().isEmpty()) {
        const QSignalBlocker notByUser(m_tailDestination);
        m_tailDestination->setText(
            QDir::toNativeSeparators(pathText(siblingDestination(typedPath(m_destination->text()), "tail"))));
    }
}

void SaveDialog::followSuffix()
{
    if (m_destination->text().trimmed().endsWith(".onnx", Qt::CaseInsensitive) &&
        m_workspace.document().savedFormat() != "onnx") {
        m_workspace.cut.convertTo("onnx");
    }
}

void SaveDialog::followFormat()
{
    Path destination = typedPath(m_destination->text());
    const std::string_view suffix = formatNamed(m_workspace.document().savedFormat()).extension();
    const std::string typed = lowerCase(toUtf8(destination.extension()));
    if (typed != suffix && std::ranges::count(allFormats(), typed, &FileFormat::extension) > 0) {
        m_destination->setText(QDir::toNativeSeparators(pathText(destination.replace_extension(suffix))));
    }
}

void SaveDialog::updateConfirm()
{
    const bool hasFailed = !m_block && m_analysis.hasFailed();
    const bool replaces = m_save && !(m_save->changes().replaced.empty() && m_save->changes().removed.empty());
    m_overrule->setVisible(hasFailed);
    m_confirm->setEnabled(m_prepared && !m_isRefused && !m_job.isRunning() && (!replaces || m_replace->isChecked()) &&
                          (!hasFailed || m_overrule->isChecked()));
}

QWidget* SaveDialog::pathRow(const QString& label, QLineEdit* field)
{
    auto* row = new QWidget(this);
    auto* name = new QLabel(label, row);
    name->setBuddy(field);
    name->setMinimumWidth(labelWidth);
    auto* browse = new QPushButton(tr("Browse…"), row);
    browse->setAutoDefault(false);
    connect(browse, &QPushButton::clicked, this, [this, field] {
        const QString folder =
            QFileDialog::getExistingDirectory(this, tr("Save in"), pathText(typedPath(field->text()).parent_path()));
        if (!folder.isEmpty()) {
            field->setText(QDir::toNativeSeparators(folder));
        }
    });
    hbox({name, {field, 1}, browse}, row);
    return row;
}

void SaveDialog::arrange()
{
    m_status->setTextFormat(Qt::PlainText);
    m_status->setWordWrap(true);
    m_status->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Minimum);
    m_summary->setAccessibleName(tr("What will be saved"));
    m_progress->setAccessibleName(tr("Saving"));
    m_progress->setTextVisible(false);
    m_progress->hide();
    m_replace->hide();
    m_programOnly->hide();
    m_overrule->hide();
    m_withTail->setVisible(!m_block && m_workspace.cut.savedRequest().hasTargets());

    QWidget* tailRow = pathRow(tr("Rest t&o"), m_tailDestination);
    tailRow->hide();
    connect(m_withTail, &QCheckBox::toggled, tailRow, &QWidget::setVisible);
    auto* formatRow = new FormatRow(m_workspace.cut, labelWidth, this);
    formatRow->setVisible(formatRow->hasChoice());
    vbox({{m_summary, 1},
          formatRow,
          pathRow(tr("Save &to"), m_destination),
          m_withTail,
          tailRow,
          m_status,
          m_programOnly,
          m_overrule,
          buttonRow({m_replace, {m_progress, 1}})},
         this, margins, 10);
    tabInReadingOrder(*this);
}

void SaveDialog::prepare()
{
    const CutEditor& cut = m_workspace.cut;
    m_prepared.reset();
    m_planning.cancel();
    m_save.reset();
    m_replace->setChecked(false);
    m_overrule->setChecked(false);
    updateConfirm();
    showStatus(tr("Preparing…"), false);
    const ExportOptions options{.cuts = cut.savedPlan() != nullptr,
                                .withTail = m_withTail->isChecked(),
                                .block = m_block,
                                .evaluate = engines::evaluate};
    const auto work = [options, draft = Draft{cut.document(), cut.savedRequest()}](const Job::Context& context) {
        return Result<Result<Export>>(tl::in_place, prepareExport(draft, options, context.stop));
    };
    m_preparing.start(work, [this](Result<Export>&& made) {
        if (!made) {
            showFailure(made.error());
            return;
        }
        m_prepared = std::make_shared<const Export>(std::move(*made));
        if (!m_block) {
            m_analysis.checkOnce();
        }
        fillSummary();
        planFiles();
        resize(width(), wantedHeight());
        const QWidget* owner = parentWidget()->window();
        move(x(), owner->y() + std::max(0, owner->height() - height()) / 2);
    });
}

int SaveDialog::wantedHeight() const
{
    layout()->activate();
    const int rest = height() - m_summary->height();
    return std::min(rest + m_summary->contentHeight() + 16,
                    std::max(parentWidget()->window()->height() - 80, rest + 120));
}

/// A longer status must not squeeze the summary, but a dialog that also shrank would jump while one types.
void SaveDialog::grow()
{
    resize(width(), std::max(height(), wantedHeight()));
    const QRect owner = parentWidget()->window()->frameGeometry();
    if (const int overhang = frameGeometry().bottom() - owner.bottom(); overhang > 0) {
        move(x(), std::max(owner.top(), y() - overhang));
    }
}

void SaveDialog::addEnds(Lines& lines, const std::vector<CutEnd>& ends, const QString& title, bool areInputs)
{
    lines.push_back(heading(title, ends.empty() ? tr("none") : QString()));
    const auto make = [&](std::size_t i) {
        using diagram::Role;
        const CutEnd& end = ends[i];
        Line line{
            .text = shown(end.name), .detail = shown(fullText(end.type)), .role = Role::Target, .lead = number(i + 1)};
        if (!m_prepared->plan) {
            line.role = Role::None;
        } else if (areInputs) {
            line.role = end.isFeed ? Role::Feed : Role::None;
        } else if (!m_workspace.cut.leavesPreviewOut() &&
                   std::ranges::count(m_workspace.cut.preview(), end.value) > 0) {
            line.role = Role::Preview;
            line.detail = tr("previewed, not pinned · %1").arg(line.detail);
        }
        return line;
    };
    m_summary->addCollapsed(lines, title, ends.size(), make);
}

void SaveDialog::addTail(Lines& lines)
{
    const Tail& tail = *m_prepared->tail;
    addEnds(lines, tail.plan.inputs, tr("The rest has %1, and takes").arg(qt(counted(tail.plan.opCount, "op"))), true);
    Lines remarks;
    addWarnings(remarks, tail.warnings);
    if (!tail.missing.empty()) {
        remarks.push_back(action(tr("Add the missing targets"), [this, missing = tail.missing] {
            CutEditor& cut = m_workspace.cut;
            cut.change(withPinned(m_workspace.document(), cut.savedRequest(), missing, Purpose::Target),
                       tr("Add the missing targets"));
        }));
    }
    lines.insert(lines.begin(), remarks.begin(), remarks.end());
}

void SaveDialog::fillSummary()
{
    if (!m_prepared) {
        return;
    }
    const Document& document = *m_prepared->draft.document;
    const Plan* plan = m_prepared->plan ? &*m_prepared->plan : nullptr;
    const ExportPart& part = m_prepared->parts.front();
    Lines lines;
    if (plan != nullptr) {
        addKeptLines(lines, document, *plan, countedOps(document.program()));
    } else {
        const QString ops = qt(counted(countedOps(*part.program), "op"));
        lines.push_back({.kind = Line::Kind::Title,
                         .text = m_block ? tr("One run of block %1: %2").arg(m_block.get()).arg(ops)
                                         : tr("The whole model: %1").arg(ops)});
    }
    if (part.program->format != document.program().format) {
        lines.push_back(note(qt(formatText(*part.model))));
    }
    Diagnostics remarks = m_prepared->diagnostics;
    // The lists below show these, and the status shows errors.
    std::erase_if(remarks, [](const Diagnostic& one) {
        return one.code == code::unusedFeed || one.code == code::inputStillNeeded || one.severity == Severity::Error;
    });
    append(remarks, document.warnings());
    if (m_prepared->obstacles.empty()) {
        addProof(lines);
    } else if (!m_block) {
        std::ranges::move(editTroubleLines(m_workspace, m_prepared->obstacles), std::back_inserter(lines));
    }
    addWarnings(lines, remarks);
    addEnds(lines, part.inputs, tr("Inputs"), true);
    addEnds(lines, part.outputs, tr("Outputs"), false);
    if (CutEditor* cut = &m_workspace.cut; cut->leavesPreviewOut() && !m_block) {
        const auto names =
            collect(cut->preview(), [&](ValueId value) { return printable(captionOf(document.program(), value)); });
        lines.push_back(
            action(tr("Add the previewed %1 as an output").arg(qt(listed(names))), [cut] { cut->pinPreview(); }));
    }
    if (m_prepared->tail) {
        addTail(lines);
    }
    if (Lines edits = editLines(m_workspace); !edits.empty()) {
        lines.push_back(heading(tr("Edits")));
        const auto make = [&edits](std::size_t i) { return Line{.text = edits[i].text, .lead = edits[i].lead}; };
        m_summary->addCollapsed(lines, "edits", edits.size(), make);
    }
    addFiles(lines);
    m_summary->setLines(std::move(lines));
}

SaveText SaveDialog::saving() const
{
    return {typedPath(m_destination->text()), m_withTail->isChecked() ? typedPath(m_tailDestination->text()) : Path(),
            m_block, m_programOnly->isChecked()};
}

void SaveDialog::showStatus(const QString& text, bool isError)
{
    m_status->setText(text);
    m_status->setObjectName(isError ? "error" : "dim");
    m_status->style()->unpolish(m_status);
    m_status->style()->polish(m_status);
}

void SaveDialog::addProof(Lines& lines)
{
    if (m_block) {
        return;
    }
    if (m_analysis.checking().isRunning()) {
        lines.push_back(note(tr("Checking it against the original. You need not wait for that.")));
    } else if (const std::optional<Line> result = m_analysis.checkResult()) {
        lines.push_back(*result);
    }
}

void SaveDialog::addFiles(Lines& lines)
{
    if (!m_save) {
        return;
    }
    const std::vector<Path> programs = m_save->programs();
    const FileChanges& changes = m_save->changes();
    for (const auto& [title, files] :
         {std::pair(tr("New files"), &changes.written), std::pair(tr("Replaced files"), &changes.replaced),
          std::pair(tr("Removed files"), &changes.removed)}) {
        if (files->size() > mostFilesInStatus) {
            lines.push_back(heading(title));
            m_summary->addCollapsed(lines, title, files->size(), [&, files = files](std::size_t i) {
                return Line{.text = qt(shortName((*files)[i], programs))};
            });
        }
    }
}

void SaveDialog::planFiles()
{
    if (!m_prepared) {
        return;
    }
    // Leave to replace one set of files is not leave to replace another.
    m_replace->setChecked(false);
    m_isRefused = false;
    m_isSaveWanted = false;
    m_save.reset();
    updateConfirm();
    const auto work = [prepared = m_prepared, typed = saving()](const Job::Context&) {
        return Result<Result<Save>>(
            tl::in_place, typed.destination.empty()
                              ? fail("Cannot save without a destination.")
                              : Save::plan(*prepared, {typed.destination, typed.tail, {}, typed.programOnly}));
    };
    m_planning.start(work, [this](Result<Save>&& planned) {
        if (planned) {
            m_save = std::make_shared<const Save>(std::move(*planned));
            showFiles();
        } else {
            showFailure(planned.error());
        }
        grow();
        if (m_isSaveWanted && m_confirm->isEnabled()) {
            save();
        }
    });
}

void SaveDialog::showFiles()
{
    const std::vector<Path> programs = m_save->programs();
    const FileChanges& changes = m_save->changes();
    QStringList sentences;
    for (const auto& [sentence, files] :
         {std::pair(tr("Writes %1."), &changes.written), std::pair(tr("Replaces %1."), &changes.replaced),
          std::pair(tr("Removes %1."), &changes.removed)}) {
        std::vector<std::string> names(files->size());
        for (std::size_t i = 0; i < std::min(names.size(), mostFilesInStatus + 1); ++i) {
            names[i] = shortName((*files)[i], programs);
        }
        if (!names.empty()) {
            sentences << sentence.arg(qt(listed(names, mostFilesInStatus)));
        }
    }
    // Whoever starts the window from a menu does not know its current folder.
    if (saving().destination.is_relative()) {
        sentences << tr("The folder is %1.").arg(shown(toUtf8(folderOf(programs))));
    }
    for (const Diagnostic& one : changes.diagnostics) {
        sentences << qt(one.message());
    }
    showStatus(sentences.join('\n'),
               std::ranges::count(changes.diagnostics, code::replacesSource, &Diagnostic::code) > 0);
    const std::size_t existing = changes.replaced.size() + changes.removed.size();
    m_replace->setText(tr("&Replace %1 there").arg(qt(counted(existing, "file"))));
    m_replace->setVisible(existing > 0);
    updateConfirm();
    fillSummary();
}

void SaveDialog::showFailure(const Error& error)
{
    const bool lacksType = error.code == code::unknownType || error.code == code::unknownRank;
    showStatus(lacksType ? tr("%1 Set its type in the Cut panel.").arg(qt(error.message)) : qt(error.message), true);
    m_programOnly->setVisible(m_programOnly->isChecked() || error.code == code::badWeight);
    m_replace->hide();
    m_isRefused = true;
    updateConfirm();
}

void SaveDialog::setBusy(bool isBusy)
{
    for (QWidget* widget : std::initializer_list<QWidget*>{m_summary, m_destination, m_withTail, m_tailDestination,
                                                           m_programOnly, m_replace, m_overrule}) {
        widget->setEnabled(!isBusy);
    }
    m_progress->setVisible(isBusy);
}

void SaveDialog::save()
{
    if (!m_save) {
        planFiles();
        m_isSaveWanted = true;
        return;
    }
    m_confirm->setEnabled(false);
    m_progress->setValue(0);
    setBusy(true);
    const auto work = [save = m_save, replace = m_replace->isChecked()](const Job::Context& context) {
        return save->commit(replace, context.progress());
    };
    m_job.start(work, [this] {
        const auto& [document, request] = m_prepared->draft;
        if (!m_block && document == m_workspace.cut.document() && request == m_workspace.cut.savedRequest()) {
            m_workspace.cut.markSaved();
        }
        emit saved(saving(), m_save->programs());
        accept();
    });
}

} // namespace shears::ui
