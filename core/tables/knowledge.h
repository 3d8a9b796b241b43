#pragma once

#include "core/analysis/shapes/shapes.h"
#include "core/program/model.h"
#include "core/tables/expression.h"

namespace shears::backends {

/// What is known of a program's values before a run. Each part is worked out when it is first asked for.
class Knowledge {
public:
    /// `program` is the model's own, or was made from it.
    Knowledge(const Model& model, const Program& program, const DataFlow& flow);

    const Program& program() const { return m_program; }
    const DataFlow& flow() const { return m_flow; }

    std::optional<Shape> shapeOf(ValueId value) const;
    /// A tensor of which nothing is known has one unknown item.
    Atoms elementsOf(ValueId value) const;
    Truth isNegative(ValueId value) const;

private:
    const Shapes& shapes() const;

    const Model& m_model;
    const Program& m_program;
    const DataFlow& m_flow;
    mutable std::optional<Shapes> m_shapes;
    mutable Table<ValueId, bool> m_mayBeNegative;
};

} // namespace shears::backends
