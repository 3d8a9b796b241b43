#pragma once

#include "core/jobs/export/export.h"

namespace shears {

/// Adapts a part to the back end that the document's edits name, and says what that mends and what it leaves. `origins`
/// gives the document's op for each op of the part.
Status adaptPart(const Document& document, const Table<OpId, OpId>& origins, ExportPart& part,
                 Diagnostics& diagnostics);

} // namespace shears
