#pragma once

#include "core/formats/model.h"
#include "core/tensor/tensor.h"

#include <array>

namespace shears::engines {

constexpr std::int64_t longestPictureSide = 16'384;

/// How a picture becomes an input: pixel = (byte * scale - mean) / deviation.
struct Preprocessing {
    /// A side is 0 where the input's type or the picture decides.
    std::int64_t height = 0;
    std::int64_t width = 0;
    bool isBgr = false;
    double scale = 1.0 / 255;
    /// These are in the order of the tensor's channels.
    std::array<double, 3> mean{0.5, 0.5, 0.5};
    std::array<double, 3> deviation{0.5, 0.5, 0.5};
    /// The side file that these came from, if any.
    Path source;
};

/// Reads the YAML that PaddleDetection, PaddleOCR, PaddleClas and PaddleSeg export beside a model, if there is any.
Preprocessing preprocessingOf(const Model& model);

/// Whether an input is N×C×H×W or N×H×W×C, with one or three channels.
bool takesPictures(const Type& type);

/// Settles the height and the width: by the type, or else as they are, or else close to the picture's own.
Preprocessing withSizeFor(Preprocessing steps, const Type& type, std::int64_t pictureHeight, std::int64_t pictureWidth);

Dims pictureDims(const Preprocessing& steps, const Type& type);

/// Gives "0.485, 0.456, 0.406", or one number if they are alike.
std::string channelsText(const std::array<double, 3>& numbers);

/// `rgb` has three bytes for each pixel of a picture that has been resized already.
Result<Tensor> tensorOfPicture(std::span<const std::uint8_t> rgb, const Preprocessing& steps, const Type& type);

} // namespace shears::engines
