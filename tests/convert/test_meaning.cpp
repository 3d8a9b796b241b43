#include "core/tensor/convert.h"
#include "tests/convert/converting.h"

#include <cmath>

// Where Paddle 2 and 3 differ, the executor follows the program's format, and a conversion keeps the meaning of PIR.
// The expected values are those of Paddle 2.6.2 and 3.3.1.

using namespace shears;
using namespace shears::test;

namespace {

using Inputs = std::vector<Tensor>;

/// Returns the outputs, or why there are none.
std::string outcomeOf(Form form, std::string_view sketch, const Inputs& inputs)
{
    try {
        return outputsOf(*TestModel(form, sketch).document(), inputs);
    } catch (const std::runtime_error& error) {
        return error.what();
    }
}

/// Returns the outputs of a PIR program, and those of its conversion too if they differ.
std::string keptOutputs(std::string_view sketch, const Inputs& inputs)
{
    const std::string before = outcomeOf(Form::Pir, sketch, inputs);
    const std::string after = convertedOutputs(TestModel(Form::Pir, sketch), inputs);
    return before == after ? before : fmt::format("{}, but converted {}", before, after);
}

Tensor row(const std::vector<float>& numbers)
{
    return Tensor::of({std::ssize(numbers)}, numbers);
}

Tensor table()
{
    return Tensor::of<float>({2, 3}, {1, 2, 3, 4, 5, 6});
}

} // namespace

class TestMeaning : public QObject {
    Q_OBJECT

private slots:
    void positionsCountFromTheEndOnlyInPir_data()
    {
        QTest::addColumn<QString>("sketch");
        QTest::addColumn<QString>("expected");
        QTest::newRow("gather") << "i:int64[2]; y:float32[2x2] = gather(x, Index=i) axis=1" << "[2, 2] [3, 1, 6, 4]";
        QTest::newRow("index_select") << "i:int64[2]; y = index_select(x, Index=i)" << "[2, 3] [4, 5, 6, 1, 2, 3]";
        QTest::newRow("gather_nd") << "i:int64[1x2]; y:float32[1] = gather_nd(x, Index=i)" << "[1] [4]";
        QTest::newRow("scatter") << "i:int64[2]; y = scatter(x, Ids=i, Updates=x)" << "[2, 3] [4, 5, 6, 1, 2, 3]";
    }

    void positionsCountFromTheEndOnlyInPir()
    {
        QFETCH(QString, sketch);
        QFETCH(QString, expected);
        const std::string program = fmt::format("input x {}; output y", sketch.toStdString());
        const Inputs inputs{table(), Tensor::of(sketch.contains("1x2") ? Dims{1, 2} : Dims{2}, Dims{-1, 0})};
        COMPARE_TEXT(keptOutputs(program, inputs), expected.toStdString());
        VERIFY_CONTAINS(outcomeOf(Form::Legacy, program, inputs), "does not count the index -1 from the end");
    }

    void aNegativeAxisOfAGather()
    {
        constexpr const char* sketch = "input x i:int64[1]; y:float32[2x1] = gather(x, Index=i) axis=-1; output y";
        const Inputs inputs{table(), Tensor::of({1}, Dims{1})};
        COMPARE_TEXT(keptOutputs(sketch, inputs), "[2, 1] [2, 5]");
        VERIFY_CONTAINS(outcomeOf(Form::Legacy, sketch, inputs), "does not count its axis from the end");
    }

    void tinyDifferences()
    {
        constexpr const char* sketch = "input x:float32[5] z:float32[5]; y:bool[5] = equal(x, Y=z); output y";
        const Inputs inputs{row({1e-7F, 1e-9F, 1e-16F, INFINITY, NAN}), row({0, 0, 0, INFINITY, NAN})};
        COMPARE_TEXT(keptOutputs(sketch, inputs), "[5] [0, 0, 1, 1, 0]");
        COMPARE_TEXT(outcomeOf(Form::Legacy, sketch, inputs), "[5] [0, 1, 1, 1, 0]");
    }

    void aNumberAtTheThreshold()
    {
        constexpr const char* sketch = "input x:float32[3]; y:float32[3] = hardshrink(x) threshold=0.5; output y";
        COMPARE_TEXT(keptOutputs(sketch, {row({-0.5, 0.25, 1})}), "[3] [-0.5, 0, 1]");
        COMPARE_TEXT(outcomeOf(Form::Legacy, sketch, {row({-0.5, 0.25, 1})}), "[3] [0, 0, 1]");
    }

