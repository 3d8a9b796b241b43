#pragma once

#include "tests/layout/quality.h"
#include "ui/cut/cut_panel.h"
#include "ui/window/main_window.h"
#include "ui/window/model_page.h"

#include <QAbstractButton>

namespace shears::test {

/// A real window, worked by mouse and key events. What is not on screen when it should be throws.
class Driver {
public:
    /// Starts from empty settings, which are kept apart from the user's.
    explicit Driver(const layout::BandSolver& bandSolver = solver());
    /// Most tests click on single ops, so by default the model opens with those.
    enum class Opening { AtOps, AsUsual };
    explicit Driver(const Path& model, Opening opening = Opening::AtOps);

    static layout::BandSolver solver();

    ui::MainWindow& window() { return m_window; }
    ui::ModelPage& page();
    ui::Workspace& workspace() { return page().workspace(); }
    ui::OpenModel& model() { return *page().model(); }
    ui::CutEditor& cut() { return workspace().cut; }
    ui::View& view() { return workspace().view; }
    ui::Viewport& viewport() { return page().viewport(); }
    const diagram::Diagram& drawn() { return viewport().picture()->diagram(); }
    ui::LineList& cutPanel() { return *page().cutPanel(); }
    ui::LineList& inspector();

    /// The one value that is previewed, if any.
    ValueId previewed() { return cut().preview().size() == 1 ? cut().preview().front() : ValueId(); }
    /// The first fold with this title.
    FoldId fold(std::string_view title);
    bool isInView(const Item& item);
    ValueId value(std::string_view name);
    OpId op(std::string_view placeOrType);

    /// Waits for the layout and the search.
    void settle();
    static void waitUntil(const std::function<bool()>& isDone, const char* what);

    /// Scrolls the item into view, and tells where on the canvas to click it.
    QPoint pointAt(const Item& item);
    void click(const Item& item);
    void doubleClick(const Item& item);
    void rightClick(const Item& item);
    /// Goes through the window, so that whatever covers the spot gets the click.
    void click(QWidget& widget, QPoint position);
    void drag(QWidget& widget, QPoint from, QPoint to);
    void wheel(QPoint position, int notches, Qt::KeyboardModifiers modifiers = {});

    /// The visible button with this text.
    QAbstractButton& button(const QString& text);
    void clickButton(const QString& text);
    void hoverButton(const QString& text);
    /// In the open menu, the choice that starts with this text.
    void choose(const QString& text);
    /// The first line that holds this text, or the button of it that has `buttonText`.
    void clickLine(ui::LineList& list, const QString& text, const QString& buttonText = {});
    static int lineWith(const ui::LineList& list, const QString& text);

    void press(int key, Qt::KeyboardModifiers modifiers = {});
    /// Replaces the text of the field that has the focus.
    void type(const QString& text);
    void search(const QString& query);
    /// Through the Save dialog.
    void saveTo(const Path& destination);

private:
    QWidget& topWindow();

    ui::MainWindow m_window;
};

void drop(QWidget& window, const std::vector<Path>& paths);

layout::Quality qualityOf(const diagram::Picture& picture);

/// Each line of a panel as "lead text detail".
std::string textOf(const ui::LineList& list);
/// The labels of the values, with spaces between.
std::string namesOf(const Program& program, const std::vector<Pick>& picks);

} // namespace shears::test
