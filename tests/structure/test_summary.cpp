#include "core/document/summary.h"
#include "core/picture/diagram/op_summary.h"
#include "tests/structure/networks.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

struct Summarised {
    explicit Summarised(const std::string& sketch, Form form = Form::Legacy) : model(form, sketch, std::nullopt) {}

    std::string titlesBelow(OutlineId id) const
    {
        return joined(
            collect(summary.outline.entries[id].children,
                    [this](OutlineId child) { return titleOf(program, folds, summary.outline.entries[child]); }),
            ", ");
    }

    std::string parts() const { return titlesBelow(Outline::root); }
    FoldId fold(std::string_view title) const
    {
        return FoldId(static_cast<std::size_t>(std::ranges::find(folds.all, title, &Fold::title) - folds.all.begin()));
    }

    bool isIn(const std::string& name, std::string_view title) const
    {
        return holds(folds, fold(title), program.values[model.value(name)].writer);
    }

    std::string suggestions() const
    {
        return joined(collect(summary.suggestions, [](const Suggestion& one) { return std::string(one.name); }));
    }

    bool suggests(std::string_view name, const std::vector<std::string>& targets) const
    {
        const auto found = std::ranges::find(summary.suggestions, name, &Suggestion::name);
        return found != summary.suggestions.end() &&
               found->targets == collect(targets, [this](const std::string& target) { return model.value(target); });
    }

    TestModel model;
    const Program& program = model.document()->program();
    Folds folds = findFolds(program, model.document()->flow());
    Summary summary = summarise(*model.document(), folds);
};

std::string transformer(bool normsFirst)
{
    std::string sketch =
        "input ids:int64[1x8]; weight table:float32[50x4] w:float32[4x4]; x0 = embedding(Ids=ids, W=table)\n";
    constexpr const char* attention =
        "q{0} = matmul({2}, Y=w); k{0} = matmul({2}, Y=w); v{0} = matmul({2}, Y=w); s{0} = matmul(q{0}, Y=k{0}); "
        "p{0} = softmax(s{0}); o{0} = matmul(p{0}, Y=v{0}); r{0} = add(x{1}, Y=o{0}); n{0} = layer_norm(r{0}); "
        "f{0} = matmul(n{0}, Y=w); g{0} = gelu(f{0}); h{0} = matmul(g{0}, Y=w)\n";
    for (int i = 1; i <= 4; ++i) {
        sketch += normsFirst ? fmt::format("m{0} = layer_norm(x{1})\n", i, i - 1) : "";
        sketch += fmt::format(attention, i, i - 1, normsFirst ? fmt::format("m{}", i) : fmt::format("x{}", i - 1));
        sketch += normsFirst ? fmt::format("x{0} = add(r{0}, Y=h{0})\n", i)
                             : fmt::format("t{0} = add(n{0}, Y=h{0}); x{0} = layer_norm(t{0})\n", i);
    }
    return sketch + "y = matmul(x4, Y=w); output y";
}

std::string cardText(Form form, const std::string& statements)
{
    const TestModel model(form, "input x; " + statements + "; output y", std::nullopt);
    const Program& program = model.document()->program();
    return diagram::summaryOf(program, program.values[model.value("y")].writer);
}

} // namespace

class TestSummary : public QObject {
    Q_OBJECT

private slots:
    void aDetectorHasABackboneANeckHeadsAndPostProcessing_data() { addBothForms(); }
    void aDetectorHasABackboneANeckHeadsAndPostProcessing()
    {
        QFETCH(Form, form);
        const Summarised net(pyramidDetector(), form);
        COMPARE_TEXT(net.parts(), "backbone, neck, 2 heads, post-processing");
        COMPARE_TEXT(net.titlesBelow(net.summary.outline.ofFolds[net.fold("backbone")]),
                     "stem, stage 1, stage 2, stage 3");
        COMPARE_TEXT(net.folds.all[net.fold("backbone")].note, "1/8  1/16");
        QVERIFY(net.isIn("c4", "stage 3") && net.isIn("p4", "neck") && net.isIn("p3", "neck"));
        QVERIFY(net.isIn("tower3", "head 1") && net.isIn("head4", "head 2") && net.isIn("flat3", "post-processing"));
    }

