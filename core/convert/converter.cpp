#include "core/convert/converter.h"

#include "core/base/text.h"
#include "core/convert/to_legacy/to_legacy.h"
#include "core/convert/to_onnx/to_onnx.h"
#include "core/formats/model.h"
#include "core/program/format.h"

#include <map>

namespace shears {

Converter findConverter(std::string_view from, std::string_view to)
{
    static const std::map<std::pair<std::string_view, std::string_view>, Converter> converters{
        {{"legacy", "legacy"}, normaliseLegacy},
        {{"pir", "legacy"}, pirToLegacy},
        {{"legacy", "onnx"}, paddleToOnnx},
        {{"pir", "onnx"}, paddleToOnnx},
    };
    const auto found = converters.find({from, to});
    return found == converters.end() ? nullptr : found->second;
}

Result<Conversion> convertTo(const ConversionGoal& goal, const Model& source, const Program& program)
{
    const Converter converter = findConverter(program.format->name(), goal.format);
    if (converter == nullptr) {
        return fail("Cannot convert {}: a model in the {} format has no {} form.", quotePath(source.programFile),
                    program.format->name(), goal.format);
    }
    return converter(source, program, goal);
}

} // namespace shears
