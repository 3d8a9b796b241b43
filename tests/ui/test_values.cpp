#include "core/picture/diagram/labels.h"
#include "tests/support/checks.h"
#include "tests/ui/driver.h"
#include "ui/base/qt_text.h"
#include "ui/run/element_table.h"
#include "ui/run/plane_grid.h"
#include "ui/run/run_panel.h"
#include "ui/run/values_panel.h"

#include <QApplication>
#include <QLineEdit>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* imaging = R"(
    input image:float32[-1x3x-1x-1]
    weight w:float32[4x3x1x1]
    bright:float32[-1x3x-1x-1] = relu(image)
    mixed:float32[-1x4x-1x-1] = conv2d(Input=bright, Filter=w)
    root:float32[-1x3x-1x-1] = sqrt(image)
    odd = mystery(root)
    output bright odd)";

/// A model in a window, with its files.
struct Bench {
    explicit Bench(std::string_view sketch = imaging)
        : user(TestModel(Form::Pir, sketch).writeTo(scratch / "模型")), model(Form::Pir, sketch)
    {
    }

    ui::ValuesPanel& panel() { return *user.page().valuesPanel(); }
    std::string status() { return textOf(panel().runPanel()); }

    void finishRun()
    {
        Driver::waitUntil([this] { return !user.model().runner.job().isRunning(); }, "the run");
        user.settle();
    }

    /// Clicks a variable, and returns its summary once that holds `awaited`.
    std::string look(const std::string& name, const std::string& awaited = "Not finite")
    {
        user.click(model.value(name));
        const auto summary = [&] { return textOf(panel().summary()); };
        const std::string title = labelOf(model.document()->program(), model.value(name));
        Driver::waitUntil(
            [&] { return summary().find(title) != std::string::npos && summary().find(awaited) != std::string::npos; },
            "the summary");
        return summary();
    }

    Scratch scratch;
    Driver user;
    TestModel model;
};

} // namespace

class TestValues : public QObject {
    Q_OBJECT

private slots:
    void aDroppedPictureIsRunAsItsYamlSays()
    {
        const Scratch scratch;
        const TestModel model(Form::Pir, imaging);
        model.writeTo(scratch / "m");
        writeFile(scratch / "m/infer_cfg.yml",
                  "Preprocess: [{type: Resize, target_size: [4, 6]}, {type: Normalize, mean: 0, std: 0.5}]");
        QImage picture(60, 40, QImage::Format_RGB32);
        picture.fill(Qt::red);
        QVERIFY(picture.save(ui::pathText(scratch / "红.PNG"), "PNG"));
        Driver user(scratch / "m");
        drop(user.window(), {scratch / "红.PNG"});
        ui::ValuesPanel& panel = *user.page().valuesPanel();
        Driver::waitUntil([&] { return panel.inspection() != nullptr; }, "the first output");
        VERIFY_CONTAINS(textOf(panel.runPanel()),
                        "红.PNG: resized to 4×6; as RGB; divided by 255; divided by 0.5. From infer_cfg.yml.");
        VERIFY_CONTAINS(textOf(panel.summary()), "1×3×4×6");
        VERIFY_CONTAINS(textOf(panel.summary()), "0 to 2");

        auto* grid = panel.findChild<ui::PlaneGrid*>();
        QTest::mouseDClick(grid->viewport(), Qt::LeftButton, {}, grid->rectOf(0).center());
        QCOMPARE(panel.findChild<ui::ElementTable*>()->currentIndex().data().toString(), "2");
    }

