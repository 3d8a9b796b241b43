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
                keyValue(tr("Alt+1, Alt+2, Alt+3"), tr("Show the architecture, the layers or the ops")),
                keyValue(tr("Drag, wheel"), tr("Pan")),
                keyValue(tr("Ctrl+wheel, pinch"), tr("Zoom at the pointer")),
                keyValue(tr("Arrow keys"), tr("Walk the graph")),
                keyValue(tr("Ctrl+arrow keys, Page Up, Page Down"), tr("Pan")),
                keyValue(tr("Home, End"), tr("Go to the inputs or the outputs")),
                keyValue(tr("Double-click, Return"), tr("Open a part, a layer, a loop or a branch")),
                keyValue(tr("Backspace"), tr("Close the part around the selection, or leave the block")),
                keyValue(tr("N"), tr("Show only an op's neighbours")),
                keyValue(tr("Alt+Left, Alt+Right"), tr("Back and forward")),
                heading(tr("Panels")),
                keyValue(tr("F6, Shift+F6"), tr("Go to the next or the previous panel")),
                keyValue(tr("Arrow keys"), tr("Choose a line, or one of its buttons")),
                keyValue(tr("Return"), tr("Click it"))};
    }

    static Lines legend()
    {
        using diagram::Badge;
        using diagram::Role;
        Lines lines{heading(tr("The picture")),
                    keyValue(tr("Card"), tr("A part, a layer or an op. A stack opens on a double click")),
                    keyValue(tr("Pill"), tr("A variable with its shape. ? is a size that the file leaves open")),
                    keyValue(tr("Faded and dashed"), tr("Removed by the cut")),
                    keyValue(tr("Bar under a part"), tr("Its share of the work")),
                    keyValue(tr("params, MACs"), tr("The numbers in its weights, and its multiply-adds")),
                    keyValue("1/8", tr("Its maps are an eighth as wide as the input")),
                    keyValue("↓3, ↑", tr("The ends of edges that are too long to draw")),
                    heading(tr("Marks")),
                    {.text = tr("An output of the cut, also called a target"), .role = Role::Target},
                    {.text = tr("A target that is only previewed"), .role = Role::Preview},
                    {.text = tr("A variable that becomes an input, also called a feed"), .role = Role::Feed},
                    {.text = tr("A variable that is frozen to a constant"), .role = Role::Frozen},
                    {.text = tr("An input that is still needed, and could go"), .role = Role::StillNeeded},
                    {.text = tr("The back end fails on it"), .badge = Badge::Unsupported},
                    {.text = tr("The back end takes it with a caveat"), .badge = Badge::Caveat},
                    {.text = tr("It differs in the other model"), .badge = Badge::Changed},
                    heading(tr("Kinds of op"))};
        // These are in the order of the categories.
        const std::array<QString, categoryCount> kinds{tr("Convolutions, products and embeddings"),
                                                       tr("Activations"),
                                                       tr("Pooling and resizing"),
                                                       tr("Normalisation"),
                                                       tr("Arithmetic"),
                                                       tr("Comparing and selecting"),
                                                       tr("Reshaping"),
                                                       tr("Joining and indexing"),
                                                       tr("Detection"),
                                                       tr("Recurrent layers and sequences"),
                                                       tr("Quantisation"),
                                                       tr("Loops, branches and lists"),
                                                       tr("Constants"),
                                                       tr("Loss"),
                                                       tr("Gradients"),
                                                       tr("Optimizer"),
                                                       tr("Others")};
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            lines.push_back({.text = kinds[i], .category = static_cast<Category>(i)});
        }
        return lines;
    }
};

void showLines(QWidget* parent, const QString& title, Lines lines, int width)
{
    auto* dialog = new QDialog(parent);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(title);
    auto* list = new LineList(dialog);
    list->setAccessibleName(title);
    list->setLines(std::move(lines));
    (new QVBoxLayout(dialog))->addWidget(list);
    dialog->resize(width, 600);
    dialog->show();
}

} // namespace

void showMouseAndKeys(QWidget* parent)
{
    showLines(parent, Help::tr("Mouse and keys"), Help::mouseAndKeys(), 680);
}

void showLegend(QWidget* parent)
{
    showLines(parent, Help::tr("Legend"), Help::legend(), 480);
}

void showAbout(QWidget* parent)
{
    const QString text =
        Help::tr("Shears %1\n\nSee, cut and run PaddlePaddle models. It needs no Python and never uses the network.");
    QMessageBox::about(parent, Help::tr("About Shears"), text.arg(QCoreApplication::applicationVersion()));
}

} // namespace shears::ui
