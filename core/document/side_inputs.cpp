#include "core/document/side_inputs.h"

#include "core/base/text.h"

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
        const std::vector<double> numbers =
            sideInputFor(input.name, dimsOf(*program.typeOf(input.value).shape), image ? &*image : nullptr);
        if (numbers.empty()) {
            return fail("{} holds the size of the image, which is open; fix the shape of the image first",
                        quote(input.name));
        }
        // One number stands for both sides, and an open batch is one picture.
        const Dims dims = dimsOf(*program.typeOf(input.value).shape);
        const std::int64_t width = dims.empty() ? 1 : std::clamp<std::int64_t>(dims.back(), 1, 2);
        const std::string json = fmt::format(
            "[{}]",
            fmt::join(numbers.size() == 1 ? std::vector(static_cast<std::size_t>(width), numbers.front()) : numbers,
                      ","));
        auto literal = parseLiteral(program, input.value, numbers.size() == 1 && isKnown(dims) ? "1" : json);
        SHEARS_TRY(literal);
        literal->text = jsonOf(*literal->tensor);
        constants.emplace(input.value, std::move(*literal));
    }
    return constants;
}

} // namespace shears
