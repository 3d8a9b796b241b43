#include "core/base/text.h"
#include "core/engines/engine.h"
#include "core/vision/pipeline/readers.h"

#include <cmath>

namespace shears::vision {
namespace {

/// A model that was saved with an input frozen still has a variable of that name, which needs no input.
std::vector<double> numbersOfConstant(const Document& document, const std::string& name)
{
    Diagnostics ignored;
    const auto value = document.names().findValue(name, Purpose::Target, ignored);
    if (!value) {
        return {};
    }
    const auto plan = document.plan({.targets = {{*value}}});
    if (!plan || !plan->inputs.empty()) {
        return {};
    }
    const auto outputs =
        engines::makeRunner(document, *plan).and_then([](const auto& runner) { return runner->runWhole({}); });
    return outputs && outputs->front().tensor.hasData() ? outputs->front().tensor.numbers() : std::vector<double>();
}

/// Gives what the model was told, by the toolkits' names. Each input may have been fed, or frozen.
std::map<std::string, std::vector<double>> sideNumbersOf(ReaderContext& context)
{
    const PictureRun& run = context.run;
    std::map<std::string, std::vector<double>> told;
    for (const auto& [value, literal] : run.document.edits().constants) {
        told[labelOf(run.document.opened().program(), value)] = literal.tensor->numbers();
    }
    for (const auto& [input, tensor] : run.inputs) {
        const std::string name = usualNameOf(input, tensor.dims, isFloating(tensor.dtype), run.inputs.size());
        if (!name.empty()) {
            told[name] = tensor.numbers();
        } else if (tensor.rank() <= 2) {
            context.notes.push_back(diagnostic(
                {"unknown-input"}, "The boxes may be misplaced, since Shears does not know what the input {} means.",
                quote(input)));
        }
    }
    for (const char* name : {"scale_factor", "im_info", "im_size"}) {
        if (!told.contains(name)) {
            told[name] = numbersOfConstant(run.document, name);
        }
    }
    return told;
}

/// No input tells a model of padding or a crop at the top or the left.
bool movesCorner(const Move& move)
{
    const auto* frame = std::get_if<Frame>(&move);
    return frame != nullptr && (frame->top != 0 || frame->left != 0);
}

} // namespace

std::optional<Point> scaleToInput(ReaderContext& context, bool isInInput, bool isInShares)
{
    if (isInInput) {
        return Point{1, 1};
    }
    const Preparation& preparation = context.run.preparation;
    const Point input{static_cast<double>(preparation.size().width), static_cast<double>(preparation.size().height)};
    const auto told = sideNumbersOf(context);
    std::optional<Point> factors;
    if (const std::vector<double>& given = told.at("scale_factor"); !given.empty()) {
        factors = {given[given.size() > 1 ? 1 : 0], given[0]};
    } else if (const std::vector<double>& info = told.at("im_info"); info.size() >= 3) {
        factors = {info[2], info[2]};
    } else if (const std::vector<double>& size = told.at("im_size"); size.size() >= 2) {
        return Point{input.x / size[1], input.y / size[0]};
    }
    if (!factors) {
        return isInShares ? input : Point{1, 1};
    }
    const auto isOwn = [](double given, double own) { return std::abs(given - own) <= 1e-3 * own; };
    const bool areInPicture = isOwn(factors->x, preparation.factors[1]) && isOwn(factors->y, preparation.factors[0]) &&
                              std::ranges::none_of(preparation.moves, movesCorner);
    return areInPicture ? std::nullopt : factors;
}

} // namespace shears::vision
