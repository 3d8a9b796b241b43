#include "core/formats/legacy/fusions.h"
#include "core/formats/legacy/legacy_format.h"
#include "core/formats/legacy/loading_order.h"
#include "core/formats/rebuilder.h"
#include "core/prune/naming.h"

#include <map>
#include <set>

namespace shears::legacy {
namespace {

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

/// What a loader or the predictor does to the opened model too is that model's own.
std::vector<ValueId> newMistakenOutputs(const Program& made, const Program& opened)
{
    std::vector<ValueId> mistaken = findMistakenOutputs(made);
    if (!mistaken.empty()) {
        std::set<std::string_view> old;
        for (const ValueId value : findMistakenOutputs(opened)) {
            old.insert(opened.variableOf(value).name);
        }
        std::erase_if(mistaken, [&](ValueId value) { return old.contains(made.variableOf(value).name); });
    }
    return mistaken;
}

std::vector<FaultyFusion> newFaultyFusions(const Program& made, const Program& opened)
{
    std::vector<FaultyFusion> fusions = findFaultyFusions(made);
    if (!fusions.empty()) {
        std::set<std::pair<const char*, std::size_t>> old;
        for (const FaultyFusion& fusion : findFaultyFusions(opened)) {
            old.emplace(opened.ops[fusion.op].source.data(), fusion.input);
        }
        std::erase_if(fusions, [&](const FaultyFusion& fusion) {
            return old.contains({made.ops[fusion.op].source.data(), fusion.input});
        });
    }
    return fusions;
}

} // namespace

Result<Separated> separate(const Program& program, std::span<const FaultyFusion> fusions)
{
    Rebuilder rebuilder(program);
    Table<OpId, OpId> origins;
    NamePool names(&program.variablesByName);
    std::map<ValueId, VariableId> copies;
    for (const BlockId block : program.blocks.ids()) {
        for (const OpId id : program.blocks[block].ops) {
            Op op = rebuilder.copyOf(id);
            for (; !fusions.empty() && fusions.front().op == id; fusions = fusions.subspan(1)) {
                Input& input = op.inputs[fusions.front().input];
                if (fusions.front().staysInPlace) {
                    program.format->addCopy(rebuilder.program(), input.variable, input.variable);
                    origins.add(id);
                    continue;
                }
                VariableId own;
                VariableId& copy = fusions.front().needsOwnCopy ? own : copies[input.value];
                if (!copy) {
                    copy = addCopyOf(rebuilder.program(), input.variable, names);
                    origins.add(id);
                }
                input.variable = copy;
            }
            rebuilder.keep(id, std::move(op));
            origins.add(id);
        }
    }
    return rebuilder.finish().map([&](Program&& made) { return Separated{std::move(made), std::move(origins)}; });
}

Result<std::optional<Program>> LegacyFormat::guardAgainstPasses(const Program& made, const Program& opened) const
{
    std::optional<Program> guarded;
    // The names come first, because the passes may fuse a `scale` that mends one.
    if (const std::vector<ValueId> mistaken = newMistakenOutputs(made, opened); !mistaken.empty()) {
        auto mended = mendMistakenOutputs(made, mistaken);
        SHEARS_TRY(mended);
        guarded = std::move(*mended);
    }
    const Program& named = guarded ? *guarded : made;
    if (const std::vector<FaultyFusion> fusions = newFaultyFusions(named, opened); !fusions.empty()) {
        auto separated = separate(named, fusions);
        SHEARS_TRY(separated);
        guarded = std::move(separated->program);
    }
    return guarded;
}

} // namespace shears::legacy
