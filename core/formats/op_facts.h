#pragma once

#include "core/ops/catalogue.h"
#include "core/program/program.h"

// What the readers of all formats conclude in the same way.

namespace shears {

/// By the op's role, or by its type where the file states no role.
bool isTrainingOp(const Op& op, const OpDefinition& entry);

/// Whether an op that keeps running statistics leaves them alone.
bool isInTestMode(std::span<const Attribute> attributes);

} // namespace shears
