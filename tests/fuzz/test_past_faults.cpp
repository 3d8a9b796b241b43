// One small program for each kind of fault that a fuzzer has found in models. Some show only under the sanitizers.

#include "core/analysis/shapes/shapes.h"
#include "core/backends/assessment.h"
#include "core/engines/inputs.h"
#include "core/engines/native/executor.h"
#include "tests/fuzz/programs.h"

using namespace shears;
using namespace shears::test;

namespace {

std::shared_ptr<const Document> opened(const std::string& program)
{
    return std::make_shared<const Document>(must(readModel(program, "odd")));
}

} // namespace

class TestPastFaults : public QObject {
    Q_OBJECT

private slots:
    void aValueWithoutATypeOpens()
    {
        const auto document = opened(pirBytes(R"({"O":[{"%":1}]})"));
        QCOMPARE(document->program().typeOf(ValueId(0)), Type());
    }

    void anIdLeavesRoomForNewOnes()
    {
        VERIFY_CONTAINS(errorOf(readModel(pirBytes(pirOp("1.a", 0, INT64_MAX)), "odd")), "is out of range");
    }

    void anOutputThatNoOpWritesHasNoLegacyForm()
    {
        const auto document = opened(pirBytes(pirOp("1.fetch", 7, 1, pirName("y"))));
        const auto converted = must(document->withEdits({.format = "legacy"}));
        VERIFY_CONTAINS(errorOf(exportWhole(*converted)), "an end of the cut has no legacy form");
        QVERIFY(!backends::assess(*document, must(backends::findBackend("lite:arm", "pir"))).isAccepted());
    }

    void anOpMayReadTheResultOfAFetch()
    {
        const auto document = opened(pirBytes(fmt::format("{},{},{},{}", pirOp("1.data", 0, 1, pirName("x")),
                                                          pirOp("1.fetch", 1, 2, pirName("y")), pirOp("1.relu", 2, 3),
                                                          pirOp("1.fetch", 3, 4, pirName("z")))));
        const auto cut = reopenedCut(*document, must(document->plan({})));
        COMPARE_TEXT(listing(cut->program()), "z = relu(x)");
        COMPARE_TEXT(joined(cut->warnings()), "");
    }

    void anOpThatDependsOnMoreIsNoEnd_data()
    {
        const std::string x = pirOp("1.data", 0, 1, pirName("x")) + ',';
        const std::string fetch = ',' + pirOp("1.fetch", 2, 3, pirName("z"));
        const std::string block = pirBlock(pirOp("1.relu", 1, 4));
        const std::string legacy = legacyVariable("x") + R"(
            ops { type: "feed" outputs { parameter: "Out" arguments: "x" }
                  attrs { name: "sub_block" type: BLOCK block_idx: 1 } }
            ops { type: "fetch" inputs { parameter: "X" arguments: "x" } } } blocks { idx: 1 parent_idx: 0 })";
        QTest::addColumn<std::string>("program");
        QTest::addColumn<int>("ends");
        QTest::newRow("an input with an operand") << pirBytes(x + pirOp("1.data", 1, 2, pirName("y")) + fetch) << 2;
        QTest::newRow("an input with a block") << pirBytes(x + pirOp("1.data", 0, 2, block) + fetch) << 2;
        QTest::newRow("an output with a block") << pirBytes(x + pirOp("1.fetch", 1, 2, block) + fetch) << 2;
        QTest::newRow("a legacy input with a block") << legacyBytes(legacy) << 1;
    }
    void anOpThatDependsOnMoreIsNoEnd()
    {
        QFETCH(std::string, program);
        QFETCH(int, ends);
        const auto document = opened(program);
        QCOMPARE(document->program().inputs.size() + document->program().outputs.size(), ends);
        const Plan plan = must(document->plan({}));
        QVERIFY(must(prepareExport(*document, plan)).parts.front().program->ops.size() >= 2);
    }

    void aHugeInputSizeCanBeFreed()
    {
        const auto document = opened(onnxBytes("g (float[4611686018427387904] x) => (y) { y = Relu(x) }"));
        const auto edited = must(document->withEdits({.shapes = {{valueNamed(*document, "x"), Shape(1)}}}));
        COMPARE_TEXT(errorOf(edited->checkShapes(nullptr)), "(no error)");
    }

    void aConflictSpellsOpenSizesInPrint()
    {
        auto model = onnxModel("g (float[?, n, 4] x, float[4] y) => (z) { z = LessOrEqual(x, y) }");
        auto& shape = *model.mutable_graph()->mutable_input(0)->mutable_type()->mutable_tensor_type()->mutable_shape();
        shape.mutable_dim(1)->set_dim_param("\x1b[J");
        const auto document = opened(model.SerializeAsString());
        const auto edited = must(document->withEdits({.shapes = {{valueNamed(*document, "y"), Shape{{5}}}}}));
        VERIFY_CONTAINS(errorOf(edited->checkShapes(nullptr)), "the shapes ?×\\x1b[J×4 and 5 cannot be broadcast");
    }

    void hugeSizesAreUnknownToTheShapeRules_data() { addBothForms(); }
    void hugeSizesAreUnknownToTheShapeRules()
    {
        QFETCH(Form, form);
        const TestModel model(form,
                              "input x:float32[9223372036854775807]; y:float32[?] = pad(x) paddings=[1|1]; output y");
        const Shapes shapes = inferShapes(model.document()->program());
        QCOMPARE(shapes.facts[model.value("y")].dims(), Dims{unknownSize});
    }
};

QTEST_GUILESS_MAIN(TestPastFaults)
#include "test_past_faults.moc"
