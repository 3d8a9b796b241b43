// Respelling a model for a back end, and the constants that folding makes. Neither may change a value.

#include "core/backends/report.h"
#include "core/jobs/check/check.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::backends;
using namespace shears::test;

namespace {

constexpr const char* oldLite = "lite:x86@2.12";
constexpr const char* half = "float32[] = fill_constant() shape=[] dtype=5 value=0.5 force_cpu=false";

/// A whole model that has been exported with some edits, checked against the original, saved and opened again.
struct Saved {
    Saved(const TestModel& model, const Edits& edits)
        : edited(must(must(Document::open(model.writeTo(scratch / "in")))->withEdits(edits))),
          prepared(must(exportWhole(*edited))),
          document(must(Document::open(must(saveExport(prepared, {.model = scratch / "out"})))))
    {
    }

    bool agrees() const { return must(engines::checkExport(prepared)).passed(); }
    std::string ops(BlockId block = topBlock) const { return listing(document->program(), block); }

    Scratch scratch;
    std::shared_ptr<const Document> edited;
    Export prepared;
    std::shared_ptr<const Document> document;
};

bool accepts(const char* backend, const Document& document)
{
    return assess(document, must(findBackend(backend, document.savedFormat()))).isAccepted();
}

} // namespace

class TestAdapting : public QObject {
    Q_OBJECT

private slots:
    void whatIsMendedIsAcceptedAndAgrees_data()
    {
        QTest::addColumn<QString>("backend");
        QTest::addColumn<QString>("ops");
        QTest::addColumn<QString>("saved");
        const auto row = [](const char* name, const char* backend, const std::string& ops, const char* saved) {
            QTest::newRow(name) << backend << QString::fromStdString(ops) << saved;
        };
        const std::string constant = fmt::format("c:{}; ", half);
        row("attribute", oldLite, "y = relu6(x)", "y = relu6(x)");
        row("output", oldLite, "y:float32[6] = reshape2(x) shape=[6]", "y, reshape2.XShape = reshape2(x)");
        row("negative axis", "openvino", "y:int64[2] = arg_max(x) axis=-1 dtype=3", "y = arg_max(x)");
        row("long roll", "paddle2onnx", "y = roll(x) axis=[1] shifts=[-7]", "y = roll(x)");
        row("constant", oldLite, constant + "d:float32[] = exp(c); y = elementwise_mul(x, Y=d)",
            "c = fill_constant(); d = exp(c); y = elementwise_mul(x, d)");
        row("stacked", oldLite, constant + "Y=s:float32[3] = stack(c, c, c) axis=0; y = elementwise_mul(x, Y=s)",
            "c = fill_constant(); s = concat(c, c, c); y = elementwise_mul(x, s)");
        row("0-d output", oldLite, constant + "m:float32[] = mean(x); y:float32[] = elementwise_add(m, Y=c)",
            "c = fill_constant(); m.0d = reduce_mean(x); m, reshape2.XShape = reshape2(m.0d); y.1d = "
            "elementwise_add(m, c); "
            "y, squeeze2.XShape = squeeze2(y.1d)");
        row("0-d input", oldLite, "input s:float32[]; y:bool[2x3] = less_than(x, Y=s)",
            "s.1d, reshape2.XShape = reshape2(s); y = less_than(x, s.1d)");
        row("bool weight", oldLite,
            "weight m:bool[2x3]; f = cast(m) in_dtype=0 out_dtype=5; y = elementwise_mul(x, Y=f)",
            "m = cast(m.float32); f = cast(m); y = elementwise_mul(x, f)");
        row("empty weight", oldLite, "weight e:float32[0x3]; y = concat(x, e) axis=0",
            "e = fill_constant(); y = concat(x, e)");
        row("unread weight", oldLite, "weight e:float32[0x3]; y = relu(x)", "y = relu(x)");
    }
    void whatIsMendedIsAcceptedAndAgrees()
    {
        QFETCH(QString, backend);
        QFETCH(QString, ops);
        QFETCH(QString, saved);
        const std::string name = backend.toStdString();
        const TestModel model(Form::Legacy, fmt::format("input x; {}; output y", ops.toStdString()));
        QVERIFY(!accepts(name.c_str(), *model.document()));
        const Saved adapted(model, {.adaptsTo = name});
        COMPARE_TEXT(adapted.ops(), saved.toStdString());
        QVERIFY(accepts(name.c_str(), *adapted.edited));
        QVERIFY(accepts(name.c_str(), *adapted.document));
        QVERIFY(adapted.agrees());
    }

