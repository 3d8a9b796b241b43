#include "core/jobs/check/rounding.h"

#include "core/jobs/compare/by_values.h"
#include "core/jobs/compare/pairing.h"

namespace shears::engines {
namespace {

compare::Inputs inputsByValue(const ModelRun& run)
{
    compare::Inputs inputs;
    for (const CutEnd& input : run.plan.inputs) {
        inputs.emplace(input.value, run.inputs[inputs.size()]);
    }
    return inputs;
}

} // namespace

bool mayBeRounding(const Program& program, const Plan& plan, const Datum& expected, const Datum& actual)
{
    const auto keeps = [&](Category category) {
        for (const OpId op : program.ops.ids()) {
            if (plan.keeps(op) && program.ops[op].definition->category == category) {
                return true;
            }
        }
        return false;
    };
    const Tensor& a = expected.tensor;
    const Tensor& b = actual.tensor;
    if (!a.hasData() || !b.hasData() || a.dtype != b.dtype || a.rank() != b.rank()) {
        return false;
    }
    // Boxes with nearly equal scores change places, and one at a threshold comes or goes.
    if (keeps(Category::Detection) && a.rank() <= 2) {
        return std::abs(a.count() - b.count()) * 10 <= a.count();
    }
    const Difference gap = differenceOf(a, b, Strictness::Numbers);
    const double most = keeps(Category::Quantisation) ? 0.2 : 0.01;
    if (!isFloating(a.dtype)) {
        return gap.mismatch.empty() && static_cast<double>(gap.count) <= most * static_cast<double>(a.count());
    }
    return gap.mismatch.empty() && (!compare::exceeds(gap, usualTolerance) || likenessOf(a, b).relativeError <= most);
}

Result<std::string> findOpAtFault(const ModelRun& original, const ModelRun& saved, std::span<const ValueId> targets,
                                  const Progress& progress)
{
    const auto dump = compare::dumpOf(saved.document, inputsByValue(saved), targets, progress);
    SHEARS_TRY(dump);
    const auto comparison = compare::compareWithDump(original.document, inputsByValue(original), *dump,
                                                     {.plan = &original.plan, .progress = progress});
    SHEARS_TRY(comparison);
    const Program& program = original.document.program();
    const ValueId fault = comparison->fault;
    if (!fault) {
        return std::string();
    }
    return program.values[fault].writer ? describe(program, program.values[fault].writer) : labelOf(program, fault);
}

} // namespace shears::engines
