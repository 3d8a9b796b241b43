// A .pdparams beside a program. Whatever it is found to hold has to load and to save.

#include "core/formats/checkpoint.h"
#include "core/formats/weight_loader.h"
#include "tests/fuzz/harness.h"
#include "tests/support/pickles.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {

std::vector<std::string> seeds()
{
    std::vector<std::string> all;
    for (const int protocol : {2, 4}) {
        const std::string array = test::pickledArray("f4", {2, 3}, std::string(24, '\xbc'), protocol);
        const std::string names = test::pickledEntries({{"layer.weight", test::pickledText("w")}});
        all.push_back(test::checkpointOf({{"w", array}}));
        all.push_back(test::checkpointOf({{"layer.weight", array}, {"StructuredToParameterName@@", names}}));
        all.push_back(test::checkpointOf({{"layer.weight", test::pickledText("w") + array + "\x86"}}));
    }
    return all;
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& /*dice*/)
{
    static const test::TestModel plain(test::Form::Legacy, "input x; weight w; y = add(x, Y=w); output y");
    Model model = plain.document()->model();
    model.weights = indexCheckpoint(model.program, {.memory = std::make_shared<const std::string>(input)});
    const auto loaded = WeightLoader(model).load(model.program.variables[model.program.variablesByName.find("w")]);
    expect(loaded.has_value() == model.weights.problems.empty(), "a weight without a problem does not load");
    succeeds(formatOf(model.program).write(model, model.program, {"model.pdmodel"}));
}

} // namespace shears::fuzz
