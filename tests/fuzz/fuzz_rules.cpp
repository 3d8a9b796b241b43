// A file of rules about a back end, or one expression, as far as what they find in a model.

#include "core/tables/findings.h"
#include "core/tables/use.h"
#include "tests/fuzz/harness.h"
#include "tests/support/test_model.h"

namespace shears::fuzz {

std::vector<std::string> seeds()
{
    return {"not has(axis) or rank(x) == 0 and roots(x) in ['slice', 'relu']",
            "(known(sides(x))[-1, 0] * 1.5e0 % 1 != 0) & last(max(ksize, -inf), count(shape(reads)))",
            "- {for: lite, ops: relu while, when: negative(x), wrong: No., remedy: Cut., widen: x}\n"
            "- {for: lite@2.12, ops: pool2d, needs: strides, as: int32 list, to: '[1, 1]'}\n"
            "- {for: lite, ops: pool2d, needs: Mask, as: int32}\n",
            "- for: lite\n  weights: dtype(it) == 'bool'\n  fails: No.\n  mend: store as floats\n"};
}

bool mutate(std::string& /*input*/, std::string_view /*other*/, Dice& /*dice*/)
{
    return false;
}

void tryInput(const std::string& input, Dice& dice)
{
    constexpr const char* sketch = "input x:float32[-1x2x4x4] c:bool[1]; weight w:bool[2]; p = pool2d(x) ksize=[2|2]; "
                                   "while c { ; p = relu(p); }; y = where(w, p); output y";
    static const std::array models{test::TestModel(test::Form::Legacy, sketch),
                                   test::TestModel(test::Form::Pir, sketch)};
    const Document& document = *dice.among(models).document();
    const Program& program = document.program();
    if (const auto expression = backends::Expression::parse(input); succeeds(expression)) {
        const backends::Knowledge knowledge(document.model(), program, document.flow());
        for (const OpId op : program.ops.ids()) {
            expression->evaluate(backends::Use(knowledge, op));
        }
    }
    if (const auto rules = backends::parseRules(input); succeeds(rules)) {
        const backends::Finder finder(*rules, document.model(), program, document.flow());
        for (const OpId op : program.ops.ids()) {
            finder.at(op);
        }
        finder.inUnreadWeights();
    }
}

} // namespace shears::fuzz
