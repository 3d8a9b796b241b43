#include "core/engines/input_files.h"
#include "core/tensor/inspection.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

#include <cmath>
#include <numeric>

using namespace shears;
using namespace shears::test;

namespace {

std::string npy(const std::string& header, const std::string& payload)
{
    return std::string("\x93NUMPY\1\0", 8) + static_cast<char>(header.size()) + '\0' + header + payload;
}

std::string textOf(const Tensor& tensor)
{
    return fmt::format("{}: {:.3g}", tensor, fmt::join(tensor.numbers(), " "));
}

CutEnd inputOf(const char* name, const char* shape, DType dtype = DType::Float32, std::uint32_t value = 0)
{
    return {ValueId(value), name, name, {.dtype = dtype, .shape = parseShape(shape)}};
}

/// Gives the tensor and the notes, or else the error.
std::string adapted(const char* shape, const Tensor& array, DType dtype = DType::Float32)
{
    const auto given = engines::adaptedTo(inputOf("x", shape, dtype), array);
    return given ? fmt::format("{}. {}", textOf(given->tensor),
                               fmt::join(collect(given->notes, &Diagnostic::message), " "))
                 : given.error().message;
}

Tensor counting(const Dims& dims)
{
    std::vector<float> numbers(static_cast<std::size_t>(product(dims)));
    std::iota(numbers.begin(), numbers.end(), 0.0F);
    return Tensor::of(dims, numbers);
}

} // namespace

class TestInputs : public QObject {
    Q_OBJECT

private slots:
    void readsEitherArrayOrderAndByteOrder()
    {
        const Scratch scratch;
        writeFile(scratch / "数据.npy", npy("{'descr': '>i2', 'fortran_order': True, 'shape': (2, 3), }",
                                            std::string("\0\1\0\4\0\2\0\5\0\3\1\0", 12)));
        COMPARE_TEXT(textOf(must(readArrays(scratch / "数据.npy")).at("")), "int16 2×3: 1 2 3 4 5 256");
    }

    void badArraysGetASentence()
    {
        const Scratch scratch;
        const auto errorFor = [&](const std::string& bytes) {
            writeFile(scratch / "a.npy", bytes);
            return errorOf(readArrays(scratch / "a.npy"));
        };
        VERIFY_CONTAINS(errorFor(""), "a.npy' is not a numpy array");
        VERIFY_CONTAINS(errorFor(npy("{'descr': '|O', 'shape': (1,)}", "")),
                        "pickled objects, which Shears never loads");
        VERIFY_CONTAINS(errorFor(npy("{'descr': '<U3', 'shape': (1,)}", "")), "not plain numbers");
        VERIFY_CONTAINS(errorFor(npy("{'descr': '<f4', 'shape': (900000000,)}", "")), "is cut short");
        VERIFY_CONTAINS(errorFor("PK\3\4 and no more"), "is cut short or damaged");

        writeNpz(scratch / "b.npz", {{"x", Tensor::of<float>({2}, {1, 2})}});
        std::string damaged = bytesOf(scratch / "b.npz");
        damaged[damaged.find("\x80\x3f")] = '\x81';
        VERIFY_CONTAINS(errorFor(damaged), "has an entry 'x' that is");
    }

    void anNpzKeepsNamesAndSequences()
    {
        const Scratch scratch;
        Tensor words = Tensor::of({3, 1}, Dims{7, 8, 9});
        words.lod = {{0, 1, 3}};
        const NamedTensors tensors{{"a/词@0:1", words}, {"empty", Tensor::zeros(DType::Bool, {0, 2})}};
        writeNpz(scratch / "结果.npz", tensors);
        const NamedTensors read = must(readArrays(scratch / "结果.npz"));
        QCOMPARE(read.size(), 2U);
        COMPARE_TEXT(textOf(read.at("a/词@0:1")), "int64 3×1: 7 8 9");
        QVERIFY(read.at("a/词@0:1").lod == words.lod);
    }

