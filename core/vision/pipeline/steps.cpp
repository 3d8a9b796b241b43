#include "core/vision/pipeline/steps.h"

#include "core/base/text.h"

#include <cmath>

namespace shears::vision {
namespace {

/// These are sizes before they are rounded.
struct Sides {
    double height = 0;
    double width = 0;

    double shorter() const { return std::min(height, width); }
    double longer() const { return std::max(height, width); }
    Sides times(double factor) const { return {height * factor, width * factor}; }
    /// Python rounds a half to the even number.
    Sides rounded() const { return {std::nearbyint(height), std::nearbyint(width)}; }
    Sides truncated() const { return {std::trunc(height), std::trunc(width)}; }
    Sides roundedUpTo(double multiple) const
    {
        return multiple >= 1 ? Sides{std::ceil(height / multiple) * multiple, std::ceil(width / multiple) * multiple}
                             : *this;
    }
};

Extent extentOf(const Sides& sides)
{
    // A size that is too large is refused when it is used. It only must not overflow until then.
    const auto whole = [](double side) { return static_cast<std::int64_t>(std::clamp(side, 1.0, 1e9)); };
    require(sides.height >= 0 && sides.width >= 0, "it gives a size below 0");
    return {whole(sides.height), whole(sides.width)};
}

enum class Order { HeightFirst, WidthFirst };

/// One number stands for both sides, and of three the first is the channels.
Sides sidesIn(const Step& step, std::string_view key, Order order)
{
    const std::vector<double> numbers = step.numbers(key);
    require(!numbers.empty() && numbers.size() <= 3 && std::ranges::min(numbers) >= 1, "its {} is not a size",
            quote(key));
    const double first = numbers[numbers.size() == 3 ? 1 : 0];
    return order == Order::HeightFirst ? Sides{first, numbers.back()} : Sides{numbers.back(), first};
}

Channels channelsIn(const Step& step, std::string_view key, const Channels& otherwise)
{
    const std::vector<double> numbers = step.numbers(key);
    require(numbers.size() <= 1 || numbers.size() == 3, "its {} has neither one number nor three", quote(key));
    return numbers.empty() ? otherwise : Channels{numbers.front(), numbers[numbers.size() / 2], numbers.back()};
}

/// Each library numbers its filters in its own way.
Filter filterCalled(const std::string& word, bool isOfPillow)
{
    using enum Filter;
    static const std::map<std::string, Filter> ofOpenCv{
        {"0", Nearest}, {"nearest", Nearest}, {"1", Linear},        {"linear", Linear}, {"bilinear", Linear},
        {"2", Cubic},   {"cubic", Cubic},     {"bicubic", Cubic},   {"3", Area},        {"area", Area},
        {"4", Lanczos}, {"lanczos", Lanczos}, {"lanczos4", Lanczos}};
    static const std::map<std::string, Filter> ofPillow{
        {"0", PillowNearest},        {"nearest", PillowNearest}, {"1", PillowLanczos},     {"lanczos", PillowLanczos},
        {"lanczos4", PillowLanczos}, {"2", PillowLinear},        {"linear", PillowLinear}, {"bilinear", PillowLinear},
        {"3", PillowCubic},          {"bicubic", PillowCubic},   {"4", PillowBox},         {"box", PillowBox}};
    const std::map<std::string, Filter>& known = isOfPillow ? ofPillow : ofOpenCv;
    const auto found = known.find(lowerCase(word));
    require(found != known.end(), "the interpolation {} is not known", quote(word));
    return found->second;
}

/// These change nothing in a picture that is only run: they are about labels, or about the order of the axes, which
/// the input's type decides.
bool isHarmlessStep(std::string_view name)
{
    return name.ends_with("Encode") || name.starts_with("Arrange") || name == "KeepKeys" || name == "ToCHWImage";
}

bool isHarmlessOption(std::string_view key)
{
    static const std::set<std::string_view> keys{
        "channel_first",       "channel_num", "character_dict_path", "down_ratio",  "eval_mode", "ignore_orientation",
        "infer_mode",          "inplace",     "is_channel_first",    "is_scale",    "order",     "resize_bboxes",
        "label_padding_value", "to_np",       "with_mixup",          "return_numpy"};
    return keys.contains(key);
}

constexpr Channels imageNetMean{0.485, 0.456, 0.406};
constexpr Channels imageNetDeviation{0.229, 0.224, 0.225};
constexpr Channels halves{0.5, 0.5, 0.5};
constexpr Channels middleGrey{127.5, 127.5, 127.5};

class StepFollower {
public:
    StepFollower(const Settings& settings, Extent picture, Extent declared)
        : m_settings(&settings),
          m_declared(declared),
          m_made{.picture = picture, .isBgr = settings.isBgr, .resized = picture},
          m_isOfBytes(!isOf(Toolkit::PaddleX1) && (!isOf(Toolkit::Segmentation) || settings.isOfPaddleX3()))
    {
    }

