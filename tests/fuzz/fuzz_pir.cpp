// PIR's JSON. Opening skips what it does not need, so attributes, saving and converting parse it further.

#include "core/convert/converter.h"
#include "tests/fuzz/jobs.h"
#include "tests/fuzz/mutation.h"
#include "tests/fuzz/sketches.h"

namespace shears::fuzz {

std::vector<std::string> seeds()
{
    return sketchedPrograms(test::Form::Pir);
}

bool mutate(std::string& input, std::string_view other, Dice& dice)
{
    return !dice.oneIn(4) && mutateJson(input, other, dice);
}

void tryInput(const std::string& input, Dice& dice)
{
    const auto document = opened(input);
    if (document && dice.oneIn(2)) {
        tryCut(*document, anyRequest(*document, dice), dice);
    } else if (document && dice.oneIn(2)) {
        succeeds(convertTo({dice.oneIn(2) ? "legacy" : "onnx"}, document->model(), document->program()));
    } else if (document) {
        inspect(*document, dice);
    }
}

} // namespace shears::fuzz
