#pragma once

#include "core/backends/backend.h"
#include "core/document/document.h"

namespace shears::backends {

/// From the best to the worst.
enum class Verdict : std::uint8_t { Supported, Caveat, Unsupported };

std::string_view nameOf(Verdict verdict);

struct Ruling {
    Verdict verdict = Verdict::Supported;
    /// The innermost op in its blocks that has the same verdict, unless that is `Supported`.
    OpId culprit;
    /// Whatever its blocks hold.
    Verdict own = Verdict::Supported;
    /// A sentence about that; empty if it is `Supported`.
    std::string ownReason;
    /// The back end lacks just that type, so the reason adds nothing to the verdict.
    bool isMissingType = false;
};

/// Why a back end will not read a model, whatever its ops.
struct FormatRefusal {
    enum class Cause {
        /// It reads the legacy form, which Shears can make.
        NeedsLegacy,
        OtherFormat,
        Training,
        /// A saved cut can be binary.
        Text,
        OldVersion,
    };

    Cause cause = Cause::OtherFormat;
    std::string text;
};

struct Assessment {
    std::optional<FormatRefusal> refusal;
    /// Of the ops that the cut keeps. Where the back end needs the legacy form, they are judged as they would be in it.
    Table<OpId, Ruling> rulings;
    Table<OpId, bool> isJudged;

    /// The ops that have this verdict themselves, not by inheritance.
    std::size_t count(Verdict verdict) const;
    /// Then its ops mean nothing to the back end.
    bool isOfOtherFormat() const { return refusal && refusal->cause == FormatRefusal::Cause::OtherFormat; }
    /// Caveats do not count against this.
    bool isAccepted() const { return !refusal && count(Verdict::Unsupported) == 0; }
};

/// Judges what a plan keeps, or without one the whole model.
Assessment assess(const Document& document, const Backend& backend, const Plan* plan = nullptr);

/// Names the innermost op at fault. Empty for a supported op.
std::string reasonOf(const Program& program, const Assessment& assessment, OpId op);

/// The ops at fault that have one type and one reason.
struct Fault {
    Verdict verdict = Verdict::Unsupported;
    std::string_view type;
    std::string reason;
    bool isMissingType = false;
    std::vector<OpId> ops;
};

/// The unsupported first, and of equals the one that the model meets first.
std::vector<Fault> faultsOf(const Program& program, const Assessment& assessment);

} // namespace shears::backends
