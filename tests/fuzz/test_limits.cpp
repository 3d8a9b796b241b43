// Small files that ask for more than the limits allow.

#include "core/document/recipe.h"
#include "core/engines/inputs.h"
#include "core/engines/native/executor.h"
#include "core/formats/wire.h"
#include "core/program/limits.h"
#include "core/tensor/memory_limit.h"
#include "core/tensor/numpy_files.h"
#include "tests/fuzz/archives.h"
#include "tests/fuzz/programs.h"

using namespace shears;
using namespace shears::test;
using namespace std::string_view_literals;

namespace {

std::string refusalOf(const std::string& program)
{
    return errorOf(readModel(program, "large"));
}

std::string field(int number, std::string_view content)
{
    std::string bytes;
    wire::appendBytes(bytes, number, content);
    return bytes;
}

std::string legacyWith(std::string_view records)
{
    return field(1, std::string("\x08\x00\x10\x00"sv).append(records));
}

std::string onnxWith(std::string_view records)
{
    return "\x08\x02" + field(7, records);
}

std::string ones(std::size_t count)
{
    return repeated("1,", count - 1) + "1";
}

std::string failureOfRun(const TestModel& model)
{
    const Plan plan = must(model.plan(""));
    return errorOf(engines::Executor::create(*model.document(), plan).and_then([&](const auto& executor) {
        return engines::supplyInputs(*model.document(), plan.inputs).and_then([&](const std::vector<Tensor>& inputs) {
            return executor->runWhole(inputs);
        });
    }));
}

} // namespace

class TestLimits : public QObject {
    Q_OBJECT

private slots:
    void init() { setTensorMemoryLimit(1000000); }

    void blocksAreCounted()
    {
        VERIFY_CONTAINS(refusalOf(legacyWith("") + repeated(field(1, ""), mostBlocks)), "more than 100,000 blocks");
        VERIFY_CONTAINS(refusalOf(pirBytes(repeated("]},{\"ops\":[", mostBlocks))), "more than 100,000 blocks");
    }

    void theGraphsOfOneAttributeAreCounted()
    {
        const std::string node = field(1, field(5, repeated(field(11, ""), mostBlocks)));
        VERIFY_CONTAINS(refusalOf(onnxWith(node)), "more than 100,000 blocks");
    }

    void opsAndVariablesAreCounted()
    {
        VERIFY_CONTAINS(refusalOf(legacyWith(repeated(field(4, ""), mostOps + 1))), "more than 1,000,000 ops");
        VERIFY_CONTAINS(refusalOf(onnxWith(repeated(field(1, ""), mostOps + 1))), "more than 1,000,000 ops");
        VERIFY_CONTAINS(refusalOf(legacyWith(repeated(field(3, ""), mostVariables + 1))), "2,000,000 variables");
    }

    void operandsCountForEachBlockThatTheyPass()
    {
        std::string ops = fmt::format(R"({{"I":[{}{{"%":1}}]}})", repeated(R"({"%":1},)", mostLinks / 90));
        for (int depth = 0; depth < 95; ++depth) {
            ops = pirOp("1.if", 0, 0, pirBlock(ops));
        }
        VERIFY_CONTAINS(refusalOf(pirBytes(ops)), "more than 5,000,000 operands and results");
    }

    void aSharedBlockCountsForEachOpThatRunsIt()
    {
        std::string writes = "} blocks { ops { outputs { ";
        for (int i = 0; i < 2500; ++i) {
            writes += fmt::format(R"(arguments: "v{}" )", i);
        }
        VERIFY_CONTAINS(refusalOf(legacyBytes(repeated(legacyOwner(1), 2500) + writes + "} } }")),
                        "5,000,000 operands");
    }

    void axesAreCounted()
    {
        for (const std::size_t rank : {mostAxes, mostAxes + 1}) {
            const char* words = rank > mostAxes ? "a tensor with 65 axes" : "(no error)";
            VERIFY_CONTAINS(refusalOf(legacyBytes(legacyVariable("x", ones(rank)) + "}")), words);
            VERIFY_CONTAINS(refusalOf(pirBytes(pirOp("1.a", 0, 1, {}, ones(rank)))), words);
            VERIFY_CONTAINS(refusalOf(onnxBytes(fmt::format("g (float[{}] x) => (x) {{}}", ones(rank)))), words);
        }
    }

