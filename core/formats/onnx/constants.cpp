#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/tensors.h"

namespace shears::onnx {

bool OnnxFormat::encodeConstant(Program& program, const Op& old, Op& constant, const Type& type,
                                std::span<const double> elements) const
{
    // Before this opset, a Constant holds only floating-point numbers.
    constexpr std::int64_t firstWithIntegers = 9;
    if (old.domain != defaultDomain || (old.version < firstWithIntegers && !isFloating(type.dtype))) {
        return false;
    }
    proto::NodeProto node;
    node.set_op_type("Constant");
    node.set_name(std::string(old.name));
    proto::AttributeProto& value = *node.add_attribute();
    value.set_name("value");
    value.set_type(proto::AttributeProto::TENSOR);
    *value.mutable_t() = emptyTensor(type);
    const auto items = collect(elements, [&](double element) {
        return isFloating(type.dtype) ? Scalar(element) : Scalar(static_cast<std::int64_t>(element));
    });
    if (!unlessRefused([&] { setElements(*value.mutable_t(), items); })) {
        return false;
    }
    constant.type = "Constant";
    constant.domain = defaultDomain;
    constant.name = old.name;
    resolve(constant);
    constant.version = old.version;
    // The writer fills in the result.
    constant.source = program.keep(node.SerializeAsString());
    return true;
}

} // namespace shears::onnx
