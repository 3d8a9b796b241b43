#include "core/analysis/structure/contents.h"
#include "core/document/search.h"
#include "core/picture/diagram/labels.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::diagram;
using namespace shears::test;

namespace {

Diagram drawn(const TestModel& model, const Framing& framing = {})
{
    const Document& document = *model.document();
    return diagramOfOps(model.document(), std::make_shared<Folds>(findFolds(document.program(), document.flow())),
                        framing);
}

/// "<x> conv2d[Filter 3](a) <a>": lone pills, and cards with their rows and pills.
std::string textOf(const Diagram& diagram)
{
    std::string text;
    for (const Node& node : diagram.nodes) {
        text += (text.empty() ? "" : " ") + titleOf(diagram, node);
        for (const Row& row : node.rows) {
            const Label label = labelOf(diagram, node, row, {});
            text += fmt::format("[{} {}]", label.text, label.detail);
        }
        for (const Pill& pill : node.pills) {
            const std::string name = labelOf(diagram, node, pill).text;
            text += node.hasCard() ? "(" + name + ")" : "<" + name + ">";
        }
    }
    return text;
}

/// The variables, ops and weights, with bars between.
std::string found(const TestModel& model, std::string_view query)
{
    const Program& program = model.document()->program();
    const SearchHits results = search(*model.document(), query);
    std::string text;
    for (const std::vector<Item>* items : {&results.variables, &results.ops, &results.weights}) {
        for (const Item& item : *items) {
            text += item == items->front() ? "" : " ";
            text += item.op() ? std::string(program.ops[item.op()].type) : labelOf(program, item.value());
        }
        text += items == &results.weights ? "" : "|";
    }
    return text;
}

} // namespace

class TestDiagram : public QObject {
    Q_OBJECT

private slots:
    void weightsAreRowsAndUnreadResultsAreHidden()
    {
        const TestModel model(Form::Legacy, R"(
            input x; weight w:float32[3x3] m:float32[3] v:float32[3] s:float32[3]
            a = conv2d(x, Filter=w); b, saved = norm(a, Mean=m, Variance=v, Scale=s); unread = exp(b); output b)");
        COMPARE_TEXT(textOf(drawn(model)),
                     "<x> conv2d[Filter 3×3](a) norm[Mean, Scale, Variance size 3](b) exp(unread) <b>");
    }

    void namelessConstantsAndListsAreNoCards()
    {
        const TestModel model(Form::Pir, "input x; k:int32[1] = full() value=2.0; l = combine(x, x)\n"
                                         "y = concat(l, k); output y");
        const Diagram diagram = drawn(model);
        QCOMPARE(diagram.nodes.size(), 3U);
        VERIFY_CONTAINS(textOf(diagram), "concat[axis = 2]");
        QVERIFY(diagram.nodeOf(model.op("full")) == diagram.nodeOf(model.op("concat")));
    }

    void eachWriteOfANameHasItsOwnPill()
    {
        const TestModel model(Form::Legacy, "input x; a = relu(x); a = exp(a); output a");
        const Diagram diagram = drawn(model);
        COMPARE_TEXT(textOf(diagram), "<x> relu(a) exp(a) <a>");
        QVERIFY(diagram.nodes[NodeId(1)].pills.front().value != diagram.nodes[NodeId(2)].pills.front().value);
    }

    void aCutAloneShowsItsOwnEnds()
    {
        const TestModel model(Form::Legacy, "input x; a = relu(x); b = exp(a); c = tanh(b); output c");
        const auto plan = std::make_shared<const Plan>(must(model.plan("--feed a --target b")));
        COMPARE_TEXT(textOf(drawn(model, {.onlyKept = plan})), "<a> exp(b) <b>");
    }

