// A picture's headers, a model's settings as far as the tensor of a picture, and the reading of outputs of any shape.

#include "core/tensor/convert.h"
#include "core/vision/base/picture_headers.h"
#include "core/vision/pipeline/pipeline.h"
#include "core/vision/pipeline/results.h"
#include "tests/fuzz/harness.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {
namespace {

Tensor outputFor(vision::Extent input, Dice& dice)
{
    const std::array<Dims, 9> shapes{{{3, 6},
                                      {0, 6},
                                      {1},
                                      {1, 5, 4},
                                      {1, 5, 2},
                                      {1, 12},
                                      {1, 4, 12},
                                      {1, 1, input.height, input.width},
                                      {1, 2, input.height, input.width}}};
    const Dims& dims = dice.among(shapes);
    const std::array<double, 3> numbers{dice.oneIn(4) ? dice.real() : 0.5, 0, 1};
    std::vector<double> elements(static_cast<std::size_t>(product(dims)));
    std::ranges::generate(elements, [&] { return dice.among(numbers); });
    return converted(Tensor::of(dims, elements), dice.oneIn(5) ? DType::Int32 : DType::Float32);
}

} // namespace

std::vector<std::string> seeds()
{
    return {
        "draw_threshold: 0.4\nlabel_list: [a, b]\nPreprocess:\n- {type: Resize, target_size: [20, 30], interp: 2}\n"
        "- {type: Pad, size: [40, 40]}\n- {type: NormalizeImage, mean: [1, 2, 3]}\n- {type: Permute, to_bgr: true}\n"
        "- {type: PadStride, stride: 32}\n- {type: WarpAffine}\n- {type: LetterBoxResize, target_size: 9}\n",
        "PreProcess: {transform_ops: [DecodeImage, DetResizeForTest: {resize_long: 64}, NormalizeImage: {scale: "
        "1./9}]}\n"
        "PostProcess: {name: DBPostProcess, thresh: 0.3, unclip_ratio: 2}",
        "Global: {model_name: x}\nPreProcess: {transform_ops: [RecResizeImg: {image_shape: [3, 8, 32]}]}\n"
        "PostProcess: {name: CTCLabelDecode, character_dict: [a, b, c, d, e, f, g, h, i, j]}",
        "PreProcess: {transform_ops: [ResizeImage: {resize_short: 9, backend: pil}, CropImage: {size: 8}]}",
        "Deploy: {transforms: [{type: LimitLong, max_long: 9}, {type: PaddingByAspectRatio}, {type: Normalize}]}",
        "version: 2.1\nTransforms: [ResizeByShort: {short_size: 9, max_size: 12}, Padding: {pad_mode: 1}]"};
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& dice)
{
    for (const char* start : {"\xff\xd8\xff", "\x89PNG\r\n\x1a\n\x7f...eXIf", "RIFF....WEBP"}) {
        vision::isUnfinishedJpeg(start + input);
        const int orientation = vision::orientationOf(start + input);
        expect(orientation >= 1 && orientation <= 8, "there is no such orientation");
    }
    static const test::TestModel sketch(test::Form::Pir, "input x:float32[-1x3x-1x-1]; y = relu(x); output y");
    Model model = sketch.document()->model();
    model.sideFiles = {scratchFile("inference.yml", input)};
    const Document document(std::move(model));
    const Type& type = document.program().typeOf(sketch.value("x"));
    vision::Picture picture{
        {1 + static_cast<std::int64_t>(dice.below(40)), 1 + static_cast<std::int64_t>(dice.below(40))}};
    picture.rgb.resize(static_cast<std::size_t>(3 * picture.size.area()), 100);

    const vision::Preparation preparation = vision::preparationFor(document, type, picture.size);
    expectSentences(preparation.notes);
    expectSentence(vision::describe(preparation));
    // Large sizes are allowed, and would only make the fuzzer slow.
    const auto isLarge = [](const vision::Move& move) {
        return std::visit([](const auto& one) { return one.to.area() > 300'000; }, move);
    };
    if (std::ranges::any_of(preparation.moves, isLarge) ||
        !succeeds(vision::tensorOfPicture(picture, preparation, type))) {
        return;
    }
    vision::PictureRun run{document, preparation, {}, {outputFor(preparation.size(), dice)}};
    if (dice.oneIn(2)) {
        run.outputs.push_back(outputFor(preparation.size(), dice));
    }
    if (const auto reading = vision::readResults(run)) {
        expectSentences(reading->notes);
        for (const vision::Finding& finding : reading->findings) {
            for (const vision::Point& corner : finding.corners) {
                expect(corner.x >= 0 && corner.x <= static_cast<double>(picture.size.width),
                       "a box lies outside the picture");
            }
        }
    }
}

} // namespace shears::fuzz
