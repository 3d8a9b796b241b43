#include "core/prune/inlining.h"

#include "core/base/text.h"
#include "core/program/format.h"
#include "core/program/step_block.h"
#include "core/prune/naming.h"

#include <algorithm>
#include <ranges>

// An arm that hands on its results makes them under the branch's names instead. What it only passes on is copied:
//
//     y, z = if (true) { a = relu(x); b = exp(a); yield b, x }     becomes     a = relu(x); y = exp(a); z = copy(x)
//
// An arm without a yield writes outer variables already, so its ops just move out.

namespace shears {
namespace {

class Inliner {
public:
    explicit Inliner(Program& program)
        : m_program(program),
          m_ops(std::exchange(program.ops, {})),
          m_blocks(std::exchange(program.blocks, {})),
          m_homes(m_blocks.size()),
          m_isInlined(m_blocks.size(), false),
          m_newOps(m_ops.size())
    {
        for (const VariableId id : program.variables.ids()) {
            m_standIns.add(id);
        }
    }

    Status run()
    {
        addBlocks();
        findStandIns();
        for (const BlockId block : m_blocks.ids()) {
            if (!m_isInlined[block]) {
                addOps(block);
            }
        }
        for (Block& block : m_program.blocks) {
            block.owner = block.owner ? m_newOps[block.owner] : OpId();
        }
        for (std::vector<Endpoint>* ends : {&m_program.inputs, &m_program.outputs}) {
            for (Endpoint& end : *ends) {
                end.op = end.op ? m_newOps[end.op] : OpId();
            }
        }
        renameOps();
        return moveVariables();
    }

private:
    void addBlocks()
    {
        for (const Op& op : m_ops) {
            if (op.takenArm.value_or(BlockId())) {
                m_isInlined[*op.takenArm] = true;
            }
        }
        for (const BlockId block : m_blocks.ids()) {
            m_homes[block] = m_isInlined[block] ? BlockId() : m_program.blocks.add(m_blocks[block]);
        }
        for (const BlockId block : m_blocks.ids()) {
            BlockId outer = block;
            while (m_isInlined[outer]) {
                outer = m_ops[m_blocks[outer].owner].block;
            }
            m_homes[block] = m_homes[outer];
        }
        for (Block& block : m_program.blocks) {
            block.parent = block.parent ? m_homes[block.parent] : BlockId();
            block.forward = block.forward ? m_homes[block.forward] : BlockId();
            block.ops.clear();
        }
    }

    std::span<const Input> yielded(const Op& branch) const
    {
        const std::span<const OpId> ops = *branch.takenArm ? m_blocks[*branch.takenArm].ops : std::span<const OpId>();
        const bool yields = !ops.empty() && m_ops[ops.back()].kind == OpKind::Yield;
        return yields ? m_ops[ops.back()].inputs : std::span<const Input>();
    }

    void findStandIns()
    {
        for (const Op& op : m_ops) {
            for (std::size_t i = 0; op.takenArm && i < yielded(op).size(); ++i) {
                const VariableId inner = yielded(op)[i].variable;
                const Variable* made = inner && op.outputs[i].variable ? &m_program.variables[inner] : nullptr;
                if (made != nullptr && made->block == *op.takenArm && !made->isWeight && m_standIns[inner] == inner) {
                    m_standIns[inner] = op.outputs[i].variable;
                }
            }
        }
    }

    /// The result of a branch may in turn be what an outer arm hands on.
    VariableId standIn(VariableId variable) const
    {
        while (variable && m_standIns[variable] != variable) {
            variable = m_standIns[variable];
        }
        return variable;
    }

    void addOps(BlockId block)
    {
        struct Pending {
            OpId op;
            bool hasRun = false;
        };
        std::vector<Pending> stack;
        const auto push = [&](BlockId from) {
            for (const OpId op : m_blocks[from].ops | std::views::reverse) {
                stack.push_back({op});
            }
        };
        for (push(block); !stack.empty();) {
            const auto [id, hasRun] = stack.back();
            const Op& op = m_ops[id];
            stack.pop_back();
            if (hasRun) {
                addCopies(op);
            } else if (op.takenArm.value_or(BlockId())) {
                stack.push_back({id, true});
                push(*op.takenArm);
            } else if (!op.takenArm && (op.kind != OpKind::Yield || !m_isInlined[op.block])) {
                addOp(id);
            }
        }
    }

