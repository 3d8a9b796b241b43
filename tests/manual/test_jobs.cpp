// Does each job of docs/jobs as its page tells it, on the example.
// If SHEARS_PICTURES names a folder, the pictures are taken on the way.

#include "tests/support/checks.h"
#include "tests/ui/steps.h"
#include "ui/backends/backend_panel.h"
#include "ui/base/language.h"
#include "ui/compare/compare_panel.h"
#include "ui/run/values_panel.h"

#include <QLabel>
#include <QPainter>
#include <QScrollBar>

using namespace shears;
using namespace shears::test;

namespace {

/// A window of a small laptop. Paths are relative, so that no picture shows a user's folders.
class Desk {
public:
    /// Opens the built-in example.
    Desk()
    {
        sitDown();
        user.clickButton("Open the example");
        user.settle();
    }

    /// Opens a copy of a model.
    Desk(const Path& sample, const char* name)
    {
        std::filesystem::create_directory(m_scratch / name);
        for (const Path& file : must(listFolder(sample))) {
            writeFile(m_scratch / name / file.filename(), bytesOf(file));
        }
        sitDown();
        user.window().open({Path(name)});
        user.settle();
    }

    ~Desk() { std::filesystem::current_path(m_before); }

    void finish(ui::Job& job)
    {
        Driver::waitUntil([&job] { return !job.isRunning(); }, "the end of a job");
        user.settle();
    }

    void confirmSaving()
    {
        user.clickButton("Save");
        Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the end of saving");
    }

    void takePicture(const QString& name, std::optional<QPoint> pointer = {})
    {
        const QString folder = qEnvironmentVariable("SHEARS_PICTURES");
        if (folder.isEmpty()) {
            return;
        }
        // Off whatever was clicked, and until the view has come to rest.
        QTest::mouseMove(user.window().windowHandle(), pointer.value_or(QPoint(user.window().width() - 200, 8)));
        QTest::qWait(800);
        QPixmap picture = user.window().grab();
        if (QWidget* dialog = QApplication::activeModalWidget()) {
            // The scratch folder has another name in every run.
            for (QLabel* label : dialog->findChildren<QLabel*>()) {
                label->setText(label->text().replace(QDir::currentPath(), "~/models"));
            }
            QPainter painter(&picture);
            QRect place = dialog->rect();
            place.moveCenter(picture.rect().center());
            painter.fillRect(picture.rect(), QColor(0, 0, 0, 70));
            painter.drawPixmap(place, dialog->grab());
        }
        QVERIFY(picture.save(QDir(folder).filePath(name + ".png")));
    }

private:
    void sitDown()
    {
        std::filesystem::current_path(m_scratch.path());
        user.window().resize(1280, 720);
        user.settle();
    }

    Path m_before = std::filesystem::current_path();
    Scratch m_scratch;

public:
    Driver user;
};

/// The front page shows a whole detector, with the pointer over one of the suggested cuts.
void previewTheBackbone(Desk& desk, const char* suggestion, const QString& picture)
{
    Driver& user = desk.user;
    const QPoint spot = user.cutPanel().rectOf(Driver::lineWith(user.cutPanel(), suggestion)).center();
    const QPoint pointer = user.cutPanel().viewport()->mapTo(&user.window(), spot);
    QTest::mouseMove(user.window().windowHandle(), QPoint(1, 1));
    QTest::mouseMove(user.window().windowHandle(), pointer);
    QVERIFY(user.cut().marks().isRemoved(user.op("multiclass_nms3")));
    QVERIFY(user.isInView(user.value("image")) && user.isInView(user.op("multiclass_nms3")));
    desk.takePicture(picture, pointer);
}

constexpr const char* paddle3Detector = R"(
    input x:float32[-1x3x-1x-1]
    weight a:float32[8x3x1x1] b:float32[1x8x1x1]
    wide:float32[-1x8x-1x-1] = conv2d(x, a)
    active:float32[-1x8x-1x-1] = relu(wide)
    narrow:float32[-1x1x-1x-1] = conv2d(active, b)
    text:float32[-1x1x-1x-1] = sigmoid(narrow)
    output text)";

std::shared_ptr<const Document> opened(const char* folder)
{
    return must(Document::open(Path(folder)));
}

} // namespace

