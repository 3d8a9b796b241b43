// With oneDNN, Paddle 2 takes the order of axes that one op names for that of all images, and misreads the others. Lite
// and OpenVINO overlook the order in some ops. So an op on channels that come last computes with them first.

#include "core/convert/to_legacy/builder.h"

#include <algorithm>
#include <numeric>

namespace shears::convert {
namespace {

bool saysChannelsLast(const DraftAttribute& attribute)
{
    const auto* order = attribute.items.size() == 1 ? std::get_if<std::string>(&attribute.items.front()) : nullptr;
    return (attribute.name == "data_format" || attribute.name == "data_layout") && order != nullptr &&
           order->starts_with('N') && order->ends_with('C');
}

/// Moves the last axis to the second place, or back.
Dims withChannelsMoved(Dims axes, bool toFirst)
{
    std::rotate(axes.begin() + 1, toFirst ? axes.end() - 1 : axes.begin() + 2, axes.end());
    return axes;
}

Type withChannelsFirst(const Type& image)
{
    return tensorType(image.dtype, withChannelsMoved(declaredDims(image), true));
}

DraftOp movingChannels(DraftId image, std::size_t rank, bool toFirst)
{
    Dims axes(rank);
    std::iota(axes.begin(), axes.end(), 0);
    return {"transpose2", {{"X", {image}}}, {many("axis", withChannelsMoved(axes, toFirst))}};
}

DraftId* onlyVariableOf(std::vector<DraftSlot>& slots, std::initializer_list<std::string_view> names)
{
    const auto slot = std::ranges::find_first_of(slots, names, {}, &DraftSlot::name);
    return slot != slots.end() && slot->variables.size() == 1 ? &slot->variables.front() : nullptr;
}

} // namespace

bool Builder::addWithChannelsFirst(const DraftOp& op)
{
    if (std::ranges::none_of(op.attributes, saysChannelsLast)) {
        return false;
    }
    DraftOp turned = op;
    DraftId* image = onlyVariableOf(turned.inputs, {"X", "Input"});
    DraftId* result = onlyVariableOf(turned.outputs, {"Out", "Output", "Y"});
    if (image == nullptr || result == nullptr) {
        return false;
    }
    Scalar& order = std::ranges::find_if(turned.attributes, saysChannelsLast)->items.front();
    const bool namesDepth = order == scalar("NDHWC") && op.type.find("3d") != std::string_view::npos;
    order = scalar(namesDepth ? "NCDHW" : "NCHW");
    const std::size_t rank = declaredDims(typeOf(*image)).size();
    if (rank < 3 || rank != declaredDims(typeOf(*result)).size()) {
        add(std::move(turned));
        return true;
    }
    const auto known = m_channelsFirst.find(*image);
    *image = known != m_channelsFirst.end()
                 ? known->second
                 : compute(movingChannels(*image, rank, true), withChannelsFirst(typeOf(*image)));
    const DraftId wanted = *result;
    const DraftId computed = *result = declare(withChannelsFirst(typeOf(wanted)));
    add(std::move(turned));
    DraftOp back = movingChannels(computed, rank, false);
    back.outputs = {{"Out", {wanted}}};
    back.isSpare = true;
    add(std::move(back));
    m_channelsFirst.emplace(wanted, computed);
    return true;
}

} // namespace shears::convert
