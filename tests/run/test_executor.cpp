#include "core/engines/inputs.h"
#include "core/engines/native/executor.h"
#include "core/engines/recording.h"
#include "core/engines/remarks.h"
#include "core/tensor/convert.h"
#include "core/tensor/difference.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

using namespace shears;
using namespace shears::test;

namespace {

constexpr const char* doubling = R"(
    input x n:int64[1]
    i:int64[1] = full() shape=[1] value=0.0 dtype=3
    h = assign(x)
    c:bool[1] = less_than(i, Y=n)
    while c {
        h = add(h, Y=h)
        i = increment(i)
        c = less_than(i, Y=n)
    }
    output h)";

Tensor sixFloats()
{
    return Tensor::of<float>({2, 3}, {-1, 0, 1, 2, 3, 4});
}

Tensor count(std::int64_t value)
{
    return Tensor::of({1}, Dims{value});
}

std::string textOf(const Datum& datum)
{
    return datum.failure ? *datum.failure : fmt::format("{}", fmt::join(datum.tensor.numbers(), " "));
}

std::unique_ptr<engines::Executor> executorOf(const TestModel& model, std::string_view flags = "")
{
    return must(engines::Executor::create(*model.document(), must(model.plan(flags))));
}

/// Each output, or why there is none, with bars between.
std::string outputsOf(const TestModel& model, std::string_view flags, const std::vector<Tensor>& inputs)
{
    std::vector<std::string> texts;
    std::ranges::transform(must(executorOf(model, flags)->run(inputs)), std::back_inserter(texts), textOf);
    return fmt::format("{}", fmt::join(texts, " | "));
}

} // namespace

