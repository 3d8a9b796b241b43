#include "core/document/command_text.h"
#include "core/document/recipe.h"
#include "core/formats/file_format.h"
#include "core/tensor/numpy_files.h"
#include "tests/deploy/exports.h"

using namespace shears;
using namespace shears::test;

namespace {

using Numbers = std::vector<double>;

constexpr const char* scaled = R"(
    input x:float32[2] s:float32[2]
    weight w:float32[2]
    t:float32[2] = square(s); y:float32[2] = multiply(x, Y=t); z:float32[2] = add(y, Y=w)
    output z)";

std::shared_ptr<const Document> onnxOf(std::string_view text, int opset = 17)
{
    return documentOf(onnxModel(text, opset));
}

} // namespace

class TestValueEdits : public QObject {
    Q_OBJECT

private slots:
    void aFrozenInputIsNoInput_data() { addBothForms(); }
    void aFrozenInputIsNoInput()
    {
        QFETCH(Form, form);
        const TestModel model(form, scaled);
        for (const auto& [value, expected] : {std::pair("3", Numbers{10, 38}), std::pair("[2,3]", Numbers{5, 38})}) {
            const Saved saved(*model.document(), fmt::format("--freeze s={} --set-weight w=[1,2]", value));
            COMPARE_TEXT(saved.inputs(), "x");
            QCOMPARE(saved.run({floats({1, 4})}), expected);
            QVERIFY(saved.isProved());
        }
    }

    void whatOnlyServedAFrozenValueGoes_data() { addBothForms(); }
    void whatOnlyServedAFrozenValueGoes()
    {
        QFETCH(Form, form);
        const TestModel model(form, scaled);
        const std::string flags = fmt::format("--freeze {}=[2,3] --set-weight w=0", model.var("t"));
        QVERIFY(!must(exportWith(*model.document(), flags)).plan->keeps(model.op("square")));
        for (const char* goal : {"", " --to onnx", " --to legacy"}) {
            const Saved saved(*model.document(), flags + goal);
            COMPARE_TEXT(saved.inputs(), "x");
            QCOMPARE(saved.run({floats({1, 4})}), (Numbers{2, 12}));
        }
        VERIFY_CONTAINS(refusalOf(*model.document(), flags + " --feed " + model.var("t")), "is frozen");
    }

    void aFrozenValueThatIsChangedInPlaceStartsAnewInEachRun_data() { addBothForms(); }
    void aFrozenValueThatIsChangedInPlaceStartsAnewInEachRun()
    {
        QFETCH(Form, form);
        const TestModel model(form, "input x:float32[100] s:float32[100]; s = add_(s, Y=x); output s");
        const Saved saved(*model.document(), "--freeze s=1");
        const auto runner = must(engines::makeRunner(saved.document(), must(saved.document().plan({}))));
        const std::vector inputs{floats(std::vector<float>(100, 2))};
        for (int run = 0; run < 2; ++run) {
            QCOMPARE(must(runner->runWhole(inputs)).front().tensor.numbers(), Numbers(100, 3));
        }
    }