    void otherNetworksAreNamedByWhatTheyDo()
    {
        COMPARE_TEXT(Summarised(classifier()).parts(), "backbone, classifier");
        QVERIFY(Summarised(classifier()).isIn("c4", "backbone"));
        COMPARE_TEXT(Summarised(segmenter()).parts(), "backbone, decoder, head, post-processing");
        COMPARE_TEXT(Summarised(R"(
            input a:int64[1] b:int64[1]; weight t:float32[9x3] w:float32[3x3]
            e = embedding(Ids=a, W=t); f = embedding(Ids=b, W=t); c = concat(e, f)
            h = matmul(c, Y=w); r = relu(h); y = matmul(r, Y=w); output y)")
                         .parts(),
                     "embeddings, dense layers, head");
    }

    void everyLayerOfATransformerIsInItsRun()
    {
        for (const bool normsFirst : {false, true}) {
            const Summarised net(transformer(normsFirst));
            COMPARE_TEXT(net.parts(), "embeddings, transformer, head");
            COMPARE_TEXT(net.folds.all[net.fold("transformer")].note, "4 × transformer layer");
        }
    }

    void predictionsKeepTheirBias()
    {
        const std::string start = "input x label; weight w:float32[3x3] b:float32[3]; p = matmul(x, Y=w); ";
        const std::string end = R"(
            d = square_error_cost(y, Y=label); loss = mean(d)
            g = elementwise_add_grad(d, Y=p) op_role=1; gw = matmul_v2_grad(g) op_role=1
            w = sgd(Param=w, Grad=gw) op_role=2; output loss)";
        QVERIFY(Summarised(start + "a = add(p, Y=b); y = sigmoid(a)" + end).suggests("forward", {"y"}));
        QVERIFY(Summarised(start + "a = add(p, Y=b); y = multiply(a, Y=a)" + end).suggests("forward", {"a"}));
        QVERIFY(Summarised(start + "r = transpose(p); y = softmax(r)" + end).suggests("forward", {"y"}));
        QVERIFY(Summarised(start + "r = transpose(p); y = add(r, Y=b)" + end).suggests("forward", {"y"}));
    }

    void aTrainingProgramHasItsFourParts()
    {
        const Summarised net(R"(
            input x label; weight w:float32[3x3]
            p = matmul(x, Y=w); y = relu(p); d = square_error_cost(y, Y=label); loss = mean(d)
            g = relu_grad(d) op_role=1; gw = matmul_v2_grad(g) op_role=1
            w = sgd(Param=w, Grad=gw) op_role=2; output loss)");
        COMPARE_TEXT(net.parts(), "forward, loss, backward, optimizer");
        QVERIFY(net.suggests("forward", {"y"}) && net.summary.suggestions.front().forInference);
    }

    void aPartTakesTheNameThatTheFileGivesIt()
    {
        std::string scoped;
        const std::string sketch = segmenter();
        std::string scope = "ResNet";
        for (const std::string_view line : partsOf(sketch, '\n')) {
            scope = line.starts_with("weight p4") ? "Pyramid" : line.starts_with("weight mixed") ? "MaskHead" : scope;
            const bool isOp = line.find(" = ") != line.npos && !line.starts_with("mask");
            scoped += fmt::format("{}{}\n", line, isOp ? fmt::format(" struct_name=\"/Net/{}/Layer/\"", scope) : "");
        }
        COMPARE_TEXT(Summarised(scoped, Form::Pir).parts(), "ResNet, Pyramid, MaskHead, post-processing");
    }

    void aLayerEndsWhereSomethingElseReadsIt()
    {
        const Summarised net(R"(
            input x; weight w:float32[3x3] b:float32[3]
            q = fake_quantize_abs_max(x); p = matmul(q, Y=w); biased = add(p, Y=b); s = sigmoid(biased)
            swish = multiply(biased, Y=s); raw = matmul(swish, Y=w); r = relu(raw); y = concat(raw, r); output y)");
        const auto layerOf = [&](const char* name) {
            return net.folds.innermost[net.program.values[net.model.value(name)].writer];
        };
        QVERIFY(net.folds.all[layerOf("p")].kind == Fold::Kind::Layer);
        QVERIFY(layerOf("q") == layerOf("p") && layerOf("swish") == layerOf("p"));
        QVERIFY(net.folds.all[layerOf("r")].kind != Fold::Kind::Layer);
    }

    void figuresAddUp()
    {
        const Summarised net(classifier());
        const Figures& figures = net.summary.figures;
        QCOMPARE(figures.folds[net.fold("stem")].parameters, 4U * 3 * 3 * 3);
        QCOMPARE(figures.folds[net.fold("stem")].multiplyAdds, 4.0 * 3 * 3 * 3 * 32 * 32);
        QCOMPARE(figures.folds[net.fold("classifier")].multiplyAdds, 320.0);
        QCOMPARE(figures.total.parameters, figures.folds[net.fold("backbone")].parameters + 320);
        COMPARE_TEXT(assumedText(net.program, figures), "image 1×3×64×64");
        QCOMPARE(net.summary.outline.entries[Outline::root].opCount, countedOps(net.program));
    }

    void aLoopCountsOnceAndABranchForItsHeavierArm_data() { addBothForms(); }
    void aLoopCountsOnceAndABranchForItsHeavierArm()
    {
        QFETCH(Form, form);
        const Summarised loop("input x c:bool[1]; weight w:float32[3x3]; h = assign(x)\n"
                              "while c {; h = matmul(h, Y=w); c = logical_not(c); }; y = matmul(h, Y=w); output y",
                              form);
        QCOMPARE(loop.summary.figures.total.multiplyAdds, 2.0 * 18);
        QCOMPARE(loop.summary.figures.total.parameters, 9U);
        QVERIFY(loop.summary.figures.total.hasWorkInLoops);
        const Summarised branch(
            "input x c:bool[1]; weight w:float32[3x3]; var y\n"
            "if c {; y = matmul(x, Y=w); } else {; a = matmul(x, Y=w); y = matmul(a, Y=w); }; output y",
            Form::Pir);
        QCOMPARE(branch.summary.figures.total.multiplyAdds, 2.0 * 18);
    }

    void aRecurrentLayerCountsEachStep()
    {
        const Summarised net("input x:float32[7x12]; weight w:float32[4x12] b:float32[1x12]\n"
                             "y:float32[7x4] = gru(Input=x, Weight=w, Bias=b); output y");
        QCOMPARE(net.summary.figures.total.multiplyAdds, 7.0 * 4 * 12);
    }

    void aCutKeepsItsShareOfTheWork()
    {
        const Summarised net(R"(input x:float32[-1x3]; weight v:float32[3x4] w:float32[4x9]
            a:float32[-1x4] = matmul(x, Y=v); b:float32[-1x9] = matmul(a, Y=w); output b)");
        QCOMPARE(keptWork(net.summary.figures, must(net.model.plan("--target a"))).value(), 0.25);
    }

    void postProcessingIsCutAfterDecodingWhereTheImageSuffices_data() { addBothForms(); }
    void postProcessingIsCutAfterDecodingWhereTheImageSuffices()
    {
        QFETCH(Form, form);
        const Summarised net(pyramidDetector(), form);
        COMPARE_TEXT(net.suggestions(), "no-post-processing backbone");
        QVERIFY(net.suggests("no-post-processing", {"boxes", "scores"}));
        QVERIFY(net.suggests("backbone", {"c3", "c4"}));
        COMPARE_TEXT(namesOf(must(net.model.plan("--suggest no-post-processing")).inputs), "image");
        QVERIFY(Summarised(pyramidDetector(false), form).suggests("no-post-processing", {"head3", "head4"}));
    }

    void aDetectorThatOnlyDecodesIsCutAtItsHeads()
    {
        std::string sketch = pyramidDetector();
        sketch.replace(sketch.find("scaled:"), std::string::npos,
                       "a = add(boxes, Y=boxes); b = multiply(a, Y=a); c = subtract(b, Y=a); d = add(c, Y=b); "
                       "e = divide(d, Y=c); f = add(e, Y=d); output f scores");
        QVERIFY(Summarised(sketch).suggests("no-post-processing", {"head3", "head4"}));
    }

    void oneOfTwoTowersIsNotTheFeatures()
    {
        const Summarised net(R"(
            input user:float32[-1x4] item:float32[-1x4]
            weight a:float32[4x8] b:float32[8x2] c:float32[4x8] d:float32[8x2]
            u1:float32[-1x8] = matmul(user, Y=a); u2:float32[-1x8] = relu(u1); u3:float32[-1x2] = matmul(u2, Y=b)
            i1:float32[-1x8] = matmul(item, Y=c); i2:float32[-1x8] = relu(i1); i3:float32[-1x2] = matmul(i2, Y=d)
            y:float32[-1x2] = multiply(u3, Y=i3); output y)");
        COMPARE_TEXT(net.suggestions(), "");
    }

    void workThatOnlyARunCanTellHasNoShares()
    {
        const Summarised net(R"(
            input x:float32[1x4]; weight a:float32[4x4] b:float32[4x4]
            h:float32[1x4] = matmul(x, Y=a); rows:float32[-1x4] = nms(h); y:float32[-1x4] = matmul(rows, Y=b)
            output y)");
        QVERIFY(!net.summary.figures.total.isWhole());
        QVERIFY(!keptWork(net.summary.figures, must(net.model.plan("--target h"))));
    }

    void onlyWhatAModelHasIsSuggested()
    {
        const Summarised net(classifier());
        COMPARE_TEXT(net.suggestions(), "features backbone");
        QVERIFY(net.suggests("features", {"features"}));
        QVERIFY(net.model.request("--suggest no-post-processing").error().code == code::noSuggestion);
        VERIFY_CONTAINS(errorOf(net.model.request("--suggest neck")), "is no suggested cut");
        QVERIFY(Summarised(segmenter()).suggests("no-post-processing", {"logits"}));
    }

    void aCardSaysWhatMakesItsOpDoSomething()
    {
        COMPARE_TEXT(cardText(Form::Legacy, "y = scale(x) scale=1.0 bias=1.0"), "x + 1");
        COMPARE_TEXT(cardText(Form::Pir, "one:float32[1] = full() value=1.0; y = scale(x, one) bias=1.0"), "x + 1");
        COMPARE_TEXT(cardText(Form::Legacy, "y = scale(x) scale=2.0 bias=-0.5 bias_after_scale=false"),
                     "(x − 0.5) × 2");
        COMPARE_TEXT(cardText(Form::Legacy, "input s; y = scale(x, ScaleTensor=s) scale=3.0"), "x × scale");
        COMPARE_TEXT(cardText(Form::Legacy, "y = concat(x, x) axis=1"), "axis 1");
        COMPARE_TEXT(cardText(Form::Legacy, "input s; y = reshape(x, Shape=s) shape=[1|2]"), "");
        COMPARE_TEXT(cardText(Form::Pir, "weight w:float32[4x3x3x3]; y = conv2d(x, w) strides=[2|2]"), "3×3, stride 2");
    }

    void countsAreRoundedAsPeopleSayThem()
    {
        COMPARE_TEXT(joined(collect(std::array{912.0, 3'140.0, 48'200.0, 999'700.0, 8.66e9}, roundedCount), ", "),
                     "912, 3.1 k, 48 k, 1.0 M, 8.7 G");
        COMPARE_TEXT(joined(collect(std::array{0.0, 0.001, 0.39, 0.999, 1.0}, percentText)), "0% <1% 39% >99% 100%");
    }
};

QTEST_APPLESS_MAIN(TestSummary)
#include "test_summary.moc"
