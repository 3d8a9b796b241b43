#pragma once

#include "core/document/document.h"

namespace shears {

/// Holds a cut and its edits as the command line spells them, before any name has been looked up.
struct RequestText {
    enum class Flag {
        Feed,
        Target,
        FeedMatching,
        TargetMatching,
        Before,
        TargetOp,
        StartAt,
        SplitAfter,
        Suggest,
        DType,
        Shape,
        Rename,
        Set,
        Freeze,
        SetWeight,
        Bypass,
        Metadata,
        InputOrder,
        OutputOrder
    };

    /// The flags keep the order in which they were given, because that is the order of the inputs and outputs.
    std::vector<std::pair<Flag, std::string>> flags;
    bool keepOutputs = false;
    bool forInference = false;
    /// If this is not set, the recipe's rules hold.
    std::optional<Rules> rules;
    bool foldsShapes = false;
    bool simplifies = false;
    bool dropsQuantisation = false;
    std::string format;
    int opset = 0;
    std::string adaptsTo;
    /// If this path is not empty, the flags add to the recipe in that file.
    std::string recipe;
};

/// Adds the cut's flags to `request`, and leaves the edits to resolveDraft(). Adds to `warnings` where a name could
/// have meant something else.
Result<Request> resolveRequest(const Document& document, const RequestText& text, Diagnostics& warnings,
                               Request request = {});

} // namespace shears