    void anInputThatDoesNotFitIsNamed()
    {
        const Scratch scratch;
        const std::vector<CutEnd> inputs{
            {ValueId(0), "x", "x", {.dtype = DType::Int64, .lodLevel = 1, .shape = parseShape("-1,1")}}};
        const auto read = [&](const std::string& name, Tensor tensor, const Lod& lod = {}) {
            tensor.lod = lod;
            writeNpz(scratch / "in.npz", {{name, tensor}});
            return engines::readInputs(inputs, std::array{engines::InputFile{scratch / "in.npz"}}, 1);
        };
        const Tensor good = Tensor::zeros(DType::Int64, {4, 1});
        QVERIFY(must(read("x", good)).at(ValueId(0)).tensor.lod == (Lod{{0, 4}}));
        VERIFY_CONTAINS(errorOf(read("y", good)), "lacks the input 'x', which must be int64 ?×1 (LoD 1); it holds 'y'");
        VERIFY_CONTAINS(errorOf(read("x", Tensor::zeros(DType::Float32, {4, 1}))),
                        "'x' is float32 4×1, and must be int64 ?×1");
        VERIFY_CONTAINS(errorOf(read("x", Tensor::zeros(DType::Int64, {4}))), "'x' is int64 4, and must be");
        VERIFY_CONTAINS(errorOf(read("x", good, {{0, 5}})), "must ascend from 0 to 4");
    }

    void madeUpInputsSuitTheirUse()
    {
        const TestModel model(Form::Legacy, R"(
            input image:float32[-1x3x-1x-1] im_shape:float32[-1x2] ids:int64[-1x-1]
            weight table:float32[3x2]
            rows = embedding(Ids=ids, W=table); all = mystery(image, im_shape, rows); output all)");
        const Plan plan = must(model.plan(""));
        const auto inputs =
            must(engines::supplyInputs(*model.document(), plan.inputs, {{model.value("image"), {{1, 3, 64, 96}}}}));
        COMPARE_TEXT(textOf(inputs[1]), "float32 1×2: 64 96");
        QCOMPARE(statisticsOf(inputs[2]).most, 2);
        COMPARE_TEXT(must(engines::supplyInputs(*model.document(), plan.inputs))[0].description(),
                     "float32 1×3×224×224");
    }

    void anArrayOfAnotherWidthIsConvertedIfItsNumbersFit()
    {
        COMPARE_TEXT(adapted("2", Tensor::of<double>({2}, {0.5, -3})),
                     "float32 2: 0.5 -3. The array for 'x' was converted from float64 to float32.");
        VERIFY_CONTAINS(adapted("2", Tensor::of({2}, Dims{1, -7}), DType::Int32), "int32 2: 1 -7.");
        VERIFY_CONTAINS(adapted("1", Tensor::of<double>({1}, {1e300})), "with numbers that float32 cannot hold");
        VERIFY_CONTAINS(adapted("1", Tensor::of({1}, Dims{1LL << 31}), DType::Int32), "that int32 cannot hold");
        VERIFY_CONTAINS(adapted("1,2", Tensor::zeros(DType::UInt8, {2})), "'x' is uint8 2, and must be float32 1×2");
    }

    void anArrayGetsItsBatchAndItsChannelsInPlace()
    {
        VERIFY_CONTAINS(adapted("-1,2", counting({2})), "1×2: 0 1. The array for 'x' is 2, and was read as one sample");
        VERIFY_CONTAINS(adapted("-1,3,-1,-1", counting({1, 1, 2, 3})), "1×3×1×2: 0 3 1 4 2 5.");
        VERIFY_CONTAINS(adapted("-1,3,-1,-1", counting({1, 2, 3})), "1×3×1×2: 0 3 1 4 2 5.");
        VERIFY_CONTAINS(adapted("-1,-1,-1,3", counting({3, 1, 2})), "1×1×2×3: 0 2 4 1 3 5.");
        VERIFY_CONTAINS(adapted("1,1,2,2", counting({2, 2})), "1×1×2×2: 0 1 2 3.");
        COMPARE_TEXT(adapted("-1,3,-1,-1", counting({1, 3, 1, 3})), "float32 1×3×1×3: 0 1 2 3 4 5 6 7 8. ");
        VERIFY_CONTAINS(adapted("-1,3,-1,-1", counting({3, 2, 3})),
                        "as one sample, giving 1×3×2×3, or with its channels last, giving 1×3×3×2");
    }

