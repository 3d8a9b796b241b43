#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "tests/ui/models.h"
#include "ui/base/qt_text.h"
#include "ui/base/settings.h"
#include "ui/theme/theme.h"

#include <QApplication>
#include <QCheckBox>
#include <QLabel>
#include <QMenu>

using namespace shears;
using namespace shears::test;

namespace {

std::string dialogText()
{
    QString text;
    for (const QLabel* label : QApplication::activeModalWidget()->findChildren<QLabel*>()) {
        text += label->text() + '\n';
    }
    return text.toStdString();
}

} // namespace

namespace {

std::string labelsOf(const QWidget& window)
{
    QString text;
    for (const QLabel* label : window.findChildren<QLabel*>()) {
        text += label->isVisible() ? label->text() + '\n' : QString();
    }
    return text.toStdString();
}

ui::MainWindow* otherWindow(const ui::MainWindow& first)
{
    for (QWidget* widget : QApplication::topLevelWidgets()) {
        if (auto* window = qobject_cast<ui::MainWindow*>(widget); window != nullptr && window != &first) {
            return window;
        }
    }
    return nullptr;
}

} // namespace

class TestFiles : public QObject {
    Q_OBJECT

private slots:
    void aProgramDroppedWithItsWeightsIsOneModel()
    {
        const Scratch scratch;
        const Path program = TestModel(Form::Pir, detector).writeTo(scratch / "我的 模型");
        Driver user;
        drop(user.window(), {program.parent_path() / "model.pdiparams", program});
        user.settle();
        VERIFY_CONTAINS(user.window().windowTitle().toStdString(), "我的 模型");
        VERIFY_CONTAINS(labelsOf(user.window()), "7 ops");
        QCOMPARE(ui::settings::recentFiles.get(), QStringList{ui::pathText(program.lexically_normal())});
        QVERIFY(otherWindow(user.window()) == nullptr);
    }

