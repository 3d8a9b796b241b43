#pragma once

#include "app/cli/report.h"
#include "core/document/document.h"

namespace shears::app {

// Both add what `info --summary` tells of a model: its size and work, its op types, its outline and the suggested cuts.
void addSummary(Json& result, const Document& document);
void addSummary(Report& report, const Document& document);

} // namespace shears::app
