#pragma once

#include "core/formats/legacy/draft.h"
#include "core/tensor/dims.h"

#include <unordered_map>

namespace shears::convert {

using legacy::DraftAttribute;
using legacy::DraftId;
using legacy::DraftSlot;

/// How the draft holds a value of the source, and what is known of that value.
struct Held {
    /// None for a list, and for a result that is absent.
    DraftId variable;
    /// The value is 0-d, but the variable has the shape [1], because Lite 2.12 aborts on making a 0-d tensor.
    bool isWidened = false;
    /// No element is negative.
    bool isSize = false;
    bool isList = false;
    /// The int32 variable that `variable` is a cast of. Legacy ops give and take sizes as int32.
    DraftId asInt32;
    /// Its elements, if it is a short constant.
    std::optional<std::vector<Scalar>> literal;
    /// Those of a list, or the scalars that a vector was stacked from.
    std::vector<Held> items;
};

/// The longest constant whose elements are followed.
inline constexpr std::size_t longestLiteral = 64;

template <typename T>
Scalar scalar(T value)
{
    if constexpr (std::is_same_v<T, bool>) {
        return value;
    } else if constexpr (std::is_integral_v<T>) {
        return static_cast<std::int64_t>(value);
    } else if constexpr (std::is_floating_point_v<T>) {
        return static_cast<double>(value);
    } else {
        return std::string(value);
    }
}

template <typename T>
DraftAttribute one(std::string_view name, T value)
{
    return {name, {scalar(value)}};
}

DraftAttribute many(std::string_view name, const Dims& values);

bool isScalar(const Type& type);
/// Of an optional result that its op does not give.
bool isAbsent(const Type& type);
bool isInteger(DType dtype);
Type tensorType(DType dtype, const Dims& dims);
/// Refuses a type whose rank is unknown.
Dims declaredDims(const Type& type);

/// An op before it is added.
struct Step {
    std::string_view type;
    std::vector<DraftSlot> inputs;
    std::vector<DraftAttribute> attributes;
    std::vector<DraftSlot> outputs;
};

/// The attributes with which an op fills a tensor with `value`.
std::vector<DraftAttribute> filling(DType dtype, const Scalar& value);

/// Adds variables and ops to a draft. Every variable is written once, except for arrays and the state of loops.
/// Throws a Refusal for an op that does not fit its schema.
class Builder {
public:
    Builder();

    legacy::Draft& draft() { return m_draft; }
    const Type& typeOf(DraftId variable) const { return m_draft.variables[variable].type; }
    DType dtypeOf(const Held& held) const { return typeOf(tensorOf(held)).dtype; }
    /// Refuses a list or an absent value.
    static DraftId tensorOf(const Held& held);

    /// What is added from now on stands for this op, and is named after `stem`.
    void standFor(OpId origin, std::string_view scope, std::string stem);
    BlockId block() const { return m_block; }
    void enterNewBlock();
    void leaveBlock() { m_block = m_draft.parents[m_block]; }

    /// Without a name, it is a temporary of the current op. Names are made unique at the end.
    DraftId declare(Type type, std::string name = {}, legacy::DraftVariable::Kind kind = {});

    /// Gives each output that the step lacks, and that the op must have, a variable that nothing reads.
    legacy::DraftOp& add(Step step);
    /// Adds an op whose first output is new, and which goes again if nothing reads that.
    DraftId compute(Step step, Type result);
    void assign(DraftId from, DraftId to);
    DraftId copy(DraftId variable);

    /// Takes one value for all elements, or else one for each.
    DraftId constant(DType dtype, const Dims& dims, const std::vector<Scalar>& values);
    /// These add nothing if the variable is as wanted already.
    DraftId cast(DraftId variable, DType dtype);
    DraftId reshape(DraftId variable, const Dims& dims);

    /// The value with its true shape.
    DraftId exact(const Held& held);
    /// The same, but with the shape [1] if it is 0-d.
    DraftId wide(const Held& held);
    /// A value of one element, with the shape [1] and this type. A literal stops at the ends of the type's range.
    DraftId number(const Held& held, DType dtype);
    /// Sizes or positions, as one vector of int32.
    DraftId indices(const Held& held);
    /// The same, as one variable of shape [1] for each.
    std::vector<DraftId> separateIndices(const Held& held, DType dtype = DType::Int32);

private:
    void addScratchOutputs(legacy::DraftOp& op);

    legacy::Draft m_draft;
    BlockId m_block = topBlock;
    OpId m_origin;
    std::string_view m_scope;
    std::string m_stem;
    /// How many each stem has had.
    std::unordered_map<std::string, int> m_temporaries;
};

} // namespace shears::convert
