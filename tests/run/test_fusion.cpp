#include "core/engines/native/executor.h"
#include "tests/support/checks.h"

#include <cmath>
#include <random>

using namespace shears;
using namespace shears::test;

namespace {

/// Variances must not be negative, so they are computed.
constexpr const char* start = R"(
    input x:float32[1x4x5x5] gate:float32[1x4x1x1]
    weight w:float32[4x4x3x3] p:float32[4x4x1x1] b:float32[1x4x1x1] row:float32[1x1x1x5]
    weight m:float32[4] u:float32[4] s:float32[4] t:float32[4]
    v:float32[4] = exp(u)
    c:float32[1x4x5x5] = conv2d(Input=x, Filter=w) paddings=[1|1]
    d:float32[1x4x5x5] = conv2d(Input=x, Filter=p)
)";

std::vector<Tensor> seededInputs(unsigned seed)
{
    std::mt19937 random(seed);
    return collect(std::array{Dims{1, 4, 5, 5}, Dims{1, 4, 1, 1}}, [&random](const Dims& dims) {
        std::vector<float> numbers(static_cast<std::size_t>(product(dims)));
        std::ranges::generate(numbers, [&random] { return static_cast<float>(random() % 2001) / 500 - 2; });
        return Tensor::of(dims, numbers);
    });
}

bool isClose(double a, double b)
{
    return std::isnan(a) ? std::isnan(b) : std::abs(a - b) <= 1e-4 * std::max(1.0, std::abs(a));
}

} // namespace

class TestFusion : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { addBothForms(); }

    void aRunGivesTheSameWatchedOrNot_data()
    {
        QTest::addColumn<QString>("rest");
        const QString norm = "n = batch_norm(c, Mean=m, Variance=v, Scale=s, Bias=t) is_test=true; ";
        QTest::newRow("relu") << norm + "y = relu(n); output y";
        QTest::newRow("leaky") << norm + "y = leaky_relu(n); output y";
        QTest::newRow("hard swish") << norm + "y = hard_swish(n); output y";
        QTest::newRow("swish") << "a = add(b, Y=c); y = swish(a); output y";
        QTest::newRow("residual") << norm + "a = add(d, Y=n); y = relu(a); output y";
        QTest::newRow("residual that is read again") << norm + "a = add(n, Y=d); y = add(a, Y=d); output y";
        QTest::newRow("residual that is an output") << "y = add(c, Y=d); output y d";
        QTest::newRow("factor after a residual") << "a = add(c, Y=d); y = multiply(a, Y=b); output y";
        QTest::newRow("factors and terms")
            << "a = add(c, Y=gate); e = multiply(a, Y=b); y = multiply(e, Y=gate); output y";
        QTest::newRow("term for each column") << "a = add(c, Y=row); y = relu(a); output y";
        QTest::newRow("term after an activation") << "a = relu(c); y = add(a, Y=b); output y";
        QTest::newRow("read twice by one op") << "y = multiply(c, Y=c); output y";
        QTest::newRow("read by two ops") << norm + "a = relu(n); y = add(a, Y=n); output y";
        QTest::newRow("output on the way") << norm + "y = relu(n); output y n";
    }

    void aRunGivesTheSameWatchedOrNot()
    {
        QFETCH_GLOBAL(Form, form);
        QFETCH(QString, rest);
        const TestModel model(form, start + rest.toStdString());
        const Plan plan = must(model.plan(""));
        const auto executor = must(engines::Executor::create(*model.document(), plan));
        for (unsigned seed = 0; seed < 3; ++seed) {
            std::vector<Tensor> inputs = seededInputs(seed);
            inputs.resize(plan.inputs.size());
            inputs.front().data<float>()[0] = seed == 2 ? NAN : 1;
            const auto fused = must(executor->runWhole(inputs));
            const auto watched = must(executor->runWhole(
                inputs, {.onValue = [](ValueId, const Datum& datum) { return datum.tensor.hasData(); }}));
            QCOMPARE(watched.size(), fused.size());
            for (std::size_t i = 0; i < fused.size(); ++i) {
                QVERIFY(std::ranges::equal(watched[i].tensor.numbers(), fused[i].tensor.numbers(), isClose));
            }
        }
    }
};

QTEST_GUILESS_MAIN(TestFusion)
#include "test_fusion.moc"