    void manyInputsOfOneCardShareAPillWhileFolding()
    {
        std::string inputs;
        for (int i = 0; i < 20; ++i) {
            inputs += fmt::format("{}x{}", i == 0 ? "" : ", ", i);
        }
        std::string declared = inputs;
        std::erase(declared, ',');
        const TestModel model(Form::Legacy,
                              fmt::format("input k {}; y = concat({}); z = mul(y, Y=k); output z", declared, inputs));
        QCOMPARE(drawn(model).nodes.size(), 24U);
        const auto folds = std::make_shared<Folds>(Folds{.innermost = Table<OpId, FoldId>(24)});
        folds->all.add({});
        const Diagram folded =
            diagramOfOps(model.document(), folds, {.unfolding = {Level::Architecture, Table<FoldId, bool>(1, true)}});
        COMPARE_TEXT(textOf(folded), "<k> <20 inputs> concat(y) mul(z) <z>");
        QCOMPARE(folded.problem.links.size(), 4U);
    }

    void aFoldCountsTheKeptOpsOfItsLoops()
    {
        std::string sketch = "input h0 c\n";
        for (int i = 1; i <= 4; ++i) {
            sketch += fmt::format("weight w{0}; p{0} = matmul(h{1}, Y=w{0}); q{0} = relu(p{0}); h{0} = exp(q{0})\n"
                                  "while c {{\n h{0} = tanh(h{0}) \n}}\n",
                                  i, i - 1);
        }
        const TestModel model(Form::Legacy, sketch + "y = arg_max(h4); output y");
        const Program& program = model.document()->program();
        const Folds folds = findFolds(program, model.document()->flow());
        const FoldId run(
            static_cast<std::size_t>(std::ranges::find(folds.all, Fold::Kind::Run, &Fold::kind) - folds.all.begin()));
        QCOMPARE(folds.all[run].opCount, 20U);
        const Marks marks(*model.document(), folds, std::make_shared<const Plan>(must(model.plan("--target h3"))), {});
        QCOMPARE(marks.keptIn(run).value(), 15U);
        QVERIFY(resultsOf(program, model.document()->flow(), folds, run) == std::vector{model.value("h4")});
    }

    void longNamesLoseTheirMiddleBetweenCharacters()
    {
        COMPARE_TEXT(shortened("输入图像的尺寸", 5), "输入…尺寸");
        COMPARE_TEXT(shortened("a\nb", 9), "a\\x0ab");
    }

    void searches_data()
    {
        QTest::addColumn<QString>("query");
        QTest::addColumn<QString>("expected");
        QTest::newRow("all") << "" << "x conv_0 top|conv2d arg_max|conv_w";
        QTest::newRow("any case") << "CONV" << "conv_0|conv2d|conv_w";
        QTest::newRow("expression") << "^conv_\\d" << "conv_0||";
        QTest::newRow("no expression") << "conv(" << "||";
        QTest::newRow("type") << "type:arg" << "top|arg_max|";
        QTest::newRow("dtype") << "dtype:int64" << "top|arg_max|";
        QTest::newRow("shape") << "?x96" << "conv_0|conv2d|";
        QTest::newRow("whole sizes") << "shape:9" << "||";
        QTest::newRow("attribute") << "axis=1" << "top|arg_max|";
        QTest::newRow("other value") << "axis=2" << "||";
        QTest::newRow("attribute as a last resort") << "NCHW" << "|conv2d|";
        QTest::newRow("all words") << "conv shape:3x3" << "||conv_w";
        QTest::newRow("place") << "0:2" << "|arg_max|";
    }
    void searches()
    {
        QFETCH(QString, query);
        QFETCH(QString, expected);
        const TestModel model(Form::Legacy, R"(
            input x; weight conv_w:float32[3x3]
            conv_0:float32[-1x96] = conv2d(x, Filter=conv_w) data_format="NCHW"
            top:int64[1] = arg_max(conv_0) axis=1; output top)");
        COMPARE_TEXT(found(model, query.toStdString()), expected.toStdString());
    }
};

QTEST_GUILESS_MAIN(TestDiagram)
#include "test_diagram.moc"
