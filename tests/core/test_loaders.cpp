#include "tests/support/checks.h"

// A saved program must suit paddle.jit.load and the passes of the predictor. The conformance tests run those.

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* exported = R"(
    input a b
    p = add(a, Y=b); q = tanh(p)
    save_infer_model/scale_0 = scale(p) scale=1.0
    save_infer_model/scale_1 = scale(q) scale=1.0
    output save_infer_model/scale_0 save_infer_model/scale_1)";

Result<Path> saveAfter(const TestModel& model, std::string_view flags, const Path& folder)
{
    return saveExport(prepareExport({model.document(), must(model.request(flags))}, {}), {folder});
}

std::shared_ptr<const Document> savedCut(std::string_view sketch, std::string_view flags)
{
    const Scratch scratch;
    return must(Document::open(must(saveAfter(TestModel(Form::Legacy, sketch), flags, scratch / "cut"))));
}

std::string savedOps(std::string_view sketch, std::string_view flags)
{
    return listing(savedCut(sketch, flags)->program());
}

/// Lists the inputs and outputs in the order that paddle.jit.load takes them in.
std::string endsAsLoaded(const Program& program)
{
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    for (const OpId id : program.blocks[topBlock].ops) {
        const Op& op = program.ops[id];
        const bool isFetch = op.kind == OpKind::Fetch;
        const std::string name(program.variableOf(isFetch ? op.inputs.front().value : op.outputs.front().value).name);
        if (op.kind == OpKind::Feed) {
            inputs.insert(inputs.begin(), name);
        } else if (name.starts_with("save_infer_model/scale_") ? op.type == "scale" : isFetch) {
            outputs.push_back(name);
        }
    }
    return joined(inputs) + "; " + joined(outputs);
}

} // namespace

class TestLoaders : public QObject {
    Q_OBJECT

private slots:
    void theOpsOfTheEndsStandInTheLoadersOrder_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::newRow("other feeds") << "--feed q --feed p";
        QTest::newRow("swapped outputs") << "--target save_infer_model/scale_1 --target save_infer_model/scale_0";
        QTest::newRow("a plain output first") << "--target q --target save_infer_model/scale_0";
        QTest::newRow("a fed output") << "--feed save_infer_model/scale_0";
    }

    void theOpsOfTheEndsStandInTheLoadersOrder()
    {
        QFETCH(QString, flags);
        const auto saved = savedCut(exported, flags.toStdString());
        const Program& program = saved->program();
        COMPARE_TEXT(endsAsLoaded(program), namesOf(program.inputs) + "; " + namesOf(program.outputs));
    }

    void aNameThatMisleadsTheLoaderIsRefused()
    {
        const TestModel model(Form::Legacy, exported);
        const Edits doubling{.attributes = {{{model.op("0:4"), "scale"}, {.name = "scale", .items = {2.0}}}}};
        VERIFY_CONTAINS(errorOf(exportWhole(*must(model.document()->withEdits(doubling)))),
                        "paddle.jit.load would skip scale (0:4)");
    }

    void aLoneConstantOutputIsNotFoldedAway()
    {
        constexpr const char* sketch = "input x; weight w; v = relu(w); y = add(x, Y=v); output y";
        COMPARE_TEXT(savedOps(sketch, "--target v"), "v = relu(w); v = assign(v)");
        COMPARE_TEXT(savedOps(sketch, "--target v --target w"), "v = relu(w)");
        COMPARE_TEXT(savedOps(sketch, "--target y"), "v = relu(w); y = elementwise_add(x, v)");
    }

    void aTargetThatAFusionWouldLoseIsKeptApart()
    {
        constexpr const char* sketch =
            "input x; weight w:float32[3x3]; p = matmul_v2(x, Y=w); y = scale(p) scale=2.0; output y";
        COMPARE_TEXT(savedOps(sketch, "--target p --target y"),
                     "p = matmul_v2(x, w); p_copy = assign(p); y = scale(p_copy)");
        COMPARE_TEXT(savedOps(sketch, "--target y"), "p = matmul_v2(x, w); y = scale(p)");
    }

    void twinOutputsOfPirDoNotMerge()
    {
        const TestModel model(Form::Pir, "input x; a = relu(x); b = relu(x); c = assign(a); y = add(b, c); output y");
        const auto copies = [&model](std::string_view flags) {
            return collect(must(model.plan(flags)).outputs, &CutEnd::isCopied);
        };
        QCOMPARE(copies("--target $a --target $b"), (std::vector{false, true}));
        QCOMPARE(copies("--target $a --target $a --target $c"), (std::vector{false, true, true}));
        QCOMPARE(copies("--target $a --target $c"), (std::vector{false, false}));
    }

    void whatThePassesDoToTheOriginalIsLeftAlone()
    {
        COMPARE_TEXT(
            savedOps("input x; weight w:float32[3x3]; p = matmul_v2(x, Y=w); y = scale(p) scale=2.0; output p y", ""),
            "p = matmul_v2(x, w); y = scale(p)");
    }
};

QTEST_APPLESS_MAIN(TestLoaders)
#include "test_loaders.moc"
