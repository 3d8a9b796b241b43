#pragma once

#include "ui/compare/comparer.h"
#include "ui/lines/line_list.h"

namespace shears::ui {

class TensorDialog;

/// Shows how the open model differs from a second one, or from a dump.
class ComparePanel : public LineList {
    Q_OBJECT

public:
    ComparePanel(Workspace& workspace, Comparer& comparer, QWidget* parent = nullptr);

private:
    void refill();
    void addActions(Lines& lines);
    void addStatus(Lines& lines);
    void addRun(Lines& lines);
    /// Opens the table of all tensors, at this one if it is given.
    void showTensors(ValueId value);
    void addComparison(Lines& lines, const compare::Comparison& comparison);
    void addChanges(Lines& lines, const QString& title, std::span<const compare::Change> changes,
                    compare::Aspect aspect, diagram::Badge badge = diagram::Badge::Changed);
    void addDump(Lines& lines, const compare::DumpComparison& dump);
    /// Adds an item for each of `ops`, which may be empty ids. `add` appends its lines. The selected op's is always
    /// shown.
    void addSection(Lines& lines, const QString& title, std::span<const OpId> ops,
                    const std::function<void(std::size_t)>& add);
    void followSelection();

    Workspace& m_workspace;
    Comparer& m_comparer;
    TensorDialog* m_tensors = nullptr;
    /// These are the first and the last line of the selected op's first item.
    std::optional<std::pair<int, int>> m_selectedLines;
    /// Says by a section's title how many items it shows, if the user has asked for more.
    std::map<QString, std::size_t> m_shownCounts;
};

/// These ask for the file, and then start comparing.
void askForSecondModel(const Workspace& workspace, Comparer& comparer, QWidget& parent);
void askForDump(const Workspace& workspace, Comparer& comparer, QWidget& parent);
void askForDumpFolder(const Workspace& workspace, Comparer& comparer, QWidget& parent);

} // namespace shears::ui
