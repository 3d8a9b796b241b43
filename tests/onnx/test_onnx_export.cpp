#include "core/convert/converter.h"
#include "core/document/draft.h"
#include "core/jobs/check/check.h"
#include "tests/onnx/text_model.h"

#include <onnx/checker.h>

using namespace shears;
using namespace shears::test;

namespace {

Export exportOf(const Document& document, int opset = 0)
{
    return must(exportWhole(*must(document.withEdits({.format = "onnx", .opset = opset}))));
}

::onnx::ModelProto saved(const Export& prepared)
{
    const Scratch scratch;
    ::onnx::ModelProto model = modelIn(must(saveExport(prepared, {scratch / "模型.onnx"})));
    ::onnx::checker::check_model(model);
    return model;
}

std::string typesOf(const ::onnx::ModelProto& model)
{
    return joined(collect(model.graph().node(), [](const auto& node) { return node.op_type(); }));
}

bool isProved(const Export& prepared)
{
    return must(engines::checkExport(prepared)).parts.front().passed();
}

} // namespace

class TestOnnxExport : public QObject {
    Q_OBJECT

private slots:
    void namesOrderAndOpenSizesAreKept_data() { addBothForms(); }
    void namesOrderAndOpenSizesAreKept()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input y:float32[-1x3] x:float32[-1x3]
            weight w:float32[3]
            a:float32[-1x3] = multiply(x, Y=w); b:float32[-1x3] = subtract(a, Y=y); c:float32[-1x3] = tanh(b)
            output c a)");
        const Export prepared = exportOf(*model.document());
        const auto graph = saved(prepared).graph();
        const auto names = [](const auto& ends) {
            return joined(collect(ends, [](const auto& end) { return end.name(); }));
        };
        const auto own = [](const auto& ends) {
            return joined(collect(ends, [](const Endpoint& end) { return std::string(end.name); }));
        };
        COMPARE_TEXT(names(graph.input()), "y x");
        COMPARE_TEXT(names(graph.output()), own(model.document()->program().outputs));
        COMPARE_TEXT(names(graph.initializer()), "w");
        QVERIFY(!graph.input(0).type().tensor_type().shape().dim(0).dim_param().empty());
        QVERIFY(isProved(prepared));
    }

    void aClassifiersOutputSharesTheNameOfItsBatch()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[-1x4x1x1]
            weight w:float32[4x2]
            flat:float32[-1x4] = reshape2(x) shape=[-1|4]
            y:float32[-1x2] = matmul_v2(flat, Y=w)
            halves:float32[-1x2] = reshape2(x) shape=[-1|2]
            output y halves)");
        const auto graph = saved(exportOf(*model.document())).graph();
        const auto first = [](const auto& end) { return end.type().tensor_type().shape().dim(0).dim_param(); };
        COMPARE_TEXT(first(graph.input(0)), "batch");
        COMPARE_TEXT(first(graph.output(0)), "batch");
        COMPARE_TEXT(first(graph.output(1)), "halves_0");
    }

    void fixedShapesLeaveNoArithmeticOnSizes()
    {
        const TestModel model(Form::Pir, R"(
            input x
            s:int64[2] = shape64(x)
            from:int64[1] = full_int_array() value=[1]
            to:int64[1] = full_int_array() value=[2]
            n:int64[] = slice(s, from, to) axes=[0] decrease_axis=[0]
            rest:int64[] = full() shape=[] value=-1.0 dtype="int64"
            l:list = combine(n, rest)
            dims:int64[2] = stack(l) axis=0
            same = assign(x)
            y:float32[3x2] = reshape(same, dims)
            output y)");
        const Export prepared = exportOf(*model.document());
        COMPARE_TEXT(typesOf(saved(prepared)), "Reshape");
        QVERIFY(isProved(prepared));
    }

    void loopsAndBranchesAreProvedAtEveryOpset_data() { addBothForms(); }
    void loopsAndBranchesAreProvedAtEveryOpset()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x
            weight w
            n:int64[1] = full() shape=[1] value=3.0 dtype="int64"
            i:int64[1] = full() shape=[1] value=0.0 dtype="int64"
            a = add(x, Y=w); b = square(x)
            c:bool[1] = less_than(i, Y=n)
            while c {
                t = assign(a); a = assign(b); b = subtract(t, Y=x)
                i = increment(i)
                c = less_than(i, Y=n)
                if c {
                    a = relu(a)
                }
            }
            output b a)");
        for (const int opset : {0, firstOpset, lastOpset}) {
            const Export prepared = exportOf(*model.document(), opset);
            QVERIFY(prepared.obstacles.empty() && isProved(prepared));
        }
        QCOMPARE(saved(exportOf(*model.document())).opset_import(0).version(), usualOpset);
    }

    void anOpWithoutAFormIsAnObstacleAndNothingIsSaved()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, "input x; a = relu(x); y = odd(a); z = exp(y); output z");
        const Export prepared = exportOf(*model.document());
        QCOMPARE(prepared.obstacles.size(), 1U);
        QVERIFY(prepared.obstacles.front().op == model.op("odd"));
        VERIFY_CONTAINS(errorOf(saveExport(prepared, {scratch / "m.onnx"})), "odd");
        QVERIFY(std::filesystem::is_empty(scratch.path()));
    }

    void labelsGoIntoTheMetadata()
    {
        const Scratch scratch;
        const Path program = TestModel(Form::Legacy, "input x; y = relu(x); output y").writeTo(scratch.path());
        writeFile(scratch / "infer_cfg.yml", "label_list:\n- person\n- 自行车\n");
        const auto model = saved(exportOf(*must(Document::open(program))));
        QCOMPARE(model.metadata_props_size(), 1);
        COMPARE_TEXT(model.metadata_props(0).key() + "=" + model.metadata_props(0).value(), "labels=person\n自行车");
    }
};

QTEST_GUILESS_MAIN(TestOnnxExport)
#include "test_onnx_export.moc"
