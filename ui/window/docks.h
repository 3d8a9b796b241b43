#pragma once

#include <QCoreApplication>

#include <functional>

class QDockWidget;
class QMainWindow;
class QMenu;

namespace shears::ui {

class CutPanel;
class ModelPage;

/// Holds the places around the canvas, and remembers where the user puts them.
class Docks {
    Q_DECLARE_TR_FUNCTIONS(Docks)

public:
    Docks(QMainWindow& window, QMenu& menu);

    /// Gives the docks their titles in the present language, and lists them in the menu.
    void label(QMenu& menu);
    /// Shows the page's panels. Until then the docks are not in the window at all.
    void fill(ModelPage& page);
    void remember() const;

private:
    /// The saved state of the window knows a dock by its name.
    QDockWidget* make(const char* name);
    void arrange();
    /// Shows the dock whenever the feature asks for it. Its panel is made only then, which spares the first picture its
    /// cost.
    template <typename Feature, typename Panel>
    void offer(QDockWidget* dock, ModelPage& page, const Feature& feature, Panel* (ModelPage::*panel)());
    /// Gives the inspector the room that the Cut panel does not need.
    void fitCut(const CutPanel& panel);
    void bringUp(QDockWidget* dock, const std::function<void()>& fillDock);

    QMainWindow& m_window;
    QDockWidget* m_blocks = make("blocks");
    QDockWidget* m_lists = make("lists");
    QDockWidget* m_cut = make("cut");
    QDockWidget* m_inspector = make("inspector");
    QDockWidget* m_values = make("values");
    QDockWidget* m_backend = make("support");
    QDockWidget* m_compare = make("compare");
    bool m_isFilled = false;
    /// The graph of blocks takes room only if there are several.
    bool m_hasBlocks = false;
    /// Ends connections with this object. The window would do so too late: it hides the docks as it is destroyed.
    QObject m_lifetime;
};

} // namespace shears::ui
