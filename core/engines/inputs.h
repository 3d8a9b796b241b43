#pragma once

#include "core/document/document.h"
#include "core/tensor/numpy_files.h"

namespace shears::engines {

bool fitsShape(const Shape& declared, const Dims& dims);

/// Checks a tensor against an input's type, and makes it one sequence if the input needs a LoD and it has none.
/// An error is a clause that names the input and what was expected.
Result<Tensor> fitted(const CutEnd& input, Tensor tensor);

/// What one input gets: `tensor` if that has data, and else data that is made up from `dims` and `seed`.
struct Supply {
    Dims dims;
    std::uint32_t seed = 0;
    Tensor tensor;
};

/// The numbers that made-up data lies between. A check tries them in this order.
enum class Spread : std::uint8_t { Unit, Positive, Bytes, Wide, Negative };

inline constexpr std::array allSpreads{Spread::Unit, Spread::Positive, Spread::Bytes, Spread::Wide, Spread::Negative};

/// Makes up what is not supplied, at likely sizes, and the same on every system. Most is noise, but ids stay within
/// their table, and inputs that by their names describe another one (`im_shape`, `scale_factor`, `length`) do so.
Result<std::vector<Tensor>> supplyInputs(const Document& document, std::span<const CutEnd> inputs,
                                         const std::map<ValueId, Supply>& supplies = {}, Spread spread = Spread::Unit);

} // namespace shears::engines
