#pragma once

#include "core/convert/to_legacy/rewrite.h"

#include <unordered_map>

// The ops whose two forms differ in more than spelling.

namespace shears::convert {

/// Converts an op without blocks: as its case says, and if it has none, by its entry in the catalogue alone.
void rewriteOp(Lowered& lowered, OpId op);

/// By the PIR type of the op's entry.
using Cases = std::unordered_map<std::string_view, void (*)(Rewrite& op)>;

void addArithmetic(Cases& cases);
void addLayers(Cases& cases);
void addMaking(Cases& cases);
void addMoving(Cases& cases);

/// For an op that works element by element: makes its operands agree in type with its result, and lets them keep the
/// shape [1] that stands for 0-d.
void prepareElements(Rewrite& op);

/// Adds a spare op whose result has the type of the result of `op`, but the element type `dtype` if that is given.
DraftId likeResult(Rewrite& op, Step step, DType dtype = DType::Unknown);

} // namespace shears::convert