    const Preparation& made() const { return m_made; }

    void follow(const Step& step)
    {
        static const std::map<std::string_view, void (StepFollower::*)(const Step&)> readers{
            {"CenterCrop", &StepFollower::crop},
            {"ClsResizeImg", &StepFollower::fitTextLine},
            {"CropImage", &StepFollower::crop},
            {"Decode", &StepFollower::decode},
            {"DecodeImage", &StepFollower::decode},
            {"DetResizeForTest", &StepFollower::resizeForTextDetection},
            {"LetterBoxResize", &StepFollower::letterBox},
            {"LimitLong", &StepFollower::limitLongSide},
            {"Normalize", &StepFollower::normalise},
            {"NormalizeImage", &StepFollower::normalise},
            {"Pad", &StepFollower::padDetection},
            {"PadStride", &StepFollower::padToStride},
            {"Padding", &StepFollower::pad},
            {"PaddingByAspectRatio", &StepFollower::padToRatio},
            {"PaddingTableImage", &StepFollower::padTable},
            {"Permute", &StepFollower::permute},
            {"RecResizeImg", &StepFollower::fitTextLine},
            {"Resize", &StepFollower::resize},
            {"ResizeByLong", &StepFollower::resizeByLongSide},
            {"ResizeByShort", &StepFollower::resizeByShortSide},
            {"ResizeImage", &StepFollower::resizeForClassifying},
            {"ResizeTableImage", &StepFollower::resizeTable},
            {"WarpAffine", &StepFollower::warp}};
        const auto reader = readers.find(step.name);
        require(reader != readers.end(), "Shears does not know it");
        (this->*reader->second)(step);
    }

private:
    bool isOf(Toolkit toolkit) const { return m_settings->toolkit == toolkit; }
    bool isOfPaddleX3() const { return m_settings->isOfPaddleX3(); }

    Sides now() const { return {static_cast<double>(m_made.size().height), static_cast<double>(m_made.size().width)}; }

    void add(const Move& move)
    {
        m_made.moves.push_back(move);
        m_made.normalisedAfter += m_isNormalised ? 0 : 1;
    }

    void addResize(const Sides& to, Filter filter = Filter::Linear, double scale = 0)
    {
        const Sides from = now();
        const Extent size = extentOf(to);
        if (size != m_made.size()) {
            add(Resize{size, filter, scale, m_isOfBytes});
        }
        m_made.resized = size;
        m_made.factors[0] *= scale > 0 ? scale : now().height / from.height;
        m_made.factors[1] *= scale > 0 ? scale : now().width / from.width;
    }

    /// The picture's corner goes `share` of the way to the far corner of the room that is left.
    void addPadding(const Sides& to, const Channels& fill, double share = 0)
    {
        require(to.height >= now().height && to.width >= now().width, "the picture is larger than its size already");
        if (const Extent size = extentOf(to); size != m_made.size()) {
            add(Frame{size, static_cast<std::int64_t>((static_cast<double>(size.height) - now().height) * share),
                      static_cast<std::int64_t>((static_cast<double>(size.width) - now().width) * share), fill});
        }
    }

    void addNormalisation(const Normalisation& normalisation)
    {
        require(!m_isNormalised, "the picture is normalised already");
        require(std::ranges::count(normalisation.deviation, 0) == 0 && normalisation.scale != 0, "it divides by 0");
        m_made.normalisation = normalisation;
        m_isNormalised = true;
        m_isOfBytes = false;
    }

    /// The numbers of the steps so far were for the other order.
    void swapChannels()
    {
        m_made.isBgr = !m_made.isBgr;
        std::ranges::reverse(m_made.normalisation.mean);
        std::ranges::reverse(m_made.normalisation.deviation);
        for (Move& move : m_made.moves) {
            if (auto* frame = std::get_if<Frame>(&move)) {
                std::ranges::reverse(frame->fill);
            }
        }
    }

    /// This fits the longer side into the longer limit and the shorter into the shorter, whichever way up they are.
    double scaleWithin(const Sides& limits) const
    {
        return std::min(limits.longer() / now().longer(), limits.shorter() / now().shorter());
    }

