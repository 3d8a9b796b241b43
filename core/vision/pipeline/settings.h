#pragma once

#include "core/program/model.h"

#include <set>

namespace shears::vision {

/// Steps of one name take their sizes in different orders and have different defaults, so their origin matters.
enum class Toolkit : std::uint8_t {
    None,
    /// PaddleDetection lists its steps under `Preprocess`.
    Detection,
    /// PaddleOCR and PaddleClas list theirs under `PreProcess`.
    OcrOrClas,
    /// PaddleSeg lists them under `Deploy`.
    Segmentation,
    /// These two list them under `Transforms`.
    PaddleX1,
    PaddleX2,
};

/// A step of a settings file, with its options as they are written. A getter refuses text of another kind.
struct Step {
    std::string name;
    /// A single value is a list of one.
    std::map<std::string, std::vector<std::string>, std::less<>> options;
    /// The getters note what they were asked for, so that an option that is not understood can be named.
    mutable std::set<std::string, std::less<>> asked;

    bool has(std::string_view key) const;
    std::string text(std::string_view key, std::string_view otherwise = {}) const;
    bool flag(std::string_view key, bool otherwise) const;
    /// It is empty if the option is missing.
    std::vector<double> numbers(std::string_view key) const;
    /// Without `otherwise`, the option must be there.
    double number(std::string_view key, std::optional<double> otherwise = {}) const;
};

/// What a toolkit has written beside a model about its pictures and its results.
struct Settings {
    Path file;
    Toolkit toolkit = Toolkit::None;
    /// PaddleX 3 and PaddleOCR 3 name the model, and follow the steps with code of their own.
    std::string paddleX3Name;
    std::string architecture;
    bool isBgr = false;
    std::vector<Step> steps;
    /// The decoder has a name such as "DBPostProcess", and thresholds.
    Step decoder;
    /// These are the names of the classes, or the characters of a dictionary.
    std::vector<std::string> labels;
    /// These tell of files that could not be read.
    Diagnostics problems;

    bool isOfPaddleX3() const { return !paddleX3Name.empty(); }
};

inline constexpr std::string_view settingsCode = "picture-settings";

/// An error is a clause.
Result<Settings> parseSettings(const std::string& yaml);

/// Reads the first side file that lists steps. If none does, the toolkit is `None`.
Settings settingsOf(const Model& model);

} // namespace shears::vision
