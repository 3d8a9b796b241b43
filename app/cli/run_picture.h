#pragma once

#include "app/cli/report.h"
#include "core/engines/inputs.h"
#include "core/vision/pipeline/results.h"

namespace shears::app {

struct PictureOptions {
    std::string picture;
    std::string drawing;
    std::string labels;
    std::optional<double> threshold;
};

/// The picture of `run --picture`, prepared for the model.
class GivenPicture {
public:
    static Result<GivenPicture> read(const Document& document, std::span<const CutEnd> inputs,
                                     const PictureOptions& options);

    /// These are for the picture's own input, and for those that tell how it was resized.
    const std::map<ValueId, Tensor>& tensors() const { return m_tensors; }
    ValueId input() const { return m_input; }
    const vision::Preparation& preparation() const { return m_preparation; }

    std::optional<vision::Reading> readingOf(const Document& document, const Plan& plan, std::span<const Tensor> inputs,
                                             std::span<const Datum> outputs) const;
    Result<std::string> drawn(const vision::Reading& reading, const Path& destination) const;

private:
    vision::Picture m_picture;
    vision::Preparation m_preparation;
    vision::ReadingOptions m_reading;
    ValueId m_input;
    std::map<ValueId, Tensor> m_tensors;
};

Json readingJson(const vision::Reading& reading);
void addReading(Report& report, const vision::Reading& reading);

} // namespace shears::app
