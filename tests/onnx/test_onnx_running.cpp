#include "core/backends/fit.h"
#include "core/backends/report.h"
#include "core/engines/inputs.h"
#include "core/engines/recording.h"
#include "core/jobs/check/check.h"
#include "core/jobs/compare/by_values.h"
#include "tests/onnx/text_model.h"

#include <QScopeGuard>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* endless = R"(g (float[1] x) => (float[1] y) {
    yes = Constant<value = bool {1}>()
    never = Constant<value = int64 {4000000000000}>()
    y = Loop(never, yes, x) <body = b (int64 i, bool c, float[1] s) => (bool d, float[1] t) {
        d = Identity(c)
        t = Sin(s) }> })";

Result<engines::Recording> recordingOf(const Document& document, const Tensor& input, const Progress& progress = {})
{
    return engines::record(document, must(engines::planForEverything(document, false)), std::vector{input},
                           {.progress = progress});
}

Status madeUp(const Document& document, std::span<const CutEnd> inputs, compare::Inputs& known)
{
    const std::vector<Tensor> tensors = must(engines::supplyInputs(document, inputs));
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        known.emplace(inputs[i].value, tensors[i]);
    }
    return {};
}

/// Names the variable whose op is at fault in a conversion with these nodes.
std::string faultIn(const std::string& nodes)
{
    const TestModel paddle(Form::Legacy, R"(
        input x:float32[200]
        a:float32[200] = sin(x); b:float32[200] = exp(a); c:float32[200] = add(b, Y=x); d:float32[200] = tanh(c)
        output d)");
    const auto onnx = documentOf(onnxModel("g (float[200] x) => (float[200] d) {" + nodes + "}"));
    const ValueId fault = must(compare::compareByValues(*paddle.document(), *onnx, madeUp)).comparison.fault;
    return fault ? labelOf(paddle.document()->program(), fault) : "none";
}

std::string verdictsOn(const Document& document, std::string_view backend)
{
    const auto assessment = backends::assess(document, must(backends::findBackend(backend, "onnx")));
    std::vector<std::string> texts = collect(faultsOf(document.program(), assessment), &backends::Fault::reason);
    if (assessment.refusal) {
        texts.push_back(assessment.refusal->text);
    }
    return joined(texts);
}

} // namespace

class TestOnnxRunning : public QObject {
    Q_OBJECT

private slots:
    void aRunRecordsEveryValueAndTheFirstNan()
    {
        const auto document =
            documentOf(onnxModel("g (float[3] x) => (float[3] y) { a = Neg(x) b = Sqrt(a) y = Exp(b) }"));
        const engines::Recording recording = must(recordingOf(*document, Tensor::of<float>({3}, {-4, -9, 1})));
        QVERIFY(recording.data[valueNamed(*document, "a")].tensor.numbers() == (std::vector<double>{4, 9, -1}));
        QVERIFY(recording.firstNan == valueNamed(*document, "b"));
        QVERIFY(recording.seconds[recording.firstNanOp] > 0);
    }

    void aCancelledRunCostsOnlyThatRun()
    {
        int polls = 0;
        const Tensor one = Tensor::of<float>({1}, {1});
        QVERIFY(!recordingOf(*documentOf(onnxModel(endless)), one, [&polls](auto, auto) { return ++polls < 20; }));
        QVERIFY(recordingOf(*documentOf(onnxModel("g (float[1] x) => (float[1] y) { y = Exp(x) }")), one));
    }

    void withoutTheLibraryARunSaysHowToGetIt()
    {
        qputenv("SHEARS_ONNXRUNTIME", "/nowhere/libonnxruntime.so");
        const auto restore = qScopeGuard([] { qunsetenv("SHEARS_ONNXRUNTIME"); });
        const auto document = documentOf(onnxModel("g (float[1] x) => (float[1] y) { y = Exp(x) }"));
        VERIFY_CONTAINS(errorOf(recordingOf(*document, Tensor::of<float>({1}, {1}))), "scripts/setup");
    }

    void aCheckEntersBothArms()
    {
        const auto document = documentOf(onnxModel(R"(g (float[4] x, bool c) => (float[4] y) {
            y = If(c) <then_branch = t () => (float[4] u) { u = Neg(x) },
                       else_branch = e () => (float[4] v) { v = Exp(x) }> })"));
        const engines::Verdict verdict = must(engines::checkExport(must(exportWhole(*document)))).parts.front();
        QVERIFY(verdict.passed() && verdict.untested.empty());
        VERIFY_CONTAINS(verdict.text(), "ONNX Runtime");
    }

    void theOpAtFaultIsNamed()
    {
        COMPARE_TEXT(faultIn("a = Sin(x) b = Exp(a) c = Add(b, x) d = Tanh(c)"), "none");
        // A converter has merged the sum into the op before it, and kept that op's name.
        COMPARE_TEXT(faultIn("a = Sin(x) t = Exp(a) b = Add(t, x) d = Tanh(b)"), "none");
        COMPARE_TEXT(faultIn("a = Sin(x) b = Softplus(a) c = Add(b, x) d = Tanh(c)"), "b");
        COMPARE_TEXT(faultIn("p = Sin(x) q = Exp(p) r = Sub(q, x) d = Tanh(r)"), "c");
        COMPARE_TEXT(faultIn("p = Sin(x) q = Exp(p) r = Add(q, x) d = Softsign(r)"), "d");
    }

