// .npy and .npz. What is read has to come back the same when it is written and read again.

#include "core/engines/input_files.h"
#include "core/ops/definition.h"
#include "core/tensor/inspection.h"
#include "core/tensor/numpy_files.h"
#include "tests/fuzz/archives.h"
#include "tests/fuzz/harness.h"
#include "tests/support/test_model.h"

#include <cstring>

namespace shears::fuzz {

namespace {

/// Stands between the arrays of an input that is packed before it is tried, since few changes survive a checksum.
constexpr char separator = '\xfe';

std::string packed(const std::string& input)
{
    constexpr std::array names{"x.npy", "x.lod0.npy", "x.lod1.npy", "y"};
    std::vector<test::Member> members;
    for (const std::string_view part : partsOf(input, separator)) {
        members.push_back({names[members.size() % names.size()], std::string(part)});
    }
    members.resize(std::min(members.size(), names.size()));
    return test::archiveOf("a.zip", members);
}

void expectSame(const Tensor& read, const Tensor& again)
{
    expect(read.dtype == again.dtype && read.dims == again.dims && read.lod == again.lod &&
               std::memcmp(read.memory.get(), again.memory.get(), read.byteCount()) == 0,
           "an array has changed on its way through a file");
}

} // namespace

std::vector<std::string> seeds()
{
    const std::string offsets = test::npyOf("'descr': '<i4', 'shape': (3,)", {"\0\0\0\0\1\0\0\0\2\0\0\0", 12});
    std::vector<std::string> all;
    for (const char* type : {"<f4", ">f8", "<f2", "|b1", "<i8", "|u1", ">u2", "|O"}) {
        for (const char* order : {"False", "True"}) {
            const std::string array =
                test::npyOf(fmt::format("'descr': '{}', 'fortran_order': {}, 'shape': (2, 1, 3)", type, order),
                            std::string(6 * static_cast<std::size_t>(std::atoi(type + 2)), '\x3c'));
            all.insert(all.end(), {array, array + separator + offsets, packed(array + separator + offsets)});
        }
    }
    return all;
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& /*dice*/)
{
    const bool packs = !input.starts_with("PK") && input.find(separator) != std::string::npos;
    const auto arrays = readArrays(scratchFile("in.npz", packs ? packed(input) : input));
    if (!succeeds(arrays)) {
        return;
    }
    for (const auto& [name, tensor] : *arrays) {
        succeeds(engines::fitted({.source = name, .type = {.lodLevel = 1}}, tensor));
        succeeds(engines::adaptedTo(
            {.source = name, .type = {.dtype = DType::Float32, .shape = parseShape("-1,3,-1,-1")}}, tensor));
        succeeds(unlessRefused([&] { Inspection(tensor).shadesOf(0, 8, 8); }));
        const auto readBack = [copy = scratchPath("out.npz")](const std::string& bytes) {
            test::writeFile(copy, bytes);
            return readArrays(copy);
        };
        if (const auto again = encodeNpz({{"a", tensor}}).and_then(readBack)) {
            expectSame(tensor, again->at("a"));
        }
    }
}

} // namespace shears::fuzz
