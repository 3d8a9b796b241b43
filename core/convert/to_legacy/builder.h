#pragma once

#include "core/formats/legacy/draft.h"
#include "core/tensor/dims.h"

#include <unordered_map>

namespace shears::convert {

using legacy::Draft;
using legacy::DraftAttribute;
using legacy::DraftId;
using legacy::DraftOp;
using legacy::DraftSlot;

/// How the draft holds a value of the source, and what is known of that value.
struct DraftValue {
    /// A list has no variable, and neither has a result that is absent.
    DraftId variable;
    /// The value is 0-d, but the variable has the shape [1], because Lite 2.12 aborts on making a 0-d tensor.
    bool isWidened = false;
    /// No element is negative.
    bool isSize = false;
    bool isList = false;
    /// If `variable` is a cast of an int32 variable, this is that one. Legacy ops give and take sizes as int32.
    DraftId asInt32;
    /// If it is a short constant, these are its elements.
    std::optional<std::vector<Scalar>> literal;
    /// These are the items of a list, or the scalars that a vector was stacked from.
    std::vector<DraftValue> items;
};

/// The elements of a longer constant are not followed.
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
/// Tells whether this is the type of an optional result that its op does not give.
bool isAbsent(const Type& type);
/// Tells whether this is the type of a tensor with a size of 0.
bool isEmpty(const Type& type);
bool isInteger(DType dtype);
Type tensorType(DType dtype, const Dims& dims);
/// Refuses a type whose rank is unknown.
Dims declaredDims(const Type& type);

/// Returns the attributes with which an op fills a tensor with `value`.
std::vector<DraftAttribute> filling(DType dtype, const Scalar& value);

/// Adds variables and ops to a draft. Every variable is written once, except for arrays and the state of loops.
/// Throws a Refusal for an op that does not fit its schema.
class Builder {
public:
    Builder() { m_draft.parents.add({}); }

    legacy::Draft& draft() { return m_draft; }
    const Type& typeOf(DraftId variable) const { return m_draft.variables[variable].type; }
    DType dtypeOf(const DraftValue& drafted) const { return typeOf(tensorOf(drafted)).dtype; }
    /// Refuses a list or an absent value.
    static DraftId tensorOf(const DraftValue& drafted);

    /// What is added from now on stands for this op, and is named after `stem`.
    void standFor(OpId origin, std::string_view scope, std::string stem);
    BlockId block() const { return m_block; }
    void enterNewBlock() { m_block = m_draft.parents.add(m_block); }
    void leaveBlock() { m_block = m_draft.parents[m_block]; }

    /// Without a name, it is a temporary of the current op. Names are made unique at the end.
    DraftId declare(Type type, std::string name = {}, legacy::DraftVariable::Kind kind = {});

    /// Places the op, and gives each output that it lacks but must have a variable that nothing reads. If Paddle 2 has
    /// no kernel for its element type, it computes in a wider one. An op on images gets their channels first.
    void add(DraftOp op);
    /// Until the next standFor(), ops compute in a type for which Paddle's predictor does not turn to oneDNN.
    void avoidOneDnn() { m_avoidsOneDnn = true; }
    /// Adds an op whose first output is new, and which goes again if nothing reads that.
    DraftId compute(DraftOp spec, Type result);
    void assign(DraftId from, DraftId to);
    DraftId copy(DraftId variable);

    /// Takes one value for all elements, or else one for each.
    DraftId constant(DType dtype, const Dims& dims, const std::vector<Scalar>& values);
    /// These add nothing if the variable is as wanted already.
    DraftId cast(DraftId variable, DType dtype);
    DraftId reshape(DraftId variable, const Dims& dims);

    /// Returns a variable that has the value in its true shape.
    DraftId exact(const DraftValue& drafted);
    /// Returns a variable that has the value, in the shape [1] if it is 0-d.
    DraftId wide(const DraftValue& drafted);
    /// Gives a value of one element the shape [1] and this type. A literal stops at the ends of the type's range.
    DraftId number(const DraftValue& drafted, DType dtype);
    /// Turns sizes or positions into one vector of int32.
    DraftId indices(const DraftValue& drafted);
    /// Turns sizes or positions into one variable of shape [1] for each.
    std::vector<DraftId> separateIndices(const DraftValue& drafted, DType dtype = DType::Int32);

    /// Makes the draft fit to encode. Spare ops whose results nothing reads go, and so do unused variables and the
    /// owners of empty blocks; other owners list what their blocks read and write; and names become unique. `ends` are
    /// kept, with their names, which must differ.
    const Draft& finish(std::span<const DraftId> ends);

private:
    void addScratchOutputs(DraftOp& op);
    /// Adds the op between casts, and tells whether it needed them.
    bool addInWiderType(const DraftOp& op);
    /// Adds the op between transpositions, and tells whether it needed them.
    bool addWithChannelsFirst(const DraftOp& op);

    legacy::Draft m_draft;
    BlockId m_block = topBlock;
    OpId m_origin;
    std::string_view m_scope;
    std::string m_stem;
    bool m_avoidsOneDnn = false;
    /// For an image whose channels were moved last, this holds the variable that has them first.
    std::unordered_map<DraftId, DraftId> m_channelsFirst;
    /// Temporaries are numbered separately for each stem.
    std::unordered_map<std::string, int> m_temporaries;
};

} // namespace shears::convert