class TestJobs : public QObject {
    Q_OBJECT

private slots:
    void cleanup() { ui::applyLanguage("en"); }

    void frontPageInChinese()
    {
        SAMPLE_OR_SKIP(sample, "../wild/picodet-coco");
        ui::applyLanguage("zh_CN");
        Desk desk(sample, "检测模型");
        previewTheBackbone(desk, "仅骨干网络", "screenshot-zh");
    }

    void frontPage()
    {
        SAMPLE_OR_SKIP(sample, "../wild/picodet-coco");
        Desk desk(sample, "detector");
        previewTheBackbone(desk, "Backbone only", "screenshot");
    }

    void theExampleIsSavedForTheCommandLine()
    {
        Desk desk;
        desk.user.press(Qt::Key_S, Qt::ControlModifier);
        desk.user.type("detector");
        desk.confirmSaving();
        COMPARE_TEXT(namesOf(opened("detector")->program().inputs), "image scale_factor");
        QVERIFY(isFile("detector/infer_cfg.yml"));
    }

    void understandAModel()
    {
        Desk desk;
        Driver& user = desk.user;
        QVERIFY(user.isInView(user.fold("backbone")) && user.isInView(user.fold("post-processing")));
        user.clickButton("1  Run it on a picture");
        Driver::waitUntil([&user] { return user.model().runner.result() != nullptr; }, "the result");
        ui::ValuesPanel& panel = *user.page().valuesPanel();
        VERIFY_CONTAINS(textOf(panel.resultList()), "5 boxes");
        desk.takePicture("result");

        user.search("relu_1.tmp_0");
        user.press(Qt::Key_Return);
        Driver::waitUntil([&panel] { return panel.inspection() && panel.inspection()->planes.count == 16; },
                          "the planes");
        auto* grid = panel.findChild<ui::PlaneGrid*>();
        user.click(*grid->viewport(), grid->rectOf(2).center());
        QVERIFY(panel.enlargement().showsPlane());
        desk.takePicture("feature-map");
        user.press(Qt::Key_Escape);
        QVERIFY(!panel.enlargement().isVisible());
    }

    void removePostProcessing()
    {
        Desk desk;
        Driver& user = desk.user;
        user.clickLine(user.cutPanel(), "Without post-processing", "Use");
        user.clickButton("Save cut");
        user.type("detector-cut");
        desk.finish(user.model().analysis.checking());
        VERIFY_CONTAINS(textOf(user.cutPanel()), "the original's values");
        desk.takePicture("save");
        desk.confirmSaving();
        COMPARE_TEXT(namesOf(opened("detector-cut")->program().inputs), "image");
    }

    void removePostProcessingByHand()
    {
        Desk desk;
        Driver& user = desk.user;
        user.search("multiclass_nms3");
        user.press(Qt::Key_Return);
        user.clickButton("Cut before");
        user.clickLine(user.cutPanel(), "scale_factor", "Why?");
        desk.takePicture("why");
        user.clickLine(user.cutPanel(), "instead");
        COMPARE_TEXT(namesOf(user.cut().plan()->inputs), "image");
    }

    void splitAModel()
    {
        Desk desk;
        Driver& user = desk.user;
        user.search("relu_5.tmp_0");
        user.press(Qt::Key_Return);
        user.click(user.value("relu_5.tmp_0"));
        user.press(Qt::Key_T);
        user.clickButton("Save cut");
        user.type("head");
        user.clickButton("Save the rest too, as a second model");
        user.press(Qt::Key_Tab);
        user.type("tail");
        VERIFY_CONTAINS(textOf(dialogList()), "would both run");
        const QString folder = ui::qt("The folder is " + toUtf8(absolutePath("head").parent_path()) + ".");
        QVERIFY(std::ranges::any_of(dialogList().window()->findChildren<QLabel*>(),
                                    [&](const QLabel* label) { return label->text().endsWith(folder); }));
        desk.takePicture("split");
        // Where the window has room, the dialog shows all of the tail's inputs.
        user.window().resize(user.window().width(), 1100);
        user.clickLine(dialogList(), "Add the missing targets");
        QTRY_COMPARE(dialogList().verticalScrollBar()->maximum(), 0);
        desk.confirmSaving();
        VERIFY_CONTAINS(namesOf(opened("tail")->program().inputs), namesOf(opened("head")->program().outputs));
    }

