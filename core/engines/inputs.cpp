#include "core/engines/inputs.h"

#include "core/base/text.h"
#include "core/document/best_shapes.h"
#include "core/document/side_inputs.h"
#include "core/tensor/convert.h"

#include <random>

namespace shears::engines {
namespace {

/// The sizes of the first inputs that look like an image and like a sequence. Either may be null.
struct MainInputs {
    const Dims* image = nullptr;
    const Dims* sequence = nullptr;
};

/// Gives the numbers of each row of an input that describes another one, and nothing for any other input.
std::vector<double> description(const CutEnd& input, const Dims& dims, const MainInputs& main)
{
    const std::string name = lowerCase(input.name);
    if (std::vector<double> side = sideInputFor(name, dims, main.image); !side.empty()) {
        return side;
    }
    if (name.find("len") != std::string::npos && dims.size() == 1 && main.sequence != nullptr &&
        !isFloating(input.type.dtype)) {
        return {static_cast<double>(main.sequence->back())};
    }
    return {};
}

/// Gives the number of rows of the smallest table that a value indexes, or 0 if it indexes none.
std::uint64_t idLimit(const Document& document, ValueId value)
{
    const Program& program = document.program();
    std::optional<std::int64_t> limit;
    for (const OpId reader : document.flow().readers(value)) {
        if (!document.flow().definition(reader).has(Trait::Embeds)) {
            continue;
        }
        for (const Input& input : program.ops[reader].inputs) {
            const bool isTable = input.value && input.value != value && program.typeOf(input.value).shape;
            if (const Dims dims = isTable ? dimsOf(*program.typeOf(input.value).shape) : Dims(); !dims.empty()) {
                limit = std::min(limit.value_or(dims.front()), dims.front());
            }
        }
    }
    return static_cast<std::uint64_t>(std::max<std::int64_t>(limit.value_or(0), 0));
}

Tensor madeUp(const Document& document, const CutEnd& input, const Supply& supply, const MainInputs& main,
              Spread spread)
{
    // Each has the least float, the width of the range of floats, and the number of integers from 0 on.
    constexpr std::array<std::tuple<double, double, std::uint64_t>, allSpreads.size()> ranges{
        {{-1, 2, 0}, {0, 1, 2}, {0, 255, 8}, {-100, 200, 100}, {-1, 1, 1}}};
    const auto [least, width, integers] = ranges[static_cast<std::size_t>(spread)];
    const DType dtype = input.type.dtype == DType::Unknown ? DType::Float32 : input.type.dtype;
    const Tensor numbers = Tensor::allocate(DType::Float64, supply.dims);
    const std::vector<double> row = description(input, numbers.dims, main);
    const std::uint64_t rows = idLimit(document, input.value);
    const std::uint64_t limit = rows > 0 ? rows : integers;
    // The generator is the same everywhere, but the library's distributions are not.
    std::mt19937_64 generator(((std::uint64_t{supply.seed} + static_cast<std::uint64_t>(spread)) << 32) +
                              input.value.get());
    std::size_t position = 0;
    for (double& number : std::span(numbers.data<double>(), static_cast<std::size_t>(numbers.count()))) {
        if (!row.empty()) {
            number = row[position++ % row.size()];
        } else if (isFloating(dtype)) {
            number = least + width * static_cast<double>(generator() >> 40) / (1 << 24);
        } else {
            number = limit > 0 ? static_cast<double>(generator() % limit) : 1;
        }
    }
    return converted(numbers, dtype);
}

/// Gives a size that nobody chose the value that its name has in an earlier input.
void equaliseNamedSizes(std::span<const CutEnd> inputs, std::span<Supply> supplies)
{
    std::map<std::string_view, std::int64_t> sizes;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        const Shape shape = inputs[i].type.shape.value_or(Shape());
        Dims& dims = supplies[i].dims;
        const bool isChosen = supplies[i].tensor.hasData() || dims != likelyDims(inputs[i].type);
        for (std::size_t axis = 0; axis < shape.size() && shape.size() == dims.size(); ++axis) {
            // Some exporters give one name to all open sizes of an input.
            if (shape[axis].isNamed() && std::ranges::count(shape, shape[axis]) == 1) {
                const std::int64_t size = sizes.try_emplace(shape[axis].symbol, dims[axis]).first->second;
                dims[axis] = isChosen ? dims[axis] : size;
            }
        }
    }
}

} // namespace

bool fitsShape(const Shape& declared, const Dims& dims)
{
    // Paddle 2.5 changed scalars from shape [1] to rank 0, and takes either for the other.
    const auto fitsOne = [](std::int64_t wanted, std::int64_t size) { return !isKnown(wanted) || wanted == size; };
    return std::ranges::equal(padded(dimsOf(declared), 1), padded(dims, 1), fitsOne);
}

Result<Tensor> fitted(const CutEnd& input, Tensor tensor)
{
    const Type& type = input.type;
    if ((type.dtype != DType::Unknown && type.dtype != tensor.dtype) ||
        (type.shape && !fitsShape(*type.shape, tensor.dims))) {
        return fail("the input {} is {}, and must be {}", quote(input.source), tensor, fullText(type));
    }
    if (tensor.lod.empty() && type.lodLevel > 0 && tensor.rank() > 0) {
        constexpr int mostLevels = 8;
        tensor.lod.assign(static_cast<std::size_t>(std::min(type.lodLevel, mostLevels)), {0, 1});
        tensor.lod.back().back() = tensor.dims.front();
    }
    if (const Status checked = unlessRefused([&] { checkLod(tensor); }); !checked) {
        return fail("for the input {}, {}", quote(input.source), checked.error().message);
    }
    return tensor;
}

Result<std::vector<Tensor>> supplyInputs(const Document& document, std::span<const CutEnd> inputs,
                                         const std::map<ValueId, Supply>& supplies, Spread spread)
{
    std::vector<Supply> all;
    for (const CutEnd& input : inputs) {
        const auto given = supplies.find(input.value);
        all.push_back(given != supplies.end() ? given->second : Supply{likelyDims(input.type)});
    }
    equaliseNamedSizes(inputs, all);
    const auto firstOfRank = [&](std::size_t rank) {
        const auto found = std::ranges::find(all, rank, [](const Supply& supply) { return supply.dims.size(); });
        return found == all.end() ? nullptr : &found->dims;
    };
    const MainInputs main{.image = firstOfRank(4), .sequence = firstOfRank(2)};
    std::vector<Tensor> tensors;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        auto tensor =
            unlessRefused([&] {
                return all[i].tensor.hasData() ? all[i].tensor : madeUp(document, inputs[i], all[i], main, spread);
            }).and_then([&](const Tensor& made) { return fitted(inputs[i], made); });
        if (!tensor) {
            return tl::unexpected(document.inFile(tensor.error()));
        }
        tensors.push_back(std::move(*tensor));
    }
    return tensors;
}

} // namespace shears::engines
