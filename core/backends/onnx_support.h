#pragma once

#include "core/backends/backend.h"

namespace shears::backends {

/// Holds the ops of an ONNX program against the rows of a back end's table: by domain, opset and element type.
class OnnxSupport {
public:
    struct Answer {
        /// This sentence is empty if the back end takes the op.
        std::string refusal;
        bool isOnCpu = false;
    };

    OnnxSupport(const Backend& backend, const Program& program, const DataFlow& flow);

    /// Gives none where the rows say nothing, and the plain list of types decides.
    std::optional<Answer> of(OpId id) const;

private:
    std::optional<Answer> ofRows(const Op& op, DType dtype) const;
    std::optional<Answer> ofCall(const Op& call) const;

    const Backend& m_backend;
    const Program& m_program;
    Table<ValueId, DType> m_dtypes;
    /// The back end works these ops out as it builds the model, so the device never sees them.
    Table<OpId, bool> m_isFolded;
    mutable std::map<std::pair<std::string_view, std::string_view>, std::optional<Answer>> m_calls;
};

} // namespace shears::backends
