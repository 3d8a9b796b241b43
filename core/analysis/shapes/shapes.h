#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/tensor/dims.h"

#include <stop_token>
#include <unordered_map>

namespace shears {

/// An op whose shape rule refuses its operands.
struct Misfit {
    OpId op;
    /// A clause.
    std::string cause;
    /// Not so in a branch, which may be there for other shapes.
    bool isSureToRun = true;
};

/// What can be known of a program's tensors without running it.
struct Shapes {
    /// What the shape rules give, and where they give nothing, what the file declares.
    Table<ValueId, std::optional<Dims>> dims;
    /// Of one run of each op. Negative where a size is not known.
    Table<OpId, double> multiplyAdds;
    /// The small tensors that are known in full, such as computed shapes.
    std::unordered_map<ValueId, std::vector<double>> elements;
    /// By ascending op.
    std::vector<Misfit> misfits;
};

/// Carries shapes through a program, and through the small integer tensors that compute other shapes. `given` fixes
/// the sizes of some values, typically inputs; where they contradict the file, so may all that follows from them. If
/// `isWanted` is not empty, only those ops are looked at, with their blocks.
Shapes inferShapes(const Program& program, const DataFlow& flow, const std::unordered_map<ValueId, Dims>& given = {},
                   const Table<OpId, bool>& isWanted = {}, const std::stop_token& stop = {});

/// The declared type, with the sizes that it leaves open filled in as far as they are known.
Type refined(const Type& declared, const std::optional<Dims>& inferred);

} // namespace shears
