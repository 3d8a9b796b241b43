#pragma once

#include "core/program/model.h"
#include "core/rewrite/edits.h"
#include "core/rewrite/input_shapes.h"

#include <algorithm>

namespace shears {

struct EditedModel {
    Model model;
    ShapeReport shapes;
    Diagnostics warnings;
};

/// Edits a copy of the model, and records the types that follow from the edits. `flow` is that of the source. An error
/// is a clause, to follow the file's name. Shapes that conflict are no error, since a cut may leave that op out.
Result<EditedModel> applyEdits(const Model& source, const DataFlow& flow, const Edits& edits,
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
