#include "tests/support/samples.h"

#include <QString>

namespace shears::test {
namespace {

Path samplesFolder()
{
    return toPath(qEnvironmentVariable("SHEARS_MODELS").toStdString());
}

} // namespace

Path sampleModel(std::string_view name)
{
    const Path folder = samplesFolder() / toPath(name);
    return !samplesFolder().empty() && isFolder(folder) ? folder : Path();
}

std::vector<std::string> paddleSamples()
{
    std::vector<std::string> names;
    if (!isFolder(samplesFolder())) {
        return names;
    }
    for (const Path& entry : listFolder(samplesFolder()).value_or(std::vector<Path>())) {
        const std::string name = toUtf8(entry.filename());
        if (isFolder(entry) && !name.starts_with("onnx-") && !name.starts_with("nb-")) {
            names.push_back(name);
        }
    }
    return names;
}

} // namespace shears::test
