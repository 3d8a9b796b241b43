#include "core/base/text.h"
#include "core/vision/pipeline/readers.h"

#include <cmath>
#include <numeric>

namespace shears::vision {
namespace {

bool areFinite(std::span<const double> numbers)
{
    return std::ranges::all_of(numbers, [](double number) { return std::isfinite(number); });
}

/// PaddleOCR 2.0 joined the lines of a dictionary and took each character by itself. Some of its dictionaries have a
/// stray tab, which so became a class of its own.
std::vector<std::string> charactersOf(const std::vector<std::string>& lines)
{
    std::vector<std::string> characters;
    for (const std::string& line : lines) {
        for (const char byte : line) {
            if ((byte & 0xc0) != 0x80 || characters.empty()) {
                characters.emplace_back();
            }
            characters.back() += byte;
        }
    }
    return characters;
}

/// Gives the text of each class, or nothing if the dictionary is not the model's. The first class is the blank, and the
/// last may be a space. A dictionary may list those two or leave them out.
std::vector<std::string> textsOfClasses(ReaderContext& context, std::size_t classes)
{
    const Labels& labels = context.labels;
    for (std::vector<std::string> texts : {labels.names, charactersOf(labels.names)}) {
        if (!texts.empty() && texts.size() <= classes && texts.size() + 2 >= classes) {
            texts.insert(texts.begin(), texts.size() < classes ? 1 : 0, "");
            texts.resize(classes, " ");
            return texts;
        }
    }
    context.notes.push_back(
        labels.names.empty()
            ? diagnostic({noDictionaryCode}, "Reading the line needs the model's dictionary, of {} characters.",
                         withThousands(classes - 2))
            : diagnostic({noDictionaryCode},
                         "{} has {} characters, so it is not this model's dictionary, which has {}.",
                         quote(labels.source), withThousands(labels.names.size()), withThousands(classes - 2)));
    return {};
}

} // namespace

std::optional<Reading> readTextLine(ReaderContext& context)
{
    constexpr std::int64_t fewestClasses = 10;
    const Tensor& output = context.outputs.front();
    const std::string& decoder = context.settings.decoder.name;
    if (output.rank() != 3 || !isFloating(output.dtype) || output.count() == 0 || output.dims[2] < 3) {
        return std::nullopt;
    }
    const std::vector<double> scores = firstOfBatch(output);
    const auto classes = static_cast<std::size_t>(output.dims[2]);
    const bool looksSo = decoder.empty() && context.outputs.size() == 1 && output.dims[2] >= fewestClasses;
    if ((!looksSo && !decoder.ends_with("CTCLabelDecode")) || !sumToOne(scores, classes)) {
        return std::nullopt;
    }
    Reading reading{Reading::Kind::TextLine};
    const std::vector<std::string> texts = textsOfClasses(context, classes);
    if (texts.empty()) {
        return reading;
    }
    // A character may last for several steps, and a blank parts two that are alike.
    Finding line;
    double characters = 0;
    for (std::size_t first = 0, previous = 0; first < scores.size(); first += classes) {
        const std::span step = std::span(scores).subspan(first, classes);
        const auto best = static_cast<std::size_t>(std::ranges::max_element(step) - step.begin());
        if (best != std::exchange(previous, best) && best > 0) {
            line.label += texts[best];
            line.score += step[best];
            ++characters;
        }
    }
    if (characters > 0) {
        line.score /= characters;
        reading.findings.push_back(line);
    } else {
        context.notes.push_back(diagnostic({"nothing-found", {}, Severity::Note},
                                           "The model reads nothing here. It takes a picture of one line of text."));
    }
    return reading;
}

std::optional<Reading> readClasses(ReaderContext& context)
{
    constexpr std::size_t mostClasses = 5;
    const Tensor& output = context.outputs.front();
    if (context.outputs.size() != 1 || output.rank() < 2 || !isFloating(output.dtype) || output.count() == 0 ||
        output.dims[1] < 2 || product(output.dims, 2, output.rank()) != 1) {
        return std::nullopt;
    }
    std::vector<double> scores = firstOfBatch(output);
    if (!areFinite(scores)) {
        return std::nullopt;
    }
    if (!areShares(scores)) {
        scores = softmax(scores);
        context.notes.push_back(
            diagnostic({"not-probabilities", {}, Severity::Note},
                       "The model gives no probabilities, so these are the softmax of its output."));
    }
    const std::size_t labelled = context.labels.names.size();
    const bool fit = labelled == scores.size();
    if (labelled > 0 && !fit) {
        context.notes.push_back(
            diagnostic({"other-labels"}, "{} has {} labels, and the output has {} classes, so they are not used.",
                       quote(context.labels.source), withThousands(labelled), withThousands(scores.size())));
    }
    Dims order(scores.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(),
                             [&](std::int64_t index) { return scores[static_cast<std::size_t>(index)]; });
    order.resize(std::min(order.size(), mostClasses));
    return Reading{Reading::Kind::Classes, collect(order, [&](std::int64_t index) {
                       return Finding{index, fit ? context.labelOf(index) : say("class {}", index),
                                      scores[static_cast<std::size_t>(index)]};
                   })};
}

} // namespace shears::vision
