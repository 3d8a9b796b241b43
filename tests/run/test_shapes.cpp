#include "core/document/best_shapes.h"
#include "core/engines/inputs.h"
#include "core/engines/recording.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

/// Flattens the two last axes, by a shape that it computes.
std::string flattening(Form form)
{
    return std::string(R"(
        input x:float32[-1x8x-1x5]
        s:int32[4] = shape(Input=x)
        front:int32[2] = slice(Input=s) axes=[0] starts=[0] ends=[2]
        rest:int32[1] = full() shape=[1] value=-1.0 dtype=2
    )") +
           (form == Form::Pir ? "both:list = combine(front, rest); new:int32[3] = concat(both)"
                              : "new:int32[3] = concat(front, rest)") +
           R"(
        flat:float32[-1x-1x-1] = reshape(x, Shape=new)
        y:float32[-1x-1x-1] = relu(flat)
        z:float32[-1x-1x-1] = abs(y)
        output z)";
}

Plan shapedPlan(const TestModel& model, std::string_view flags)
{
    return withBestShapes(*model.document(), must(model.request(flags)), must(model.plan(flags)));
}

} // namespace

class TestShapes : public QObject {
    Q_OBJECT

private slots:
    void newEndsGetWhatComputedShapesTell_data() { addBothForms(); }

    void newEndsGetWhatComputedShapesTell()
    {
        QFETCH(Form, form);
        const TestModel model(form, flattening(form));
        COMPARE_TEXT(briefText(shapedPlan(model, "--target $y").outputs[0].type), "?×8×?");
        COMPARE_TEXT(briefText(shapedPlan(model, "--feed x --shape x=2,8,3,5 --target $y").outputs[0].type), "2×8×15");

        const Scratch scratch;
        must(saveCut(*model.document(), shapedPlan(model, "--feed $flat --target $y"), scratch / "cut", {}));
        const auto saved = must(Document::open(scratch / "cut"));
        COMPARE_TEXT(briefText(saved->program().typeOf(saved->program().inputs[0].value)), "?×8×?");
        COMPARE_TEXT(briefText(saved->program().typeOf(saved->program().outputs[0].value)), "?×8×?");
    }

    void theKeptShareOfWorkNeedsEverySize_data() { addBothForms(); }

    void theKeptShareOfWorkNeedsEverySize()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[-1x3]; weight v:float32[3x4] w:float32[4x9]
            a:float32[-1x4] = matmul(x, Y=v); b:float32[-1x9] = matmul(a, Y=w); output b)");
        const Document& document = *model.document();
        const Plan plan = must(model.plan("--target $a"));
        QVERIFY(!keptWork(document.program(), inferShapes(document.program(), document.flow()), plan));
        const auto work = keptWork(
            document.program(), inferShapes(document.program(), document.flow(), {{model.value("x"), {10, 3}}}), plan);
        QCOMPARE(work->kept, 120);
        QCOMPARE(work->total, 480);
    }

    void noInferredSizeDiffersFromARun_data()
    {
        QTest::addColumn<QString>("name");
        for (const char* name :
             {"blazeface", "humanseg-v2-lite", "lac-seg", "ppocr-v2-cls", "ppocr-v3-det", "rumor-lstm"}) {
            QTest::newRow(name) << name;
        }
    }

    void noInferredSizeDiffersFromARun()
    {
        QFETCH(QString, name);
        SAMPLE_OR_SKIP(folder, name.toStdString());
        const auto document = must(Document::open(folder));
        const Program& program = document->program();
        const Plan plan = must(engines::planForEverything(*document, false));
        const std::vector<Tensor> inputs = must(engines::supplyInputs(*document, plan.inputs));
        const engines::Recording recording = must(engines::record(*document, plan, inputs, {}));
        std::unordered_map<ValueId, Dims> given;
        for (std::size_t i = 0; i < inputs.size(); ++i) {
            given[plan.inputs[i].value] = inputs[i].dims;
        }
        const Shapes open = inferShapes(program, document->flow());
        const Shapes fixed = inferShapes(program, document->flow(), given);
        int computed = 0;
        int exact = 0;
        for (const ValueId value : program.values.ids()) {
            if (const Datum& real = recording.data[value]; real.kind == Datum::Kind::Tensor) {
                for (const Shapes* shapes : {&open, &fixed}) {
                    const auto agrees = [](std::int64_t inferred, std::int64_t size) {
                        return !isKnown(inferred) || inferred == size;
                    };
                    QVERIFY2(std::ranges::equal(shapes->dims[value].value(), real.tensor.dims, agrees),
                             labelOf(program, value).c_str());
                }
                ++computed;
                exact += fixed.dims[value] == real.tensor.dims ? 1 : 0;
            }
        }
        QVERIFY(recording.failures.empty());
        QVERIFY2(exact > computed / 3, fmt::format("{} of {}", exact, computed).c_str());
    }
};

QTEST_GUILESS_MAIN(TestShapes)
#include "test_shapes.moc"
