#pragma once

#include "ui/base/dialogs.h"
#include "ui/workspace/workspace.h"

namespace shears::ui {

/// Asks for the type of a feed that the file gives none for.
class FeedTypeDialog : public Dialog {
    Q_OBJECT

public:
    FeedTypeDialog(Workspace& workspace, ValueId feed, QWidget* parent);
};

} // namespace shears::ui
