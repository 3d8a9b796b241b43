#pragma once

#include "core/picture/diagram/diagram.h"

// Which rows a card gets.

namespace shears::diagram {

/// Several weights of one shape, such as a normalisation's four, read better as one row.
void joinAlikeWeights(const Program& program, std::vector<Row>& rows);

/// Puts one row in place of the end of a long list.
void shorten(std::vector<Row>& rows);

/// For a closed fold, of which `ops` are drawn.
std::vector<Row> foldRows(const Diagram& diagram, FoldId fold, std::span<const OpId> ops);

} // namespace shears::diagram
