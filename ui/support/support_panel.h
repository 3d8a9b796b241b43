#pragma once

#include "ui/panels/line_list.h"
#include "ui/state/workspace.h"

namespace shears::ui {

/// Whether the chosen back end takes the cut, the ops that it does not take, and the parts that it does.
class SupportPanel : public LineList {
    Q_OBJECT

public:
    explicit SupportPanel(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refill();
    void addBackend(Lines& lines);
    void addVerdict(Lines& lines);
    void addRemedy(Lines& lines, const backends::FormatRefusal& refusal);
    void addFaults(Lines& lines, backends::Verdict verdict);
    void addPartitions(Lines& lines);
    /// To the instance after or before the selected one.
    void step(const std::vector<OpId>& ops, bool isForward);

    Workspace& m_workspace;
    SupportCheck& m_check;
    bool m_showsAllPartitions = false;
    bool m_hasCopied = false;
};

} // namespace shears::ui
