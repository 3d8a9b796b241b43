#pragma once

#include "core/prune/plan.h"
#include "core/tensor/tensor.h"
#include "core/vision/base/reading.h"
#include "core/vision/pipeline/resampling.h"

#include <array>
#include <variant>

namespace shears::vision {

inline constexpr std::int64_t longestPictureSide = 16'384;

/// These are in the order of the tensor's channels.
using Channels = std::array<double, 3>;

/// Puts the picture into a frame, which pads it or crops it.
struct Frame {
    Extent to;
    /// The picture's corner is here in the frame, so these are negative for a crop.
    std::int64_t top = 0;
    std::int64_t left = 0;
    Channels fill{};
};

using Move = std::variant<Resize, Frame>;

/// A byte becomes (byte * scale - mean) / deviation.
struct Normalisation {
    double scale = 1;
    Channels mean{0, 0, 0};
    Channels deviation{1, 1, 1};

    bool operator==(const Normalisation&) const = default;
};

/// All that is done to one picture, with every size settled.
struct Preparation {
    Extent picture;
    std::vector<Move> moves;
    bool isBgr = false;
    Normalisation normalisation;
    /// This many moves come before normalising.
    std::size_t normalisedAfter = 0;
    /// A detector is told these: the size before padding, and the factors of its height and width.
    Extent resized;
    std::array<double, 2> factors{1, 1};
    /// This is the file whose steps were followed in full, if any.
    Path source;
    /// These tell what was guessed, left out or changed.
    Diagnostics notes;

    Extent size() const;
    /// Turns a place in the input into the same place in the picture, and back.
    Point toPicture(Point inInput) const;
    Point toInput(Point inPicture) const;
    /// Ends in this size instead, and keeps the crops and the padding in proportion.
    void resizeTo(Extent wanted);
};

/// Tells whether an input is N×C×H×W or N×H×W×C, with one or three channels.
bool takesPictures(const Type& type);
/// A side is unknown if the input leaves it open.
Extent declaredExtent(const Type& type);
Dims pictureDims(const Preparation& preparation, const Type& type);

/// Gives a clause such as "resized to 416×416, as RGB, divided by 255".
std::string describe(const Preparation& preparation);
/// Gives "0.485, 0.456, 0.406", or one number if they are alike.
std::string channelsText(const Channels& numbers);

/// An error is a clause.
Result<Tensor> tensorOfPicture(const Picture& picture, const Preparation& preparation, const Type& type);

/// Gives the toolkits' name for an input that tells how the picture was resized, and nothing for any other. A pair of
/// floats that is the only input beside the picture is `scale_factor`, whatever it has been renamed to.
std::string usualNameOf(const std::string& input, const Dims& dims, bool isFloat, std::size_t inputCount);

/// Gives a tensor for each of the inputs that tell a detector how its picture was resized.
std::map<ValueId, Tensor> sideInputsFor(const Preparation& preparation, std::span<const CutEnd> inputs);

} // namespace shears::vision
