#include "core/rewrite/shape_folding.h"

#include "core/program/format.h"

#include <algorithm>

namespace shears {

void foldShapes(Program& program, const DataFlow& flow, ShapeQuery query, ShapeReport& report)
{
    query.derivedOnly = true;
    const Shapes shapes = inferShapes(program, query);
    Table<OpId, bool> isFolded(program.ops.size(), false);
    for (const OpId id : program.ops.ids()) {
        Op& op = program.ops[id];
        std::vector<ValueId> results = resultsOf(program, id);
        if (op.kind != OpKind::Compute || !op.blocks.empty() || results.empty()) {
            continue;
        }
        const ValueId result = results.front();
        const Output output = *std::ranges::find(op.outputs, result, &Output::value);
        const auto isUnread = [&flow](ValueId value) { return flow.readers(value).empty(); };
        const auto elements = shapes.facts[result].numbers();
        if (elements && !flow.isConstant(result) && output.write == Write::Whole &&
            std::all_of(results.begin() + 1, results.end(), isUnread)) {
            const Type type{.dtype = program.typeOf(result).dtype, .shape = shapes.facts[result].type.shape};
            isFolded[id] = program.format->makeConstant(program, id, output, type, *elements);
        }
        if (isFolded[id]) {
            ++report.foldedCount;
        } else if (op.type == "shape" || op.type == "shape64" || op.type == "Shape") {
            report.unfolded.push_back(id);
        }
    }
    program.operands = Grouped<OpId, ValueId>::inOrder(program.ops.size(), [&](OpId op, std::vector<ValueId>& values) {
        if (!isFolded[op]) {
            values.insert(values.end(), program.operands[op].begin(), program.operands[op].end());
        }
    });
}

} // namespace shears
