#pragma once

#include "core/engines/engine.h"

#include <set>

// ONNX Runtime gives only a graph's outputs, and decides for itself. So a model is rewritten before each kind of run:
// watched values become outputs, replaced ones inputs, and forced decisions constants.

namespace shears::engines {

struct Probes {
    std::set<ValueId> watched;
    std::set<ValueId> replaced;
    std::map<OpId, bool> forced;
    /// These ops of the top block are left out.
    std::set<OpId> spoiled;

    bool operator==(const Probes&) const = default;
};

/// What the rewritten model calls things.
struct ProbedModel {
    Path file;
    /// These are the plan's own ends. An output that is spoiled has no name.
    std::vector<std::string> inputs;
    std::vector<std::string> outputs;
    std::map<ValueId, std::string> watched;
    std::map<ValueId, std::string> replaced;
};

/// Writes the cut into an empty folder.
Result<ProbedModel> writeProbed(const Document& document, const Plan& plan, const Probes& probes, const Path& folder);

/// Finds the op of the last node that a text of the runtime's names, which is the innermost.
OpId opNamedIn(const std::string& text);
/// Takes those names out of such a text.
std::string withoutNodeNames(const std::string& text);

/// Tells whether a watched value of a block stands in for one that did not arise, since its block did not run.
bool isPlaceholder(const Datum& datum);

} // namespace shears::engines
