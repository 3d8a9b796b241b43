#pragma once

#include "ui/base/settings.h"
#include "ui/theme/icons.h"

#include <QCoreApplication>
#include <QMenuBar>

class QMainWindow;

namespace shears::ui {

class SearchBox;

/// Holds a window's actions, with their menus and the toolbar. Others say what each action does.
struct Commands {
    Q_DECLARE_TR_FUNCTIONS(Commands)

private:
    QMenuBar* m_bar;
    QMenu* m_file = m_bar->addMenu(tr("&File"));
    QMenu* m_edit = m_bar->addMenu(tr("&Edit"));
    QMenu* m_view = m_bar->addMenu(tr("&View"));
    QMenu* m_run = m_bar->addMenu(tr("&Run"));
    QMenu* m_deploy = m_bar->addMenu(tr("&Deploy"));
    QMenu* m_compare = m_bar->addMenu(tr("&Compare"));
    QMenu* m_help = m_bar->addMenu(tr("&Help"));

public:
    explicit Commands(QMainWindow& window);

    /// Deletes the menus, the toolbar and all these actions.
    void removeFrom(QMainWindow& window) const;
    /// Enables or disables all that needs an open model.
    void setHasModel(bool hasModel) const;

    // Each menu shows its actions in the order of these members.
    QAction* open = add(m_file, tr("&Open…"), {QKeySequence::Open}, "open");
    QAction* openFolder = add(m_file, tr("Open &folder…"), {keys("Ctrl+Shift+O")});
    QMenu* recent = m_file->addMenu(tr("Open &recent"));
    QAction* openExample = add(m_file, tr("Open the e&xample"));
    QAction* reload = add(m_file, tr("Re&load"), {Qt::Key_F5});
    QAction* save = add(separated(m_file), tr("&Save cut…"), {QKeySequence::Save});
    QAction* saveAsOnnx = add(m_file, tr("Save as O&NNX…"), {keys("Ctrl+Shift+S")});
    QAction* exportPicture = add(m_file, tr("&Export picture…"), {keys("Ctrl+E")});
    QAction* close = add(separated(m_file), tr("&Close window"), {keys("Ctrl+W"), keys("Ctrl+Q")});

    QAction* undo = add(m_edit, tr("&Undo"), {QKeySequence::Undo}, "undo");
    QAction* redo = add(m_edit, tr("&Redo"), {keys("Ctrl+Shift+Z"), keys("Ctrl+Y")}, "redo");
    QAction* dropPreview = add(separated(m_edit), tr("&Drop the preview"), {Qt::Key_Escape});
    QAction* clearCut = add(m_edit, tr("C&lear the cut"));
    QAction* copyCommand = add(m_edit, tr("&Copy as command"), {keys("Ctrl+Shift+C")});
    QAction* contextMenu = add(m_edit, tr("Context &menu"), {keys("Shift+F10")});
    QAction* find = add(separated(m_edit), tr("&Search"), {QKeySequence::Find});
    QAction* findNext = add(m_edit, tr("&Next match"), {Qt::Key_F3, keys("Ctrl+G")});
    QAction* findPrevious = add(m_edit, tr("&Previous match"), {keys("Shift+F3"), keys("Ctrl+Shift+G")});

    /// The actions are in the order of `diagram::Level`.
    QList<QAction*> levels{add(m_view, tr("Ar&chitecture"), {keys("Alt+1")}),
                           add(m_view, tr("La&yers"), {keys("Alt+2")}), add(m_view, tr("Op&s"), {keys("Alt+3")})};
    QAction* foldLargeModels = addSwitch(m_view, tr("Open models at a level that &fits"), settings::foldLargeModels);
    QAction* highlight = add(separated(m_view), tr("&Highlight"), {keys("Ctrl+1")});
    QAction* remove = add(m_view, tr("&Remove"), {keys("Ctrl+2")});
    QAction* previewOnClick = addSwitch(m_view, tr("&Preview on click"), settings::previewOnClick);
    QAction* leftToRight = add(separated(m_view), tr("&Left to right"), {keys("Ctrl+L")}, "direction");
    QAction* minimap = addSwitch(m_view, tr("&Minimap"), settings::minimap);
    QAction* zoomIn = add(separated(m_view), tr("Zoom &in"), {QKeySequence::ZoomIn, keys("Ctrl+=")}, "plus");
    QAction* zoomOut = add(m_view, tr("Zoom &out"), {QKeySequence::ZoomOut}, "minus");
    QAction* zoomToFit = add(m_view, tr("Zoom to fi&t"), {keys("Ctrl+9")}, "fit");
    QAction* zoomToSelection = add(m_view, tr("Zoom to the selecte&d item"), {keys("Ctrl+8")});
    QAction* actualSize = add(m_view, tr("&Zoom to 100%"), {keys("Ctrl+0")});
    QAction* back = add(m_view, tr("&Back"), {QKeySequence::Back}, "back");
    QAction* forward = add(m_view, tr("For&ward"), {QKeySequence::Forward}, "forward");
    QMenu* panels = separated(m_view)->addMenu(tr("Pa&nels"));
    QAction* nextPanel = add(m_view, tr("Ne&xt panel"), {Qt::Key_F6});
    QAction* previousPanel = add(m_view, tr("Pre&vious panel"), {keys("Shift+F6")});

