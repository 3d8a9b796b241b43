// The ops that are made of others, where Paddle 2 has no such op for every CPU.

#include "core/convert/to_legacy/cases/cases.h"
#include "core/ops/composition.h"

namespace shears::convert {
namespace {

DraftOp legacyOpOf(const Composition::Step& step, std::span<const DraftId> arguments)
{
    const std::vector<Port>& ports = step.definition->ports;
    DraftOp spec{step.definition->legacy};
    const legacy::OpSchema* schema = legacy::findSchema(spec.type);
    require(schema != nullptr, "Shears knows no legacy form of it");
    for (const Binding::Operand& operand : step.binding.operands) {
        const std::span<const DraftId> own = arguments.subspan(operand.first, operand.count);
        const Port& port = *std::ranges::find(ports, operand.name, &Port::name);
        spec.inputs.push_back({port.spellings.front(), {own.begin(), own.end()}});
    }
    for (const Attribute& attribute : step.binding.attributes) {
        const auto port = std::ranges::find(ports, attribute.name, &Port::name);
        const auto holdsIt = [&](const legacy::AttributeSchema& place) {
            return port != ports.end() ? port->isSpelt(place.name) : place.name == attribute.name;
        };
        const auto place = std::ranges::find_if(schema->attributes, holdsIt);
        require(place != schema->attributes.end(), "Shears knows no legacy form of it");
        spec.attributes.push_back({place->name, attribute.items});
    }
    return spec;
}

Datum outlineOf(const Builder& builder, const DraftValue& drafted)
{
    if (drafted.isList) {
        return collect(drafted.items, [&builder](const DraftValue& item) { return outlineOf(builder, item).tensor; });
    }
    const Type& type = builder.typeOf(Builder::tensorOf(drafted));
    return Tensor{type.dtype, drafted.isWidened ? Dims() : declaredDims(type)};
}

void spellOut(Rewrite& op)
{
    Builder& builder = op.builder();
    const Binding binding = op.binding();
    Call call(binding, collect(binding.sources,
                               [&](const Binding::Source& source) { return outlineOf(builder, op.valueOf(source)); }));
    op.definition().shapeRule(call);
    if (!call.composition) {
        op.addLegacyOp();
        return;
    }
    const auto take = [&](const Composition::Step& step) {
        const DraftValue& drafted = op.operand(step.operand);
        return builder.exact(drafted.isList ? drafted.items[step.item] : drafted);
    };
    const auto perform = [&builder](const Composition::Step& step, const std::vector<DraftId>& arguments) {
        const Tensor& outline = step.outlines.front();
        return std::array<DraftId, Composition::mostResults>{
            step.definition->legacy == "cast"
                ? builder.cast(arguments.front(), outline.dtype)
                : builder.compute(legacyOpOf(step, arguments), tensorType(outline.dtype, outline.dims))};
    };
    const auto results = follow<DraftId>(*call.composition, take, perform);
    for (const Binding::Destination& destination : binding.destinations) {
        if (results[destination.result]) {
            op.give(DraftValue{results[destination.result]}, destination.output);
        }
    }
}

} // namespace

void addComposed(Cases& cases)
{
    cases.add({"linear_v2", "swiglu", "rms_norm", "fused_rms_norm_quant", "flash_attn", "fc", "fused_conv2d",
               "fused_conv3d", "fused_matmul", "fused_elementwise_add", "fused_elementwise_sub",
               "fused_elementwise_mul", "fused_elementwise_div", "fused_softplus", "fused_transpose",
               "fused_fc_elementwise_layernorm", "fused_embedding_eltwise_layernorm", "multihead_matmul",
               "skip_layernorm"},
              spellOut);
}

} // namespace shears::convert
