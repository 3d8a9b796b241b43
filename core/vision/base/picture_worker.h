#pragma once

#include "core/platform/files.h"
#include "core/vision/base/reading.h"

#include <functional>

// Qt decodes and draws pictures. The command line has the worker `shears-picture` do that, so that all else in it
// needs neither Qt nor the libraries of a desktop.

namespace shears::vision {

Result<Picture> readPictureInWorker(const Path& file);
/// Gives the bytes of a file in the format that the extension of `destination` names.
Result<std::string> drawInWorker(const Picture& picture, const Reading& reading, const Path& destination);

/// These are what the worker does for those two.
struct PictureServices {
    std::function<Result<Picture>(const Path&)> read;
    std::function<Result<std::string>(const Picture&, const Reading&, const Path&)> draw;
};

/// Answers one request from the standard input, and tells whether it could.
bool serveOneRequest(const PictureServices& services);

} // namespace shears::vision
