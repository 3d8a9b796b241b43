#pragma once

#include <string_view>

// What Qt's readers do not tell about the file of a picture. Each function passes files of other formats.

namespace shears::vision {

/// Qt would fill the rest of such a JPEG with grey.
bool isUnfinishedJpeg(std::string_view file);

/// Gives the EXIF orientation of a PNG or a WebP, from 1 to 8. It is 1 if the picture is upright as it is stored.
int orientationOf(std::string_view file);

} // namespace shears::vision
