#pragma once

#include "ui/run/element_table.h"
#include "ui/run/enlargement.h"
#include "ui/run/histogram.h"
#include "ui/run/plane_grid.h"
#include "ui/run/result_list.h"
#include "ui/run/run_panel.h"

#include <QPointer>
#include <QTabWidget>

namespace shears::ui {

/// Shows the run, its result on the picture, and the numbers of whatever is selected.
class ValuesPanel : public QWidget {
    Q_OBJECT

public:
    /// What is enlarged covers `stage`.
    ValuesPanel(Workspace& workspace, Runner& runner, QWidget& stage);

    RunPanel& runPanel() { return *m_runPanel; }
    LineList& summary() { return *m_summary; }
    ResultList& resultList() { return *m_resultList; }
    Enlargement& enlargement() { return *m_enlargement; }
    /// The pointer is null while there are no numbers to show.
    const std::shared_ptr<const Inspection>& inspection() const { return m_inspection; }

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    /// An op stands for its first result of interest. With nothing selected, it is the model's first output after a
    /// run.
    ValueId selectedValue() const;
    void follow();
    void followRecorded(const Datum& datum);
    void inspect(std::function<Result<Tensor>()> fetch);
    void showInspection(std::shared_ptr<const Inspection> inspection, const Lines& remarks);
    bool hasReading() const { return m_runner.result() && m_runner.result()->reading; }
    void connectTabs();
    void followResult();
    void showTab();
    ShadeScale scale() const { return m_sharedScale->isChecked() ? ShadeScale::Shared : ShadeScale::Own; }
    void followScale();
    void enlargePlane(std::int64_t plane);
    void save();
    void saveDrawing();

    Workspace& m_workspace;
    Runner& m_runner;
    RunPanel* m_runPanel = new RunPanel(m_workspace, m_runner, this);
    LineList* m_summary = new LineList(this);
    Histogram* m_histogram = new Histogram(this);
    QTabWidget* m_tabs = new QTabWidget(this);
    ResultList* m_resultList = new ResultList(m_runner, this);
    PictureView* m_resultView = new PictureView(this);
    PlaneGrid* m_grid = new PlaneGrid(this);
    ElementTable* m_table = new ElementTable(this);
    QToolButton* m_sharedScale = new QToolButton(this);
    QToolButton* m_save = new QToolButton(this);
    QPointer<Enlargement> m_enlargement;
    /// This is the images or the table, if the user has chosen between them.
    QWidget* m_chosenTab = nullptr;
    /// The result comes to the front for new inputs and when nothing is selected, and gives way to a selection.
    bool m_wantsResult = true;
    ValueId m_value;
    /// This says which tensor of an array is shown, counted from its end.
    std::size_t m_itemsBack = 0;
    Lines m_arrayLines;
    std::shared_ptr<const Inspection> m_inspection;
    Job m_inspecting{[this](const QString& message) { showInspection({}, {note(message, Line::Tone::Warning)}); }};
    Job m_drawing{m_workspace.errorHandler()};
    Job m_saving{[this](const QString& message) { showInspection(m_inspection, {note(message, Line::Tone::Error)}); }};
};

} // namespace shears::ui
