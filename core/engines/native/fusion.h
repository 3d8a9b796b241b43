#pragma once

#include "core/engines/native/dnn.h"
#include "core/engines/native/work.h"

namespace shears::engines {

/// Says what an op can be to a fused convolution. A convolution begins one, and an activation ends it.
enum class FusionRole : std::uint8_t { None, Convolution, Normalisation, Factor, Term, Activation };

FusionRole fusionRoleOf(const OpDefinition& definition);

/// A convolution that is put off, so that it can do the work of the ops after it in the same pass over memory.
class FusedConvolution {
public:
    /// Takes a convolution whose shape rule has run. Gives none if that has to run alone.
    static std::optional<FusedConvolution> begin(const Work& work);

    /// Takes on an op that has the outline of the result so far as an operand. If it cannot, nothing changes.
    bool absorb(const OpDefinition& definition, const Work& work);

    const Tensor& outline() const { return m_outline; }
    Tensor compute() &&;

private:
    explicit FusedConvolution(const Work& work);

    bool absorbNormalisation(const Work& work);
    bool absorbArithmetic(const Work& work, bool multiplies);
    bool absorbActivation(const OpDefinition& definition, const Work& work);
    void scaleAndShift(std::size_t channel, double factor, double shift);

    std::any* m_cache;
    BufferPool* m_pool;
    Tensor m_image;
    Tensor m_filter;
    Window m_window;
    std::int64_t m_groups;
    Tensor m_outline;
    /// The result is added to this, in its memory.
    Tensor m_residual;
    dnn::Epilogue m_epilogue;
};

} // namespace shears::engines