    void aRunShowsRealShapesNansAndWhatCannotRun()
    {
        Bench bench;
        bench.user.clickButton("Run");
        bench.finishRun();
        VERIFY_CONTAINS(bench.status(), "Shears has no kernel");
        VERIFY_CONTAINS(bench.look("mixed"), "0 NaN, 0 infinite");
        VERIFY_CONTAINS(bench.look("odd", "cannot run"), "mystery");
        const diagram::Node& node = bench.user.drawn().nodes[bench.user.drawn().nodeOf(bench.model.value("mixed"))];
        COMPARE_TEXT(labelOf(bench.user.drawn(), node, node.pills.front()).detail, "1×4×224×224");

        bench.user.clickLine(bench.panel().runPanel(), "First NaN");
        QVERIFY(bench.user.view().selection() == Item(bench.model.op("sqrt")));
        bench.user.clickLine(bench.panel().runPanel(), "Coloured by", "Size");
        bench.user.settle();
        QCOMPARE(bench.user.drawn().nodes[bench.user.drawn().nodeOf(bench.model.op("conv2d"))].heat.value(), 1.0F);
    }

    void sizesCanBeEditedButOnlyToWhatFits()
    {
        Bench bench;
        bench.user.press(Qt::Key_R, Qt::ControlModifier);
        bench.finishRun();
        bench.user.clickLine(bench.panel().runPanel(), "image", "Edit");
        bench.user.type("1,4,8,8");
        QVERIFY(!bench.user.button("Run").isEnabled());
        bench.user.type("2 × 3 × 5 × 7");
        bench.user.clickButton("Run");
        bench.finishRun();
        VERIFY_CONTAINS(bench.look("mixed"), "2×4×5×7");
    }

    void aWeightNeedsNoRunAndCanBeSaved()
    {
        Bench bench;
        bench.user.click(bench.model.value("w"));
        bench.user.clickLine(bench.user.inspector(), "Show its values");
        Driver::waitUntil([&] { return bench.panel().inspection() != nullptr; }, "the weight");
        QVERIFY(!bench.user.model().runner.recording());
        bench.user.clickButton("Save as .npy");
        bench.user.type(ui::pathText(bench.scratch / "权重"));
        bench.user.press(Qt::Key_Return);
        Driver::waitUntil([&] { return isFile(bench.scratch / "权重.npy"); }, "the file");
        QVERIFY(bytesOf(bench.scratch / "权重.npy")
                    .ends_with(bench.model.weightBytes().substr(bench.model.weightBytes().size() - 48)));
    }

    void anArrayThatDoesNotFitIsNamed()
    {
        Bench bench;
        writeFile(bench.scratch / "x.npy", must(encodeNpy(Tensor::zeros(DType::Int64, {1, 3, 2, 2}))));
        drop(bench.user.window(), {bench.scratch / "x.npy"});
        bench.finishRun();
        VERIFY_CONTAINS(bench.status(), "the input 'image' is int64 1×3×2×2, and must be float32 ?×3×?×?");
    }

    void anEndlessRunCanBeCancelled()
    {
        Bench bench("input x c:bool[1]; h = relu(x); while c {; h = abs(h); }; output h");
        bench.user.clickButton("Run");
        bench.user.clickLine(bench.panel().runPanel(), "Running", "Cancel");
        VERIFY_CONTAINS(bench.status(), "Not run yet");
    }

    void aVerdictBelongsToItsCut()
    {
        Bench bench;
        const auto check = [&](const std::string& name) {
            bench.user.click(bench.model.value(name));
            QVERIFY(!bench.user.model().analysis.checkResult());
            bench.user.clickLine(bench.user.cutPanel(), "Proof", "Check cut");
            Driver::waitUntil([&] { return !bench.user.model().analysis.checking().isRunning(); }, "the check");
        };
        check("mixed");
        VERIFY_CONTAINS(textOf(bench.user.cutPanel()), "computes exactly the original's values");
        QTRY_VERIFY(textOf(bench.user.cutPanel()).find("100% of the multiply-adds") != std::string::npos);
        check("odd");
        VERIFY_CONTAINS(textOf(bench.user.cutPanel()), "Could not check.");
    }
};

QTEST_MAIN(TestValues)
#include "test_values.moc"
