#pragma once

#include "core/graph/data_flow.h"
#include "core/tensor/dims.h"

#include <stop_token>
#include <unordered_map>

namespace shears {

/// What can be known of a program's tensors without running it.
struct Shapes {
    /// What the shape rules give, and where they give nothing, what the file declares.
    Table<ValueId, std::optional<Dims>> dims;
    /// Of one run of each op. Negative where a size is not known.
    Table<OpId, double> multiplyAdds;
};

/// Carries shapes through a program, and through the small integer tensors that compute other shapes. `given` fixes
/// the sizes of some values, typically inputs. If `isWanted` is not empty, only those ops are looked at.
Shapes inferShapes(const Program& program, const DataFlow& flow, const std::unordered_map<ValueId, Dims>& given = {},
                   const Table<OpId, bool>& isWanted = {}, const std::stop_token& stop = {});

/// The declared type, with the sizes that it leaves open filled in as far as they are known.
Type refined(const Type& declared, const std::optional<Dims>& inferred);

} // namespace shears
