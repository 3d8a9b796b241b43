#pragma once

#include "core/platform/files.h"

// Public models are not kept in the repository. SHEARS_MODELS names a folder that has one folder for each.

namespace shears::test {

/// Empty if that model is not there.
Path sampleModel(std::string_view name);

/// The names of the samples that are Paddle programs; none if there is no such folder.
std::vector<std::string> paddleSamples();

} // namespace shears::test

/// In a Qt Test function: declares `folder` as the folder of the sample `name`, or skips the test.
#define SAMPLE_OR_SKIP(folder, name)                                                                                   \
    const ::shears::Path folder = ::shears::test::sampleModel(name);                                                   \
    if (folder.empty())                                                                                                \
    QSKIP(fmt::format("needs the public model '{}' in the folder that SHEARS_MODELS names", name).c_str())