    QAction* run = add(m_run, tr("&Run"), {keys("Ctrl+R")}, "run");
    QAction* chooseInputs = add(m_run, tr("Run on a &picture or arrays…"), {keys("Ctrl+Shift+R")});
    QAction* firstNan = add(m_run, tr("Go to the first &NaN"));
    /// The actions are in the order of `diagram::Overlay`.
    QList<QAction*> overlays{add(separated(m_run), tr("Colour ops by &kind")), add(m_run, tr("Colour ops by &time")),
                             add(m_run, tr("Colour ops by output &size"))};
    QAction* checkCut = add(separated(m_run), tr("&Check cut"), {keys("Ctrl+K")});

    QMenu* backends = m_deploy->addMenu(icon("chip"), tr("&Back end"));
    QAction* cutToFit = add(m_deploy, tr("Cut to &fit"));
    QAction* copyReport = add(m_deploy, tr("Copy re&port"));
    QAction* saveBlock = add(m_deploy, tr("Save this b&lock as a model…"));
    QAction* inputShapes = add(separated(m_deploy), tr("&Input shapes…"), {keys("Ctrl+I")});
    QAction* rename = add(m_deploy, tr("Re&name…"), {Qt::Key_F2});
    QAction* simplify = add(m_deploy, tr("Simplif&y"));
    QAction* dropQuantisation = add(m_deploy, tr("Drop &quantisation"));
    QAction* metadata = add(m_deploy, tr("&Metadata…"));
    QAction* toLegacy = add(m_deploy, tr("&Convert to legacy"));
    QAction* saveRecipe = add(separated(m_deploy), tr("&Save recipe…"));
    QAction* applyRecipe = add(m_deploy, tr("&Apply recipe…"));

    QAction* compareWithModel = add(m_compare, tr("Compare with a &model…"), {keys("Ctrl+D")});
    QAction* compareWithDump = add(m_compare, tr("Compare with a &dump…"), {keys("Ctrl+Shift+D")});
    QAction* compareWithFolder = add(m_compare, tr("Compare with a &folder of arrays…"));
    QAction* nextDifference = add(separated(m_compare), tr("&Next difference"), {Qt::Key_F7});
    QAction* previousDifference = add(m_compare, tr("&Previous difference"), {keys("Shift+F7")});
    QAction* stopComparing = add(separated(m_compare), tr("&Stop comparing"));

    QAction* help = add(m_help, tr("&Mouse and keys"), {QKeySequence::HelpContents});
    QAction* legend = add(m_help, tr("&Legend"), {}, "legend");
    QAction* about = add(m_help, tr("&About Shears"));

    SearchBox* search;

private:
    static QKeySequence keys(const char* text) { return {text, QKeySequence::PortableText}; }
    static QAction* add(QMenu* menu, const QString& text, const QList<QKeySequence>& shortcuts = {},
                        const char* iconName = nullptr);
    static QAction* addSwitch(QMenu* menu, const QString& text, const settings::Setting<bool>& setting);
    /// Ends the menu's present group of actions with a line.
    static QMenu* separated(QMenu* menu);
    void addToolBar(QMainWindow& window);

    QList<QAction*> m_needModel;
    QWidget* m_toolBar;
};

} // namespace shears::ui