    void filesFindTheirInputs()
    {
        const Scratch scratch;
        const std::vector inputs{inputOf("a", "-1,2"), inputOf("b", "-1,2", DType::Float32, 1),
                                 inputOf("c", "1,3", DType::Float32, 2)};
        const auto read = [&](const std::vector<engines::InputFile>& files) {
            const auto arrays = engines::readInputs(inputs, files, 1);
            return !arrays ? arrays.error().message
                           : fmt::to_string(fmt::join(collect(*arrays,
                                                              [&](const auto& entry) {
                                                                  return inputs[entry.first.get()].name + "=" +
                                                                         textOf(entry.second.tensor);
                                                              }),
                                                      "; "));
        };
        for (const char* name : {"b.npy", "other.npy", "dump/b.npy"}) {
            writeFile(scratch / name, must(encodeNpy(counting({1, 2}))));
        }
        writeNpz(scratch / "lone.npz", {{"arr_0", counting({3})}});
        writeFile(scratch / "six.bin", std::string_view(reinterpret_cast<const char*>(counting({6}).memory.get()), 24));
        COMPARE_TEXT(read({{scratch / "lone.npz"}}), "c=float32 1×3: 0 1 2");
        COMPARE_TEXT(read({{scratch / "dump"}}), "b=float32 1×2: 0 1");
        COMPARE_TEXT(read({{scratch / "other.npy"}, {scratch / "b.npy"}}), "a=float32 1×2: 0 1; b=float32 1×2: 0 1");
        VERIFY_CONTAINS(read({{scratch / "other.npy"}}), "fits the inputs 'a' and 'b'");
        COMPARE_TEXT(read({{scratch / "six.bin", "b"}}), "b=float32 3×2: 0 1 2 3 4 5");
        VERIFY_CONTAINS(read({{scratch / "six.bin", "c"}}), "24 bytes do not fill the input 'c'");
        const std::array doubles{0.7, 0.9};
        writeFile(scratch / "doubles.bin", {reinterpret_cast<const char*>(doubles.data()), sizeof doubles});
        VERIFY_CONTAINS(read({{scratch / "doubles.bin", "b"}}), "could be float32 2×2, with huge numbers, or another");
        writeFile(scratch / "whole.npy", must(encodeNpy(Tensor::of<std::int64_t>({2}, {1, 1}))));
        COMPARE_TEXT(read({{scratch / "whole.npy", "b"}}), "b=float32 1×2: 1 1");
        VERIFY_CONTAINS(read({{scratch / "b.npy", "a"}, {scratch / "other.npy", "a"}}), "'a' is given twice");
        VERIFY_CONTAINS(errorOf(engines::readInputs(std::array{inputOf("x", "-1,-1")},
                                                    std::array{engines::InputFile{scratch / "six.bin"}}, 1)),
                        "raw bytes cannot tell the sizes");
    }

    void theExtensionChoosesTheKindOfFile()
    {
        QVERIFY(must(encodeArraysFor("x.NPY", {{"a", counting({2})}})).starts_with("\x93NUMPY"));
        QVERIFY(must(encodeArraysFor("x.npz", {{"a", counting({2})}})).starts_with("PK"));
        VERIFY_CONTAINS(errorOf(encodeArraysFor("x.npy", {{"a", counting({2})}, {"b", counting({2})}})), "'a' and 'b'");
    }

    void anOutlierLeavesNoPlaneDark()
    {
        const Tensor tensor = counting({2, 20, 20});
        tensor.data<float>()[799] = 1e9;
        const Inspection seen(tensor);
        const auto middleOf = [&](ShadeScale scale) { return seen.shadesOf(1, 20, 20, scale).levels[200]; };
        QVERIFY(std::abs(middleOf(ShadeScale::Own) - 0.5) < 0.01);
        QVERIFY(std::abs(middleOf(ShadeScale::Shared) - 0.75) < 0.01);
    }

    void anInspectionLeavesOutWhatIsNotFinite()
    {
        const Inspection seen(Tensor::of<float>({2, 1, 3, 1}, {NAN, 1, 3, -INFINITY, 3, 5}));
        const Statistics& found = seen.statistics;
        COMPARE_TEXT(fmt::format("{} {} {} {} {}", found.nans, found.infinities, found.least, found.most, found.mean),
                     "1 1 1 5 3");
        QCOMPARE(seen.histogram[seen.histogram.size() / 2], 2);
        QCOMPARE(seen.planes.count, 2);
        COMPARE_TEXT(fmt::format("{}", fmt::join(seen.shadesOf(1, 9, 9).levels, " ")), "nan 0.5 1");
        COMPARE_TEXT(positionText(seen.tensor.dims, 4, 5) + elementText(seen.tensor, 5), "[1, 0, 2, 0]5");
    }
};

QTEST_GUILESS_MAIN(TestInputs)
#include "test_inputs.moc"
