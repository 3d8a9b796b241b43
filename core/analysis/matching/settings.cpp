#include "core/analysis/matching/settings.h"

#include "core/base/text.h"
#include "core/ops/definition.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

namespace shears::compare {
namespace {

constexpr auto bookkeeping = std::to_array<std::string_view>(
    {"op_callstack", "op_namescope", "op_role", "op_role_var", "op_device", "struct_name", "stop_gradient",
     "persistable", "trainable", "origin_id", "skip_eager_deletion_vars", "chunk_id"});

/// These choose among kernels that compute the same. Each version of Paddle writes another selection of them.
constexpr auto kernelHints = std::to_array<std::string_view>(
    {"use_cudnn", "use_mkldnn", "use_onednn", "use_quantizer", "use_addto", "mkldnn_data_type", "onednn_data_type",
     "exhaustive_search", "workspace_size_MB", "force_cpu", "force_fp32_output", "place_type", "with_quant_attr",
     "x_data_format", "y_data_format"});

/// oneDNN's kernels scale quantised tensors by these, and any op may have them with the neutral value 1.
constexpr auto quantisationScales = std::to_array<std::string_view>(
    {"Scale_in", "Scale_out", "Scale_in_eltwise", "Scale_weights", "Scale_x", "Scale_y"});

Hash hashOfItem(const Scalar& item)
{
    const auto hash = []<typename T>(const T& value) -> Hash {
        if constexpr (std::is_same_v<T, std::string>) {
            return hashOf(value);
        } else if constexpr (std::is_floating_point_v<T>) {
            constexpr double largestInteger = 9e18;
            const bool isNegativeZero = value == 0 && std::signbit(value);
            if (std::abs(value) < largestInteger && std::trunc(value) == value && !isNegativeZero) {
                return mixed(static_cast<std::int64_t>(value));
            }
            return std::isnan(value) ? hashOf("NaN") : mixed(1, std::bit_cast<Hash>(static_cast<double>(value)));
        } else {
            return mixed(value);
        }
    };
    return std::visit(hash, item);
}

bool isBlank(const Attribute& attribute)
{
    return std::ranges::all_of(attribute.items, [](const Scalar& item) {
        return hashOfItem(item) == hashOfItem(false) || item == Scalar(std::string());
    });
}

std::string shortText(const Attribute* attribute)
{
    constexpr std::size_t mostItems = 8;
    constexpr std::size_t mostBytes = 120;
    if (attribute == nullptr) {
        return say("not set");
    }
    const std::string text = valueText(*attribute, mostItems);
    return text.empty() || text.size() > mostBytes ? quote(text) : printable(text);
}

} // namespace

Settings settingsOf(std::vector<Attribute> attributes)
{
    // Blocks and variables are compared for what they are, not by their numbers and names.
    std::erase_if(attributes, [](const Attribute& attribute) {
        return attribute.kind == Attribute::Kind::Block || attribute.kind == Attribute::Kind::Variable ||
               std::ranges::count(bookkeeping, attribute.name) > 0;
    });
    std::ranges::stable_sort(attributes, {}, &Attribute::name);
    attributes.erase(std::ranges::unique(attributes, {}, &Attribute::name).begin(), attributes.end());
    return attributes;
}

Hash hashOf(const Attribute& attribute)
{
    Hash hash = hashOf(attribute.name);
    for (const Scalar& item : attribute.items) {
        hash = mixed(hash, hashOfItem(item));
    }
    return hash;
}

bool haveSameValue(const Attribute& a, const Attribute& b)
{
    return std::ranges::equal(a.items, b.items, {}, hashOfItem, hashOfItem);
}

bool mattersAlone(std::string_view kind, const Attribute& attribute, bool isAcrossFormats)
{
    if (attribute.name.starts_with("fuse")) {
        // Numbers only tune a step that a flag or a name has fused in.
        return !isBlank(attribute) && (attribute.isList || attribute.items.front() == Scalar(true) ||
                                       std::holds_alternative<std::string>(attribute.items.front()));
    }
    if (std::ranges::count(quantisationScales, attribute.name) > 0) {
        return !haveSameValue(attribute, {.items = {1.0}});
    }
    if (const Default* stated = findDefault(pirDefinition(kind).defaults, attribute.name);
        stated != nullptr && stated->isImplied) {
        return !haveSameValue(attribute, *stated);
    }
    return !isAcrossFormats && std::ranges::count(kernelHints, attribute.name) == 0;
}

std::string describeChange(const Attribute* before, const Attribute* after)
{
    const std::string name = printable((before != nullptr ? before : after)->name);
    if (before != nullptr && after != nullptr && shortText(before) == shortText(after)) {
        const auto [one, other] = std::ranges::mismatch(before->items, after->items, {}, hashOfItem, hashOfItem);
        if (one != before->items.end() && other != after->items.end() && before->items.size() > 1) {
            const auto shown = [](const Scalar& item) { return printable(valueText({.items = {item}})); };
            return fmt::format("{}[{}]: {} → {}", name, one - before->items.begin(), shown(*one), shown(*other));
        }
        return say("{}: other contents", name);
    }
    return fmt::format("{}: {} → {}", name, shortText(before), shortText(after));
}

} // namespace shears::compare
