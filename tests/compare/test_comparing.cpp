#include "core/analysis/matching/alignment.h"
#include "core/jobs/compare/divergence.h"
#include "core/jobs/compare/dump.h"
#include "tests/compare/stacks.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

#include <cmath>
#include <random>

using namespace shears;
using namespace shears::compare;
using namespace shears::test;

namespace {

constexpr const char* branching = R"(
    input x c:bool[1]
    var h
    if c {
        h = relu(x)
    } else {
        h = tanh(x)
    }
    y = exp(h)
    output y)";

constexpr const char* looping = R"(
    input x n:int64[1]
    i:int64[1] = full() shape=[1] value=0.0 dtype=3
    h = abs(x)
    c:bool[1] = less_than(i, Y=n)
    while c {
        g = add(h, Y=h)
        h = relu6(g)
        i = increment(i)
        c = less_than(i, Y=n)
    }
    output h)";

/// "+tanh -relu softmax(axis: 1 → 0)".
std::string differences(const TestModel& a, const TestModel& b)
{
    const Comparison comparison = must(compareModels(*a.document(), *b.document()));
    std::vector<std::string> parts;
    for (const Addition& addition : comparison.added) {
        parts.push_back(fmt::format("+{}", b.document()->program().ops[addition.op].type));
    }
    for (const OpId op : comparison.removed) {
        parts.push_back(fmt::format("-{}", a.document()->program().ops[op].type));
    }
    for (const Change& change : comparison.changed) {
        parts.push_back(
            fmt::format("{}({})", change.a ? a.document()->program().ops[change.a].type : "", change.what()));
    }
    return fmt::format("{}", fmt::join(parts, " "));
}

std::string differences(Form form, const std::string& a, const std::string& b)
{
    return differences(TestModel(form, a, std::nullopt), TestModel(form, b, std::nullopt));
}

Tensor sixFloats(float factor = 1)
{
    return Tensor::of<float>({2, 3}, {-factor, 0, factor, 2 * factor, 3 * factor, 4 * factor});
}

RunComparison runBoth(const TestModel& a, const TestModel& b, const Inputs& inputs, DivergenceOptions options = {})
{
    const Comparison comparison = must(compareModels(*a.document(), *b.document()));
    return must(
        findDivergence(*a.document(), inputs, *b.document(), inputsOfSecond(comparison, inputs), comparison, options));
}

std::size_t longestCommonLength(const std::vector<std::uint64_t>& a, const std::vector<std::uint64_t>& b)
{
    std::vector lengths(a.size() + 1, std::vector<std::size_t>(b.size() + 1));
    for (std::size_t i = 0; i < a.size(); ++i) {
        for (std::size_t j = 0; j < b.size(); ++j) {
            lengths[i + 1][j + 1] = std::max({lengths[i][j + 1], lengths[i + 1][j], lengths[i][j] + (a[i] == b[j])});
        }
    }
    return lengths.back().back();
}

} // namespace

class TestComparing : public QObject {
    Q_OBJECT

private slots:
    void alignmentFindsALongestCommonSubsequence()
    {
        std::mt19937 random(1);
        for (int round = 0; round < 200; ++round) {
            const std::size_t longest = round == 0 ? 3000 : 30;
            std::vector<std::uint64_t> a(round == 0 ? longest : random() % longest);
            std::vector<std::uint64_t> b(round == 0 ? longest : random() % longest);
            for (auto* list : {&a, &b}) {
                std::ranges::generate(*list, [&] { return random() % 4; });
            }
            const auto pairs = commonSubsequence(a, b);
            for (std::size_t i = 0; i < pairs.size(); ++i) {
                QCOMPARE(a.at(pairs[i].first), b.at(pairs[i].second));
                QVERIFY(i == 0 || (pairs[i - 1].first < pairs[i].first && pairs[i - 1].second < pairs[i].second));
            }
            QVERIFY(round == 0 ? pairs.size() > longest / 2 : pairs.size() == longestCommonLength(a, b));
        }
    }

    void namesOrderAndBookkeepingAreNoDifference_data() { addBothForms(); }
    void namesOrderAndBookkeepingAreNoDifference()
    {
        QFETCH(Form, form);
        COMPARE_TEXT(differences(form, "input x; a = relu(x); b = tanh(x); c = subtract(a, Y=b); output c",
                                 "input y; a = tanh(y) op_namescope=\"/s/\" use_cudnn=true; c = relu(y);"
                                 "b = subtract(c, Y=a); output b"),
                     "");
    }

