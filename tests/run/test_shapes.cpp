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

/// Only the file says what `odd` gives.
constexpr const char* partlyRecorded = R"(
    input x:float32[2x8]
    a:float32[-1x-1] = relu(x); s:int32[2] = shape(Input=a)
    b:float32[1x16] = odd(x); c:float32[-1x-1] = relu(b); t:int32[2] = shape(Input=c)
    output s t)";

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

    void derivedFactsAreToldFromRecordedOnes_data() { addBothForms(); }

    void derivedFactsAreToldFromRecordedOnes()
    {
        QFETCH(Form, form);
        const TestModel model(form, partlyRecorded);
        const Shapes all = inferShapes(model.document()->program());
        QVERIFY(all.facts[model.value("s")].numbers() == (std::vector<double>{2, 8}));
        QVERIFY(all.facts[model.value("t")].numbers() == (std::vector<double>{1, 16}));
        QVERIFY(all.facts[model.value("a")].isDerived && all.facts[model.value("s")].isDerived);
        QVERIFY(!all.facts[model.value("b")].isDerived && !all.facts[model.value("t")].isDerived);

        const Shapes derived = inferShapes(model.document()->program(), {.derivedOnly = true});
        QVERIFY(derived.facts[model.value("s")].numbers() == (std::vector<double>{2, 8}));
        QVERIFY(!derived.facts[model.value("c")].dims() && !derived.facts[model.value("t")].numbers());
    }

    void nothingIsKnownThroughAGivenValue_data() { addBothForms(); }

    void nothingIsKnownThroughAGivenValue()
    {
        QFETCH(Form, form);
        const TestModel model(form, flattening(form));
        const auto flatShape = [&model](ShapeQuery query) {
            query.derivedOnly = true;
            return shapeText(inferShapes(model.document()->program(), query).facts[model.value("flat")].type.shape);
        };
        COMPARE_TEXT(flatShape({}), "?×8×?");
        COMPARE_TEXT(flatShape({.given = {{model.value("front"), Shape{{2}}}}}), "?×?×?");
    }

    void aSizeThatIsPassedOnKeepsItsSymbol_data() { addBothForms(); }

    void aSizeThatIsPassedOnKeepsItsSymbol()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[-1x-1] other:float32[-1x-1] row:float32[1x-1]
            a:float32[-1x-1] = relu(x); b:float32[-1x-1] = maximum(a, Y=x)
            c:float32[-1x-1] = maximum(a, Y=other); d:float32[-1x-1] = maximum(a, Y=row)
            s:int32[2] = shape(Input=b)
            output c d s)");
        const Shapes shapes = inferShapes(model.document()->program());
        const auto size = [&](const char* name, std::size_t axis) {
            return shapes.facts[model.value(name)].type.shape.value().at(axis);
        };
        QVERIFY(size("x", 0) != size("x", 1));
        QVERIFY(size("b", 0) == size("x", 0) && size("b", 1) == size("x", 1));
        // Either operand may be the one that is broadcast.
        QVERIFY(size("c", 0) != size("x", 0) && size("c", 0) != size("other", 0));
        QVERIFY(size("d", 0) == size("x", 0) && size("d", 1) != size("x", 1));
        QVERIFY(shapes.facts[model.value("s")].elements.value().at(1).dimension() == size("x", 1));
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
        const Shapes open = inferShapes(program);
        const Shapes fixed = inferShapes(program, document->flow(), given);
        int computed = 0;
        int exact = 0;
        for (const ValueId value : program.values.ids()) {
            if (const Datum& real = recording.data[value]; real.kind == Datum::Kind::Tensor) {
                for (const Shapes* shapes : {&open, &fixed}) {
                    const auto agrees = [](std::int64_t inferred, std::int64_t size) {
                        return !isKnown(inferred) || inferred == size;
                    };
                    QVERIFY2(std::ranges::equal(shapes->facts[value].dims().value(), real.tensor.dims, agrees),
                             labelOf(program, value).c_str());
                }
                ++computed;
                exact += fixed.facts[value].dims() == real.tensor.dims ? 1 : 0;
            }
        }
        QVERIFY(recording.failures.empty());
        QVERIFY2(exact > computed / 3, fmt::format("{} of {}", exact, computed).c_str());
    }
};

QTEST_GUILESS_MAIN(TestShapes)
#include "test_shapes.moc"
