#pragma once

#include "core/platform/files.h"
#include "core/vision/base/picture.h"

#include <QImage>

namespace shears::ui {

/// Tells by its extension whether Qt could decode the file.
bool isNamedLikePicture(const Path& file);

/// Reads a picture as OpenCV does: turned as its camera says, and with the colours that lie under any transparency.
Result<vision::Picture> readPicture(const Path& file);

/// Gives the bytes of a file in the format that its extension names.
Result<std::string> encodePicture(const QImage& image, const Path& file);

/// The image shares the picture's bytes, so it must not outlive them.
QImage viewOf(const vision::Picture& picture);

} // namespace shears::ui
