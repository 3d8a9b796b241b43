#include "core/engines/inputs.h"
#include "core/engines/preprocessing.h"
#include "core/tensor/inspection.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

#include <cmath>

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

std::string stepsIn(const std::string& yaml)
{
    const Scratch scratch;
    writeFile(scratch / "infer_cfg.yml", yaml);
    const engines::Preprocessing steps = engines::preprocessingOf({.sideFiles = {scratch / "infer_cfg.yml"}});
    return fmt::format("{}x{} {} /{:g} -{} /{}", steps.height, steps.width, steps.isBgr ? "BGR" : "RGB",
                       1 / steps.scale, engines::channelsText(steps.mean), engines::channelsText(steps.deviation));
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
            return engines::inputsFromFile(inputs, scratch / "in.npz");
        };
        const Tensor good = Tensor::zeros(DType::Int64, {4, 1});
        QVERIFY(must(read("x", good)).front().lod == (Lod{{0, 4}}));
        VERIFY_CONTAINS(errorOf(read("y", good)), "lacks the input 'x', which must be int64 ?×1 (LoD 1); it holds 'y'");
        VERIFY_CONTAINS(errorOf(read("x", Tensor::zeros(DType::Int32, {4, 1}))),
                        "'x' is int32 4×1, and must be int64 ?×1");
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

    void picturesArePreparedAsTheYamlSays()
    {
        COMPARE_TEXT(stepsIn("\xef\xbb\xbfPreprocess:\r\n- {type: Resize, target_size: [320, 416]}\r\n"
                             "- {type: NormalizeImage, is_scale: false, mean: [123, 117, 104], std: [2, 2, 2]}\r\n"),
                     "320x416 RGB /1 -123, 117, 104 /2");
        COMPARE_TEXT(stepsIn("PreProcess:\n  transform_ops:\n  - DecodeImage: {img_mode: BGR}\n"
                             "  - RecResizeImg: {image_shape: [3, 48, 320]}\n  - NormalizeImage: {scale: 1./128.}\n  - "
                             "ToCHWImage:\n"),
                     "48x320 BGR /128 -0.5 /0.5");
        COMPARE_TEXT(
            stepsIn("Deploy:\n  transforms:\n  - {type: Resize, target_size: [256, 144]}\n  - type: Normalize"),
            "144x256 RGB /255 -0.5 /0.5");
        COMPARE_TEXT(stepsIn("[not: {yaml"), "0x0 RGB /255 -0.5 /0.5");
        COMPARE_TEXT(stepsIn("a: &loop [*loop, *loop]"), "0x0 RGB /255 -0.5 /0.5");

        const Type type{.dtype = DType::Float32, .shape = parseShape("-1,3,48,-1")};
        QCOMPARE(engines::withSizeFor({}, type, 96, 640).width, 320);
        const engines::Preprocessing steps{1, 2, true, 1, {0, 0, 10}, {1, 2, 1}};
        COMPARE_TEXT(
            textOf(must(engines::tensorOfPicture(std::array<std::uint8_t, 6>{10, 20, 30, 40, 50, 60}, steps, type))),
            "float32 1×3×1×2: 30 60 10 25 0 30");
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
