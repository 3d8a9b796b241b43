#pragma once

#include "core/document/request_text.h"
#include "core/structure/folds.h"

namespace shears::ui {

/// What to open.
struct Source {
    /// Empty for the built-in example.
    Path model;
    Path weights;
    RequestText request;
};

struct Loaded {
    Source source;
    std::shared_ptr<const Document> document;
    std::shared_ptr<const Folds> folds;
    Request request;
    /// About the request.
    std::vector<std::string> warnings;

    bool isExample() const { return source.model.empty(); }
};

/// Slow for a large model. It may run on any thread, even before there is an application object.
Result<Loaded> load(const Source& source);

} // namespace shears::ui
