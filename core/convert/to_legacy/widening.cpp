// An op for whose element type Paddle 2 has no kernel computes in a type that holds all the same numbers.

#include "core/convert/to_legacy/builder.h"
#include "core/ops/paddle2.h"
#include "core/tensor/refusal.h"

#include <algorithm>
#include <map>

namespace shears::convert {
namespace {

/// The narrowest comes first. There is none for bfloat16, because Paddle 2 would not round on the way back.
std::vector<DType> widerTypes(DType dtype)
{
    using enum DType;
    switch (dtype) {
    case Bool:
    case Int8:
    case UInt8:
    case Int16:
        return {Int32, Int64, Float32};
    case Int32:
        return {Int64, Float64};
    case Float16:
        return {Float32};
    case Float32:
        return {Float64};
    default:
        return {};
    }
}

/// Returns the variable by whose type Paddle picks the kernel, if the op has any.
DraftId decidingVariable(const DraftOp& op)
{
    const auto firstOf = [](const DraftSlot& slot) {
        return slot.variables.empty() ? DraftId() : slot.variables.front();
    };
    const bool makesItsType =
        op.type.starts_with("fill_") || op.type == "linspace" || op.type == "uniform_random_batch_size_like";
    for (const std::string_view name : {"X", "Input", "W", "Condition", "Start", "X1", "Operands", "Logits"}) {
        const auto slot = std::ranges::find(op.inputs, name, &DraftSlot::name);
        if (slot != op.inputs.end() && !makesItsType) {
            return firstOf(*slot);
        }
    }
    const bool statesType = std::ranges::count(op.attributes, "dtype", &DraftAttribute::name) > 0;
    return statesType && !op.outputs.empty() ? firstOf(op.outputs.front()) : DraftId();
}

/// These have their type whatever the op computes in.
bool hasFixedType(const DraftOp& op, const DraftSlot& slot)
{
    return slot.name == "Mask" || (slot.name == "Condition" && op.type == "where") || slot.name == "indices" ||
           slot.name == "Scale" || slot.name.starts_with("Shape");
}

} // namespace

bool Builder::addInWiderType(const DraftOp& op)
{
    const DraftId deciding = decidingVariable(op);
    if (!deciding || typeOf(deciding).kind != TypeKind::Tensor || op.type == "feed" || op.type == "fetch" ||
        op.type == "cast") {
        return false;
    }
    const DType own = typeOf(deciding).dtype;
    const auto isTooDeep = [this](const DraftSlot& slot) {
        return std::ranges::any_of(slot.variables, [this](DraftId variable) {
            return typeOf(variable).shape && typeOf(variable).shape->size() > paddle2::mostAxes;
        });
    };
    const bool avoidsOneDnn =
        m_avoidsOneDnn || std::ranges::any_of(op.inputs, isTooDeep) || std::ranges::any_of(op.outputs, isTooDeep);
    const auto serves = [&](DType dtype) {
        return paddle2::hasKernel(op.type, dtype) && !(avoidsOneDnn && paddle2::hasOneDnnKernel(op.type, dtype));
    };
    if (own == DType::Unknown || serves(own)) {
        return false;
    }
    const std::vector<DType> candidates = widerTypes(own);
    const auto wide = std::ranges::find_if(candidates, serves);
    require(wide != candidates.end(), "Paddle 2 cannot compute it in {}", nameOf(own));

    DraftOp widened = op;
    std::map<DraftId, DraftId> standIns;
    for (DraftSlot& slot : widened.inputs) {
        for (DraftId& variable : slot.variables) {
            if (typeOf(variable).dtype == own && !hasFixedType(op, slot)) {
                DraftId& standIn = standIns[variable];
                variable = standIn = standIn ? standIn : cast(variable, *wide);
            }
        }
    }
    std::vector<std::pair<DraftId, DraftId>> narrowings;
    const bool givesTruths = op.type.starts_with("logical_") || op.type.starts_with("is");
    for (DraftSlot& slot : widened.outputs) {
        for (DraftId& variable : slot.variables) {
            if (standIns.contains(variable)) {
                variable = standIns[variable];
            } else if (Type type = typeOf(variable);
                       type.dtype == own && !givesTruths && !op.type.starts_with("arg_")) {
                type.dtype = *wide;
                variable = narrowings.emplace_back(declare(std::move(type)), variable).first;
            }
        }
    }
    for (DraftAttribute& attribute : widened.attributes) {
        if (attribute.name.ends_with("dtype") && attribute.items == std::vector{scalar(legacy::dtypeCode(own))}) {
            attribute.items = {scalar(legacy::dtypeCode(*wide))};
        }
    }
    add(std::move(widened));
    for (const auto& [from, to] : narrowings) {
        add({.type = "cast",
             .inputs = {{"X", {from}}},
             .attributes = {one("in_dtype", legacy::dtypeCode(*wide)), one("out_dtype", legacy::dtypeCode(own))},
             .outputs = {{"Out", {to}}},
             .isSpare = true});
    }
    return true;
}

} // namespace shears::convert
