#pragma once

#include "core/simplify/finishing.h"
#include "core/simplify/rewriter.h"

// Each pass leaves the values of the outputs as they are, but for rounding.

namespace shears::simplify {

/// Takes out the ops whose result is their operand: all of them, or only those that an edit has bypassed.
void dropCopies(Rewriter& rewriter, bool onlyBypassed);

/// Stores what is computed from weights and literals alone, unless the file would grow much.
Diagnostics foldConstants(Rewriter& rewriter, const Evaluate& evaluate);

/// Merges the ops that scale and shift each channel of a convolution's result into its filter and its bias.
void mergeIntoConvolutions(Rewriter& rewriter);

/// Lets the readers of an ONNX node read an equal one before it.
void dropRepeats(Rewriter& rewriter);

/// Spells in fewer nodes what exporters to ONNX spell in several.
void rewriteOnnxPatterns(Rewriter& rewriter);

/// Tells whether a Paddle op states a layout such as NHWC.
bool hasChannelsLast(const Program& program, OpId op);

/// Makes a Paddle op from its legacy type, its two operands and its result. Only legacy has a use for `axis`.
Op arithmeticOp(const Program& program, std::string_view type, const std::array<VariableId, 3>& variables,
                std::int64_t axis);

} // namespace shears::simplify
