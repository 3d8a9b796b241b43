#include "tests/deploy/exports.h"

using namespace shears;
using namespace shears::test;

namespace {

/// Gives the types that are left of an ONNX model, if it is still proved.
std::string simplified(std::string_view text, int opset = 17)
{
    const Saved saved(*documentOf(onnxModel(text, opset)), "--simplify");
    return saved.isProved() ? saved.types() : "wrong: " + saved.types();
}

constexpr const char* twoNorms = R"(g (float[1,2,3,3] x) => (float[1,2,3,3] y, float[1,2,3,3] z)
    <float[2,2,1,1] w = {1, 2, 3, 4}, float[2] a = {2, 3}, float[2] b = {0.5, 4}, float[2,1,1] c = {5, 6}> {
    p = Conv(x, w)
    y = BatchNormalization(p, a, b, b, a)
    q = ConvTranspose(x, w, b)
    r = Mul(c, q)
    z = BatchNormalization(r, b, a, a, b) })";

} // namespace

class TestSimplifying : public QObject {
    Q_OBJECT

private slots:
    void normsAreMergedEvenIntoASharedFilter() { COMPARE_TEXT(simplified(twoNorms), "Conv ConvTranspose"); }

    void aTargetKeepsItsValues()
    {
        const Saved saved(*documentOf(onnxModel(twoNorms)), "--simplify --target y --target p");
        COMPARE_TEXT(saved.types(), "Conv BatchNormalization");
        QVERIFY(saved.isProved());
    }

    void paddlesConvolutionKeepsOneAddition_data() { addBothForms(); }
    void paddlesConvolutionKeepsOneAddition()
    {
        QFETCH(Form, form);
        const TestModel model(form, R"(
            input x:float32[1x2x3x3]
            weight w:float32[2x2x1x1] b:float32[1x2x1x1] f:float32[1x2x1x1]
            c:float32[1x2x3x3] = conv2d(Input=x, Filter=w)
            a:float32[1x2x3x3] = add(c, Y=b); g:float32[1x2x1x1] = exp(f); m:float32[1x2x3x3] = multiply(a, Y=g)
            same:float32[1x2x3x3] = assign(m); y:float32[1x2x3x3] = tanh(same)
            output y)");
        const Saved saved(*model.document(), "--simplify");
        COMPARE_TEXT(saved.types(), form == Form::Pir ? "conv2d add tanh" : "conv2d elementwise_add tanh");
        QCOMPARE(saved.document().model().weights.count(), 2U);
        QVERIFY(saved.isProved());
        const std::vector<OpId> gone = must(exportWith(*model.document(), "--simplify")).simplified;
        QVERIFY(std::ranges::count(gone, model.op("exp")) == 1 && std::ranges::count(gone, model.op("tanh")) == 0);
    }

    void whatPaddleWouldFuseWronglyStays_data() { addBothForms(); }
    void whatPaddleWouldFuseWronglyStays()
    {
        QFETCH(Form, form);
        const auto typesAfter = [form](std::string_view layout, std::string_view rest) {
            const TestModel model(
                form, fmt::format("input x:float32[1x2x2x2]; weight w:float32[2x2x1x1] row:float32[1x1x1x2]; "
                                  "c:float32[1x2x2x2] = conv2d(Input=x, Filter=w) data_format={:?}; {}; "
                                  "y:float32[1x2x2x2] = relu(a); output y",
                                  layout, rest));
            return Saved(*model.document(), "--simplify").types();
        };
        VERIFY_CONTAINS(typesAfter("NHWC", "a:float32[1x2x2x2] = multiply(c, Y=row)"), "mul");
        VERIFY_CONTAINS(typesAfter("NCHW", "s:float32[1x2x2x2] = assign(c); a:float32[1x2x2x2] = add(s, Y=row)"),
                        "assign");
    }

    void oneNumberBecomesABiasForEachChannel()
    {
        const TestModel model(Form::Pir, R"(
            input x:float32[1x2x3x3]
            weight w:float32[2x2x1x1] b:float32[1]
            c:float32[1x2x3x3] = conv2d(Input=x, Filter=w); t:float32[1] = exp(b)
            a:float32[1x2x3x3] = add(c, Y=t); y:float32[1x2x3x3] = relu(a)
            output y)");
        const Saved saved(*model.document(), "--simplify");
        QCOMPARE(saved.document().totalWeightSize(), 6 * sizeof(float));
        QVERIFY(saved.isProved());
    }

