#include "app/cli/run_picture.h"

#include "core/base/text.h"
#include "core/vision/base/picture_worker.h"
#include "core/vision/pipeline/pipeline.h"

namespace shears::app {
namespace {

/// Gives the left, top, right and bottom of the corners.
std::array<double, 4> boundsOf(const std::vector<vision::Point>& corners)
{
    const auto [left, right] = std::ranges::minmax(corners, {}, &vision::Point::x);
    const auto [top, bottom] = std::ranges::minmax(corners, {}, &vision::Point::y);
    return {left.x, top.y, right.x, bottom.y};
}

} // namespace

Result<GivenPicture> GivenPicture::read(const Document& document, std::span<const CutEnd> inputs,
                                        const PictureOptions& options)
{
    const Path file = toPath(options.picture);
    const CutEnd* input = vision::pictureInputOf(inputs);
    if (input == nullptr) {
        return fail("No input of this model has the shape of a picture, so {} cannot be used.", quotePath(file));
    }
    GivenPicture given;
    given.m_reading.threshold = options.threshold;
    if (!options.labels.empty()) {
        const auto labels = vision::readLabels(toPath(options.labels));
        SHEARS_TRY(labels);
        given.m_reading.labels = std::make_shared<const vision::Labels>(*labels);
    }
    auto picture = vision::readPictureInWorker(file);
    SHEARS_TRY(picture);
    given.m_picture = std::move(*picture);
    given.m_input = input->value;
    given.m_preparation = vision::preparationFor(document, input->type, given.m_picture.size);
    const auto tensor = vision::tensorOfPicture(given.m_picture, given.m_preparation, input->type);
    if (!tensor) {
        return fail("Cannot use {}: {}.", quotePath(file), tensor.error().message);
    }
    given.m_tensors = vision::sideInputsFor(given.m_preparation, inputs);
    given.m_tensors[input->value] = *tensor;
    return given;
}

std::optional<vision::Reading> GivenPicture::readingOf(const Document& document, const Plan& plan,
                                                       std::span<const Tensor> inputs,
                                                       std::span<const Datum> outputs) const
{
    vision::PictureRun run{document, m_preparation, {}, collect(outputs, &Datum::tensor)};
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        run.inputs.emplace(plan.inputs[i].source, inputs[i]);
    }
    return vision::readResults(run, m_reading);
}

Result<std::string> GivenPicture::drawn(const vision::Reading& reading, const Path& destination) const
{
    return vision::drawInWorker(m_picture, reading, destination);
}

Json readingJson(const vision::Reading& reading)
{
    // These are in the order of the kinds.
    constexpr std::array kinds{"boxes", "mask", "text_regions", "text", "classes"};
    const auto jsonOfFinding = [](const vision::Finding& finding) {
        Json json{{"class", finding.index}, {"label", finding.label}, {"score", finding.score}};
        if (!finding.corners.empty()) {
            json["box"] = boundsOf(finding.corners);
            json["corners"] =
                collect(finding.corners, [](const vision::Point& one) { return std::array{one.x, one.y}; });
        }
        return json;
    };
    return {{"kind", kinds[static_cast<std::size_t>(reading.kind)]},
            {"found", collect(reading.findings, jsonOfFinding)}};
}

void addReading(Report& report, const vision::Reading& reading)
{
    const std::string title = vision::titleOf(reading);
    report.add("Result", reading.threshold > 0
                             ? fmt::format("{} with a score of {:g} or more", title, reading.threshold)
                             : title);
    report.addAny("", collect(reading.findings, [&](const vision::Finding& finding) {
                      Report::Row row{finding.label, vision::scoreText(reading, finding)};
                      if (!finding.corners.empty()) {
                          const auto [left, top, right, bottom] = boundsOf(finding.corners);
                          row.push_back(fmt::format("from {:.0f}, {:.0f} to {:.0f}, {:.0f}", left, top, right, bottom));
                      }
                      std::erase(row, "");
                      return row;
                  }));
}

} // namespace shears::app
