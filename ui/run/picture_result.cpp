#include "ui/run/picture_result.h"

#include "ui/pictures/picture_files.h"
#include "ui/pictures/reading_painter.h"

namespace shears::ui {

PictureResult resultOf(const Document& document, const engines::Recording& recording, const InputChoice& choice,
                       const vision::ReadingOptions& options)
{
    constexpr int longestSide = 2048;
    const Program& program = document.program();
    vision::PictureRun run{document, choice.steps};
    for (const Endpoint& input : program.inputs) {
        if (const Tensor& given = recording.data[input.value].tensor; given.hasData()) {
            run.inputs.emplace(labelOf(document.opened().program(), input.value), given);
        }
    }
    run.outputs = collect(program.outputs, [&](const Endpoint& output) { return recording.data[output.value].tensor; });

    PictureResult result{choice, vision::readResults(run, options),
                         viewOf(*choice.picture).convertToFormat(QImage::Format_RGB32)};
    if (std::max(result.picture.width(), result.picture.height()) > longestSide) {
        result.picture = result.picture.scaled(longestSide, longestSide, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    }
    result.mask = result.reading ? imageOfMask(result.reading->mask) : QImage();
    return result;
}

} // namespace shears::ui
