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
};

inline constexpr std::array<std::string_view, 4> suggestionNames{"no-post-processing", "backbone", "features",
                                                                 "forward"};

/// The likeliest comes first. Each can be planned.
std::vector<Suggestion> suggestCuts(const Document& document, const Folds& folds);

/// Adds a suggestion to a request.
Request withSuggestion(const Document& document, Request request, const Suggestion& suggestion);

} // namespace shears
