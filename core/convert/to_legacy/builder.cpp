#include "core/convert/to_legacy/builder.h"

#include "core/base/text.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>

namespace shears::convert {
namespace {

using legacy::AttributeSchema;
using legacy::AttributeType;
using legacy::DraftOp;

void checkAttribute(const DraftAttribute& attribute, const AttributeSchema* schema)
{
    require(schema != nullptr, "its legacy form has no attribute {}", quote(attribute.name));
    const bool wantsText = schema->type == AttributeType::String || schema->type == AttributeType::Strings;
    const auto fits = [wantsText](const Scalar& item) {
        return std::holds_alternative<std::string>(item) == wantsText;
    };
    const bool hasItsCount = attribute.variable || legacy::isList(schema->type) || attribute.items.size() == 1;
    require(hasItsCount && std::ranges::all_of(attribute.items, fits),
            "its attribute {} is not of the kind that its legacy form takes", quote(attribute.name));
}

void checkAgainstSchema(const DraftOp& op)
{
    for (const DraftAttribute& attribute : op.attributes) {
        checkAttribute(attribute, op.schema->attribute(attribute.name));
    }
    for (const AttributeSchema& attribute : op.schema->attributes) {
        require(attribute.standard || attribute.type == AttributeType::Block ||
                    std::ranges::count(op.attributes, attribute.name, &DraftAttribute::name) > 0,
                "it lacks the attribute '{}', which its legacy form needs", attribute.name);
    }
    for (const legacy::SlotSchema& slot : op.schema->inputs) {
        require(slot.isOptional || std::ranges::count(op.inputs, slot.name, &DraftSlot::name) > 0,
                "it lacks the input '{}', which its legacy form needs", slot.name);
    }
}

std::string_view valuesAttribute(DType dtype)
{
    switch (dtype) {
    case DType::Bool:
        return "bool_values";
    case DType::Int32:
        return "int32_values";
    case DType::Int64:
        return "int64_values";
    case DType::Float32:
        return "fp32_values";
    case DType::Float64:
        return "fp64_values";
    default:
        return {};
    }
}

std::vector<Scalar> withinInt32(std::vector<Scalar> items)
{
    using Limits = std::numeric_limits<std::int32_t>;
    for (Scalar& item : items) {
        item = std::clamp<std::int64_t>(legacy::integerOf(item), Limits::min(), Limits::max());
    }
    return items;
}

} // namespace

DraftAttribute many(std::string_view name, const Dims& values)
{
    return {name, {values.begin(), values.end()}};
}

bool isScalar(const Type& type)
{
    return type.kind == TypeKind::Tensor && type.shape && type.shape->empty();
}

bool isAbsent(const Type& type)
{
    return type.kind == TypeKind::Opaque && type.label == "absent";
}

bool isInteger(DType dtype)
{
    return dtype >= DType::Int8 && dtype <= DType::UInt64;
}

Type tensorType(DType dtype, const Dims& dims)
{
    return {.dtype = dtype, .shape = shapeOf(dims)};
}

Dims declaredDims(const Type& type)
{
    if (!type.shape) {
        refuse("the rank of one of its tensors is not known");
    }
    return dimsOf(*type.shape);
}

std::vector<DraftAttribute> filling(DType dtype, const Scalar& value)
{
    require(!std::holds_alternative<std::string>(value), "its value is not a real number");
    const double real = legacy::realOf(value);
    // Paddle takes the text, which is exact, and Lite the float.
    std::string text = std::isnan(real) ? "nan" : fmt::format("{}", real);
    if (isInteger(dtype)) {
        // The text is read as a double, and the largest integer would round up to one that overflows.
        constexpr auto largest = static_cast<std::int64_t>(0x1p63 - 1024);
        text = std::to_string(std::min(legacy::integerOf(value), largest));
    }
    return {one("dtype", legacy::dtypeCode(dtype)), one("value", real), one("str_value", text)};
}

Builder::Builder()
{
    m_draft.parents.add({});
}

DraftId Builder::tensorOf(const Held& held)
{
    require(static_cast<bool>(held.variable), "it has a list, or nothing, where a tensor belongs");
    return held.variable;
}

void Builder::standFor(OpId origin, std::string_view scope, std::string stem)
{
    m_origin = origin;
    m_scope = scope;
    m_stem = std::move(stem);
}

void Builder::enterNewBlock()
{
    m_block = m_draft.parents.add(m_block);
}

DraftId Builder::declare(Type type, std::string name, legacy::DraftVariable::Kind kind)
{
    if (name.empty()) {
        name = fmt::format("{}.tmp_{}", m_stem, m_temporaries[m_stem]++);
    }
    return m_draft.variables.add({std::move(name), std::move(type), m_block, kind});
}

void Builder::addScratchOutputs(DraftOp& op)
{
    for (const legacy::SlotSchema& slot : op.schema->outputs) {
        if (slot.isOptional || std::ranges::count(op.outputs, slot.name, &DraftSlot::name) > 0) {
            continue;
        }
        Type type{.dtype = DType::Float32};
        if (slot.name == "XShape" && !op.inputs.empty() && !op.inputs.front().variables.empty()) {
            // Lite aborts without this output, whose shape is the input's after a 0.
            type = typeOf(op.inputs.front().variables.front());
            type.shape = type.shape.value_or(Shape());
            type.shape->insert(type.shape->begin(), Dimension{0});
        }
        op.outputs.push_back({slot.name, {declare(std::move(type))}});
    }
}

DraftOp& Builder::add(Step step)
{
    DraftOp op{.schema = legacy::findSchema(step.type),
               .block = m_block,
               .inputs = std::move(step.inputs),
               .outputs = std::move(step.outputs),
               .attributes = std::move(step.attributes),
               .scope = m_scope,
               .origin = m_origin};
    require(op.schema != nullptr, "Shears knows no legacy form of it");
    checkAgainstSchema(op);
    addScratchOutputs(op);
    return m_draft.ops.emplace_back(std::move(op));
}

DraftId Builder::compute(Step step, Type result)
{
    const DraftId variable = declare(std::move(result));
    step.outputs = {{legacy::findSchema(step.type)->outputs.front().name, {variable}}};
    add(std::move(step)).isSpare = true;
    return variable;
}

void Builder::assign(DraftId from, DraftId to)
{
    add({.type = "assign", .inputs = {{"X", {from}}}, .outputs = {{"Out", {to}}}});
}

DraftId Builder::copy(DraftId variable)
{
    return compute({"assign", {{"X", {variable}}}}, typeOf(variable));
}

DraftId Builder::constant(DType dtype, const Dims& dims, const std::vector<Scalar>& values)
{
    if (values.size() == 1) {
        Step step{"fill_constant", {}, filling(dtype, values.front())};
        step.attributes.push_back(many("shape", dims));
        return compute(std::move(step), tensorType(dtype, dims));
    }
    const DType listed = !valuesAttribute(dtype).empty() ? dtype : isInteger(dtype) ? DType::Int64 : DType::Float32;
    const Step step{"assign_value",
                    {},
                    {many("shape", dims), one("dtype", legacy::dtypeCode(listed)), {valuesAttribute(listed), values}}};
    return cast(compute(step, tensorType(listed, dims)), dtype);
}

DraftId Builder::cast(DraftId variable, DType dtype)
{
    Type type = typeOf(variable);
    if (type.dtype == dtype) {
        return variable;
    }
    const Step step{"cast",
                    {{"X", {variable}}},
                    {one("in_dtype", legacy::dtypeCode(type.dtype)), one("out_dtype", legacy::dtypeCode(dtype))}};
    type.dtype = dtype;
    return compute(step, std::move(type));
}

DraftId Builder::reshape(DraftId variable, const Dims& dims)
{
    Type type = tensorType(typeOf(variable).dtype, dims);
    if (type.shape == typeOf(variable).shape) {
        return variable;
    }
    return compute({"reshape2", {{"X", {variable}}}, {many("shape", dims)}}, std::move(type));
}

DraftId Builder::exact(const Held& held)
{
    if (!held.isWidened) {
        return tensorOf(held);
    }
    // Where there are no 0-d tensors this leaves the shape [1], whereas a reshape would abort.
    const Step step{"slice",
                    {{"Input", {held.variable}}},
                    {many("axes", {0}), many("starts", {0}), many("ends", {1}), many("infer_flags", {1}),
                     many("decrease_axis", {0})}};
    return compute(step, tensorType(dtypeOf(held), {}));
}

DraftId Builder::wide(const Held& held)
{
    return isScalar(typeOf(tensorOf(held))) ? reshape(held.variable, {1}) : held.variable;
}

DraftId Builder::number(const Held& held, DType dtype)
{
    if (!held.literal || held.literal->size() != 1) {
        return cast(reshape(tensorOf(held), {1}), dtype);
    }
    return constant(dtype, {1}, dtype == DType::Int32 ? withinInt32(*held.literal) : *held.literal);
}

DraftId Builder::indices(const Held& held)
{
    if (held.literal) {
        return constant(DType::Int32, {std::ssize(*held.literal)}, withinInt32(*held.literal));
    }
    if (!held.items.empty()) {
        const Step step{"concat", {{"X", separateIndices(held)}}};
        return compute(step, tensorType(DType::Int32, {std::ssize(held.items)}));
    }
    return cast(wide({held.asInt32 ? held.asInt32 : held.variable}), DType::Int32);
}

std::vector<DraftId> Builder::separateIndices(const Held& held, DType dtype)
{
    std::vector<DraftId> parts;
    if (held.literal) {
        for (const Scalar& item : *held.literal) {
            parts.push_back(number({.literal = std::vector{item}}, dtype));
        }
        return parts;
    }
    if (!held.items.empty()) {
        for (const Held& item : held.items) {
            parts.push_back(dtype == DType::Int32 ? indices(item) : number(item, dtype));
        }
        return parts;
    }
    const DraftId whole = dtype == DType::Int32 ? indices(held) : cast(wide(held), dtype);
    const Dims dims = declaredDims(typeOf(whole));
    require(dims.size() == 1 && dims.front() >= 0 && std::cmp_less_equal(dims.front(), longestLiteral),
            "its legacy form takes sizes one by one, and their number is not known");
    if (dims.front() == 1) {
        return {whole};
    }
    for (std::int64_t i = 0; i < dims.front(); ++i) {
        const Step step{"slice",
                        {{"Input", {whole}}},
                        {many("axes", {0}), many("starts", {i}), many("ends", {i + 1}), many("infer_flags", {1})}};
        parts.push_back(compute(step, tensorType(dtype, {1})));
    }
    return parts;
}

} // namespace shears::convert
