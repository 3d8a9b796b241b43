#pragma once

#include "core/base/progress.h"
#include "core/document/document.h"

namespace shears::compare {

enum class Aspect : std::uint8_t { Attribute, Weight, Shape, Wiring, Interface };

/// Gives the word that JSON has for it: "attribute", "weight" and so on.
std::string_view nameOf(Aspect aspect);

struct Detail {
    Aspect aspect = Aspect::Attribute;
    /// A clause, such as "epsilon: 1e-05 → 0.001".
    std::string text;
};

/// All that differs between an op and its counterpart.
struct Change {
    /// Either is none for an input, an output or an unread weight that has no op in its file.
    OpId a;
    OpId b;
    /// If an op is missing, this is the value that the change is about, provided that the first model has it.
    ValueId value;
    std::vector<Detail> details;

    /// Tells whether it is about the model as a whole, as a function or the metadata is.
    bool isOfModel() const { return !a && !b && !value; }
    std::string what() const;
};

struct Addition {
    /// This is an op of the second model.
    OpId op;
    /// The op of the first model that it replaces, or else would follow or precede. It may be none.
    OpId beside;
};

struct ValuePair {
    ValueId a;
    ValueId b;

    auto operator<=>(const ValuePair&) const = default;
};

/// How a second model differs from a first. The lists are in the order of the files.
struct Comparison {
    std::vector<Addition> added;
    std::vector<OpId> removed;
    std::vector<Change> changed;
    /// Ops that are as they were, but whose results have other shapes because of a difference before them.
    std::vector<Change> consequences;

    /// Counts the ops that have a counterpart, changed or not.
    std::size_t matchedOps = 0;
    bool comparedWeights = false;
    /// The inputs and the computed values that take each other's place.
    std::vector<ValuePair> values;
    /// Sentences on what is no difference, but worth knowing: an input or output under another name.
    std::vector<std::string> notes;
    Diagnostics warnings;

    bool isSame() const { return added.empty() && removed.empty() && changed.empty(); }
    /// Gives a clause such as "2 ops added, 1 changed", or "No difference".
    std::string summary() const;
};

/// Matches the ops of all blocks by structure, whatever their names, their order and their formats. Reads all weights,
/// if both models have theirs.
Result<Comparison> compareModels(const Document& first, const Document& second, const Progress& progress = {});

} // namespace shears::compare
