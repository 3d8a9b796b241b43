#pragma once

#include "core/program/program.h"

#include <algorithm>

// What Shears knows of each type of op. The definitions stand in families/, beside their shape rules. This one is for
// the op that legacy calls `lookup_table_v2` and PIR `embedding`:
//
//     layer({{"lookup_table_v2", "embedding"}}, embedding, {"ids", {"table", "W"}},
//           {.defaults = {{"padding_idx", -1}}, .traits = {Embeds}});
//
// Its shape rule is embedding(). PIR passes it two operands in that order, and legacy in the slots `Ids` and `W`. Its
// rule, its kernel and its conversion ask for `ids` and `table`, whatever the format.

namespace shears {

class Call;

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

/// How an op takes part in the flow of data. Each op has exactly one of these.
enum class Behaviour : std::uint8_t {
    Plain,
    /// It gives the same value on every run without reading anything.
    Constant,
    Random,
    /// It is random, except in test mode.
    RandomInTraining,
    /// It matters even if nothing reads its results.
    SideEffect,
    /// It updates running statistics in place, except in test mode.
    KeepsStatistics,
    /// It changes a part of its output, or may leave it alone.
    WritesPartly,
    /// It writes its one input to its one output.
    Copies,
    /// It makes a list of its operands.
    Packs,
    Branch,
    Loop,
};

/// A class of ops that some code treats alike. An op may have any number of these.
enum class Trait : std::uint8_t {
    /// Its result has the shape that its operands broadcast to, so the shape [1] can stand in for 0-d.
    Broadcasts,
    /// Paddle 3 converts its operands `x` and `y` to the type of its result, and Paddle 2 does not.
    Promotes,
    /// It folds the axes that `axis` lists, and all of them if that is empty.
    Reduces,
    /// It gives its operand's elements the sizes that its `shape` lists.
    Reshapes,
    /// It is told the sizes of its result, which may be less than its operand has.
    Resizes,
    /// It slides a filter over each image of a batch.
    Convolves,
    /// Its operand `ids` picks rows of a table.
    Embeds,
    /// It runs a cell along a sequence, so its multiply-adds depend on the data.
    Recurrent,
    /// The rows of its result are not those of its first operand, so it does not pass that one's LoD on.
    DropsLod,
    /// Its result is the one of its operands `x` that the data chooses.
    Selects,
    /// Its result has the value of its first operand.
    Forwards,
    /// It only makes a list or takes one apart, which formats without lists do with no op.
    HandlesList,
    /// Each of its outputs is one item of the list that it reads.
    Unpacks,
    /// It always runs its one block.
    Unconditional,
};

/// How the elements of a small result follow from what is known of the operands before a run.
enum class KnownValues : std::uint8_t {
    None,
    /// They are the sizes of its operand.
    Sizes,
    /// The one element is the number of its operand's elements.
    Count,
    /// Its `values` list them, or its `value` stands for all.
    Literal,
    /// They go from a start by equal steps.
    Range,

    // These move elements.
    /// They are the elements of its operand, in the type of the result.
    Copy,
    /// They repeat its operand along each axis.
    Repeat,
    Join,
    Split,
    Slice,
    Transpose,
    Gather,

    // These make one element of all that the operand has.
    Sum,
    Product,
    Largest,
    Smallest,

    // All others work element by element, and broadcast their operands.
    /// result = a ? b : c
    Select,
    /// result = a * b + c
    Scale,
    Negate,
    Not,
    Absolute,
    Floor,
    Ceil,
    Round,
    SquareRoot,
    Reciprocal,
    Add,
    Subtract,
    Multiply,
    /// A quotient of integers is rounded towards zero.
    Divide,
    FloorDivide,
    /// It has the sign of the divisor.
    Remainder,
    /// It has the sign of the dividend.
    TruncatedRemainder,
    Power,
    Max,
    Min,
    And,
    Or,
    Xor,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
};

/// An operand, or an attribute that the formats spell differently.
struct Port {
    enum class Kind : std::uint8_t {
        Operand,
        /// It takes all further operands of an op that passes them by position.
        Rest,
        /// In an op with slots, it is what the output of that slot held before.
        Previous,
        Attribute,
    };

