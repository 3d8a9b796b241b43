#include "tests/fuzz/harness.h"

#include "core/base/text.h"
#include "core/ops/definition.h"
#include "core/platform/temporary_folder.h"
#include "core/tensor/memory_limit.h"
#include "tests/support/test_model.h"

#include <algorithm>
#include <array>
#include <cmath>

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t most);

namespace shears::fuzz {

namespace {

const Path& scratchFolder()
{
    static const TemporaryFolder folder = test::must(TemporaryFolder::create());
    return folder.path();
}

std::string_view textOf(const std::uint8_t* data, std::size_t size)
{
    return {reinterpret_cast<const char*>(data), size};
}

/// Returns the new size, or 0 if the fuzzer has no way to change this input.
std::size_t mutateInto(std::span<std::uint8_t> room, std::string input, std::string_view other, Dice& dice)
{
    if (!mutate(input, other, dice) || input.size() > room.size()) {
        return 0;
    }
    std::ranges::copy(input, room.begin());
    return input.size();
}

} // namespace

std::int64_t Dice::integer(std::int64_t old)
{
    constexpr std::array<std::int64_t, 14> edges{-1,          -2,        64,        255,       65'536,
                                                 100'000'000, INT32_MAX, INT32_MIN, 1LL << 32, 1LL << 40,
                                                 1LL << 49,   1LL << 62, INT64_MAX, INT64_MIN};
    const std::uint64_t step = below(7) - 3;
    return oneIn(4)   ? among(edges)
           : oneIn(2) ? static_cast<std::int64_t>(below(6))
                      : static_cast<std::int64_t>(static_cast<std::uint64_t>(old) + step);
}

double Dice::real()
{
    return among(std::array<double, 11>{0, -1, 0.5, 2, 1e-30, 1e9, 3e38, -3e38, 1e300, INFINITY, NAN});
}

std::string Dice::word()
{
    static const std::vector<std::string_view> words =
        partsOf("feed fetch data parameter yield while if conditional_block recurrent combine shadow_output NHWC SAME "
                "VALID avg bool int64 float16 float64 is_test op_role sub_block @EMPTY@ x@GRAD ../x a\nb",
                ' ');
    const OpDefinition& definition = among(allOpDefinitions());
    return std::string(oneIn(2) ? among(words) : oneIn(2) ? definition.legacy : definition.pir);
}

void expect(bool condition, std::string_view what)
{
    if (!condition) {
        fmt::print(stderr, "ERROR: broken expectation: {}\n", printable(what));
        std::abort();
    }
}

void expectSentence(const std::string& text)
{
    expect(!text.empty() && printable(text) == text, "not a printable line: " + text);
}

void expectSentences(const Diagnostics& diagnostics)
{
    std::ranges::for_each(diagnostics, expectSentence, &Diagnostic::message);
}

Path scratchPath(std::string_view name)
{
    return scratchFolder() / toPath(name);
}

Path scratchFile(std::string_view name, std::string_view bytes)
{
    test::writeFile(scratchPath(name), bytes);
    return scratchPath(name);
}

} // namespace shears::fuzz

using namespace shears;
using namespace shears::fuzz;

/// `--seeds=FOLDER`, which libFuzzer passes over, writes the seeds there.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments)
{
    // Anything larger would only be slow.
    setTensorMemoryLimit(1'000'000);
    for (const std::string_view argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
        constexpr std::string_view flag = "--seeds=";
        if (argument.starts_with(flag)) {
            for (std::size_t i = 0; const std::string& seed : seeds()) {
                test::writeFile(toPath(argument.substr(flag.size())) / fmt::format("seed-{}", i++), seed);
            }
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size)
{
    for (const Path& entry : test::must(listFolder(scratchFolder()))) {
        std::filesystem::remove_all(entry);
    }
    const std::string input(textOf(data, size));
    Dice dice(std::hash<std::string>()(input));
    tryInput(input, dice);
    return 0;
}

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most, unsigned seed)
{
    Dice dice(seed);
    const std::size_t changed =
        dice.oneIn(12) ? 0 : mutateInto({data, most}, std::string(textOf(data, size)), {}, dice);
    return changed > 0 ? changed : LLVMFuzzerMutate(data, size, most);
}

extern "C" std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t firstSize,
                                                 const std::uint8_t* second, std::size_t secondSize, std::uint8_t* out,
                                                 std::size_t most, unsigned seed)
{
    Dice dice(seed);
    return mutateInto({out, most}, std::string(textOf(first, firstSize)), textOf(second, secondSize), dice);
}
