#include "core/analysis/matching/anchors.h"
#include "core/document/draft.h"
#include "core/jobs/compare/comparison.h"
#include "tests/compare/stacks.h"
#include "tests/onnx/text_model.h"

using namespace shears;
using namespace shears::test;

namespace {

using Flag = RequestText::Flag;

Result<Export> exportOf(const ::onnx::ModelProto& model, const RequestText& text)
{
    Diagnostics warnings;
    const Draft draft = must(resolveDraft(*documentOf(model), text, warnings));
    return prepareExport(draft, {.cuts = draft.request.cuts()});
}

::onnx::GraphProto savedGraph(const ::onnx::ModelProto& model, const RequestText& text)
{
    const Scratch scratch;
    return modelIn(must(saveExport(exportOf(model, text), {scratch / "cut.onnx"}))).graph();
}

std::string typesIn(const ::onnx::GraphProto& graph)
{
    return joined(collect(graph.node(), [](const ::onnx::NodeProto& node) { return node.op_type(); }));
}

RequestText withShape(const char* shape, bool foldsShapes)
{
    return {.flags = {{Flag::Shape, shape}}, .foldsShapes = foldsShapes};
}

std::string differences(const ::onnx::ModelProto& a, const ::onnx::ModelProto& b)
{
    const compare::Comparison comparison = must(compare::compareModels(*documentOf(a), *documentOf(b)));
    return joined(collect(comparison.changed, &compare::Change::what), "; ");
}

constexpr const char* nestedBranches = R"(g (float[N] x) => (float[N] y) <int64[1] four = {4}, int64[1] two = {2}> {
    n = Shape(x) c = Less(n, four)
    y = If(c) <then_branch = t () => (float[N] u) {
            d = Less(n, two)
            u = If(d) <then_branch = tt () => (float[N] p) { p = Tanh(x) }, else_branch = te () => (float[N] q) { q = Abs(x) }>
        }, else_branch = e () => (float[N] v) { v = Relu(x) }> })";

constexpr const char* callsFunction = R"(g (float[2] x) => (float[2] y) { y = local.f(x) }
    <domain: "local", opset_import: ["" : 17]> f (a) => (b) { t = LeakyRelu<alpha = 0.5>(a) b = Sub(t, a) })";

} // namespace

class TestOnnxEdits : public QObject {
    Q_OBJECT

private slots:
    void aRecordThatTheInputsDoNotBearOutIsCorrected()
    {
        const auto model = onnxModel("g (float[N,4] x) => (int64[2] y) <float[1,4] a> { a = Relu(x) y = Shape(a) }");
        const auto graph = savedGraph(model, {.foldsShapes = true});
        COMPARE_TEXT(typesIn(graph), "Relu Shape");
        QVERIFY(!graph.value_info(0).type().tensor_type().shape().dim(0).has_dim_value());
    }

