#pragma once

#include "core/ops/call.h"

// Some ops only do in one go what several others do. Such an op is written down once, in terms of those:
//
//     void swiglu(const Call& call, Composition& made)
//     {
//         made.give(made.combine("elementwise_mul", made.apply("silu", made.operand("x")), made.operand("y")));
//     }
//
// With `composed<swiglu>` as its shape rule, its shapes, its multiply-adds, its kernel and both its conversions follow.

namespace shears {

/// Tells whether this is float16 or bfloat16, which Shears computes with in float32.
bool isHalf(DType dtype);

class Composition {
public:
    /// A tensor of the composition. One that is made by default stands for an operand that is left out.
    struct Part {
        explicit operator bool() const { return step.has_value(); }

        std::optional<std::size_t> step;
        std::size_t result = 0;
    };

    /// A step hands on no more of its results than this.
    static constexpr std::size_t mostResults = 2;

    struct Step {
        /// Without one, the step takes that item of an operand of the whole op.
        const OpDefinition* definition = nullptr;
        std::string_view operand;
        std::size_t item = 0;
        Binding binding;
        /// There is one for each of the binding's sources.
        std::vector<Part> arguments;
        std::array<Tensor, mostResults> outlines;
    };

    /// Several parts may stand under one name, one after the other.
    using Operands = std::vector<std::pair<std::string_view, Part>>;
    using Attributes = std::vector<Attribute>;

    /// The call must last until the composition is complete.
    explicit Composition(const Call& call) : m_call(call) {}

    /// Halves become float32 here, and are rounded again only when they are given.
    Part operand(std::string_view name = "x", std::size_t item = 0);
    Part optional(std::string_view name) { return m_call.has(name) ? operand(name) : Part(); }
    /// Copies those of these attributes that the whole op has.
    Attributes passed(std::initializer_list<std::string_view> names) const;

    /// Types are spelt as those of kernels are, and operands and attributes as the type's definition names them.
    Part add(std::string_view type, const Operands& operands, Attributes attributes = {});
    Part apply(std::string_view type, Part x, Attributes attributes = {});
    /// Returns `x` if `y` is left out.
    Part combine(std::string_view type, Part x, Part y, Attributes attributes = {});
    /// These return `x` if the list is empty, or the factor is 1.
    Part reshaped(Part x, const Dims& shape);
    Part transposed(Part x, const Dims& order);
    Part scaled(Part x, double factor, double bias = 0);
    Part sliced(Part x, std::int64_t axis, std::int64_t start, std::int64_t end, std::int64_t step = 1);
    void give(Part part, std::size_t result = 0);

    Tensor outline(Part part) const { return m_steps[*part.step].outlines[part.result]; }
    const std::vector<Step>& steps() const { return m_steps; }
    /// A result that is not given is left out.
    const std::array<Part, mostResults>& results() const { return m_results; }
    double multiplyAdds() const { return m_multiplyAdds; }

private:
    const Call& m_call;
    std::vector<Step> m_steps;
    std::array<Part, mostResults> m_results;
    /// This is the type of the first operand that was taken.
    DType m_dtype = DType::Unknown;
    double m_multiplyAdds = 0;
};

Attribute attributeOf(std::string_view name, Scalar value);
Attribute listAttributeOf(std::string_view name, const Dims& values);

/// Lists the types whose rule is always `composed`, as kernels spell them.
std::vector<std::string_view> composedTypes();

/// Gives the call the composition that `write` makes, and the outlines of its results.
void compose(Call& call, void (*write)(const Call&, Composition&));

template <void (*write)(const Call&, Composition&)>
void composed(Call& call)
{
    compose(call, write);
}

/// Goes through the steps in their order, and returns the results. `take` is given a step that takes an operand, and
/// returns that. `perform` is given any other step and its arguments, and returns an array of its results.
template <typename Value, typename Take, typename Perform>
std::array<Value, Composition::mostResults> follow(const Composition& composition, const Take& take,
                                                   const Perform& perform)
{
    std::vector<std::array<Value, Composition::mostResults>> values;
    const auto valueOf = [&values](Composition::Part part) { return part ? values[*part.step][part.result] : Value(); };
    for (const Composition::Step& step : composition.steps()) {
        values.push_back(step.definition != nullptr ? perform(step, collect(step.arguments, valueOf))
                                                    : std::array<Value, Composition::mostResults>{take(step)});
    }
    return {valueOf(composition.results()[0]), valueOf(composition.results()[1])};
}

} // namespace shears
