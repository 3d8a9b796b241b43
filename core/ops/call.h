#pragma once

#include "core/ops/binding.h"
#include "core/tensor/tensor.h"

#include <array>

namespace shears {

class Composition;

/// One op with its operands, as shape rules and kernels see it: by its definition's names and with its defaults,
/// whatever the format. Asking for what is missing or of the wrong kind throws a Refusal.
class Call {
public:
    /// `arguments` has a datum for each of the binding's sources.
    Call(const Binding& binding, std::vector<Datum> arguments);

    Semantics semantics() const { return m_binding.semantics; }
    bool has(std::string_view operand) const { return !data(operand).empty(); }
    /// Tells whether the op itself gives it, as an operand or as an attribute that is not an empty list.
    bool knows(std::string_view name) const;
    bool isWeight(std::string_view operand) const;

    const Tensor& in(std::string_view operand = "x") const;
    /// Returns the tensors of a slot, a list or an array.
    std::vector<Tensor> list(std::string_view operand = "x") const;
    std::span<const Datum> data(std::string_view operand) const;

    // These take the operand if it is given, else the attribute, and else its default. `otherwise` is for a value that
    // depends on the operands, which a definition cannot state.
    Dims integers(std::string_view name, const Dims& otherwise = {}) const;
    /// Before a run, some of them may be `unknownInteger`.
    Dims partialIntegers(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::optional<std::int64_t> otherwise = {}) const;
    std::vector<double> numbers(std::string_view name) const;
    double number(std::string_view name, std::optional<double> otherwise = {}) const;
    float real(std::string_view name) const { return static_cast<float>(number(name)); }
    /// Returns the values as a vector, without the rounding that doubles would bring to large integers.
    Tensor literal(std::string_view name, DType dtype) const;

    /// Returns the op's attribute, or else its default, or else null.
    const Attribute* attribute(std::string_view name) const;
    /// Returns an empty text if there is neither a value nor a default.
    std::string text(std::string_view name) const;
    bool flag(std::string_view name, bool otherwise = false) const;
    /// Refuses any other value. Returns an empty text if there is neither a value nor a default.
    std::string_view oneOf(std::string_view name, std::initializer_list<std::string_view> choices) const;
    /// Returns the type that the attribute `dtype` names, or `otherwise` if it names none.
    DType dtype(DType otherwise) const;
    /// Tells whether `data_format` puts the channels last.
    bool isNhwc() const;
    /// Refuses an attribute that has another value.
    void expect(std::string_view name, double value) const;
    /// Refuses an attribute that has another value than its default.
    void expectDefault(std::string_view name) const;

    bool wants(std::size_t result) const;
    void give(Datum datum, std::size_t result = 0) { m_results[result] = std::move(datum); }
    void give(DType dtype, Dims dims, std::size_t result = 0) { give(Tensor{dtype, std::move(dims)}, result); }
    /// An outline is a result's type and sizes, as the shape rule gave them.
    const Tensor& outline(std::size_t result = 0) const { return m_results[result].tensor; }
    const std::vector<Tensor>& outlines() const { return m_results.front().items; }
    /// Returns what goes to one of the binding's destinations, which is unset if nothing was given for it.
    Datum takeResult(std::size_t destination);

    /// The rules of convolutions and matrix products set this. It is negative where a size is not known.
    double multiplyAdds = 0;
    /// A rule sets this if other ops do the op's work. Those then take the place of its kernel and its forms.
    std::shared_ptr<const Composition> composition;

protected:
    const Binding& m_binding;
    std::vector<Datum> m_arguments;
    std::array<Datum, 3> m_results;

private:
    const Attribute* ownAttribute(std::string_view name) const;
};

} // namespace shears
