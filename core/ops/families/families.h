#pragma once

#include "core/ops/definition.h"
#include "core/ops/geometry.h"

// The words in which the files of this folder define their ops. definition.h has an example.

namespace shears::families {

using enum Trait;
using Definitions = std::vector<OpDefinition>;

/// An op's type in each format. A single name serves for both.
struct Spelling {
    Spelling(const char* both, KnownValues known = KnownValues::None) : Spelling(both, both, known) {}
    Spelling(const char* legacy, const char* pir, KnownValues known = KnownValues::None)
        : legacy(legacy), pir(pir), knownValues(known)
    {
    }

    std::string_view legacy;
    std::string_view pir;
    /// This is for types that are defined together, and differ only in what they compute.
    KnownValues knownValues;
};

/// Stands for the type of an op in a format that lacks it.
inline constexpr const char* none = "";
inline constexpr ShapeRule noRule = nullptr;

/// Defines ops of one category, and gives them all `traits`.
struct Definer {
    /// Defines each of `types` alike. `rest` holds whatever the other arguments do not.
    void operator()(std::initializer_list<Spelling> types, ShapeRule rule = noRule, std::vector<Port> ports = {"x"},
                    OpDefinition rest = {}) const;

    Definitions& all;
    Category category = Category::Other;
    std::vector<Trait> traits;
};

/// Makes the port of an attribute: its name first, and then its other spellings.
Port renamed(std::initializer_list<const char*> nameAndSpellings);
/// Makes the port `values`, for which legacy has an attribute of each element type.
Port listedValues();
/// Makes a default that has `isImplied` set.
Default implied(const char* name, Scalar value);

/// The result has the type and the shape of `x`.
void same(Call& call);
/// Nothing is known of the results before the kernel has run.
inline void leftToKernel(Call& /*call*/) {}

/// These are the rules of two ops into which Paddle's optimiser may have fused more, as `fusions.cpp` describes.
void activatedConvolution(Call& call);
void activatedProduct(Call& call);
/// Lists the attributes that describe what is fused into an op, after its own ports.
std::vector<Port> withFusedSteps(std::vector<Port> ports);

void defineComposites(Definitions& all);
void defineConstants(Definitions& all);
void defineControl(Definitions& all);
void defineDetection(Definitions& all);
void defineElementwise(Definitions& all);
void defineFusions(Definitions& all);
void defineIndexing(Definitions& all);
void defineLayers(Definitions& all);
void defineQuantisation(Definitions& all);
void defineReductions(Definitions& all);
void defineReshaping(Definitions& all);
void defineSequences(Definitions& all);
void defineTraining(Definitions& all);

} // namespace shears::families
