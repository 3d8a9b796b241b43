// From a model's settings to its input, and from its outputs to what people read. tests/toolkit_conformance holds the
// same steps against the toolkits' own code.

#include "core/vision/pipeline/pipeline.h"
#include "core/vision/pipeline/results.h"
#include "tests/support/checks.h"

#include <fmt/ranges.h>

using namespace shears;
using namespace shears::test;
using namespace shears::vision;

namespace {

constexpr const char* letterBox = "label_list: [cat, dog]\n"
                                  "Preprocess: [{type: Resize, target_size: 64}, {type: Pad, size: 64}]";

/// A model with settings, and a picture of one colour that has been prepared for it.
struct Prepared {
    Prepared(const std::string& yaml, Extent size, const std::string& shape = "-1x3x-1x-1",
             const std::string& rest = "y = relu(x)")
        : picture{size}
    {
        const TestModel model(Form::Pir, fmt::format("input x:float32[{}]; {}; output y", shape, rest));
        if (!yaml.empty()) {
            writeFile(scratch / "infer_cfg.yml", yaml);
        }
        document = must(Document::open(model.writeTo(scratch.path())));
        type = document->program().typeOf(model.value("x"));
        steps = preparationFor(*document, type, size);
        for (std::int64_t i = 0; i < size.area(); ++i) {
            picture.rgb.insert(picture.rgb.end(), {200, 100, 50});
        }
    }

    /// Gives the channels of the first pixel, and of the last.
    std::string corners() const
    {
        const std::vector<double> all = must(tensorOfPicture(picture, steps, type)).numbers();
        const std::size_t area = all.size() / 3;
        return fmt::format("{:g} {:g} {:g}, {:g} {:g} {:g}", all[0], all[area], all[2 * area], all[area - 1],
                           all[2 * area - 1], all.back());
    }

    std::string notes() const { return fmt::to_string(fmt::join(collect(steps.notes, &Diagnostic::message), " ")); }

    std::string read(std::vector<Tensor> outputs, std::map<std::string, Tensor> inputs = {},
                     const ReadingOptions& options = {}) const
    {
        const auto reading = readResults({*document, steps, std::move(inputs), std::move(outputs)}, options);
        if (!reading) {
            return "nothing";
        }
        std::string text = titleOf(*reading);
        for (const Finding& one : reading->findings) {
            text += fmt::format("; {} {}", one.label, scoreText(*reading, one));
            if (!one.corners.empty()) {
                text += fmt::format(" {:.0f},{:.0f} {:.0f},{:.0f}", one.corners[0].x, one.corners[0].y,
                                    one.corners[2].x, one.corners[2].y);
            }
        }
        for (const Diagnostic& note : reading->notes) {
            text += "; " + note.message();
        }
        return text;
    }

    Scratch scratch;
    Picture picture;
    std::shared_ptr<const Document> document;
    Type type;
    Preparation steps;
};

/// Makes a map of 64×64 with a rectangle of `value` in it.
template <typename T>
Tensor patch(Dims dims, T value, std::size_t top, std::size_t bottom, std::size_t left, std::size_t right)
{
    std::vector<T> map(4096);
    for (std::size_t row = top; row < bottom; ++row) {
        std::fill_n(&map[64 * row + left], right - left, value);
    }
    return Tensor::of(std::move(dims), map);
}

} // namespace

class TestPictures : public QObject {
    Q_OBJECT

private slots:
    void withoutNormalisingTheBytesAreFed()
    {
        const Prepared made(letterBox, {96, 128});
        COMPARE_TEXT(describe(made.steps), "resized to 48×64; padded with 114 to 64×64; as RGB bytes");
        COMPARE_TEXT(made.corners(), "200 100 50, 114 114 114");
        QVERIFY(made.notes().empty() && !made.steps.source.empty());
    }

    void channelsAreSwappedWhereTheSettingsSay()
    {
        const char* normalising = "{type: Normalize, is_scale: false, mean: [100, 10, 0], std: 1}";
        const char* swapping = "{type: Permute, to_bgr: true}";
        COMPARE_TEXT(Prepared(fmt::format("Preprocess: [{}, {}]", normalising, swapping), {2, 2}).corners(),
                     "50 90 100, 50 90 100");
        COMPARE_TEXT(Prepared(fmt::format("\xef\xbb\xbfPreprocess:\r\n- {}\r\n- {}\r\n", swapping, normalising), {2, 2})
                         .corners(),
                     "-50 90 200, -50 90 200");
    }

