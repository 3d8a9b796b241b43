#pragma once

#include "core/analysis/structure/folds.h"
#include "core/document/document.h"

namespace shears {

/// A cut that people often want of such a model.
struct Suggestion {
    /// The command line knows it by this.
    std::string_view name;
    std::string title;
    /// Says what comes out.
    std::string outcome;
    std::vector<ValueId> targets;
    bool forInference = false;
    /// It freezes the inputs that describe the picture, as sideInputsOf() gives them.
    bool freezesSideInputs = false;
};

inline constexpr std::string_view fromImageAlone = "boxes-from-image";

inline constexpr std::array<std::string_view, 5> suggestionNames{"no-post-processing", "backbone", "features",
                                                                 "forward", fromImageAlone};

/// The likeliest comes first. Each can be planned.
std::vector<Suggestion> suggestCuts(const Document& document, const Folds& folds);

/// Makes a request drop the training ops. What a reader gave is then fed, and a program with a loss that names no
/// outputs gives its predictions, unless the request has targets.
Request forInference(const Document& document, Request request);

/// Adds a suggestion's cut to a request.
Request withSuggestion(const Document& document, Request request, const Suggestion& suggestion);

} // namespace shears
