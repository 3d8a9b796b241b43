// The rules about uses that a back end fails on or gets wrong, and the language that they are written in.

#include "core/backends/report.h"
#include "core/tables/use.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::backends;
using namespace shears::test;

namespace {

constexpr const char* inputs =
    "input x:float32[1x2x8x8] free:float32[-1x2x-1x-1] row:float32[8] n:int64[4] sizes:int32[6]; ";

/// Gives the items of an expression about the last op of a sketch, with "?" for what only a run would give.
std::string valueOf(const std::string& text)
{
    const TestModel model(Form::Legacy,
                          std::string(inputs) +
                              "a:float32[-1x2x-1x-1] = relu(free); y = pad3d(a) paddings=[1|0|2] mode=\"reflect\"; "
                              "output y");
    const Document& document = *model.document();
    const Knowledge knowledge(document.model(), document.program(), document.flow());
    std::vector<std::string> items;
    for (const Atom& item : must(Expression::parse(text)).evaluate(Use(knowledge, model.op("pad3d")))) {
        const auto* number = std::get_if<double>(&item);
        const auto* words = std::get_if<std::string>(&item);
        items.push_back(number != nullptr ? fmt::to_string(*number) : (words != nullptr ? *words : "?"));
    }
    return joined(items);
}

} // namespace

class TestRules : public QObject {
    Q_OBJECT

private slots:
    void expressionsWorkItemByItem_data()
    {
        QTest::addColumn<QString>("expression");
        QTest::addColumn<QString>("items");
        const auto row = [](const char* text, const char* items) { QTest::newRow(text) << text << items; };
        row("1 + 2 * 3 - -1", "8");
        row("-1 % 4", "3");
        row("[1, 2] * 3 + [1, 0]", "4 6");
        row("[1, 2] + [1, 2, 3]", "");
        row("paddings[0, -1, 7]", "1 2");
        row("(paddings > 0) & (paddings < 2)", "1 0 0");
        row("paddings > 1 and paddings < 1", "1");
        row("not mode in ['edge', 'reflect']", "0");
        row("absent", "");
        row("has(mode) - has(absent)", "1");
        row("shape(reads)", "? 2 ? ?");
        row("known(shape(x))", "2");
        row("sides(x) > 3", "? ?");
        row("sides(x) > 3 and 0", "0");
        row("sides(x) > 3 or 1", "1");
        row("[writer(x), readers(x), roots(x)]", "relu pad3d feed");
        row("negative(x)", "0");
    }
    void expressionsWorkItemByItem()
    {
        QFETCH(QString, expression);
        QFETCH(QString, items);
        COMPARE_TEXT(valueOf(expression.toStdString()), items.toStdString());
    }

    void aBadRuleSaysWhereAndWhy()
    {
        const auto errorIn = [](const std::string& more) {
            return errorOf(parseRules("- {for: lite, ops: relu, fails: No.}\n- {for: lite, ops: relu, " + more + "}"));
        };
        VERIFY_CONTAINS(errorIn("wrong: No., when: 1 +"), "on line 2, an expression ends too early");
        VERIFY_CONTAINS(errorIn("wrong: No., when: 1 2"), "'2' is out of place");
        VERIFY_CONTAINS(errorIn("wrong: No., when: sin(1)"), "no function 'sin' of 1 argument");
        VERIFY_CONTAINS(errorIn("wrong: No., when: " + std::string(500, '(')), "nested too deeply");
        VERIFY_CONTAINS(errorIn("wrong: No., colour: red"), "'colour' has no place");
        VERIFY_CONTAINS(errorIn("when: x"), "lacks 'fails'");
        VERIFY_CONTAINS(errorIn("needs: axis, as: short, to: 1"), "'short' is not a type");
    }

    void everyToolForPaddleHasRulesThatCanBeRead()
    {
        for (const OpTable& tool : builtInTables()) {
            QVERIFY2(tool.readsOnlyOnnx() || rulesOf(tool).size() > 20, argumentOf(tool).c_str());
        }
    }