    void aDetectorIsToldOfTheResizeThatWasDone()
    {
        const auto told = [](const Prepared& made, const char* name, const char* shape) {
            const CutEnd input{ValueId(0), name, name, {.dtype = DType::Float32, .shape = parseShape(shape)}};
            return fmt::to_string(fmt::join(sideInputsFor(made.steps, {&input, 1}).at(input.value).numbers(), " "));
        };
        const Prepared made(letterBox, {96, 128});
        COMPARE_TEXT(told(made, "scale_factor", "-1,2"), "0.5 0.5");
        COMPARE_TEXT(told(made, "im_shape", "-1,2"), "48 64");
        COMPARE_TEXT(told(made, "im_shape", "-1,3"), "96 128 1");
        COMPARE_TEXT(told(made, "im_info", "-1,3"), "48 64 0.5");
        COMPARE_TEXT(told(made, "im_size", "2,2"), "96 128 96 128");

        const Prepared fixed(letterBox, {96, 128}, "1x3x32x32");
        VERIFY_CONTAINS(fixed.notes(), "would give 64×64, but the input is fixed, so it is resized to 32×32");
        COMPARE_TEXT(told(fixed, "scale_factor", "-1,2"), "0.25 0.25");
    }

    void whatIsNotUnderstoodIsSaid()
    {
        for (const auto& [yaml, note] : std::initializer_list<std::pair<const char*, const char*>>{
                 {"Preprocess: [{type: Sharpen}]", "The step 'Sharpen' of 'infer_cfg.yml' is left out"},
                 {"Preprocess: [{type: Resize, target_size: big}]", "its 'target_size' is not a number"},
                 {"Preprocess: [{type: Resize, target_size: 8, antialias: 1}]", "The option 'antialias'"},
                 {"Preprocess: [{type: Normalize, std: 0}]", "it divides by 0"},
                 {"a: 1\nPreprocess: [not: {yaml",
                  "'infer_cfg.yml' is not followed, since it is not valid YAML at line 2"},
                 {"Preprocess: &loop [*loop, *loop]", "one of its steps has no name"},
                 {"", "No settings say how"}}) {
            const Prepared made(yaml, {8, 8});
            VERIFY_CONTAINS(made.notes(), note);
            QVERIFY(made.steps.source.empty());
        }
        const Prepared huge("Preprocess: [{type: Resize, target_size: 1e30}]", {8, 8});
        VERIFY_CONTAINS(errorOf(tensorOfPicture(huge.picture, huge.steps, huge.type)),
                        "a side may have 1 to 16,384 pixels");
    }

    void withoutSettingsTheKindOfModelDecides()
    {
        VERIFY_CONTAINS(
            describe(Prepared("", {960, 1280}, "-1x3x-1x-1", "y:float32[-1x1x-1x-1] = conv2d_transpose(x)").steps),
            "resized to 704×960; as BGR");
        VERIFY_CONTAINS(describe(Prepared("", {20, 40}, "-1x3x32x100", "y:float32[-1x25x40] = softmax(x)").steps),
                        "resized to 32×64; as BGR; divided by 255; minus 0.5; divided by 0.5; padded with 0 to 32×100");
        VERIFY_CONTAINS(describe(Prepared("", {512, 1024}, "-1x3x224x224", "y:float32[-1x9] = softmax(x)").steps),
                        "resized to 256×512; cropped to 224×224");
    }

    void boxesAreInThePicturesOwnCoordinates()
    {
        const Prepared made(letterBox, {96, 128});
        const Tensor table =
            Tensor::of<float>({3, 6}, {0, 0.6F, 2, 4, 20, 40, 1, 0.9F, -5, 0, 10, 10, 1, 0.2F, 0, 0, 9, 9});
        const auto factor = [](float one) {
            return std::map<std::string, Tensor>{{"scale_factor", Tensor::of<float>({1, 2}, {one, one})}};
        };
        const std::string doubled = "2 boxes; dog 0.90 0,0 20,20; cat 0.60 4,8 40,80";
        COMPARE_TEXT(made.read({table}, factor(0.5)), "2 boxes; dog 0.90 0,0 10,10; cat 0.60 2,4 20,40");
        COMPARE_TEXT(made.read({table}, factor(1)), doubled);
        COMPARE_TEXT(made.read({table}), doubled);
        COMPARE_TEXT(made.read({table, Tensor::of<std::int32_t>({2}, {1, 2})}), "1 box; cat 0.60 4,8 40,80");
        COMPARE_TEXT(made.read({table}, {}, {0.95}), "0 boxes; The best box has a score of only 0.90.");
        COMPARE_TEXT(made.read({Tensor::zeros(DType::Float32, {0, 6})}), "0 boxes");
    }

    void centredPaddingIsTakenOffTheBoxes()
    {
        const Prepared made("Preprocess: [{type: LetterBoxResize, target_size: [64, 64]}]", {64, 128});
        const Tensor table = Tensor::of<float>({1, 6}, {0, 0.9F, 2, 36, 20, 72});
        const Tensor half = Tensor::of<float>({1, 2}, {0.5, 0.5});
        COMPARE_TEXT(made.read({table}, {{"scale_factor", half}}), "1 box; class 0 0.90 2,4 20,40");
        VERIFY_CONTAINS(made.read({table}, {{"ratio", half}}), "does not know what the input 'ratio' means");
    }

