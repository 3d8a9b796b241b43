#include "core/analysis/shapes/shapes.h"
#include "core/prune/cut_rules.h"
#include "core/prune/why.h"
#include "tests/onnx/text_model.h"

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* branching = R"(g (float[2] x, bool c) => (float[2] y, float[2] z) {
    a = Relu(x)
    b = Exp(x)
    y, z = If(c) <then_branch = t () => (float[2] u, float[2] v) { u = Neg(a) v = Neg(b) },
                  else_branch = e () => (float[2] u, float[2] v) { u = Abs(a) v = Abs(b) }> })";

constexpr const char* looping =
    R"(g (float[2] x, int64 n, bool go) => (float[2] p, float[2] q, float[2] r, float[?,2] all) {
    k = Exp(x)
    p, q, r, all = Loop(n, go, x, x, k) <body = b (int64 i, bool c, float[2] p0, float[2] q0, float[2] r0)
        => (bool d, float[2] p1, float[2] q1, float[2] r1, float[2] each) {
        d = Identity(c) p1 = Add(p0, q0) q1 = Neg(q0) r1 = Abs(r0) each = Sin(k) }> })";

std::string typeOf(std::string_view graph, std::string_view name, int opset = 17)
{
    const auto document = documentOf(onnxModel(graph, opset));
    return fullText(document->program().typeOf(valueNamed(*document, name)));
}

std::string shapeIn(const ::onnx::ValueInfoProto& info)
{
    std::string text;
    for (const auto& axis : info.type().tensor_type().shape().dim()) {
        text += (axis.has_dim_value() ? std::to_string(axis.dim_value()) : "?" + axis.dim_param()) + " ";
    }
    return text;
}

} // namespace

class TestOnnxGraphs : public QObject {
    Q_OBJECT

private slots:
    void placesCountOnlyWhatTheFileLists()
    {
        const auto document = documentOf(onnxModel(branching));
        const Program& program = document->program();
        QCOMPARE(countedOps(program), 7U);
        COMPARE_TEXT(describe(program, must(document->names().findOp("If"))), "If (0:2)");
        COMPARE_TEXT(describe(program, must(document->names().findOp("2:1"))), "Abs (2:1)");
        VERIFY_CONTAINS(errorOf(document->names().findOp("1:2")), "block 1 has 2 ops");
        COMPARE_TEXT(program.blocks[BlockId(2)].label, "else");
        const Plan plan = must(document->plan({}));
        const Reason reason = explain(program, plan, valueNamed(*document, "b"));
        COMPARE_TEXT(placeOf(program, reason.path.back()), "0:2");
    }

    void aBranchKeepsOnlyTheResultsAndCapturesThatAreNeeded()
    {
        COMPARE_TEXT(outlineOf(cutOf(onnxModel(branching), "--target z").graph()),
                     "x c -> z | b = Exp(x) | z = If(c) {-> v | v = Neg(b)} {-> v | v = Abs(b)}");
        COMPARE_TEXT(outlineOf(cutOf(onnxModel(branching), "--feed a --target y").graph()),
                     "a c -> y | y = If(c) {-> u | u = Neg(a)} {-> u | u = Abs(a)}");
    }