    double scaleOfShortSide(double side, double longest) const
    {
        const double scale = side / now().shorter();
        return longest > 0 && std::nearbyint(scale * now().longer()) > longest ? longest / now().longer() : scale;
    }

    static Filter filterOf(const Step& step, const char* otherwise = "linear")
    {
        return filterCalled(step.text("interp", otherwise), false);
    }

    void decode(const Step& step)
    {
        const std::string mode = step.text("img_mode", step.flag("to_rgb", true) ? "RGB" : "BGR");
        require(mode == "RGB" || mode == "BGR" || mode == "GRAY", "the mode {} is not known", quote(mode));
        m_made.isBgr = mode == "BGR";
    }

    void permute(const Step& step)
    {
        if (step.flag("to_bgr", false)) {
            swapChannels();
        }
    }

    void normalise(const Step& step)
    {
        const bool isOfSegmentation = isOf(Toolkit::Segmentation);
        Normalisation made{step.flag("is_scale", true) ? step.number("scale", 1.0 / 255) : 1,
                           channelsIn(step, "mean", isOfSegmentation ? halves : imageNetMean),
                           channelsIn(step, "std", isOfSegmentation ? halves : imageNetDeviation)};
        const std::string type = lowerCase(step.text("norm_type", "mean_std"));
        require(type == "mean_std" || type == "none", "the type {} is not known", quote(type));
        if (type == "none") {
            made = {made.scale};
        }
        if (isOf(Toolkit::PaddleX1) || isOf(Toolkit::PaddleX2)) {
            // PaddleX first brings each channel from its own range to that from 0 to 1.
            const Channels least = channelsIn(step, "min_val", {0, 0, 0});
            const Channels most = channelsIn(step, "max_val", {255, 255, 255});
            made.scale = 1.0 / 255;
            for (std::size_t i = 0; i < least.size(); ++i) {
                const double share = (most[i] - least[i]) / 255;
                made.mean[i] = least[i] / 255 + made.mean[i] * share;
                made.deviation[i] *= share;
            }
        }
        addNormalisation(made);
    }

    void resize(const Step& step)
    {
        if (isOf(Toolkit::Detection)) {
            step.has("max_size") ? resizeForPaddleDetection1(step) : resizeForPaddleDetection(step);
            return;
        }
        if (isOfPaddleX3() && step.numbers("target_size") == std::vector<double>{-1}) {
            return;
        }
        Sides to = sidesIn(step, "target_size", isOf(Toolkit::PaddleX2) ? Order::HeightFirst : Order::WidthFirst);
        if (step.flag("keep_ratio", isOfPaddleX3())) {
            const double upright = std::min(to.height / now().height, to.width / now().width);
            to = now().times(isOf(Toolkit::PaddleX2) ? upright : scaleWithin(to)).rounded();
        }
        addResize(to.roundedUpTo(step.number("size_divisor", isOfPaddleX3() ? 32 : 0)), filterOf(step));
    }

    void resizeForPaddleDetection(const Step& step)
    {
        const Sides to = sidesIn(step, "target_size", Order::HeightFirst);
        const Filter filter = filterOf(step, isOfPaddleX3() ? "cubic" : "linear");
        if (!step.flag("keep_ratio", !isOfPaddleX3())) {
            addResize(to, filter);
        } else if (isOfPaddleX3()) {
            addResize(now().times(scaleWithin(to)).rounded(), filter);
        } else {
            const double scale = scaleOfShortSide(to.shorter(), to.longer());
            addResize(now().times(scale).rounded(), filter, scale);
        }
    }

    /// The static graphs of Paddle 1 keep the ratio only for R-CNN and its kin.
    void resizeForPaddleDetection1(const Step& step)
    {
        const Sides to = sidesIn(step, "target_size", Order::HeightFirst);
        const double longest = step.number("max_size");
        const Filter filter = filterCalled(step.text("interp", "1"), !step.flag("use_cv2", true));
        const std::string& architecture = m_settings->architecture;
        if (longest > 0 && (architecture == "RCNN" || architecture == "RetinaNet" || architecture == "FCOS")) {
            const double scale = scaleOfShortSide(to.shorter(), longest);
            addResize(now().times(scale).rounded(), filter, scale);
        } else {
            addResize(to, filter);
        }
        if (step.has("image_shape") && longest > 0) {
            addPadding({longest, longest}, {});
        }
    }

