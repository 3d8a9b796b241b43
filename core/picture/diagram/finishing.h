#pragma once

#include "core/picture/diagram/diagram.h"

// What is done to a diagram of ops once it has all its nodes and links.

namespace shears::diagram {

/// Gives a fold with many results one pill for all, and each such pill one link to each reader.
void bundlePills(Diagram& diagram);

/// Gives the nodes their rows in the layout. Links that turn out too long become marks on pills and rows of cards.
void rankNodes(Diagram& diagram);

/// Gives each card its heat, and a row with the amount. A fold has the time of all its ops, and the size of its
/// largest.
void addOverlay(Diagram& diagram);

} // namespace shears::diagram