    void aRankThatKeepsDoublingIsGivenUp()
    {
        std::string nodes;
        for (int i = 0; i < 40; ++i) {
            nodes += fmt::format("v{1} = Gather(v{0}, v{0}) ", i, i + 1);
        }
        const auto document = documentOf(onnxModel(fmt::format("g (int64[1,1] v0) => (v40) {{ {} }}", nodes)));
        QCOMPARE(document->program().typeOf(valueNamed(*document, "v5")).shape->size(), 33U);
        QVERIFY(!document->program().typeOf(valueNamed(*document, "v40")).shape);
    }

    void hugeFilesAreNotRead()
    {
        const Scratch scratch;
        const auto sparse = [&](std::string_view start, qint64 size) {
            writeFile(scratch / "file", start);
            QFile(scratch / "file").resize(size);
            return scratch / "file";
        };
        VERIFY_CONTAINS(errorOf(Document::open(sparse("blocks {", 200000001))), "200 MB at most");
        VERIFY_CONTAINS(errorOf(readArrays(sparse("PK", 1000001))), "is larger than 1.0 MB");
    }

    void arraysAreMeasuredBeforeTheyAreUnpacked()
    {
        const Scratch scratch;
        const auto refusal = [&](const std::string& bytes) {
            writeFile(scratch / "in.npz", bytes);
            return errorOf(readArrays(scratch / "in.npz"));
        };
        const std::string zeros = npyOf("'descr': '|u1', 'shape': (600000,)", std::string(600000, '\0'));
        COMPARE_TEXT(refusal(archiveOf("a.zip", {{"a", zeros}})), "(no error)");
        VERIFY_CONTAINS(refusal(archiveOf("a.zip", {{"a", zeros}, {"b", zeros}})), "unpacks to more than 1.0 MB");
        // The method stands in the entry's own header and in the directory, and 12 is bzip2.
        std::string otherMethod = archiveOf("a.zip", {{"a", zeros}});
        otherMethod[8] = otherMethod[otherMethod.rfind("PK\1\2") + 10] = 12;
        VERIFY_CONTAINS(refusal(otherMethod), "is not packed as numpy does it");
        VERIFY_CONTAINS(refusal(npyOf("'descr': '<f4', 'shape': (999999999999, 999999999999)")), "is cut short");
        VERIFY_CONTAINS(refusal(npyOf(fmt::format("'descr': '|u1', 'shape': ({})", ones(65)), "1")), "64 axes");
    }

    void aRunStaysWithinItsMemory_data() { addBothForms(); }
    void aRunStaysWithinItsMemory()
    {
        QFETCH(Form, form);
        const std::string two =
            R"(a = full() shape=[100000] value=1.0 dtype=5; b = full() shape=[100000] value=2.0 dtype=5)";
        const TestModel fits(form, two + "; output a b");
        const TestModel exceeds(form, two + "; c = full() shape=[100000] value=3.0 dtype=5; output a b c");
        VERIFY_CONTAINS(failureOfRun(exceeds), "the tensors would take more than 1.0 MB");
        // So what a run took has come back.
        COMPARE_TEXT(failureOfRun(fits), "(no error)");

        VERIFY_CONTAINS(failureOfRun({form, "input x:float32[9999x9999]; output x"}), "more than 1.0 MB");
        VERIFY_CONTAINS(failureOfRun({form, "input x:float32[99999x99999]; output x"}), "the limit is 8.0 GB");
        VERIFY_CONTAINS(failureOfRun({form, "weight w:float32[250001]; y = relu(w); output y"}), "The weights of");
    }

    void aRecipeHasFewKeysAndLevels()
    {
        const Scratch scratch;
        const TestModel model(Form::Legacy, "input x; y = relu(x); output y");
        const auto refusal = [&](const std::string& entries) {
            Diagnostics warnings;
            writeFile(scratch / "cut.shears",
                      fmt::format(R"({{"shears_recipe":1,"targets":[{}{{"var":"y"}}]}})", entries));
            return errorOf(loadRecipe(*model.document(), scratch / "cut.shears", warnings));
        };
        COMPARE_TEXT(refusal(repeated(R"({"var":"y"},)", 200)), "(no error)");
        VERIFY_CONTAINS(refusal(fmt::format(R"({{{}"var":"y"}},)", repeated(R"("a":1,)", 200))), "not a recipe");
        VERIFY_CONTAINS(refusal(repeated("[", 200)), "not a recipe");
    }
};

QTEST_GUILESS_MAIN(TestLimits)
#include "test_limits.moc"