    void verdictsDependOnTheUse_data()
    {
        QTest::addColumn<QString>("op");
        // These are for Lite 2.12 on x86, OpenVINO, and Paddle2ONNX 1.3.1 and 2.1.0.
        QTest::addColumn<QString>("verdicts");
        const auto row = [](const char* op, const char* verdicts) { QTest::newRow(op) << op << verdicts; };
        row("y = pool2d(x) data_format=\"NHWC\"", "wrong wrong wrong fails");
        row("y = pool2d(x) data_format=\"NCHW\"", "- - - -");
        row("y = pool2d(x) adaptive=true ksize=[3|3]", "- - wrong wrong");
        row("y = pool2d(x) adaptive=true ksize=[4|4]", "- - - -");
        row("y = pool2d(free) adaptive=true ksize=[4|4]", "- - fails fails");
        row("y = pool2d(free) adaptive=true ksize=[1|1]", "- - - -");
        row("y:float32[1x2x4x4] = pool2d(x) ceil_mode=true ksize=[2|2] strides=[3|3] paddings=[0|1|0|1]",
            "- - wrong wrong");
        row("y = pool2d(free) ceil_mode=true ksize=[3|3] strides=[2|2] paddings=[0|0]", "- - - -");
        row("y = softplus(x) beta=2.0 threshold=30.0", "- fails wrong fails");
        row("y = softplus(x) beta=1.0 threshold=20.0", "- - - fails");
        row("y = gelu(x) approximate=true", "differs - differs differs");
        row("y = leaky_relu(x) alpha=1.5", "wrong - - wrong");
        row("y = pad3d(x) mode=\"circular\"", "- fails fails -");
        row("y = pad3d(x, Paddings=sizes)", "fails wrong - -");
        row("y:float64[1] = cast(x)", "fails - - -");
        row("y = conv2d_transpose(x) output_padding=[1|0]", "- wrong - -");
        row("y = conv2d_transpose(x) output_padding=[0|0]", "- - - -");
        row("y = logical_and(x, Y=row)", "wrong - - -");
        row("y = logical_and(x, Y=x)", "- - - -");
        row("y = less_than(row, Y=x)", "wrong - - -");
        row("y = less_than(x, Y=row)", "- - - -");
        row("y = concat(x, AxisTensor=n)", "- wrong - -");
        row("y = clip(x, Max=row)", "- wrong - -");
        row("y = strided_slice(Input=x) axes=[2] starts=[7] ends=[-1] strides=[-1]", "fails wrong wrong -");
        row("y = strided_slice(Input=x) axes=[2] starts=[0] ends=[-1] strides=[2]", "- - - -");
        row("y:int64[4] = elementwise_floordiv(n, Y=n)", "wrong - - -");
        row("a:int64[4] = abs(n); y:int64[4] = elementwise_div(a, Y=a)", "- - - -");
        row("y:int64[4] = elementwise_div(n, Y=n)", "- wrong - -");
        row("y:int64[4] = scale(n) scale=0.5", "- - wrong wrong");
        row("y = arg_max(x) flatten=true", "wrong - - -");
        row("y = rnn(x) mode=\"GRU\"", "- fails - -");
        row("weight w:float32[2x2x3x3]; "
            "y = conv2d_transpose(Input=x, Filter=w) strides=[2|2] paddings=[0|0] output_size=[17|18]",
            "- wrong wrong wrong");
        row("weight w:float32[2x2x3x3]; "
            "y = conv2d_transpose(Input=x, Filter=w) strides=[2|2] paddings=[0|0] output_size=[17|17]",
            "- - - -");
        row("y = pad3d(x) mode=\"constant\" paddings=[1|0|0|0|0|0] value=1.5", "wrong - - wrong");
        row("y = pad3d(x) mode=\"constant\" paddings=[1|0|0|0|0|0] value=0.0", "- - - -");
        row("y = p_norm(x) asvector=true", "- wrong wrong wrong");
        row("y = p_norm(row) asvector=true", "- - - -");
        row("y = split(free) axis=2 sections=[2|-1]", "- - fails fails");
        row("y = split(free) axis=1 sections=[1|-1]", "- - - -");
        row("k:int32[1] = fill_constant() shape=[1] value=-1.0 dtype=2; a:int32[1] = reduce_max(sizes); "
            "y = split(x, SectionsTensorList=a, SectionsTensorList=k) axis=2",
            "fails - fails fails");
        row("a:int32[1] = reduce_max(sizes); y = split(x, SectionsTensorList=a, SectionsTensorList=a) axis=2",
            "fails - - -");
        row("y = roll(x, ShiftsTensor=n) axis=[0|1|2|3]", "- - fails fails");
        row("y = repeat_interleave(free) Repeats=2 dim=2", "- - fails fails");
        row("y = repeat_interleave(free) Repeats=2 dim=1", "- - - fails");
        row("y = repeat_interleave(x) Repeats=2 dim=2", "- - - -");
        row("y = squeeze2(free)", "- fails - -");
        row("y = squeeze2(x)", "- - - -");
        row("y = squeeze2(x) axes=[0|1]", "- - fails fails");
        row("a:float32[] = reduce_min(x) reduce_all=true; y = expand_v2(a) shape=[2|2]", "- - fails fails");
        row("y = set_value(Input=free) axes=[2] starts=[-2] ends=[-1] steps=[1]", "- fails - -");
        row("y = set_value(Input=free) axes=[1] starts=[-2] ends=[-1] steps=[1]", "- - - -");
        row("y = set_value(Input=x) axes=[2] starts=[1] ends=[2] steps=[1] decrease_axes=[2] shape=[1]", "- fails - -");
        row("y:int64[4] = scale(n) scale=2000000000.0", "- wrong - -");
        row("y:int64[4] = scale(n) scale=1000.0", "- - - -");
        row("k:int64[1] = fill_constant() shape=[1] value=5000000000.0 dtype=3; y = elementwise_add(n, Y=k)",
            "- wrong - -");
        row("weight w:float32[8x8]; a = matmul_v2(x, w); y = transpose2(w) axis=[1|0]; b = matmul_v2(a, y)",
            "- wrong - -");
        row("weight w:float32[8x4]; a = matmul_v2(x, w); y = transpose2(w) axis=[1|0]; b = matmul_v2(a, y)", "- - - -");
        row("a:float32[-1x2x-1x-1] = slice(Input=free) axes=[2] starts=[0] ends=[5]; "
            "y = bilinear_interp_v2(a, OutSize=sizes) scale=1.4",
            "- wrong - fails");
        row("weight w:float32[2x2x3x3]; a = fake_quantize_dequantize_moving_average_abs_max(x); "
            "b = fake_channel_wise_quantize_dequantize_abs_max(w); y = conv2d(Input=a, Filter=b)",
            "wrong - - -");
    }
    void verdictsDependOnTheUse()
    {
        QFETCH(QString, op);
        QFETCH(QString, verdicts);
        const TestModel model(Form::Legacy, inputs + op.toStdString() + "; output y");
        const Document& document = *model.document();
        std::vector<std::string> found;
        for (const char* name : {"lite:x86@2.12", "openvino", "paddle2onnx@1.3.1", "paddle2onnx@2.1.0"}) {
            const Finder finder(rulesOf(*findTool(name, "legacy")), document.model(), document.program(),
                                document.flow());
            std::vector<Finding> findings = finder.at(document.program().values[model.value("y")].writer);
            // A sketch leaves out most attributes.
            std::erase_if(findings, [](const Finding& finding) { return finding.mends.has_value(); });
            const std::optional<Finding> first = foremost(findings);
            found.emplace_back(first ? nameOf(first->harm) : "-");
        }
        COMPARE_TEXT(joined(found), verdicts.toStdString());
    }

