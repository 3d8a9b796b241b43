#pragma once

#include "core/platform/files.h"

namespace shears::test {

/// Every odd name ends in this, so that a test can find it wherever it is shown.
constexpr std::string_view oddEnding = "QZQZQZQ";

/// For a `_data` function: a row for each name that could be taken for more than text, in the QByteArray `odd`.
void addOddNames();

/// Writes a model whose variables, weights, op types, attributes and scopes all begin with `odd`, and returns its
/// program. It has the input `odd`x, the weight `odd`w and the variables `odd`a and `odd`b, and a loop.
/// `format` is "legacy", "pir" or "onnx".
Path writeOddModel(std::string_view format, const std::string& odd, const Path& folder);

} // namespace shears::test
