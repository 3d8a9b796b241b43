#pragma once

#include "core/convert/to_legacy/builder.h"
#include "core/ops/signature.h"

#include <list>

namespace shears::convert {

/// What the conversion of a program has come to so far.
struct Lowered {
    explicit Lowered(const Program& source);

    /// Refuses a value that nothing has written.
    const Held& of(ValueId value) const;
    /// A variable for a value of this type, which has the shape [1] if `widens` and the type is 0-d.
    Held declare(Type type, std::string name, bool widens);
    /// For the result of an op that was refused.
    Held standIn(ValueId value);

    const Program& program;
    Builder builder;
    Table<ValueId, Held> values;
    Table<ValueId, bool> isRead;
    std::vector<std::string> warnings;
};

/// Turns one op without blocks into legacy ops. Operands go by the names of the op's entry in the catalogue, and
/// attributes by PIR's. Throws a Refusal that says what has no legacy form.
class Rewrite {
public:
    Rewrite(Lowered& lowered, OpId op);

    Builder& builder() const { return m_lowered.builder; }
    const OpDefinition& definition() const { return m_entry; }
    void warn(std::string_view clause);

    /// Null if it is omitted, or was dropped.
    const Held* find(std::string_view operand) const;
    /// Refuses one that is omitted.
    const Held& operand(std::string_view name = "x") const;
    /// Whether the operand is a short constant, or omitted.
    bool isLiteral(std::string_view name) const { return find(name) == nullptr || operand(name).literal; }
    /// As the source declares it.
    const Type& typeOf(std::string_view operand = "x") const;
    /// All operands, in their order.
    std::vector<Held> operands() const;
    void replace(std::string_view operand, Held held);
    void drop(std::string_view operand);
    void dropOperandsFrom(std::size_t position) { m_operands.resize(std::min(position, m_operands.size())); }
    /// For what some versions of PIR hold as an operand and others as an attribute. Absent if it is computed.
    std::optional<Dims> takeIntegers(std::string_view name);

    /// Empty if the op lacks the attribute.
    std::vector<Scalar> items(std::string_view attribute) const;
    Dims integers(std::string_view attribute) const;
    double number(std::string_view attribute, double standard) const;
    /// Keeps it from the legacy op.
    void dropAttribute(std::string_view attribute);
    /// The same for one that legacy lacks, and that must have the value with which it changes nothing.
    void expect(std::string_view attribute, double value);
    /// Gives the legacy op an attribute, whatever the op itself says.
    void set(DraftAttribute attribute);
    void setInput(DraftSlot slot) { m_step.inputs.push_back(std::move(slot)); }

    std::size_t resultCount() const { return m_op.outputs.size(); }
    const Type& resultType(std::size_t result = 0) const;
    /// Only once it has been given or emitted.
    Held& result(std::size_t result = 0);
    /// New variables for a result, which no op writes yet.
    Held declareResult(std::size_t result);
    /// Makes a value that exists already, or that helper ops compute, the op's result.
    void give(Held held, std::size_t result = 0);
    void give(DraftId variable) { give(Held{variable}); }

    /// The legacy op takes and gives the shape [1] in place of 0-d, which changes no element.
    void widen() { m_widens = true; }
    /// The legacy slots of the results, where they are not in the entry's order.
    void orderResults(std::vector<std::string_view> slots) { m_resultSlots = std::move(slots); }
    /// Adds one legacy op with all operands and attributes that are left, by default of the entry's type.
    legacy::DraftOp& emit(std::string_view type = {});

private:
    std::size_t positionOf(std::string_view operand) const;
    const Port* portOfAttribute(std::string_view attribute) const;
    bool hasAttribute(const Port& port) const;
    void passOperand(const Port& port, const Held& held, const legacy::OpSchema& schema);
    bool fold(const Port& port, const Held& held, const legacy::AttributeSchema& attribute, bool hasSlot);
    void passAttribute(const Attribute& attribute, const legacy::OpSchema& schema);
    void passResults(const legacy::OpSchema& schema);
    void setUnlessSet(DraftAttribute attribute);

    Lowered& m_lowered;
    OpId m_id;
    const Op& m_op;
    const OpDefinition& m_entry;
    const Signature& m_signature;
    /// Null where one is omitted or dropped.
    std::vector<const Held*> m_operands;
    std::list<Held> m_replacements;
    std::vector<Attribute> m_attributes;
    std::vector<std::string_view> m_resultSlots;
    /// Variables from this one on were made for this op.
    DraftId m_firstOwn;
    Step m_step;
    bool m_widens = false;
};

} // namespace shears::convert
