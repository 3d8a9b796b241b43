#include "core/engines/input_files.h"

#include "core/base/text.h"
#include "core/tensor/convert.h"
#include "core/tensor/rearrange.h"

#include <cmath>

namespace shears::engines {
namespace {

constexpr std::string_view adaptedCode = "input-adapted";

/// One way to take an array for an input: the order of its axes, and the sizes that it then gets.
struct Arrangement {
    Dims order;
    Dims dims;
    /// This completes "could be read".
    std::string meaning;
};

/// An input with an open number of channels would take any axis for them, though pictures have four at most.
bool mayBeChannels(const Dimension& declared, std::int64_t size)
{
    return isKnown(declared.size) || size <= 4;
}

std::vector<Arrangement> arrangementsOf(const Dims& dims, const Shape& declared)
{
    std::vector<Arrangement> all;
    const Dims batched = padded(dims, declared.size());
    const bool isImage = declared.size() == 4;
    const bool lacksBatch = dims.size() + 1 == declared.size();
    if (lacksBatch) {
        all.push_back({{}, batched, say("as one sample")});
    }
    if (isImage && dims.size() == 2) {
        if (declared[1].size == 1) {
            all.push_back({{}, batched, say("as one sample of one channel")});
        } else if (declared[3].size == 1) {
            all.push_back({{}, {1, dims[0], dims[1], 1}, say("as one sample of one channel")});
        }
    } else if (isImage && (lacksBatch || dims.size() == 4)) {
        const bool wantsChannelsLast =
            declared[3].size <= 4 && isKnown(declared[3].size) && !(isKnown(declared[1].size) && declared[1].size <= 4);
        if (wantsChannelsLast) {
            all.push_back(
                {{0, 2, 3, 1}, {batched[0], batched[2], batched[3], batched[1]}, say("with its channels first")});
        } else if (mayBeChannels(declared[1], batched[3])) {
            all.push_back(
                {{0, 3, 1, 2}, {batched[0], batched[3], batched[1], batched[2]}, say("with its channels last")});
        }
    }
    std::erase_if(all, [&](const Arrangement& one) { return !fitsShape(declared, one.dims); });
    // A single element is the same however it is read.
    all.resize(product(dims) == 1 ? std::min<std::size_t>(all.size(), 1) : all.size());
    return all;
}

/// Widths may change, but a picture's bytes are not taken for floats: they may or may not need normalising. A few whole
/// numbers are, since numpy makes [1, 1] so.
bool mayBecome(const Tensor& array, DType wanted)
{
    constexpr std::int64_t few = 4;
    const bool isShortRow =
        array.dtype != DType::UInt8 && array.rank() <= 2 && array.count() > 0 && array.count() <= few;
    return wanted != DType::Bool && array.dtype != DType::Bool &&
           (isFloating(wanted) == isFloating(array.dtype) || (isFloating(wanted) && isShortRow));
}

/// The bytes of another type, read as float32, have exponents of every size.
bool looksMisread(const Tensor& tensor)
{
    const auto isWild = [](float number) { return !(std::abs(number) < 1e15F); };
    return tensor.dtype == DType::Float32 &&
           std::ranges::any_of(std::span(tensor.data<float>(), static_cast<std::size_t>(tensor.count())), isWild);
}

/// Raw bytes have the input's own type, so they can settle one open size.
Result<GivenArray> fromRawBytes(const CutEnd& input, const Tensor& bytes)
{
    const Type& type = input.type;
    Dims dims = dimsOf(type.shape.value_or(Shape()));
    if (!type.shape || elementSize(type.dtype) == 0 || type.dtype == DType::Bool ||
        std::ranges::count(dims, unknownSize) > 1) {
        return fail("raw bytes cannot tell the sizes of the input {}, which is {}; fix its shape, or give an .npy",
                    quote(input.source), fullText(type));
    }
    const auto open = std::ranges::find(dims, unknownSize);
    const double each = estimatedBytes(type, 1);
    if (open != dims.end()) {
        *open = each > 0 ? static_cast<std::int64_t>(static_cast<double>(bytes.count()) / each) : 0;
    }
    if (bytes.count() == 0 ||
        estimatedBytes({.dtype = type.dtype, .shape = shapeOf(dims)}, 1) != static_cast<double>(bytes.count())) {
        return fail("{} bytes do not fill the input {}, which is {} and takes {:.0f} for a sample", bytes.count(),
                    quote(input.source), fullText(type), each);
    }
    const Tensor tensor{.dtype = type.dtype, .dims = dims, .memory = bytes.memory};
    if (open != dims.end() && looksMisread(tensor)) {
        return fail("the raw bytes for {} could be {}, with huge numbers, or another type such as float64 or uint8; "
                    "give an .npy, or fix the input's shape",
                    quote(input.source), tensor.description());
    }
    const Diagnostic note = diagnostic({adaptedCode, {}, Severity::Note}, "The raw bytes for {} were read as {}.",
                                       quote(input.source), tensor.description());
    return fitted(input, tensor).map([&](const Tensor& made) { return GivenArray{made, {}, {note}}; });
}

/// An array as a file has it.
struct Offered {
    Tensor tensor;
    Path file;
    bool isRaw = false;

