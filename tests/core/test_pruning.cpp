#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

/// A sketch, cut as the flags say.
struct Cut {
    Cut(Form form, std::string_view sketch, std::string_view flags)
        : model(form, sketch), plan(must(model.plan(flags))), saved(reopenedCut(*model.document(), plan))
    {
    }

    std::string kept() const { return keptTypes(model.document()->program(), plan); }
    std::string weights() const { return weightNames(model.document()->program(), plan); }
    std::string ops(std::size_t block = 0) const { return listing(saved->program(), BlockId(block)); }
    std::string inputs() const { return namesOf(saved->program().inputs); }
    std::string outputs() const { return namesOf(saved->program().outputs); }
    std::string warnings() const { return joined(plan.warnings); }

    TestModel model;
    Plan plan;
    std::shared_ptr<const Document> saved;
};

constexpr const char* twoCounters = R"(
    input x y c
    a = first(x); b = second(y)
    while c {
        a = step_a(a); b = step_b(b); unused = idle(a); c = test(c)
    }
    output a b)";

constexpr const char* twoStates = R"(
    input s t p q
    weight v w
    outputs=y outputs=z = recurrent(inputs=s inputs=t initial_states=p initial_states=q parameters=v parameters=w) )"
                                  R"(ex_states=["p0"|"q0"] states=["p1"|"q1"] has_states=true {
        var s t y z
        y = emit_p(p0); p1 = step_p(p0, s, v); q1 = step_q(q0, t, w); z = emit_q(q1); unused = idle(s)
    }
    output y z)";

constexpr const char* training = R"(
    input x label
    weight w mean
    h = layer(x, w) op_role=0
    Y=n, MeanOut=mean = batch_norm(h, Mean=mean) is_test=false op_role=0
    loss = cost(n, label) op_role=256
    g = layer_grad(loss, x) op_role=1
    w = sgd(w, g) op_role=2)";

} // namespace

class TestPruning : public QObject {
    Q_OBJECT

private slots:
    void paddleRulesKeepTheirFaults_data()
    {
        for (const char* column : {"sketch", "flags", "paddle", "safe"}) {
            QTest::addColumn<QString>(column);
        }
        const auto row = [](const char* name, const char* sketch, const char* flags, const char* paddle,
                            const char* safe) { QTest::newRow(name) << sketch << flags << paddle << safe; };
        row("plain cut", "b = f(a); c = g(b); d = h(c)", "--feed b --target d", "g h", "g h");
        row("optimizer", "weight w; y = f(x, w); w = sgd(w, g) op_role=2", "--feed x --target y --target w", "f", "f");
        row("chain in place", "t = f(a); t = g(t); y = h(t)", "--feed a --target y", "f g h", "f g h");
        row("hidden write", "t = f(a); t = g(b); y = h(t)", "--feed b --target y", "f g h", "g h");
        row("feed updated", "input x; x = f(x); y = g(x)", "--feed x --target y", "g", "f g");
        row("feed updated twice", "input x; x = f(x); x = g(x)", "--feed x --target x", "g", "f g");
        row("array", "r:array = write_to_array(a, i); r = write_to_array(b, j)",
            "--feed a --feed b --feed i --feed j --target r", "write_to_array", "write_to_array write_to_array");
        row("one of two results fed", "p, q = f(a); y = g(p, q)", "--feed p --target y", "f g", "f g");
        row("branch writes the feed", "var h; c = f(a); if c {; h = k(c); }; y = g(h)", "--feed h --target y",
            "f conditional_block g k", "g");
        row("fed constant", "k = fill_constant(); y = f(k)", "--feed k --target k --target y", "fill_constant f", "f");
    }

    void paddleRulesKeepTheirFaults()
    {
        QFETCH(QString, sketch);
        QFETCH(QString, flags);
        QFETCH(QString, paddle);
        QFETCH(QString, safe);
        const Cut faithful(Form::Legacy, sketch.toStdString(), flags.toStdString() + " --rules paddle");
        COMPARE_TEXT(faithful.kept(), paddle.toStdString());
        COMPARE_TEXT(Cut(Form::Legacy, sketch.toStdString(), flags.toStdString()).kept(), safe.toStdString());
        if (paddle != safe) {
            VERIFY_CONTAINS(faithful.warnings(), "differ from the safe ones");
        }
    }

