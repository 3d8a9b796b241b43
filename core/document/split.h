#pragma once

#include "core/document/document.h"

namespace shears {

/// A cut splits a model into a head, which the cut keeps, and a tail, which is the rest.
struct Tail {
    /// This computes the model's outputs. Its inputs are the head's outputs, under the same names, and whichever of the
    /// model's inputs it needs.
    Plan plan;
    /// The plan is one of this document, which differs from the head's if shapes are folded.
    std::shared_ptr<const Document> document;
    /// This counts the ops that head and tail would both run, except those that make constants.
    std::size_t sharedOps = 0;
    /// If the head had these targets too, no op would be shared.
    std::vector<ValueId> missing;
    Diagnostics warnings;
};

/// `head` should have its best shapes, which the tail's inputs then get. An output of the head is renamed if the tail
/// takes another value under its name. An error is a whole sentence.
Result<Tail> tailOf(const Document& whole, Plan& head);

} // namespace shears