    void someUsesFailInOneVersion_data()
    {
        QTest::addColumn<QString>("tool");
        QTest::addColumn<QString>("ops");
        QTest::addColumn<QString>("reason");
        const auto row = [](const char* tool, const std::string& ops, const char* reason) {
            QTest::newRow(ops.c_str()) << tool << ops.c_str() << reason;
        };
        const std::string sum = "a:float32[] = reduce_sum(x) reduce_all=true; ";
        row("lite:x86@2.14rc0", sum + "k:float32[] = fill_constant() value=0.0 dtype=5; y = greater_than(a, Y=k)",
            "0-d");
        row("lite:x86@2.14rc0", sum + "y = greater_than(a, Y=a)", "");
        row("paddle2onnx@1.3.1",
            "k:int32[] = slice(Input=sizes) axes=[0] starts=[0] ends=[1] decrease_axis=[0]; y = linspace(Num=k)",
            "0-d");
        row("paddle2onnx@2.1.0", "a:float32[] = sum(x); y = expand(a, sizes)", "0-d");
    }
    void someUsesFailInOneVersion()
    {
        QFETCH(QString, tool);
        QFETCH(QString, ops);
        QFETCH(QString, reason);
        const bool isPir = tool.endsWith("2.1.0");
        const TestModel model(isPir ? Form::Pir : Form::Legacy, inputs + ops.toStdString() + "; output y");
        const Document& document = *model.document();
        const Finder finder(rulesOf(*findTool(tool.toStdString(), isPir ? "pir" : "legacy")), document.model(),
                            document.program(), document.flow());
        std::string reasons;
        for (const Finding& finding : finder.at(document.program().values[model.value("y")].writer)) {
            // A sketch leaves out most attributes.
            reasons += finding.reason.ends_with("lacks.") ? "" : finding.reason;
        }
        QCOMPARE(reasons.empty(), reason.isEmpty());
        VERIFY_CONTAINS(reasons, reason.toStdString());
    }

