#include "core/analysis/graph/min_cut.h"
#include "core/prune/advice.h"
#include "core/prune/boundaries.h"
#include "core/prune/why.h"
#include "tests/support/checks.h"

using namespace shears;
using namespace shears::test;

namespace {

using Ops = std::vector<OpId>;

Ops ops(std::initializer_list<std::size_t> numbers)
{
    return Ops(numbers.begin(), numbers.end());
}

Result<OpGraph> graphOf(const Ops& all, std::initializer_list<std::pair<std::size_t, std::size_t>> edges)
{
    return OpGraph::build(all, std::vector<OpGraph::Edge>(edges.begin(), edges.end()));
}

/// 0 leads to 1 and 2, those to 3, and that to 4. Op 6 stands alone, and there is no op 5.
OpGraph diamond()
{
    return must(graphOf(ops({4, 3, 2, 1, 0, 6}), {{0, 1}, {0, 2}, {0, 1}, {1, 3}, {2, 3}, {3, 4}}));
}

Ops asOps(const Result<std::span<const OpId>>& found)
{
    return {found.value().begin(), found.value().end()};
}

/// The labels of the named values, in the model's own spelling.
std::string labels(const TestModel& model, std::initializer_list<const char*> names)
{
    std::vector<ValueId> values;
    for (const char* name : names) {
        values.push_back(model.value(name));
    }
    return labelsOf(model.document()->program(), values);
}

std::string typesOf(const Program& program, const Ops& path)
{
    std::vector<std::string> types;
    for (const OpId op : path) {
        types.emplace_back(program.ops[op].type);
    }
    return joined(types);
}

constexpr const char* detector = R"(
    input image size
    weight w
    a = conv2d(image, w); b = relu(a); c = tanh(b); boxes = decode(c); scores = softmax(c)
    scaled = rescale(boxes, size); limit = fill_constant()
    found, index = nms(scaled, scores, limit, w, size)
    output found)";

} // namespace

class TestGraph : public QObject {
    Q_OBJECT

private slots:
    void membersAndNeighbours()
    {
        const OpGraph graph = diamond();
        QCOMPARE(asOps(graph.allOps()), ops({4, 3, 2, 1, 0, 6}));
        QVERIFY(graph.hasOp(OpId(6)));
        QCOMPARE(asOps(graph.pendingOps(OpId(0))), ops({1, 2}));
        QCOMPARE(asOps(graph.precedingOps(OpId(3))), ops({1, 2}));
        QCOMPARE(asOps(graph.precedingOps(OpId(6))), Ops());
    }

    void unknownOpIsAnError()
    {
        const OpGraph graph = diamond();
        for (const OpId unknown : {OpId(5), OpId(7), OpId()}) {
            QVERIFY(!graph.hasOp(unknown));
            VERIFY_CONTAINS(errorOf(graph.pendingOps(unknown)), "not in the graph");
            VERIFY_CONTAINS(errorOf(graph.precedingOps(unknown)), "not in the graph");
            VERIFY_CONTAINS(errorOf(graph.visitAllPendingOps(unknown, [](OpId) { return true; })), "not in the graph");
        }
        VERIFY_CONTAINS(errorOf(graphOf(ops({0, 1}), {{0, 2}})), "not in the graph");
        VERIFY_CONTAINS(errorOf(graphOf(ops({0, 1, 0}), {})), "twice");
    }

    void descendantsAreVisitedOnceAndCanBeStopped()
    {
        Ops visited;
        OpId last;
        const auto visit = [&](OpId op) {
            visited.push_back(op);
            return op != last;
        };
        QVERIFY(must(diamond().visitAllPendingOps(OpId(0), visit)));
        QCOMPARE(std::exchange(visited, {}), ops({1, 2, 3, 4}));
        QVERIFY(must(diamond().visitAllPrecedingOps(OpId(3), visit)));
        QCOMPARE(std::exchange(visited, {}), ops({1, 2, 0}));
        last = OpId(2);
        QVERIFY(!must(diamond().visitAllPendingOps(OpId(0), visit)));
        QCOMPARE(visited, ops({1, 2}));
    }

