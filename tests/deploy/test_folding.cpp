#include "core/document/draft.h"
#include "tests/compare/stacks.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

using Flag = RequestText::Flag;
using Flags = decltype(RequestText::flags);

Result<Export> exportOf(const TestModel& model, const Flags& flags, bool foldsShapes = true)
{
    Diagnostics warnings;
    const Draft draft = must(resolveDraft(*model.document(), {.flags = flags, .foldsShapes = foldsShapes}, warnings));
    return prepareExport(draft, {.cuts = draft.request.cuts()});
}

std::shared_ptr<const Document> reopened(const Result<Export>& prepared)
{
    const Scratch scratch;
    return must(Document::open(must(saveExport(prepared, {scratch.path()}))));
}

/// Gives the types of the ops that are saved, in all blocks.
std::string savedTypes(const TestModel& model, const Flags& flags)
{
    const auto saved = reopened(exportOf(model, flags));
    return keptTypes(saved->program(), must(saved->plan({})));
}

/// Gives the elements of the last constant that is saved.
std::string lastConstant(const Program& program)
{
    std::string text;
    for (const OpId op : program.ops.ids()) {
        for (const Attribute& attribute : program.attributes(op)) {
            if (program.ops[op].definition->behaviour == Behaviour::Constant && !attribute.items.empty() &&
                (attribute.name.ends_with("values") || attribute.name == "value")) {
                text = valueText({.isList = true, .items = attribute.items});
            }
        }
    }
    return text;
}

constexpr const char* byWidth = R"(
    input x:float32[-1]
    n:int32[1] = shape(Input=x)
    limit:int32[1] = full() shape=[1] value=4.0 dtype=2
    c:bool[1] = less_than(n, Y=limit)
    h:float32[-1] = abs(x)
    if c {
        h = tanh(h)
    } else {
        h = relu(h)
    }
    y:float32[-1] = exp(h)
    output y)";

} // namespace