    Result<GivenArray> takenBy(const CutEnd& input) const
    {
        auto given = isRaw ? fromRawBytes(input, tensor) : adaptedTo(input, tensor);
        if (!given) {
            return fail("In {}, {}.", quotePath(file), given.error().message);
        }
        given->file = file;
        return given;
    }
};

bool isCalled(const CutEnd& input, std::string_view name)
{
    return input.source == name || input.name == name;
}

class InputMatcher {
public:
    explicit InputMatcher(std::span<const CutEnd> inputs) : m_inputs(inputs) {}

    Status read(const InputFile& given)
    {
        const auto raw = readRawBytes(given.file);
        SHEARS_TRY(raw);
        const auto arrays = *raw ? NamedTensors{{"", **raw}} : readArrays(given.file);
        SHEARS_TRY(arrays);
        if (!given.input.empty()) {
            const auto array = arrays->size() == 1 ? arrays->begin() : arrays->find(given.input);
            if (array == arrays->end()) {
                return fail("{} holds {}, and none is called {}.", quotePath(given.file),
                            counted(arrays->size(), "array"), quote(given.input));
            }
            if (!m_chosen.try_emplace(given.input, Offered{array->second, given.file, raw->has_value()}).second) {
                return fail("The input {} is given twice.", quote(given.input));
            }
            return {};
        }
        for (const auto& [name, tensor] : *arrays) {
            // numpy.savez calls an array so if it is given no name.
            const bool isNameless = name.empty() || (name == "arr_0" && arrays->size() == 1 && !takes(name));
            const Offered offered{tensor, given.file, raw->has_value()};
            if (isNameless) {
                m_nameless.push_back(offered);
            } else if (!m_named.try_emplace(name, offered).second && takes(name)) {
                return fail("The input {} is given twice.", quote(name));
            }
        }
        return {};
    }

    Result<GivenArrays> match()
    {
        for (const auto* pool : {&m_chosen, &m_named}) {
            for (const CutEnd& input : m_inputs) {
                const auto array = pool->find(pool->contains(input.source) ? input.source : input.name);
                if (array != pool->end() && !m_found.contains(input.value)) {
                    SHEARS_TRY(give(input, array->second));
                }
            }
        }
        std::ranges::stable_partition(m_nameless,
                                      [this](const Offered& one) { return takes(toUtf8(one.file.stem())); });
        for (const Offered& array : m_nameless) {
            SHEARS_TRY(place(array));
        }
        return m_found;
    }

    std::string whatIsHeld() const
    {
        std::vector<std::string> names;
        for (const auto* pool : {&m_chosen, &m_named}) {
            std::ranges::transform(*pool, std::back_inserter(names),
                                   [](const auto& entry) { return quote(entry.first); });
        }
        if (!m_nameless.empty()) {
            names.push_back(say("an array for another input"));
        }
        return names.empty() ? say("nothing") : listed(names);
    }

private:
    bool takes(std::string_view name) const
    {
        return std::ranges::any_of(m_inputs, [&](const CutEnd& input) { return isCalled(input, name); });
    }

    Status give(const CutEnd& input, const Offered& array)
    {
        return array.takenBy(input).map([&](const GivenArray& given) { m_found.emplace(input.value, given); });
    }

