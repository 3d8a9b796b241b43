#pragma once

#include "core/convert/to_legacy/builder.h"
#include "core/ops/binding.h"

#include <list>

namespace shears::convert {

/// What the conversion of a program has come to so far.
struct Lowered {
    explicit Lowered(const Program& source);

    /// Refuses a value that nothing has written.
    const DraftValue& of(ValueId value) const;
    /// Declares a variable for a value of this type, which has the shape [1] if `widens` and the type is 0-d.
    DraftValue declare(Type type, std::string name, bool widens);
    /// Declares a variable for the result of an op that was refused, so that its readers can still be judged.
    DraftValue standIn(ValueId value);

    const Program& program;
    Builder builder;
    Table<ValueId, DraftValue> values;
    Table<ValueId, bool> isRead;
};

/// Turns one op without blocks into legacy ops. Operands go by the names of the op's definition, and attributes
/// by PIR's. Throws a Refusal that says what has no legacy form.
class Rewrite {
public:
    Rewrite(Lowered& lowered, OpId op);

    Builder& builder() const { return m_lowered.builder; }
    const OpDefinition& definition() const { return m_definition; }

    /// Returns null for an operand that is omitted or was dropped.
    const DraftValue* find(std::string_view operand) const;
    /// Refuses an operand that is omitted.
    const DraftValue& operand(std::string_view name = "x") const;
    /// Tells whether the operand is a short constant, or omitted.
    bool isLiteral(std::string_view name) const { return find(name) == nullptr || operand(name).literal; }
    /// Returns the type that the source declares, even if the operand has been replaced.
    const Type& typeOf(std::string_view operand = "x") const;
    std::vector<DraftValue> operands() const;
    void replace(std::string_view operand, DraftValue drafted);
    void drop(std::string_view operand);
    void dropOperandsFrom(std::size_t position) { m_operands.resize(std::min(position, m_operands.size())); }
    /// Removes and returns what some versions of PIR hold as an operand and others as an attribute. If it is computed,
    /// it stays and nothing is returned.
    std::optional<Dims> takeIntegers(std::string_view name);

    /// Returns no items if the op lacks the attribute.
    std::vector<Scalar> items(std::string_view attribute) const;
    Dims integers(std::string_view attribute) const;
    /// Falls back on the default of the definition, and then on 0.
    double number(std::string_view attribute) const;
    /// Keeps an attribute from the legacy op.
    void dropAttribute(std::string_view attribute);
    /// Drops an attribute that legacy lacks, and refuses it unless it has the value that legacy computes with.
    void expect(std::string_view attribute, double value);
    /// Gives the legacy op an attribute, whatever the op itself says.
    void set(DraftAttribute attribute);
    void setInput(DraftSlot slot) { m_spec.inputs.push_back(std::move(slot)); }

    /// Binds the op as the source has it, whatever has been dropped or replaced since.
    Binding binding() const { return {m_lowered.program, m_id, m_definition, false}; }
    const DraftValue& valueOf(const Binding::Source& source) const { return m_lowered.of(source.value); }

    std::size_t resultCount() const { return m_op.outputs.size(); }
    const Type& resultType(std::size_t result = 0) const;
    /// A result is there only once it has been given, or the op has been added.
    DraftValue& result(std::size_t result = 0);
    /// Declares new variables for a result, which no op writes yet.
    DraftValue declareResult(std::size_t result);
    /// Makes a value that exists already, or that helper ops compute, the op's result.
    void give(DraftValue drafted, std::size_t result = 0);
    void give(DraftId variable) { give(DraftValue{variable}); }

    /// The legacy op takes and gives the shape [1] in place of 0-d, which changes no element.
    void widen() { m_widens = true; }
    /// Names the legacy slots of the results, where they are not in the definition's order.
    void orderResults(std::vector<std::string_view> names) { m_resultSlots = std::move(names); }
    /// Adds one legacy op with all operands and attributes that are left, by default of the definition's type.
    void addLegacyOp(std::string_view type = {});

private:
    std::size_t positionOf(std::string_view operand) const;
    const Port* portOfAttribute(std::string_view attribute) const;
    bool hasAttribute(const Port& port) const;
    void passOperand(const Port& port, const DraftValue& drafted, const legacy::OpSchema& schema);
    bool fold(const Port& port, const DraftValue& drafted, const legacy::AttributeSchema& attribute, bool hasSlot);
    void passAttribute(const Attribute& attribute, const legacy::OpSchema& schema);
    void passResults(const legacy::OpSchema& schema);
    void setUnlessSet(DraftAttribute attribute);

    Lowered& m_lowered;
    OpId m_id;
    const Op& m_op;
    const OpDefinition& m_definition;
    /// An operand that is omitted or dropped is null here.
    std::vector<const DraftValue*> m_operands;
    std::list<DraftValue> m_replacements;
    std::vector<Attribute> m_attributes;
    std::vector<std::string_view> m_resultSlots;
    /// Variables from this one on were made for this op.
    DraftId m_firstOwn;
    DraftOp m_spec;
    bool m_widens = false;
};

} // namespace shears::convert
