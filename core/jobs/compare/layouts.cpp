#include "core/jobs/compare/layouts.h"

#include "core/tensor/rearrange.h"

namespace shears::compare {
namespace {

/// A buffer of a fixed size is filled up with rows of zeros, or with rows of the class -1.
Tensor withoutPadding(const Tensor& table, std::int64_t leastRows)
{
    const std::vector<double> numbers = table.numbers();
    const auto isPadding = [&numbers](std::int64_t row) {
        const auto first = numbers.begin() + row * numbersInBox;
        return *first == -1 || std::count(first, first + numbersInBox, 0) == numbersInBox;
    };
    std::int64_t rows = table.dims[0];
    while (rows > leastRows && isPadding(rows - 1)) {
        --rows;
    }
    return rows < table.dims[0] ? narrowed(table, 0, 0, rows) : table;
}

} // namespace

Tensor arrayLike(const Tensor& computed, const Dump& dump, std::string_view key)
{
    Tensor array = dump.tensors.find(key)->second;
    // What another model computes has no excuse for another layout.
    const bool isOfDevice = !dump.isWhole;
    if (isOfDevice && computed.rank() == 2 && isTableOfBoxes(computed)) {
        const std::optional<Tensor> table = asTableOfBoxes(array);
        array = table ? withoutPadding(*table, computed.dims[0]) : array;
    }
    if (array.count() != computed.count() || array.isChannelsLast) {
        return array;
    }
    const Dims own = withoutOnes(array.dims);
    const bool isFlat = array.rank() == 1 || (isOfDevice && own.size() == 1);
    const bool fits = isFlat || own == withoutOnes(computed.dims);
    Tensor usual = array;
    usual.dims = computed.dims;
    if (const Dims& dims = computed.dims;
        isOfDevice && dims.size() == 4 && (isFlat || own == withoutOnes({dims[0], dims[2], dims[3], dims[1]}))) {
        constexpr double clearlyNearer = 0.5;
        Tensor last = usual;
        last.isChannelsLast = true;
        if (!fits ||
            likenessOf(computed, last).relativeError < clearlyNearer * likenessOf(computed, usual).relativeError) {
            return last;
        }
    }
    return fits ? usual : array;
}

std::optional<Tensor> asTableOfBoxes(const Tensor& array)
{
    const Dims own = withoutOnes(array.dims);
    if (!isFloating(array.dtype) || own.size() > 2 || array.count() % numbersInBox != 0) {
        return std::nullopt;
    }
    Tensor table = array;
    table.dims = {array.count() / numbersInBox, numbersInBox};
    const bool isTable = own.size() == 2 ? own.back() == numbersInBox : isTableOfBoxes(table);
    return isTable ? std::optional(table) : std::nullopt;
}

} // namespace shears::compare
