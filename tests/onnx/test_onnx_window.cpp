#include "core/picture/diagram/labels.h"
#include "tests/onnx/text_model.h"
#include "tests/ui/driver.h"
#include "ui/run/run_panel.h"
#include "ui/run/values_panel.h"

using namespace shears;
using namespace shears::test;

namespace {

Path writeDetector(const Path& folder)
{
    auto model = onnxModel(R"(g (float[N,4] image, bool fast) => (float[N,4] boxes) {
        a = Add(image, w)
        raw = Relu(a)
        half = Constant<value = float {0.5}>()
        scaled = Mul(raw, half)
        boxes = If(fast) <then_branch = t () => (float[N,4] u) { u = Neg(scaled) },
                          else_branch = e () => (float[N,4] v) { v = Exp(scaled) }> })");
    addWeight(*model.mutable_graph(), "w", 4, 70);
    writeFile(folder / "检测.onnx", model.SerializeAsString());
    return folder / "检测.onnx";
}

} // namespace

class TestOnnxWindow : public QObject {
    Q_OBJECT

private slots:
    void aDroppedModelIsCutAndSaved()
    {
        const Scratch scratch;
        Driver user;
        drop(user.window(), {writeDetector(scratch / "m")});
        Driver::waitUntil([&] { return user.window().findChild<ui::ModelPage*>() != nullptr; }, "the model");
        user.settle();
        user.click(user.op("Mul"));
        user.clickButton("Cut before");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 2 of 7 ops");
        user.saveTo(scratch / "cut.onnx");
        const auto saved = modelIn(scratch / "cut.onnx");
        COMPARE_TEXT(outlineOf(saved.graph()), "image -> raw | a = Add(image, w) | raw = Relu(a)");
        COMPARE_TEXT(saved.graph().output(0).type().tensor_type().shape().dim(0).dim_param(), "N");
    }

    void weightsConstantsAndResultsShowTheirNumbers()
    {
        const Scratch scratch;
        Driver user(writeDetector(scratch / "m"));
        const diagram::Diagram& drawn = user.drawn();
        QCOMPARE(drawn.opNodes[user.op("Constant")], drawn.opNodes[user.op("Mul")]);
        for (const auto& [name, number] : {std::pair("w", "73"), std::pair("half", "0.5")}) {
            user.click(user.value(name));
            user.clickLine(user.inspector(), "Show its values");
            QTRY_VERIFY(textOf(user.page().valuesPanel()->summary()).find(number) != std::string::npos);
            user.press(Qt::Key_Escape);
        }
        user.click(user.value("raw"));
        user.clickLine(user.inspector(), "Show its values");
        QTRY_VERIFY(textOf(user.page().valuesPanel()->summary()).find("float32 1×4") != std::string::npos);
    }

    void whyLeadsThroughABranch()
    {
        const Scratch scratch;
        Driver user(writeDetector(scratch / "m"));
        user.click(user.value("raw"));
        user.clickButton("Feed");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 5 of 7 ops");
        user.clickLine(user.cutPanel(), "fast", "Why?");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "If");
    }

    void aBranchOpensWithItsCapture()
    {
        const Scratch scratch;
        Driver user(writeDetector(scratch / "m"));
        user.click(user.op("If"));
        user.clickLine(user.inspector(), "Open block 2");
        user.settle();
        const diagram::Diagram& drawn = user.drawn();
        COMPARE_TEXT(diagram::titleOf(drawn.program(), drawn.block), "If · else");
        QVERIFY(drawn.opNodes[user.op("Exp")]);
        QCOMPARE(drawn.nodes[drawn.valueNodes[user.value("scaled")]].kind, diagram::Node::Kind::Capture);
    }

    void aBranchOfARealModelShowsItsLayers()
    {
        SAMPLE_OR_SKIP(folder, "onnx-silero-vad");
        Driver user(folder);
        user.clickButton("Architecture");
        user.click(user.op("0:2"));
        user.clickLine(user.inspector(), "Open block 26 · then");
        user.settle();
        std::string titles;
        for (const diagram::Node& node : user.drawn().nodes) {
            titles += node.hasCard() ? diagram::titleOf(user.drawn(), node) + ";" : "";
        }
        QVERIFY2(titles.starts_with("stft;encoder;decoder;"), titles.c_str());
        const auto document = user.workspace().loaded.document;
        QCOMPARE(diagram::diagramOfBlocks(document, nullptr).nodes.size(), 51U);
        QCOMPARE(diagram::diagramOfBlocks(document, nullptr, topBlock).nodes.size(), 3U);
    }

    void cutsTheBoxDecodingOffARealDetector()
    {
        SAMPLE_OR_SKIP(folder, "onnx-ultraface");
        const Scratch scratch;
        Driver user(folder);
        for (const char* name : {"scores", "460"}) {
            user.search(name);
            user.press(Qt::Key_Return);
            user.clickButton("Target");
        }
        VERIFY_CONTAINS(textOf(user.cutPanel()), "Keeps 217 of 242 ops");
        user.saveTo(scratch / "cut");
        const auto saved = must(Document::open(scratch / "cut"));
        COMPARE_TEXT(fullText(saved->program().typeOf(saved->program().outputs.at(1).value)), "float32 1×4420×4");
    }
};

QTEST_MAIN(TestOnnxWindow)
#include "test_onnx_window.moc"
