// A file of weights, beside programs that declare each kind of record.

#include "core/formats/legacy/legacy.h"
#include "core/formats/weights_reader.h"
#include "tests/fuzz/jobs.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {

namespace {

/// Those with an open type take any tensor.
constexpr std::array declarations{"type: LOD_TENSOR", "type: SELECTED_ROWS", "type: VOCAB",
                                  "type: LOD_TENSOR lod_tensor { tensor { data_type: FP32 dims: [2, -1] } }"};

Model modelDeclaring(std::string_view type)
{
    constexpr auto text = R"(blocks {{ idx: 0 parent_idx: -1
        vars {{ name: "a" persistable: true type {{ {} }} }}
        vars {{ name: "b" persistable: true type {{ type: LOD_TENSOR }} }}
        vars {{ name: "y" type {{ type: LOD_TENSOR }} }}
        ops {{ type: "sum" inputs {{ parameter: "X" arguments: ["a", "b"] }}
               outputs {{ parameter: "Out" arguments: "y" }} }} }})";
    return test::must(readModel(test::must(legacy::textToBinary(fmt::format(text, type))), "model.pdmodel"));
}

std::string numbers(std::initializer_list<std::uint64_t> all)
{
    return {reinterpret_cast<const char*>(all.begin()), all.size() * sizeof(std::uint64_t)};
}

} // namespace

std::vector<std::string> seeds()
{
    const std::string version(4, '\0');
    std::vector<std::string> all;
    for (const DType dtype : plainDTypes()) {
        const std::string dense =
            denseRecordHeader({.dtype = dtype, .shape = Shape{{2}, {3}}}) + std::string(6 * elementSize(dtype), '\x3c');
        const std::string tensor = dense.substr(version.size() + sizeof(std::uint64_t));
        all.push_back(dense + dense);
        all.push_back(version + numbers({1, 16, 0, 2}) + tensor + dense);
        all.push_back(version + numbers({2, 0, 5, 9}) + tensor + dense);
        all.push_back(numbers({1, 2}) + "hi" + version + dense);
    }
    return all;
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& dice)
{
    static const std::array models{modelDeclaring(declarations[0]), modelDeclaring(declarations[1]),
                                   modelDeclaring(declarations[2]), modelDeclaring(declarations[3])};
    const Path file = scratchFile("model.pdiparams", input);
    for (const Model& bare : models) {
        Weights weights = indexCombinedWeights(bare.program, {.file = file});
        std::ranges::for_each(weights.problems, expectSentence);
        if (weights.problems.empty()) {
            Model model = bare;
            model.weights = std::move(weights);
            const auto document = std::make_shared<const Document>(std::move(model));
            inspect(*document, dice);
            tryCut(*document, {}, dice);
        }
    }
}

} // namespace shears::fuzz
