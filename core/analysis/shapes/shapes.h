#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/analysis/shapes/facts.h"

#include <deque>
#include <map>
#include <stop_token>
#include <unordered_map>

namespace shears {

struct ShapeQuery {
    /// The shapes that some values have instead of their own. Such a value counts as fed: nothing that the op before it
    /// tells of it, not even its elements or its rank, reaches the ops after it.
    std::unordered_map<ValueId, std::optional<Shape>> given;
    /// An edit has changed these values since the records were made, so those after them may be this stale.
    std::unordered_map<ValueId, Staleness> changed;
    /// The given inputs were results when the file's records were made, as the feeds of a cut were.
    bool givesFormerResults = false;
    /// Ignores the shapes that the file records, but for those of inputs and weights, so that every fact is derived.
    bool derivedOnly = false;
    /// These branches take these arms, unless their conditions are known.
    std::map<OpId, BlockId> assumedArms;
    /// Unless it is empty, only these ops of the top block are looked at, with their blocks.
    Table<OpId, bool> isWanted;
    std::stop_token stop;
};

/// Why an op's rule refused it.
struct RuleFailure {
    /// A clause, to follow the op's description.
    std::string cause;
    /// False if too little is known of the operands.
    bool isConflict = true;
    /// False if the op lies in an arm that these shapes never take.
    bool mayRun = true;
};

/// What can be known of a program's values without running it.
struct Shapes {
    Table<ValueId, Fact> facts;
    /// The work of one run of each op, which is negative if it cannot be counted.
    Table<OpId, double> multiplyAdds;
    Table<OpId, bool> hasRule;
    std::map<OpId, RuleFailure> failures;
    /// For each branch whose condition is known, the block that it runs, if any.
    std::map<OpId, BlockId> takenArms;
    /// The text of the symbols that were made up for open sizes, which the facts point into.
    std::shared_ptr<const std::deque<std::string>> symbols;
};

/// Carries types through a program, and with them the elements of the small tensors that compute other shapes.
Shapes inferShapes(const Program& program, const ShapeQuery& query = {});

/// Infers with these sizes given. If some values are `wanted`, it looks only at the ops that they depend on.
Shapes inferShapes(const Program& program, const DataFlow& flow, const std::unordered_map<ValueId, Dims>& given,
                   std::vector<ValueId> wanted = {}, const std::stop_token& stop = {});

/// Tells whether other values may take their sizes from the elements of such a tensor. If one is fed that used to be
/// computed, the records after it no longer hold.
bool mayHoldSizes(const Type& type);

/// Tells whether an op lies outside all arms that these shapes never take.
bool mayRun(const Program& program, const Shapes& shapes, OpId op);

/// The work of one run of the program. It is negative if some depends on an open size, or on how often a block runs.
double totalMultiplyAdds(const Program& program, const Shapes& shapes);

/// The declared type, with the sizes that it leaves open filled in as far as they are known.
Type refined(const Type& declared, const std::optional<Dims>& inferred);

} // namespace shears
