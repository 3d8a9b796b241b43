#pragma once

#include "core/convert/to_onnx/terms.h"

// If and Loop, for the blocks of a program and for the forms that need them.

namespace shears::to_onnx {

/// An If whose results are added one by one, after both its arms have been made.
class Branch {
public:
    Branch(Term condition, GraphId taken, GraphId other);

    /// One of the two may be absent, and a stand-in of the same type then takes its place.
    Term add(Term taken, Term other) const;

private:
    Builder* m_builder;
    NodeId m_node;
};

/// Makes each arm by a call.
Terms branch(Term condition, const std::function<Terms()>& taken, const std::function<Terms()>& other);

/// What the body of a Loop gives. Without a condition, it goes on.
struct Turn {
    Term condition;
    Terms states;
    /// These are stacked along a new first axis.
    Terms collected;
};

/// A Loop, whose body is made between its construction and `finish`.
class Loop {
public:
    explicit Loop(Builder& builder);

    Term iteration() const { return m_iteration; }
    Term addState(const Outline& outline);
    /// Gives the last states and then what was collected. Either of `count` and `condition` may be absent, and so may a
    /// first state that the body never reads.
    Terms finish(Term count, Term condition, Terms firstStates, Turn turn);

private:
    Builder& m_builder;
    GraphId m_body;
    Term m_iteration;
    Term m_condition;
    std::vector<Outline> m_states;
};

/// Runs a body whose states keep their sizes.
Terms repeat(Term count, Term condition, const Terms& states,
             const std::function<Turn(Term iteration, const Terms& states)>& body);

Term emptySequence(Builder& builder, DType dtype);

/// Gives one truth without axes.
Term asCondition(Term x);

} // namespace shears::to_onnx
