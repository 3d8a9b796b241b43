#include "core/formats/pir/hazards.h"

#include "core/base/collect.h"
#include "core/formats/pir/pir_format.h"
#include "core/formats/rebuilder.h"
#include "core/program/names.h"

#include <algorithm>
#include <set>

namespace shears::pir {
namespace {

/// The op that writes an operand of `reader`, if it has this type.
OpId writerOfOperand(const Program& program, OpId reader, std::size_t operand, std::string_view type)
{
    if (!reader || operand >= program.ops[reader].inputs.size() || !program.ops[reader].inputs[operand].value) {
        return {};
    }
    const OpId writer = program.values[program.ops[reader].inputs[operand].value].writer;
    return writer && program.ops[writer].type == type ? writer : OpId();
}

bool liesInLoop(const Program& program, OpId op)
{
    do {
        op = program.blocks[program.ops[op].block].owner;
    } while (op && program.ops[op].control != Control::Loop);
    return static_cast<bool>(op);
}

/// What the predictor does to the opened model too is that model's own.
std::vector<Hazard> newHazards(std::vector<Hazard> (*find)(const Program&), const Program& made, const Program& opened)
{
    std::vector<Hazard> hazards = find(made);
    if (!hazards.empty()) {
        std::set<const char*> old;
        for (const Hazard& hazard : find(opened)) {
            old.insert(opened.ops[hazard.op].source.data());
        }
        std::erase_if(hazards, [&](const Hazard& hazard) { return old.contains(made.ops[hazard.op].source.data()); });
    }
    return hazards;
}

VariableId addVariableLike(Program& program, VariableId like, BlockId block, VariableId storage = {})
{
    const Variable old = program.variables[like];
    return program.addVariable(
        {.number = ++program.lastNumber, .type = old.type, .block = block, .storage = storage, .source = old.source});
}

/// Rebuilds a program with copies of some values, and with a reader for some loops and branches.
class Guard {
public:
    Guard(const Program& program, std::set<ValueId> copied, std::set<OpId> unread)
        : m_program(program), m_rebuilder(program), m_copied(std::move(copied)), m_unread(std::move(unread))
    {
    }

    Result<Program> rebuild()
    {
        for (const Block& block : m_program.blocks) {
            for (const OpId id : block.ops) {
                SHEARS_TRY(add(id));
            }
        }
        return m_rebuilder.finish();
    }

private:
    Program& made() { return m_rebuilder.program(); }

    /// A branch without results gets its condition as one, which each arm yields.
    bool needsResult(OpId owner) const
    {
        return m_unread.contains(owner) && std::ranges::all_of(m_program.ops[owner].outputs, &Output::isImplicit);
    }

    VariableId conditionOf(OpId owner) const { return m_program.ops[owner].inputs.front().variable; }

    Status add(OpId id)
    {
        Op op = m_rebuilder.copyOf(id);
        const BlockId block = op.block;
        if (needsResult(id)) {
            const auto yields = [this](BlockId arm) { return static_cast<bool>(m_program.yieldOf(arm)); };
            if (op.control != Control::Branch || op.blocks.size() != 2 || !std::ranges::all_of(op.blocks, yields)) {
                return fail("{} would only change tensors in place, and Paddle's predictor would then leave it out",
                            describe(m_program, id));
            }
            op.outputs.push_back({.variable = addVariableLike(made(), conditionOf(id), block)});
        }
        if (const OpId owner = m_program.blocks[block].owner; op.kind == OpKind::Yield && needsResult(owner)) {
            op.inputs.push_back({.variable = addCopyOf(conditionOf(owner), block), .isPassedOn = true});
        }
        // The writer gets a new result, and the copy its old one, so that no reader has to change.
        std::vector<std::pair<VariableId, VariableId>> copies;
        for (Output& output : op.outputs) {
            if (m_copied.contains(output.value)) {
                const VariableId own = addVariableLike(made(), output.variable, block);
                copies.emplace_back(own, std::exchange(output.variable, own));
            }
        }
        const VariableId unread = m_unread.contains(id) ? op.outputs.front().variable : VariableId();
        m_rebuilder.keep(id, std::move(op));
        for (const auto& [from, to] : copies) {
            m_program.format->addCopy(made(), from, to, block);
        }
        if (unread) {
            addLastingReader(unread, block);
        }
        return {};
    }