    void whatAddsToEachPixelIsNoBias()
    {
        COMPARE_TEXT(
            simplified(
                R"(g (float[1,2,2,2] x) => (float[1,2,2,2] y) <float[2,2,1,1] w = {1, 2, 3, 4}, float[2] b = {5, 6}> {
            p = Conv(x, w)
            y = Add(p, b) })"),
            "Conv Add");
    }

    void constantsAreFoldedInBlocksToo()
    {
        COMPARE_TEXT(simplified(R"(g (float[2] x, bool c) => (float[2] y) <float[2,2] w = {1, 2, 3, 4}> {
            y = If(c) <then_branch = t () => (float[2] a) { s = Sigmoid(w) u = MatMul(s, w) a = MatMul(x, u) },
                       else_branch = e () => (float[2] b) { s = Transpose(w) b = MatMul(x, s) }> })"),
                     "If MatMul MatMul");
    }

    void theFileDoesNotGrowMuch()
    {
        COMPARE_TEXT(
            simplified(R"(g (float[1] x) => (float[500,500] y) <float[1] w = {2}, int64[2] sizes = {500, 500}> {
            small = Exp(w)
            large = Expand(small, sizes)
            y = Pow(large, x) })"),
            "Expand Pow");
    }

    void quantisationAndChanceStay()
    {
        const auto document =
            documentOf(onnxModel(R"(g (float[2] x) => (float[2] y) <int8[2] w = {3, 5}, float step = {0.5}> {
            real = DequantizeLinear(w, step)
            one = RandomUniformLike(real)
            two = RandomUniformLike(real)
            y = Sum(x, one, two) })"));
        COMPARE_TEXT(Saved(*document, "--simplify").types(),
                     "DequantizeLinear RandomUniformLike RandomUniformLike Sum");
    }

    void copiesGoAndOutputsKeepTheirNames()
    {
        const char* text = R"(g (float[N,2] x) => (float[N,2] y, float[N,2] z) <float one = {1}> {
            d = Dropout(x) c = Cast<to = 1>(d) m = Mul(one, c)
            t = Transpose<perm = [1, 0]>(m) back = Transpose<perm = [1, 0]>(t)
            r = Relu(back) y = Identity(r) z = Identity(r) })";
        COMPARE_TEXT(simplified(text), "Relu Identity");
        COMPARE_TEXT(namesOf(Saved(*documentOf(onnxModel(text)), "--simplify").program().outputs), "y z");
    }

    void aSliceThatReversesIsNoCopy()
    {
        COMPARE_TEXT(
            simplified(
                R"(g (float[3] x) => (float[3] y) <int64[1] last = {-1}, int64[1] far = {-9}, int64[1] axis = {0}> {
            r = Slice(x, last, far, axis, last) y = Relu(r) })"),
            "Slice Relu");
    }

    void severalNodesBecomeOne()
    {
        COMPARE_TEXT(
            simplified(
                R"(g (float[N,3,4] x) => (float[1,N,1,2,3] y) <int64[1] zero = {0}, int64[1] one = {1}, int64[1] two = {2}, int64[1] nine = {9}> {
            a = Slice(x, one, nine, one) b = Slice(a, one, nine, two)
            c = Unsqueeze(b, one) y = Unsqueeze(c, zero) })"),
            "Slice Unsqueeze");
        COMPARE_TEXT(
            simplified(
                R"(g (float[N,1,2] x) => (float[N,2] y) <float[2,2] w = {1, 2, 3, 4}, float[2] b = {5, 6}, int64[1] zero = {0}, int64[1] two = {2}> {
            s = Shape(x) n = Gather(s, zero) sizes = Concat<axis = 0>(n, two)
            flat = Reshape(x, sizes) p = MatMul(flat, w) y = Add(b, p) })"),
            "Reshape Gemm");
        COMPARE_TEXT(
            simplified(
                R"(g (float[1,1,3,3] x) => (float[1,1,6,8] y) <float[1,1,2,2] w = {1, 2, 3, 4}, int64[8] pads = {0, 0, 1, 2, 0, 0, 3, 4}> {
            p = Pad(x, pads) a = Conv(p, w) b = Conv(p, w) y = Add(a, b) })"),
            "Conv Add");
    }
};

QTEST_APPLESS_MAIN(TestSimplifying)
#include "test_simplifying.moc"
