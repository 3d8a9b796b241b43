#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"
#include "core/prune/request.h"

#include <map>
#include <unordered_map>

namespace shears {

/// Whether an op stays, and why.
enum class Fate : std::uint8_t {
    // Removed.
    Unneeded,
    /// What was needed of it is fed instead.
    Replaced,
    Training,
    // Kept.
    Target,
    Needed,
    /// It owns a kept op.
    Owner,
    /// Its owner cannot do without it: a yield, or any op of a block that stays whole.
    Structure,
};

inline bool isKept(Fate fate)
{
    return fate >= Fate::Target;
}

/// An input or output of the cut.
struct CutEnd {
    ValueId value;
    /// In the saved model.
    std::string name;
    std::string source;
    Type type;
    /// For an input: asked for, rather than an original input that is still needed.
    bool isFeed = false;
    /// For an output: a kept op that would change it in place, and before which it is therefore copied.
    OpId copyBefore;
    /// For an output: it is copied at the end, because a runtime cannot return the value itself.
    bool isCopied = false;
};

/// What a request would keep of a program. The tables are indexed as the original program is.
struct Plan {
    Rules rules = Rules::Safe;
    bool forInference = false;

    Table<OpId, Fate> fates;
    /// A target, or something that a kept op can read.
    Table<ValueId, bool> isNeeded;
    Table<ValueId, bool> isFed;
    /// For inference: what stands in for each value, since the writes of training are gone. Otherwise empty.
    Table<ValueId, ValueId> standIns;

    std::vector<CutEnd> inputs;
    std::vector<CutEnd> outputs;
    /// The frozen values that it needs. They are fed like inputs until the cut is made into a model.
    std::vector<CutEnd> frozen;
    std::vector<Pick> unusedFeeds;
    std::vector<VariableId> weights;
    /// The original index of each new block.
    std::vector<BlockId> blockMap;
    /// Computed values that cannot stay under their own name. It matters only where a name is written more than once.
    std::unordered_map<ValueId, std::string> renamed;
    /// Under Paddle's rules: the names that each kept block still declares.
    std::map<BlockId, std::vector<std::string_view>> variables;
    Diagnostics warnings;
    /// The kept ops, without feed, fetch and parameter ops.
    std::size_t opCount = 0;

    bool keeps(OpId op) const { return isKept(fates[op]); }
    ValueId standIn(ValueId value) const { return standIns.empty() ? value : standIns[value]; }
    /// Needed, and not fed.
    bool computes(ValueId value) const { return isNeeded[value] && !isFed[value]; }
};

/// Linear in the program's size. An error is a clause, to follow the file's name.
Result<Plan> makePlan(const Program& program, const DataFlow& flow, const Request& request);

/// Gives the same plan with its frozen values as its last inputs.
Plan withFrozenAsInputs(Plan plan);

/// The request's targets, after the model's outputs where those count.
std::vector<Pick> effectiveTargets(const Program& program, const Request& request);

/// Whether a value is gone in test mode, because its op is or because the op then has no such result.
bool isOnlyForTraining(const Program& program, ValueId value);

/// Why a value cannot be a feed or a target, as a clause; success if it can.
Status checkFeed(const Program& program, ValueId value);
Status checkTarget(const Program& program, ValueId value);

/// Fails, naming the first, if an input's type is given neither by the file nor by the request.
Status checkInputTypes(const Plan& plan);

/// An error if the ops that a plan keeps, or without one any ops, read a tensor that nothing writes or feeds.
Diagnostics checkReads(const Program& program, const Plan* plan);

} // namespace shears
