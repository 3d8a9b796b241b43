#pragma once

#include "ui/base/dialogs.h"
#include "ui/run/runner.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>

namespace shears::ui {

/// Asks where one input's numbers come from, with all that is done to a picture on the way.
class InputDialog : public Dialog {
    Q_OBJECT

public:
    InputDialog(Workspace& workspace, Runner& runner, CutEnd input, QWidget* parent);

private:
    QLineEdit* addField(const QString& label, const char* name);
    void browse();
    void showChoice();
    /// Returns the choice with what the fields say, or a sentence about the first that is wrong.
    Result<InputChoice> edited() const;
    void validate();
    void showProblem(const QString& problem);

    Workspace& m_workspace;
    CutEnd m_input;
    InputChoice m_choice;
    QFormLayout* m_form = new QFormLayout(this);
    QLabel* m_source = new QLabel(this);
    QLabel* m_preview = new QLabel(this);
    QLineEdit* m_shape;
    QLineEdit* m_seed;
    QLineEdit* m_size;
    QComboBox* m_order = new QComboBox(this);
    QLineEdit* m_divisor;
    QLineEdit* m_mean;
    QLineEdit* m_deviation;
    QLabel* m_problem = new QLabel(this);
    Job m_reading{[this](const QString& message) { showProblem(message); }};
};

} // namespace shears::ui
