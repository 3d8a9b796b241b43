#include "core/engines/native/kernels.h"

#include "core/ops/entries.h"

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

const Kernel* Kernels::find(const OpDefinition& entry) const
{
    const auto found = m_kernels.find(&entry);
    return found == m_kernels.end() ? nullptr : &found->second;
}

void Kernels::add(std::string_view types, void (*compute)(Work&), Order order)
{
    const std::vector<OpDefinition>& entries = allOpDefinitions();
    for (const std::string_view type : partsOf(types, ' ')) {
        auto entry = std::ranges::find(entries, type, &OpDefinition::legacy);
        entry = entry != entries.end() ? entry : std::ranges::find(entries, type, &OpDefinition::pir);
        if (entry == entries.end() || entry->shapeRule == nullptr) {
            throw std::logic_error(say("the catalogue has no shape rule for {}", type));
        }
        m_kernels[&*entry] = {compute, order};
    }
}

} // namespace shears::engines