    void resizeForClassifying(const Step& step)
    {
        const std::string library = lowerCase(step.text("backend", "cv2"));
        require(library == "cv2" || library == "pil", "the back end {} is not known", quote(library));
        const Filter filter = filterCalled(step.text("interpolation", "linear"), library == "pil");
        const double side = step.number("resize_short", 0);
        addResize(side > 0 ? now().times(side / now().shorter()).rounded() : sidesIn(step, "size", Order::WidthFirst),
                  filter);
    }

    void resizeByShortSide(const Step& step)
    {
        double side = step.number("short_size");
        double longest = step.number("max_size", 0);
        if (isOf(Toolkit::Segmentation)) {
            // PaddleSeg lowers the short side to a whole number instead.
            if (longest > 0 && side / now().shorter() * now().longer() > longest) {
                side = std::trunc(longest / now().longer() * now().shorter());
            }
            longest = 0;
        }
        const double scale = scaleOfShortSide(side, longest);
        addResize(now().times(scale).rounded(), filterOf(step));
        if (isOf(Toolkit::PaddleX1)) {
            m_made.factors = {scale, scale};
        }
    }

    void resizeByLongSide(const Step& step)
    {
        addResize(now().times(step.number("long_size") / now().longer()).rounded(), filterOf(step));
    }

    void limitLongSide(const Step& step)
    {
        const double side = std::min(std::max(now().longer(), step.number("min_long", 0)),
                                     step.number("max_long", std::numeric_limits<double>::max()));
        addResize(now().times(side / now().longer()).rounded());
    }

    void resizeTable(const Step& step)
    {
        const Sides to = now().times(step.number("max_len") / now().longer());
        addResize(isOfPaddleX3() ? to.rounded() : to.truncated());
    }

    void resizeForTextDetection(const Step& step)
    {
        constexpr double multiple = 32;
        if (now().height + now().width < 2 * multiple) {
            addPadding({std::max(now().height, multiple), std::max(now().width, multiple)}, {});
        }
        if (step.has("image_shape")) {
            Sides to = sidesIn(step, "image_shape", Order::HeightFirst);
            if (step.flag("keep_ratio", false)) {
                to.width = std::ceil(now().width * to.height / now().height / multiple) * multiple;
            }
            addResize(to);
            return;
        }
        Sides to = now().times(scaleForTextDetection(step)).truncated();
        if (const double longest = step.number("max_side_limit", isOfPaddleX3() ? 4000 : HUGE_VAL);
            to.longer() > longest) {
            to = to.times(longest / to.longer()).truncated();
        }
        to = to.times(1 / multiple).rounded().times(multiple);
        addResize({std::max(to.height, multiple), std::max(to.width, multiple)});
    }

    double scaleForTextDetection(const Step& step) const
    {
        // Deployment takes `resize_long` as a limit. PaddleX decides by the model's name which side it limits.
        const std::string& name = m_settings->paddleX3Name;
        const bool limitsLongSide = isOfPaddleX3()
                                        ? name.starts_with("PP-OCRv") && name.find("seal") == std::string::npos
                                        : step.has("resize_long");
        double limit = step.number("resize_long", limitsLongSide ? 960 : 736);
        const std::string type = step.text("limit_type", limitsLongSide ? "max" : "min");
        if (step.has("limit_side_len") && !isOfPaddleX3()) {
            limit = step.number("limit_side_len");
        }
        if (type == "min") {
            return std::max(1.0, limit / now().shorter());
        }
        require(type == "max" || type == "resize_long", "the type {} is not known", quote(type));
        return type == "max" ? std::min(1.0, limit / now().longer()) : limit / now().longer();
    }

    /// A recogniser takes a wider input for a longer line, unless its width is fixed.
    void fitTextLine(const Step& step)
    {
        constexpr double widest = 3200;
        Sides frame = sidesIn(step, "image_shape", Order::HeightFirst);
        const double ratio = now().width / now().height;
        if (m_declared.width > 0) {
            frame.width = static_cast<double>(m_declared.width);
        } else if (step.name == "RecResizeImg") {
            frame.width = std::min(std::trunc(frame.height * std::max(frame.width / frame.height, ratio)), widest);
        }
        const bool pads = step.flag("padding", true);
        addResize({frame.height, pads ? std::min(std::ceil(frame.height * ratio), frame.width) : frame.width});
        addNormalisation({1.0 / 255, halves, halves});
        addPadding(frame, {});
    }

    void letterBox(const Step& step)
    {
        const Sides frame = sidesIn(step, "target_size", Order::HeightFirst);
        const double scale = std::min(frame.height / now().height, frame.width / now().width);
        addResize(now().times(scale).rounded(), Filter::Area);
        m_made.factors = {scale, scale};
        addPadding(frame, m_isOfBytes ? Channels{128, 128, 128} : middleGrey, 0.5);
    }

