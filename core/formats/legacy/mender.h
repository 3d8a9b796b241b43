#pragma once

#include "core/formats/legacy/registry.h"
#include "core/formats/mends.h"

#include <unordered_map>
#include <unordered_set>

namespace shears::legacy {

/// A copy of a program that ops and variables can be added to. Its values are those of the program that it was made
/// from, and are not kept up to date.
class Mender {
public:
    struct NewAttribute {
        std::string_view name;
        AttributeType type = AttributeType::Int;
        std::vector<Scalar> items;
    };

    explicit Mender(const Program& original);

    Program& program() { return m_program; }

    /// Declares a variable whose name is `stem`, or begins with it if that is taken.
    VariableId declare(const std::string& stem, const Type& type, BlockId block);
    void undeclare(VariableId variable);

    void setAttribute(OpId op, const NewAttribute& attribute);

    /// Makes an op from `X`, if there is an operand, to `Out`. It is in no block until it is put into one.
    OpId makeOp(std::string_view type, VariableId operand, VariableId result,
                const std::vector<NewAttribute>& attributes);
    /// A new op goes nowhere among the feeds or among the fetches, which loaders expect in one piece.
    void putBefore(OpId place, OpId op);
    void putAfter(OpId place, OpId op);
    void replace(OpId old, OpId op);
    void putFirst(OpId op) { m_first.push_back(op); }
    void putLast(OpId op) { m_last.push_back(op); }

    /// Writes the program and reads it again, so that all that follows from its ops is worked out anew.
    Result<MendedModel> finish(Model model);

private:
    void placeOps(BlockId block);

    Program m_program;
    Table<OpId, OpId> m_origins;
    std::unordered_set<std::string_view> m_names;
    std::unordered_map<std::string, std::size_t> m_suffixes;
    std::unordered_set<VariableId> m_undeclared;
    Table<OpId, std::vector<OpId>> m_before;
    Table<OpId, std::vector<OpId>> m_after;
    std::unordered_set<OpId> m_replaced;
    std::vector<OpId> m_first;
    std::vector<OpId> m_last;
};

/// See `Mends::widened`. It leaves alone what it cannot prove to be 0-d.
void widen(const Program& original, const std::set<VariableId>& wanted, Mender& mender);

} // namespace shears::legacy
