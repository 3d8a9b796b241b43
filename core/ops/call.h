#pragma once

#include "core/tensor/tensor.h"

#include <array>

namespace shears {

struct Attribute;
struct Binding;

/// One op with its operands, as shape rules and kernels see it: by its entry's names, whatever the format. Whatever
/// is missing or of the wrong kind is refused.
class Call {
public:
    /// `arguments` has a datum for each of the binding's sources.
    Call(const Binding& binding, std::vector<Datum> arguments);

    bool isLegacy() const;
    /// Whether the operand is given.
    bool has(std::string_view operand) const { return !data(operand).empty(); }
    /// As an operand, or as an attribute that is not an empty list.
    bool knows(std::string_view name) const;

    const Tensor& in(std::string_view operand = "x") const;
    /// The tensors of a slot, a list or an array.
    std::vector<Tensor> list(std::string_view operand = "x") const;
    std::span<const Datum> data(std::string_view operand) const;

    // These take an operand if it is given, and else the attribute.
    Dims integers(std::string_view name, const Dims& standard = {}) const;
    /// Before a run, some may be `unknownInteger`.
    Dims partialIntegers(std::string_view name) const;
    std::int64_t integer(std::string_view name, std::optional<std::int64_t> standard = {}) const;
    std::vector<double> numbers(std::string_view name) const;
    double number(std::string_view name, std::optional<double> standard = {}) const;
    float real(std::string_view name, std::optional<double> standard = {}) const;
    /// As a list, without the rounding that doubles would bring to large integers.
    Tensor literal(std::string_view name, DType dtype) const;

    bool flag(std::string_view name, bool standard = false) const;
    /// Refuses any other value. The first choice is the standard.
    std::string_view oneOf(std::string_view name, std::initializer_list<std::string_view> choices) const;
    /// The attribute `dtype`.
    DType dtype(DType standard) const;
    /// Whether `data_format` puts the channels last.
    bool isNhwc() const;
    /// Refuses an attribute that has another value.
    void expect(std::string_view name, double value) const;

    bool wants(std::size_t result) const;
    void give(Datum datum, std::size_t result = 0) { m_results[result] = std::move(datum); }
    void give(DType dtype, Dims dims, std::size_t result = 0) { give(Tensor{dtype, std::move(dims)}, result); }
    /// As the shape rule gave it.
    const Tensor& outline(std::size_t result = 0) const { return m_results[result].tensor; }
    const std::vector<Tensor>& outlines() const { return m_results.front().items; }
    /// What goes to one of the binding's destinations; unset if nothing was given for it.
    Datum takeResult(std::size_t destination);

    /// Set by the rules of convolutions and matrix products; negative where a size is not known.
    double multiplyAdds = 0;

protected:
    const Attribute* attribute(std::string_view name) const;

    const Binding& m_binding;
    std::vector<Datum> m_arguments;
    std::array<Datum, 3> m_results;
};

} // namespace shears
