#pragma once

#include "core/tables/knowledge.h"

namespace shears::backends {

/// An op as a rule sees it. A name is that of an attribute or a slot, or one that the op's definition gives.
class Use : public Subject {
public:
    Use(const Knowledge& knowledge, OpId op);

    Atoms answer(Question question, std::string_view name) const override;
    /// Lists the operands or results of that name, with a list's items in its place.
    std::vector<ValueId> valuesOf(std::string_view name) const;

private:
    const Port* portNamed(std::string_view name) const;
    const Attribute* attributeNamed(std::string_view name) const;
    std::vector<ValueId> listedValues(std::string_view name) const;
    Atoms valueOf(std::string_view name) const;
    Atoms answerFor(Question question, ValueId value) const;
    Atoms rootsOf(ValueId value) const;

    const Knowledge& m_knowledge;
    const Program& m_program;
    OpId m_id;
    const Op& m_op;
    std::vector<Attribute> m_attributes;
};

/// A weight as a rule sees it, under any name.
class WeightUse : public Subject {
public:
    explicit WeightUse(const Type& type) : m_type(type) {}

    Atoms answer(Question question, std::string_view name) const override;

private:
    const Type& m_type;
};

} // namespace shears::backends
