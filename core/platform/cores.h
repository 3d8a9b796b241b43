#pragma once

#include <memory>

namespace shears {

/// Keeps the calling thread on one of the cores that it may use, where the system can, until any thread drops the
/// result.
std::shared_ptr<void> stayOnCore(int position);

} // namespace shears
