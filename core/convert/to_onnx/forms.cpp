#include "core/convert/to_onnx/forms.h"

namespace shears::to_onnx {

const Forms& Forms::all()
{
    static const Forms forms = [] {
        Forms made;
        for (const auto add : {addActivationForms, addArithmeticForms, addArrayForms, addBoxForms, addConvolutionForms,
                               addIndexingForms, addLayerForms, addMakingForms, addMovingForms, addQuantisationForms,
                               addReductionForms, addSamplingForms, addSequenceForms, addSuppressionForms}) {
            add(made);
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