class TestFolding : public QObject {
    Q_OBJECT

private slots:
    void aSizeThatALoopChangesIsNotFolded_data() { addBothForms(); }
    void aSizeThatALoopChangesIsNotFolded()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[2] c:bool[1]
            h:float32[2] = abs(x)
            while c {
                h = odd(h); c = logical_not(c)
            }
            n:int32[1] = shape(Input=h)
            output n)");
        VERIFY_CONTAINS(savedTypes(model, {}), "shape");
    }

    void thePlaceholderOfALoopsStateKeepsItsType()
    {
        const TestModel model(Form::Pir, R"(
            input x:float32[-1x3] c:bool[1]
            h:float32[-1x3] = full() shape=[] value=0.0 dtype=5
            while c {
                h = relu(x); c = logical_not(c)
            }
            output h)");
        const auto saved = reopened(exportOf(model, {{Flag::Shape, "x=2,3"}}, false));
        const ValueId placeholder = saved->program().ops[must(saved->names().findOp("full"))].outputs.front().value;
        COMPARE_TEXT(shapeText(saved->program().typeOf(placeholder).shape), "?×3");
    }

    void eachWriteOfAGrowingVariableHasItsOwnShape()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[2] c:bool[1]
            h:float32[4] = relu(x)
            while c {
                h = concat(h, x) axis=0
                c = logical_not(c)
            }
            y:float32[4] = exp(h)
            output y)");
        const auto shapeOfFeed = [&](const char* value) {
            const auto saved = reopened(exportOf(model, {{Flag::Feed, value}}, false));
            return shapeText(saved->program().typeOf(saved->program().inputs.front().value).shape);
        };
        COMPARE_TEXT(shapeOfFeed("h@0:2"), "2");
        COMPARE_TEXT(shapeOfFeed("h@0:3"), "?");
    }

    void anOutputLosesTheShapeOfTheInputThatItOverwrote()
    {
        const TestModel model(Form::Legacy,
                              "input x:float32[2x3]; a:float32[4x3] = concat(x, x) axis=0; x = relu(a); output x");
        const Export prepared = must(exportOf(model, {{Flag::Feed, "a"}}, false));
        COMPARE_TEXT(shapeText(prepared.parts.front().outputs.front().type.shape), "4×3");
        const TestModel longer(Form::Legacy, "input x:float32[2x3]; a:float32[4x3] = concat(x, x) axis=0; x = relu(a); "
                                             "y:float32[4x3] = exp(x); output y");
        const auto saved = reopened(exportOf(longer, {{Flag::Feed, "a"}}, false));
        const ValueId inner = saved->program().ops[must(saved->names().findOp("relu"))].outputs.front().value;
        COMPARE_TEXT(shapeText(saved->program().typeOf(inner).shape), "4×3");
    }

    void aBlockTakesAStateThatGrowsAtAnySize_data() { addBothForms(); }
    void aBlockTakesAStateThatGrowsAtAnySize()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[2x3] c:bool[1]
            h:float32[2x3] = relu(x)
            while c {
                h = tile(h) repeat_times=[2|1]
                c = logical_not(c)
            }
            output h)");
        const auto step = reopened(exportWhole(*model.document(), BlockId(1)));
        const Program& program = step->program();
        for (const std::vector<Endpoint>* ends : {&program.inputs, &program.outputs}) {
            const auto isMatrix = [&](const Endpoint& end) {
                return program.typeOf(end.value).dtype == DType::Float32;
            };
            const auto state = std::ranges::find_if(*ends, isMatrix);
            QVERIFY(state != ends->end());
            COMPARE_TEXT(shapeText(program.typeOf(state->value).shape), "?×3");
        }
    }

    void anInputThatALoopGrowsIsSavedAsItWasGiven()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[-1x2] c:bool[1]
            while c {
                x = concat(x, x) axis=1
                c = logical_not(c)
            }
            n:int32[2] = shape(Input=x)
            output n)");
        const auto saved = reopened(exportOf(model, {{Flag::Shape, "x=1,1"}}));
        COMPARE_TEXT(shapeText(saved->program().typeOf(saved->program().inputs.front().value).shape), "1×1");
        VERIFY_CONTAINS(listing(saved->program()), "n = shape(x)");
    }

    void nothingIsFoldedThroughAFeed_data() { addBothForms(); }
    void nothingIsFoldedThroughAFeed()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[4]
            a:float32[4] = relu(x); n:int32[1] = shape(Input=a); m:int32[1] = add(n, Y=n)
            output m)");
        COMPARE_TEXT(lastConstant(reopened(exportOf(model, {}))->program()), "[8]");
        COMPARE_TEXT(savedTypes(model, {{Flag::Feed, model.var("n")}}), form == Form::Pir ? "add" : "elementwise_add");
        const auto fedAs = [&](const char* sizes) {
            return Flags{{Flag::Feed, model.var("a")}, {Flag::Shape, model.var("a") + sizes}};
        };
        VERIFY_CONTAINS(savedTypes(model, fedAs("=-1")), "shape");
        COMPARE_TEXT(lastConstant(reopened(exportOf(model, fedAs("=5")))->program()), "[10]");
    }

    void recordedSizesThatCameFromAFedValueAreOpened_data() { addBothForms(); }
    void recordedSizesThatCameFromAFedValueAreOpened()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[6] like:float32[2x3]
            s:int32[2] = shape(Input=like); a = reshape(x, Shape=s); b = relu(a); y = tanh(b)
            output y)");
        const auto saved = reopened(exportOf(model, {{Flag::Feed, model.var("s")}}, false));
        const Program& program = saved->program();
        for (const char* type : {"relu", "tanh"}) {
            const ValueId result = program.ops[must(saved->names().findOp(type))].outputs.front().value;
            COMPARE_TEXT(shapeText(program.typeOf(result).shape), "?×?");
        }
    }

    void aFedAxisIsNoConflict()
    {
        const TestModel model(Form::Legacy, R"(
            input x
            a = relu(x); axis:int32[1] = full() shape=[1] value=0.0 dtype=2
            y:float32[4x3] = concat(a, a, AxisTensor=axis)
            output y)");
        const auto saved =
            reopened(exportOf(model, {{Flag::Feed, "axis"}, {Flag::Feed, "a"}, {Flag::Shape, "a=5,3"}}, false));
        COMPARE_TEXT(shapeText(saved->program().typeOf(saved->program().outputs.front().value).shape), "?×?");
    }

    void negativeDivisionRoundsDown_data() { addBothForms(); }
    void negativeDivisionRoundsDown()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[7]
            n:int32[1] = shape(Input=x); d:int32[1] = full() shape=[1] value=-2.0 dtype=2
            q:int32[1] = floor_divide(n, Y=d)
            output q)");
        COMPARE_TEXT(lastConstant(reopened(exportOf(model, {}))->program()), "[-4]");
    }

    void foldingLeavesNoConstantUnread()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[7]
            n:int32[1] = shape(Input=x); f:float32[1] = cast(n) in_dtype=2 out_dtype=5; idle:float32[7] = add(x, Y=f)
            m:int32[1] = shape(Input=x); y:float32[7] = relu(x)
            output y)");
        COMPARE_TEXT(listing(reopened(exportOf(model, {}))->program()),
                     "f = fill_constant(); idle = elementwise_add(x, f); y = relu(x)");
    }

    void floatsAreFollowed()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[7]
            n:int32[1] = shape(Input=x); f:float32[1] = cast(n) in_dtype=2 out_dtype=5
            h:float32[1] = scale(f) scale=0.5 bias=0.0 bias_after_scale=true
            q:int32[1] = cast(h) in_dtype=5 out_dtype=2
            output q)");
        COMPARE_TEXT(lastConstant(reopened(exportOf(model, {}))->program()), "[3]");
    }

    void aDecidedBranchIsReplacedByItsArm_data() { addBothForms(); }
    void aDecidedBranchIsReplacedByItsArm()
    {
        QFETCH(Form, form);
        const TestModel model(form, byWidth);
        COMPARE_TEXT(savedTypes(model, {{Flag::Shape, "x=3"}}), "abs tanh exp");
        COMPARE_TEXT(savedTypes(model, {{Flag::Shape, "x=4"}}), "abs relu exp");
        VERIFY_CONTAINS(savedTypes(model, {}), "tanh");
        VERIFY_CONTAINS(savedTypes(model, {}), "relu");
        VERIFY_CONTAINS(savedTypes(model, {{Flag::Shape, "x=3"}, {Flag::Feed, model.var("c")}}), "relu");
    }

    void anArmThatOneDnnCannotRunStaysInItsBlock()
    {
        const auto isInlined = [](int start) {
            const TestModel model(
                Form::Legacy,
                with(byWidth, "tanh(h)", fmt::format("slice(Input=h) axes=[0] starts=[{}] ends=[9]", start)));
            return savedTypes(model, {{Flag::Shape, "x=3"}}).find("conditional_block") == std::string::npos;
        };
        QVERIFY(isInlined(-3) && !isInlined(-4));
    }

    void thePreviewShowsTheOtherArmAsRemoved_data() { addBothForms(); }
    void thePreviewShowsTheOtherArmAsRemoved()
    {
        QFETCH(Form, form);
        const TestModel model(form, byWidth);
        const auto folded =
            must(model.document()->withEdits({.shapes = {{model.value("x"), Shape{{3}}}}, .foldsShapes = true}));
        const Plan plan = must(folded->plan({}));
        QVERIFY(plan.keeps(model.op("tanh")) && !plan.keeps(model.op("relu")));
    }

    void aConflictInAnArmThatNeverRunsIsNone_data() { addBothForms(); }
    void aConflictInAnArmThatNeverRunsIsNone()
    {
        QFETCH(Form, form);
        const TestModel model(
            form, with(with(byWidth, "tanh(h)", "add(h, Y=w)"), "\n    n:", "; weight w:float32[3]\n    n:"));
        QVERIFY(exportOf(model, {{Flag::Shape, "x=5"}}, false));
        VERIFY_CONTAINS(errorOf(exportOf(model, {{Flag::Shape, "x=2"}}, false)), "conflict at");
    }

    void shapesMayFitOnlyOneArmOfAChoice_data() { addBothForms(); }
    void shapesMayFitOnlyOneArmOfAChoice()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[-1] c:bool[1]; weight two:float32[2] three:float32[3]
            h:float32[-1] = abs(x)
            if c {
                h = add(x, Y=two)
            } else {
                h = multiply(x, Y=three)
            }
            output h)");
        VERIFY_CONTAINS(joined(must(exportOf(model, {{Flag::Shape, "x=3"}})).diagnostics), "fails on the new shapes");
        VERIFY_CONTAINS(savedTypes(model, {{Flag::Shape, "x=3"}}), "add");
        VERIFY_CONTAINS(errorOf(exportOf(model, {{Flag::Shape, "x=5"}})), "conflict at");
    }

    void aConstantThatHoldsTheOldBatchIsAConflict()
    {
        const auto refusal = [](std::string_view ops) {
            const TestModel model(Form::Legacy, fmt::format("input x:float32[1x4]; {}; output y", ops));
            return errorOf(exportOf(model, {{Flag::Shape, "x=3,4"}}, false));
        };
        VERIFY_CONTAINS(refusal("y:float32[1x4] = reshape2(x) shape=[1|-1]"), "batch of 1 baked in");
        VERIFY_CONTAINS(refusal("s:int32[2] = assign_value() shape=[2] dtype=2 int32_values=[1|-1]; y:float32[1x4] = "
                                "reshape2(x, Shape=s)"),
                        "the constant 's' holds the old batch");
        COMPARE_TEXT(refusal("y:float32[1x4] = reshape2(x) shape=[0|-1]"), "(no error)");
    }

    void aRecurrentStateThatHoldsTheOldBatchIsAConflict()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[1x5x6]
            t:float32[5x1x6] = transpose2(x) axis=[1|0|2]; h:float32[1x1x4] = full() shape=[1|1|4] value=0.0 dtype=5
            y:float32[5x1x4] = rnn(Input=t, PreState=h) hidden_size=4 input_size=6 is_bidirec=false
            output y)");
        VERIFY_CONTAINS(errorOf(exportOf(model, {{Flag::Shape, "x=3,5,6"}}, false)),
                        "'shape' of fill_constant (0:2) holds the old batch");
        QVERIFY(exportOf(model, {{Flag::Shape, "x=1,9,6"}}, false));
    }

    void aNewElementTypeIsRecordedOrRefused()
    {
        const TestModel model(Form::Legacy, R"(
            input x
            i:int32[2] = arg_max(x) axis=1 dtype=2 keepdims=false flatten=false
            f:float32[2] = cast(i) in_dtype=2 out_dtype=5; y:float32[2] = softmax(f) axis=0
            output i y)");
        const auto saved = reopened(exportOf(model, {{Flag::Set, "arg_max.dtype=3"}}, false));
        const Program& program = saved->program();
        QCOMPARE(program.typeOf(program.outputs.front().value).dtype, DType::Int64);
        COMPARE_TEXT(valueText(*findAttribute(program.attributes(must(saved->names().findOp("cast"))), "in_dtype")),
                     "3");
        VERIFY_CONTAINS(errorOf(exportOf(model, {{Flag::Set, "cast.out_dtype=2"}}, false)), "conflict at softmax");
    }

    void anAttributeThatRuntimesRefuseIsAConflict_data()
    {
        QTest::addColumn<QString>("cause");
        QTest::newRow("pool2d.pooling_type=average") << "only one of 'max' and 'avg'";
        QTest::newRow("softmax.axis=4") << "axis 4 is outside";
        QTest::newRow("reduce_mean.dim=[1,-3]") << "names an axis twice";
        QTest::newRow("elementwise_add.axis=1") << "out of range";
        QTest::newRow("batch_norm.epsilon=0.01") << "Paddle 2 cannot express";
        QTest::newRow("cast.out_dtype=5") << "cannot be float32";
        QTest::newRow("pool2d.pooling_type=avg") << "(no error)";
        QTest::newRow("softmax.axis=-4") << "(no error)";
    }
    void anAttributeThatRuntimesRefuseIsAConflict()
    {
        QFETCH(QString, cause);
        const TestModel model(Form::Legacy, R"(
            input x:float32[1x2x2x2] n:int64[1]; weight w:float32[2] v:float32[1x2x1x1]
            a:float32[1x2x2x2] = pool2d(x) pooling_type="max" ksize=[1|1] strides=[1|1] paddings=[0|0]
            b:float32[1x2x2x2] = softmax(a) axis=1; c:float32[1x2x2x2] = add(b, Y=v) axis=-1
            d:float32[1x2x2x2] = batch_norm(c, Scale=w, Bias=w, Mean=w, Variance=w) epsilon=0.00001 is_test=true
            e:float32[1x1x2x2] = reduce_mean(d) dim=[1] keep_dim=true
            s:int32[1] = cast(n) in_dtype=3 out_dtype=2; y:float32[-1] = reshape2(e, Shape=s)
            output y)");
        VERIFY_CONTAINS(errorOf(exportOf(model, {{Flag::Set, QTest::currentDataTag()}}, false)), cause.toStdString());
    }

    void aNameThatTheCutDropsIsFree_data() { addBothForms(); }
    void aNameThatTheCutDropsIsFree()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x; logits = relu(x); out = tanh(logits); output out");
        const Flags::value_type rename{Flag::Rename, model.var("logits") + "=out"};
        COMPARE_TEXT(
            namesOf(reopened(exportOf(model, {{Flag::Target, model.var("logits")}, rename}, false))->program().outputs),
            "out");
        VERIFY_CONTAINS(errorOf(exportOf(model, {rename}, false)), "has that name already");
    }
};

QTEST_GUILESS_MAIN(TestFolding)
#include "test_folding.moc"
