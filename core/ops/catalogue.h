#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace shears {

class Call;
struct Op;

enum class Category : std::uint8_t {
    Layer,
    Activation,
    Pooling,
    Normalisation,
    Arithmetic,
    Logic,
    Shape,
    Tensor,
    Detection,
    Sequence,
    Quantisation,
    Control,
    Constant,
    Loss,
    Gradient,
    Optimizer,
    Other,
};

inline constexpr std::size_t categoryCount = static_cast<std::size_t>(Category::Other) + 1;

enum class Behaviour : std::uint8_t {
    Plain,
    /// Gives the same value on every run without reading anything.
    Constant,
    Random,
    /// Random, except in test mode.
    RandomInTraining,
    /// Matters even if nothing reads its results.
    SideEffect,
    /// Updates running statistics in place, except in test mode.
    KeepsStatistics,
    /// Changes a part of its output, or may leave it alone.
    WritesPartly,
    /// Writes its one input to its one output.
    Copies,
    /// Makes a list of its operands.
    Packs,
    Branch,
    Loop,
};

/// A result that is one of the operands, changed in place.
struct Alias {
    std::uint8_t result = 0;
    std::uint8_t operand = 0;
};

/// Checks an op's operands, and gives the outlines of its results. Throws a Refusal.
using ShapeRule = void (*)(Call& call);

/// All that Shears knows of one op.
struct OpDefinition {
    /// Empty where a format has no such op.
    std::string_view legacy;
    std::string_view pir;
    Category category = Category::Other;
    ShapeRule shapeRule = nullptr;
    /// Its operands in PIR's order, since the file names none; then, after `;`, attributes that legacy spells
    /// otherwise.
    ///
    /// `shape:ShapeTensor|Shape` is the first of those slots that is filled, or else the first such attribute, or else
    /// the attribute `shape`. A bare `x` has the slot `X`. `x...` takes all further operands, and `^Out` is what that
    /// output held before.
    std::string_view operands = "x";
    /// The legacy slots of its results, in PIR's order. `Out...` spreads one list over all results.
    std::string_view results = "Out";
    Behaviour behaviour = Behaviour::Plain;
    /// For its in-place PIR form, if that does not simply change its first operand.
    std::vector<Alias> aliases;
    /// The slots in which a legacy op lists what its blocks read and write.
    std::string_view captureSlot;
    std::string_view resultSlot;
    /// For an op of another framework: the PIR op that does the same job, by which folds are named.
    std::string_view kin;
};

/// Takes the type in either spelling, PIR's first. An unknown op gets an entry that promises nothing.
const OpDefinition& lookUp(std::string_view type);
/// By the spelling of the op's own format: `sum` and `matmul` are not the same ops in both.
const OpDefinition& definitionOf(const Op& op);

/// The parts of a text between separators, without the empty ones.
std::vector<std::string_view> partsOf(std::string_view text, char separator);

/// Which operands a PIR op changes in place.
std::vector<Alias> aliasesOf(std::string_view type);

/// Empty if the catalogue has no name for that position.
std::string_view operandName(const OpDefinition& entry, std::size_t position);

} // namespace shears