    void sizesAreFollowedThroughFloatsAndWeights()
    {
        const auto model = onnxModel(R"(g (float[N] x) => (float[M] y) <float[1] half = {1.5}, int64[1] less = {-2}> {
            n = Shape(x) f = Cast<to = 1>(n) g = Mul(f, half) h = Floor(g) m = Cast<to = 7>(h) q = Div(m, less) k = Neg(q)
            y = ConstantOfShape(k) })");
        const auto graph = savedGraph(model, withShape("x=5", true));
        COMPARE_TEXT(typesIn(graph), "Constant");
        QCOMPARE(graph.output(0).type().tensor_type().shape().dim(0).dim_value(), 3);
    }

    void aScanThatLosesAResultKeepsTheAxesOfTheOthers()
    {
        const auto model = onnxModel(R"(g (float[4,3] x) => (float[3,4] a, float[4,3] y) <float[4,3] b> {
            f = Abs(x)
            a, b = Scan<num_scan_inputs = 1, scan_output_axes = [1, 0], body = s (float[3] e) => (float[3] p, float[3] q) { p = Neg(e) q = Exp(e) }>(f)
            y = Relu(b) })");
        const auto graph = cutOf(model, "--feed f --shape f=5,3 --target y").graph();
        QCOMPARE(graph.value_info(0).type().tensor_type().shape().dim(0).dim_value(), 5);
    }

    void decidedBranchesAreReplacedByTheirArms()
    {
        const auto model = onnxModel(nestedBranches);
        COMPARE_TEXT(outlineOf(savedGraph(model, withShape("x=3", true))), "x -> y | y = Abs(x)");
        COMPARE_TEXT(outlineOf(savedGraph(model, withShape("x=9", true))), "x -> y | y = Relu(x)");
    }

    void nestedDecidedBranchesGoEvenWithoutFolding()
    {
        const auto model = onnxModel(nestedBranches);
        COMPARE_TEXT(typesIn(savedGraph(model, withShape("x=1", false))), "Tanh");
        VERIFY_CONTAINS(joined(must(exportOf(model, withShape("x=1", false))).diagnostics),
                        "only the arms that the new shapes take");
        COMPARE_TEXT(typesIn(savedGraph(model, {.flags = {{Flag::Rename, "y=z"}}})), "Shape Less If");
    }

    void aDecidedBranchInsideAnOpenOneGoes()
    {
        const auto model = onnxModel(R"(g (float[N] x, bool c) => (float[N] y) <int64[1] two = {2}> {
            y = If(c) <then_branch = t () => (float[N] u) {
                    n = Shape(x) d = Less(n, two)
                    u = If(d) <then_branch = tt () => (float[N] p) { p = Tanh(x) },
                               else_branch = te () => (float[N] q) { q = Abs(x) }>
                }, else_branch = e () => (float[N] v) { v = Relu(x) }> })");
        const auto graph = savedGraph(model, withShape("x=1", false));
        COMPARE_TEXT(typesIn(graph.node(0).attribute(0).g()), "Tanh");
    }

    void aSymbolDoesNotOutliveTheSizesThatAreNowFed()
    {
        const auto model =
            onnxModel(R"(g (float[N,3] x) => (float[N,3] y) <float[1] one = {1}, int64[2] s, float[N,3] e> {
            s = Shape(x) e = Expand(one, s) y = Add(x, e) })");
        const auto graph = savedGraph(model, {.flags = {{Flag::Feed, "s"}}});
        const auto expanded = std::ranges::find(graph.value_info(), "e", &::onnx::ValueInfoProto::name);
        QVERIFY(expanded != graph.value_info().end());
        QVERIFY(expanded->type().tensor_type().shape().dim(0).dim_param() != "N");
        QVERIFY(graph.output(0).type().tensor_type().shape().dim(0).dim_param() != "N");
    }

    void anArmThatFailsOnTheNewShapesIsDropped()
    {
        const std::string text =
            R"(g (float[N] x, bool c) => (float[N] y) <float[2] two = {1, 2}, float[3] three = {1, 2, 3}> {
            y = If(c) <then_branch = t () => (float[N] u) { u = Add(x, two) }, else_branch = e () => (float[N] v) { v = Mul(x, three) }> })";
        const auto model = onnxModel(text);
        COMPARE_TEXT(outlineOf(savedGraph(model, withShape("x=3", false))), "x -> y | y = Mul(x, three)");
        VERIFY_CONTAINS(joined(must(exportOf(model, withShape("x=2", true))).diagnostics),
                        "If (0:0) now always runs block 1");
        COMPARE_TEXT(typesIn(savedGraph(model, withShape("x=1", true))), "If");
        VERIFY_CONTAINS(errorOf(exportOf(model, withShape("x=5", true))), "the new shapes conflict at");
    }

    void aConstantThatHoldsTheOldBatchIsNamed_data()
    {
        QTest::addColumn<QString>("graph");
        QTest::newRow("Reshape") << "<int64[2] s = {1, -1}> { y = Reshape(x, s) }";
        QTest::newRow("Resize") << "<int64[3] s = {1, 2, 8}> { y = Resize(x, , , s) }";
        QTest::newRow("Slice") << "<int64[1] z = {0}, int64[1] s = {1}> { y = Slice(x, z, s, z) }";
        QTest::newRow("Resize under a skip") << "<int64[3] s = {1, 2, 4}> { r = Resize(x, , , s) y = Add(x, r) }";
    }
    void aConstantThatHoldsTheOldBatchIsNamed()
    {
        QFETCH(QString, graph);
        const auto model = onnxModel("g (float[1,2,4] x) => (y) " + graph.toStdString());
        VERIFY_CONTAINS(errorOf(exportOf(model, withShape("x=3,2,4", false))), "the constant 's' holds the old batch");
    }

    void whatRuntimesRefuseIsAConflict_data()
    {
        QTest::addColumn<QString>("graph");
        QTest::addColumn<QString>("shape");
        QTest::addColumn<QString>("cause");
        const auto row = [](const char* name, const char* graph, const char* shape, const char* cause) {
            QTest::newRow(name) << graph << shape << cause;
        };
        row("Split", "<int64[2] s = {2, 2}> { y, z = Split<axis = 2>(x, s) }", "x=1,2,8", "sizes 4 and 8");
        row("norm", "<float[4] s = {1, 1, 1, 1}> { y = LayerNormalization(x, s) }", "x=1,2,8", "sizes 4 and 8");
        row("PRelu", "<float[2,1] s = {1, 1}> { y = PRelu(x, s) }", "x=1,3,4", "sizes 2 and 3");
        row("Einsum", R"(<float[4] s = {1, 1, 1, 1}> { y = Einsum<equation = "...c,c->...">(x, s) })", "x=1,2,8",
            "sizes 8 and 4");
        row("Gather", "<int64 i = {3}> { y = Gather<axis = 2>(x, i) }", "x=1,2,3", "the index 3 is outside");
        row("pooling", "{ y = MaxPool<kernel_shape = [2], strides = [2], pads = [1, 1], ceil_mode = 1>(x) }", "x=1,2,5",
            "disagree");
        row("state",
            "<float[1,1,4] w = {1, 1, 1, 1}, float[1,1,1] r = {1}, float[1,2,1] h = {0, 0}> { y = RNN<hidden_size = "
            "1>(x, w, r, , , h) }",
            "x=1,3,4", "sizes 2 and 3");
        row("Scan",
            "<float[1,4] z = {0, 0, 0, 0}> { y = Scan<num_scan_inputs = 1, scan_input_axes = [1], body = b (h, e) => "
            "(q) { q = Add(h, e) }>(z, x) }",
            "x=3,2,4", "its state would change");
        row("Squeeze", "{ y = Squeeze(x) }", "x=3,2,4", "baked in");
        row("heads",
            "<int64[2] s = {-1, 2}, int64[3] t = {1, -1, 4}> { a = Reshape(x, s) b = Softmax(a) y = Reshape(b, t) }",
            "x=3,2,4", "the constant 't' holds");
        row("GatherElements", "<int64[1,1,1] i = {1}> { y = GatherElements<axis = 2>(x, i) }", "x=3,2,4", "baked in");
        row("function",
            R"({ y = local.f(x) } <domain: "local", opset_import: ["" : 17]> f (p) => (q) { s = Constant<value = int64[2] {1, -1}>() q = Reshape(p, s) })",
            "x=3,2,4", "baked in");
    }
    void whatRuntimesRefuseIsAConflict()
    {
        QFETCH(QString, graph);
        QFETCH(QString, shape);
        QFETCH(QString, cause);
        const auto model = onnxModel("g (float[1,2,4] x) => (y) " + graph.toStdString());
        VERIFY_CONTAINS(errorOf(exportOf(model, withShape(qPrintable(shape), false))), cause.toStdString());
        QVERIFY(exportOf(model, withShape("x=1,2,4", true)));
    }

    void armsGoByTheirNamesAndNotByTheirOrder()
    {
        const auto branch = [](const char* first, const char* one, const char* second, const char* other) {
            return onnxModel(fmt::format("g (float[2] x, bool c) => (float[2] y) {{ y = If(c) <{}_branch = a () => (u) "
                                         "{{ u = {}(x) }}, {}_branch = b () => (v) {{ v = {}(x) }}> }}",
                                         first, one, second, other));
        };
        const auto original = documentOf(branch("then", "Relu", "else", "Neg"));
        const auto swapped = documentOf(branch("else", "Relu", "then", "Neg"));
        QVERIFY(must(compare::compareModels(*original, *documentOf(branch("else", "Neg", "then", "Relu")))).isSame());
        QVERIFY(!must(compare::compareModels(*original, *swapped)).isSame());
        const Anchor anchor = Anchors(original->program()).of(must(original->names().findOp("Relu")));
        QVERIFY(Anchors(original->program()).findOp(anchor) && !Anchors(swapped->program()).findOp(anchor));
    }

    void forInferenceRefusesAFunctionThatTrains()
    {
        const std::string text = R"(g (float[2] x) => (float[2] y) { y = local.f(x) }
            <domain: "local", opset_import: ["" : 17]> f (p) => (q) {
                r = Constant<value = float {0.5}>() t = Constant<value = bool {1}>() q = Dropout(p, r, t) })";
        const Scratch scratch;
        VERIFY_CONTAINS(errorOf(saveCut(*documentOf(onnxModel(text)), "--for-inference", scratch / "a")),
                        "f (0:0) calls a function that may be in training mode");
        QVERIFY(saveCut(*documentOf(onnxModel(with(text, "(p, r, t)", "(p, r)"))), "--for-inference", scratch / "b"));
    }

    void forInferenceLeavesTrainingMode()
    {
        const auto model =
            onnxModel(R"(g (float[2,2] x, float[2] s, float[2] b, float[2] m, float[2] v) => (float[2,2] y)
            <float r = {0.5}, bool t = {1}> {
            n, mean, variance = BatchNormalization<training_mode = 1>(x, s, b, m, v)
            y = Dropout(n, r, t) })");
        const auto graph = cutOf(model, "--for-inference").graph();
        VERIFY_CONTAINS(outlineOf(graph), "| n = BatchNormalization(x, s, b, m, v) | y = Dropout(n, r)");
        QCOMPARE(graph.node(0).attribute(0).i(), 0);
    }

    void theBodiesOfFunctionsAreCompared()
    {
        const auto model = onnxModel(callsFunction);
        COMPARE_TEXT(
            differences(model, onnxModel(with(with(callsFunction, "t = Leaky", "u = Leaky"), "Sub(t", "Sub(u"))), "");
        for (const auto& [part, other] : {std::pair("0.5", "0.25"), {"Sub(t, a)", "Sub(a, t)"}, {"Sub", "Add"}}) {
            COMPARE_TEXT(differences(model, onnxModel(with(callsFunction, part, other))),
                         "function 'local.f': other contents");
        }
    }

    void anOverloadIsCompared()
    {
        constexpr int overloadField = 8;
        auto other = onnxModel(callsFunction);
        ::onnx::NodeProto& node = *other.mutable_graph()->mutable_node(0);
        QVERIFY(node.ParseFromString(node.SerializeAsString() + static_cast<char>(overloadField << 3 | 2) + "\2v2"));
        COMPARE_TEXT(differences(onnxModel(callsFunction), other), "overload: not set → 'v2'");
    }

    void metadataIsCompared()
    {
        const auto modelWith = [](const char* value) {
            auto model = onnxModel("g (float[2] x) => (float[2] y) { y = Relu(x) }");
            ::onnx::StringStringEntryProto& entry = *model.add_metadata_props();
            entry.set_key("character");
            entry.set_value(value);
            return model;
        };
        COMPARE_TEXT(differences(modelWith("abc"), modelWith("abc")), "");
        COMPARE_TEXT(differences(modelWith("abc"), modelWith("abd")), "metadata 'character': 'abc' → 'abd'");
    }

    void outputsThatHaveSwappedNamesDiffer()
    {
        const auto model = onnxModel("g (float[2] x) => (float[2] a, float[2] b) { a = Relu(x) b = Tanh(x) }");
        VERIFY_CONTAINS(
            differences(model, onnxModel("g (float[2] x) => (float[2] b, float[2] a) { b = Relu(x) a = Tanh(x) }")),
            "output 'a': now called 'b', as another was");
        COMPARE_TEXT(
            differences(model, onnxModel("g (float[2] x) => (float[2] p, float[2] q) { p = Relu(x) q = Tanh(x) }")),
            "");
    }

    void tensorsThatAreNoNumbersOrLieInAttributesAreCompared()
    {
        const std::string words =
            R"(g (int64[1] i) => (string[1] y) <string[2] w = {"no", "yes"}> { y = Gather(w, i) })";
        COMPARE_TEXT(differences(onnxModel(words), onnxModel(words)), "");
        COMPARE_TEXT(differences(onnxModel(words), onnxModel(with(words, "yes", "yet"))), "weight 'w': other contents");
        const auto withTable = [](float first) {
            auto model = onnxModel("g (float[2] x) => (float[2] y) { y = local.Lookup(x) }");
            ::onnx::GraphProto spare;
            ::onnx::AttributeProto& table = *model.mutable_graph()->mutable_node(0)->add_attribute();
            table.set_name("table");
            table.set_type(::onnx::AttributeProto::TENSOR);
            *table.mutable_t() = addWeight(spare, "", 5000, first);
            return model;
        };
        COMPARE_TEXT(differences(withTable(0), withTable(0)), "");
        COMPARE_TEXT(differences(withTable(0), withTable(1)), "table: other contents");
    }
};

QTEST_GUILESS_MAIN(TestOnnxEdits)
#include "test_onnx_edits.moc"
