#pragma once

#include "ui/workspace/cut_editor.h"

#include <QComboBox>

namespace shears::ui {

/// Chooses the format that a Paddle model is saved in. The choice is an edit, which can be undone and goes into
/// recipes.
class FormatRow : public QWidget {
    Q_OBJECT

public:
    FormatRow(CutEditor& cut, int labelWidth, QWidget* parent);

    /// Tells whether the model can be saved in any format but its own.
    bool hasChoice() const { return m_format->count() > 1; }

private:
    void followEdits();
    void choose();

    CutEditor& m_cut;
    QComboBox* m_format = new QComboBox(this);
    QComboBox* m_opset = new QComboBox(this);
};

} // namespace shears::ui
