#include "core/engines/native/kernels.h"

#include "core/ops/composition.h"

#include <stdexcept>

namespace shears::engines {

void Kernel::run(Work& work) const
{
    if (work.composition) {
        runComposition(work);
        return;
    }
    if (!takesHalves) {
        work.widenHalves();
    }
    compute(work);
}

void runComposition(Work& work)
{
    using Caches = std::vector<std::any>;
    const std::vector<Composition::Step>& steps = work.composition->steps();
    auto* caches = std::any_cast<Caches>(&work.cache());
    if (caches == nullptr || caches->size() != steps.size()) {
        caches = &work.cache().emplace<Caches>(steps.size());
    }
    const auto take = [&work](const Composition::Step& step) { return Datum(work.list(step.operand)[step.item]); };
    const auto perform = [&](const Composition::Step& step, std::vector<Datum> arguments) {
        const Kernel& kernel = *Kernels::all().find(*step.definition);
        Work part(step.binding, std::move(arguments), *work.pool(),
                  (*caches)[static_cast<std::size_t>(&step - steps.data())]);
        part.reorderOperands(kernel.order == Order::Any);
        step.definition->shapeRule(part);
        kernel.run(part);
        part.finish(true);
        return std::array{part.takeResult(0), part.takeResult(1)};
    };
    for (std::size_t result = 0; Datum & datum : follow<Datum>(*work.composition, take, perform)) {
        work.give(std::move(datum), result++);
    }
}

const Kernels& Kernels::all()
{
    static const Kernels kernels = [] {
        Kernels made;
        for (const auto add : {addActivations, addAlgebra, addArithmetic, addBoxes, addConvolutions, addIndexing,
                               addMaking, addMoving, addNormalisations, addProducts, addProposals, addQuantisation,
                               addRecurrences, addReductions, addSampling, addSequences, addSuppression, addVolumes}) {
            add(made);
        }
        for (const std::string_view type : composedTypes()) {
            made.addInAnyOrder({type}, runComposition);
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
        const Kernel kernel{compute, order, definition.category == Category::Shape};
        if (definition.shapeRule == nullptr || !m_kernels.emplace(&definition, kernel).second) {
            throw std::logic_error(fmt::format("{} has no shape rule, or has two kernels", type));
        }
    }
}

} // namespace shears::engines
