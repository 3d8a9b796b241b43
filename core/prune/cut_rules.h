#pragma once

#include "core/program/format.h"
#include "core/prune/variable_map.h"

#include <memory>

namespace shears {

/// What a format decides when a program is cut. The defaults suit a format in which each variable is written once.
class CutRules {
public:
    virtual ~CutRules() = default;

    /// Fills in what walkSafely() does, and `variables`, as Paddle's own pruning would.
    virtual Status walkAsPaddle(const Program& program, const Request& request, std::span<const Pick> targets,
                                Plan& plan) const;
    /// The results that an op must keep in order to be valid, even if it is kept only for its own sake.
    virtual std::vector<ValueId> requiredResults(const Program& program, const Plan& plan, OpId op) const;
    /// Gives an output the type that the user has stated for its target. By default, only an unknown rank can be
    /// stated.
    virtual Status applyStatedType(const Pick& target, CutEnd& output) const;
    /// Settles the saved names, the outputs that have to be copied, and with them the weights that stay.
    virtual void assignNames(const Program& program, const DataFlow& flow, Plan& plan) const = 0;
    /// Tells of the inputs and outputs whose types, after inference, are less than the format's runtimes need.
    virtual Diagnostics checkEndTypes(const Plan& plan) const;

    virtual Result<std::unique_ptr<VariableMap>> mapVariables(const Program& program, const Plan& plan,
                                                              const Table<BlockId, BlockId>& blocks,
                                                              Program& pruned) const;
    /// Makes a variable an output of a block that is saved as a model, under `suggested` if the format can.
    virtual Endpoint addBlockOutput(Program& program, VariableId variable, std::string_view suggested) const;
    /// A cut or an edit may leave ops in a pattern that the format's runtime optimises wrongly. If so, this gives the
    /// program with copies that break the pattern up.
    virtual Result<std::optional<Program>> guardAgainstPasses(const Program& made, const Program& opened) const;
};

/// Reports a type that is stated for a value that is no feed.
tl::unexpected<Error> notAFeed(std::string_view variable);

} // namespace shears
