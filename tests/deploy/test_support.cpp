#include "core/analysis/graph/convex_groups.h"
#include "core/backends/fit.h"
#include "core/backends/partitions.h"
#include "core/backends/report.h"
#include "tests/support/checks.h"

#include <random>

using namespace shears;
using namespace shears::backends;
using namespace shears::test;

namespace {

constexpr const char* nested = R"(
    input x limit
    h = tanh(x); go = less_than(h, Y=limit)
    while go {
        side = tanh(h)
        if go {
            side = odd(h)
        } else {
            side = relu(h)
        }
        h = relu(h)
        go = less_than(h, Y=limit)
    }
    y = tanh(h)
    output y)";

Backend tableOf(std::string_view text)
{
    return {.table = must(parseTable(text))};
}

/// With every type of the model but those that begin with "odd".
Backend allButOdd(const Program& program)
{
    Backend backend;
    for (const Op& op : program.ops) {
        if (!op.type.starts_with("odd")) {
            backend.table.types[""].emplace(op.type);
        }
    }
    return backend;
}

std::string faultsText(const Document& document, const Backend& backend)
{
    std::vector<std::string> parts;
    for (const Fault& fault : faultsOf(document.program(), assess(document, backend))) {
        parts.push_back(fmt::format("{} {}", nameOf(fault.verdict), fault.type));
    }
    return joined(parts, ", ");
}

std::string fitted(const TestModel& model)
{
    const Document& document = *model.document();
    const Fit found = must(fit(document, {}, allButOdd(document.program())));
    return found.request ? keptTypes(document.program(), must(document.plan(*found.request))) : found.text;
}

/// Whether a path leads from one group to the other through a third.
bool hasDetour(const GroupingProblem& problem, const std::vector<std::size_t>& groups, std::size_t from, std::size_t to)
{
    std::set<std::size_t> reached;
    for (std::size_t before = SIZE_MAX; std::exchange(before, reached.size()) != reached.size();) {
        for (const auto& [a, b] : problem.edges) {
            const bool isOnward = (groups[a] == from || reached.contains(groups[a])) && groups[a] != groups[b];
            if (isOnward && groups[b] == to && groups[a] != from) {
                return true;
            }
            if (isOnward && groups[b] != to) {
                reached.insert(groups[b]);
            }
        }
    }
    return false;
}

} // namespace

class TestSupport : public QObject {
    Q_OBJECT

private slots:
    void tablesAreReadAsPeopleSaveThem()
    {
        for (const char* text : {"conv2d\nrelu\n",
                                 "\xef\xbb\xbf"
                                 "conv2d\r\nrelu",
                                 "# ours\n conv2d , relu # both\n\n", "\"conv2d\"\r\"relu\",,",
                                 "name: NPU\npd_op.conv2d\n[legacy]\nrelu\n[pir]\ntanh"}) {
            QVERIFY2(must(parseTable(text)).typesFor("legacy") == TypeSet({"conv2d", "relu"}), text);
        }
    }

    void aBadTableNamesItsLine()
    {
        VERIFY_CONTAINS(errorOf(parseTable("relu\r\n\r\nconv2d relu")), "line 3, 'conv2d relu' is not an op type");
        VERIFY_CONTAINS(errorOf(parseTable("colour: red")), "line 1, 'colour' is not a setting");
        VERIFY_CONTAINS(errorOf(parseTable("relu\n[caffe]")), "line 2, 'caffe' is not a format");
        VERIFY_CONTAINS(errorOf(parseTable("# nothing")), "lists no op types");
        VERIFY_CONTAINS(errorOf(parseTable("\xff\xfer")), "UTF-16");
    }

    void backendsAreFoundByNameVersionAndFormat()
    {
        COMPARE_TEXT(must(findBackend("Lite:ARM", "legacy")).argument, "lite:arm@2.14rc0");
        COMPARE_TEXT(must(findBackend("lite:x86@2.12", "pir")).title(), "Paddle Lite 2.12 (x86)");
        COMPARE_TEXT(must(findBackend("paddle2onnx", "legacy")).table.version, "1.3.1");
        COMPARE_TEXT(must(findBackend("paddle2onnx", "pir")).table.version, "2.1.0");
        VERIFY_CONTAINS(errorOf(findBackend("lite:arm@3", "legacy")), "2.12 and 2.14rc0");
        VERIFY_CONTAINS(errorOf(findBackend("tensorrt", "legacy")), "paddle2onnx, rknn:rk3568, rknn:rk3588 and shears");
    }

