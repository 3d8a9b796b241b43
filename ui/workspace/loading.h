#pragma once

#include "core/document/draft.h"
#include "core/document/summary.h"

namespace shears::ui {

/// Says what to open.
struct Source {
    /// The path is empty for the built-in example.
    Path model;
    Path weights;
    RequestText request;
};

struct Loaded {
    Source source;
    /// The document has the edits that it was opened with.
    std::shared_ptr<const Document> document;
    std::shared_ptr<const Folds> folds;
    /// This is null for a model so large that it would hold up the first picture.
    std::shared_ptr<const Summary> summary;
    Request request;
    /// These warnings are about the request.
    Diagnostics warnings;

    bool isExample() const { return source.model.empty(); }
};

/// This is slow for a large model. It may run on any thread, even before there is an application object.
Result<Loaded> load(const Source& source);

Path examplePicture(const Loaded& example);

/// Opens the file again, with what can be found there of this cut and these edits.
Result<Loaded> reload(const Source& source, const Draft& draft);

} // namespace shears::ui
