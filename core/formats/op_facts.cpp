#include "core/formats/op_facts.h"

namespace shears {

bool isTrainingOp(const Op& op, const OpDefinition& entry)
{
    if (op.role) {
        return (*op.role & role::training) != 0;
    }
    return entry.category == Category::Gradient || entry.category == Category::Optimizer;
}

bool isInTestMode(std::span<const Attribute> attributes)
{
    return isSet(attributes, "use_global_stats") ||
           (isSet(attributes, "is_test") && !isSet(attributes, "trainable_statistics"));
}

} // namespace shears
