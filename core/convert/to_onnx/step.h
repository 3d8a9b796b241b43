#pragma once

#include "core/convert/to_onnx/control.h"
#include "core/ops/call.h"

namespace shears::to_onnx {

/// What a variable holds. A list, or an array whose length is known, needs no value of its own.
struct Held {
    Held() = default;
    Held(Term one) : term(one) {}
    Held(Terms many) : items(std::move(many)) {}

    explicit operator bool() const { return term || items; }
    bool operator==(const Held&) const = default;

    Term term;
    std::optional<Terms> items;
};

/// Gives the tensor or the sequence. `dtype` is for an array that is still empty.
Term termOf(Builder& builder, const Held& held, DType dtype);

/// One op as its form sees it: a call after the shape rule, with a term for each operand.
class Step : public Call {
public:
    Step(Builder& builder, const Binding& binding, std::vector<Held> operands);

    Builder& builder() const { return m_builder; }
    Term term(std::string_view operand = "x") const;
    /// Gives no term if the op has no such operand.
    Term optional(std::string_view operand) const { return has(operand) ? term(operand) : Term(); }
    /// Gives the tensors of a slot or a list.
    Terms terms(std::string_view operand = "x") const;
    std::span<const Held> held(std::string_view operand) const;

    // These take the operand, whether or not only a run gives it, and else the attribute.
    Term scalar(std::string_view name, DType dtype) const;
    Term sizes(std::string_view name) const;

    bool isFixed(std::string_view name) const;
    // These hide those of the call, and refuse what only a run gives.
    Dims integers(std::string_view name, const Dims& otherwise = {}) const;
    std::int64_t integer(std::string_view name, std::optional<std::int64_t> otherwise = {}) const;
    std::vector<double> numbers(std::string_view name) const;
    double number(std::string_view name) const;

    /// The operand `x` with its channels first, and the way back for a result.
    Term image() const;
    void yieldImage(Term image);

    void yield(Held held, std::size_t result = 0) { m_yielded[result] = std::move(held); }
    /// Gives what goes to one of the binding's destinations, with all that the shape rule has found of its sizes.
    Held takeYield(std::size_t destination);

    /// Whether the file declares a LoD for any operand.
    bool hasLod = false;

private:
    void requireFixed(std::string_view name) const;

    Builder& m_builder;
    std::vector<Held> m_operands;
    std::array<Held, 3> m_yielded;
};

} // namespace shears::to_onnx
