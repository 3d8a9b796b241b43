#pragma once

#include "ui/state/workspace.h"

#include <QDialog>

namespace shears::ui {

/// Asks for the type of a feed that the file gives none for. It deletes itself when it closes.
class FeedTypeDialog : public QDialog {
    Q_OBJECT

public:
    FeedTypeDialog(Workspace& workspace, ValueId feed, QWidget* parent);
};

} // namespace shears::ui