    void anOwnerNamesTheInnermostOpAtFault_data() { addBothForms(); }
    void anOwnerNamesTheInnermostOpAtFault()
    {
        QFETCH(Form, form);
        const TestModel model(form, nested);
        const Document& document = *model.document();
        const Backend backend = allButOdd(document.program());
        const Assessment all = assess(document, backend);
        QVERIFY(all.support[model.op("while")].verdict == Verdict::Unsupported);
        QVERIFY(all.support[model.op("while")].culprit == model.op("odd"));
        VERIFY_CONTAINS(reasonOf(document.program(), all, model.op("while")), "It holds odd (");
        COMPARE_TEXT(summaryOf(all), "1 unsupported op");
        VERIFY_CONTAINS(reportOf(document, backend, all), "odd, unsupported: The table does not list 'odd'.");

        // No output needs the branch, so a cut drops it.
        const Plan plan = must(model.plan(""));
        QVERIFY(assess(document, backend, &plan).isAccepted());
        QVERIFY(!assess(document, tableOf("tanh, relu, less_than, assign"), &plan).isAccepted());
    }

    void theFormatComesFirst()
    {
        using enum FormatRefusal::Cause;
        const Backend lite = must(findBackend("lite:arm", "pir"));
        const TestModel pir(Form::Pir, "input x; y = relu(x); output y");
        QVERIFY(assess(*pir.document(), lite).refusal.value().cause == NeedsConversion);
        QVERIFY(assess(*must(pir.document()->withEdits({.format = "legacy"})), lite).isAccepted());

        const TestModel training(Form::Legacy, "input x; y = relu(x); g = relu_grad(y); output y");
        QVERIFY(assess(*training.document(), lite).refusal.value().cause == Training);
        const Plan plan = must(training.plan("--for-inference"));
        QVERIFY(assess(*training.document(), lite, &plan).isAccepted());
    }

    void theExecutorKnowsItsOwnKernels()
    {
        const TestModel model(Form::Legacy, "input x; a = relu(x); b = odd(a); y = relu(b) fuse_relu=true; output y");
        COMPARE_TEXT(faultsText(*model.document(), must(findBackend("shears", "legacy"))),
                     "unsupported odd, caveat relu");
    }

    void noPathLeavesAPartitionAndComesBack_data() { addBothForms(); }
    void noPathLeavesAPartitionAndComesBack()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x; weight w
            a = relu(x); b = odd(a); k = exp(w); c = add(a, Y=b); y = multiply(c, Y=k); z = tanh(a)
            output y z)");
        const Document& document = *model.document();
        const Assessment assessment = assess(document, allButOdd(document.program()));
        const std::vector<Partition> all = findPartitions(document, assessment, nullptr, 1);
        QCOMPARE(all.size(), 2U);
        QVERIFY(all[0].outputs == std::vector({model.value("a"), model.value("z")}));
        QVERIFY(all[1].inputs == std::vector({model.value("a"), model.value("b")}));
        QCOMPARE(must(document.plan(requestFor(document, all[1], {}))).opCount, 3U);
        QCOMPARE(findPartitions(document, assessment, nullptr, 3).size(), 1U);
    }

    void groupsAreConvexAndCannotBeJoined()
    {
        for (unsigned seed = 0; seed < 300; ++seed) {
            std::mt19937 random(seed);
            GroupingProblem problem;
            for (std::size_t node = 0; node < 24; ++node) {
                problem.mayJoin.push_back(random() % 4 > 0);
                for (auto edges = node == 0 ? 0 : random() % 3; edges > 0; --edges) {
                    problem.edges.emplace_back(random() % node, node);
                }
            }
            const std::vector<std::size_t> groups = convexGroups(problem);
            for (const auto& [a, b] : problem.edges) {
                const bool mayJoin = problem.mayJoin[a] && problem.mayJoin[b];
                QVERIFY(!hasDetour(problem, groups, groups[a], groups[a]));
                QVERIFY(groups[a] == groups[b] ? mayJoin
                                               : !mayJoin || hasDetour(problem, groups, groups[a], groups[b]));
            }
        }
    }

    void fittingKeepsTheLargestFrontPart_data() { addBothForms(); }
    void fittingKeepsTheLargestFrontPart()
    {
        QFETCH(Form, form);
        COMPARE_TEXT(
            fitted(TestModel(form, "input x; a = relu(x); b = odd(a); c = tanh(a); d = exp(c); y = f(b, d); output y")),
            "relu tanh exp");
        // One tensor is better than its two halves.
        COMPARE_TEXT(
            fitted(TestModel(form, "input x; a = relu(x); p = slice(a); q = slice(a); y = odd(p, q); output y")),
            "relu");
        COMPARE_TEXT(fitted(TestModel(form, "input x; a = relu(x); p = slice(a); y = odd(p); output y")), "relu slice");
        COMPARE_TEXT(fitted(TestModel(form, "input x; a = relu(x); p:float32[99x3] = tile(a); y = odd(p); output y")),
                     "relu");
        COMPARE_TEXT(fitted(TestModel(form, "input x; a = relu(x); t:array = f(a); y = odd(t); output y")), "relu");
        VERIFY_CONTAINS(fitted(TestModel(form, "input x; a = odd(x); y = relu(a); output y")),
                        "no op comes before odd");
    }
};

QTEST_GUILESS_MAIN(TestSupport)
#include "test_support.moc"
