#include "ui/window/commands.h"

#include "ui/base/boxes.h"
#include "ui/base/language.h"
#include "ui/base/qt_text.h"
#include "ui/theme/theme.h"
#include "ui/window/search_box.h"

#include <QActionGroup>
#include <QMainWindow>
#include <QMultiMap>
#include <QToolBar>
#include <QToolButton>

namespace shears::ui {
namespace {

/// Where there is no room for everything, its buttons lose their labels one by one, rather than go out of sight.
class ToolBar : public QToolBar {
public:
    using QToolBar::QToolBar;

    /// The lower its `importance`, the sooner it loses its label.
    QToolButton* addLabelled(QAction* action, int importance)
    {
        addAction(action);
        auto* button = static_cast<QToolButton*>(widgetForAction(action));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        m_labelled.insert(importance, button);
        return button;
    }

    /// Adds a row of buttons of which one is pressed. Its label is the first thing to go, with the separators.
    void addSegments(const QList<QAction*>& actions, const QString& label = {})
    {
        if (!label.isEmpty()) {
            auto* name = new QLabel(label + ' ', this);
            name->setObjectName("dim");
            m_label = addWidget(name);
        }
        auto* segments = new QWidget(this);
        segments->setObjectName("segments");
        QBoxLayout* row = hbox({}, segments, {2, 2, 2, 2}, 0);
        for (QAction* action : actions) {
            auto* button = new QToolButton(segments);
            button->setDefaultAction(action);
            button->setFocusPolicy(Qt::TabFocus);
            row->addWidget(button);
        }
        addWidget(segments);
    }

protected:
    void resizeEvent(QResizeEvent* event) override
    {
        // A search field that shows its whole query is worth more than any label but the last.
        constexpr int roomForSearch = 40;
        constexpr int narrowestWithLabel = 1100;
        for (QAction* action : actions()) {
            if (action == m_label || action->isSeparator()) {
                action->setVisible(width() >= narrowestWithLabel);
            }
        }
        for (QToolButton* button : std::as_const(m_labelled)) {
            button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        }
        for (QToolButton* button : std::as_const(m_labelled)) {
            layout()->invalidate();
            if (layout()->sizeHint().width() + (button == m_labelled.last() ? 0 : roomForSearch) > width()) {
                button->setToolButtonStyle(Qt::ToolButtonIconOnly);
            }
        }
        QToolBar::resizeEvent(event);
    }

private:
    QMultiMap<int, QToolButton*> m_labelled;
    QAction* m_label = nullptr;
};

/// One of `choices`, each a text and a value, is ticked. Picking another stores and applies it.
void addChoices(QMenu* menu, const QList<std::pair<QString, QString>>& choices,
                const settings::Setting<QString>& setting, void (*apply)(const QString&))
{
    auto* group = new QActionGroup(menu);
    for (const auto& [text, value] : choices) {
        QAction* action = group->addAction(menu->addAction(text));
        action->setCheckable(true);
        // Another window may have changed it.
        QObject::connect(menu, &QMenu::aboutToShow, action,
                         [&setting, action, value = value] { action->setChecked(setting.get() == value); });
        QObject::connect(action, &QAction::triggered, [&setting, apply, value = value] {
            setting.set(value);
            apply(value);
        });
    }
}

} // namespace

QAction* Commands::add(QMenu* menu, const QString& text, const QList<QKeySequence>& shortcuts, const char* iconName)
{
    QAction* action = menu->addAction(text);
    action->setIconText(withoutMnemonic(text));
    action->setShortcuts(shortcuts);
    if (iconName != nullptr) {
        action->setIcon(icon(iconName));
        action->setIconVisibleInMenu(false);
    }
    if (!shortcuts.isEmpty()) {
        action->setToolTip(
            QString("%1 (%2)").arg(action->iconText(), shortcuts.front().toString(QKeySequence::NativeText)));
    }
    return action;
}

QAction* Commands::addSwitch(QMenu* menu, const QString& text, const settings::Setting<bool>& setting)
{
    QAction* action = add(menu, text);
    action->setCheckable(true);
    action->setChecked(setting.get());
    QObject::connect(action, &QAction::triggered, [&setting](bool isOn) { setting.set(isOn); });
    return action;
}

QMenu* Commands::separated(QMenu* menu)
{
    menu->addSeparator();
    return menu;
}

Commands::Commands(QMainWindow& window) : m_bar(window.menuBar())
{
    highlight->setToolTip(tr("Fade what the cut removes, and leave everything in its place (Ctrl+1)"));
    remove->setToolTip(tr("Show only what the cut keeps (Ctrl+2)"));
    levels[0]->setToolTip(tr("Show the parts of the model (Alt+1)"));
    levels[1]->setToolTip(tr("Show each layer as one card, with its bias, normalisation and activation (Alt+2)"));
    levels[2]->setToolTip(tr("Show every op (Alt+3)"));
    run->setToolTip(tr("Run the model, to see the values of its variables (Ctrl+R)"));
    backends->menuAction()->setToolTip(tr("Show which ops a converter or a runtime supports"));
    backends->menuAction()->setIconVisibleInMenu(false);
    for (QAction* action : {leftToRight, toLegacy, simplify, dropQuantisation}) {
        action->setCheckable(true);
    }
    for (const QList<QAction*>& exclusive : {QList{highlight, remove}, overlays, levels}) {
        auto* group = new QActionGroup(m_bar);
        for (QAction* action : exclusive) {
            group->addAction(action)->setCheckable(true);
        }
    }
    highlight->setChecked(true);

    addChoices(separated(m_view)->addMenu(tr("Th&eme")),
               {{tr("As the &desktop"), ""}, {tr("&Light"), "light"}, {tr("Dar&k"), "dark"}}, settings::theme,
               applyTheme);
    QList<std::pair<QString, QString>> spoken{{tr("As the &desktop"), ""}};
    for (const Language& each : languages) {
        spoken.emplace_back(each.name, each.code);
    }
    addChoices(m_view->addMenu(tr("L&anguage")), spoken, settings::language, applyLanguage);
    addToolBar(window);
    m_needModel = {reload,        save,
                   exportPicture, undo,
                   redo,          clearCut,
                   dropPreview,   copyCommand,
                   find,          findNext,
                   findPrevious,  highlight,
                   remove,        leftToRight,
                   zoomIn,        zoomOut,
                   zoomToFit,     zoomToSelection,
                   actualSize,    back,
                   forward,       panels->menuAction()};
    m_needModel << levels << run << chooseInputs << firstNan << overlays << checkCut;
    m_needModel << inputShapes << rename << toLegacy << saveAsOnnx << backends->menuAction() << cutToFit << copyReport
                << simplify << dropQuantisation << metadata << saveBlock << saveRecipe << applyRecipe;
    m_needModel << compareWithModel << compareWithDump << compareWithFolder << nextDifference << previousDifference
                << stopComparing;
    setHasModel(false);
}

void Commands::removeFrom(QMainWindow& window) const
{
    delete m_toolBar;
    delete window.menuBar();
}

void Commands::setHasModel(bool hasModel) const
{
    for (QAction* action : m_needModel) {
        action->setEnabled(hasModel);
    }
    search->setEnabled(hasModel);
}

void Commands::addToolBar(QMainWindow& window)
{
    auto* bar = new ToolBar(tr("Toolbar"), &window);
    window.addToolBar(bar);
    m_toolBar = bar;
    bar->setObjectName("toolbar");
    bar->setMovable(false);
    bar->setIconSize({18, 18});
    bar->toggleViewAction()->setVisible(false);
    bar->addLabelled(open, 1);
    bar->addSeparator();
    bar->addActions({undo, redo});
    bar->addSeparator();

    bar->addSegments(levels);
    bar->addSeparator();
    bar->addSegments({highlight, remove}, tr("Cut:"));
    bar->addSeparator();
    bar->addLabelled(run, 4);
    backends->menuAction()->setIconText(withoutMnemonic(backends->title()));
    bar->addLabelled(backends->menuAction(), 3)->setPopupMode(QToolButton::InstantPopup);
    bar->addSeparator();

    search = new SearchBox(bar);
    search->setFocusPolicy(Qt::StrongFocus);
    bar->addWidget(search);
    bar->setFocusProxy(search);
    auto* gap = new QWidget(bar);
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    save->setIcon(icon("cut", true));
    save->setIconVisibleInMenu(false);
    bar->addLabelled(save, 5)->setObjectName("primary");
}

} // namespace shears::ui
