#pragma once

#include "app/cli/report.h"
#include "core/jobs/compare/dump.h"

// What `diff` prints of tensors.

namespace shears::app {

std::string spelt(const Document& document, ValueId value);
/// Gives a text such as "'relu_3.tmp_0' of relu (0:12)".
std::string valueText(const Document& document, ValueId value);
Json gapJson(const Difference& gap);

void addValues(Json& json, const Document& document, const compare::DumpComparison& comparison);
/// `isDump` says that a person chose the arrays, and wants to hear of each.
void addValues(Report& report, const Document& document, const compare::DumpComparison& comparison, bool isDump);

} // namespace shears::app
