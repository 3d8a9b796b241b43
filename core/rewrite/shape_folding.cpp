#include "core/rewrite/shape_folding.h"

#include "core/ops/rules/rules.h"
#include "core/program/op_records.h"

#include <algorithm>

namespace shears {

void foldShapes(Program& program, const DataFlow& flow, const Shapes& shapes, ShapeReport& report)
{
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
        const auto elements = shapes.elements.find(result);
        if (elements != shapes.elements.end() && !flow.isConstant(result) && output.write == Write::Whole &&
            std::all_of(results.begin() + 1, results.end(), isUnread)) {
            const Type type{.dtype = program.typeOf(result).dtype, .shape = shapeOf(*shapes.dims[result])};
            isFolded[id] = makeConstant(program, id, output, type, elements->second);
        }
        const ShapeRule rule = flow.definition(id).shapeRule;
        if (isFolded[id]) {
            ++report.foldedCount;
        } else if (rule == rule::shape || rule == rule::shape64 || op.type == "Shape") {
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
