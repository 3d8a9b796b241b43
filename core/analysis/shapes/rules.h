#pragma once

#include "core/analysis/shapes/facts.h"
#include "core/program/program.h"

namespace shears {

/// One op, as inference hands it to the rules of its format.
struct RuleCall {
    OpId id;
    const Op& op;
    /// What is known so far, which includes all operands of the op.
    const Table<ValueId, Fact>& facts;
    /// One for each of the op's outputs. What a rule gives before it refuses still holds.
    std::vector<Fact> results;
    /// The work of one run of the op, which is negative if it cannot be counted.
    double multiplyAdds = 0;
    bool hasRule = true;
    /// A rule that needs more than is known of an operand refuses too, but that is no conflict.
    bool knowsOperands = true;
    /// An edit has changed the element type of an operand, so the file no longer vouches for it.
    bool hasRetypedOperand = false;
};

/// All that inference needs to know of a format. An object serves one program for one inference. Its methods throw a
/// Refusal where the operands do not fit.
class ShapeRules {
public:
    /// The body of a function, with the rules for one call of it.
    struct Callee {
        const Program& program;
        std::unique_ptr<ShapeRules> rules;
    };

    virtual ~ShapeRules() = default;

    /// Gives the results of an op that has no blocks.
    virtual void apply(RuleCall& call) const = 0;
    /// The function that the op calls, if it calls one.
    virtual std::optional<Callee> callee(RuleCall& /*call*/) const { return std::nullopt; }
    /// Gives those arguments of a loop's block that are no states, such as its counter. The states are filled in.
    virtual void enterLoop(RuleCall& /*call*/, std::span<Fact> /*arguments*/) const {}
    /// Turns what one iteration yields into the results that collect all iterations.
    virtual void leaveLoop(RuleCall& /*call*/) const {}
    /// What is true of a value that may be either, where both have contents.
    virtual Fact eitherContents(const Fact& /*a*/, const Fact& /*b*/) const { return {}; }

    /// What the file holds beyond a variable's type: the elements of a small weight, or the contents of a sequence.
    virtual std::optional<Fact> stored(const Variable& /*variable*/) const { return std::nullopt; }
    /// As much of a value's recorded shape as can be believed at that staleness.
    virtual std::optional<Shape> believedShape(ValueId value, Staleness staleness) const = 0;
    /// Whether a stale value has turned out so much as recorded that the records after it hold again.
    virtual bool confirmsRecords(const Fact& /*fact*/, const Type& /*recorded*/) const { return false; }
};

/// The rules of a format whose ops have theirs in their definitions, as Paddle's do.
std::unique_ptr<ShapeRules> definitionRules(const Program& program);

} // namespace shears
