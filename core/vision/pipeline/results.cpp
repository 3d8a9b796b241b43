#include "core/vision/pipeline/results.h"

#include "core/base/text.h"
#include "core/formats/file_format.h"
#include "core/formats/file_kind.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"
#include "core/vision/pipeline/readers.h"

#include <cmath>
#include <numeric>

namespace shears::vision {
namespace {

/// A space is a character of a dictionary, so only the line ends go.
std::vector<std::string> linesOf(std::string_view text)
{
    std::vector<std::string> lines;
    for (text = withoutByteOrderMark(text); !text.empty();) {
        std::string_view line = text.substr(0, text.find('\n'));
        text.remove_prefix(std::min(line.size() + 1, text.size()));
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        lines.emplace_back(line);
    }
    while (!lines.empty() && lines.back().empty()) {
        lines.pop_back();
    }
    return lines;
}

void dropNumbering(std::vector<std::string>& lines)
{
    for (std::size_t i = 0; i < lines.size(); ++i) {
        if (!lines[i].starts_with(fmt::format("{} ", i))) {
            return;
        }
    }
    for (std::string& line : lines) {
        line.erase(0, line.find(' ') + 1);
    }
}

Labels ownLabelsOf(const Document& document, const Settings& settings)
{
    if (!settings.labels.empty()) {
        return {toUtf8(settings.file.filename()), settings.labels};
    }
    const Program& program = document.program();
    if (const auto metadata = formatOf(program).metadataOf(program); metadata && metadata->contains("character")) {
        return {toUtf8(document.model().programFile.filename()), linesOf(metadata->at("character"))};
    }
    for (const Path& file : document.model().sideFiles) {
        if (const std::string ending = lowerCase(toUtf8(file.extension())); ending == ".labels" || ending == ".names") {
            return readLabels(file).value_or(Labels());
        }
    }
    return {};
}

} // namespace

Result<Labels> readLabels(const Path& file)
{
    constexpr std::uint64_t largest = 16'000'000;
    const auto text = readFile(file, largest + 1);
    SHEARS_TRY(text);
    if (text->size() > largest) {
        return fail("{} has more than {}, which is the limit for labels.", quotePath(file), byteSize(largest));
    }
    if (!isUtf8(*text) || text->find('\0') != std::string::npos) {
        return fail("{} is not UTF-8 text; save it as UTF-8, with a label or a character on each line.",
                    quotePath(file));
    }
    Labels labels{toUtf8(file.filename()), linesOf(*text)};
    if (labels.names.empty()) {
        return fail("{} is empty.", quotePath(file));
    }
    dropNumbering(labels.names);
    return labels;
}

double ReaderContext::decoderNumber(std::string_view key, double otherwise)
{
    const auto number = unlessRefused([&] { return settings.decoder.number(key, otherwise); });
    if (!number) {
        notes.push_back(diagnostic({settingsCode}, "{} is not followed in full, since {}.",
                                   quotePath(settings.file.filename()), number.error().message));
    }
    return number.value_or(otherwise);
}

std::string ReaderContext::labelOf(std::int64_t index) const
{
    return index < std::ssize(labels.names) ? labels.names[static_cast<std::size_t>(index)] : say("class {}", index);
}

std::vector<double> firstOfBatch(const Tensor& tensor)
{
    std::vector<double> numbers(
        static_cast<std::size_t>(tensor.count() > 0 ? product(tensor.dims, 1, tensor.rank()) : 0));
    readNumbers(tensor, 0, numbers);
    return numbers;
}

bool areShares(std::span<const double> numbers)
{
    return std::ranges::all_of(numbers, [](double number) { return number >= 0 && number <= 1.001; });
}

bool sumToOne(std::span<const double> numbers, std::size_t count)
{
    // This allows for half precision.
    constexpr double slack = 0.02;
    for (std::size_t first = 0; first < numbers.size(); first += count) {
        const std::span row = numbers.subspan(first, count);
        if (!areShares(row) || std::abs(std::accumulate(row.begin(), row.end(), 0.0) - 1) > slack) {
            return false;
        }
    }
    return true;
}

std::vector<double> softmax(std::span<const double> scores)
{
    const double most = std::ranges::max(scores);
    const std::vector<double> powers = collect(scores, [most](double score) { return std::exp(score - most); });
    const double total = std::accumulate(powers.begin(), powers.end(), 0.0);
    return collect(powers, [total](double power) { return power / total; });
}

std::optional<Reading> readResults(const PictureRun& run, const ReadingOptions& options)
{
    if (run.outputs.empty() || !std::ranges::all_of(run.outputs, &Tensor::hasData)) {
        return std::nullopt;
    }
    const Settings settings = settingsOf(run.document.model());
    const Labels labels = options.labels ? *options.labels : ownLabelsOf(run.document, settings);
    const auto read = [&]() -> std::optional<Reading> {
        ReaderContext context{run, settings, labels,
                              collect(run.outputs, [](const Tensor& one) { return inUsualOrder(one); }),
                              options.threshold};
        for (const auto reader : {readBoxes, readTextRegions, readMask, readTextLine, readClasses}) {
            context.notes.clear();
            if (std::optional<Reading> reading = reader(context)) {
                reading->labelSource = reading->kind == Reading::Kind::TextRegions ? "" : labels.source;
                reading->notes = std::move(context.notes);
                return reading;
            }
        }
        return std::nullopt;
    };
    // A tensor of a type that has no numbers is refused, and is no result to read.
    return unlessRefused(read).value_or(std::nullopt);
}

} // namespace shears::vision
