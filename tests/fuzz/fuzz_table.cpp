// A user's table of the ops that a back end has, as far as the verdict on a model.

#include "core/backends/assessment.h"
#include "core/backends/report.h"
#include "tests/fuzz/harness.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {

std::vector<std::string> seeds()
{
    return {"relu\nadd\n", "\xef\xbb\xbf\"pd_op.relu\", 'while'\r\n",
            "name: Chip # ours\nversion: 2\nreads: legacy, onnx\ntranslates: pir\n[legacy]\nrelu,while\n[pir]\nif\n",
            "reads: onnx\nsizes: fixed\nRelu | 6-19 | float32 float16\ncom.microsoft.Gelu | 1-1 | any | cpu\n"};
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& dice)
{
    constexpr const char* sketch = "input x c:bool[1]; while c { ; x = relu(x); }; output x";
    static const std::array models{test::TestModel(test::Form::Legacy, sketch),
                                   test::TestModel(test::Form::Pir, sketch)};
    const auto backend = backends::backendFromFile(scratchFile("ops.txt", input));
    if (!succeeds(backend)) {
        return;
    }
    expectSentence(backend->title());
    const Document& document = *dice.among(models).document();
    const backends::Assessment assessment = backends::assess(document, *backend);
    expectSentence(backends::summaryOf(assessment));
    backends::reportOf(document, *backend, assessment);
}

} // namespace shears::fuzz
