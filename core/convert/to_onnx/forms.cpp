#include "core/convert/to_onnx/forms.h"

#include "core/ops/composition.h"

namespace shears::to_onnx {
namespace {

void writeComposition(Step& whole)
{
    const auto take = [&whole](const Composition::Step& step) { return Held(whole.terms(step.operand).at(step.item)); };
    const auto perform = [&whole](const Composition::Step& step, std::vector<Held> arguments) {
        Step part(whole.builder(), step.binding, std::move(arguments));
        writeOp(*step.definition, *Forms::all().find(*step.definition), part);
        return std::array{part.takeYield(0), part.takeYield(1)};
    };
    for (std::size_t result = 0; const Held& held : follow<Held>(*whole.composition, take, perform)) {
        whole.yield(held, result++);
    }
}

} // namespace

void writeOp(const OpDefinition& definition, const Form& form, Step& step)
{
    if (const Status ruled = unlessRefused([&] { definition.shapeRule(step); }); !ruled && form.needsRule) {
        throw Refusal{ruled.error().message};
    }
    require(!step.has("unused_bias"), "it has a bias that early versions of Paddle add and later ones leave out");
    step.composition ? writeComposition(step) : form.write(step);
}

const Forms& Forms::all()
{
    static const Forms forms = [] {
        Forms made;
        for (const auto add :
             {addActivationForms, addAlgebraForms, addArithmeticForms, addArrayForms, addBoxForms, addConvolutionForms,
              addIndexingForms, addLayerForms, addMakingForms, addMovingForms, addQuantisationForms, addReductionForms,
              addSamplingForms, addSequenceForms, addSuppressionForms}) {
            add(made);
        }
        for (const std::string_view type : composedTypes()) {
            made.add({type}, writeComposition);
        }
        return made;
    }();
    return forms;
}

const Form* Forms::find(const OpDefinition& definition) const
{
    const auto found = m_forms.find(&definition);
    return found == m_forms.end() ? nullptr : &found->second;
}

void Forms::add(Types types, const Form& form)
{
    for (const std::string_view type : types) {
        const OpDefinition& definition = definitionNamed(type);
        if (definition.shapeRule == nullptr || !m_forms.emplace(&definition, form).second) {
            throw std::logic_error(fmt::format("{} has no shape rule, or has two forms", type));
        }
    }
}

} // namespace shears::to_onnx