    void eachKindOfChangeIsToldInAClause_data() { addBothForms(); }
    void eachKindOfChangeIsToldInAClause()
    {
        QFETCH(Form, form);
        const std::string model = "input x z; weight w; a = pow(x, Y=w); b = softmax(a) axis=1; c = exp(z); output b c";
        const auto after = [&](const char* part, const char* other) {
            return differences(form, model, with(model, part, other));
        };
        COMPARE_TEXT(after("axis=1", "axis=0"), "softmax(axis: 1 → 0)");
        COMPARE_TEXT(after("axis=1", "axis=1 new=2"), "softmax(new: not set → 2)");
        COMPARE_TEXT(after("weight w", "weight w:float32[3]"), "pow(weight 'w': 2×3 → 3)");
        COMPARE_TEXT(after("exp(z)", "sin(z)"), "+sin -exp");
        COMPARE_TEXT(after("output b c", "output b c a"), "+fetch");
        VERIFY_CONTAINS(after("input x", "input x:float32[4x3]"), "(input 'x': 2×3 → 4×3)");
        VERIFY_CONTAINS(after("a = pow", "a:float64[2x3] = pow"), "': float32 2×3 → float64 2×3)");
        VERIFY_CONTAINS(after("input x z", "input z x"), "input 'z': position 1 → 0");
        VERIFY_CONTAINS(after("output b c", "output c b"), "position 0 → 1");
        VERIFY_CONTAINS(after("exp(z)", "exp(x)"), ": 'z' → 'x')");
        VERIFY_CONTAINS(after("c = exp(z)", "d = sin(x); c = exp(d)"), "+sin exp(");
    }

    void shapesThatFollowFromAChangeAreKeptApart()
    {
        const std::string model = "input x; a:float32[2] = mean(x) axis=1; b:float32[2] = relu(a); output b";
        const TestModel a(Form::Pir, model);
        const TestModel b(Form::Pir, with(with(with(model, "axis=1", "axis=0"), "[2]", "[3]"), "[2]", "[3]"));
        const Comparison comparison = must(compareModels(*a.document(), *b.document()));
        QCOMPARE(comparison.changed.size(), 1U);
        COMPARE_TEXT(comparison.changed.front().what(), "axis: 1 → 0; result '%2': 2 → 3");
        QVERIFY(comparison.consequences.size() == 1 && comparison.consequences.front().a == a.op("relu"));
    }

    void changesAmongEqualLayersAreFoundExactly_data() { addBothForms(); }
    void changesAmongEqualLayersAreFoundExactly()
    {
        QFETCH(Form, form);
        const TestModel a(form, stackOf(60), std::nullopt);
        const TestModel b(form, stackOf(60, {{"q7", "relu"}, {"h30", "relu"}, {"k52", "tanh"}}), std::nullopt);
        const Comparison comparison = must(compareModels(*a.document(), *b.document()));
        COMPARE_TEXT(comparison.summary(), "3 ops added");
        for (std::size_t i = 0; const std::string name : {"q7", "h30", "k52"}) {
            QVERIFY(comparison.added[i].op == b.document()->program().values[b.value("extra_" + name)].writer);
            QVERIFY(comparison.added[i++].beside == a.document()->program().values[a.value(name)].writer);
        }
        COMPARE_TEXT(must(compareModels(*b.document(), *a.document())).summary(), "3 ops removed");
        const TestModel higher(form, stackOf(62), std::nullopt);
        COMPARE_TEXT(must(compareModels(*a.document(), *higher.document())).summary(), "10 ops added");
    }

    void blocksAreComparedWithinAndAcrossFormats()
    {
        for (const Form first : {Form::Legacy, Form::Pir}) {
            for (const Form second : {Form::Legacy, Form::Pir}) {
                const auto after = [&](const char* model, const char* part, const char* other) {
                    return differences(TestModel(first, model), TestModel(second, with(model, part, other)));
                };
                COMPARE_TEXT(after(branching, "", ""), "");
                COMPARE_TEXT(after(branching, "tanh", "sin"), "+sin -tanh");
                QVERIFY(!after(branching, "relu(x)\n    } else {\n        h = tanh", "tanh(x)\n } else {\n h = relu")
                             .empty());
                COMPARE_TEXT(after(looping, "", ""), "");
                COMPARE_TEXT(after(looping, "relu6", "sin"), "+sin -relu6");
                VERIFY_CONTAINS(after(looping, "value=0.0", "value=1.0"), "value: 0 → 1");
                VERIFY_CONTAINS(after(looping, "add(h, Y=h)", "add(h, Y=x)"), "→ 'x'");
            }
        }
    }

