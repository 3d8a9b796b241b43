#pragma once

#include "core/prune/plan.h"

#include <set>

// To run a block that the inputs leave out, a check overrules the same decision in the original and in the saved model.
// They may differ in names, ids and format, but they take their decisions in the same order. Where PIR has one `if`,
// legacy has three ops that must be overruled together:
//
//     conditional_block(c) {...}; conditional_block(logical_not(c)) {...}; y = select_input(cast(c), ...)

namespace shears::engines {

class Decisions {
public:
    /// For some decisions, by their places in the order, the condition that their first op is to have.
    using Choices = std::map<std::size_t, bool>;

    /// The program must outlive this. `ignored` are loops and branches that a conversion has made of plain ops.
    Decisions(const Program& program, const Plan& plan, const std::set<OpId>& ignored = {});

    /// Whether the other program has loops and branches in the same order.
    bool isLike(const Decisions& other) const { return m_areLoops == other.m_areLoops; }

    /// Adds the choices that lead into a block, through those around it that have not been entered. If they contradict
    /// one another or those that are there, it adds none and returns false.
    bool leadInto(BlockId block, const Table<BlockId, bool>& isEntered, Choices& choices) const;

    /// Gives what RunOptions::forced needs.
    std::map<OpId, bool> forcedOps(const Choices& choices) const;

private:
    struct Share {
        std::size_t decision = 0;
        /// The op's condition is the opposite of the first op's.
        bool isInverted = false;
    };

    const Program& m_program;
    std::vector<bool> m_areLoops;
    std::map<OpId, Share> m_shares;
};

} // namespace shears::engines
