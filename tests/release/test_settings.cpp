// Each release's Shears.conf has every setting changed from its default: the dark theme, Chinese, left to right, the
// other three switches of the View menu off, two recent files, a window of 760 by 560, and the panels on swapped sides.
// The window is read as a person would read it, by its menus.

#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"

#include <QAction>
#include <QDir>
#include <QDockWidget>
#include <QMenu>
#include <QSettings>

using namespace shears;
using namespace shears::test;

namespace {

/// Some menus are filled or ticked only when they are about to be shown.
QMap<QString, bool> ticksInMenus(const QWidget& window)
{
    QMap<QString, bool> ticks;
    for (QMenu* menu : window.findChildren<QMenu*>()) {
        emit menu->aboutToShow();
        for (const QAction* action : menu->actions()) {
            ticks[action->text().remove('&')] = action->isChecked();
        }
    }
    return ticks;
}

Qt::DockWidgetArea sideOf(const QMainWindow& window, const QString& title)
{
    for (QDockWidget* dock : window.findChildren<QDockWidget*>()) {
        if (dock->windowTitle() == title) {
            return window.dockWidgetArea(dock);
        }
    }
    return Qt::NoDockWidgetArea;
}

} // namespace

class TestSettings : public QObject {
    Q_OBJECT

private slots:
    void settingsOfReleasesStillApply_data()
    {
        QTest::addColumn<QString>("file");
        const QDir releases(SHEARS_RELEASES);
        for (const QString& release : releases.entryList({"*.*.*"}, QDir::Dirs | QDir::NoDotAndDotDot)) {
            QTest::newRow(qPrintable(release)) << releases.filePath(release + "/Shears.conf");
        }
    }

    void settingsOfReleasesStillApply()
    {
        QFETCH(QString, file);
        // A driver moves the settings out of the user's folder.
        const Driver first;
        const QSettings recorded(file, QSettings::IniFormat);
        QVERIFY(!recorded.allKeys().isEmpty());
        for (const QString& key : recorded.allKeys()) {
            QSettings().setValue(key, recorded.value(key));
        }

        const Scratch scratch;
        ui::MainWindow window(Driver::solver());
        QCOMPARE(window.size(), QSize(760, 560));
        window.show();
        window.open({TestModel(Form::Legacy, detector).writeTo(scratch.path())});
        QTRY_VERIFY(window.page() != nullptr);

        const QMap<QString, bool> ticks = ticksInMenus(window);
        for (const char* on : {"Dark", "简体中文", "Left to right"}) {
            QVERIFY2(ticks.value(on, false), on);
        }
        for (const char* off : {"Preview on click", "Open models at a level that fits", "Minimap"}) {
            QVERIFY2(!ticks.value(off, true), off);
        }
        for (const char* recent : {"/models/detector/model.pdmodel", "/models/检测/model.onnx"}) {
            QVERIFY2(ticks.contains(recent), recent);
        }
        QCOMPARE(sideOf(window, "Blocks"), Qt::RightDockWidgetArea);
        QCOMPARE(sideOf(window, "Contents"), Qt::RightDockWidgetArea);
        QCOMPARE(sideOf(window, "Cut"), Qt::LeftDockWidgetArea);
        QCOMPARE(sideOf(window, "Inspector"), Qt::LeftDockWidgetArea);
    }
};

QTEST_MAIN(TestSettings)
#include "test_settings.moc"
