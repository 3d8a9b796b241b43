#include "ui/run/values_panel.h"

#include "core/engines/engine.h"
#include "core/formats/weight_loader.h"
#include "core/jobs/export/save.h"
#include "ui/base/dialogs.h"
#include "ui/pictures/picture_files.h"
#include "ui/pictures/reading_painter.h"

#include <QRegularExpression>
#include <QTabBar>
#include <QToolButton>

namespace shears::ui {
namespace {

QWidget* divider(QWidget* parent)
{
    auto* line = new QWidget(parent);
    line->setObjectName("divider");
    line->setFixedWidth(1);
    return line;
}

void addStatistics(Lines& lines, const Inspection& inspection)
{
    const Statistics& found = inspection.statistics;
    const auto add = [&](const QString& name, const QString& value) { lines.push_back(keyValue(name, value)); };
    const auto count = [](std::int64_t amount) { return number(static_cast<std::size_t>(amount)); };
    add(qt(nameOf(inspection.tensor.dtype)), qt(dimsText(inspection.tensor.dims)));
    if (!inspection.tensor.lod.empty()) {
        add(ValuesPanel::tr("Sequences"), number(inspection.tensor.lod.back().size() - 1));
    }
    if (found.finite > 0) {
        add(ValuesPanel::tr("Range"), ValuesPanel::tr("%1 to %2").arg(brief(found.least), brief(found.most)));
        add(ValuesPanel::tr("Mean"), QString("%1 ± %2").arg(brief(found.mean), brief(found.deviation)));
    }
    add(ValuesPanel::tr("Not finite"),
        ValuesPanel::tr("%1 NaN, %2 infinite").arg(count(found.nans), count(found.infinities)));
}

} // namespace

ValuesPanel::ValuesPanel(Workspace& workspace, Runner& runner, QWidget& stage)
    : m_workspace(workspace), m_runner(runner), m_enlargement(new Enlargement(stage))
{
    setObjectName("panel");
    setAttribute(Qt::WA_StyledBackground);
    m_runPanel->setMinimumWidth(180);
    m_summary->setAccessibleName(tr("Summary"));
    m_summary->setMinimumWidth(200);
    m_resultList->setMinimumWidth(200);
    m_resultView->setCursor(Qt::PointingHandCursor);
    m_tabs->addTab(m_resultView, tr("Result"));
    m_tabs->addTab(m_grid, tr("Images"));
    m_tabs->addTab(m_table, tr("Table"));
    m_tabs->tabBar()->setAccessibleName(tr("View of the numbers"));
    m_sharedScale->setText(tr("One scale"));
    m_sharedScale->setToolTip(tr("Colour all images on one scale, instead of each on its own"));
    m_sharedScale->setCheckable(true);
    auto* corner = new QWidget(this);
    hbox({m_sharedScale, m_save}, corner, {}, 2);
    m_tabs->setCornerWidget(corner);
    QSizePolicy keepsItsRoom = m_tabs->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    m_tabs->setSizePolicy(keepsItsRoom);

    hbox({m_runPanel, divider(this), vbox({{m_summary, 3}, {m_histogram, 2}, {m_resultList, 1}}), {m_tabs, 1}}, this,
         {}, 0);

    connect(&workspace.view, &View::selectionChanged, this, [this] {
        m_wantsResult = !m_workspace.view.selection();
        m_enlargement->hide();
        follow();
    });
    connect(&runner, &Runner::inputsChanged, this, [this] { m_wantsResult = true; });
    connect(&runner, &Runner::recordingChanged, this, &ValuesPanel::follow);
    connect(&runner, &Runner::resultChanged, this, &ValuesPanel::followResult);
    connect(m_resultList, &ResultList::chosenChanged, this, &ValuesPanel::followResult);
    connectTabs();
    followScale();
    followResult();
}

void ValuesPanel::connectTabs()
{
    const auto choose = [this](int index) {
        m_wantsResult = m_tabs->widget(index) == m_resultView;
        m_chosenTab = m_wantsResult ? m_chosenTab : m_tabs->widget(index);
        showTab();
    };
    connect(m_tabs, &QTabWidget::currentChanged, this, choose);
    connect(m_sharedScale, &QToolButton::toggled, this, &ValuesPanel::followScale);
    connect(m_save, &QToolButton::clicked, this,
            [this] { m_tabs->currentWidget() == m_resultView ? saveDrawing() : save(); });
    connect(m_resultView, &PictureView::clicked, this, [this] {
        m_enlargement->showsResult() ? m_enlargement->hide()
                                     : m_enlargement->showResult(m_runner.result(), m_resultList->chosen());
    });
    connect(m_grid, &PlaneGrid::planePicked, this, &ValuesPanel::enlargePlane);
    connect(m_grid, &PlaneGrid::elementPicked, this, [this](std::int64_t index) {
        m_enlargement->hide();
        const QWidget* chosen = m_chosenTab;
        m_tabs->setCurrentWidget(m_table);
        m_chosenTab = chosen != nullptr ? m_table : nullptr;
        m_table->showElement(index);
    });
}

void ValuesPanel::showEvent(QShowEvent* /*event*/)
{
    follow();
}

void ValuesPanel::hideEvent(QHideEvent* /*event*/)
{
    if (m_enlargement != nullptr) {
        m_enlargement->hide();
    }
}

void ValuesPanel::followResult()
{
    m_resultView->showResult(m_runner.result(), m_resultList->chosen());
    if (m_enlargement->showsResult()) {
        hasReading() ? m_enlargement->showResult(m_runner.result(), m_resultList->chosen()) : m_enlargement->hide();
    }
    showTab();
}

void ValuesPanel::showTab()
{
    // A few numbers, or a list of boxes, are better read than seen.
    constexpr std::int64_t mostColumns = 8;
    const bool isShort = m_inspection && m_inspection->planes.count == 1 && m_inspection->planes.width <= mostColumns;
    const bool showsResult = hasReading() && m_wantsResult;
    QWidget* const fitting = isShort ? static_cast<QWidget*>(m_table) : m_grid;
    QWidget* const numbers = m_chosenTab != nullptr ? m_chosenTab : fitting;
    {
        // Only what the user does to the tabs counts as a choice.
        const QSignalBlocker blocker(m_tabs);
        m_tabs->setTabVisible(0, hasReading());
        m_tabs->setCurrentWidget(showsResult ? m_resultView : numbers);
    }
    m_tabs->setVisible(m_inspection != nullptr || hasReading());
    m_resultList->setVisible(showsResult);
    m_summary->setVisible(!showsResult);
    m_histogram->setVisible(m_inspection != nullptr && !showsResult);
    m_sharedScale->setVisible(!showsResult && numbers == m_grid && m_inspection && m_inspection->planes.count > 1);
    m_save->setText(showsResult ? tr("Save the picture…") : tr("Save as .npy…"));
    m_save->setEnabled(showsResult || m_inspection != nullptr);
    m_tabs->cornerWidget()->adjustSize();
}

void ValuesPanel::followScale()
{
    m_grid->setScale(scale());
    m_histogram->setScale(scale());
    if (m_enlargement->showsPlane()) {
        enlargePlane(m_enlargement->plane());
    }
}

void ValuesPanel::enlargePlane(std::int64_t plane)
{
    const bool isStored = WeightLoader(m_workspace.document().model()).isStored(m_value);
    m_enlargement->showPlane(m_inspection, plane, scale(), isStored ? nullptr : m_runner.result());
}

ValueId ValuesPanel::selectedValue() const
{
    const Item& selection = m_workspace.view.selection();
    if (const auto& outputs = m_workspace.program().outputs; !selection && !outputs.empty() && m_runner.recording()) {
        return outputs.front().value;
    }
    if (!selection.op()) {
        return selection.value();
    }
    const std::vector<ValueId> results = resultsOf(m_workspace.program(), selection.op());
    const auto first = std::ranges::find_if(results, [this](ValueId value) {
        return isOfInterest(m_workspace.program(), m_workspace.document().flow(), value);
    });
    return first == results.end() ? ValueId() : *first;
}

void ValuesPanel::follow()
{
    if (!isVisible()) {
        return;
    }
    m_inspecting.cancel();
    m_itemsBack = std::exchange(m_value, selectedValue()) == m_value ? m_itemsBack : 0;
    m_arrayLines.clear();
    const auto& recording = m_runner.recording();
    const bool isRunnable = engines::canRun(m_workspace.document());
    if (!m_value) {
        showInspection({}, {note(isRunnable ? tr("Click a variable or a weight to see its numbers.")
                                            : tr("Click a weight or a constant to see its numbers."))});
    } else if (WeightLoader(m_workspace.document().model()).isStored(m_value)) {
        inspect([document = m_workspace.cut.document(), value = m_value] {
            const Model& model = document->model();
            return WeightLoader(model).load(model.program.variableOf(value));
        });
    } else if (!recording) {
        showInspection({}, {note(isRunnable ? tr("Run the model to see its numbers.")
                                            : tr("It is computed, so only a run would give its numbers."))});
    } else {
        followRecorded(recording->data[m_value]);
    }
}

void ValuesPanel::followRecorded(const Datum& datum)
{
    const std::span<const Tensor> tensors = datum.tensors();
    if (datum.failure || tensors.empty()) {
        const QString nothing =
            datum.kind == Datum::Kind::List ? tr("The array is empty.") : tr("It got no value in this run.");
        showInspection({}, {datum.failure ? note(asSentence({*datum.failure}), Line::Tone::Warning) : note(nothing)});
        return;
    }
    const std::size_t item = tensors.size() - 1 - m_itemsBack % tensors.size();
    if (datum.kind == Datum::Kind::List) {
        const auto step = [this](std::size_t by) {
            return [this, by] {
                m_itemsBack += by;
                follow();
            };
        };
        m_arrayLines = {
            {.text = tr("Item %1 of 0 to %2").arg(item).arg(tensors.size() - 1),
             .buttons = {{tr("Previous"), step(1), "back"}, {tr("Next"), step(tensors.size() - 1), "forward"}}}};
    }
    if (tensors[item].hasData()) {
        inspect([tensor = tensors[item]] { return tensor; });
    } else if (tensors[item].dtype == DType::Unknown) {
        showInspection({}, {note(tr("It got no value in this run."))});
    } else {
        showInspection({}, {note(tr("The run made too many numbers to keep them all.")),
                            action(tr("Run again, and keep this one"), [this] { m_runner.run(m_value); })});
    }
}

void ValuesPanel::inspect(std::function<Result<Tensor>()> fetch)
{
    const auto work = [fetch = std::move(fetch)](const Job::Context&) {
        return fetch().map([](const Tensor& tensor) { return std::make_shared<const Inspection>(tensor); });
    };
    m_inspecting.start(work, [this](const auto& inspection) { showInspection(inspection, {}); });
}

void ValuesPanel::showInspection(std::shared_ptr<const Inspection> inspection, const Lines& remarks)
{
    if (inspection != m_inspection && m_enlargement->showsPlane()) {
        m_enlargement->hide();
    }
    m_inspection = std::move(inspection);
    Lines lines = m_arrayLines;
    if (m_value) {
        lines.insert(lines.begin(),
                     {.kind = Line::Kind::Title, .text = shown(captionOf(m_workspace.program(), m_value))});
    }
    lines.insert(lines.end(), remarks.begin(), remarks.end());
    if (m_inspection) {
        addStatistics(lines, *m_inspection);
        if (const Value& value = m_workspace.program().values[m_value];
            value.block != topBlock && !WeightLoader(m_workspace.document().model()).isStored(m_value)) {
            lines.push_back(note(tr("From the last time that its block ran.")));
        }
    }
    m_summary->setLines(std::move(lines));
    m_histogram->setInspection(m_inspection);
    m_grid->setInspection(m_inspection);
    m_table->setInspection(m_inspection);
    showTab();
}

void ValuesPanel::saveDrawing()
{
    const QString name = shown(toUtf8(m_runner.result()->choice.file.stem())) + "-result.png";
    const FileQuestion question{tr("Save the picture"), QDir::home().filePath(name), tr("Pictures (*.png *.jpg)"),
                                "png"};
    askForFile(*this, question, [this, result = m_runner.result()](const Path& file) {
        m_drawing.start(
            [result, file, document = m_workspace.cut.document()](const Job::Context&) {
                return encodePicture(drawnReading(*result->choice.picture, *result->reading), file)
                    .and_then([&](const std::string& bytes) { return saveFile(*document, file, bytes, true); });
            },
            [this, file](const FileChanges&) {
                m_workspace.tell(tr("Saved %1").arg(shown(toUtf8(file))), Line::Tone::Good);
            });
    });
}

void ValuesPanel::save()
{
    constexpr qsizetype longestName = 100;
    const QString name = shown(exportedName(m_workspace.program().variableOf(m_value)))
                             .replace(QRegularExpression(R"([^\p{L}\p{N}_.-]|^\.)"), "_")
                             .left(longestName);
    const FileQuestion question{tr("Save as .npy"), QDir::home().filePath(name + ".npy"), tr("numpy arrays (*.npy)"),
                                "npy"};
    askForFile(*this, question, [this, inspection = m_inspection](const Path& file) {
        const Line saved = note(tr("Saved %1").arg(shown(toUtf8(file.filename()))), Line::Tone::Good);
        m_saving.start(
            [inspection, file, document = m_workspace.cut.document()](const Job::Context&) {
                return saveFile(*document, file, encodeNpy(inspection->tensor), true);
            },
            [this, saved](const FileChanges&) { showInspection(m_inspection, {saved}); });
    });
}

} // namespace shears::ui