    void aNanAmongExtremes()
    {
        constexpr const char* sketch = R"(
            input x:float32[3] z:float32[3]
            a:float32[3] = maximum(x, Y=z); b:float32[3] = relu(x); c:int64[] = argmax(x) axis=0
            d:float32[1] = max(x) keepdim=true
            output a b c d)";
        const Inputs inputs{row({NAN, 3, 1}), row({2, NAN, 2})};
        COMPARE_TEXT(keptOutputs(sketch, inputs), "[3] [nan, nan, 2] | [3] [0, 3, 1] | [] [1] | [1] [nan]");
        COMPARE_TEXT(outcomeOf(Form::Legacy, "input x:float32[3] z:float32[3]; a = maximum(x, Y=z); output a", inputs),
                     "[3] [2, nan, 2]");
    }

    void aSliceThatEndsBeforeItStarts()
    {
        constexpr const char* pir = R"(
            input x s:int64[1]; e:int64[1] = full_int_array() value=[1]
            y:float32[2x?] = slice(x, s, e) axes=[1]; output y)";
        COMPARE_TEXT(keptOutputs(pir, {table(), Tensor::of({1}, Dims{2})}), "[2, 0] []");
        COMPARE_TEXT(keptOutputs(pir, {table(), Tensor::of({1}, Dims{-9})}), "[2, 1] [1, 4]");
        VERIFY_CONTAINS(
            outcomeOf(Form::Legacy, "input x; y = slice(Input=x) axes=[1] starts=[2] ends=[1]; output y", {table()}),
            "cannot slice an axis of size 3 from 2 to 1");
    }

    void anOpenEndDoesNotPassThroughAFloat()
    {
        constexpr const char* sketch = R"(
            input x s:int64[1]; e:int64[1] = full_int_array() value=[2147483647]
            y:float32[2x?] = slice(x, s, e) axes=[1]; output y)";
        COMPARE_TEXT(keptOutputs(sketch, {table(), Tensor::of({1}, Dims{-2})}), "[2, 2] [2, 3, 5, 6]");
        COMPARE_TEXT(attributeOf(programOf(sketch), "assign_value", "int32_values"), "[2147483647]");
    }

    void layersWithOneOperandAndOneWeightAreToldApart()
    {
        constexpr const char* dense = R"(
            input x; weight w:float32[3x3] b:float32[3]
            p = matmul(x, w); a = add(p, b); q = matmul(x, w); c = add(q, b); r = matmul(x, w); d = add(r, b)
            s = matmul(a, w); e = add(s, b); output c d e)";
        COMPARE_TEXT(typesOf(programOf(dense)), "matmul_v2 elementwise_add assign matmul_v2 elementwise_add "
                                                "assign matmul_v2 elementwise_add matmul_v2 elementwise_add");
        constexpr const char* convolved = R"(
            input x:float32[1x1x2x2]; weight w:float32[1x1x1x1]
            a:float32[1x1x2x2] = conv2d(x, w); b:float32[1x1x2x2] = conv2d(x, w); output a b)";
        COMPARE_TEXT(typesOf(programOf(convolved)), "conv2d assign conv2d");
    }

    void aReversedSliceStartsAtZero()
    {
        constexpr const char* sketch = R"(
            input x; s:int64[1] = full_int_array() value=[2147483647]; e:int64[1] = full_int_array() value=[-9]
            k:int64[1] = full_int_array() value=[-1]
            y = strided_slice(x, s, e, k) axes=[1]; output y)";
        COMPARE_TEXT(keptOutputs(sketch, {table()}), "[2, 3] [3, 2, 1, 6, 5, 4]");
        COMPARE_TEXT(attributeOf(programOf(sketch), "slice", "starts"), "[0]");
    }

    void elementTypesWithoutAKernel()
    {
        constexpr const char* sketch = "input x:uint8[2]; y:uint8[2] = add(x, Y=x); output y";
        const Inputs inputs{shears::converted(row({3, 200}), DType::UInt8)};
        COMPARE_TEXT(convertedOutputs(TestModel(Form::Pir, sketch), inputs), "[2] [6, 144]");
        VERIFY_CONTAINS(outcomeOf(Form::Legacy, "input x:int64[1]; y = floor(x); output y", {Tensor::of({1}, Dims{1})}),
                        "Paddle 2 cannot compute it in int64");
        COMPARE_TEXT(typesOf(programOf("input x:int64[2]; y:int64[2] = floor(x); output y")), "assign");
        VERIFY_CONTAINS(obstaclesOf("input x:bfloat16[2]; y:bfloat16[2] = add(x, x); output y"), "in bfloat16");
    }

    void aLargeEpsilon()
    {
        const std::string ends = "input x:float32[1x2] m:float32[2] v:float32[2]; y:float32[1x2] = ";
        const Inputs inputs{Tensor::of<float>({1, 2}, {5, 10}), row({1, 2}), row({3, 15})};
        COMPARE_TEXT(keptOutputs(ends + "batch_norm(x, m, v, m, m) epsilon=1.0 is_test=true; output y", inputs),
                     "[1, 2] [3, 6]");
        const std::string legacy =
            "input x:float32[1x2] m:float32[2] v:float32[2]; "
            "Y=y = batch_norm(x, Mean=m, Variance=v, Scale=m, Bias=m) epsilon=1.0 is_test=true; output y";
        VERIFY_CONTAINS(outcomeOf(Form::Legacy, legacy, inputs), "'epsilon' is 1");
    }

    void emptyTensors()
    {
        const Program program =
            programOf("input x; weight w:float32[0x3]; s:float32[3] = sum(w) axis=[0]; y = add(x, s); output y");
        COMPARE_TEXT(typesOf(program), "fill_constant elementwise_add");
        QCOMPARE(std::ranges::count(program.variables, true, &Variable::isWeight), 0);
        VERIFY_CONTAINS(obstaclesOf("input x:float32[0x3]; y:int64[3] = argmax(x) axis=0; output y"),
                        "an empty tensor");
    }

    void channelsComeFirst()
    {
        constexpr const char* sketch = R"(
            input x:float32[1x1x3x2] f:float32[2x2x1x1]
            a:float32[1x1x3x2] = conv2d(x, f) data_format="NHWC"
            y:float32[1x1x3x2] = conv2d(a, f) data_format="NHWC"
            output y)";
        COMPARE_TEXT(typesOf(programOf(sketch)), "transpose2 conv2d conv2d transpose2");
        COMPARE_TEXT(
            keptOutputs(sketch, {table().reshaped({1, 1, 3, 2}), Tensor::of<float>({2, 2, 1, 1}, {1, 1, 0, 1})}),
            "[1, 1, 3, 2] [5, 2, 11, 4, 17, 6]");
    }

    void aPaddingGoesThroughAVolumeWithoutXShape()
    {
        constexpr const char* sketch = R"(
            input x; v:float32[1] = full() shape=[1] value=9.0
            y:float32[2x4] = pad(x, v) paddings=[0|0|1|0]; output y)";
        const Program program = programOf(sketch);
        COMPARE_TEXT(typesOf(program), "unsqueeze2 pad3d squeeze2");
        QCOMPARE(program.ops[must(Names(program).findOp("unsqueeze2"))].outputs.size(), 1U);
        COMPARE_TEXT(keptOutputs(sketch, {table()}), "[2, 4] [9, 1, 2, 3, 9, 4, 5, 6]");
    }

    void faultyFusionsAreKeptApart()
    {
        COMPARE_TEXT(typesOf(programOf(R"(
            input x:float32[1x1x2x2]; weight f:float32[1x1x1x1] m:float32[1] v:float32[1] s:float32[1] t:float32[1]
            a:float32[1x1x2x2] = conv2d(x, f); b:float32[1x1x2x2] = batch_norm(a, m, v, s, t) is_test=true
            y:float32[1x1x2x2] = conv2d(b, f); output y)")),
                     "conv2d assign batch_norm conv2d");
        COMPARE_TEXT(typesOf(programOf("input x:int64[2]; a:int64[2] = add(x, x); y:int64[2] = abs(a); output y")),
                     "elementwise_add assign abs");
        COMPARE_TEXT(typesOf(programOf("input x; a = add(x, x); y = abs(a); output y")), "elementwise_add abs");
    }

    void aBranchOnConstantsIsNotFolded()
    {
        const Program program = programOf(R"(
            input x; weight w; c:bool[1] = full() shape=[1] value=1.0; var h
            if c {; h = relu(w); } else {; h = abs(w); }
            y = add(x, h); output y)");
        VERIFY_CONTAINS(typesOf(program), "fill_constant assign conditional_block logical_not");
    }

    void aCutKeepsWhatABranchChangesInPlace()
    {
        const TestModel model(Form::Pir, R"(
            input x c:bool[1]; h = relu(x)
            if c {; t = add_(h, x); }
            y = abs(h); z = square(y); output z)");
        const Scratch scratch;
        Draft draft{must(model.document()->withEdits({.format = "legacy"})), must(model.request("--target $y"))};
        const auto saved = must(Document::open(must(saveExport(prepareExport(draft, {}), {scratch / "cut"}))));
        COMPARE_TEXT(outputsOf(*saved, {table(), Tensor::of<bool>({1}, {true})}), "[2, 3] [2, 4, 6, 8, 10, 12]");
    }
};

QTEST_APPLESS_MAIN(TestMeaning)
#include "test_meaning.moc"
