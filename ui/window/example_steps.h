#pragma once

#include "ui/window/open_model.h"

#include <QToolButton>

#include <array>

namespace shears::ui {

/// Leads through the example: run it, cut it, and save the cut. A step is ticked however it was done.
class ExampleSteps : public QWidget {
    Q_OBJECT

public:
    ExampleSteps(OpenModel& model, QWidget* parent);

    void refresh();

private:
    void cutPostProcessing();

    OpenModel& m_model;
    std::array<QToolButton*, 3> m_steps{};
};

} // namespace shears::ui
