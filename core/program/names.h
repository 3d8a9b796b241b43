#pragma once

#include "core/base/result.h"
#include "core/program/program.h"

#include <unordered_map>

namespace shears {

/// "0:12": an op's block and its position there.
std::string placeOf(const Program& program, OpId op);
std::vector<std::string> placesOf(const Program& program, std::span<const OpId> ops);
/// "conv2d (0:12)".
std::string describe(const Program& program, OpId op);

/// A variable's name, or else "%12".
std::string labelOf(const Variable& variable);
std::string labelOf(const Program& program, ValueId value);
/// The same for the window, where a value without a name is shown with what makes it: "relu %12".
std::string captionOf(const Program& program, ValueId value);

/// The name that it gets as an input or output: its own, or else "value_12".
std::string exportedName(const Variable& variable);

/// A bare name means an input's arriving value as a feed, but its last write as a target.
enum class Purpose { Feed, Target };

/// Turns what people type into values and ops, and back.
class Names {
public:
    /// The program must outlive this.
    explicit Names(const Program& program);

    /// Takes a name, `NAME@B:I` or `%ID`. If that could have meant other writes too, says so in `warnings`.
    Result<ValueId> findValue(std::string_view text, Purpose purpose, Diagnostics& warnings) const;
    /// Takes `B:I`, or a type that just one op has.
    Result<OpId> findOp(std::string_view text) const;
    /// What each name of the top block that `pattern` is found in means, in program order.
    Result<std::vector<ValueId>> findMatching(const std::string& pattern, Purpose purpose) const;

    /// The shortest text that findValue() takes to mean `value`.
    std::string spell(ValueId value, Purpose purpose) const;

    /// Every value of a variable, in program order.
    std::span<const ValueId> valuesOf(VariableId variable) const { return m_values[variable]; }

private:
    VariableId findVariable(std::string_view text) const;
    ValueId findBare(std::string_view text, Purpose purpose) const;
    ValueId meaningOf(VariableId variable, Purpose purpose) const;
    Result<ValueId> findWrite(std::string_view name, OpId op) const;
    void warnOfOtherWrites(std::string_view text, ValueId chosen, Diagnostics& warnings) const;
    tl::unexpected<Error> unknown(std::string_view text) const;

    const Program* m_program;
    IdMap<std::int64_t, VariableId> m_byNumber;
    std::unordered_map<std::string_view, ValueId> m_byFetchName;
    /// A name that is also the type of an op is left out, since it may mean that op instead.
    std::unordered_map<std::string_view, OpId> m_opsByName;
    Grouped<VariableId, ValueId> m_values;
    /// For each variable that owns its memory, the values that replace an earlier one there.
    Grouped<VariableId, ValueId> m_rewrites;
};

} // namespace shears
