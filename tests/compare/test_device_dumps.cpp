// Dumps as devices make them: with keys of their own, in other layouts, and with bookkeeping.

#include "core/jobs/compare/by_values.h"
#include "core/tensor/rearrange.h"
#include "tests/support/checks.h"

#include <cmath>

using namespace shears;
using namespace shears::compare;
using namespace shears::test;

namespace {

Tensor waves(const Dims& dims, float frequency)
{
    std::vector<float> numbers(static_cast<std::size_t>(product(dims)));
    std::ranges::generate(numbers, [&, x = 0.0F]() mutable {
        x += 1;
        return std::sin(frequency * x * x);
    });
    return Tensor::of(dims, numbers);
}

Tensor table(const std::vector<std::vector<float>>& rows)
{
    std::vector<float> numbers;
    for (const std::vector<float>& row : rows) {
        numbers.insert(numbers.end(), row.begin(), row.end());
    }
    return Tensor::of({std::ssize(rows), 6}, numbers);
}

const std::vector<float> cat{1, 0.9F, 10, 20, 200, 300};
const std::vector<float> dog{2, 0.6F, 150, 1, 180, 90};
const std::vector<float> bird{3, 0.7F, 5, 250, 40, 280};

struct Device {
    const TestModel model{Form::Legacy, R"(
        input x:float32[1x3x4x5] found:float32[-1x6]
        a:float32[1x3x4x5] = sin(x); b:float32[1x3x4x5] = square(a); c:float32[1x3x4x5] = exp(b)
        boxes:float32[-1x6] = relu(found)
        one:float32[1] = full() shape=[1] value=1.0 dtype=5
        output c boxes one)"};
    const Inputs inputs{{model.value("x"), waves({1, 3, 4, 5}, 0.7F)}, {model.value("found"), table({cat, dog, bird})}};
    const NamedTensors right = must(dumpOf(*model.document(), inputs, {})).tensors;

    DumpComparison compare(const NamedTensors& arrays) const
    {
        return must(compareWithDump(*model.document(), inputs, {arrays}, {.tolerance = 0.01}));
    }
};

} // namespace

class TestDeviceDumps : public QObject {
    Q_OBJECT

private slots:
    void anyLayoutOfARightTensorPassesUnderAnyKey()
    {
        const Device device;
        const Tensor& c = device.right.at("c");
        for (const Tensor& array :
             {c.reshaped({60}), c.reshaped({1, 60}), c.reshaped({3, 4, 5, 1}), asNhwc(c), asNhwc(c).reshaped({60})}) {
            for (const char* key : {"c", "0"}) {
                const DumpComparison found = device.compare({{key, array}});
                QVERIFY2(found.isSame(), found.summary().c_str());
                QVERIFY(found.matches.front().value == device.model.value("c"));
            }
        }
        VERIFY_CONTAINS(joined(device.compare({{"c", asNhwc(c)}}).warnings), "has the channels last in 'c'");
    }

    void aTensorOfTheSameShapeComesBeforeAReshapedTwin()
    {
        const TestModel model(Form::Legacy, R"(
            input x:float32[4x5]
            a:float32[4x5] = sin(x); b:float32[20] = reshape2(a) shape=[20]
            output b)");
        const Inputs inputs{{model.value("x"), waves({4, 5}, 1)}};
        const Dump dump{{{"0", must(dumpOf(*model.document(), inputs, {})).tensors.at("b")}}};
        QVERIFY(must(compareWithDump(*model.document(), inputs, dump)).matches.front().value == model.value("b"));
    }

    void theOpAtFaultIsFoundWithTheChannelsLast()
    {
        const Device device;
        const DumpComparison found =
            device.compare({{"a", asNhwc(device.right.at("a"))}, {"b", asNhwc(waves({1, 3, 4, 5}, 0.2F))}});
        QVERIFY(found.fault == device.model.value("b"));
    }

    void aGapInTheDumpWidensTheBlame()
    {
        const Device device;
        const DumpComparison found = device.compare({{"a", device.right.at("a")}, {"c", waves({1, 3, 4, 5}, 0.2F)}});
        QVERIFY(found.fault == device.model.value("c"));
        VERIFY_CONTAINS(joined(found.warnings), "as early as square");
    }

    void anArrayThatIsWrongBeyondRecognitionDoesNotPass()
    {
        const Device device;
        for (const Dims& dims : {Dims{1, 3, 4, 5}, Dims{1, 4, 5, 3}, Dims{60}}) {
            const DumpComparison found = device.compare({{"0", device.right.at("a")}, {"1", waves(dims, 0.2F)}});
            QVERIFY(!found.isSame());
            VERIFY_CONTAINS(found.summary(), "'1' could be a tensor that has gone wrong");
        }
        // A right output vouches for what comes before it, but does not explain a NaN.
        QVERIFY(device.compare({{"0", device.right.at("c")}, {"1", waves({60}, 0.2F)}}).isSame());
        QVERIFY(!device.compare({{"0", device.right.at("c")}, {"1", waves({60}, NAN)}}).isSame());
    }

    void rightBoxesDoNotVouchForWhatTheNmsDropped()
    {
        const TestModel model(Form::Legacy,
                              R"(
            input x:float32[1x20x4] s:float32[1x1x20]
            a:float32[1x20x4] = abs(x)
            y:float32[-1x6] = multiclass_nms(BBoxes=a, Scores=s))"
                              " background_label=-1 score_threshold=0.9 nms_top_k=9 keep_top_k=9; output y");
        const Inputs inputs{{model.value("x"), waves({1, 20, 4}, 1)}, {model.value("s"), waves({1, 1, 20}, 1)}};
        Dump dump{{{"0", must(dumpOf(*model.document(), inputs, {})).tensors.at("y")}}};
        QVERIFY(must(compareWithDump(*model.document(), inputs, dump)).isSame());
        dump.tensors.emplace("1", waves({80}, 0.2F));
        QVERIFY(!must(compareWithDump(*model.document(), inputs, dump)).isSame());
    }

    void bookkeepingIsNoDifferenceAndAConstantNoProof()
    {
        const Device device;
        const Tensor frame = Tensor::of<std::int64_t>({1}, {3});
        QVERIFY(device.compare({{"0", device.right.at("a")}, {"frame", frame}, {"times", waves({7}, 1)}}).isSame());
        QVERIFY(!device.compare({{"one", device.right.at("one")}}).isSame());
    }

    void boxesAreComparedWhateverTheirNumberAndOrder()
    {
        const Device device;
        const std::vector<float> zeros(6, 0);
        for (const char* key : {"boxes", "1"}) {
            const auto passes = [&](const Tensor& boxes) {
                return device.compare({{"0", device.right.at("a")}, {key, boxes}}).isSame();
            };
            QVERIFY(passes(table({bird, cat, dog})));
            QVERIFY(passes(table({bird, cat, {2, 0.6F, 150, 1.5F, 180, 90}})));
            QVERIFY(passes(table({cat, dog, bird, zeros, zeros}).reshaped({30})));
            QVERIFY(!passes(table({cat, dog})));
            QVERIFY(!passes(table({})));
            QVERIFY(!passes(waves({12}, 1)));
            QVERIFY(!passes(table({cat, dog, zeros, zeros})));
            QVERIFY(!passes(table({cat, dog, bird, bird}).reshaped({24})));
            QVERIFY(!passes(table({bird, cat, {1, 0.6F, 150, 1, 180, 90}})));
        }
    }
};

QTEST_GUILESS_MAIN(TestDeviceDumps)
#include "test_device_dumps.moc"
