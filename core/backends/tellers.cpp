#include "core/backends/tellers.h"

#include "core/engines/native/kernels.h"

namespace shears::backends {

Teller plumbingTeller()
{
    return [](const Hearing& hearing) {
        const Op& op = hearing.op();
        const bool handlesList =
            op.domain == "builtin" && hearing.flow.definition(hearing.id).category == Category::Tensor;
        return op.kind != OpKind::Compute || handlesList || op.type == "parameter";
    };
}

Teller typeTeller(std::shared_ptr<const TypeSet> types)
{
    return [types = std::move(types)](const Hearing& hearing) {
        return hearing.op().blocks.empty() && types->contains(hearing.type);
    };
}

Teller ownerTeller(std::shared_ptr<const TypeSet> types)
{
    return [types = std::move(types)](const Hearing& hearing) {
        return !hearing.op().blocks.empty() && types->contains(hearing.type) && hearing.areBlocksAccepted;
    };
}

Teller executorTeller()
{
    return [](const Hearing& hearing) {
        const Op& op = hearing.op();
        if (op.blocks.empty()) {
            return engines::Kernels::all().find(hearing.flow.definition(hearing.id)) != nullptr;
        }
        return op.control != Control::Whole && op.type != "pylayer" && hearing.areBlocksAccepted;
    };
}

} // namespace shears::backends
