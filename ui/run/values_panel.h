#pragma once

#include "ui/run/element_table.h"
#include "ui/run/histogram.h"
#include "ui/run/plane_grid.h"
#include "ui/run/run_panel.h"

#include <QTabWidget>

namespace shears::ui {

/// Shows the run, and the numbers of whatever is selected.
class ValuesPanel : public QWidget {
    Q_OBJECT

public:
    ValuesPanel(Workspace& workspace, Runner& runner, QWidget* parent = nullptr);

    RunPanel& runPanel() { return *m_runPanel; }
    LineList& summary() { return *m_summary; }
    /// The pointer is null while there are no numbers to show.
    const std::shared_ptr<const Inspection>& inspection() const { return m_inspection; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// An op stands for its first result of interest. With nothing selected, it is the model's first output after a
    /// run.
    ValueId selectedValue() const;
    void follow();
    void followRecorded(const Datum& datum);
    void inspect(std::function<Result<Tensor>()> fetch);
    void showInspection(std::shared_ptr<const Inspection> inspection, const Lines& remarks);
    void save();

    Workspace& m_workspace;
    Runner& m_runner;
    RunPanel* m_runPanel = new RunPanel(m_workspace, m_runner, this);
    LineList* m_summary = new LineList(this);
    Histogram* m_histogram = new Histogram(this);
    QTabWidget* m_tabs = new QTabWidget(this);
    PlaneGrid* m_grid = new PlaneGrid(this);
    ElementTable* m_table = new ElementTable(this);
    bool m_isTabChosen = false;
    ValueId m_value;
    /// This says which tensor of an array is shown, counted from its end.
    std::size_t m_itemsBack = 0;
    Lines m_arrayLines;
    std::shared_ptr<const Inspection> m_inspection;
    Job m_inspecting{[this](const QString& message) { showInspection({}, {note(message, Line::Tone::Warning)}); }};
    Job m_saving{[this](const QString& message) { showInspection(m_inspection, {note(message, Line::Tone::Error)}); }};
};

} // namespace shears::ui
