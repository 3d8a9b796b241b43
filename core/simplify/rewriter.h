#pragma once

#include "core/analysis/shapes/shapes.h"
#include "core/formats/weight_loader.h"
#include "core/prune/naming.h"

namespace shears::simplify {

/// Changes a program op by op, and keeps track of who reads and writes each variable. An op or a weight goes by itself
/// once its last reader has gone. Passes deal in variables, and touch only those that are plain. Whatever cannot be
/// done throws a Refusal.
class Rewriter {
public:
    explicit Rewriter(Model model);
    Rewriter(const Rewriter&) = delete;
    Rewriter& operator=(const Rewriter&) = delete;

    const Model& model() const { return m_model; }
    const Program& program() const { return m_model.program; }
    /// Lists the ops that compute, block by block and in their order.
    std::vector<OpId> ops() const;
    bool isThere(OpId op) const { return !m_isRemoved[op]; }

    bool isWrittenOnce(VariableId variable) const { return m_uses[program().variables[variable].storage].writes <= 1; }
    /// Whether it is written once, and no loop or branch of Paddle may share its memory.
    bool isPlain(VariableId variable) const
    {
        return variable && isWrittenOnce(variable) && !m_uses[variable].isShared;
    }
    /// Whether the model or a block hands it out, so that it has to stay, under its name.
    bool isEnd(VariableId variable) const { return m_uses[variable].isEnd; }
    /// Gives none for an input and for a weight.
    OpId writerOf(VariableId variable) const;
    /// An op is listed once for each of its operands that this is.
    const std::vector<OpId>& readersOf(VariableId variable) const { return m_uses[variable].readers; }
    /// Gives the op that alone reads a plain variable, in the block that it is written in.
    OpId soleReaderOf(VariableId variable) const;
    /// Gives an op's main result, if that is plain and nothing reads any other.
    VariableId soleResultOf(OpId op) const;

    /// Finds what follows from the inputs' shapes, for factOf().
    void infer();
    /// Nothing in it rests on a shape that the file merely records.
    const Fact& factOf(VariableId variable) const { return m_facts[variable]; }
    bool isWeight(VariableId variable) const { return isPlain(variable) && program().variables[variable].isWeight; }
    /// Gives the contents of a plain weight, or of a small result whose elements are known.
    std::optional<Tensor> constantOf(VariableId variable);
    /// Whether the weights that the program declares are there, so that others can join them.
    bool hasWeights() const { return m_hasWeights; }

    VariableId addWeight(const std::string& stem, const Tensor& contents);
    /// Makes a result a weight. Its op goes once no other result of it is read.
    void makeWeight(VariableId variable, const Tensor& contents);
    /// Makes an op with one result a literal, and tells whether the format has one for these contents.
    bool makeLiteral(OpId op, const Tensor& contents);
    /// Puts a new op in the place of another, with that one's scope and opset.
    void replace(OpId id, Op op);
    void setOperand(OpId op, std::size_t position, VariableId variable);
    void setAttribute(OpId op, const Attribute& attribute);
    /// The readers of `from` get `to` instead.
    void redirect(VariableId from, VariableId to);
    /// Whether the op can write the result of a later op of its block instead of its own.
    bool canTakeOver(OpId op, VariableId result) const;
    /// Does so with its result `own`, whose other readers follow. The ops in between go.
    void takeOver(OpId op, VariableId own, VariableId result);
    /// Takes an input off the model's list. Its feed op must then be replaced.
    void dropInput(OpId feed);

    /// Gives the model as it is now.
    Model finish();

private:
    struct Uses {
        std::vector<OpId> readers;
        OpId writer;
        int writes = 0;
        bool isShared = false;
        bool isEnd = false;
        /// Another block has a variable of this name.
        bool hasNamesake = false;
        bool wasUsed = false;
    };

    void noteUses(OpId id);
    VariableId declare(const std::string& name);
    void store(VariableId variable, const Tensor& contents);
    void addReads(OpId op);
    /// These three leave the variables that have lost a reader to removeUnread().
    void dropRead(OpId op, VariableId variable);
    void dropReads(OpId op);
    void remove(OpId op);
    void removeUnread();
    bool isUnread(OpId op) const;
    void undeclareUnused();

    Model m_model;
    WeightLoader m_loader{m_model};
    NamePool m_names{&m_model.program.variablesByName};
    Table<VariableId, Uses> m_uses;
    Table<VariableId, Fact> m_facts;
    Table<OpId, bool> m_isRemoved;
    Table<BlockId, bool> m_hasOwners;
    std::vector<VariableId> m_newWeights;
    std::vector<VariableId> m_released;
    bool m_hasWeights = false;
};

} // namespace shears::simplify
