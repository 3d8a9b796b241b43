#include "core/backends/tellers.h"

#include "core/engines/native/kernels.h"

namespace shears::backends {

Teller plumbingTeller()
{
    return [](const Candidate& candidate) { return isPlumbing(candidate.program, candidate.id); };
}

Teller typeTeller(std::shared_ptr<const TypeSet> types)
{
    return [types = std::move(types)](const Candidate& candidate) {
        return candidate.op().blocks.empty() && types->contains(candidate.type);
    };
}

Teller ownerTeller(std::shared_ptr<const TypeSet> types)
{
    return [types = std::move(types)](const Candidate& candidate) {
        return !candidate.op().blocks.empty() && types->contains(candidate.type) && candidate.areBlocksAccepted;
    };
}

Teller executorTeller()
{
    return [](const Candidate& candidate) {
        const Op& op = candidate.op();
        if (op.blocks.empty()) {
            return engines::Kernels::all().find(candidate.definition()) != nullptr;
        }
        return op.control != Control::Whole && !candidate.definition().has(Trait::Unconditional) &&
               candidate.areBlocksAccepted;
    };
}

} // namespace shears::backends