    /// Its slot is its name with a capital: "x" has the slot `X`.
    Port(const char* name);
    /// `{"shape", "ShapeTensor", "Shape"}` is named `shape`. It is the first of those two slots that is filled, or else
    /// the first such attribute, or else the attribute `shape`.
    Port(std::initializer_list<const char*> nameAndSpellings, Kind kind = Kind::Operand);

    bool isSpelt(std::string_view spelling) const { return std::ranges::count(spellings, spelling) > 0; }

    std::string_view name;
    /// The preferred spelling comes first, and the name last.
    std::vector<std::string> spellings;
    Kind kind = Kind::Operand;
};

/// The value of an attribute that an op lacks, under the name that the definition gives it.
struct Default : Attribute {
    Default(const char* name, Scalar value) : Attribute{.name = name, .items = {std::move(value)}} {}
    Default(const char* name, std::vector<Scalar> list) : Attribute{name, Kind::Plain, true, std::move(list)} {}

    /// Some versions of Paddle never write the attribute, so a comparison takes its absence for this value.
    bool isImplied = false;
};

/// Returns null if the attribute has no default.
const Default* findDefault(std::span<const Default> defaults, std::string_view attribute);

/// A result that is one of the operands, changed in place.
struct Alias {
    std::uint8_t result = 0;
    std::uint8_t operand = 0;
};

/// Checks an op's operands, gives the outlines of its results and counts its multiply-adds, or throws a Refusal. It
/// serves before a run, when sizes may be unknown, and before the kernel, which relies on its checks. It leaves a size
/// that depends on the data unknown, for the kernel to settle.
using ShapeRule = void (*)(Call& call);

struct OpDefinition {
    /// Either spelling is empty where that format has no such op.
    std::string_view legacy;
    std::string_view pir;
    Category category = Category::Other;
    ShapeRule shapeRule = nullptr;
    /// The operands come first and in PIR's order, since such a file names none.
    std::vector<Port> ports;
    /// These are the legacy slots of its results, in PIR's order.
    std::vector<std::string_view> results{"Out"};
    /// A flag that is not listed here is false.
    std::vector<Default> defaults;
    std::vector<Trait> traits;
    KnownValues knownValues = KnownValues::None;
    Behaviour behaviour = Behaviour::Plain;
    /// These hold for its in-place PIR form. Without any, that form changes its first operand.
    std::vector<Alias> aliases;
    /// A legacy op lists what its blocks read and write in these slots.
    std::string_view captureSlot;
    std::string_view resultSlot;
    /// It matches the ops of this type across formats, because one format uses a single type for both.
    std::string_view variantOf;
    /// Folds are named after this type, which is that of the Paddle op that does the same job: by default, its own.
    std::string_view equivalent;

    bool has(Trait trait) const { return std::ranges::count(traits, trait) > 0; }
};

/// Lists Paddle's ops. Those of ONNX are in onnx.h.
std::span<const OpDefinition> allOpDefinitions();

// The readers resolve types with these. There is one for each format, because `sum` and `matmul` are not the same ops
// in both. An unknown type gets what guessedDefinition() makes of it.
const OpDefinition& legacyDefinition(std::string_view type);
/// Takes an in-place form, such as `relu_`, for the plain one.
const OpDefinition& pirDefinition(std::string_view type);
/// Takes the legacy spelling, or PIR's of an op that has none.
const OpDefinition& definitionNamed(std::string_view type);
/// Returns a definition that promises nothing but a category, which the name suggests.
const OpDefinition& guessedDefinition(std::string_view type);

/// Returns an empty name for a position that the definition does not know.
std::string_view operandName(const OpDefinition& definition, std::size_t position);

/// Splits a text at each separator, and leaves out the empty parts.
std::vector<std::string_view> partsOf(std::string_view text, char separator);

} // namespace shears
