#pragma once

#include "core/analysis/graph/data_flow.h"
#include "core/base/result.h"

namespace shears {

/// Finds the operand that the readers of an op's result could get instead. An error is a clause.
Result<ValueId> operandToBypassTo(const Program& program, const DataFlow& flow, OpId op);

/// Makes the op a copy of that operand, under the same id. The program then needs relink().
void bypass(Program& program, OpId op, ValueId operand);

/// Fails if something reads a further result of a bypassed op. An error is a clause.
Status checkBypasses(const Program& program);

/// Gives the value of the result that the op is there for, which in a file with slots need not be the first.
ValueId mainResultOf(const Program& program, OpId op);

} // namespace shears
