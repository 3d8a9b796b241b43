#pragma once

#include "core/document/document.h"

namespace shears {

enum class Shell { Posix, PowerShell };

struct SaveText {
    Path destination;
    /// If this is not empty, the rest of the model is saved there.
    Path tail;
    /// If set, this block is saved instead of a cut.
    BlockId block;
    bool programOnly = false;
};

/// Returns the `shears-cli` line that makes the same edits and the same cut.
std::string commandFor(const Document& document, const Request& request, const SaveText& saving, Shell shell);

} // namespace shears
