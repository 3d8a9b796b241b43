#include "core/engines/native/kernels.h"

#include <stdexcept>

namespace shears::engines {

const Kernels& Kernels::all()
{
    static const Kernels kernels = [] {
        Kernels made;
        for (const auto add : {addActivations, addArithmetic, addBoxes, addConvolutions, addIndexing, addMaking,
                               addMoving, addNormalisations, addProducts, addProposals, addQuantisation, addRecurrences,
                               addReductions, addSampling, addSequences, addSuppression}) {
            add(made);
        }
        return made;
    }();
    return kernels;
}

const Kernel* Kernels::find(const OpDefinition& definition) const
{
    const auto found = m_kernels.find(&definition);
    return found == m_kernels.end() ? nullptr : &found->second;
}

void Kernels::add(Types types, void (*compute)(Work&), Order order)
{
    for (const std::string_view type : types) {
        const OpDefinition& definition = definitionNamed(type);
        if (definition.shapeRule == nullptr || !m_kernels.emplace(&definition, Kernel{compute, order}).second) {
            throw std::logic_error(fmt::format("{} has no shape rule, or has two kernels", type));
        }
    }
}

} // namespace shears::engines
