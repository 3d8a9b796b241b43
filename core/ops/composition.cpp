#include "core/ops/composition.h"

#include "core/ops/families/families.h"

namespace shears {

bool isHalf(DType dtype)
{
    return dtype == DType::Float16 || dtype == DType::BFloat16;
}

Attribute attributeOf(std::string_view name, Scalar value)
{
    return {.name = std::string(name), .items = {std::move(value)}};
}

Attribute listAttributeOf(std::string_view name, const Dims& values)
{
    return {.name = std::string(name), .isList = true, .items = {values.begin(), values.end()}};
}

Composition::Part Composition::operand(std::string_view name, std::size_t item)
{
    const std::vector<Tensor> all = m_call.list(name);
    require(item < all.size(), "its input '{}' has no value", name);
    const Tensor& tensor = all[item];
    const Part part{m_steps.size()};
    m_steps.push_back({.operand = name, .item = item, .outlines = {Tensor{tensor.dtype, tensor.dims, tensor.lod}}});
    m_dtype = m_dtype == DType::Unknown ? tensor.dtype : m_dtype;
    return isHalf(tensor.dtype) ? apply("cast", part, {attributeOf("dtype", "float32")}) : part;
}

Composition::Attributes Composition::passed(std::initializer_list<std::string_view> names) const
{
    Attributes attributes;
    for (const std::string_view name : names) {
        if (const Attribute* own = m_call.attribute(name)) {
            attributes.push_back(*own);
        }
    }
    return attributes;
}

Composition::Part Composition::add(std::string_view type, const Operands& operands, Attributes attributes)
{
    Step step{.definition = &definitionNamed(type)};
    Binding& binding = step.binding;
    binding.attributes = std::move(attributes);
    binding.defaults = step.definition->defaults;
    binding.semantics = m_call.semantics();
    for (const auto& [name, part] : operands) {
        if (!part) {
            continue;
        }
        if (binding.operands.empty() || binding.operands.back().name != name) {
            binding.operands.push_back({name, step.arguments.size()});
        }
        ++binding.operands.back().count;
        binding.sources.push_back({.isWeight = m_call.isWeight(m_steps[*part.step].operand)});
        step.arguments.push_back(part);
    }
    Call call(binding, collect(step.arguments, [this](Part part) { return Datum(outline(part)); }));
    step.definition->shapeRule(call);
    for (std::size_t result = 0; result < mostResults; ++result) {
        step.outlines[result] = call.outline(result);
        binding.destinations.push_back({result, result});
    }
    m_multiplyAdds = m_multiplyAdds < 0 || call.multiplyAdds < 0 ? -1 : m_multiplyAdds + call.multiplyAdds;
    m_steps.push_back(std::move(step));
    return {m_steps.size() - 1};
}

Composition::Part Composition::apply(std::string_view type, Part x, Attributes attributes)
{
    return add(type, {{"x", x}}, std::move(attributes));
}

Composition::Part Composition::combine(std::string_view type, Part x, Part y, Attributes attributes)
{
    return y ? add(type, {{"x", x}, {"y", y}}, std::move(attributes)) : x;
}

Composition::Part Composition::reshaped(Part x, const Dims& shape)
{
    return shape.empty() ? x : apply("reshape2", x, {listAttributeOf("shape", shape)});
}

Composition::Part Composition::transposed(Part x, const Dims& order)
{
    return order.empty() ? x : apply("transpose2", x, {listAttributeOf("perm", order)});
}

Composition::Part Composition::scaled(Part x, double factor, double bias)
{
    return factor == 1 && bias == 0 ? x : apply("scale", x, {attributeOf("scale", factor), attributeOf("bias", bias)});
}

Composition::Part Composition::sliced(Part x, std::int64_t axis, std::int64_t start, std::int64_t end,
                                      std::int64_t step)
{
    Attributes bounds{listAttributeOf("axes", {axis}), listAttributeOf("starts", {start}),
                      listAttributeOf("ends", {end})};
    if (step != 1) {
        bounds.push_back(listAttributeOf("strides", {step}));
    }
    return apply(step != 1 ? "strided_slice" : "slice", x, std::move(bounds));
}

void Composition::give(Part part, std::size_t result)
{
    m_results[result] =
        isHalf(m_dtype) ? apply("cast", part, {attributeOf("dtype", std::string(nameOf(m_dtype)))}) : part;
}

std::vector<std::string_view> composedTypes()
{
    families::Definitions all;
    families::defineComposites(all);
    families::defineFusions(all);
    return collect(all, [](const OpDefinition& one) { return one.legacy.empty() ? one.pir : one.legacy; });
}

void compose(Call& call, void (*write)(const Call&, Composition&))
{
    const auto made = std::make_shared<Composition>(call);
    write(call, *made);
    for (std::size_t result = 0; result < Composition::mostResults; ++result) {
        if (const Composition::Part part = made->results()[result]) {
            call.give(made->outline(part).dtype, made->outline(part).dims, result);
        }
    }
    call.multiplyAdds = made->multiplyAdds();
    call.composition = made;
}

} // namespace shears
