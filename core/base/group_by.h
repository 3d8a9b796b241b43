#pragma once

#include "core/base/grouped.h"

namespace shears {

/// Lists what `project` makes of each item under the index that `key` gives it, which must be below `count`. An item
/// whose key is none is left out.
template <typename Items, typename Key, typename Project = std::identity>
auto groupBy(std::size_t count, const Items& items, Key key, Project project = {})
{
    using Id = std::decay_t<decltype(std::invoke(key, *items.begin()))>;
    using Lists = Grouped<Id, std::decay_t<decltype(std::invoke(project, *items.begin()))>>;
    typename Lists::Pairs pairs;
    pairs.reserve(count);
    for (const auto& item : items) {
        if (const Id id = std::invoke(key, item)) {
            pairs.emplace_back(id, std::invoke(project, item));
        }
    }
    return Lists(count, pairs);
}

} // namespace shears
