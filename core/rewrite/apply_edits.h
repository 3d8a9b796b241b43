#pragma once

#include "core/program/model.h"
#include "core/rewrite/edits.h"
#include "core/rewrite/input_shapes.h"
#include "core/rewrite/renaming.h"

#include <algorithm>

namespace shears {

struct EditedModel {
    Model model;
    ShapeReport shapes;
    std::vector<NameClash> clashes;
};

/// What an edit of values has done to a program already.
struct ChangedValues {
    /// This is the program without them, or null if there are none.
    std::shared_ptr<const Program> before;
    std::unordered_map<ValueId, Staleness> staleness;
};

/// Makes the edits of types, names and order, and records the types that follow. `flow` is that of the model as it was.
/// An error is a clause, to follow the file's name. A conflict or a clash is no error, since a cut may leave it out.
Result<EditedModel> applyEdits(Model model, const DataFlow& flow, const Edits& edits, const ChangedValues& changed,
                               const std::stop_token& stop = {});

/// Puts the ends that `order` lists first, and leaves the others as they are.
template <typename End>
void putInOrder(std::vector<End>& ends, const std::vector<ValueId>& order)
{
    if (order.empty()) {
        return;
    }
    std::unordered_map<ValueId, std::size_t> places;
    for (const ValueId value : order) {
        places.emplace(value, places.size());
    }
    std::ranges::stable_sort(ends, {}, [&places](const End& end) {
        const auto place = places.find(end.value);
        return place == places.end() ? places.size() : place->second;
    });
}

} // namespace shears
