#pragma once

#include <functional>
#include <ranges>
#include <vector>

namespace shears {

/// Lists what `function`, which may be a pointer to a member, gives for each item.
template <typename Items, typename Function>
auto collect(Items&& items, Function function)
{
    std::vector<std::decay_t<std::invoke_result_t<Function&, decltype(*std::begin(items))>>> results;
    if constexpr (std::ranges::sized_range<Items>) {
        results.reserve(std::ranges::size(items));
    }
    for (auto&& item : items) {
        results.push_back(std::invoke(function, item));
    }
    return results;
}

} // namespace shears
