#pragma once

#include "core/tensor/inspection.h"
#include "ui/panels/line.h"
#include "ui/state/workspace.h"

#include <QWidget>

class QPushButton;
class QTabWidget;

namespace shears::ui {

class ElementTable;
class Histogram;
class LineList;
class PlaneGrid;
class RunPanel;

/// The run, and the numbers of whatever is selected.
class ValuesPanel : public QWidget {
    Q_OBJECT

public:
    explicit ValuesPanel(Workspace& workspace, QWidget* parent = nullptr);

    RunPanel& runPanel() { return *m_runPanel; }
    LineList& summary() { return *m_summary; }
    /// Null while there are no numbers to show.
    const std::shared_ptr<const Inspection>& inspection() const { return m_inspection; }

protected:
    void showEvent(QShowEvent* event) override;

private:
    /// For an op, its first result of interest. With nothing selected, the model's first output once it has run.
    ValueId selectedValue() const;
    void follow();
    void followRecorded(const Datum& datum);
    void inspect(std::function<Result<Tensor>()> fetch);
    void showInspection(std::shared_ptr<const Inspection> inspection, const Lines& remarks);
    void save();

    Workspace& m_workspace;
    RunPanel* m_runPanel;
    LineList* m_summary;
    Histogram* m_histogram;
    QTabWidget* m_tabs;
    PlaneGrid* m_grid;
    ElementTable* m_table;
    bool m_isTabChosen = false;
    ValueId m_value;
    /// Which tensor of an array is shown, counted from its end.
    std::size_t m_itemsBack = 0;
    Lines m_arrayLines;
    std::shared_ptr<const Inspection> m_inspection;
    Job m_inspecting;
    Job m_saving;
};

} // namespace shears::ui
