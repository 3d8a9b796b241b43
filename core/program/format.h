#pragma once

#include "core/program/program.h"

namespace shears {

class CutRules;
class ShapeRules;

/// All that differs between formats. Code outside core/formats and core/convert calls this, and never asks which format
/// it holds. A format's rules for cutting and its files are behind `CutRules` and `FileFormat`, in those layers.
class Format {
public:
    virtual ~Format() = default;

    /// As the command line, JSON and op tables spell it.
    virtual std::string_view name() const = 0;
    virtual const CutRules& cutRules() const = 0;
    /// Makes the rules with which types are inferred in one of its programs.
    virtual std::unique_ptr<ShapeRules> shapeRules(const Program& program) const = 0;

    /// Gives an op the definition that its type names, and the meaning that it has in this format.
    virtual void resolve(Op& op) const = 0;
    /// Gives the type that an op of this definition has here. It is empty if the format has no such op.
    virtual std::string_view spell(const OpDefinition& /*definition*/) const { return {}; }
    virtual std::vector<Attribute> decodeAttributes(const Op& op) const = 0;
    /// How the file stores an attribute's items, if it says so and Shears knows the type. By default that is the type
    /// that they are decoded as.
    virtual std::optional<ItemType> itemTypeOf(const Op& op, std::string_view attribute) const;
    /// Gives the type of an attribute that an op of this type can have, and whether it is a list.
    virtual std::optional<std::pair<ItemType, bool>> possibleAttribute(const Op& op, std::string_view name) const = 0;
    /// Whether the op's result is a tensor stored in its record, which can be loaded like a weight.
    virtual bool storesResult(const Op& /*op*/) const { return false; }

    /// Gives the body of the function of `model` that an op calls, if it calls one. The op may be in such a body too.
    virtual std::optional<Program> functionCalledBy(const Program& /*model*/, const Op& /*op*/) const { return {}; }
    /// Whether a model's input or output can have this type.
    virtual bool canBeEnd(const Type& type) const { return type.kind == TypeKind::Tensor; }

    /// Whether its runtimes refuse to load a model if the shapes do not fit in an arm that never runs.
    virtual bool checksUntakenArms() const { return false; }

    /// Changes the attributes that put an op in training mode.
    virtual void enterTestMode(Op& op) const;
    /// Brings the attributes up to date that repeat the element type of an operand.
    virtual void followOperandTypes(Program& /*program*/, OpId /*op*/) const {}

    // These append an op, by default to the top block. It has no record, so the writer makes one.

    OpId addInput(Program& program, VariableId variable) const;
    virtual OpId addOutput(Program& program, VariableId variable) const;
    void addCopy(Program& program, VariableId from, VariableId to, BlockId block = topBlock) const;

    /// Makes `op` a constant with the one result `output`, and tells whether the format has one for these elements.
    bool makeConstant(Program& program, OpId op, const Output& output, const Type& type,
                      std::span<const double> elements) const;
    /// Makes `op` a copy of one of its operands.
    void makeCopy(Program& program, OpId op, ValueId operand, const Output& output) const;

protected:
    OpId addResolved(Program& program, Op op, BlockId block = topBlock) const;
    /// Gives `constant`, which takes the place of `old` and has its one output already, a type and a record.
    virtual bool encodeConstant(Program& program, const Op& old, Op& constant, const Type& type,
                                std::span<const double> elements) const = 0;
};

} // namespace shears
