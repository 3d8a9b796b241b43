#pragma once

#include "core/picture/diagram/picture.h"
#include "ui/theme/theme.h"

namespace shears::ui {

/// Fails unless the file's extension is that of a format that can be written.
Status checkPictureFormat(const Path& file);

/// Lays a whole diagram out, and waits for that.
std::shared_ptr<diagram::Picture> completePicture(diagram::Diagram drawn, const layout::BandSolver& solver,
                                                  const std::stop_token& stop = {});

/// Writes SVG, PNG, PDF or DOT, by the file's extension, replacing the file only once the picture is whole.
/// Without `region` it writes all of the picture. It may run on any thread.
Status exportPicture(const diagram::Picture& picture, const diagram::Marks& marks, const Theme& colours,
                     const std::optional<layout::Rect>& region, const Path& file, bool replace);

} // namespace shears::ui