    void aBranchOnAFrozenValueGoes()
    {
        const auto document = onnxOf(R"(g (float[2] x, int64 sr) => (float[2] y) {
            wide = Constant<value = int64 {16000}>()
            c = Equal(sr, wide)
            y = If(c) <then_branch = t () => (float[2] a) { a = Neg(x) },
                       else_branch = e () => (float[2] b) { b = Abs(x) }> })");
        COMPARE_TEXT(Saved(*document, "--freeze sr=16000").types(), "Neg");
        COMPARE_TEXT(Saved(*document, "--freeze sr=8000").types(), "Abs");
    }

    void aValueTakesTheTypeOrIsRefused()
    {
        const auto document =
            onnxOf("g (float[N,2] x, int32[N,2] n) => (float[N,2] y) { f = Cast<to = 1>(n) y = Mul(x, f) }");
        const Tensor x = Tensor::of<float>({1, 2}, {1, 1});
        const Scratch scratch;
        writeFile(scratch / "n.npy", must(encodeNpy(Tensor::of<double>({2}, {3, 4}))));
        for (const std::string& value : {std::string("[[3,4]]"), std::string("[3.0,4]"), toUtf8(scratch / "n.npy")}) {
            QCOMPARE(Saved(*document, "--freeze n=" + value).run({x}), (Numbers{3, 4}));
        }
        VERIFY_CONTAINS(refusalOf(*document, "--freeze n=[[1.5,2]]"), "int32 cannot hold it");
        VERIFY_CONTAINS(refusalOf(*document, "--freeze n=4000000000"), "int32 cannot hold it");
        VERIFY_CONTAINS(refusalOf(*document, "--freeze n=[1,2,3]"), "it is 3");
        VERIFY_CONTAINS(refusalOf(*document, "--freeze n=[[1,2],[3]]"), "differ in length");
        VERIFY_CONTAINS(refusalOf(*document, "--freeze n=many"), "neither numbers in JSON");
        VERIFY_CONTAINS(refusalOf(*document, "--set-weight n=1"), "is not a weight");
    }

    void aConflictOffersTheConstantThatFollowsTheBatch()
    {
        const auto document = onnxOf(R"(g (float[1,6] x) => (float[1,2,3] y) {
            sizes = Constant<value = int64[3] {1, 2, 3}>()
            y = Reshape(x, sizes) })");
        const Error conflict = exportWith(*document, "--shape x=N,6").error();
        COMPARE_TEXT(conflict.variable, "sizes=[-1,2,3]");
        const Saved saved(*document, "--shape x=N,6 --set-weight " + conflict.variable);
        COMPARE_TEXT(shapeText(saved.program().typeOf(saved.program().inputs.front().value).shape), "N×6");
        QCOMPARE(saved.run({Tensor::zeros(DType::Float32, {4, 6})}).size(), 24U);
        VERIFY_CONTAINS(refusalOf(*document, "--set-weight sizes=[1,2,4]"), "the new values conflict at Reshape");
    }

    void aBypassedOpLeavesNothing_data() { addBothForms(); }
    void aBypassedOpLeavesNothing()
    {
        QFETCH(Form, form);
        const TestModel model(form, scaled);
        const std::string add =
            placeOf(model.document()->program(), model.document()->program().values[model.value("y")].writer);
        const Saved saved(*model.document(), "--bypass square --set-weight w=0");
        QCOMPARE(countedOps(saved.program()), 2U);
        QCOMPARE(saved.run({floats({1, 4}), floats({2, 3})}), (Numbers{2, 12}));
        COMPARE_TEXT(Saved(*model.document(), "--bypass " + add).inputs(), "x");
    }

    void aBypassNeedsOneTypeAndOneResult()
    {
        const auto document = onnxOf(R"(g (float[2,3] x) => (float[3,2] y, bool[2,3] m) {
            d, m = Dropout(x)
            t = Transpose(d)
            y = Relu(t) })");
        VERIFY_CONTAINS(refusalOf(*document, "--bypass Transpose"), "turns float32 2×3 into float32 3×2");
        VERIFY_CONTAINS(refusalOf(*document, "--bypass Dropout"), "its result 'm' is needed too");
        const Saved saved(*document, "--bypass Relu");
        COMPARE_TEXT(saved.types(), "Dropout Transpose");
        COMPARE_TEXT(namesOf(saved.program().outputs), "y m");
    }

    void aPairWithTwoScalesIsNoIdentity()
    {
        const auto document = onnxOf(R"(g (float[2] x) => (float[2] y) <float one = {1}, float two = {2}> {
            q = QuantizeLinear(x, one)
            y = DequantizeLinear(q, two) })");
        VERIFY_CONTAINS(refusalOf(*document, "--drop-quantisation"),
                        "is not the one that its operand was quantised with");
    }

    void sizesWithNamesAreNotGuessed()
    {
        const auto document = onnxOf("g (float[2,K] x, float[K,4] k) => (float[2,4] y) { y = MatMul(x, k) }");
        VERIFY_CONTAINS(refusalOf(*document, "--freeze k=1"), "sizes that are open");
        QVERIFY(Saved(*document, "--simplify").isProved());
    }

    void quantisationGoesFromOnnx()
    {
        const auto document = onnxOf(R"(g (float[2] x) => (float[2] y)
            <float step = {0.5}, int8 zero = {0}, int8[2] w = {3, 5}, float[2] steps = {2, 4}, int8[2] zeros = {1, 1}> {
            q = QuantizeLinear(x, step, zero)
            back = DequantizeLinear(q, step, zero)
            real = DequantizeLinear<axis = 0>(w, steps, zeros)
            y = Mul(back, real) })");
        const Saved saved(*document, "--drop-quantisation");
        COMPARE_TEXT(saved.types(), "Mul");
        QCOMPARE(saved.run({floats({0.125, 100})}), (Numbers{0.5, 1600}));
        const auto stepped =
            onnxOf("g (float[2] x) => (uint8[2] y) <float step = {0.5}> { y = QuantizeLinear(x, step) }");
        VERIFY_CONTAINS(refusalOf(*stepped, "--drop-quantisation"), "reads its whole steps");
    }

    void anAttributeThatTheOpCanHaveIsAdded()
    {
        const auto document = onnxOf("g (float[2] x) => (float[2] y) { y = LeakyRelu(x) }");
        QCOMPARE(Saved(*document, "--set LeakyRelu.alpha=0.5").run({floats({-2, 2})}), (Numbers{-1, 2}));
        VERIFY_CONTAINS(refusalOf(*document, "--set LeakyRelu.beta=1"), "has no attribute 'beta'");
        const TestModel model(Form::Legacy, "input x:float32[2]; y:float32[2] = leaky_relu(x); output y");
        QCOMPARE(Saved(*model.document(), "--set leaky_relu.alpha=0.5").run({floats({-2, 2})}), (Numbers{-1, 2}));
    }

    void metadataIsSetAndRemoved()
    {
        const Scratch scratch;
        writeFile(scratch / "keys.txt", "\xef\xbb\xbf一\r\n二\r\n");
        const std::string flags =
            fmt::format("--metadata character=@{} --metadata by=@@me", toUtf8(scratch / "keys.txt"));
        const auto metadataOf = [](const Saved& saved) {
            return *formatOf(saved.program()).metadataOf(saved.program());
        };
        using Entries = std::map<std::string, std::string>;
        const TestModel model(Form::Pir, "input x; y = relu(x); output y");
        const Saved converted(*model.document(), flags + " --to onnx");
        QVERIFY(metadataOf(converted) == (Entries{{"by", "@me"}, {"character", "一\n二\n"}}));
        QVERIFY(metadataOf(Saved(converted.document(), "--metadata character= --metadata by=us")) ==
                (Entries{{"by", "us"}}));
        VERIFY_CONTAINS(refusalOf(*model.document(), flags), "Only an ONNX model has metadata");
    }

    void aRecipeAndACommandHoldThemAll()
    {
        const TestModel model(Form::Legacy, scaled);
        const Draft draft = must(draftOf(*model.document(), "--freeze s=[2,3] --set-weight w=1 --bypass square "
                                                            "--simplify --drop-quantisation --metadata a=b --to onnx"));
        Diagnostics warnings;
        QVERIFY(must(carriedOver(*draft.document, draft.request, *model.document(), warnings)).edits ==
                draft.document->edits());
        const std::string command = commandFor(*draft.document, draft.request, {"out"}, Shell::Posix);
        for (const char* part : {"--freeze 's=[2,3]'", "--set-weight 'w=1'", "--bypass 0:2", "--metadata 'a=b'",
                                 "--drop-quantisation --simplify"}) {
            VERIFY_CONTAINS(command, part);
        }
    }

    void aShapeIsReadAsPeopleTypeIt()
    {
        for (const char* text : {"1,3,-1,22", "1x3x?x22", "1*3*None*22", "(1, 3, -1, 22)", "[1 3 -1 22]",
                                 "1，3，？，22", " 1 × 3 × -1 × 22 ", "(1,3,-1,22,)", "1 x 3 x ? x 22"}) {
            QVERIFY2(parseShape(text) == shapeOf({1, 3, -1, 22}), text);
        }
        COMPARE_TEXT(shapeArgument(*parseShape("N,3,32,max_width")), "N,3,32,max_width");
        COMPARE_TEXT(shapeArgument(*parseShape("Nx3xHxW")), "N,3,H,W");
        for (const char* text : {"1,,3", "1,3,", "1.5", "-2", "3a", "1;3"}) {
            QVERIFY2(!parseShape(text), text);
        }
    }
};

QTEST_APPLESS_MAIN(TestValueEdits)
#include "test_value_edits.moc"
