#pragma once

#include "core/document/request_text.h"

namespace shears {

/// Holds all that a person has asked of a model: the edits, which are in the document, and the cut.
struct Draft {
    std::shared_ptr<const Document> document;
    Request request;
};

/// Resolves the recipe, and then the flags, against the file as it was opened. Adds to `warnings` where a name could
/// have meant something else.
Result<Draft> resolveDraft(const Document& opened, const RequestText& text, Diagnostics& warnings);

/// Makes a draft that has these edits instead of any that the document has.
Result<Draft> draftWith(const Document& document, const Edits& edits, const Request& request,
                        const std::stop_token& stop = {});

/// Gives the variable of `value` a new name, or its own back. `output` is the position of a model's output, if it is
/// that which is meant.
void setName(const Program& opened, Edits& edits, ValueId value, const std::string& name,
             std::optional<std::size_t> output = {});

/// Fails if the order of the inputs or outputs names a value that is not one.
Status checkOrder(const Document& document, const Plan* plan);

} // namespace shears