    /// CenterNet undoes this by itself, so its detector is told of no resizing.
    void warp(const Step& step)
    {
        swapChannels();
        if (step.flag("keep_res", isOfPaddleX3())) {
            const auto mask = static_cast<std::int64_t>(std::clamp(step.number("pad", 31), 0.0, 1e6));
            const Extent from = m_made.size();
            const Extent to{(from.height | mask) + 1, (from.width | mask) + 1};
            add(Frame{to, to.height / 2 - from.height / 2, to.width / 2 - from.width / 2});
        } else {
            const Extent to = extentOf({step.number("input_h", 512), step.number("input_w", 512)});
            add(Resize{to, Filter::Warp, static_cast<double>(to.width) / now().longer(), m_isOfBytes});
        }
        step.asked.insert({"input_h", "input_w", "pad", "scale", "shift"});
    }

    void crop(const Step& step)
    {
        const Extent to = extentOf(sidesIn(step, step.name == "CropImage" ? "size" : "crop_size", Order::WidthFirst));
        const Extent from = m_made.size();
        require(to.height <= from.height && to.width <= from.width, "the picture is smaller than its size");
        if (to != from) {
            add(Frame{to, -((from.height - to.height) / 2), -((from.width - to.width) / 2)});
        }
    }

    void padToStride(const Step& step) { addPadding(now().roundedUpTo(step.number("stride", 32)), {}); }

    void padTable(const Step& step) { addPadding(sidesIn(step, "size", Order::HeightFirst), {}); }

    void padDetection(const Step& step)
    {
        addPadding(sidesIn(step, "size", Order::HeightFirst),
                   channelsIn(step, "fill_value", isOfPaddleX3() ? middleGrey : Channels{114, 114, 114}));
        m_isOfBytes = false;
    }

    void pad(const Step& step)
    {
        // The detectors of PaddleX 1 have a step of this name that pads with zeros.
        const bool isOfDetector = step.has("coarsest_stride");
        const Sides to =
            step.has("target_size")
                ? sidesIn(step, "target_size", isOf(Toolkit::PaddleX2) ? Order::HeightFirst : Order::WidthFirst)
                : now().roundedUpTo(step.number(isOfDetector ? "coarsest_stride" : "size_divisor", 32));
        const double mode = step.number("pad_mode", 0);
        require(mode == 0 || mode == 1 || mode == 2, "the mode {} is not known", mode);
        step.asked.insert("size_divisor");
        addPadding(to, channelsIn(step, "im_padding_value", isOfDetector ? Channels{} : middleGrey), mode / 2);
        m_isOfBytes = false;
    }

    void padToRatio(const Step& step)
    {
        const double ratio = step.number("aspect_ratio", 1);
        require(ratio > 0, "it divides by 0");
        const Sides wanted = Sides{now().width / ratio, now().height * ratio}.truncated();
        addPadding({std::max(wanted.height, now().height), std::max(wanted.width, now().width)},
                   channelsIn(step, "im_padding_value", middleGrey));
    }

    const Settings* m_settings;
    Extent m_declared;
    Preparation m_made;
    /// Some toolkits make floats of a picture at once, and then do not round it after resizing.
    bool m_isOfBytes;
    bool m_isNormalised = false;
};

} // namespace

Preparation followSteps(const Settings& settings, Extent picture, Extent declared)
{
    const std::string file = quotePath(settings.file.filename());
    StepFollower follower(settings, picture, declared);
    Diagnostics notes;
    // The steps are copied, since reading one notes what it was asked for.
    for (const Step& step : std::vector(settings.steps)) {
        if (isHarmlessStep(step.name)) {
            continue;
        }
        StepFollower tried = follower;
        if (const Status followed = unlessRefused([&] { tried.follow(step); }); !followed) {
            notes.push_back(diagnostic({settingsCode},
                                       "The step {} of {} is left out, since {}. The result may be wrong.",
                                       quote(step.name), file, followed.error().message));
            continue;
        }
        follower = tried;
        for (const auto& [key, values] : step.options) {
            if (!step.asked.contains(key) && !isHarmlessOption(key)) {
                notes.push_back(diagnostic(
                    {settingsCode}, "The option {} of the step {} in {} is not understood. The result may be wrong.",
                    quote(key), quote(step.name), file));
            }
        }
    }
    Preparation made = follower.made();
    made.source = notes.empty() ? settings.file : Path();
    made.notes = std::move(notes);
    return made;
}

} // namespace shears::vision
