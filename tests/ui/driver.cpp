#include "tests/ui/driver.h"

#include "ui/base/qt_text.h"
#include "ui/base/settings.h"
#include "ui/contents/inspector.h"
#include "ui/contents/lists_panel.h"
#include "ui/cut/save_dialog.h"
#include "ui/edit/edit_dialog.h"
#include "ui/theme/theme.h"
#include "ui/window/search_box.h"
#include "ui/workers/graphviz_pool.h"

#include <QApplication>
#include <QMenu>
#include <QMimeData>
#include <QSettings>
#include <QTemporaryDir>
#include <QTest>

namespace shears::test {
namespace {

bool isDialogReady()
{
    const auto* saving = qobject_cast<ui::SaveDialog*>(QApplication::activeModalWidget());
    const auto* editing = qobject_cast<ui::EditDialog*>(QApplication::activeModalWidget());
    return (saving == nullptr || !saving->isPreparing()) && (editing == nullptr || editing->isSettled());
}

ui::GraphvizPool* pool = nullptr;

const layout::BandSolver& afterFreshStart(const layout::BandSolver& solver)
{
    static const QTemporaryDir settings;
    QCoreApplication::setOrganizationName("Shears");
    QSettings::setDefaultFormat(QSettings::IniFormat);
    QSettings::setPath(QSettings::IniFormat, QSettings::UserScope, settings.path());
    QSettings().clear();
    ui::applyTheme("light");
    return solver;
}

void require(bool condition, const QString& what)
{
    if (!condition) {
        // Qt Test does not show what an exception says.
        qCritical("Missing: %s", qUtf8Printable(what));
        throw std::runtime_error(what.toStdString());
    }
}

QWindow* windowOf(const QWidget& widget)
{
    return widget.window()->windowHandle();
}

QPoint inWindow(const QWidget& widget, QPoint position)
{
    return widget.mapTo(widget.window(), position);
}

} // namespace

layout::BandSolver Driver::solver()
{
    if (pool == nullptr) {
        // Its processes must end before the application does.
        pool = new ui::GraphvizPool;
        qAddPostRoutine([] { delete std::exchange(pool, nullptr); });
    }
    return pool->solver();
}

Driver::Driver(const layout::BandSolver& bandSolver) : m_window(afterFreshStart(bandSolver))
{
    m_window.resize(1600, 1000);
    m_window.show();
    m_window.activateWindow();
    require(QTest::qWaitForWindowActive(&m_window), "an active window");
}

Driver::Driver(const Path& model, Opening opening) : Driver()
{
    ui::settings::foldLargeModels.set(opening == Opening::AsUsual);
    m_window.open({model});
    settle();
}

FoldId Driver::fold(std::string_view title)
{
    const auto& all = workspace().folds().all;
    const auto found = std::ranges::find(all, title, &Fold::title);
    require(found != all.end(), "a fold of that title");
    return FoldId(static_cast<std::size_t>(found - all.begin()));
}

bool Driver::isInView(const Item& item)
{
    const std::optional<QRectF> rect = page().canvas().screenRectOf(item);
    return rect && viewport().area().contains(*rect);
}

QWidget& Driver::topWindow()
{
    return QApplication::activeModalWidget() != nullptr ? *QApplication::activeModalWidget() : m_window;
}

ui::ModelPage& Driver::page()
{
    waitUntil([this] { return m_window.page() != nullptr; }, "an open model");
    return *m_window.page();
}

ui::LineList& Driver::inspector()
{
    return *page().inspector();
}

ValueId Driver::value(std::string_view name)
{
    Diagnostics warnings;
    return workspace().document().names().findValue(name, Purpose::Target, warnings).value();
}

OpId Driver::op(std::string_view placeOrType)
{
    return workspace().document().names().findOp(placeOrType).value();
}

void Driver::waitUntil(const std::function<bool()>& isDone, const char* what)
{
    constexpr int patience = 120'000;
    require(isDone() || QTest::qWaitFor(isDone, patience), what);
}

void Driver::settle()
{
    QCoreApplication::processEvents();
    waitUntil([this] { return !m_window.isOpening(); }, "the end of opening");
    if (m_window.page() != nullptr) {
        waitUntil([this] { return viewport().isSettled() && !page().listsPanel()->isSearching(); }, "a whole picture");
        waitUntil([this] { return !cut().isBusy() && !model().backend.isBusy(); }, "edits and verdicts");
        waitUntil([this] { return !workspace().summarising().isRunning(); }, "the figures");
        waitUntil(isDialogReady, "a dialog that is ready");
        waitUntil([this] { return viewport().isSettled(); }, "the edited picture");
    }
    QCoreApplication::processEvents();
}

QPoint Driver::pointAt(const Item& item)
{
    const std::optional<layout::Rect> rect = viewport().picture()->rectOf(item);
    require(rect.has_value(), "the item in the picture");
    const auto spot = [&] {
        const QRectF shown = *page().canvas().screenRectOf(item);
        const double top = std::min(shown.height(), diagram::size::header * viewport().camera().zoom);
        return QPointF(shown.center().x(), shown.top() + top / 2).toPoint();
    };
    if (!page().canvas().rect().contains(spot()) || page().canvas().childAt(spot()) != nullptr) {
        viewport().centreOn(rect->centre());
    }
    return spot();
}

void Driver::click(QWidget& widget, QPoint position)
{
    QTest::mouseMove(windowOf(widget), inWindow(widget, position));
    QTest::mouseClick(windowOf(widget), Qt::LeftButton, {}, inWindow(widget, position));
    settle();
}

void Driver::click(const Item& item)
{
    click(page().canvas(), pointAt(item));
}

void Driver::doubleClick(const Item& item)
{
    QTest::mouseDClick(windowOf(m_window), Qt::LeftButton, {}, inWindow(page().canvas(), pointAt(item)));
    settle();
}

void Driver::rightClick(const Item& item)
{
    const QPoint position = pointAt(item);
    QContextMenuEvent event(QContextMenuEvent::Mouse, position, page().canvas().mapToGlobal(position));
    QApplication::sendEvent(&page().canvas(), &event);
}

void Driver::drag(QWidget& widget, QPoint from, QPoint to)
{
    QTest::mousePress(windowOf(widget), Qt::LeftButton, {}, inWindow(widget, from));
    QTest::mouseMove(windowOf(widget), inWindow(widget, (from + to) / 2));
    QTest::mouseMove(windowOf(widget), inWindow(widget, to));
    QTest::mouseRelease(windowOf(widget), Qt::LeftButton, {}, inWindow(widget, to));
    settle();
}

void Driver::wheel(QPoint position, int notches, Qt::KeyboardModifiers modifiers)
{
    QWheelEvent event(position, page().canvas().mapToGlobal(position), {}, {0, 120 * notches}, {}, modifiers,
                      Qt::NoScrollPhase, false);
    QApplication::sendEvent(&page().canvas(), &event);
}

QAbstractButton& Driver::button(const QString& text)
{
    const QList<QAbstractButton*> buttons = topWindow().findChildren<QAbstractButton*>();
    const auto found = std::ranges::find_if(buttons, [&](const QAbstractButton* candidate) {
        return candidate->isVisible() && candidate->text().remove('&').remove(u'…') == text;
    });
    require(found != buttons.end(), "the button " + text);
    return **found;
}

void Driver::clickButton(const QString& text)
{
    QAbstractButton& found = button(text);
    click(found, {std::min(found.width() / 2, 24), found.height() / 2});
}

void Driver::hoverButton(const QString& text)
{
    const QAbstractButton& found = button(text);
    QTest::mouseMove(windowOf(found), inWindow(found, found.rect().center()));
}

void Driver::choose(const QString& text)
{
    auto* menu = qobject_cast<QMenu*>(QApplication::activePopupWidget());
    require(menu != nullptr, "a menu");
    const QList<QAction*> actions = menu->actions();
    const auto found = std::ranges::find_if(actions, [&](QAction* action) { return action->text().startsWith(text); });
    require(found != actions.end(), "the choice " + text);
    // A menu takes a click only after the mouse has moved.
    const QPoint middle = menu->actionGeometry(*found).center();
    for (int left = 8; left >= 0; --left) {
        QTest::mouseMove(menu->windowHandle(), middle - QPoint(left, 0));
    }
    QTest::mouseClick(menu, Qt::LeftButton, {}, middle);
    settle();
}

int Driver::lineWith(const ui::LineList& list, const QString& text)
{
    const auto found = std::ranges::find_if(list.lines(), [&](const ui::Line& line) { return line.text == text; });
    const auto similar =
        std::ranges::find_if(list.lines(), [&](const ui::Line& line) { return line.text.contains(text); });
    require(similar != list.lines().end(), "the line " + text + " in\n" + ui::qt(textOf(list)));
    return static_cast<int>((found != list.lines().end() ? found : similar) - list.lines().begin());
}

void Driver::clickLine(ui::LineList& list, const QString& text, const QString& buttonText)
{
    if (list.window()->inherits("shears::ui::SaveDialog")) {
        // The proof that the dialog starts moves the lines below it when it ends.
        waitUntil([this] { return !model().analysis.checking().isRunning(); }, "the proof");
        settle();
    }
    const int line = lineWith(list, text);
    const std::vector<ui::LineButton>& buttons = list.lines()[static_cast<std::size_t>(line)].buttons;
    const auto found = std::ranges::find(buttons, buttonText, &ui::LineButton::text);
    require(buttonText.isEmpty() || found != buttons.end(), "the button " + buttonText);
    list.scrollTo(list.model()->index(line, 0));
    const int button = buttonText.isEmpty() ? -1 : static_cast<int>(found - buttons.begin());
    click(*list.viewport(), list.rectOf(line, button).center());
}

void Driver::press(int key, Qt::KeyboardModifiers modifiers)
{
    // Without a window manager, nothing makes the window active again after a menu or a dialog.
    topWindow().activateWindow();
    QCoreApplication::processEvents();
    require(QTest::qWaitForWindowActive(&topWindow()), "an active window");
    QTest::keyClick(windowOf(topWindow()), static_cast<Qt::Key>(key), modifiers);
    settle();
}

void Driver::type(const QString& text)
{
    auto* field = qobject_cast<QLineEdit*>(topWindow().focusWidget());
    require(field != nullptr, "a field with the focus");
    QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
    // As an input method does it, since no key gives a Chinese character.
    QInputMethodEvent event;
    event.setCommitString(text);
    QApplication::sendEvent(field, &event);
    settle();
}

void Driver::search(const QString& query)
{
    click(*m_window.commands().search, {60, 12});
    type(query);
}

void Driver::saveTo(const Path& destination)
{
    clickButton("Save cut");
    type(ui::pathText(destination));
    clickButton("Save");
    waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
}

void drop(QWidget& window, const std::vector<Path>& paths)
{
    QList<QUrl> urls;
    for (const Path& path : paths) {
        urls.append(QUrl::fromLocalFile(ui::pathText(path)));
    }
    QMimeData data;
    data.setUrls(urls);
    QDragEnterEvent enter(QPoint(99, 99), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &enter);
    QDropEvent release(QPointF(99, 99), Qt::CopyAction, &data, Qt::LeftButton, {});
    QApplication::sendEvent(&window, &release);
}

layout::Quality qualityOf(const diagram::Picture& picture)
{
    layout::Patch whole;
    for (const auto& chunk : picture.chunks()) {
        layout::append(whole, chunk->patch);
    }
    return layout::measureQuality(picture.diagram().problem, whole);
}

std::string textOf(const ui::LineList& list)
{
    QString text;
    for (const ui::Line& line : list.lines()) {
        text += QStringList{line.lead, line.text, line.detail}.join(' ').trimmed() + '\n';
    }
    return text.toStdString();
}

std::string namesOf(const Program& program, const std::vector<Pick>& picks)
{
    std::string names;
    for (const Pick& pick : picks) {
        names += (names.empty() ? "" : " ") + labelOf(program, pick.value);
    }
    return names;
}

} // namespace shears::test
