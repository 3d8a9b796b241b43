#include "core/formats/pir/pir_format.h"

#include "core/formats/pir/attributes.h"
#include "core/formats/pir/json_text.h"
#include "core/formats/pir/types.h"

#include <fmt/format.h>

#include <algorithm>

namespace shears::pir {

bool PirFormat::encodeConstant(Program& program, const Op& /*old*/, Op& op, const Type& type,
                               std::span<const double> elements) const
{
    std::vector<std::string> attributes;
    const bool isList = isIndex(type.dtype) && type.shape->size() == 1 && elements.size() > 1;
    if (!isList && std::ranges::adjacent_find(elements, std::not_equal_to()) != elements.end()) {
        return false;
    }
    if (!isList) {
        op.type = "full";
        attributes = {encodeEntry("shape", "1.a_intarray", encodeShape(type)),
                      encodeEntry("value", "0.a_f64", jsonOf(Scalar(elements.front())))};
    } else {
        op.type = "full_int_array";
        const auto items =
            collect(elements, [&](double element) { return fmt::format(R"({{"#":"0.a_i64","D":{:.0f}}})", element); });
        attributes = {encodeEntry("value", "0.a_array", jsonArray(items))};
    }
    attributes.push_back(encodeEntry("dtype", "1.a_dtype", jsonString(nameOf(type.dtype))));
    attributes.push_back(encodeEntry("place", "1.a_place", R"([1,0,""])"));
    op.domain = "pd_op";
    resolve(op);
    // The writer fills in the result.
    op.source = program.keep(encodeOp(op.type, attributes));
    return true;
}

std::optional<Op> PirFormat::parameterOp(Program& program, VariableId weight) const
{
    Variable& variable = program.variables[weight];
    variable.source = program.keep(withType(variable.source, variable.type));
    Op op{.type = "parameter", .domain = "builtin", .kind = OpKind::Parameter, .outputs = {{.variable = weight}}};
    // Its result is persistable, has `stop_gradient` set, and is not trainable.
    op.source =
        program.keep(fmt::format(R"({{"#":"p","A":[0,1,1,{}],"DA":[],"O":{{"%":{},"TT":{}}},"OA":[1,1,0],"QA":[]}})",
                                 jsonString(variable.name), variable.number, variable.source));
    resolve(op);
    return op;
}

} // namespace shears::pir