    void blocksAreRenumbered()
    {
        const char* sketch = R"(
            input x c
            var a b
            if c {; a = f(x); }
            if c {; if c {; b = g(x); }; }
            y = h(b))";
        for (const char* flags : {"--target y", "--target y --rules paddle"}) {
            const Cut cut(Form::Legacy, sketch, flags);
            QCOMPARE(cut.plan.blockMap, (std::vector{BlockId(0), BlockId(2), BlockId(3)}));
            const Program& saved = cut.saved->program();
            QCOMPARE(saved.blocks[BlockId(2)].parent, BlockId(1));
            QCOMPARE(saved.ops[saved.blocks[BlockId(2)].owner].block, BlockId(1));
            COMPARE_TEXT(cut.ops(2), "b = g(x)");
        }
    }

    void paddleRulesKeepOnlyNamedVariables()
    {
        const Cut cut(Form::Legacy, "weight w v; b = f(a, v); c = g(b, w)", "--feed b --target c --rules paddle");
        QCOMPARE(cut.plan.variables.at(topBlock), (std::vector<std::string_view>{"b", "c", "w"}));
    }

    void paddleRulesRefuse()
    {
        const TestModel lateFeed(Form::Legacy, "input x; a = f(x); input y; b = g(a, y)");
        VERIFY_CONTAINS(errorOf(lateFeed.plan("--rules paddle")), "feed (0:2) is out of that order");
        VERIFY_CONTAINS(errorOf(TestModel(Form::Pir, "input x; output x").plan("--rules paddle")), "legacy");
    }

    void eachWriteIsAValue()
    {
        const char* sketch = "input x; t = f(x); t = g(t); t = h(t); output t";
        COMPARE_TEXT(Cut(Form::Legacy, sketch, "--target t@0:2").kept(), "f g");
        COMPARE_TEXT(Cut(Form::Legacy, sketch, "--feed t@0:2").kept(), "h");
        VERIFY_CONTAINS(errorOf(TestModel(Form::Legacy, sketch).plan("--target t@0:0")), "written by 0:1, 0:2 and 0:3");
    }

    void assignToItselfIsNoWrite()
    {
        const char* sketch = "input x c; a = f(x); while c {; a = assign(a); c = g(c); }; output a";
        COMPARE_TEXT(Cut(Form::Legacy, sketch, "").kept(), "f");
    }

    void localValuesAreRefused()
    {
        VERIFY_CONTAINS(errorOf(TestModel(Form::Legacy, twoCounters).plan("--target unused")),
                        "inside block 1 of while");
        VERIFY_CONTAINS(errorOf(TestModel(Form::Pir, twoCounters).plan("--feed %-1")), "inside block 1 of while");
    }

    void bareNameIsTheLastWriteAndSaysSo()
    {
        const TestModel model(Form::Legacy, "input x; x = f(x); x = g(x)");
        Diagnostics warnings;
        const Names& names = model.document()->names();
        const Program& program = model.document()->program();
        QCOMPARE(program.values[must(names.findValue("x", Purpose::Target, warnings))].writer, model.op("g"));
        VERIFY_CONTAINS(joined(warnings), "'x@0:0' and 'x@0:1'");
        QCOMPARE(must(names.findValue("x", Purpose::Feed, warnings)), program.inputs.front().value);
    }

    void bareWeightIsItsStoredValueEvenIfNeverRead()
    {
        const Cut cut(Form::Legacy, "input x; weight w; w = f(x)", "--target w@0:1 --target w");
        COMPARE_TEXT(cut.ops(), "w_1 = f(x)");
        COMPARE_TEXT(cut.outputs(), "w_1 w");
        COMPARE_TEXT(cut.weights(), "w");
    }

    void idMeansTheValueBeforeChangesInPlace()
    {
        const TestModel model(Form::Pir, "input x; a = f(x); b = g_(a); output b");
        Diagnostics warnings;
        QVERIFY(model.document()->names().findValue("%2", Purpose::Target, warnings));
        VERIFY_CONTAINS(joined(warnings), "'%2@0:2'");
        COMPARE_TEXT(Cut(Form::Pir, "input x; a = f(x); b = g_(a); output b", "--keep-outputs --target %2").ops(),
                     "%2 = f(x); value_2 = assign(%2); b = g_(%2)");
    }

    void resultOfAFetchMeansWhatItFetches()
    {
        const Cut cut(Form::Pir, "input x; a = f(x); output a", "--target %3");
        COMPARE_TEXT(cut.ops(), "a = f(x)");
        COMPARE_TEXT(joined(cut.saved->warnings()), "");
    }

    void misspeltNameGetsTheNearest()
    {
        const TestModel model(Form::Legacy, "input image; conv_0.tmp_0 = conv2d(image); conv_1.tmp_0 = conv2d(image)");
        VERIFY_CONTAINS(errorOf(model.plan("--feed Imgae")), "the nearest is 'image'");
        VERIFY_CONTAINS(errorOf(model.plan("--target conv_1")), "'conv_1.tmp_0'");
        VERIFY_CONTAINS(errorOf(model.plan("--before conv2d")), "0:1 and 0:2");
        VERIFY_CONTAINS(errorOf(model.plan("--before 0:3")), "block 0 has 3 ops");
        VERIFY_CONTAINS(errorOf(model.plan("--feed-matching (")), "not a regular expression");
        VERIFY_CONTAINS(errorOf(model.plan("--feed-matching ^z")), "no variable matches");
    }

    void feedReplacesOneValueOnly()
    {
        const char* sketch = "input x; p, q = f(x); y = g(p, q); output y";
        const Cut byName(Form::Legacy, sketch, "--feed p");
        COMPARE_TEXT(byName.ops(), "p_1, q = f(x); y = g(p, q)");
        COMPARE_TEXT(byName.inputs(), "p x");
        const Cut byId(Form::Pir, sketch, "--feed %2");
        COMPARE_TEXT(byId.ops(), "%6, %3 = f(x); y = g(value_2, %3)");
        COMPARE_TEXT(byId.inputs(), "value_2 x");
    }

    void fedWeightBecomesAnInput_data() { addBothForms(); }
    void fedWeightBecomesAnInput()
    {
        QFETCH(Form, form);
        const Cut cut(form, "input x y; weight v w; a = f(x, w, v); b = g(y); output a", "--feed w --feed y");
        COMPARE_TEXT(cut.inputs(), "w x");
        COMPARE_TEXT(cut.weights(), "v");
        QCOMPARE(cut.plan.unusedFeeds.size(), 1U);
        COMPARE_TEXT(cut.plan.unusedFeeds.front().source, "y");
        QVERIFY(!cut.saved->program().variableOf(cut.saved->program().inputs.front().value).isWeight);
    }

    void weightIsNotKeptForItsLaterValues()
    {
        const char* sketch = "input c; weight w; v = f_(w); if c {; u = g_(v); }; y = h(v); output y";
        const Cut cut(Form::Pir, sketch, "--feed %3");
        COMPARE_TEXT(cut.kept(), "if g_ h");
        COMPARE_TEXT(cut.weights(), "");
    }

    void feedWithoutATypeAsksForOne()
    {
        const TestModel model(Form::Legacy, "input x; a:untyped = f(x); b = g(a); output b");
        const Status typed = checkInputTypes(must(model.plan("--feed a")));
        VERIFY_CONTAINS(errorOf(typed), "no type for the feed 'a'");
        QVERIFY(typed.error().code == code::unknownType && typed.error().variable == "a");
        const auto saved = reopenedCut(*model.document(), must(model.plan("--feed a --dtype a=int64 --shape a=-1,4")));
        COMPARE_TEXT(fullText(saved->program().typeOf(saved->program().inputs.front().value)), "int64 ?×4");
        VERIFY_CONTAINS(errorOf(model.plan("--feed a --dtype a=real")), "is not a type");
        VERIFY_CONTAINS(errorOf(model.plan("--feed a --shape a=1,,2")), "is not a shape");
        VERIFY_CONTAINS(errorOf(model.plan("--shape b=1")), "not a feed");
    }

    void deadOpsGoFromKeptLoops_data() { addBothForms(); }
    void deadOpsGoFromKeptLoops()
    {
        QFETCH(Form, form);
        const Cut cut(form, twoCounters, "--target $a");
        COMPARE_TEXT(cut.kept(), "first while step_a test");
        COMPARE_TEXT(cut.inputs(), "x c");
    }

    void loopKeepsWhatALaterTurnReads_data() { addBothForms(); }
    void loopKeepsWhatALaterTurnReads()
    {
        QFETCH(Form, form);
        const Cut cut(form, "input a b c; while c {; a = f(b); b = g(b); c = h(c); }; output a", "");
        COMPARE_TEXT(cut.kept(), "while f g h");
        COMPARE_TEXT(cut.inputs(), "a b c");
    }

    void recurrentLosesWhatNoTargetNeeds()
    {
        const Cut first(Form::Legacy, twoStates, "--target y");
        COMPARE_TEXT(first.ops(), "y = recurrent(p, s, v)");
        COMPARE_TEXT(first.ops(1), "y = emit_p(p0); p1 = step_p(p0, s, v)");
        COMPARE_TEXT(first.weights(), "v");
        const std::vector<Attribute> attributes = first.saved->program().attributes(OpId(2));
        COMPARE_TEXT(valueText(*findAttribute(attributes, "ex_states")), "[p0]");
        COMPARE_TEXT(valueText(*findAttribute(attributes, "states")), "[p1]");

        // The first sequence still gives the number of steps.
        const Cut second(Form::Legacy, twoStates, "--target z");
        COMPARE_TEXT(second.ops(), "z = recurrent(q, s, t, w)");
        COMPARE_TEXT(keptTypes(second.saved->program(), must(second.saved->plan({}))), "recurrent step_q emit_q");
    }

    void unknownOwnerIsKeptWhole_data() { addBothForms(); }
    void unknownOwnerIsKeptWhole()
    {
        QFETCH(Form, form);
        const Cut cut(form, "input x; k = f(x); y = mystery(x) {; t = g(k); }; output y", "");
        COMPARE_TEXT(cut.kept(), "f mystery g");
        VERIFY_CONTAINS(cut.warnings(), "mystery (0:2) are kept whole");
    }

    void overwrittenInputIsCopiedBeforeItIsFetched()
    {
        const char* sketch = "input x y; a = f(x); b = assign_out_(a, y); c = g(x); d = assign_out_(a, c)";
        COMPARE_TEXT(Cut(Form::Pir, sketch, "--target $b").ops(),
                     "%3 = f(x); %4 = assign_out_(%3, y); value_4 = assign(%4)");
        COMPARE_TEXT(Cut(Form::Pir, sketch, "--target $d").ops(),
                     "%3 = f(x); %5 = g(x); value_6 = assign_out_(%3, %5)");
    }

    void branchMayBeSkipped()
    {
        const Cut cut(Form::Legacy, "input x c; a = f(x); if c {; a = g(x); }; output a", "");
        COMPARE_TEXT(cut.kept(), "f conditional_block g");
    }

    void targetOpKeepsItsOwner()
    {
        const Cut cut(Form::Legacy, "input x c; if c {; a = f(x); print(a); b = g(x); }", "--target-op print");
        COMPARE_TEXT(cut.kept(), "conditional_block f print");
    }

    void slotsAreRebuilt()
    {
        COMPARE_TEXT(Cut(Form::Legacy, twoCounters, "--target a").ops(),
                     "a = first(x); a, c, scopes_1 = while(c, a, c)");
        const Cut byId(Form::Pir, twoCounters, "--target $a");
        COMPARE_TEXT(byId.ops(), "%4 = first(x); a, %8 = while(c, %4, c)");
        COMPARE_TEXT(byId.ops(1), "%9 = step_a(%-1); %12 = test(%-3); yield(%12, %9, %12)");
    }

    void unlistedCapturesAreAdded()
    {
        const Cut cut(Form::Legacy, "input x; var y; k = f(x); y = pylayer(Input=x) {; y = g(x, k); }; output y", "");
        COMPARE_TEXT(cut.ops(), "k = f(x); y = pylayer(x, k)");
    }

    void loopListsNoTensorThatIsStillUnset()
    {
        const char* sketch = "input x c; t = f(x); while c {; t = g(c); c = h(t); }; output c";
        COMPARE_TEXT(Cut(Form::Legacy, sketch, "").ops(), "c, t, scopes_1 = while(c, c)");
    }

    void variablesOfAttributesAreReads()
    {
        const Cut cut(Form::Legacy, "input x; n = f(x); y = g(x) axis=@n; output y", "");
        COMPARE_TEXT(cut.ops(), "n = f(x); y = g(x, n)");
    }

    void effectsAndDrawsAreWarnedOf_data() { addBothForms(); }
    void effectsAndDrawsAreWarnedOf()
    {
        QFETCH(Form, form);
        const char* sketch = "input x; r = randint(); print(x); d = dropout(x) is_test=true; y = f(d, r); output y";
        const Cut cut(form, sketch, "");
        COMPARE_TEXT(cut.kept(), "randint dropout f");
        VERIFY_CONTAINS(cut.warnings(), "side effects of print (0:2).");
        VERIFY_CONTAINS(cut.warnings(), "random randint (0:1), whose");
    }

    void namesChangeOnlyOnAClash_data()
    {
        QTest::addColumn<QString>("flags");
        QTest::addColumn<QString>("ops");
        const auto row = [](const char* name, const char* flags, const char* ops) {
            QTest::newRow(name) << flags << ops;
        };
        row("none", "--target t", "t = f(x); t = g(t); t = h(t)");
        row("a target keeps it", "--target t@0:1 --target y", "t = f(x); t_1 = g(t); t_1 = h(t_1); y = k(t_1)");
        row("the later target keeps it", "--target t@0:1 --target t@0:2", "t_1 = f(x); t = g(t_1)");
        row("a feed before a target", "--feed t@0:1 --target t@0:1 --target t@0:2", "t_1 = g(t)");
    }

    void namesChangeOnlyOnAClash()
    {
        QFETCH(QString, flags);
        QFETCH(QString, ops);
        const char* sketch = "input x; t = f(x); t = g(t); t = h(t); y = k(t)";
        COMPARE_TEXT(Cut(Form::Legacy, sketch, flags.toStdString()).ops(), ops.toStdString());
    }

    void newNamesAvoidOldOnes()
    {
        const Cut byName(Form::Legacy, "input t_1; t = f(t_1); t = g(t)", "--target t@0:1 --target t@0:2");
        COMPARE_TEXT(byName.outputs(), "t_2 t");
        const Cut byId(Form::Pir, "input x; weight w; output x", "--target x --target w --target w");
        COMPARE_TEXT(byId.outputs(), "x_1 w_1 w_2");
        COMPARE_TEXT(byId.ops(), "w_2 = assign(w)");
    }

    void ownOutputsComeFirst_data() { addBothForms(); }
    void ownOutputsComeFirst()
    {
        QFETCH(Form, form);
        const Cut cut(form, "input x; a = f(x); b = g(a); output b", "--target $a --target b --keep-outputs");
        COMPARE_TEXT(cut.outputs(), form == Form::Pir ? "b value_2" : "b a");
    }

    void patternsPickInProgramOrder()
    {
        const char* sketch = "input x; e10 = f(x); e2 = f(x); other = f(x); y = g(e2, e10, other); output y";
        COMPARE_TEXT(Cut(Form::Legacy, sketch, "--feed-matching ^e\\d+$").inputs(), "e10 e2 x");
    }

    void trainingIsDropped()
    {
        const Cut cut(Form::Legacy, training, "--for-inference");
        QVERIFY(isTrainingProgram(cut.model.document()->program()));
        QVERIFY(!isTrainingProgram(cut.saved->program()));
        COMPARE_TEXT(cut.ops(), "h = layer(x, w); mean, n = batch_norm(mean, h); loss = cost(n, label)");
        COMPARE_TEXT(cut.outputs(), "loss");
        QVERIFY(isSet(cut.saved->program().attributes(must(cut.saved->names().findOp("batch_norm"))), "is_test"));
        VERIFY_CONTAINS(errorOf(cut.model.plan("--for-inference --target g")), "only in training");
    }
};

QTEST_APPLESS_MAIN(TestPruning)
#include "test_pruning.moc"