    void bothArmsOfABranchGetTheAxisOrNeither()
    {
        const auto adapted = [](const std::string& otherArm) {
            const TestModel model(Form::Legacy, fmt::format(R"(
                input x go:bool[1]; var a:float32[] b:float32[]
                if go {{
                    c:{}
                    a = assign(c)
                }}
                stop:bool[1] = logical_not(go)
                if stop {{
                    {}
                }}
                mask:int32[1] = cast(go) in_dtype=0 out_dtype=2
                f:float32[] = select_input(b, a, Mask=mask)
                y = elementwise_mul(x, Y=f)
                output y)",
                                                            half, otherArm));
            return Saved(model, {.adaptsTo = oldLite}).ops();
        };
        for (const std::string& arm : {fmt::format("d:{}; b = assign(d)", half), std::string("b = odd(x)")}) {
            VERIFY_CONTAINS(adapted(arm), "mask = cast(go); f = select_input(mask, b, a); y = elementwise_mul(x, f)");
        }
    }

    void whatCannotBeMendedIsNamed()
    {
        const TestModel model(Form::Legacy, "input x; a = relu6(x); y = leaky_relu(a) alpha=2.0; output y");
        const Saved adapted(model, {.adaptsTo = oldLite});
        VERIFY_CONTAINS(joined(adapted.prepared.diagnostics), "rewrites 1 op");
        VERIFY_CONTAINS(joined(adapted.prepared.diagnostics), "A slope above 1 gives wrong values");
        QVERIFY(!accepts(oldLite, *adapted.edited));
    }

    void aModelThatNeedsNothingKeepsItsBytes()
    {
        const TestModel model(Form::Legacy, "input x; y = relu(x); output y");
        const Saved adapted(model, {.adaptsTo = oldLite});
        QVERIFY(bytesOf(adapted.scratch / "out/model.pdmodel") == model.programBytes());
    }

    void aToolMustBeKnownAndReadTheFormat()
    {
        const TestModel model(Form::Pir, "input x; y = relu6(x); output y");
        const auto errorWith = [&model](const Edits& edits) {
            return errorOf(exportWhole(*must(model.document()->withEdits(edits))));
        };
        VERIFY_CONTAINS(errorWith({.adaptsTo = "tensorrt"}), "cannot adapt a model to 'tensorrt'");
        VERIFY_CONTAINS(errorWith({.adaptsTo = oldLite}), "does not read");
        QVERIFY(accepts(oldLite, *Saved(model, {.format = "legacy", .adaptsTo = oldLite}).document));
    }

    void foldingMakesNoConstantWithoutAxes()
    {
        const TestModel model(Form::Legacy, R"(
            input x; s:int32[2] = shape(Input=x)
            n:int32[] = slice(Input=s) axes=[0] starts=[1] ends=[2] decrease_axis=[0]
            f:float32[] = cast(n) in_dtype=2 out_dtype=5
            y = elementwise_mul(x, Y=f) axis=-1
            output y)");
        const Saved folded(model, {.foldsShapes = true});
        COMPARE_TEXT(folded.ops(), "f = fill_constant(); y = elementwise_mul(x, f)");
        QVERIFY(accepts(oldLite, *folded.document));
        QVERIFY(accepts(oldLite, *folded.edited));
        QVERIFY(folded.agrees());
    }
};

QTEST_GUILESS_MAIN(TestAdapting)
#include "test_adapting.moc"
