#pragma once

#include "ui/panels/line_list.h"
#include "ui/state/workspace.h"

namespace shears::ui {

/// How the latest run went, and what it was given.
class RunPanel : public LineList {
    Q_OBJECT

public:
    explicit RunPanel(Workspace& workspace, QWidget* parent = nullptr);

private:
    void refill();
    void addStatus(Lines& lines);
    void addFindings(Lines& lines, const engines::Recording& recording);
    void addInputs(Lines& lines);

    Workspace& m_workspace;
    bool m_showsAllInputs = false;
};

/// Selects the first value that holds a NaN, and brings it on screen.
void revealFirstNan(Workspace& workspace);

} // namespace shears::ui
