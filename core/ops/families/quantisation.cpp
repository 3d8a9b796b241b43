// The ops that simulate quantisation.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

void dequantised(Call& call)
{
    call.give(call.in("scale").dtype, call.in().dims);
}

} // namespace

void defineQuantisation(Definitions& all)
{
    const std::vector<Default> inEightBits{{"bit_length", 8}, {"quant_axis", 0}, {"round_type", 1}};
    const std::vector<Default> linearly{{"bit_length", 8}, {"quant_axis", 0}, {"round_type", 0}, {"is_test", true}};
    const std::vector<Port> quantisingLinearly{
        "x", "scale", {"zero", "ZeroPoint"}, {"accum", "InAccum"}, {"state", "InState"}};

    const Definer quantisation{all, Category::Quantisation};
    quantisation({"fake_quantize_moving_average_abs_max", "fake_quantize_dequantize_moving_average_abs_max"}, same,
                 {"x", {"scale", "InScale"}, {"accum", "InAccum"}, {"state", "InState"}},
                 {.defaults = inEightBits, .behaviour = Behaviour::KeepsStatistics, .aliases = {{1, 1}}});
    quantisation({"fake_quantize_range_abs_max"}, same, {"x", {"scale", "InScale"}, "iter"},
                 {.defaults = inEightBits, .behaviour = Behaviour::KeepsStatistics, .aliases = {{1, 1}}});
    quantisation({"fake_quantize_dequantize_abs_max", "fake_channel_wise_quantize_dequantize_abs_max"}, same, {"x"},
                 {.results = {"Out", "OutScale"}, .defaults = inEightBits});
    quantisation({"fake_dequantize_max_abs"}, same, {"x", "scale"});
    quantisation({"fake_channel_wise_dequantize_max_abs"}, same, {"x", "scales"},
                 {.defaults = {{"quant_bits", 8}, {"quant_axis", 0}}});
    quantisation({"moving_average_abs_max_scale"}, same, {"x", {"accum", "InAccum"}, {"state", "InState"}},
                 {.behaviour = Behaviour::KeepsStatistics});
    quantisation(
        {"quantize_linear"}, same, quantisingLinearly,
        {.results = {"Y"}, .defaults = linearly, .behaviour = Behaviour::KeepsStatistics, .aliases = {{1, 1}}});
    quantisation(
        {"dequantize_linear"}, dequantised, quantisingLinearly,
        {.results = {"Y"}, .defaults = linearly, .behaviour = Behaviour::KeepsStatistics, .aliases = {{1, 1}}});
}

} // namespace shears::families