    void onlyASlightDifferenceIsAccepted()
    {
        const auto judged = [](const char* op) {
            const TestModel model(Form::Legacy, fmt::format("{}{}; output y", inputs, op));
            const Assessment assessment = assess(*model.document(), must(findBackend("lite:x86", "legacy")));
            return fmt::format("{}: {}", assessment.isAccepted(), summaryOf(assessment));
        };
        COMPARE_TEXT(judged("y = gelu(x) approximate=true"), "true: 1 op known to differ slightly");
        COMPARE_TEXT(judged("y = leaky_relu(x) alpha=2.0"), "false: 1 op known to be wrong");
        COMPARE_TEXT(judged("y = relu6(x)"), "false: 1 op known to fail");
    }

    void aReasonSaysIfOnlyARunCanTell()
    {
        const auto reasonFor = [](const char* operand) {
            const TestModel model(Form::Legacy,
                                  fmt::format("{}k:int64[1] = fill_constant() shape=[1] value=-2.0 dtype=3; "
                                              "y:int64[4] = elementwise_div(n, Y={}) axis=-1; output y",
                                              inputs, operand));
            const Document& document = *model.document();
            return reasonOf(document.program(), assess(document, must(findBackend("openvino", "legacy"))),
                            model.op("elementwise_div"));
        };
        COMPARE_TEXT(reasonFor("k"), "It rounds a negative quotient the other way.");
        VERIFY_CONTAINS(reasonFor("n"), "depends on sizes or values that only a run gives");
    }

    void aPirOpIsJudgedAndNotOfferedForAdapting()
    {
        const TestModel model(Form::Pir, "input x:float32[1x2x8x8]; weight w:float32[2x2x3x3]; "
                                         "y = conv2d(x, w) padding_algorithm=\"SAME\" dilations=[2|2]; output y");
        const Assessment assessment = assess(*model.document(), must(findBackend("paddle2onnx", "pir")));
        QCOMPARE(assessment.count(Harm::Fails), 1U);
        QCOMPARE(assessment.countAdaptable(), 0U);
    }
};

QTEST_GUILESS_MAIN(TestRules)
#include "test_rules.moc"
