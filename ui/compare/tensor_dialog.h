#pragma once

#include "ui/compare/comparer.h"
#include "ui/compare/error_plot.h"
#include "ui/run/plane_grid.h"

#include <QComboBox>
#include <QDialog>
#include <QLabel>
#include <QTreeWidget>

namespace shears::ui {

/// Shows every tensor of a comparison in a plot and a table, and the selected one beside its counterpart.
class TensorDialog : public QDialog {
    Q_OBJECT

public:
    /// The columns of the table.
    enum Column : std::uint8_t { Depth, Name, OpType, OtherName, Largest, Cosine, Added };

    TensorDialog(Workspace& workspace, Comparer& comparer, QWidget* parent);

    /// Without a value, it selects the tensor that is at fault, or else the last.
    void select(ValueId value);

private:
    struct View {
        QLabel* caption = nullptr;
        PlaneGrid* grid = nullptr;
    };
    using Inspections = std::array<std::shared_ptr<const Inspection>, 3>;

    void arrange();
    void followComparer();
    void fillTable();
    void selectMatch(std::size_t match);
    void followTable();
    void showTensors(const Inspections& inspections);
    void takeTolerance();

    Workspace& m_workspace;
    Comparer& m_comparer;
    std::shared_ptr<const compare::ValueComparison> m_shown;
    /// These are in the order of the matches, however the table is sorted.
    std::vector<QTreeWidgetItem*> m_rows;
    QLabel* m_status = new QLabel(this);
    QComboBox* m_tolerance = new QComboBox(this);
    ErrorPlot* m_plot = new ErrorPlot(this);
    QTreeWidget* m_table = new QTreeWidget(this);
    std::array<View, 3> m_views;
    Job m_fetching{[this](const QString& message) { m_status->setText(message); }};
};

} // namespace shears::ui
