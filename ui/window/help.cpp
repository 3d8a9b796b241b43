#include "ui/window/help.h"

#include "ui/lines/line_list.h"

#include <QCoreApplication>
#include <QDialog>
#include <QMessageBox>
#include <QVBoxLayout>

namespace shears::ui {
namespace {

struct Help {
    Q_DECLARE_TR_FUNCTIONS(Help)

public:
    static Lines mouseAndKeys()
    {
        return {heading(tr("Cutting")),
                keyValue(tr("Click a variable, or Space"), tr("Preview a cut there")),
                keyValue(tr("Esc, or click the background"), tr("Drop the preview")),
                keyValue(tr("T, F"), tr("Pin the selection as a target or a feed, or unpin it")),
                keyValue(tr("Right-click, Shift+F10"), tr("Cut before, cut after, start here, split here, and more")),
                keyValue(tr("Ctrl+A in a list"), tr("Select all, for T or F")),
                keyValue(tr("Drag in the Cut panel"), tr("Reorder feeds or targets (also Ctrl+Up, Ctrl+Down)")),
                heading(tr("Editing")),
                keyValue(tr("F2"), tr("Rename the selected variable")),
                keyValue(tr("Ctrl+I"), tr("Fix or free the shapes of the inputs")),
                keyValue(tr("Click an attribute"), tr("Change it")),
                heading(tr("Running")),
                keyValue(tr("Ctrl+R, or drop a picture or arrays"), tr("Run, then click a variable for its values")),
                keyValue(tr("Ctrl+D, then F7"), tr("Compare with another model, and go through the differences")),
                keyValue(tr("Ctrl+K"), tr("Check that the cut computes the original's values")),
                heading(tr("Moving")),
                keyValue(tr("Drag, wheel"), tr("Pan")),
                keyValue(tr("Ctrl+wheel, pinch"), tr("Zoom at the pointer")),
                keyValue(tr("Arrow keys"), tr("Walk the graph")),
                keyValue(tr("Ctrl+arrow keys, Page Up, Page Down"), tr("Pan")),
                keyValue(tr("Home, End"), tr("Go to the inputs or the outputs")),
                keyValue(tr("Double-click, Return"), tr("Open a loop, a branch or a folded card")),
                keyValue(tr("Backspace"), tr("Close the fold around the selection, or leave the block")),
                keyValue(tr("N"), tr("Show only an op's neighbours")),
                keyValue(tr("Alt+Left, Alt+Right"), tr("Back and forward")),
                heading(tr("Panels")),
                keyValue(tr("F6, Shift+F6"), tr("Go to the next or the previous panel")),
                keyValue(tr("Arrow keys"), tr("Choose a line, or one of its buttons")),
                keyValue(tr("Return"), tr("Click it"))};
    }
};

} // namespace

void showMouseAndKeys(QWidget* parent)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(Help::tr("Mouse and keys"));
    auto* list = new LineList(dialog);
    list->setAccessibleName(Help::tr("Mouse and keys"));
    list->setLines(Help::mouseAndKeys());
    (new QVBoxLayout(dialog))->addWidget(list);
    dialog->resize(680, 600);
    dialog->show();
}

void showAbout(QWidget* parent)
{
    const QString text =
        Help::tr("Shears %1\n\nSee, cut and run PaddlePaddle models. It needs no Python and never uses the network.");
    QMessageBox::about(parent, Help::tr("About Shears"), text.arg(QCoreApplication::applicationVersion()));
}

} // namespace shears::ui
