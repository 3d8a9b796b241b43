#pragma once

#include "core/document/document.h"

// A recipe is a file that holds a cut and its edits, for the next export of the same model. docs/editing.md gives the
// format. Each name in it has an anchor, which describes the ops around it:
//
//     "targets": [{"var": "relu_1.tmp_0"}],
//     "anchors": [{"var": "relu_1.tmp_0", "type": "relu", "above": "…", "below": "…"}]
//
// If the next export calls that value relu_4.tmp_0, the anchor finds it there, and a warning tells of the new name.

namespace shears {

struct Recipe {
    Request request;
    Edits edits;
};

/// Writes down the document's edits and the cut that `request` asks for.
std::string recipeText(const Document& document, const Request& request);

/// Finds each variable and op in the file that was opened, and adds to `warnings` where that has another name for one.
/// Fails on one that is missing or ambiguous.
Result<Recipe> loadRecipe(const Document& document, const Path& file, Diagnostics& warnings);

/// Moves a cut and its edits to a file that was opened again. What cannot be found there is left out, with a warning.
Result<Recipe> carriedOver(const Document& from, const Request& request, const Document& to, Diagnostics& warnings);

} // namespace shears
