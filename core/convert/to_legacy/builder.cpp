#include "core/convert/to_legacy/builder.h"

#include "core/base/text.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <cmath>
#include <map>

namespace shears::convert {
namespace {

using legacy::AttributeType;

void checkAgainstSchema(const DraftOp& op)
{
    for (const DraftAttribute& attribute : op.attributes) {
        const legacy::AttributeSchema* schema = op.schema->attribute(attribute.name);
        require(schema != nullptr, "its legacy form has no attribute {}", quote(attribute.name));
        const bool wantsText = schema->type == AttributeType::String || schema->type == AttributeType::Strings;
        const auto fits = [=](const Scalar& item) { return std::holds_alternative<std::string>(item) == wantsText; };
        const bool hasItsCount = attribute.variable || legacy::isList(schema->type) || attribute.items.size() == 1;
        require(hasItsCount && std::ranges::all_of(attribute.items, fits),
                "its attribute {} is not of the kind that its legacy form takes", quote(attribute.name));
    }
    for (const legacy::AttributeSchema& attribute : op.schema->attributes) {
        require(attribute.defaultValue || attribute.type == AttributeType::Block ||
                    std::ranges::count(op.attributes, attribute.name, &DraftAttribute::name) > 0,
                "it lacks the attribute '{}', which its legacy form needs", attribute.name);
    }
    for (const legacy::SlotSchema& slot : op.schema->inputs) {
        require(slot.isOptional || std::ranges::count(op.inputs, slot.name, &DraftSlot::name) > 0,
                "it lacks the input '{}', which its legacy form needs", slot.name);
    }
}

std::vector<Scalar> withinInt32(std::vector<Scalar> items)
{
    std::ranges::transform(items, items.begin(), [](const Scalar& item) { return scalar(legacy::int32Of(item)); });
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

bool isEmpty(const Type& type)
{
    return type.kind == TypeKind::Tensor && type.shape && std::ranges::count(dimsOf(*type.shape), 0) > 0;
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
    require(type.shape.has_value(), "the rank of one of its tensors is not known");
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

DraftId Builder::tensorOf(const DraftValue& drafted)
{
    require(static_cast<bool>(drafted.variable), "it has a list, or nothing, where a tensor belongs");
    return drafted.variable;
}

void Builder::standFor(OpId origin, std::string_view scope, std::string stem)
{
    m_origin = origin;
    m_scope = scope;
    m_stem = std::move(stem);
    m_avoidsOneDnn = false;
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
        // With this output, Lite fuses the op into a padding of an image, and pads the wrong axes.
        if (slot.name == "XShape" && op.type == "unsqueeze2") {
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

void Builder::add(DraftOp op)
{
    op.schema = legacy::findSchema(op.type);
    op.block = m_block;
    op.scope = m_scope;
    op.origin = m_origin;
    require(op.schema != nullptr, "Shears knows no legacy form of it");
    checkAgainstSchema(op);
    for (const DraftSlot& slot : op.inputs) {
        const auto isEmptyTensor = [this](DraftId variable) { return isEmpty(typeOf(variable)); };
        require(std::ranges::none_of(slot.variables, isEmptyTensor) || !paddle2::refusesEmptyOperands(op.type),
                "Paddle 2 cannot compute it on an empty tensor");
    }
    if (addWithChannelsFirst(op) || addInWiderType(op)) {
        return;
    }
    addScratchOutputs(op);
    m_draft.ops.push_back(std::move(op));
}

DraftId Builder::compute(DraftOp spec, Type result)
{
    const DraftId variable = declare(std::move(result));
    spec.outputs = {{legacy::findSchema(spec.type)->outputs.front().name, {variable}}};
    spec.isSpare = true;
    add(std::move(spec));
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
    // Lite and OpenVINO read the number of a `fill_constant` as a float, in which the largest int32 overflows.
    const auto isRounded = [dtype](const Scalar& value) {
        const auto number = static_cast<double>(legacy::integerOf(value));
        return isIndex(dtype) && static_cast<double>(static_cast<float>(number)) != number;
    };
    if (values.size() == 1 && !(dims == Dims{1} && isRounded(values.front()))) {
        DraftOp spec{"fill_constant", {}, filling(dtype, values.front())};
        spec.attributes.push_back(many("shape", dims));
        return compute(std::move(spec), tensorType(dtype, dims));
    }
    static const std::map<DType, std::string_view> lists{{DType::Bool, "bool_values"},
                                                         {DType::Int32, "int32_values"},
                                                         {DType::Int64, "int64_values"},
                                                         {DType::Float32, "fp32_values"},
                                                         {DType::Float64, "fp64_values"}};
    const DType listed = lists.contains(dtype) ? dtype : isInteger(dtype) ? DType::Int64 : DType::Float32;
    const DraftOp spec{
        "assign_value", {}, {many("shape", dims), one("dtype", legacy::dtypeCode(listed)), {lists.at(listed), values}}};
    return cast(compute(spec, tensorType(listed, dims)), dtype);
}

DraftId Builder::cast(DraftId variable, DType dtype)
{
    Type type = typeOf(variable);
    if (type.dtype == dtype) {
        return variable;
    }
    const DraftOp spec{"cast",
                       {{"X", {variable}}},
                       {one("in_dtype", legacy::dtypeCode(type.dtype)), one("out_dtype", legacy::dtypeCode(dtype))}};
    type.dtype = dtype;
    return compute(spec, std::move(type));
}

DraftId Builder::reshape(DraftId variable, const Dims& dims)
{
    Type type = tensorType(typeOf(variable).dtype, dims);
    if (type.shape == typeOf(variable).shape) {
        return variable;
    }
    return compute({"reshape2", {{"X", {variable}}}, {many("shape", dims)}}, std::move(type));
}

DraftId Builder::exact(const DraftValue& drafted)
{
    if (!drafted.isWidened) {
        return tensorOf(drafted);
    }
    // Where there are no 0-d tensors this leaves the shape [1], whereas a reshape would abort.
    DraftOp spec{"slice",
                 {{"Input", {drafted.variable}}},
                 {many("axes", {0}), many("starts", {0}), many("ends", {1}), many("infer_flags", {1}),
                  many("decrease_axis", {0})}};
    if (paddle2::hasOneDnnKernel("slice", dtypeOf(drafted))) {
        // oneDNN would leave that shape too. The predictor goes by the type of the input whose slot sorts first.
        spec.inputs.push_back({"EndsTensor", {constant(DType::Int32, {1}, {scalar(1)})}});
    }
    return compute(spec, tensorType(dtypeOf(drafted), {}));
}

DraftId Builder::wide(const DraftValue& drafted)
{
    return isScalar(typeOf(tensorOf(drafted))) ? reshape(drafted.variable, {1}) : drafted.variable;
}

DraftId Builder::number(const DraftValue& drafted, DType dtype)
{
    if (!drafted.literal || drafted.literal->size() != 1) {
        return cast(reshape(tensorOf(drafted), {1}), dtype);
    }
    return constant(dtype, {1}, dtype == DType::Int32 ? withinInt32(*drafted.literal) : *drafted.literal);
}

DraftId Builder::indices(const DraftValue& drafted)
{
    if (drafted.literal) {
        return constant(DType::Int32, {std::ssize(*drafted.literal)}, withinInt32(*drafted.literal));
    }
    if (!drafted.items.empty()) {
        const DraftOp spec{"concat", {{"X", separateIndices(drafted)}}};
        return compute(spec, tensorType(DType::Int32, {std::ssize(drafted.items)}));
    }
    return cast(wide({drafted.asInt32 ? drafted.asInt32 : drafted.variable}), DType::Int32);
}

std::vector<DraftId> Builder::separateIndices(const DraftValue& drafted, DType dtype)
{
    std::vector<DraftId> parts;
    if (drafted.literal) {
        for (const Scalar& item : *drafted.literal) {
            parts.push_back(number({.literal = std::vector{item}}, dtype));
        }
        return parts;
    }
    if (!drafted.items.empty()) {
        for (const DraftValue& item : drafted.items) {
            parts.push_back(dtype == DType::Int32 ? indices(item) : number(item, dtype));
        }
        return parts;
    }
    const DraftId whole = dtype == DType::Int32 ? indices(drafted) : cast(wide(drafted), dtype);
    const Dims dims = declaredDims(typeOf(whole));
    require(dims.size() == 1 && dims.front() >= 0 && std::cmp_less_equal(dims.front(), longestLiteral),
            "its legacy form takes sizes one by one, and their number is not known");
    if (dims.front() == 1) {
        return {whole};
    }
    for (std::int64_t i = 0; i < dims.front(); ++i) {
        const DraftOp spec{"slice",
                           {{"Input", {whole}}},
                           {many("axes", {0}), many("starts", {i}), many("ends", {i + 1}), many("infer_flags", {1})}};
        parts.push_back(compute(spec, tensorType(dtype, {1})));
    }
    return parts;
}

} // namespace shears::convert