    void aSecondModelGetsASecondWindow()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "first"));
        drop(user.window(), {TestModel(Form::Legacy, looping).writeTo(scratch / "second")});
        const std::unique_ptr<ui::MainWindow> second(otherWindow(user.window()));
        QTRY_VERIFY(second->page() != nullptr);
        QCOMPARE(second->page()->workspace().program().blocks.size(), 2U);
        QCOMPARE(user.workspace().program().blocks.size(), 1U);
    }

    void aBadFileGetsASentenceAndNoBox()
    {
        const Scratch scratch;
        // Windows allows no angle brackets in a name.
        const std::string name = QSysInfo::kernelType() == "winnt" ? "&lt;b&gt;empty.pdmodel" : "<b>empty.pdmodel";
        writeFile(scratch / name, "");
        Driver user;
        drop(user.window(), {scratch / name});
        user.settle();
        VERIFY_CONTAINS(labelsOf(user.window()), name + "' is empty");
        QCOMPARE(user.window().findChild<QLabel*>("error")->textFormat(), Qt::PlainText);
        QVERIFY(QApplication::activeModalWidget() == nullptr);
    }

    void aFolderOfSeveralProgramsOffersThem()
    {
        const Scratch scratch;
        TestModel(Form::Legacy, detector).writeTo(scratch.path());
        writeFile(scratch / "other.pdmodel", TestModel(Form::Legacy, looping).programBytes());
        Driver user(scratch.path());
        user.clickLine(*user.window().findChild<ui::LineList*>(), "other.pdmodel");
        QCOMPARE(user.workspace().program().blocks.size(), 2U);
    }

    void savesWhatIsShown_data() { addBothForms(); }
    void savesWhatIsShown()
    {
        QFETCH(Form, form);
        const Scratch scratch;
        const TestModel model(form, detector);
        Driver user(model.writeTo(scratch / "model"));
        user.press(Qt::Key_S, Qt::ControlModifier);
        QCOMPARE(QApplication::activeModalWidget()->windowTitle(), "Save model");
        user.clickButton("Cancel");
        user.window().activateWindow();
        QVERIFY(!user.cut().changesModel());

        user.click(model.value("boxes"));
        user.press(Qt::Key_S, Qt::ControlModifier);
        VERIFY_CONTAINS(textOf(*QApplication::activeModalWidget()->findChild<ui::LineList*>()), "previewed");
        user.clickButton("Save");
        QTRY_VERIFY(QApplication::activeModalWidget() == nullptr);

        must(saveCut(*model.document(), must(model.plan("--target $boxes")), scratch / "expected", {}));
        for (const Path& name : {model.programName(), Path("model.pdiparams")}) {
            QVERIFY(bytesOf(scratch / "model-cut" / name) == bytesOf(scratch / "expected" / name));
        }
    }

    void replacesOnlyWhenAsked()
    {
        const Scratch scratch;
        const Path old = TestModel(Form::Legacy, looping).writeTo(scratch / "model-cut");
        const std::string before = bytesOf(old);
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        user.click(user.value("boxes"));
        user.clickButton("Save cut");
        user.clickButton("Save");
        user.press(Qt::Key_Return);
        QVERIFY(!user.button("Save").isEnabled());
        QVERIFY(bytesOf(old) == before);

        user.clickButton("Replace 1 file there");
        user.clickButton("Save");
        QTRY_VERIFY(QApplication::activeModalWidget() == nullptr);
        QCOMPARE(countedOps(must(Document::open(old))->program()), 4U);
    }

    void namesEveryFileBeforeSaving()
    {
        const Scratch scratch;
        writeFile(scratch / "model/infer_cfg.yml", "a: 1");
        writeFile(scratch / "model/secrets.yaml", "a: 2");
        TestModel(Form::Legacy, detector, 2).writeTo(scratch / "model-cut");
        writeFile(scratch / "model-cut/model.pdiparams.info", "of the old weights");
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        user.click(user.value("boxes"));
        user.clickButton("Save cut");
        VERIFY_CONTAINS(dialogText(), "Writes infer_cfg.yml.\nReplaces model.pdmodel and model.pdiparams.\n"
                                      "Removes model.pdiparams.info.");
        user.type(ui::pathText(scratch / "model"));
        VERIFY_CONTAINS(dialogText(), "This replaces the source");
        QVERIFY(!user.button("Save").isEnabled());
    }

    void refusesToSpoilANeighbour()
    {
        const Scratch scratch;
        TestModel(Form::Pir, detector, 2).writeTo(scratch / "model-cut");
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        user.click(user.value("boxes"));
        user.clickButton("Save cut");
        VERIFY_CONTAINS(dialogText(), "model.json' reads that file");
        QVERIFY(!user.button("Save").isEnabled());
    }

    void offersTheProgramAloneIfAWeightIsDamaged()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, detector);
        const Path program = model.writeTo(scratch / "model");
        writeFile(scratch / "model/model.pdiparams", model.weightBytes().substr(0, 30));
        Driver user(program);
        user.click(user.value("boxes"));
        user.clickButton("Save cut");
        QVERIFY(!user.button("Save").isEnabled());
        user.clickButton("Save the program alone, without weights");
        user.clickButton("Save");
        QTRY_VERIFY(QApplication::activeModalWidget() == nullptr);
        COMPARE_TEXT(filesIn(scratch / "model-cut"), "model.pdmodel");
    }

    void closingAsksAboutAPinnedCutOnly()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch / "model"));
        user.click(user.value("boxes"));
        user.press(Qt::Key_T);
        QVERIFY(!user.window().close());
        user.clickButton("Cancel");
        user.saveTo(scratch / "cut");
        user.click(user.value("b"));
        QVERIFY(user.window().close());
    }

    void reloadingCarriesTheCutOver()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch.path()));
        user.click(user.op("nms"));
        user.clickButton("Cut before");
        TestModel(Form::Legacy, "input x; weight w; a = mul(x, Y=w); scores = relu(a); y = exp(scores); output y")
            .writeTo(scratch.path());
        user.press(Qt::Key_F5);
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 2 of 3 ops");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "no longer has 'scaled'");
    }

    void exportsWhatIsInView()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, layers(20)).writeTo(scratch / "model"));
        user.press(Qt::Key_E, Qt::ControlModifier);
        user.press(Qt::Key_Down);
        user.clickButton("Export");
        QTRY_VERIFY(QApplication::activeModalWidget() == nullptr);
        const std::string picture = bytesOf(scratch / "model.svg");
        QVERIFY(picture.find(">p1<") != std::string::npos && picture.find(">p20<") == std::string::npos);
    }

    void theThemeIsAppliedAndRemembered()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Legacy, detector).writeTo(scratch.path()));
        user.press(Qt::Key_V, Qt::AltModifier);
        user.choose("Th&eme");
        QTRY_VERIFY(qobject_cast<QMenu*>(QApplication::activePopupWidget())->title() == "Th&eme");
        user.choose("Dar&k");
        QCOMPARE(user.page().canvas().grab().toImage().pixelColor(3, 3), ui::darkTheme().canvas);
        QCOMPARE(ui::settings::theme.get(), "dark");
    }
};

QTEST_MAIN(TestFiles)
#include "test_files.moc"