    VariableId addCopyOf(VariableId variable, BlockId block)
    {
        const VariableId copy = addVariableLike(made(), variable, block);
        m_program.format->addCopy(made(), variable, copy, block);
        return copy;
    }

    /// No pass removes an `assign_out_`, even one that nothing reads.
    void addLastingReader(VariableId variable, BlockId block)
    {
        const VariableId copy = addCopyOf(variable, block);
        Op reader{.type = "assign_out_",
                  .inputs = {{.variable = variable}, {.variable = copy}},
                  .outputs = {{.variable = addVariableLike(made(), copy, block, copy), .write = Write::InPlace}}};
        m_program.format->resolve(reader);
        made().addOp(block, std::move(reader));
    }

    const Program& m_program;
    Rebuilder m_rebuilder;
    std::set<ValueId> m_copied;
    std::set<OpId> m_unread;
};

} // namespace

std::vector<Hazard> findShufflesInLoops(const Program& program)
{
    std::vector<Hazard> found;
    for (const OpId last : program.ops.ids()) {
        const OpId transpose =
            program.ops[last].type == "reshape" ? writerOfOperand(program, last, 0, "transpose") : OpId();
        const OpId first = writerOfOperand(program, transpose, 0, "reshape");
        if (writerOfOperand(program, first, 1, "full_int_array") &&
            writerOfOperand(program, last, 1, "full_int_array") && liesInLoop(program, last)) {
            const ValueId transposed = program.ops[last].inputs.front().value;
            constexpr std::size_t groupedRank = 5;
            if (program.typeOf(transposed).shape.value_or(Shape()).size() == groupedRank) {
                found.push_back({last, transposed});
            }
        }
    }
    return found;
}

std::vector<Hazard> findUnreadOwners(const Program& program)
{
    std::vector<Hazard> found;
    if (program.blocks.size() == 1) {
        return found;
    }
    Table<VariableId, bool> isRead(program.variables.size(), false);
    for (const Op& op : program.ops) {
        for (const Input& input : op.inputs) {
            if (input.variable) {
                isRead[input.variable] = true;
            }
        }
    }
    const auto hasReader = [&](const Output& output) {
        return !output.isImplicit && output.variable && isRead[output.variable];
    };
    for (const OpId id : program.ops.ids()) {
        const Op& op = program.ops[id];
        if (!op.blocks.empty() && std::ranges::any_of(op.outputs, &Output::isImplicit) &&
            std::ranges::none_of(op.outputs, hasReader)) {
            found.push_back({id});
        }
    }
    return found;
}

Result<std::optional<Program>> PirFormat::guardAgainstPasses(const Program& made, const Program& opened) const
{
    std::set<ValueId> copied;
    for (const auto find : {findOverwrites, findReadersOfOneDnnBranches, findShufflesInLoops}) {
        for (const Hazard& hazard : newHazards(find, made, opened)) {
            copied.insert(hazard.value);
        }
    }
    std::set<OpId> unread;
    for (const Hazard& hazard : newHazards(findUnreadOwners, made, opened)) {
        unread.insert(hazard.op);
    }
    std::optional<Program> guarded;
    if (!copied.empty() || !unread.empty()) {
        auto rebuilt = Guard(made, std::move(copied), std::move(unread)).rebuild();
        SHEARS_TRY(rebuilt);
        guarded = std::move(*rebuilt);
    }
    // The copies of twins are twins again, so each round sets one more of them apart.
    for (std::size_t round = 1; round < made.outputs.size(); ++round) {
        const Program& latest = guarded ? *guarded : made;
        const std::vector<ValueId> twins = collect(newHazards(findTwinOutputs, latest, opened), &Hazard::value);
        if (twins.empty()) {
            break;
        }
        auto rebuilt = Guard(latest, {twins.begin(), twins.end()}, {}).rebuild();
        SHEARS_TRY(rebuilt);
        guarded = std::move(*rebuilt);
    }
    return guarded;
}

} // namespace shears::pir