    void topologicalWalk()
    {
        Ops visited;
        const auto visit = [&visited](OpId op) { visited.push_back(op); };
        QVERIFY(diamond().visitInTopologicalOrder(visit));
        QCOMPARE(std::exchange(visited, {}), ops({0, 6, 1, 2, 3, 4}));
        const OpGraph circle = must(graphOf(ops({0, 1, 2}), {{0, 1}, {1, 2}, {2, 1}}));
        VERIFY_CONTAINS(errorOf(circle.visitInTopologicalOrder(visit)), "cycle");
        QCOMPARE(visited, Ops());
    }

    void ownerStandsInForItsBlocks_data() { addBothForms(); }
    void ownerStandsInForItsBlocks()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x; c = f(x); k = g(x); while c {; c = h(c, k); }; y = last(c)");
        const OpGraph& graph = model.document()->graph();
        const Program& program = model.document()->program();
        COMPARE_TEXT(typesOf(program, asOps(graph.precedingOps(model.op("while")))), "f g");
        COMPARE_TEXT(typesOf(program, asOps(graph.pendingOps(model.op("while")))), "last");
        QCOMPARE(asOps(graph.precedingOps(model.op("h"))), Ops());
    }

    void longChainsNeedNoStack()
    {
        constexpr std::size_t length = 60000;
        std::string sketch = "input x\n";
        for (std::size_t i = 0; i < length; ++i) {
            sketch += "x = f(x)\n";
        }
        const TestModel model(Form::Legacy, sketch + "output x");
        const Program& program = model.document()->program();
        const Plan plan = must(model.plan(""));
        QCOMPARE(explain(program, plan, program.inputs.front().value).path.size(), length);
    }

    void boundaries_data() { addBothForms(); }
    void boundaries()
    {
        QFETCH(Form, form);
        const TestModel model(form, detector);
        const Program& program = model.document()->program();
        const auto at = [&](auto find, const char* op) {
            return labelsOf(program, find(program, model.document()->flow(), model.op(op)));
        };
        COMPARE_TEXT(at(valuesBefore, "nms"), labels(model, {"scaled", "scores"}));
        COMPARE_TEXT(at(valuesAfter, "nms"), labels(model, {"found"}));
        COMPARE_TEXT(at(valuesAcross, "decode"), labels(model, {"c", "boxes"}));
        VERIFY_CONTAINS(errorOf(model.plan("--before conv2d")), "nothing lies before it");
    }

    void boundariesLookThroughLists()
    {
        const TestModel model(Form::Pir, "input x; a = f(x); b = g(x); l:list = combine(b, x, a); y = concat(l)");
        COMPARE_TEXT(namesOf(must(model.plan("--before concat")).outputs), "value_3 value_2");
        VERIFY_CONTAINS(errorOf(model.plan("--target $l")), "not a tensor");
    }

    void arrayOfWeightsIsAConstant_data() { addBothForms(); }
    void arrayOfWeightsIsAConstant()
    {
        QFETCH(Form, form);
        const std::string filling =
            form == Form::Pir ? "r:array = create_array(); r = write_to_array_(r, w)" : "r:array = write_to_array(w)";
        const TestModel model(form, "input x; weight w;" + filling + "; e = read_from_array(r); a = f(x); y = g(a, e)");
        QCOMPARE(must(model.request("--start-at g")).feeds.size(), 1U);
    }

    void startingAtALoopFeedsItsCaptures_data() { addBothForms(); }
    void startingAtALoopFeedsItsCaptures()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x; c = f(x); k = g(x); while c {; c = h(c, k); }; output c");
        const Plan plan = must(model.plan("--start-at while"));
        COMPARE_TEXT(keptTypes(model.document()->program(), plan), "while h");
        QCOMPARE(plan.inputs.size(), 2U);
    }

    void whyGivesAShortestChain_data() { addBothForms(); }
    void whyGivesAShortestChain()
    {
        QFETCH(Form, form);
        const TestModel model(form, detector);
        const Program& program = model.document()->program();
        const auto why = [&](const char* name, const char* flags) {
            return explain(program, must(model.plan(flags)), model.value(name));
        };
        COMPARE_TEXT(typesOf(program, why("b", "").path), "tanh softmax nms");
        COMPARE_TEXT(typesOf(program, why("size", "--before nms").path), "rescale");
        QVERIFY(!why("size", "--target $scores").isNeeded);
        QVERIFY(!why("a", "--feed $b").isNeeded);
        const Reason target = why("c", "--target $c");
        QVERIFY(target.isNeeded && target.path.empty());
    }

    void retargetingDropsASideInput_data() { addBothForms(); }
    void retargetingDropsASideInput()
    {
        QFETCH(Form, form);
        const TestModel model(form, detector);
        const Document& document = *model.document();
        const Request request = must(model.request("--before nms"));
        const auto without = [&](const char* input) {
            return retargetWithout(document.program(), document.flow(), request, must(document.plan(request)),
                                   model.value(input));
        };
        const Retargeting advice = without("size").value();
        COMPARE_TEXT(labelsOf(document.program(), advice.added), labels(model, {"boxes"}));
        COMPARE_TEXT(namesOf(must(document.plan(advice.request)).inputs), "image");
        QVERIFY(!without("image"));
    }

    void sidePathsAreClosedByTheSmallestFeed_data() { addBothForms(); }
    void sidePathsAreClosedByTheSmallestFeed()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x other
            a = stem(x); b = body(a)
            wide:float32[9x9] = f(a); narrow:float32[1] = g(wide); again:float32[9x9] = h(narrow)
            y = join(b, again, other)
            output y)");
        const Document& document = *model.document();
        const auto more = [&](const char* flags) {
            return labelsOf(document.program(),
                            feedsToComplete(document.program(), document.flow(), must(model.plan(flags))));
        };
        COMPARE_TEXT(more("--feed $b"), labels(model, {"narrow"}));
        COMPARE_TEXT(more("--feed $a"), "");
    }

    void cheapestCutWeighsNodes()
    {
        using Nodes = std::vector<std::size_t>;
        CutProblem problem{{9, 2, 3, 6}, {{0, 1}, {0, 2}, {1, 3}, {2, 3}}, {0}, {3}};
        QCOMPARE(cheapestCut(problem).value(), (Nodes{1, 2}));
        problem.costs[3] = 4;
        QCOMPARE(cheapestCut(problem).value(), Nodes{3});
        problem.costs = {CutProblem::uncuttable, CutProblem::uncuttable, 1, CutProblem::uncuttable};
        QVERIFY(!cheapestCut(problem));
    }

    /// With a search for each path, this would outlast the test's time limit.
    void cheapestCutTakesParallelPathsTogether()
    {
        constexpr std::size_t count = 500'000;
        CutProblem problem{.costs = std::vector<std::int64_t>(count, 1)};
        for (std::size_t node = 0; node < count; ++node) {
            problem.sources.push_back(node);
        }
        problem.sinks = problem.sources;
        QVERIFY(cheapestCut(problem) == problem.sources);
    }

    void blazefaceNeedsOnlyItsImageAfterTheAdvice()
    {
        SAMPLE_OR_SKIP(folder, "blazeface");
        const auto document = must(Document::open(folder));
        const Request request = must(requestOf(*document, "--before multiclass_nms3"));
        const Plan plan = must(document->plan(request));
        QCOMPARE(plan.inputs.size(), 3U);
        const ValueId scale = must(requestOf(*document, "--feed scale_factor")).feeds.front().value;
        const Retargeting advice = retargetWithout(document->program(), document->flow(), request, plan, scale).value();
        COMPARE_TEXT(labelsOf(document->program(), advice.added), "stack_0.tmp_0");
        const Plan better = must(document->plan(advice.request));
        COMPARE_TEXT(namesOf(better.inputs), "image");
        QCOMPARE(better.opCount, 198U);
    }

    void slanetCutIsCompleted()
    {
        SAMPLE_OR_SKIP(folder, "pir-slanet");
        const auto document = must(Document::open(folder));
        Request request = must(requestOf(*document, "--feed %1077"));
        const Plan leaking = must(document->plan(request));
        COMPARE_TEXT(namesOf(leaking.inputs), "value_1077 x");
        for (const ValueId value : feedsToComplete(document->program(), document->flow(), leaking)) {
            request.feeds.push_back({value});
        }
        QVERIFY(std::ranges::all_of(must(document->plan(request)).inputs, &CutEnd::isFeed));
    }
};

QTEST_APPLESS_MAIN(TestGraph)
#include "test_graph.moc"
