#include "core/rewrite/literals.h"

#include "core/base/text.h"
#include "core/ops/definition.h"
#include "core/program/names.h"
#include "core/tensor/convert.h"
#include "core/tensor/numpy_files.h"
#include "core/tensor/rearrange.h"

#include <fmt/ranges.h>

#include <nlohmann/json.hpp>
#include <re2/re2.h>

#include <cstring>

namespace shears {
namespace {

/// The sizes are those of the first list at each depth, and every other list must have them too.
Tensor tensorInJson(std::string_view text, bool wantsIntegers)
{
    constexpr long deepest = 32;
    require(text.find(std::string(deepest, '[')) == std::string_view::npos, "it is nested too deep");
    // Python's spelling of truth comes as readily to those who use Paddle.
    const auto json = nlohmann::json::parse(lowerCase(text), nullptr, false);
    Dims dims;
    std::vector<const nlohmann::json*> level{&json};
    while (!level.empty() && level.front()->is_array()) {
        require(std::ssize(dims) < deepest, "it is nested too deep");
        dims.push_back(std::ssize(*level.front()));
        for (const nlohmann::json* list : std::exchange(level, {})) {
            require(list->is_array() && std::ssize(*list) == dims.back(), "its lists differ in length");
            std::ranges::transform(*list, std::back_inserter(level), [](const auto& item) { return &item; });
        }
    }
    std::vector<double> reals;
    std::vector<std::int64_t> integers;
    for (const nlohmann::json* item : level) {
        require(item->is_number() || item->is_boolean(),
                "it is neither numbers in JSON, such as [[1, 1]], nor an .npy");
        reals.push_back(item->is_boolean() ? static_cast<double>(item->get<bool>()) : item->get<double>());
        if (item->is_number_integer() && (!item->is_number_unsigned() || item->get<std::uint64_t>() <= INT64_MAX)) {
            integers.push_back(item->get<std::int64_t>());
        }
    }
    // A double would round the largest integers, which are common as the ends of slices.
    return wantsIntegers && integers.size() == reals.size() ? Tensor::of(dims, integers) : Tensor::of(dims, reals);
}

Tensor tensorInFile(const Path& file)
{
    const auto arrays = readArrays(file);
    require(arrays.has_value(), "{}",
            arrays ? "" : arrays.error().message.substr(0, arrays.error().message.size() - 1));
    require(arrays->size() == 1, "it holds {}, not one", counted(arrays->size(), "array"));
    return arrays->begin()->second;
}

Tensor withShape(const Tensor& given, const Type& type, bool mayDiffer)
{
    if (!type.shape) {
        return given;
    }
    const Dims own = dimsOf(*type.shape);
    Dims least = own;
    std::ranges::replace(least, unknownSize, 1);
    if (given.rank() == 0) {
        // A guess at an open size would change a sum over it, say.
        require(isKnown(own), "one number cannot fill sizes that are open; give nested lists, such as [[1, 1]]");
        return broadcastTo(given, least);
    }
    if (given.rank() == own.size() && mayBeEqual(given.dims, own)) {
        return given;
    }
    if (given.count() == product(least) && (given.rank() == 1 || withoutOnes(given.dims) == withoutOnes(least))) {
        return given.reshaped(least);
    }
    require(mayDiffer && given.rank() == own.size(), "it is {}", dimsText(given.dims));
    return given;
}

} // namespace

bool Literal::operator==(const Literal& other) const
{
    // The same file may hold something else by now.
    return text == other.text && tensor->dims == other.tensor->dims && tensor->dtype == other.tensor->dtype &&
           (tensor == other.tensor ||
            std::memcmp(tensor->memory.get(), other.tensor->memory.get(), tensor->byteCount()) == 0);
}

Result<Literal> parseLiteral(const Program& program, ValueId value, std::string_view text)
{
    const Type& type = program.typeOf(value);
    const std::string name = quote(labelOf(program, value));
    if (type.kind != TypeKind::Tensor || elementSize(type.dtype) == 0) {
        return fail("{} is not a tensor of numbers of a known type, so it cannot be given a value", name);
    }
    const OpId writer = program.values[value].writer;
    const bool isStored = program.values[value].origin == Origin::Weight ||
                          (writer && program.ops[writer].definition->behaviour == Behaviour::Constant);
    const bool isFile = lowerCase(text).ends_with(".npy");
    return unlessRefused([&] {
               const Tensor given =
                   isFile ? tensorInFile(typedPath(text)) : tensorInJson(text, !isFloating(type.dtype));
               return Literal{
                   isFile ? toUtf8(absolutePath(typedPath(text))) : std::string(text),
                   std::make_shared<const Tensor>(withShape(convertedIfHeld(given, type.dtype), type, isStored))};
           })
        .map_error([&](const Error& cause) {
            constexpr std::size_t longest = 80;
            return Error{say("{} is {}, and cannot become {}: {}", name, fullText(type),
                             text.size() > longest && !isFile ? say("that") : quote(text), cause.message)};
        });
}

std::string jsonOf(const Tensor& tensor)
{
    std::vector<std::string> items;
    if (isFloating(tensor.dtype)) {
        items = collect(tensor.numbers(), [&](double number) {
            return tensor.dtype == DType::Float64 ? fmt::to_string(number) : fmt::to_string(static_cast<float>(number));
        });
    } else {
        items = collect(tensor.integers(), [](std::int64_t number) { return fmt::to_string(number); });
    }
    for (std::size_t axis = tensor.rank(); axis-- > 0;) {
        std::vector<std::string> lists;
        for (std::int64_t i = 0; i < product(tensor.dims, 0, axis); ++i) {
            const auto first = items.begin() + i * tensor.dims[axis];
            lists.push_back(fmt::format("[{}]", fmt::join(first, first + tensor.dims[axis], ",")));
        }
        items = std::move(lists);
    }
    return items.front();
}

Result<MetadataText> parseMetadataText(std::string_view typed)
{
    constexpr std::uint64_t largest = 16'000'000;
    MetadataText entry{std::string(typed.substr(typed.starts_with('@') ? 1 : 0))};
    if (typed.starts_with('@') && !typed.starts_with("@@")) {
        entry.file = absolutePath(typedPath(entry.text));
        const auto content = readFile(entry.file, largest + 1);
        if (!content || content->size() > largest) {
            return fail("{} cannot be read, or has more than {}", quotePath(entry.file), byteSize(largest));
        }
        // A dictionary that was saved on Windows must give the same entries.
        static const RE2 windowsOnly("^\xEF\xBB\xBF|\r(\n)");
        entry.text = *content;
        RE2::GlobalReplace(&entry.text, windowsOnly, "\\1");
    }
    if (!isUtf8(entry.text)) {
        return fail("{} is not UTF-8 text; save it as UTF-8", quote(typed));
    }
    return entry;
}

std::string typedForm(const MetadataText& entry)
{
    return !entry.file.empty() ? "@" + toUtf8(entry.file) : entry.text.starts_with('@') ? "@" + entry.text : entry.text;
}

} // namespace shears
