#include "core/formats/rebuilder.h"

#include "core/program/value_numbering.h"

#include <algorithm>

namespace shears {

Rebuilder::Rebuilder(const Program& original)
    : m_original(original),
      m_made{original.format, original.version, original.source, original.buffers},
      m_moved(original.ops.size())
{
    m_made.variables = original.variables;
    m_made.warnings = original.warnings;
    m_made.isPruned = original.isPruned;
    for (const Variable& variable : original.variables) {
        m_made.lastNumber = std::max(m_made.lastNumber, variable.number);
    }
    for (const Block& block : original.blocks) {
        m_made.blocks.add({.parent = block.parent,
                           .forward = block.forward,
                           .original = block.original,
                           .variables = block.variables,
                           .parameters = block.parameters,
                           .label = block.label,
                           .source = block.source});
    }
}

Op Rebuilder::copyOf(OpId id) const
{
    Op op = m_original.ops[id];
    std::erase_if(op.outputs, [](const Output& output) { return output.isImplicit; });
    return op;
}

void Rebuilder::keep(OpId id, Op op)
{
    m_moved[id] = m_made.addOp(m_original.ops[id].block, std::move(op));
}

Result<Program> Rebuilder::finish()
{
    for (const auto ends : {&Program::inputs, &Program::outputs}) {
        for (const Endpoint& end : m_original.*ends) {
            if (end.op) {
                (m_made.*ends).push_back({end.name, m_moved[end.op]});
            }
        }
    }
    SHEARS_TRY(numberValues(m_made));
    return std::move(m_made);
}

} // namespace shears
