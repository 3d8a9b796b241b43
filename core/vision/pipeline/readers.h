#pragma once

#include "core/vision/pipeline/results.h"
#include "core/vision/pipeline/settings.h"

// Each reader knows the outputs of one kind of model, and gives nothing for any others.

namespace shears::vision {

struct ReaderContext {
    const PictureRun& run;
    const Settings& settings;
    const Labels& labels;
    /// These are the run's outputs, with their elements in the usual order.
    std::vector<Tensor> outputs;
    std::optional<double> threshold;
    Diagnostics notes;

    /// Gives a number of the settings' decoder. If that is not a number, it notes so.
    double decoderNumber(std::string_view key, double otherwise);
    std::string labelOf(std::int64_t index) const;
};

/// A model that is told how its picture was resized gives its boxes as they were before. This finds by how much they
/// must be multiplied to be in the input's pixels again, and gives nothing if they are in the picture's already.
std::optional<Point> scaleToInput(ReaderContext& context, bool isInInput, bool isInShares);

std::optional<Reading> readBoxes(ReaderContext& context);
std::optional<Reading> readTextRegions(ReaderContext& context);
std::optional<Reading> readMask(ReaderContext& context);
std::optional<Reading> readTextLine(ReaderContext& context);
std::optional<Reading> readClasses(ReaderContext& context);

/// Gives the elements of the first of a batch.
std::vector<double> firstOfBatch(const Tensor& tensor);
bool areShares(std::span<const double> numbers);
/// Tells whether each run of `count` numbers is a distribution of probabilities.
bool sumToOne(std::span<const double> numbers, std::size_t count);
std::vector<double> softmax(std::span<const double> scores);

/// Lays a map of the whole input over the picture. `byteAt` is given a position in the map, counted row by row.
Mask maskOverPicture(const Preparation& preparation, Extent map,
                     const std::function<std::uint8_t(std::size_t)>& byteAt);
/// Masks are kept no larger than a screen.
Extent maskExtentFor(Extent picture);

} // namespace shears::vision
