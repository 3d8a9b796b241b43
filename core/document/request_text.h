#pragma once

#include "core/document/document.h"

// A request as the command line spells it.

namespace shears {

struct RequestText {
    enum class Flag { Feed, Target, FeedMatching, TargetMatching, Before, TargetOp, StartAt, SplitAfter, DType, Shape };

    /// In the order given, which is the order of the inputs and outputs.
    std::vector<std::pair<Flag, std::string>> flags;
    bool keepOutputs = false;
    bool forInference = false;
    Rules rules = Rules::Safe;
};

/// Adds to `warnings` where a name could have meant something else.
Result<Request> resolveRequest(const Document& document, const RequestText& text, std::vector<std::string>& warnings);

enum class Shell { Posix, PowerShell };

/// The `shears-cli` line that makes the same cut.
std::string pruneCommand(const Document& document, const Request& request, const Path& destination, Shell shell);

} // namespace shears
