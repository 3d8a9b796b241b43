#pragma once

#include "ui/backends/backend_check.h"
#include "ui/lines/line_list.h"

namespace shears::ui {

/// Shows whether the chosen back end takes the cut, the ops that it does not take, and the parts that it does.
class BackendPanel : public LineList {
    Q_OBJECT

public:
    BackendPanel(Workspace& workspace, BackendCheck& check, QWidget* parent = nullptr);

private:
    void refill();
    void addBackend(Lines& lines);
    Line verdictLine();
    void addVerdict(Lines& lines);
    void addSummary(Lines& lines);
    void addRemedy(Lines& lines, const backends::FormatRefusal& refusal);
    void addFaults(Lines& lines, backends::Verdict verdict);
    void addPartitions(Lines& lines);
    /// Goes to the op after or before the selected one.
    void step(const std::vector<OpId>& ops, bool isForward);

    Workspace& m_workspace;
    BackendCheck& m_check;
    bool m_hasCopied = false;
};

} // namespace shears::ui
