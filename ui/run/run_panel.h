#pragma once

#include "ui/lines/line_list.h"
#include "ui/run/runner.h"

namespace shears::ui {

/// Shows how the latest run went, and what it was given.
class RunPanel : public LineList {
    Q_OBJECT

public:
    RunPanel(Workspace& workspace, Runner& runner, QWidget* parent = nullptr);

private:
    void refill();
    void addStatus(Lines& lines);
    void addFindings(Lines& lines, const engines::Recording& recording);
    void addInputs(Lines& lines);

    Workspace& m_workspace;
    Runner& m_runner;
};

} // namespace shears::ui
