// A program that parses but makes no sense is refused with a sentence, or opens with a warning and does no harm.

#include "core/analysis/shapes/shapes.h"
#include "core/engines/inputs.h"
#include "core/engines/native/executor.h"
#include "tests/fuzz/programs.h"
#include "tests/support/listing.h"

using namespace shears;
using namespace shears::test;

namespace {

void addCase(const char* name, const std::string& program, const char* words)
{
    QTest::newRow(name) << QByteArray::fromStdString(program) << QByteArray(words);
}

void addColumns()
{
    QTest::addColumn<QByteArray>("program");
    QTest::addColumn<QByteArray>("words");
}

std::string inBlock(int parent, std::string_view content)
{
    return fmt::format("blocks {{ parent_idx: {} {} }} ", parent, content);
}

} // namespace

class TestNonsense : public QObject {
    Q_OBJECT

private slots:
    void isRefused_data()
    {
        addColumns();
        const std::string top = legacyOwner(1) + "}";
        addCase("legacy: a block runs itself", legacyBytes(top + inBlock(0, legacyOwner(1))),
                "its block 1 lies inside itself");
        addCase("legacy: two blocks run each other",
                legacyBytes(legacyOwner(2) + top + inBlock(0, legacyOwner(2)) + inBlock(0, legacyOwner(1))),
                "lies inside itself");
        addCase("legacy: a cycle that no op enters",
                legacyBytes("}" + inBlock(0, legacyOwner(2)) + inBlock(1, legacyOwner(1))), "lies inside itself");
        addCase("pir: an id is defined twice", pirBytes(pirOp("1.a", 0, 1) + "," + pirOp("1.b", 0, 1)),
                "defines the value %1 twice");
        addCase("pir: two ops read each other", pirBytes(pirOp("1.a", 2, 1) + "," + pirOp("1.b", 1, 2)),
                "uses it before defining it");
    }

    void isRefused()
    {
        QFETCH(QByteArray, program);
        QFETCH(QByteArray, words);
        const std::string error = errorOf(readModel(program.toStdString(), "odd"));
        VERIFY_CONTAINS(error, "Cannot open 'odd': ");
        VERIFY_CONTAINS(error, words.toStdString());
    }