    void toOnnx()
    {
        Desk desk;
        Driver& user = desk.user;
        user.clickLine(user.cutPanel(), "Without post-processing", "Use");
        user.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        user.type("detector.onnx");
        desk.finish(user.model().analysis.checking());
        VERIFY_CONTAINS(textOf(user.cutPanel()), "ONNX Runtime");
        desk.takePicture("to-onnx");
        desk.confirmSaving();
        COMPARE_TEXT(namesOf(opened("detector.onnx")->program().inputs), "image");
    }

    void fitABackEnd()
    {
        Desk desk;
        Driver& user = desk.user;
        chooseBackend(user, "RKNN 2.5.0 (rk3588)");
        ui::LineList& panel = *user.page().backendPanel();
        user.clickLine(panel, "Fix the input shapes");
        user.type("1,3,128,128");
        user.press(Qt::Key_Tab);
        user.type("1,2");
        user.press(Qt::Key_Return);
        user.window().activateWindow();
        user.settle();
        user.clickLine(panel, "multiclass_nms3");
        VERIFY_CONTAINS(textOf(panel), "Refuses this model");
        desk.takePicture("back-end");
        user.clickLine(panel, "Cut to fit");
        VERIFY_CONTAINS(textOf(panel), "Accepts this cut");
        desk.takePicture("fit");
        user.press(Qt::Key_S, Qt::ControlModifier | Qt::ShiftModifier);
        user.type("head.onnx");
        desk.confirmSaving();
        COMPARE_TEXT(opened("head.onnx")->program().format->name(), "onnx");
    }

    void findAWrongNumber()
    {
        Desk desk(toPath(SHEARS_CHECKOUT) / "resources/example", "detector");
        Driver& user = desk.user;
        drop(user.window(), {absolutePath("detector/shapes.png")});
        desk.finish(user.model().runner.job());
        user.search("relu_0.tmp_0");
        user.press(Qt::Key_Return);
        QVERIFY(user.page().valuesPanel()->isVisible());
        desk.takePicture("values");

        // The page sets this weight to 0 with shears-cli.
        const Weights& weights = user.workspace().document().model().weights;
        const WeightRecord& record = weights.records.at("conv2d_5.w_0");
        std::string damaged = bytesOf(weights.location);
        damaged.replace(record.offset + record.size - record.payloadSize, record.payloadSize, record.payloadSize, '\0');
        std::filesystem::copy("detector", "retrained");
        writeFile("retrained" / weights.location.filename(), damaged);

        user.press(Qt::Key_D, Qt::ControlModifier);
        pickFile(user, absolutePath("retrained/model.pdmodel"));
        user.window().activateWindow();
        desk.finish(user.model().comparer.job());
        ui::LineList& panel = *user.page().comparePanel();
        VERIFY_CONTAINS(textOf(panel), "differs by up to");
        VERIFY_CONTAINS(textOf(panel), "conv2d_5.w_0");
        desk.takePicture("compare");
    }

    void paddle3ToAnOlderRuntime()
    {
        const Scratch source;
        TestModel(Form::Pir, paddle3Detector).writeTo(source.path());
        Desk desk(source.path(), "ocr");
        Driver& user = desk.user;
        user.press(Qt::Key_I, Qt::ControlModifier);
        user.type("1,3,640,640");
        VERIFY_CONTAINS(textOf(dialogList()), "1×1×640×640");
        desk.takePicture("shapes");
        user.press(Qt::Key_Return);
        user.window().activateWindow();
        chooseBackend(user, "Paddle Lite 2.14rc0 (arm)");
        desk.takePicture("legacy");
        user.clickLine(*user.page().backendPanel(), "Convert to legacy");
        VERIFY_CONTAINS(textOf(*user.page().backendPanel()), "Accepts this model");
        user.saveTo("for-lite");
        COMPARE_TEXT(opened("for-lite")->program().format->name(), "legacy");
    }
};

QTEST_MAIN(TestJobs)
#include "test_jobs.moc"