    void aBranchMayListItsCapturesAsInputs()
    {
        const auto model = onnxModel(R"(g (float[2] x, bool c) => (float[2] y) { a = Relu(x)
            y = If(c) <then_branch = t (float[2] a) => (float[2] u) { u = Neg(a) },
                       else_branch = e (float[2] x) => (float[2] v) { v = Abs(x) }> })");
        COMPARE_TEXT(outlineOf(cutOf(model, "").graph()), outlineOf(model.graph()));
    }

    void aLoopKeepsTheStatesThatItsResultsDependOn()
    {
        COMPARE_TEXT(outlineOf(cutOf(onnxModel(looping), "--target p").graph()),
                     "x n go -> p | p, q = Loop(n, go, x, x) {i c p0 q0 -> d p1 q1 | d = Identity(c) | p1 = Add(p0, "
                     "q0) | q1 = Neg(q0)}");
        COMPARE_TEXT(
            outlineOf(cutOf(onnxModel(looping), "--target all").graph()),
            "x n go -> all | k = Exp(x) | all = Loop(n, go) {i c -> d each | d = Identity(c) | each = Sin(k)}");
        VERIFY_CONTAINS(outlineOf(cutOf(onnxModel(looping, 9), "--target r").graph()),
                        "p, q, r = Loop(n, go, x, x, k)");
    }

    void aScanLosesTheAxesOfTheOutputsThatGo()
    {
        const auto cut = cutOf(onnxModel(R"(g (float[5,2] x) => (float[5,2] a, float[2,5] b) {
            a, b = Scan(x) <num_scan_inputs = 1, scan_output_axes = [0, 1],
                body = s (float[2] e) => (float[2] u, float[2] v) { u = Neg(e) v = Abs(e) }> })"),
                               "--target b");
        COMPARE_TEXT(outlineOf(cut.graph()), "x -> b | b = Scan(x) {e -> v | v = Abs(e)}");
        QCOMPARE(cut.graph().node(0).attribute(1).ints_size(), 1);
        QCOMPARE(cut.graph().node(0).attribute(1).ints(0), 1);
    }

    void namesStayUnlessTwoValuesWouldShareOne()
    {
        const auto split = onnxModel("g (float[4] x) => (float[2] y) { a, b = Split(x) y = Add(a, b) }");
        COMPARE_TEXT(outlineOf(cutOf(split, "--feed a").graph()), "a x -> y | a_1, b = Split(x) | y = Add(a, b)");
        COMPARE_TEXT(outlineOf(cutOf(split, "--feed a --target a --target a").graph()),
                     "a -> a a_1 | a_1 = Identity(a)");
        const auto later = onnxModel(R"(g (float[2] x, bool c) => (float[2] y) {
            a = If(c) <then_branch = t () => (float[2] u) { u = Neg(x) }, else_branch = e () => (float[2] v) { v = Abs(x) }>
            u = Exp(x)
            y = Add(a, u) })");
        VERIFY_CONTAINS(outlineOf(cutOf(later, "--feed u").graph()), "{-> u_1 | u_1 = Neg(x)}");
    }

    void aCopyBringsTheOpsetThatItNeeds()
    {
        auto model = onnxModel("g (float[2] x) => (float[2] y) { y = local.Odd(x) }");
        model.mutable_opset_import()->DeleteSubrange(0, 1);
        QCOMPARE(cutOf(model, "").opset_import_size(), 1);
        QCOMPARE(cutOf(model, "--target y --target y").opset_import_size(), 2);
    }

    void initializersThatAreListedAsInputsAreWeights()
    {
        const auto model = onnxModel(
            "g (float[1] v = {1}, float[1] x, float[1] w = {2}) => (float[1] y) { a = Add(x, v) y = Mul(a, w) }");
        QCOMPARE(documentOf(model)->program().inputs.size(), 1U);
        COMPARE_TEXT(outlineOf(cutOf(model, "--feed a").graph()), "a w -> y | y = Mul(a, w)");
        const auto fed = cutOf(model, "--feed v --target a");
        COMPARE_TEXT(outlineOf(fed.graph()), "v x -> a | a = Add(x, v)");
        QCOMPARE(fed.graph().initializer_size(), 0);
    }

    void nodesOutOfOrderAreSorted()
    {
        const auto model = onnxModel("g (float[2] x) => (float[2] y) { y = Neg(b) b = Exp(a) a = Abs(x) }");
        VERIFY_CONTAINS(documentOf(model)->warnings().front().message(), "not listed in the order");
        COMPARE_TEXT(outlineOf(cutOf(model, "").graph()), "x -> y | a = Abs(x) | b = Exp(a) | y = Neg(b)");
    }

    void functionsGiveTypesAndGoWhenNothingCallsThem()
    {
        constexpr const char* text =
            R"(g (float[N,3] x) => (float[N,3] y) { a = local.Twice<axis = 1>(x) y = local.Same(x) }
            <domain: "local", opset_import: ["": 17, "local": 1]> Twice <axis> (p) => (q) { r = local.Same(p) q = Concat<axis: int = @axis>(p, r) }
            <domain: "local", opset_import: ["": 17]> Same (p) => (q) { q = Identity(p) })";
        COMPARE_TEXT(typeOf(text, "a"), "float32 N×6");
        QCOMPARE(cutOf(onnxModel(text), "--target a").functions_size(), 2);
        QCOMPARE(cutOf(onnxModel(text), "").functions_size(), 1);
    }

    void computedShapesAreFollowed()
    {
        constexpr const char* text =
            R"(g (float[B,S,384] x) => (float y) <int64[1] zero = {0}, int64[1] two = {2}, int64[2] heads = {-1, 32}> {
            s = Shape(x)
            front = Slice(s, zero, two)
            wanted = Concat<axis = 0>(front, heads)
            r = Reshape(x, wanted)
            y = ReduceMax<keepdims = 0>(r) })";
        COMPARE_TEXT(typeOf(text, "r"), "float32 B×S×12×32");
        COMPARE_TEXT(briefText({.shape = Shape{{.symbol = "batch_size"}, {.symbol = "unk__7"}, {.symbol = "N"}}}),
                     "batch×?×N");
        const auto document = documentOf(onnxModel(text));
        const Shapes shapes =
            inferShapes(document->program(), document->flow(), {{valueNamed(*document, "x"), {2, 7, 384}}});
        COMPARE_TEXT(dimsText(shapes.facts[valueNamed(*document, "r")].dims().value()), "2×7×12×32");
    }

    void derivedFactsAreToldFromRecordedOnes()
    {
        const auto document = documentOf(onnxModel(R"(g (float[N,4] x, float[2,4] z) => (int64[2] s, int64[2] t)
            <float[1,4] a> { a = Relu(x) s = Shape(a) t = Shape(z) })"));
        const ValueId s = valueNamed(*document, "s");
        const ValueId t = valueNamed(*document, "t");
        const Shapes all = inferShapes(document->program());
        QVERIFY(all.facts[s].numbers() == (std::vector<double>{1, 4}) && !all.facts[s].isDerived);
        QVERIFY(all.facts[t].numbers() == (std::vector<double>{2, 4}) && all.facts[t].isDerived);
        const Shapes derived = inferShapes(document->program(), {.derivedOnly = true});
        QVERIFY(derived.facts[s].elements == (Elements{{.symbol = "N"}, {4}}) && derived.facts[s].isDerived);

        const auto folded = must(document->withEdits({.foldsShapes = true}));
        COMPARE_TEXT(folded->program().ops[folded->program().values[s].writer].type, "Shape");
        COMPARE_TEXT(folded->program().ops[folded->program().values[t].writer].type, "Constant");
    }

    void aConflictCountsInALoopAndInAnArm()
    {
        const auto conflicts = [](std::string_view owner) {
            const auto document = documentOf(
                onnxModel(fmt::format("g (float[N] x, float[3] w, int64 n, bool c) => (y) {{ y = {} }}", owner)));
            return must(document->withEdits({.shapes = {{valueNamed(*document, "x"), Shape{{4}}}}}))
                ->shapeReport()
                .conflicts.size();
        };
        QCOMPARE(
            conflicts("Loop(n, c) <body = b (int64 i, bool go) => (bool d, u) { d = Identity(go) u = Add(x, w) }>"),
            1U);
        QCOMPARE(
            conflicts("If(c) <then_branch = t () => (u) { u = Add(x, w) }, else_branch = e () => (v) { v = Abs(x) }>"),
            1U);
    }

    void pastTheLibrarysOpsetUnknownIsBetterThanAGuess()
    {
        const auto pooled = [](std::string_view attributes, int opset) {
            return typeOf(fmt::format("g (float[1,1,8] x) => (float z) {{ y = AveragePool<{}>(x) z = local.Odd(y) }}",
                                      attributes),
                          "y", opset);
        };
        COMPARE_TEXT(pooled("kernel_shape = [3], dilations = [2]", 19), "float32 1×1×4");
        COMPARE_TEXT(pooled("kernel_shape = [1], strides = [4], ceil_mode = 1", 22), "float32 1×1×2");
        COMPARE_TEXT(pooled("kernel_shape = [1], strides = [4], ceil_mode = 1", 19), "float32 1×1×?");
        COMPARE_TEXT(pooled("kernel_shape = [3]", 99), "unknown type");
        COMPARE_TEXT(typeOf("g (float[2] x) => (float z) { y = Softmax<novel = 1>(x) z = Abs(y) }", "y", 21),
                     "unknown type");
    }

    void aStateThatGrowsKeepsOnlyItsRank()
    {
        COMPARE_TEXT(typeOf(R"(g (float[1,3] x, int64 n, bool go) => (float z) {
            y = Loop(n, go, x) <body = b (int64 i, bool c, float[1,3] s) => (bool d, float[2,3] t) { d = Identity(c) t = Concat<axis = 0>(s, x) }>
            z = local.Odd(y) })",
                            "y"),
                     "float32 ?×3");
    }

    void whatCannotBeInferredIsAskedFor()
    {
        const auto model = onnxModel("g (float[2] x) => (float[2] y) { a = local.Odd(x) y = Neg(a) }");
        const Scratch scratch;
        const auto document = documentOf(model);
        VERIFY_CONTAINS(errorOf(saveCut(*document, "--feed a", scratch / "cut")), "gives no type for the feed 'a'");
        const Plan plan = must(document->plan(must(requestOf(*document, "--target a"))));
        const Diagnostics untyped = document->program().format->cutRules().checkEndTypes(plan);
        VERIFY_CONTAINS(untyped.at(0).message(), "type and rank of 'a' cannot be inferred");
        QVERIFY(!cutOf(model, "--target a").graph().output(0).has_type());
        COMPARE_TEXT(shapeIn(cutOf(model, "--target a --dtype a=float32 --shape a=-1,4").graph().output(0)), "? 4 ");
    }

    void recordedShapesFollowAFeedThatIsGivenAnother()
    {
        const auto cut = cutOf(
            onnxModel(
                "g (float[1,3] x) => (float[1,3] y) <float[1,3] a, float[1,3] b> { a = Abs(x) b = Neg(a) y = Exp(b) }"),
            "--feed a --shape a=-1,5");
        QCOMPARE(cut.graph().value_info_size(), 1);
        COMPARE_TEXT(shapeIn(cut.graph().value_info(0)), "? 5 ");
        COMPARE_TEXT(shapeIn(cut.graph().output(0)), "? 5 ");
    }

    void theFirstOpThatDoesNotFitIsFound()
    {
        auto model = onnxModel("g (float[N,C] x) => (float[N,C] y) { a = Abs(x) y = Add(a, w) }");
        addWeight(*model.mutable_graph(), "w", 3);
        const auto document = documentOf(model);
        const Program& program = document->program();
        const ValueId x = valueNamed(*document, "x");
        QVERIFY(inferShapes(program, document->flow(), {{x, {2, 3}}}).failures.empty());
        const Shapes shapes = inferShapes(program, document->flow(), {{x, {2, 4}}});
        QCOMPARE(shapes.failures.size(), 1U);
        COMPARE_TEXT(describe(program, shapes.failures.begin()->first), "Add (0:1)");
    }
};

QTEST_APPLESS_MAIN(TestOnnxGraphs)
#include "test_onnx_graphs.moc"
