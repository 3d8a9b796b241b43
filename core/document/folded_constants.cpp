#include "core/document/folded_constants.h"

#include "core/formats/file_format.h"
#include "core/ops/definition.h"

namespace shears {
namespace {

bool isFoldedScalar(const Document& document, OpId id)
{
    const Op& op = document.program().ops[id];
    return op.semantics == Semantics::Paddle2 && op.definition->behaviour == Behaviour::Constant &&
           op.source.data() != document.unfolded().program().ops[id].source.data() && !op.outputs.empty() &&
           op.outputs.front().value && document.program().typeOf(op.outputs.front().value).shape == Shape();
}

} // namespace

bool hasFoldedScalars(const Document& document)
{
    for (const OpId op : document.program().ops.ids()) {
        if (isFoldedScalar(document, op)) {
            return true;
        }
    }
    return false;
}

Result<std::optional<MendedModel>> widenFoldedScalars(const Document& document, const Model& model,
                                                      const Program& program, const Table<OpId, OpId>& origins)
{
    Mends mends;
    for (const OpId op : program.ops.ids()) {
        if (origins[op] && isFoldedScalar(document, origins[op])) {
            mends.widened.insert(program.ops[op].outputs.front().variable);
        }
    }
    if (mends.widened.empty()) {
        return std::nullopt;
    }
    auto mended = formatOf(program).mend(model, program, mends);
    SHEARS_TRY(mended);
    mended->traceThrough(origins);
    return std::move(*mended);
}

} // namespace shears
