#pragma once

#include "core/engines/recording.h"
#include "core/vision/pipeline/results.h"
#include "ui/run/input_choice.h"

#include <QImage>

namespace shears::ui {

/// What a run on a picture has found, ready to be painted.
struct PictureResult {
    InputChoice choice;
    /// It is missing if the outputs are of no kind that is read off a picture.
    std::optional<vision::Reading> reading;
    /// These are no larger than a screen.
    QImage picture;
    QImage mask;
};

PictureResult resultOf(const Document& document, const engines::Recording& recording, const InputChoice& choice,
                       const vision::ReadingOptions& options);

} // namespace shears::ui