    Status place(const Offered& array)
    {
        std::vector<const CutEnd*> open;
        std::vector<const CutEnd*> exact;
        std::vector<const CutEnd*> adapted;
        for (const CutEnd& input : m_inputs) {
            if (m_found.contains(input.value)) {
                continue;
            }
            if (isCalled(input, toUtf8(array.file.stem()))) {
                return give(input, array);
            }
            open.push_back(&input);
            if (const auto given = array.takenBy(input)) {
                (given->notes.empty() ? exact : adapted).push_back(&input);
            }
        }
        const std::vector<const CutEnd*>& takers = exact.empty() ? adapted : exact;
        if (takers.size() > 1) {
            return fail("{} fits the inputs {}; name the file after the one that it is for.", quotePath(array.file),
                        listed(collect(takers, [](const CutEnd* input) { return quote(input->source); })));
        }
        // If it fits none, the first input tells why.
        return open.empty() ? Status() : give(takers.empty() ? *open.front() : *takers.front(), array);
    }

    std::span<const CutEnd> m_inputs;
    /// The user has said which input these are for.
    std::map<std::string, Offered> m_chosen;
    std::map<std::string, Offered> m_named;
    std::vector<Offered> m_nameless;
    GivenArrays m_found;
};

} // namespace

Result<GivenArray> adaptedTo(const CutEnd& input, const Tensor& array)
{
    const Type& type = input.type;
    const Diagnostic about{adaptedCode, {}, Severity::Note};
    GivenArray given{array};
    if (type.shape && !fitsShape(*type.shape, array.dims) && type.lodLevel == 0 && array.lod.empty()) {
        const std::vector<Arrangement> ways = arrangementsOf(array.dims, *type.shape);
        if (ways.size() > 1) {
            return fail("the array for {} is {}, which could be read {}, giving {}, or {}, giving {}; save it with the "
                        "shape that is meant",
                        quote(input.source), dimsText(array.dims), ways[0].meaning, dimsText(ways[0].dims),
                        ways[1].meaning, dimsText(ways[1].dims));
        }
        for (const Arrangement& way : ways) {
            given.tensor = way.order.empty() ? array.reshaped(way.dims)
                                             : transposed(array.reshaped(padded(array.dims, 4)), way.order);
            given.notes.push_back(diagnostic(about, "The array for {} is {}, and was read {}, giving {}.",
                                             quote(input.source), dimsText(array.dims), way.meaning,
                                             dimsText(way.dims)));
        }
    }
    if (type.dtype != array.dtype && elementSize(type.dtype) > 0 && mayBecome(array, type.dtype)) {
        const auto narrowed = unlessRefused([&] { return convertedIfHeld(given.tensor, type.dtype); });
        if (!narrowed) {
            return fail("the input {} is {}, with numbers that {} cannot hold", quote(input.source), array,
                        nameOf(type.dtype));
        }
        given.tensor = *narrowed;
        given.tensor.lod = array.lod;
        given.notes.push_back(diagnostic(about, "The array for {} was converted from {} to {}.", quote(input.source),
                                         nameOf(array.dtype), nameOf(type.dtype)));
    }
    const auto tensor = fitted(input, given.tensor);
    if (!tensor) {
        // The message is about the array as the user has it.
        return fail(given.tensor.lod.empty() ? fitted(input, array) : tensor);
    }
    given.tensor = *tensor;
    return given;
}

Result<GivenArrays> readInputs(std::span<const CutEnd> inputs, std::span<const InputFile> files, std::size_t least)
{
    const std::string names = listed(collect(files, [](const InputFile& one) { return quotePath(one.file); }));
    if (inputs.size() < least) {
        return fail("This model has no inputs, so {} cannot be used.", names);
    }
    InputMatcher matcher(inputs);
    for (const InputFile& file : files) {
        SHEARS_TRY(matcher.read(file));
    }
    auto found = matcher.match();
    if (!found || found->size() >= least) {
        return found;
    }
    const CutEnd& missing =
        *std::ranges::find_if(inputs, [&](const CutEnd& input) { return !found->contains(input.value); });
    if (files.size() > 1) {
        return fail("{} lack the input {}, which must be {}; they hold {}.", names, quote(missing.source),
                    fullText(missing.type), matcher.whatIsHeld());
    }
    return fail("{} lacks the input {}, which must be {}; it holds {}.", names, quote(missing.source),
                fullText(missing.type), matcher.whatIsHeld());
}

} // namespace shears::engines
