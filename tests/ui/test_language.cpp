#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "tests/ui/tour.h"
#include "ui/backends/backend_panel.h"
#include "ui/base/language.h"
#include "ui/base/qt_text.h"
#include "ui/base/settings.h"
#include "ui/compare/compare_panel.h"
#include "ui/window/search_box.h"

#include <QApplication>
#include <QDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QRegularExpression>
#include <QTranslator>

#include <mutex>

using namespace shears;
using namespace shears::test;

namespace {

/// Installed first, it is asked only for what no other translator has.
class LastResort : public QTranslator {
public:
    bool isEmpty() const override { return false; }

    QString translate(const char* context, const char* source, const char* /*comment*/, int /*count*/) const override
    {
        if (context[0] != 'Q') {
            const std::scoped_lock lock(m_mutex);
            missed.append(QString("%1: %2").arg(context, source));
        }
        return {};
    }

    mutable QStringList missed;

private:
    mutable std::mutex m_mutex;
};

QStringList textsIn(const QWidget& top)
{
    QStringList texts{top.windowTitle()};
    for (const QWidget* widget : top.findChildren<QWidget*>()) {
        texts << widget->accessibleName() << widget->property("placeholderText").toString()
              << widget->property("text").toString() << widget->toolTip();
        for (const QAction* action : widget->actions()) {
            texts << action->text() << action->toolTip();
        }
        if (const auto* list = qobject_cast<const ui::LineList*>(widget)) {
            for (const ui::Line& line : list->lines()) {
                texts << line.lead << line.text << line.detail;
                std::ranges::transform(line.buttons, std::back_inserter(texts), &ui::LineButton::text);
            }
        }
    }
    return texts;
}

/// Two words in a row, or one with a capital. Names in the tour's model are single words without one.
bool isEnglish(QString text)
{
    static const QRegularExpression notWords(
        R"(<[^>]*>|\S*[/\\:=_]\S*|Shears|Block|Inf|Paddle\w*( Lite)?|Python|NaN|Out$|)"
        R"(Ctrl|Shift|Alt|Esc|Home|End|Page (Up|Down)|Backspace|Enter|English|Language)");
    static const QRegularExpression words(R"(\b[A-Za-z]{2,} [a-z]{2,}\b|\b[A-Z][a-z]+\b)");
    return text.replace(notWords, "·").contains(words);
}

void chooseLanguage(Driver& user, const QString& name)
{
    user.press(Qt::Key_V, Qt::AltModifier);
    QTest::keyClick(QApplication::activePopupWidget(), Qt::Key_A);
    user.choose(name);
    user.settle();
}

QString firstMenuOf(const QMainWindow& window)
{
    return window.menuBar()->actions().front()->text();
}

} // namespace

