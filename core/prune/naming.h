#pragma once

#include "core/prune/plan.h"

#include <fmt/format.h>
#include <unordered_set>

// What the formats have in common when they name the values of a cut.

namespace shears {

/// Hands out names that nothing else has: `name`, else `name_1`, `name_2`.
class NamePool {
public:
    using NameIndex = IdMap<std::string_view, VariableId>;

    /// The names in `inUse`, if it is given, are taken from the start.
    explicit NamePool(const NameIndex* inUse = nullptr) : m_inUse(inUse) {}

    void reserve(std::string_view name) { m_taken.emplace(name); }

    std::string claim(const std::string& name)
    {
        std::string free = name;
        std::size_t& suffix = m_lastSuffix[name];
        while ((m_inUse != nullptr && m_inUse->find(free)) || !m_taken.insert(free).second) {
            free = fmt::format("{}_{}", name, ++suffix);
        }
        return free;
    }

private:
    const NameIndex* m_inUse;
    std::unordered_set<std::string> m_taken;
    std::unordered_map<std::string, std::size_t> m_lastSuffix;
};

/// The op of the top block in or by which a value is made.
OpId topOpOf(const Program& program, ValueId id);

/// For each value of the top block whose memory a kept op takes over, finds that op or its outermost owner, and has
/// the outputs among those values copied before it.
Table<ValueId, OpId> protectOutputs(const Program& program, Plan& plan);

} // namespace shears