    void settingsThatCannotServeAreNamed()
    {
        VERIFY_CONTAINS(Prepared("preprocess: []", {8, 8}).notes(), "no list of steps in 'infer_cfg.yml'");
        VERIFY_CONTAINS(Prepared("label_list: [\xd4\xb2\xd0\xce]", {8, 8}).notes(), "are not UTF-8 text");
    }

    void aDetectorWithoutNmsGetsOne()
    {
        const Tensor boxes = Tensor::of<float>({1, 3, 4}, {0, 0, 0.5, 0.5, 0, 0, 0.5, 0.51F, 0.5, 0.5, 1, 0.75});
        const Tensor scores = Tensor::of<float>({1, 2, 3}, {0.9F, 0.8F, 0, 0, 0, 0.7F});
        VERIFY_CONTAINS(Prepared(letterBox, {96, 128}).read({scores, boxes}),
                        "2 boxes; cat 0.90 0,0 64,64; dog 0.70 64,64 128,96; The model ends before NMS");
    }

    void aMaskLeavesOutThePadding()
    {
        const Prepared made(letterBox, {96, 128});
        COMPARE_TEXT(made.read({patch<std::int64_t>({1, 64, 64}, 1, 24, 64, 0, 64)}), "A mask; dog 50%");
        COMPARE_TEXT(made.read({patch<float>({1, 1, 64, 64}, 0.9F, 0, 12, 0, 64)}), "A mask; dog 25%");
        COMPARE_TEXT(made.read({Tensor::zeros(DType::Float32, {1, 3, 64, 64})}), "nothing");
        COMPARE_TEXT(made.read({Tensor::zeros(DType::Float32, {1, 2, 8, 8})}), "nothing");
    }

    void textRegionsAreGrownAgain()
    {
        const Prepared made("PreProcess: {transform_ops: [DetResizeForTest: {resize_long: 64}]}\n"
                            "PostProcess: {name: DBPostProcess, unclip_ratio: 1.5}",
                            {128, 128});
        // The patch is 30 by 10 between the middles of its pixels, so it grows by 1.5 × 300 / 80 on each side.
        COMPARE_TEXT(made.read({patch<float>({1, 1, 64, 64}, 0.8F, 20, 31, 10, 41)}),
                     "1 text region;  0.80 9,29 91,71");
        COMPARE_TEXT(made.read({patch<float>({1, 1, 64, 64}, 0.5F, 20, 31, 10, 41)}), "0 text regions");
    }

    void aLineNeedsItsOwnDictionary()
    {
        const Prepared made("", {8, 8});
        const Tensor steps = Tensor::zeros(DType::Float32, {1, 6, 10});
        for (std::size_t step = 0; const std::size_t best : {1, 1, 0, 1, 9, 8}) {
            steps.data<float>()[10 * step++ + best] = 1;
        }
        const auto with = [&](const std::string& dictionary) {
            writeFile(made.scratch / "keys.txt", dictionary);
            const auto labels = readLabels(made.scratch / "keys.txt");
            return labels ? made.read({steps}, {}, {.labels = std::make_shared<Labels>(*labels)}) : errorOf(labels);
        };
        VERIFY_CONTAINS(made.read({steps}), "needs the model's dictionary, of 8 characters");
        COMPARE_TEXT(with("\xef\xbb\xbf"
                          "a\r\nb\r\nc\r\nd\r\ne\r\nf\r\n \r\n字\r\n\r\n"),
                     "A line of text; aa 字 1.00");
        VERIFY_CONTAINS(with("a\nb\n"),
                        "'keys.txt' has 2 characters, so it is not this model's dictionary, which has 8");
        COMPARE_TEXT(with("a\nb\t\nc\n字字\nd\nü\n"), "A line of text; aa ü 1.00");
        VERIFY_CONTAINS(with("\xd7\xd6\n"), "is not UTF-8");
    }

    void theFiveBestClassesAreNamed()
    {
        const Prepared made("PostProcess: {Topk: {label_list: [a, b, c, d, e, f]}}", {8, 8});
        COMPARE_TEXT(made.read({Tensor::of<float>({1, 6}, {0, 0.5, 0.04F, 0.3F, 0.1F, 0.06F})}),
                     "The best classes; b 0.50; d 0.30; e 0.10; f 0.06; c 0.04");
        VERIFY_CONTAINS(made.read({Tensor::of<float>({1, 2}, {-3, 3})}),
                        "class 1 1.00; class 0 0.00; The model gives no probabilities");
    }
};

QTEST_GUILESS_MAIN(TestPictures)
#include "test_pictures.moc"