class TestExecutor : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBothForms(); }

    void runsALoopAgainAndAgain()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, doubling);
        const auto executor = executorOf(model);
        const Tensor x = sixFloats();
        COMPARE_TEXT(textOf(must(executor->run(std::array{x, count(3)})).front()), "-8 0 8 16 24 32");
        COMPARE_TEXT(textOf(must(executor->run(std::array{x, count(0)})).front()), "-1 0 1 2 3 4");
        COMPARE_TEXT(textOf(must(executor->run(std::array{x, count(1)})).front()), "-2 0 2 4 6 8");
    }

    void takesOneArmOfABranch()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form,
                              "input x c:bool[1]; var h; if c {; h = relu(x); } else {; h = square(x); }; output h");
        COMPARE_TEXT(outputsOf(model, "", {sixFloats(), Tensor::of<bool>({1}, {true})}), "0 0 1 2 3 4");
        COMPARE_TEXT(outputsOf(model, "", {sixFloats(), Tensor::of<bool>({1}, {false})}), "1 0 1 4 9 16");
    }

    void aTargetSurvivesTheReuseOfItsMemory()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x; a = abs(x); b = square(a); c = add(b, Y=b); output c");
        COMPARE_TEXT(outputsOf(model, "--target $a --target $c", {sixFloats()}), "1 0 1 2 3 4 | 2 0 2 8 18 32");
        COMPARE_TEXT(outputsOf(model, "--feed $b", {sixFloats()}), "-2 0 2 4 6 8");
    }

    void anUnknownOpBlocksOnlyWhatDependsOnIt()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x; a = mystery(x); b = relu(a); c = relu(x); output b c");
        COMPARE_TEXT(outputsOf(model, "", {sixFloats()}),
                     "mystery (0:1) cannot run: Shears has no kernel for this type of op | 0 0 1 2 3 4");
        VERIFY_CONTAINS(errorOf(executorOf(model)->runWhole(std::array{sixFloats()})), "mystery (0:1) cannot run");
        COMPARE_TEXT(outputsOf(model, "--feed $a --target $b", {sixFloats()}), "0 0 1 2 3 4");
    }

    void theFirstObstacleIsTheOneThatIsNamed()
    {
        QFETCH_GLOBAL(Form, form);
        const auto named = [form](const char* sketch) {
            const TestModel model(form, sketch);
            return errorOf(executorOf(model)->runWhole(std::array{sixFloats()}));
        };
        VERIFY_CONTAINS(named("input x; a = mystery(x); b = relu(a); c = riddle(b); output c"), "mystery (0:1)");
        VERIFY_CONTAINS(named("input x; a = mystery(x); b = riddle(x); c = add(b, Y=a); output c"), "mystery (0:1)");
        VERIFY_CONTAINS(named("input x; a = mystery(x); b = riddle(x); output b a"), "mystery (0:1)");
    }

    void halvesAreComputedInFloatsAndTheRunSaysSo()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x:float16[1x3] w:float16[3x1]; y:float16[1x1] = matmul(x, Y=w); output y");
        const auto halves = [](const Dims& dims, const std::vector<float>& numbers) {
            return converted(Tensor::of(dims, numbers), DType::Float16);
        };
        // A sum in float16 would stay at 2048, and a cut of 2051 would give 2050.
        const std::array inputs{halves({1, 3}, {2048, 1, 1}), halves({3, 1}, {1, 1, 2})};
        const Tensor sum = must(executorOf(model)->runWhole(inputs)).front().tensor;
        COMPARE_TEXT(sum.description() + " " + textOf(sum), "float16 1×1 2052");

        const Diagnostics remarks = engines::remarksOnRunning(model.document()->program(), must(model.plan("")));
        QCOMPARE(remarks.size(), 1U);
        VERIFY_CONTAINS(remarks.front().message(), "float16 were computed in float32");
        const TestModel plain(form, "input x; y = relu(x); output y");
        QVERIFY(engines::remarksOnRunning(plain.document()->program(), must(plain.plan(""))).empty());
    }

    void theBiasOfAnEarlyOptimiserIsLeftOutWithAWarning()
    {
        const TestModel model(Form::Legacy, "input x:float32[1x1x2x3] w:float32[1x1x1x1] b:float32[1];"
                                            "Output=y:float32[1x1x2x3] = conv2d(Input=x, Filter=w, Bias=b) "
                                            "fuse_activation=\"relu\" use_mkldnn=true; output y");
        const std::vector inputs{sixFloats().reshaped({1, 1, 2, 3}), Tensor::of<float>({1, 1, 1, 1}, {2}),
                                 Tensor::of<float>({1}, {9})};
        COMPARE_TEXT(outputsOf(model, "", inputs), "0 0 2 4 6 8");
        const Diagnostics remarks = engines::remarksOnRunning(model.document()->program(), must(model.plan("")));
        QCOMPARE(remarks.size(), 1U);
        COMPARE_TEXT(std::string(remarks.front().code), "unused-bias");
    }

    void whatAKernelDoesNotHandleIsNamed()
    {
        QFETCH_GLOBAL(Form, form);
        const auto refusal = [form](const std::string& line) {
            return outputsOf(TestModel(form, "input x; " + line + "; output y"), "", {sixFloats()});
        };
        VERIFY_CONTAINS(refusal("y = swish(x) beta=2.0"), "its attribute 'beta' is '2");
        VERIFY_CONTAINS(refusal("y = relu(x) fuse_activation=\"tanh\""), "its attribute 'fuse_activation' is set");
        VERIFY_CONTAINS(refusal("y = dropout(x) is_test=false"), "it is in training mode");
        VERIFY_CONTAINS(refusal("y = reshape(x) shape=[4]"), "float32 2×3 cannot be reshaped to 4");
        VERIFY_CONTAINS(refusal("i:int64[1] = full() shape=[1] value=2.0 dtype=3; y = gather(x, Index=i)"),
                        "the index 2 is outside");
        VERIFY_CONTAINS(refusal("y = roi_align(x, ROIs=x) data_format=\"NHWC\""), "'data_format' is 'NHWC'");
        if (form == Form::Legacy) {
            VERIFY_CONTAINS(refusal("y = relu(x, Residual=x)"), "it has the input 'Residual'");
        }
    }

    void hooksSeeEachOpAndTensorsAreFreedAfterTheirLastReader()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x; a = relu(x); b = abs(a); c = add(a, Y=b); d = square(c); output d");
        const Program& program = model.document()->program();
        const VariableId watched = program.values[model.value("a")].variable;
        std::string trace;
        engines::Executor::Hooks hooks;
        hooks.before = [&](OpId op, const engines::Scope& scope) {
            trace += fmt::format("{}{}", scope.find(watched)->tensor.hasData() ? "a " : "",
                                 program.ops[op].type.substr(0, 3));
        };
        hooks.after = [&](OpId, const engines::Scope&) { trace += ", "; };
        const auto executor = executorOf(model);
        must(executor->run(std::array{sixFloats()}, {}, hooks));
        COMPARE_TEXT(trace, form == Form::Pir ? "rel, a abs, a add, squ, " : "rel, a abs, a ele, squ, ");
        QVERIFY(executor->findTensor(model.var("a")) == nullptr);
        COMPARE_TEXT(textOf(*executor->findTensor(model.var("d"))), "0 0 4 16 36 64");

        hooks.withEndOps = true;
        trace.clear();
        must(executor->run(std::array{sixFloats()}, {}, hooks));
        QCOMPARE(std::ranges::count(trace, ','), 6);
    }

    void anEngineShowsTheWatchedValuesOfEachIterationUntilToldToStop()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, doubling);
        const Program& program = model.document()->program();
        const auto runner = must(engines::makeRunner(*model.document(), must(model.plan(""))));
        const OpId sum = model.op(form == Form::Pir ? "add" : "elementwise_add");
        std::vector<double> lasts;
        const engines::RunOptions options{
            .isWatched = [&](ValueId value) { return program.values[value].writer == sum; },
            .onValue =
                [&](ValueId, const Datum& datum) {
                    lasts.push_back(datum.tensor.numbers().back());
                    return lasts.size() != 3;
                }};
        QVERIFY(must(runner->run(std::array{sixFloats(), count(100)}, options)).empty());
        COMPARE_TEXT(textOf(must(runner->run(std::array{sixFloats(), count(1)}, options)).front()), "-2 0 2 4 6 8");
        QCOMPARE(lasts, (std::vector<double>{8, 16, 32, 8}));
    }

    void theComparerIsAsStrictAsItIsAskedToBe()
    {
        const auto text = [](const Datum& a, const Datum& b, Strictness strictness) {
            return differenceOf(a, b, strictness).text();
        };
        const Tensor one = Tensor::of<float>({1}, {1});
        COMPARE_TEXT(text(one, count(1), Strictness::Numbers), "is equal");
        COMPARE_TEXT(text(one, count(1), Strictness::Types), "is float32 1, and the other int64 1");
        COMPARE_TEXT(text(one, one.reshaped({}), Strictness::Numbers), "is equal");
        QVERIFY(!differenceOf(one, one.reshaped({}), Strictness::Types).isWithin(1));

        // These two are the same as doubles.
        const std::int64_t large = std::int64_t{1} << 60;
        COMPARE_TEXT(text(count(large), count(large + 1), Strictness::Numbers), "differs by up to 1");

        // A large item must not hide that a small one is wrong.
        const std::vector first{Tensor::of<float>({1}, {1e6}), one};
        const std::vector second{Tensor::of<float>({1}, {1e6 + 4}), Tensor::of<float>({1}, {2})};
        COMPARE_TEXT(text(first, second, Strictness::Numbers), "differs by up to 1, among values up to 1");
    }

    void anEndlessLoopCanBeCancelled()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x c:bool[1]; h = relu(x); while c {; h = abs(h); }; output h");
        int asked = 0;
        const engines::RunOptions options{.progress = [&](auto, auto) { return ++asked < 1000; }};
        VERIFY_CONTAINS(
            errorOf(executorOf(model)->run(std::array{sixFloats(), Tensor::of<bool>({1}, {true})}, options)),
            "cancelled");
    }

    void missingWeightsMatterOnlyWhereTheyAreRead()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x; weight w; a = relu(x); b = add(a, Y=w); output b", std::nullopt);
        VERIFY_CONTAINS(errorOf(engines::Executor::create(*model.document(), must(model.plan("")))),
                        "its weight 'w' is needed");
        COMPARE_TEXT(outputsOf(model, "--target $a", {sixFloats()}), "0 0 1 2 3 4");
    }

    void aRecordingFindsTheFirstNanAndKeepsToItsBudget()
    {
        QFETCH_GLOBAL(Form, form);
        const TestModel model(form, "input x; a = abs(x); b = sqrt(x); c = add(a, Y=b); d = mystery(a); output c");
        const Plan plan = must(engines::planForEverything(*model.document(), false));
        const auto recording = must(engines::record(*model.document(), plan, std::array{sixFloats()},
                                                    {.budgetBytes = 48, .wanted = model.value("c")}));
        QVERIFY(recording.firstNanOp == model.op("sqrt"));
        QCOMPARE(recording.failures.size(), 1U);
        QCOMPARE(recording.bytes[model.op("sqrt")], 24);
        COMPARE_TEXT(textOf(recording.data[model.value("a")]), "1 0 1 2 3 4");
        QVERIFY(!recording.data[model.value("b")].tensor.hasData());
        COMPARE_TEXT(recording.data[model.value("b")].tensor.description(), "float32 2×3");
        QVERIFY(recording.data[model.value("c")].tensor.hasData());
    }
};

QTEST_GUILESS_MAIN(TestExecutor)
#include "test_executor.moc"
