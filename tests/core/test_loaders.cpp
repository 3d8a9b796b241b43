#include "core/prune/cut_rules.h"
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

std::shared_ptr<const Document> savedAfter(const TestModel& model, const Edits& edits)
{
    const Scratch scratch;
    return must(
        Document::open(must(saveExport(exportWhole(*must(model.document()->withEdits(edits))), {scratch / "edited"}))));
}

std::string savedOps(std::string_view sketch, std::string_view flags)
{
    return listing(savedCut(sketch, flags)->program());
}

std::string pirTypesAfter(std::string_view sketch, std::string_view flags)
{
    const Scratch scratch;
    const auto saved = must(Document::open(must(saveAfter(TestModel(Form::Pir, sketch), flags, scratch / "cut"))));
    std::vector<std::string> types;
    for (const Op& op : saved->program().ops) {
        if (isCounted(op) && op.kind != OpKind::Yield) {
            types.emplace_back(op.type);
        }
    }
    return joined(types);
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

    void aScaleThatComputesSomethingIsNotDropped()
    {
        const TestModel model(Form::Legacy, exported);
        const Edits doubling{.attributes = {{{model.op("0:4"), "scale"}, {.name = "scale", .items = {2.0}}}}};
        const auto saved = savedAfter(model, doubling);
        COMPARE_TEXT(listing(saved->program()),
                     "p = elementwise_add(a, b); q = tanh(p); scale_0 = scale(p); "
                     "save_infer_model/scale_0 = scale(scale_0); save_infer_model/scale_1 = scale(q)");
        COMPARE_TEXT(endsAsLoaded(saved->program()), "a b; save_infer_model/scale_0 save_infer_model/scale_1");
    }

    void aScaleThatIsNoLongerAnOutputIsRenamed()
    {
        constexpr const char* sketch =
            "input x; save_infer_model/scale_0 = scale(x) scale=1.0; y = tanh(save_infer_model/scale_0); "
            "output save_infer_model/scale_0 y";
        COMPARE_TEXT(savedOps(sketch, "--target y"), "scale_0 = scale(x); y = tanh(scale_0)");
    }

    void aMisleadingNameThatNoScaleCanWriteIsRefused()
    {
        constexpr const char* sketch =
            "input x; save_infer_model/scale_0:bool[2x3] = equal(x, Y=x); y = cast(save_infer_model/scale_0); output y";
        const Scratch scratch;
        const TestModel model(Form::Legacy, sketch);
        VERIFY_CONTAINS(
            errorOf(prepareExport({model.document(), must(model.request("--target save_infer_model/scale_0"))}, {})),
            "paddle.jit.load would skip equal");
    }

    void aSharedResultOfOneDnnIsNotOverwritten()
    {
        constexpr const char* sketch = "input x; r = relu(x); a = sin(r); b = cos(x); c = tan(b); output a c";
        COMPARE_TEXT(pirTypesAfter(sketch, "--target $a --target $r"), "relu assign sin");
        COMPARE_TEXT(pirTypesAfter(sketch, "--target $a"), "relu sin");
        COMPARE_TEXT(pirTypesAfter(sketch, "--target $c --target $b"), "cos tan");
    }

    void aBranchThatOnlyChangesATensorInPlaceGetsAReader()
    {
        constexpr const char* sketch = R"(
            input x c:bool[1]; h = assign(x); var r
            if c {; t = relu_(h); r = sin(x); } else {; r = cos(x); }
            y = tan(h); output y r)";
        COMPARE_TEXT(pirTypesAfter(sketch, "--target $y"), "assign if relu_ assign assign assign assign_out_ tan");
        QVERIFY(pirTypesAfter(sketch, "--target $y --target $r").find("assign_out_") == std::string::npos);
    }

    void aReshapeByATensorIsNotAppendedToATranspose()
    {
        COMPARE_TEXT(
            savedOps("input x s:int32[2]; t = transpose2(x); y = reshape2(t, Shape=s); output t y", "--target y"),
            "t = transpose2(x); t_copy = assign(t); y = reshape2(s, t_copy)");
    }

    void aChannelShuffleOfConstantSizesInALoopIsKeptApart()
    {
        constexpr const char* sketch = R"(
            input x:float32[2x4x3x4] c:bool[1]; h:float32[2x4x3x4] = assign(x);
            while c {
                groups:int64[5] = full_int_array(); whole:int64[4] = full_int_array()
                g:float32[2x2x2x3x4] = reshape(h, groups); t:float32[2x2x2x3x4] = transpose(g); h = reshape(t, whole)
                c = logical_not(c)
            }
            output h)";
        const auto looped = TestModel(Form::Pir, sketch).document();
        const auto other = TestModel(Form::Pir, "input x; y = relu(x); output y").document();
        const CutRules& rules = looped->program().format->cutRules();
        const auto guarded = must(rules.guardAgainstPasses(looped->program(), other->program()));
        QVERIFY(guarded);
        const auto transpose = std::ranges::find(guarded->ops, "transpose", &Op::type);
        COMPARE_TEXT(std::string(std::next(transpose)->type), "assign");
        QVERIFY(!must(rules.guardAgainstPasses(looped->program(), looped->program())));
    }

    void equalConstantOutputsAreSetApart()
    {
        const auto twins = TestModel(Form::Pir, R"(
            a:float32[1] = full() shape=[1] value=4.0; b:float32[1] = full() shape=[1] value=4.0
            c:float32[1] = full() shape=[1] value=4.0; d:float32[1] = full() shape=[1] value=5.0
            output a b c d)")
                               .document();
        const auto other = TestModel(Form::Pir, "input x; y = relu(x); output y").document();
        const CutRules& rules = twins->program().format->cutRules();
        const auto guarded = must(rules.guardAgainstPasses(twins->program(), other->program()));
        QVERIFY(guarded);
        QCOMPARE(std::ranges::count(guarded->ops, "assign", &Op::type), 3);
        QVERIFY(!must(rules.guardAgainstPasses(*guarded, other->program())));
    }

    void aBranchHandsNothingOfOneDnnToAnOpOutsideIt()
    {
        const auto other = TestModel(Form::Pir, "input x; y = relu(x); output y").document();
        const auto isGuarded = [&](std::string_view reader) {
            const std::string sketch = fmt::format(
                "input x c:bool[1]; h = sin(x); if c {{; h = tanh(h); }} else {{; h = cos(h); }}; y = {}(h); output y",
                reader);
            const auto made = TestModel(Form::Pir, sketch).document();
            return must(made->program().format->cutRules().guardAgainstPasses(made->program(), other->program()))
                .has_value();
        };
        QVERIFY(isGuarded("floor"));
        QVERIFY(!isGuarded("relu"));
    }

    void anOutputThatASkippedBranchLeavesUnsetIsRefused()
    {
        const TestModel model(Form::Legacy, "input x c:bool[1]; var a; if c {; a = relu(x); }; y = tanh(a); output y");
        const Scratch scratch;
        VERIFY_CONTAINS(errorOf(saveAfter(model, "--target a", scratch / "cut")),
                        "skips its block. Cut before that op, or after tanh");
        QVERIFY(saveAfter(model, "--target a --rules paddle", scratch / "paddle"));
        COMPARE_TEXT(savedOps("input x c:bool[1]; var a; if c {; a = relu(x); }; output a", "--target a"),
                     "a, scopes_1 = conditional_block(c, x)");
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