class TestLanguage : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { ui::applyLanguage("en"); }

    void followsTheDesktopUnlessOneIsChosen()
    {
        QCOMPARE(ui::languageFor("", {"zh-CN", "en-US"}), "zh_CN");
        QCOMPARE(ui::languageFor("", {"zh-Hans-SG"}), "zh_CN");
        QCOMPARE(ui::languageFor("", {"ja-JP", "zh-CN"}), "zh_CN");
        QCOMPARE(ui::languageFor("", {"en-GB", "zh-CN"}), "en");
        QCOMPARE(ui::languageFor("", {"de-DE"}), "en");
        QCOMPARE(ui::languageFor("", {"C"}), "en");
        QCOMPARE(ui::languageFor("en", {"zh-CN"}), "en");
        QCOMPARE(ui::languageFor("zh_CN", {"en-US"}), "zh_CN");
        QCOMPARE(ui::languageFor("a later release's", {"zh-CN"}), "zh_CN");
        // CTest gives this test a Chinese desktop, which nothing heeds until it is asked to.
        QCOMPARE(ui::language(), "en");
        ui::applyLanguage("");
        QCOMPARE(ui::language(), QLocale::system().language() == QLocale::Chinese ? "zh_CN" : "en");
    }

    void aModelIsCutAndSavedInChinese()
    {
        ui::applyLanguage("zh_CN");
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "模型 测试"));
        VERIFY_CONTAINS(textOf(user.cutPanel()), "推荐的截取方案");
        user.click(user.op("nms"));
        user.clickButton("在此之前截断");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "保留 6 / 7 个算子");
        user.clickLine(user.cutPanel(), "size", "为什么？");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "size 经由 rescale 到达 scaled。");
        user.clickLine(user.cutPanel(), "改以 boxes 为输出");

        user.press(Qt::Key_I, Qt::ControlModifier);
        user.type("２ 个");
        VERIFY_CONTAINS(textOf(*QApplication::activeModalWidget()->findChild<ui::LineList*>()), "不是有效的形状");
        user.type("2，3");
        user.clickButton("应用");
        COMPARE_TEXT(shapeArgument(user.cut().edits().shapes.begin()->second), "2,3");

        user.window().close();
        QVERIFY(user.button("取消").isEnabled());
        user.press(Qt::Key_Escape);
        user.clickButton("保存子图");
        user.type(ui::pathText(scratch / "子图"));
        user.clickButton("保存");
        Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "已保存");
        QCOMPARE(must(Document::open(scratch / "子图"))->program().inputs.size(), 1U);
    }

    void nothingStaysEnglish()
    {
        LastResort lastResort;
        QCoreApplication::installTranslator(&lastResort);
        ui::applyLanguage("zh_CN");
        Driver user;
        QSet<QString> seen;
        QStringList english;
        tour(user, [&](QWidget& top, const QString& place) {
            if (const QString folder = qEnvironmentVariable("SHEARS_TOUR"); !folder.isEmpty()) {
                QVERIFY(top.grab().save(folder + '/' + place + ".png"));
            }
            for (const QString& text : textsIn(top)) {
                if (!seen.contains(text) && isEnglish(text)) {
                    english.append(place + ": " + text);
                }
                seen.insert(text);
            }
        });
        qInfo("%lld texts", seen.size());
        QVERIFY(isEnglish("Cut") && isEnglish("已保存 and more") && seen.size() > 300);
        QCOMPARE(english.join('\n'), "");
        QCOMPARE(lastResort.missed.join('\n'), "");
    }

    void eachMenuHasItsOwnLetters_data()
    {
        QTest::addColumn<QString>("code");
        for (const ui::Language& language : ui::languages) {
            QTest::newRow(language.code) << language.code;
        }
    }
    void eachMenuHasItsOwnLetters()
    {
        QFETCH(QString, code);
        ui::applyLanguage(code);
        Driver user;
        QList<QWidget*> menus{user.window().menuBar()};
        std::ranges::copy(user.window().findChildren<QMenu*>(), std::back_inserter(menus));
        for (const QWidget* menu : menus) {
            QSet<QKeySequence> taken;
            for (const QAction* action : menu->actions()) {
                const QKeySequence letter = QKeySequence::mnemonic(action->text());
                QVERIFY2(letter.isEmpty() || !taken.contains(letter), qUtf8Printable(action->text()));
                taken.insert(letter);
            }
        }
    }

    void switchingLosesNothing()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        ui::Workspace& workspace = user.workspace();
        user.click(user.value("scores"));
        user.press(Qt::Key_T);
        user.model().backend.choose(backends::builtInBackends().front());
        user.model().comparer.compareWithModel(TestModel(Form::Legacy, looping).writeTo(scratch / "other"));
        const auto compared = [&user] { return user.model().comparer.comparison() != nullptr; };
        Driver::waitUntil(compared, "the comparison");
        user.search("sig");
        user.click(user.value("boxes"));
        const auto allText = [&user] {
            return textOf(user.cutPanel()) + textOf(user.inspector()) + textOf(*user.page().backendPanel());
        };
        const std::string inEnglish = allText();
        // The files are not needed for it.
        std::filesystem::remove_all(scratch / "model");

        chooseLanguage(user, "简体中文");
        QCOMPARE(ui::settings::language.get(), "zh_CN");
        QCOMPARE(firstMenuOf(user.window()), "文件(&F)");
        QCOMPARE(&user.workspace(), &workspace);
        QVERIFY(user.cut().isUnsaved() && user.previewed() == user.value("boxes"));
        QCOMPARE(user.window().commands().search->text(), "sig");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "保留 5 / 7 个算子");
        VERIFY_CONTAINS(textOf(*user.page().backendPanel()), "个不支持的算子");
        QVERIFY(user.page().backendPanel()->isVisible() && user.page().comparePanel()->isVisible());
        QVERIFY(user.button("设为输入").isVisible());
        Driver::waitUntil([&user] { return !user.model().comparer.job().isRunning(); }, "the comparison again");

        chooseLanguage(user, "English");
        COMPARE_TEXT(allText(), inEnglish);
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!user.cut().request().cuts());
    }

    void foldsAreTitledAnew()
    {
        std::string sketch = "input h0\n";
        for (int i = 1; i <= 6; ++i) {
            sketch += fmt::format("weight v{0} w{0}; a{0} = conv2d(h{1}, Filter=v{0}); b{0} = batch_norm(a{0})\n"
                                  "c{0} = relu(b{0}); d{0} = conv2d(c{0}, Filter=w{0}); e{0} = batch_norm(d{0})\n"
                                  "h{0} = add(e{0}, Y=h{1})\n",
                                  i, i - 1);
        }
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, sketch + "output h6").writeTo(scratch.path()));
        const std::shared_ptr<const Folds> english = user.workspace().loaded.folds;
        chooseLanguage(user, "简体中文");
        QTRY_VERIFY(user.workspace().loaded.folds != english);
        user.settle();
        const Folds& chinese = *user.drawn().folds;
        QVERIFY(std::ranges::equal(chinese.innermost, english->innermost));
        QVERIFY(std::ranges::equal(chinese.all, english->all, {}, &Fold::parent, &Fold::parent));
        VERIFY_CONTAINS(english->all[FoldId(0)].title, "residual block");
        VERIFY_CONTAINS(chinese.all[FoldId(0)].title, "残差块");
    }

    void anotherWindowFollowsOnceItsDialogIsClosed()
    {
        Driver user{Path()};
        ui::MainWindow empty(Driver::solver());
        empty.show();
        user.press(Qt::Key_E, Qt::ControlModifier);
        ui::applyLanguage("zh_CN");
        QTRY_COMPARE(firstMenuOf(empty), "文件(&F)");
        QCOMPARE(firstMenuOf(user.window()), "&File");
        user.press(Qt::Key_Escape);
        QTRY_COMPARE(firstMenuOf(user.window()), "文件(&F)");
    }
};

QTEST_MAIN(TestLanguage)
#include "test_language.moc"
