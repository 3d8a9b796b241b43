#include "tests/onnx/text_model.h"
#include "tests/ui/steps.h"
#include "ui/edit/edit_dialog.h"

#include <QMenu>

using namespace shears;
using namespace shears::test;

namespace {

void apply(Driver& user, const QString& text)
{
    user.type(text);
    user.press(Qt::Key_Return);
    Driver::waitUntil([] { return QApplication::activeModalWidget() == nullptr; }, "the edit");
    user.settle();
}

void chooseInDeployMenu(Driver& user, const QString& text)
{
    qobject_cast<QMenu*>(user.window().commands().simplify->associatedObjects().back())->popup({});
    user.choose(text);
}

Path written(const Scratch& scratch, std::string_view text)
{
    writeFile(scratch / "m.onnx", onnxModel(text).SerializeAsString());
    return scratch / "m.onnx";
}

} // namespace

class TestValueDialogs : public QObject {
    Q_OBJECT

private slots:
    void freezingFadesWhatOnlyServedAValueAndIsUndone()
    {
        const Scratch scratch;
        Driver user(
            TestModel(Form::Legacy, "input x s; t = exp(s); y = multiply(x, Y=t); output y").writeTo(scratch.path()));
        user.rightClick(user.value("t"));
        user.choose("Freeze");
        user.type("[1, 2]");
        VERIFY_CONTAINS(textOf(dialogList()), "cannot become");
        apply(user, "2");
        QVERIFY(user.cut().marks().isRemoved(user.op("exp")) &&
                !user.cut().marks().isRemoved(user.op("elementwise_mul")));
        QVERIFY(user.cut().marks().roleOf(user.value("t")) == diagram::Role::Frozen);
        VERIFY_CONTAINS(textOf(user.cutPanel()), "t = 2");
        user.saveTo(scratch / "frozen");
        COMPARE_TEXT(namesOf(must(Document::open(scratch / "frozen"))->program().inputs), "x");
        user.press(Qt::Key_Z, Qt::ControlModifier);
        QVERIFY(!user.cut().marks().isRemoved(user.op("exp")));
    }

    void aRunIsOfTheFrozenModel()
    {
        const Scratch scratch;
        Driver user(TestModel(Form::Pir, "input x s; y = multiply(x, Y=s); output y").writeTo(scratch.path()));
        const auto run = [&user] {
            user.press(Qt::Key_R, Qt::ControlModifier);
            Driver::waitUntil([&user] { return user.model().runner.recording() != nullptr; }, "the run");
        };
        run();
        user.rightClick(user.value("s"));
        user.choose("Freeze");
        apply(user, "0");
        QVERIFY(user.model().runner.recording() == nullptr);
        run();
    }

    void simplifyingAndBypassingFadeTheOpsThatGo()
    {
        const Scratch scratch;
        Driver user(
            written(scratch, "g (float[2] x) => (float[2] y) { a = Relu(x) b = Dropout(a) c = Neg(b) y = Exp(c) }"));
        chooseInDeployMenu(user, "Simplif");
        Driver::waitUntil([&user] { return user.cut().marks().isRemoved(user.op("Dropout")); }, "the faded op");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "3 ops once it is simplified");
        user.rightClick(user.op("Neg"));
        user.choose("Bypass");
        Driver::waitUntil([&user] { return user.cut().marks().isRemoved(user.op("Neg")); }, "the bypass");
        user.saveTo(scratch / "simple.onnx");
        COMPARE_TEXT(outlineOf(modelIn(scratch / "simple.onnx").graph()), "x -> y | a = Relu(x) | y = Exp(a)");
    }

    void aConflictOffersToChangeTheConstant()
    {
        const Scratch scratch;
        Driver user(written(
            scratch, "g (float[1,6] x) => (float[1,2,3] y) <int64[3] sizes = {1, 2, 3}> { y = Reshape(x, sizes) }"));
        user.press(Qt::Key_I, Qt::ControlModifier);
        apply(user, "N 6");
        user.clickLine(user.cutPanel(), "Set sizes to [-1,2,3]");
        Driver::waitUntil([&user] { return user.workspace().document().shapeReport().conflicts.empty(); }, "the edit");
        COMPARE_TEXT(shapeText(user.workspace().program().typeOf(user.value("x")).shape), "N×6");
    }

    void metadataAndAttributesAreAdded()
    {
        const Scratch scratch;
        Driver user(written(scratch, "g (float[2] x) => (float[2] y) { y = LeakyRelu(x) }"));
        chooseInDeployMenu(user, "&Metadata");
        user.type("author");
        user.press(Qt::Key_Tab);
        apply(user, "me");
        VERIFY_CONTAINS(textOf(user.inspector()), "author");
        user.click(user.op("LeakyRelu"));
        user.clickLine(user.inspector(), "Attributes", "Add…");
        user.type("alpha");
        user.press(Qt::Key_Tab);
        apply(user, "0.25");
        user.saveTo(scratch / "new.onnx");
        const ::onnx::ModelProto saved = modelIn(scratch / "new.onnx");
        COMPARE_TEXT(saved.metadata_props(0).value(), "me");
        QCOMPARE(saved.graph().node(0).attribute(0).f(), 0.25F);
    }

    void aYoloGivesBoxesFromTheImageAlone()
    {
        SAMPLE_OR_SKIP(sample, "../wild/yolov3-rbc");
        Driver user(sample, Driver::Opening::AsUsual);
        user.clickLine(user.cutPanel(), "Boxes from the image alone", "Use");
        Driver::waitUntil([&user] { return user.cut().plan() != nullptr; }, "the cut");
        COMPARE_TEXT(namesOf(user.cut().plan()->inputs), "image");
        VERIFY_CONTAINS(textOf(user.cutPanel()), "im_size = [[608,608]]");
        QVERIFY(user.cut().marks().isRemoved(user.op("multiclass_nms")));
        QCOMPARE(user.cut().history().count(), 1);
    }
};

QTEST_MAIN(TestValueDialogs)
#include "test_value_dialogs.moc"
