#include "core/formats/pir/types.h"

#include "core/formats/pir/json_text.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <map>

namespace shears::pir {
namespace {

using DTypeName = std::pair<std::string_view, DType>;

constexpr std::array<DTypeName, 15> dtypeNames{{
    {"0.t_f32", DType::Float32},
    {"0.t_i64", DType::Int64},
    {"0.t_i32", DType::Int32},
    {"0.t_bool", DType::Bool},
    {"0.t_i8", DType::Int8},
    {"0.t_ui8", DType::UInt8},
    {"0.t_i16", DType::Int16},
    {"0.t_index", DType::Int64},
    {"0.t_bf16", DType::BFloat16},
    {"0.t_f16", DType::Float16},
    {"0.t_f64", DType::Float64},
    {"0.t_c64", DType::Complex64},
    {"0.t_c128", DType::Complex128},
    {"0.t_f8e4m3fn", DType::Float8E4M3},
    {"0.t_f8e5m2", DType::Float8E5M2},
}};

Type decodeTensor(simdjson::simdjson_result<simdjson::dom::element> data, TypeKind kind)
{
    Type type{.kind = kind};
    std::string_view element;
    if (data.at(0)["#"].get(element) == simdjson::SUCCESS) {
        const auto known = std::ranges::find(dtypeNames, element, &DTypeName::first);
        type.dtype = known == dtypeNames.end() ? DType::Unknown : known->second;
    }
    simdjson::dom::array list;
    if (data.at(1).get(list) == simdjson::SUCCESS) {
        type.shape.emplace();
        for (const simdjson::dom::element item : list) {
            const std::int64_t size = item.is_int64() ? item.get_int64().value() : Dimension::unknown;
            type.shape->push_back({std::max(size, Dimension::unknown)});
        }
    }
    if (data.at(3).get(list) == simdjson::SUCCESS) {
        type.lodLevel = static_cast<int>(list.size());
    }
    return type;
}

} // namespace

Type decodeType(std::string_view json)
{
    if (json.empty()) {
        return {};
    }
    simdjson::dom::parser parser;
    const auto root = parser.parse(json.data(), json.size());
    std::string_view kind;
    if (root["#"].get(kind) != simdjson::SUCCESS) {
        return {};
    }
    static const std::map<std::string_view, TypeKind> tensorKinds{{"0.t_dtensor", TypeKind::Tensor},
                                                                  {"1.t_selected_rows", TypeKind::SelectedRows},
                                                                  {"1.t_dense_tensor_array", TypeKind::Array}};
    if (tensorKinds.contains(kind)) {
        return decodeTensor(root["D"], tensorKinds.at(kind));
    }
    if (kind == "0.t_vec") {
        return {.kind = TypeKind::List};
    }
    return {.kind = TypeKind::Opaque, .label = kind == "NULL" ? "absent" : "opaque"};
}

std::vector<Type> itemTypes(const Variable& list)
{
    std::vector<Type> types;
    simdjson::dom::parser parser;
    simdjson::dom::array items;
    if (list.type.kind == TypeKind::List && !list.source.empty() &&
        parser.parse(list.source.data(), list.source.size())["D"].get(items) == simdjson::SUCCESS) {
        for (const simdjson::dom::element item : items) {
            types.push_back(decodeType(simdjson::minify(item)));
        }
    }
    return types;
}

std::string encodeShape(const Type& type)
{
    return fmt::format("[{}]", sizesArgument(type.shape.value_or(Shape{Dimension{}})));
}

std::string withType(std::string_view old, const Type& type)
{
    if (const Type was = decodeType(old); was.kind == TypeKind::Tensor && was.shape && was.dtype == type.dtype) {
        JsonObject members(old);
        std::vector<std::string> parts = jsonElements(members.get("D"));
        parts.at(1) = encodeShape(type);
        return members.set("D", jsonArray(parts)).text();
    }
    const auto known = std::ranges::find(dtypeNames, type.dtype, &DTypeName::second);
    return fmt::format(R"({{"#":"0.t_dtensor","D":[{{"#":"{}"}},{},"NCHW",[],0]}})",
                       known == dtypeNames.end() ? "0.t_undefined" : known->first, encodeShape(type));
}

} // namespace shears::pir
