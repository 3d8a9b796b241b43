#pragma once

#include "core/backends/backend.h"
#include "core/document/document.h"

namespace shears::backends {

/// The verdicts are ordered from the best to the worst.
enum class Verdict : std::uint8_t { Supported, Caveat, Unsupported };

std::string_view nameOf(Verdict verdict);

struct OpSupport {
    Verdict verdict = Verdict::Supported;
    /// This is the innermost op in its blocks that has the same verdict, unless that is `Supported`.
    OpId culprit;
    /// This is its verdict whatever its blocks hold.
    Verdict own = Verdict::Supported;
    /// A sentence explains `own`, unless that is `Supported`.
    std::string ownReason;
    /// The back end lacks just that type, so the reason adds nothing to the verdict.
    bool isMissingType = false;
    /// These tell what the caveat does, if `verdict` is one and if `own` is.
    Harm harm = Harm::Differs;
    Harm ownHarm = Harm::Differs;
    /// Adapting the model would end its own caveat.
    bool isAdaptable = false;
    /// Its own caveat is only that the accelerator leaves it to the CPU.
    bool isOnCpu = false;

    /// A caveat that only makes the values differ slightly does not count against these.
    bool works() const { return verdict != Verdict::Unsupported && harm == Harm::Differs; }
    bool worksItself() const { return own != Verdict::Unsupported && ownHarm == Harm::Differs; }
};

/// Why a back end will not read a model, whatever its ops.
struct FormatRefusal {
    enum class Cause {
        /// It reads another format, which Shears can convert to.
        NeedsConversion,
        OtherFormat,
        Training,
        /// A saved cut can be binary.
        Text,
        OldVersion,
        /// It cannot load a weight that no op reads, which adapting drops.
        UnreadWeight,
        /// It takes only inputs of fixed sizes.
        OpenSize,
    };

    Cause cause = Cause::OtherFormat;
    std::string text;
    /// Converting the model to this format would end the refusal.
    const Format* conversion = nullptr;
};

struct Assessment {
    std::optional<FormatRefusal> refusal;
    /// Only the ops that the cut keeps are judged: as they would be saved, and converted if the back end needs that.
    Table<OpId, OpSupport> support;
    Table<OpId, bool> isJudged;
    /// A Paddle model was judged as it would be once it is saved as ONNX, which has not been asked for yet.
    bool needsExport = false;
    /// Paddle2ONNX would not do, but Shears can save the model as ONNX itself.
    bool hasOwnExport = false;

    /// Counts the ops that have this verdict themselves, not by inheritance.
    std::size_t count(Verdict verdict) const;
    /// The ops of such a model mean nothing to the back end.
    bool isOfOtherFormat() const { return refusal && refusal->cause == FormatRefusal::Cause::OtherFormat; }
    /// Counts the ops whose own caveat does this harm.
    std::size_t count(Harm harm) const;
    std::size_t countAdaptable() const;
    std::size_t countOnCpu() const;
    /// Some op would not work even in the adapted model.
    bool needsCut() const;
    /// Nothing is known that would make the model fail or be wrong.
    bool isAccepted() const;
};

/// Judges what a plan keeps, or without one the whole model.
Assessment assess(const Document& document, const Backend& backend, const Plan* plan = nullptr);

/// Names the innermost op at fault. A supported op has no reason.
std::string reasonOf(const Program& program, const Assessment& assessment, OpId op);

/// The ops at fault that have one type and one reason.
struct Fault {
    Verdict verdict = Verdict::Unsupported;
    std::string_view type;
    std::string reason;
    bool isMissingType = false;
    Harm harm = Harm::Differs;
    bool isAdaptable = false;
    bool isOnCpu = false;
    std::vector<OpId> ops;
};

/// Lists the worst first, and faults that are equally bad in the order in which the model meets them.
std::vector<Fault> faultsOf(const Program& program, const Assessment& assessment);

} // namespace shears::backends
