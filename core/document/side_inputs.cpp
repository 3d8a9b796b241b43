#include "core/document/side_inputs.h"

#include "core/base/text.h"

#include <fmt/ranges.h>

namespace shears {
namespace {

bool holdsImageSize(std::string_view name)
{
    return name == "im_shape" || name == "im_size" || name == "im_info";
}

} // namespace

std::vector<double> sideInputFor(std::string_view name, const Dims& dims, const Dims* image)
{
    if (lowerCase(name) == "scale_factor") {
        return {1};
    }
    if (!holdsImageSize(lowerCase(name)) || image == nullptr || dims.empty()) {
        return {};
    }
    std::vector<double> sizes{static_cast<double>((*image)[2]), static_cast<double>((*image)[3]), 1};
    sizes.resize(dims.back() == 3 ? 3 : 2);
    return sizes;
}

bool isSideInput(const Program& program, ValueId value)
{
    const std::string name = lowerCase(program.variableOf(value).name);
    return program.values[value].origin == Origin::Input && program.typeOf(value).shape &&
           (name == "scale_factor" || holdsImageSize(name));
}

Result<std::map<ValueId, Literal>> sideInputsOf(const Document& opened, const Edits& edits)
{
    const Program& program = opened.program();
    std::optional<Dims> image;
    for (const Endpoint& input : program.inputs) {
        const auto edited = edits.shapes.find(input.value);
        const Dims dims =
            dimsOf(edited != edits.shapes.end() ? edited->second : program.typeOf(input.value).shape.value_or(Shape()));
        image = !image && dims.size() == 4 && isKnown(dims[2]) && isKnown(dims[3]) ? std::optional(dims) : image;
    }
    std::map<ValueId, Literal> constants;
    for (const Endpoint& input : program.inputs) {
        if (!isSideInput(program, input.value) || edits.constants.contains(input.value)) {
            continue;
        }
        const Dims dims = dimsOf(*program.typeOf(input.value).shape);
        std::vector<double> numbers = sideInputFor(input.name, dims, image ? &*image : nullptr);
        if (numbers.empty()) {
            return fail("{} holds the size of the image, which is open; fix the shape of the image first",
                        quote(input.name));
        }
        // One number fills only a shape that is known. Otherwise it stands for both sides of one picture.
        const bool fills = numbers.size() == 1 && isKnown(dims);
        if (numbers.size() == 1 && !fills && dims.back() >= 2) {
            numbers.push_back(numbers.front());
        }
        auto literal = parseLiteral(program, input.value, fills ? "1" : fmt::format("[{}]", fmt::join(numbers, ",")));
        SHEARS_TRY(literal);
        literal->text = jsonOf(*literal->tensor);
        constants.emplace(input.value, std::move(*literal));
    }
    return constants;
}

} // namespace shears