    void anOpThatIsAddedAtTheEndIsAFault()
    {
        COMPARE_TEXT(faultIn("a = Sin(x) b = Exp(a) c = Add(b, x) right = Tanh(c) d = Neg(right)"), "d");
    }

    void outputsThatAreLostOrReorderedAreADifference()
    {
        const TestModel paddle(
            Form::Legacy,
            "input x:float32[20]; a:float32[20] = sin(x); b:float32[20] = exp(a); c:float32[20] = cos(b); output a c");
        const auto found = [&paddle](const std::string& outputs) {
            const auto onnx =
                documentOf(onnxModel("g (float[20] x) => (" + outputs + ") { a = Sin(x) b = Exp(a) c = Cos(b) }"));
            return must(compare::compareByValues(*paddle.document(), *onnx, madeUp)).comparison;
        };
        QVERIFY(found("float[20] a, float[20] c").isSame());
        VERIFY_CONTAINS(found("float[20] c, float[20] a").summary(), "in another order");
        VERIFY_CONTAINS(found("float[20] c").summary(), "lacks the output 'a'");
        const auto cut = found("float[20] b");
        QVERIFY(cut.isSame() && cut.warnings.size() == 1);
    }

    void aMergedOpAfterAFaultAddsNoError()
    {
        const TestModel paddle(Form::Legacy, R"(
            input x:float32[200]
            a:float32[200] = sin(x); b:float32[200] = scale(a) scale=2.0 bias=0.0
            c:float32[200] = scale(b) scale=1.02 bias=0.0; d:float32[200] = exp(c)
            output d)");
        const auto onnx = documentOf(onnxModel(R"(g (float[200] x) => (float[200] d) {
            both = Constant<value = float {2.04}>()
            a = Tanh(x) b = Mul(a, both) d = Exp(b) })"));
        const auto found = must(compare::compareByValues(*paddle.document(), *onnx, madeUp)).comparison;
        QVERIFY(found.fault == paddle.value("a"));
        QCOMPARE(found.worst().size(), 1U);
    }

    void opsGoByDomainOpsetAndElementType()
    {
        const auto with = [](const std::string& type, const std::string& node, int opset = 17) {
            return documentOf(
                onnxModel(fmt::format("g ({0}[1,3,8,8] x) => ({0}[1,3,8,8] y) {{ {1} }}", type, node), opset));
        };
        COMPARE_TEXT(verdictsOn(*with("float", "y = Acos(x)"), "onnxruntime"), "");
        VERIFY_CONTAINS(verdictsOn(*with("double", "t = Neg(x) y = Acos(t)"), "onnxruntime"), "no 'Acos' for float64");
        VERIFY_CONTAINS(verdictsOn(*with("float", "y = local.Relu(x)"), "openvino"), "no 'local.Relu'");
        VERIFY_CONTAINS(verdictsOn(*with("float", "y = Relu(x)", 21), "rknn:rk3588"), "no 'Relu' at opset 21");
        VERIFY_CONTAINS(verdictsOn(*with("float", "y = Erf(x)"), "rknn:rk3568"), "runs 'Erf' on the CPU");
        COMPARE_TEXT(verdictsOn(*with("float", "s = Shape(x) y = Reshape(x, s)"), "rknn:rk3588"), "");
    }

    void aLocalFunctionIsAsGoodAsItsOps()
    {
        const auto document = documentOf(onnxModel(R"(g (float[4] x) => (float[4] y) { y = local.Turn(x) }
            <domain: "local", opset_import: ["" : 17]> Turn (a) => (b) { b = Acos(a) })"));
        COMPARE_TEXT(verdictsOn(*document, "onnxruntime"), "");
        VERIFY_CONTAINS(verdictsOn(*document, "rknn:rk3588"), "does not take the 'Acos' in this function");
    }

    void aPaddleModelIsJudgedAsItWouldBeExported()
    {
        const TestModel model(Form::Legacy,
                              "input x:float32[-1x3]; a:float32[-1x3] = relu(x); y:float32[-1x3] = ceil(a); output y");
        const Document& document = *model.document();
        COMPARE_TEXT(verdictsOn(document, "onnxruntime"), "");
        VERIFY_CONTAINS(verdictsOn(document, "rknn:rk3588"), "has no 'Ceil'");
        VERIFY_CONTAINS(verdictsOn(document, "rknn:rk3588"), "some sizes of 'x' are open");
        const backends::Fit found = must(fit(document, {}, must(backends::findBackend("rknn:rk3588", "legacy"))));
        COMPARE_TEXT(keptTypes(document.program(), must(document.plan(found.request.value()))), "relu");
    }

    void ourOwnExportIsOfferedWherePaddle2OnnxFails()
    {
        const auto isOffered = [](const std::string& type) {
            const TestModel model(Form::Legacy, fmt::format("input x; y = {}(x) alpha=1.0; output y", type));
            const auto tool = must(backends::findBackend("paddle2onnx@1.3.1", "legacy"));
            return backends::assess(*model.document(), tool).hasOwnExport;
        };
        QVERIFY(isOffered("celu"));
        QVERIFY(!isOffered("relu") && !isOffered("odd"));
    }
};

QTEST_GUILESS_MAIN(TestOnnxRunning)
#include "test_onnx_running.moc"
