#include "core/ops/paddle2.h"

#include "core/ops/definition.h"

#include <unordered_map>

namespace shears::paddle2 {
namespace {

/// A row is "ops | element types of their own kernels | element types of their oneDNN kernels".
constexpr std::string_view kernelRows[] = {
#include "core/ops/paddle2_kernels.inc"
};

struct ElementTypes {
    std::vector<DType> plain;
    std::vector<DType> oneDnn;
};

const ElementTypes* elementTypesOf(std::string_view op)
{
    static const auto byOp = [] {
        std::unordered_map<std::string_view, ElementTypes> all;
        for (const std::string_view row : kernelRows) {
            const std::vector<std::string_view> parts = partsOf(row, '|');
            const ElementTypes types{collect(partsOf(parts[1], ' '), dtypeNamed),
                                     collect(partsOf(parts[2], ' '), dtypeNamed)};
            for (const std::string_view type : partsOf(parts[0], ' ')) {
                all.emplace(type, types);
            }
        }
        return all;
    }();
    const auto found = byOp.find(op);
    return found == byOp.end() ? nullptr : &found->second;
}

} // namespace

bool hasKernel(std::string_view op, DType dtype)
{
    const ElementTypes* types = elementTypesOf(op);
    return types == nullptr || std::ranges::count(types->plain, dtype) > 0;
}

bool hasOneDnnKernel(std::string_view op, DType dtype)
{
    const ElementTypes* types = elementTypesOf(op);
    return types != nullptr && std::ranges::count(types->oneDnn, dtype) > 0;
}

bool refusesEmptyOperands(std::string_view op)
{
    constexpr std::string_view others[] = {"arg_max",   "arg_min", "conv2d",       "depthwise_conv2d",
                                           "dist",      "einsum",  "index_select", "logsumexp",
                                           "matmul_v2", "p_norm",  "stack",        "top_k_v2"};
    return op.starts_with("reduce_") || std::ranges::count(others, op) > 0;
}

} // namespace shears::paddle2
