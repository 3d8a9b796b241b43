#include "tests/fuzz/archives.h"
#include "tests/support/checks.h"
#include "tests/ui/steps.h"
#include "ui/base/settings.h"
#include "ui/pictures/picture_files.h"
#include "ui/window/welcome_page.h"

using namespace shears;
using namespace shears::test;

namespace {

ui::ValuesPanel& runExample(Driver& user)
{
    user.settle();
    user.clickButton("Open the example");
    user.clickButton("1  Run it on a picture");
    Driver::waitUntil([&user] { return user.model().runner.result() != nullptr; }, "the result");
    user.settle();
    return *user.page().valuesPanel();
}

void clickMiddle(Driver& user, QWidget& widget)
{
    user.click(widget, widget.rect().center());
}

} // namespace

class TestResultWindow : public QObject {
    Q_OBJECT

private slots:
    void theExamplesStepsEndInAProvedCut()
    {
        const Scratch scratch;
        Driver user;
        ui::ValuesPanel& panel = runExample(user);
        QVERIFY(user.view().level() == diagram::Level::Architecture);
        QVERIFY(user.workspace().document().warnings().empty() && panel.resultList().isVisible());
        VERIFY_CONTAINS(textOf(panel.resultList()), "5 boxes");
        VERIFY_CONTAINS(textOf(panel.resultList()), "triangle");
        QVERIFY(textOf(panel.runPanel()).find("made up") == std::string::npos);

        user.clickButton("2  Cut off the post-processing");
        user.clickButton("3  Prove and save the cut");
        user.type(ui::pathText(scratch / "cut"));
        Driver::waitUntil(
            [&user] { return textOf(user.cutPanel()).find("the original's values") != std::string::npos; },
            "the proof");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "shapes.png");
        user.clickButton("Save");
        Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
        COMPARE_TEXT(namesOf(must(Document::open(scratch / "cut"))->program().inputs), "image");
        QVERIFY(user.button("✓  Prove and save the cut").isVisible());
    }

    void aClickEnlargesTheResultOrAPlane()
    {
        Driver user;
        ui::ValuesPanel& panel = runExample(user);
        clickMiddle(user, *panel.findChild<ui::PictureView*>());
        QVERIFY(panel.enlargement().showsResult());
        clickMiddle(user, panel.enlargement());
        QVERIFY(!panel.enlargement().isVisible());

        user.view().select(user.value("relu_0.tmp_0"));
        Driver::waitUntil([&panel] { return panel.inspection() && panel.inspection()->planes.count == 8; },
                          "the planes");
        QVERIFY(!panel.resultList().isVisible());
        auto* grid = panel.findChild<ui::PlaneGrid*>();
        user.click(*grid->viewport(), grid->rectOf(1).center());
        QVERIFY(panel.enlargement().showsPlane() && user.button("Over the picture").isChecked());
        user.press(Qt::Key_Right);
        QCOMPARE(panel.enlargement().plane(), 2);
        user.press(Qt::Key_Escape);
        QVERIFY(!panel.enlargement().isVisible() && user.view().selection());
        user.press(Qt::Key_Escape);
        QTRY_VERIFY(panel.resultList().isVisible());
    }

    void droppedLabelsAndTheThresholdNeedNoNewRun()
    {
        const Scratch scratch;
        Driver user;
        ui::ValuesPanel& panel = runExample(user);
        const auto recording = user.model().runner.recording();
        const auto awaitText = [&panel](const char* text) {
            Driver::waitUntil([&] { return textOf(panel.resultList()).find(text) != std::string::npos; }, text);
        };
        writeFile(scratch / "形状.txt", "0 圆\n1 方\n2 <b>三角\n");
        drop(user.window(), {scratch / "形状.txt"});
        awaitText("<b>三角");
        user.clickLine(panel.resultList(), "Score", "Fewer");
        awaitText("≥ 0.6");
        QVERIFY(user.model().runner.recording() == recording);
    }

    void aStepThatIsNotUnderstoodIsSaidBesideTheInput()
    {
        const Scratch scratch;
        writeFile(scratch / "m/infer_cfg.yml", "Preprocess: [{type: Sharpen}]");
        QImage picture(8, 8, QImage::Format_RGB32);
        picture.fill(Qt::red);
        QVERIFY(picture.save(ui::pathText(scratch / "a.webp")));
        Driver user(TestModel(Form::Pir, "input x:float32[-1x3x-1x-1]; y = relu(x); output y").writeTo(scratch / "m"));
        drop(user.window(), {scratch / "a.webp"});
        Driver::waitUntil([&user] { return user.model().runner.result() != nullptr; }, "the result");
        const std::string status = textOf(user.page().valuesPanel()->runPanel());
        VERIFY_CONTAINS(status, "The step 'Sharpen' of 'infer_cfg.yml' is left out");
        QVERIFY(status.find("From infer_cfg.yml") == std::string::npos);

        writeFile(scratch / "m/infer_cfg.yml", "Preprocess: [{type: Resize, target_size: 4}]");
        user.press(Qt::Key_F5);
        Driver::waitUntil(
            [&user] {
                const auto& result = user.model().runner.result();
                return result != nullptr && result->choice.steps.size().width == 4;
            },
            "the same picture, prepared anew");
    }

    void aPictureIsTurnedUprightAndMustBeWhole()
    {
        using namespace std::string_literals;
        const Scratch scratch;
        QImage picture(16, 8, QImage::Format_RGB32);
        picture.fill(Qt::black);
        picture.setPixel(0, 0, qRgb(255, 0, 0));
        std::string png = must(ui::encodePicture(picture, "a.png"));
        // This chunk says that the picture is to be turned clockwise. Its checksum is not looked at.
        png.insert(png.size() - 12, "\0\0\0\x1a"
                                    "eXIfMM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0...."s);
        writeFile(scratch / "a.png", png);
        const vision::Picture turned = must(ui::readPicture(scratch / "a.png"));
        QCOMPARE(ui::viewOf(turned).size(), QSize(8, 16));
        QCOMPARE(ui::viewOf(turned).pixel(7, 0), qRgb(255, 0, 0));

        const std::string jpeg = must(ui::encodePicture(picture, "a.jpg"));
        writeFile(scratch / "trailer.jpg", jpeg + "more \xff\xda");
        QVERIFY(ui::readPicture(scratch / "trailer.jpg"));
        writeFile(scratch / "short.jpg", jpeg.substr(0, jpeg.size() - 6));
        VERIFY_CONTAINS(errorOf(ui::readPicture(scratch / "short.jpg")), "is cut short or damaged");
    }

    void theModelsOfAnArchiveAreOffered()
    {
        const Scratch scratch;
        const std::string program = TestModel(Form::Pir, "input x; y = relu(x); output y").programBytes();
        writeFile(scratch / "两个.zip", archiveOf("a.zip", {{"det/model.json", program}, {"rec/model.json", program}}));
        Driver user;
        drop(user.window(), {scratch / "两个.zip"});
        const auto list = [&user]() -> ui::LineList& {
            return *user.window().findChild<ui::WelcomePage*>()->findChild<ui::LineList*>();
        };
        Driver::waitUntil([&] { return textOf(list()).find("Open one of them") != std::string::npos; }, "the choices");
        user.clickLine(list(), "rec");
        user.settle();
        VERIFY_CONTAINS(user.window().windowTitle().toStdString(), "rec");
        QCOMPARE(ui::settings::recentFiles.get(),
                 QStringList{ui::pathText(absolutePath(scratch / "两个.zip/rec/model.json"))});
    }
};

QTEST_MAIN(TestResultWindow)
#include "test_result_window.moc"
