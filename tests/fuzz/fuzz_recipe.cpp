// A recipe, applied to a model of either format as far as saving.

#include "core/document/draft.h"
#include "core/document/recipe.h"
#include "tests/fuzz/jobs.h"
#include "tests/fuzz/mutation.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {

namespace {

using test::TestModel;

const std::array<TestModel, 2>& models()
{
    constexpr const char* sketch = R"(input x:float32[?x3] c:bool[1]; weight w:float32[3x3]
        a = matmul(x, Y=w); b = scale(a) scale=2.0 bias_after_scale=true; h = relu(b)
        if c { ; h = tanh(h); }
        y = transpose(h) axis=[1|0] perm=[1|0] mode="m" count=1; output y b)";
    static const std::array both{TestModel(test::Form::Legacy, sketch), TestModel(test::Form::Pir, sketch)};
    return both;
}

/// Without anchors, as a person would write it.
std::string byHand(const TestModel& model)
{
    return fmt::format(R"({{"shears_recipe":1,"feeds":[{{"var":"{}","dtype":"float32","shape":"2,3"}}],)"
                       R"("targets":[{{"var":"y"}},{{"var":"b"}}],"target_ops":["scale"],)"
                       R"("shapes":[{{"var":"x","shape":"4,3"}}],"renames":[{{"var":"w","to":"v"}}],)"
                       R"("output_renames":[{{"output":"y","to":"z"}}],"input_order":["c"],"output_order":["b"],)"
                       R"("attributes":[{{"op":"scale","attribute":"scale","value":0.5}},)"
                       R"({{"op":"0:{}","attribute":"perm","value":[0,1]}}],"keep_outputs":true,)"
                       R"("for_inference":false,"paddle_rules":false,"fold_shapes":true,"to_legacy":false}})",
                       model.var("a"), model.document()->program().ops[model.op("scale")].position + 3);
}

Result<Draft> draftOf(const TestModel& model, const Path& recipe)
{
    Diagnostics warnings;
    auto draft = resolveDraft(*model.document(), {.recipe = toUtf8(recipe)}, warnings);
    expectSentences(warnings);
    return draft;
}

} // namespace

std::vector<std::string> seeds()
{
    std::vector<std::string> all;
    for (const TestModel& model : models()) {
        all.push_back(byHand(model));
        const Draft draft = test::must(draftOf(model, scratchFile("seed.shears", all.back())));
        all.push_back(recipeText(*draft.document, draft.request));
        all.push_back(recipeText(*model.document(), test::must(model.request("--feed $a --target $h"))));
    }
    return all;
}

bool mutate(std::string& input, std::string_view other, Dice& dice)
{
    return !dice.oneIn(4) && mutateJson(input, other, dice);
}

void tryInput(const std::string& input, Dice& dice)
{
    const auto draft = draftOf(dice.among(models()), scratchFile("cut.shears", input));
    if (succeeds(draft)) {
        succeeds(checkOrder(*draft->document, nullptr));
        recipeText(*draft->document, draft->request);
        tryCut(*draft->document, draft->request, dice);
    }
}

} // namespace shears::fuzz
