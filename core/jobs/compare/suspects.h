#pragma once

#include "core/jobs/compare/dump.h"

namespace shears::compare {

/// What a run has shown of one tensor.
struct SeenTensor {
    std::int64_t count = 0;
    /// Some array agrees with it, though that may have been paired with a copy of it.
    bool isInDump = false;
};

using SeenTensors = std::unordered_map<ValueId, SeenTensor>;

/// Picks the unmatched arrays that could be a tensor which has changed beyond recognition.
std::vector<std::string> findSuspects(const Document& document, const Dump& dump, const DumpComparison& comparison,
                                      const SeenTensors& seen);

} // namespace shears::compare