    void whatNothingReadsIsComparedToo_data() { addBothForms(); }
    void whatNothingReadsIsComparedToo()
    {
        QFETCH(Form, form);
        const std::string model =
            "input x c:bool[1]; var h; if c {; h = full() value=1.0; } else {; h = abs(x); }; output x";
        VERIFY_CONTAINS(differences(form, model, with(model, "1.0", "2.0")), "(value: 1 → 2)");
    }

    void constantOperandsAreAttributesAcrossFormats()
    {
        const TestModel legacy(Form::Legacy,
                               "input x; y = scale(x) scale=0.1 bias=0.0; z = add(y, Y=x) axis=-1; output z");
        const std::string pir = "input x; k:float32[1] = full() shape=[1] value=0.1; y = scale(x, k) bias=0.0;"
                                "z = add(y, x); output z";
        COMPARE_TEXT(differences(legacy, {Form::Pir, pir}), "");
        COMPARE_TEXT(differences(legacy, {Form::Pir, with(pir, "0.1", "0.2")}), "scale(scale: 0.1 → 0.2)");
        COMPARE_TEXT(differences(Form::Pir, pir, with(pir, "scale(", "pow(")), "+pow -scale");
        COMPARE_TEXT(differences(Form::Pir, pir, with(pir, "0.1", "0.2")), "full(value: 0.1 → 0.2)");
        const TestModel broadcast(Form::Legacy,
                                  "input x; y = scale(x) scale=0.1 bias=0.0; z = add(y, Y=x) axis=0; output z");
        COMPARE_TEXT(differences(broadcast, {Form::Pir, pir}), "elementwise_add(axis: 0 → -1)");
    }

    void whatOneFormatNeedsToSayTheSameIsNoDifference()
    {
        const TestModel legacy(Form::Legacy, R"(
            input x n:int64[]; weight w
            Output=a = conv2d_transpose(Input=x, Filter=w) fuse_brelu_threshold=6.0 fuse_relu=false
            b = scale(a) scale=1.0 bias=0.0
            m:int64[1] = reshape(n) shape=[1]
            c = tile(b, RepeatTimes=m)
            output c)");
        const TestModel pir(Form::Pir, R"(
            input x n:int64[]; weight w
            none:int64[0] = full_int_array() value=[]
            a = conv2d_transpose(x, w, none)
            c = tile(a, n)
            output c)");
        COMPARE_TEXT(differences(legacy, pir), "");
    }

    void unknownOpsAreComparedAcrossFormats()
    {
        const std::string model = "input x z; weight w; y = mystery(First=x, Second=z, Table=w) level=1; output y";
        const TestModel legacy(Form::Legacy, model);
        COMPARE_TEXT(differences(legacy, {Form::Pir, model}), "");
        COMPARE_TEXT(differences(legacy, {Form::Pir, with(model, "level=1", "level=2")}), "mystery(level: 1 → 2)");
        VERIFY_CONTAINS(differences(legacy, {Form::Pir, with(model, "Second=z", "Second=x")}), "'z' → 'x'");
    }

    void aConstantsTypeAndAStatedDefaultCountAcrossFormats()
    {
        const auto constant = [](std::string_view type, int code) {
            return fmt::format("input x; c:{}[1] = full() shape=[1] value=1.0 dtype={}; y = odd(x, Y=c); output y",
                               type, code);
        };
        const TestModel legacy(Form::Legacy, constant("float32", 5));
        COMPARE_TEXT(differences(legacy, {Form::Pir, constant("float32", 5)}), "");
        VERIFY_CONTAINS(differences(legacy, {Form::Pir, constant("int32", 2)}), "dtype: float32 → int32");
        const auto added = [&](std::string_view type, int code) { return with(constant(type, code), "odd", "add"); };
        VERIFY_CONTAINS(differences({Form::Legacy, added("float32", 5)}, {Form::Pir, added("float64", 6)}),
                        "float32 → float64");

        const std::string bare = "input x; y = softmax(x); output y";
        COMPARE_TEXT(differences({Form::Legacy, bare}, {Form::Pir, with(bare, "(x)", "(x) axis=-1")}), "");
        VERIFY_CONTAINS(differences({Form::Legacy, bare}, {Form::Pir, with(bare, "(x)", "(x) axis=0")}), "axis");
    }

