#pragma once

#include "ui/state/workspace.h"

#include <QDialog>

class QComboBox;
class QFormLayout;
class QLabel;
class QLineEdit;
class QPushButton;

namespace shears::ui {

/// Where one input's numbers come from, with all that is done to a picture on the way.
class InputDialog : public QDialog {
    Q_OBJECT

public:
    InputDialog(Workspace& workspace, CutEnd input, QWidget* parent);

private:
    QLineEdit* addField(const QString& label, const char* name);
    void browse();
    void showChoice();
    /// The choice with what the fields say, or a sentence about the first that is wrong.
    Result<InputChoice> edited() const;
    void validate();

    Workspace& m_workspace;
    CutEnd m_input;
    InputChoice m_choice;
    QFormLayout* m_form;
    QLabel* m_source;
    QLabel* m_preview;
    QLineEdit* m_shape;
    QLineEdit* m_seed;
    QLineEdit* m_size;
    QComboBox* m_order;
    QLineEdit* m_divisor;
    QLineEdit* m_mean;
    QLineEdit* m_deviation;
    QLabel* m_problem;
    QPushButton* m_run;
    Job m_reading;
};

} // namespace shears::ui
