#pragma once

#include "core/convert/converter.h"
#include "core/document/draft.h"
#include "core/document/split.h"
#include "core/simplify/finishing.h"

// Every saved model is made here and written by `Save`, for the window, the command line and the library alike:
//
//     const Export prepared = *prepareExport(draft, {.withTail = true});
//     const Save save = *Save::plan(prepared, {.model = "head", .tail = "tail"});    // names every file
//     save.commit(false);

namespace shears {

struct ExportOptions {
    /// If not, the model is saved whole, with the draft's edits alone.
    bool cuts = true;
    /// Also makes the rest of the model, after the cut.
    bool withTail = false;
    /// If set, one run of this block is saved instead.
    BlockId block;
    /// For a report that saves nothing: programs are made only if that is needed to find obstacles.
    bool onlyReports = false;
    /// Simplifying folds constants with this. The caller brings it, so that exporting needs no engine of its own.
    Evaluate evaluate;
};

/// One model to be saved: edited, cut, and in the format that was asked for.
struct ExportPart {
    /// Has the weights and the settings that go with `program`.
    std::shared_ptr<const Model> model;
    std::shared_ptr<const Program> program;
    /// Each one's `source` is its name in the file that was opened.
    std::vector<CutEnd> inputs;
    std::vector<CutEnd> outputs;
    /// For each op of a converted program, the document's op that it stands for, or none.
    Table<OpId, OpId> origins;
};

struct Export {
    Draft draft;
    /// A whole model and a block have none.
    std::optional<Plan> plan;
    std::optional<Tail> tail;
    /// The model, then its tail. One that has obstacles stays in the source's format.
    std::vector<ExportPart> parts;
    /// The document's ops that have no form in the format that was asked for.
    std::vector<Obstacle> obstacles;
    /// The document's ops that the plan keeps, and that simplifying has done away with.
    std::vector<OpId> simplified;
    /// Those of the cut and the edits. The tail has its own, and so has the document about the files that were opened.
    Diagnostics diagnostics;
};

/// Fails on a request that cannot be met. What only keeps the result from being saved is an error among the
/// diagnostics, so that the cut can still be shown.
Result<Export> prepareExport(const Draft& asked, const ExportOptions& options, const std::stop_token& stop = {});

/// The same for a plan that has been made already.
Result<Export> prepareExport(const Document& document, Plan plan);

/// The targets of the largest front part of the cut that has none of its obstacles.
std::vector<ValueId> targetsAvoidingObstacles(const Export& prepared);

} // namespace shears