    void opensWithAWarning_data()
    {
        addColumns();
        const std::string relu = R"(ops { type: "relu" inputs { parameter: "X" arguments: "x" }
                                          outputs { parameter: "Out" arguments: "y" } } )" +
                                 legacyVariable("y");
        const std::string sound = legacyVariable("x") + relu;
        const std::string feed = R"(ops { type: "feed" outputs { parameter: "Out" arguments: "x" } } )";
        addCase("legacy: a missing block", legacyBytes(sound + legacyOwner(7) + "}"), "block 7, which is missing");
        addCase("legacy: a loop runs the top block", legacyBytes(sound + legacyOwner(0) + "}"), "has no block");
        addCase("legacy: a missing parent", legacyBytes(sound + legacyOwner(1) + "}" + inBlock(9, relu)),
                "has block 9 as its parent");
        addCase("legacy: parents in a circle",
                legacyBytes(sound + legacyOwner(1) + "}" + inBlock(2, relu) + inBlock(1, "")), "its own parents");
        addCase("legacy: a dangling name", legacyBytes(relu + "}"), "'x' is used, but nothing defines it");
        addCase("legacy: a name declared twice", legacyBytes(legacyVariable("x", "5") + sound + "}"),
                "'x' is declared more than once");
        addCase("legacy: an input fed twice", legacyBytes(feed + feed + sound + "}"), "Two inputs are named 'x'");
        addCase("legacy: a negative size", legacyBytes(feed + legacyVariable("x", "-7") + relu + "}"), "negative size");
        addCase("legacy: sizes that overflow", legacyBytes(legacyVariable("x", "4294967296, 4294967296") + relu + "}"),
                "no memory could hold");

        const auto input = [](int id, std::string_view sizes = "2") {
            return pirOp("1.data", 0, id, pirName("x"), sizes) + ",";
        };
        const auto weight = [](int id, std::string_view sizes) {
            return pirOp("p", 0, id, R"(,"A":[0,1,1,"x"])", sizes) + ",";
        };
        const std::string last = pirOp("1.relu", 1, 9);
        addCase("pir: a dangling id", pirBytes(last), "%1 is used, but nothing defines it");
        addCase("pir: a block reads its owner's result", pirBytes(pirOp("1.if", 0, 1, pirBlock(last))),
                "%1 is used, but nothing defines it");
        addCase("pir: a value leaves its block",
                pirBytes(pirOp("1.if", 0, 2, pirBlock(pirOp("1.a", 0, 1))) + "," + last), "%1 is used, but nothing");
        addCase("pir: two inputs of one name", pirBytes(input(1) + input(2) + last), "Two inputs are named 'x'");
        addCase("pir: two weights of one name", pirBytes(weight(1, "2") + weight(2, "3") + last),
                "Two different weights");
        addCase("pir: an input named as a weight", pirBytes(input(1) + weight(2, "3") + last), "are both named 'x'");
        addCase("pir: two outputs of one name",
                pirBytes(input(1) + last + "," + pirOp("1.fetch", 1, 2, pirName("y")) + "," +
                         pirOp("1.fetch", 9, 3, pirName("y"))),
                "Two different outputs are named 'y'");
        addCase("pir: a negative size", pirBytes(input(1, "-1, -10") + last), "negative size");
        addCase("pir: sizes that overflow", pirBytes(input(1, "9223372036854775807,2") + last), "no memory could hold");

        addCase("onnx: a dangling name", onnxBytes("g (float[2] x) => (y) { y = Add(x, z) }"), "'z' is used, but");
        addCase("onnx: nodes in a circle", onnxBytes("g (float[2] x) => (y) { y = Add(x, z) z = Relu(y) }"),
                "is used, but");
        addCase("onnx: a name defined twice", onnxBytes("g (float[2] x) => (y) { y = Relu(x) y = Neg(x) }"),
                "'y' is defined more than once");
        addCase("onnx: a function calls itself", onnxBytes(R"(g (float[2] x) => (y) { y = local.f(x) }
                    <domain: "local", opset_import: ["local": 1]> f (a) => (b) { c = local.f(a) b = local.g(c) })"),
                "'f' leads into calls that never end");
        addCase("onnx: a negative size", onnxBytes("g (float[-7] x) => (y) { y = Relu(x) }"), "negative size");
        addCase("onnx: sizes that overflow", onnxBytes("g (float[4294967296,4294967296] x) => (y) { y = Flatten(x) }"),
                "no memory could hold");
        ::onnx::ModelProto model = onnxModel("g (float[2] x) => (y) { y = Add(x, w) }");
        addWeight(*model.mutable_graph(), "w", 2).set_dims(0, -1);
        addCase("onnx: a weight of negative size", model.SerializeAsString(), "'w' is declared with a negative size");
    }

    void opensWithAWarning()
    {
        QFETCH(QByteArray, program);
        QFETCH(QByteArray, words);
        const auto document = std::make_shared<const Document>(must(readModel(program.toStdString(), "odd")));
        VERIFY_CONTAINS(joined(document->warnings()), words.toStdString());

        // Each of these may refuse, but has to return.
        inferShapes(document->program());
        const Scratch scratch;
        std::ignore = document->plan({}).map([&](const Plan& plan) {
            std::ignore = saveCut(*document, plan, scratch / "cut", {});
            const auto inputs = engines::supplyInputs(*document, plan.inputs);
            if (auto executor = engines::Executor::create(*document, plan); executor && inputs) {
                std::ignore = (*executor)->run(*inputs);
            }
        });
    }

    void soundProgramsGetNoWarning_data() { addBothForms(); }
    void soundProgramsGetNoWarning()
    {
        QFETCH(Form, form);
        const TestModel model(form,
                              "input x:float32[?x3] c:bool[1]; weight w; while c { ; x = add(x, Y=w); }; output x x");
        COMPARE_TEXT(joined(model.document()->warnings()), "");
    }
};

QTEST_GUILESS_MAIN(TestNonsense)
#include "test_nonsense.moc"