    void addOp(OpId id)
    {
        Op op = m_ops[id];
        for (Input& input : op.inputs) {
            input.variable = standIn(input.variable);
        }
        for (Output& output : op.outputs) {
            output.variable = standIn(output.variable);
        }
        for (BlockId& block : op.blocks) {
            block = m_homes[block];
        }
        m_newOps[id] = m_program.addOp(m_homes[m_ops[id].block], std::move(op));
    }

    void addCopies(const Op& branch)
    {
        for (std::size_t i = 0; i < yielded(branch).size(); ++i) {
            const VariableId from = standIn(yielded(branch)[i].variable);
            const VariableId to = standIn(branch.outputs[i].variable);
            if (from && to && from != to) {
                m_program.format->addCopy(m_program, from, to, m_homes[branch.block]);
            }
        }
    }

    /// The ops of one block must have different names, if they have any.
    void renameOps()
    {
        NamePool pool;
        for (const bool hasMoved : {false, true}) {
            for (const OpId id : m_ops.ids()) {
                const std::string_view name = m_ops[id].name;
                if (!m_newOps[id] || name.empty() || m_isInlined[m_ops[id].block] != hasMoved) {
                    continue;
                }
                if (!hasMoved) {
                    pool.reserve(name);
                } else if (std::string free = pool.claim(std::string(name)); free != name) {
                    m_program.ops[m_newOps[id]].name = m_program.keep(std::move(free));
                }
            }
        }
    }

    /// Declares what the arms did in the blocks that now hold their ops, under names that nothing else has.
    Status moveVariables()
    {
        Table<VariableId, bool> isUsed(m_program.variables.size(), false);
        Table<VariableId, bool> isFoundByName(m_program.variables.size(), false);
        for (const Op& op : m_program.ops) {
            const auto use = [&](VariableId variable) {
                if (variable) {
                    isUsed[variable] = true;
                    isFoundByName[variable] = isFoundByName[variable] || op.control == Control::Whole || runsSteps(op);
                }
            };
            std::ranges::for_each(op.inputs, use, &Input::variable);
            std::ranges::for_each(op.outputs, use, &Output::variable);
        }
        NamePool pool;
        for (const Variable& variable : m_program.variables) {
            if (!m_isInlined[variable.block]) {
                pool.reserve(variable.name);
            }
        }
        for (const VariableId id : m_program.variables.ids()) {
            Variable& variable = m_program.variables[id];
            const bool moves = m_isInlined[variable.block] && isUsed[id];
            variable.block = m_homes[variable.block];
            if (moves) {
                m_program.blocks[variable.block].variables.push_back(id);
            }
            std::string free = moves && !variable.name.empty() ? pool.claim(std::string(variable.name)) : "";
            if (!free.empty() && free != variable.name) {
                if (isFoundByName[id]) {
                    return fail("{} would have to be renamed to leave its branch, but a block may depend on the name",
                                quote(variable.name));
                }
                variable.name = m_program.keep(std::move(free));
            }
        }
        dropScopes(isUsed);
        return {};
    }

    /// A branch may have had a variable for the scope of its arm.
    void dropScopes(const Table<VariableId, bool>& isUsed)
    {
        std::unordered_set<VariableId> idle;
        for (const Op& op : m_ops) {
            for (const Output& output : op.takenArm ? op.outputs : std::span<const Output>()) {
                if (output.variable && !isUsed[output.variable]) {
                    idle.insert(output.variable);
                }
            }
        }
        for (Block& block : m_program.blocks) {
            std::erase_if(block.variables, [&](VariableId variable) { return idle.contains(variable); });
        }
    }

    Program& m_program;
    Table<OpId, Op> m_ops;
    Table<BlockId, Block> m_blocks;
    /// For each old block, the new one that holds its ops.
    Table<BlockId, BlockId> m_homes;
    Table<BlockId, bool> m_isInlined;
    Table<OpId, OpId> m_newOps;
    Table<VariableId, VariableId> m_standIns;
};

} // namespace

Status inlineTakenArms(Program& program)
{
    const bool hasAny = std::ranges::any_of(program.ops, [](const Op& op) { return op.takenArm.has_value(); });
    return hasAny ? Inliner(program).run() : Status();
}

} // namespace shears