    void aDumpedTensorThatCannotBeComputedIsNoAgreement()
    {
        const TestModel model(Form::Legacy, "input x; a = assign(x); y = mystery(a); output y");
        const Inputs inputs{{model.value("x"), sixFloats()}};
        QVERIFY(must(compareWithDump(*model.document(), inputs, {{{"a", sixFloats()}}})).isSame());
        const DumpComparison partial =
            must(compareWithDump(*model.document(), inputs, {{{"a", sixFloats()}, {"y", sixFloats()}}}));
        QVERIFY(!partial.isSame());
        COMPARE_TEXT(partial.summary(), "1 tensor could not be computed, and so not compared");
    }

    void weightsAreComparedByContent()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy,
                              "input x; weight v w; a = add(x, Y=v); b = add(a, Y=w); c = add(b, Y=w); output c");
        const auto changed = [&](std::string bytes) {
            const Path program = model.writeTo(scratch.path());
            writeFile(scratch / "model.pdiparams", bytes);
            return compareModels(*model.document(), *must(Document::open(program)));
        };
        std::string bytes = model.weightBytes();
        QVERIFY(must(changed(bytes)).isSame());
        bytes[bytes.size() - 4] ^= 1;
        const Comparison comparison = must(changed(bytes));
        QCOMPARE(comparison.changed.size(), 1U);
        VERIFY_CONTAINS(comparison.changed.front().what(), "weight 'w': 1 of 6 values differs, by ");
        VERIFY_CONTAINS(errorOf(changed(bytes.substr(0, bytes.size() - 4))), "model.pdiparams");

        const TestModel bare(Form::Legacy, stackOf(1), std::nullopt);
        const Comparison vague = must(compareModels(*bare.document(), *TestModel(Form::Legacy, stackOf(1)).document()));
        QVERIFY(!vague.isSame() && !vague.comparedWeights && vague.warnings.size() == 1);
        COMPARE_TEXT(vague.changed.front().what(), "weights: the first model has none");
        const Comparison programs = must(compareModels(*bare.document(), *bare.document()));
        QVERIFY(programs.isSame());
        COMPARE_TEXT(programs.summary(), "The programs are the same, and neither has weights");
        QVERIFY(!compareModels(*model.document(), *model.document(), [](auto, auto) { return false; }));
    }

    void theFirstTensorThatDiffersIsNamed_data() { addBothForms(); }
    void theFirstTensorThatDiffersIsNamed()
    {
        QFETCH(Form, form);
        const TestModel a(form, stackOf(4));
        const Inputs inputs{{a.value("x"), sixFloats()}};
        const RunComparison same = runBoth(a, a, inputs);
        QVERIFY(!same.first && same.agreeing == 23);
        const TestModel replaced(form, with(stackOf(4), "r2 = relu", "r2 = exp"));
        QVERIFY(runBoth(a, replaced, inputs).first->values == ValuePair(a.value("r2"), replaced.value("r2")));
        const RunComparison piecemeal = runBoth(a, replaced, inputs, {.budgetBytes = 1});
        QVERIFY(piecemeal.first->values.a == a.value("r2") && piecemeal.agreeing == 15);
        QVERIFY(runBoth(a, {form, stackOf(4, {{"k1", "exp"}})}, inputs).first->values.a == a.value("s1"));
        QVERIFY(runBoth(a, {form, stackOf(4, {{"end", "exp"}})}, inputs).first->values.a == a.value("end"));
        QVERIFY(!runBoth(a, replaced, inputs, {.tolerance = 1e30}).first);

        const TestModel unknown(form, with(stackOf(4), "r2 = relu", "r2 = mystery"));
        VERIFY_CONTAINS(runBoth(a, unknown, inputs).first->gap.text(), "not computed in the second model");
        const RunComparison partial = runBoth(unknown, unknown, {{unknown.value("x"), sixFloats()}});
        QVERIFY(!partial.first && partial.warnings.size() == 1);
    }

    void aLoopIsComparedTurnByTurn()
    {
        const TestModel a(Form::Legacy, looping);
        const Inputs inputs{{a.value("x"), sixFloats(0.25)}, {a.value("n"), Tensor::of({1}, Dims{5})}};
        const RunComparison run = runBoth(a, {Form::Pir, with(looping, "relu6", "relu")}, inputs);
        QVERIFY(a.document()->program().values[run.first->values.a].writer == a.op("relu6"));
        QCOMPARE(run.first->iteration, 2U);
    }

    void aDumpIsMatchedByNameOrByValues()
    {
        const TestModel model(Form::Legacy, "input x:float32[40]; a:float32[40] = sin(x); b:float32[40] = exp(a);"
                                            "c:float32[40] = square(x); output b c");
        const auto tensorOf = [](const auto& function) {
            std::vector<float> numbers(40);
            std::ranges::generate(numbers, [&, x = 0.0F]() mutable { return function(x++); });
            return Tensor::of({40}, numbers);
        };
        const Inputs inputs{{model.value("x"), tensorOf([](float x) { return x; })}};
        NamedTensors dump{{"a", tensorOf([](float x) { return std::sin(x); })},
                          {"blob", tensorOf([](float x) { return std::exp(std::sin(x)) + 0.01F; })},
                          {"c", tensorOf([](float x) { return x == 7 ? NAN : x * x; })},
                          {"noise", tensorOf([](float x) { return std::cos(x * x); })},
                          {"other", sixFloats()}};
        const DumpComparison found = must(compareWithDump(*model.document(), inputs, {dump}));
        COMPARE_TEXT(found.summary(), "2 of 3 tensors differ");
        QVERIFY(found.firstDivergence()->value == model.value("b") && !found.firstDivergence()->isByName);
        COMPARE_TEXT(found.matches.back().gap.text(), "has 49 where the other has nan");
        COMPARE_TEXT(fmt::format("{}", fmt::join(found.unmatched, " ")), "noise other");
        QVERIFY(
            must(compareWithDump(*model.document(), inputs, {dump}, {.tolerance = 0.01})).firstDivergence()->value ==
            model.value("c"));
        QVERIFY(!must(compareWithDump(*model.document(), inputs, {{{"other", sixFloats()}}})).comparedResults);
        VERIFY_CONTAINS(errorOf(compareWithDump(*model.document(), {}, {dump})), "the input 'x' is not given");
    }

    void coordinatesDoNotHideAWrongClassOrScore()
    {
        const TestModel model(Form::Legacy, "input x:float32[1x6]; y:float32[1x6] = relu(x); output y");
        const auto box = [](float label, float score, float right) {
            return Tensor::of({1, 6}, std::vector<float>{label, score, 10, 20, right, 300});
        };
        const auto passes = [&](const Tensor& array) {
            const Inputs inputs{{model.value("x"), box(1, 0.9F, 200)}};
            return must(compareWithDump(*model.document(), inputs, {{{"y", array}}}, {.tolerance = 0.01})).isSame();
        };
        QVERIFY(passes(box(1, 0.905F, 202)));
        QVERIFY(!passes(box(2, 0.9F, 200)));
        QVERIFY(!passes(box(1, 0, 200)));

        // A check, and a comparison op by op, go by the same rule.
        const Difference gap = differenceOf(box(1, 0.9F, 2000), box(1, 0.8F, 2000), Strictness::Types);
        QVERIFY(!gap.isWithin(usualTolerance));
        COMPARE_TEXT(gap.text(), "differs by up to 0.1 in the scores of its boxes");
    }

    void aWrongInnerTensorIsNamedThoughTheOutputAgrees()
    {
        const TestModel model(Form::Legacy, "input x; a = relu(x); b = relu(a); output b");
        const auto scaled = [](float by) {
            return Tensor::of({2, 3}, std::vector<float>{by, 2 * by, 3 * by, 4 * by, 5 * by, 6 * by});
        };
        const auto comparedWith = [&](float inner) {
            const Dump dump{{{"a", scaled(inner)}, {"b", scaled(1)}}};
            return must(compareWithDump(*model.document(), {{model.value("x"), scaled(1)}}, dump));
        };
        VERIFY_CONTAINS(comparedWith(3).summary(), "do not show the difference in 'a'");
        const DumpComparison spoilt = comparedWith(std::numeric_limits<float>::quiet_NaN());
        QVERIFY(spoilt.fault == model.value("a"));
        QCOMPARE(spoilt.matches.front().likeness.cosine, 0.0);
    }
};

QTEST_GUILESS_MAIN(TestComparing)
#include "test_comparing.moc"
