#pragma once

#include "core/document/document.h"
#include "core/vision/pipeline/preparation.h"

namespace shears::vision {

/// These are the names of a model's classes, or the characters of its dictionary.
struct Labels {
    /// This names where they come from.
    std::string source;
    std::vector<std::string> names;
};

/// The file has one on each line. PaddleClas puts its number before each, which is dropped.
Result<Labels> readLabels(const Path& file);

/// One run of a model on a picture.
struct PictureRun {
    const Document& document;
    const Preparation& preparation;
    /// These are the tensors that it was given, by their names in the original.
    std::map<std::string, Tensor> inputs;
    std::vector<Tensor> outputs;
};

/// What is set here comes before the model's settings.
struct ReadingOptions {
    std::optional<double> threshold;
    std::shared_ptr<const Labels> labels;
};

inline constexpr std::string_view noDictionaryCode = "no-dictionary";

/// Gives nothing if the outputs are not of a kind that people read off a picture. Of a batch, it reads the first.
std::optional<Reading> readResults(const PictureRun& run, const ReadingOptions& options = {});

} // namespace shears::vision
