#pragma once

#include "core/program/diagnostic.h"
#include "core/program/program.h"

namespace shears::engines {

/// What a check has found out about one saved model.
struct Verdict {
    enum class Outcome : std::uint8_t {
        Agrees,
        /// Nothing differs, but `target` never held a finite number, so that proves nothing.
        Undecided,
        Differs,
    };

    Outcome outcome = Outcome::Agrees;
    /// It is infinite if a target has another shape or type, or was not computed.
    double largestDifference = 0;
    /// The source of the target that the outcome is due to, or else that differs the most.
    std::string target;
    /// Why the saved model did not run where the original did, as a sentence.
    std::string failure;
    /// Describes the loop or the branch that was made to run a block, if only that showed the difference.
    std::string forcedOp;
    /// Across engines: describes the op that gives something else from the same operands, if one was found.
    std::string opAtFault;
    /// Across engines: the target differs by more than the tolerance, but no op is at fault.
    bool isAmplified = false;
    /// The sources of the targets that were the same on all made-up data, though they depend on the inputs.
    std::vector<std::string> constantTargets;
    /// The loops and branches that have a block which no run could enter, each with its description.
    std::vector<std::pair<OpId, std::string>> untested;
    /// The names and the titles of the engines that ran it, each once.
    std::vector<std::pair<std::string_view, std::string>> engines;
    /// What `remarksOnRunning` says of the original's run.
    Diagnostics remarks;
    /// Names the data, or is empty if that was made up.
    std::string inputs;
    /// Whether attributes were edited, for the original too.
    bool isEdited = false;
    bool isCut = true;

    bool passed() const { return outcome == Outcome::Agrees; }
    std::string text() const;
};

/// Holds the verdict on a model, and then that on its tail if it has one and has passed itself.
struct Verdicts {
    std::vector<Verdict> parts;

    bool passed() const { return parts.back().passed(); }
    double largestDifference() const;
    std::string text() const;
};

} // namespace shears::engines
