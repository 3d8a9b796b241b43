#include "core/base/text.h"
#include "core/formats/legacy/fusions.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/formats/legacy/loading_order.h"
#include "core/program/names.h"
#include "core/program/value_numbering.h"
#include "core/prune/naming.h"

#include <map>
#include <set>

namespace shears::legacy {
namespace {

/// Copies all of a program but its ops and what numberValues() works out.
Program withoutOps(const Program& program)
{
    Program bare{program.format, program.version, program.source, program.buffers};
    bare.variables = program.variables;
    bare.warnings = program.warnings;
    bare.isPruned = program.isPruned;
    for (const Block& block : program.blocks) {
        bare.blocks.add({.parent = block.parent,
                         .forward = block.forward,
                         .original = block.original,
                         .variables = block.variables,
                         .source = block.source});
    }
    return bare;
}

VariableId addCopyOf(Program& program, VariableId variable, NamePool& names)
{
    const Variable like = program.variables[variable];
    const VariableId copy = program.addVariable({.name = program.keep(names.claim(fmt::format("{}_copy", like.name))),
                                                 .type = like.type,
                                                 .block = topBlock,
                                                 .source = like.source});
    program.blocks[topBlock].variables.push_back(copy);
    program.format->addCopy(program, variable, copy);
    return copy;
}

} // namespace

Result<Separated> separate(const Program& program, std::span<const FaultyFusion> fusions)
{
    Separated made{withoutOps(program)};
    NamePool names(&program.variablesByName);
    std::map<ValueId, VariableId> copies;
    Table<OpId, OpId> moved(program.ops.size());
    for (const BlockId block : program.blocks.ids()) {
        for (const OpId id : program.blocks[block].ops) {
            Op op = program.ops[id];
            std::erase_if(op.outputs, [](const Output& output) { return output.isImplicit; });
            for (; !fusions.empty() && fusions.front().op == id; fusions = fusions.subspan(1)) {
                Input& input = op.inputs[fusions.front().input];
                if (fusions.front().staysInPlace) {
                    program.format->addCopy(made.program, input.variable, input.variable);
                    made.origins.add(id);
                    continue;
                }
                VariableId& copy = copies[input.value];
                if (!copy) {
                    copy = addCopyOf(made.program, input.variable, names);
                    made.origins.add(id);
                }
                input.variable = copy;
            }
            moved[id] = made.program.addOp(block, std::move(op));
            made.origins.add(id);
        }
    }
    for (const auto ends : {&Program::inputs, &Program::outputs}) {
        for (const Endpoint& end : program.*ends) {
            if (end.op) {
                (made.program.*ends).push_back({end.name, moved[end.op]});
            }
        }
    }
    SHEARS_TRY(numberValues(made.program));
    return made;
}

Result<std::optional<Program>> LegacyFormat::guardAgainstPasses(const Program& made, const Program& opened) const
{
    if (const ValueId value = findMistakenOutput(made); value && !findMistakenOutput(opened)) {
        return fail("paddle.jit.load would skip {} or lose its result, because of the name {}. Give that variable "
                    "another name.",
                    describe(made, made.values[value].writer), quote(made.variableOf(value).name));
    }
    std::vector<FaultyFusion> fusions = findFaultyFusions(made);
    if (!fusions.empty()) {
        // What the predictor does to the opened model too is that model's own.
        std::set<std::pair<const char*, std::size_t>> old;
        for (const FaultyFusion& fusion : findFaultyFusions(opened)) {
            old.emplace(opened.ops[fusion.op].source.data(), fusion.input);
        }
        std::erase_if(fusions, [&](const FaultyFusion& fusion) {
            return old.contains({made.ops[fusion.op].source.data(), fusion.input});
        });
    }
    if (fusions.empty()) {
        return std::nullopt;
    }
    return separate(made, fusions).map([](Separated&& separated) {
        return std::optional(std::move(separated.program));
    });
}

} // namespace shears::legacy
