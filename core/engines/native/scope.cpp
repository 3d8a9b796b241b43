#include "core/engines/native/scope.h"

namespace shears::engines {

Homes::Homes(const Program& program) : m_homes(program.variables.size()), m_counts(program.blocks.size(), 0)
{
    for (const VariableId id : program.variables.ids()) {
        if (const Variable& variable = program.variables[id]; variable.storage == id) {
            m_homes[id] =
                variable.isPersistent ? Home{{}, m_rootCount++} : Home{variable.block, m_counts[variable.block]++};
        }
    }
    for (const VariableId id : program.variables.ids()) {
        m_homes[id] = m_homes[program.variables[id].storage];
    }
}

Scope::Scope(const Homes& homes, BlockId block, Scope* parent)
    : m_homes(homes), m_block(block), m_parent(parent), m_slots(homes.slotsIn(block))
{
}

Datum* Scope::find(VariableId variable)
{
    const Homes::Home home = m_homes.of(variable);
    Scope* scope = this;
    while (scope != nullptr && scope->m_block != home.block) {
        scope = scope->m_parent;
    }
    return scope == nullptr ? nullptr : &scope->m_slots[home.slot];
}

Datum& Scope::operator[](VariableId variable)
{
    Datum* datum = find(variable);
    require(datum != nullptr, "it uses a variable of a block that is not running");
    return *datum;
}

} // namespace shears::engines
