#pragma once

#include "core/base/grouped.h"
#include "core/base/id_map.h"
#include "core/program/attribute.h"
#include "core/program/diagnostic.h"
#include "core/program/type.h"

#include <map>
#include <memory>

namespace shears {

/// What ops refer to in a file: a declared name, or a numbered result.
struct Variable {
    std::string_view name;
    /// Its id, in formats that number their values; else 0.
    std::int64_t number = 0;
    Type type;
    BlockId block;
    /// The variable whose memory this one shares, such as the operand of the in-place op that made it; else itself.
    VariableId storage;
    bool isWeight = false;
    /// Lives outside any one run. True of weights, but also of readers and the like.
    bool isPersistent = false;
    /// One of the lists that feed and fetch ops pass tensors through.
    bool isHolder = false;
    /// Its record in the file; empty if the file does not declare it.
    std::string_view source;
    /// The elements of a small weight that lies outside the program's file, once an edit has had them read.
    std::shared_ptr<const std::vector<double>> elements;
};

enum class Origin : std::uint8_t {
    /// Written by an op.
    Result,
    Input,
    Weight,
    /// What a variable holds as an iteration of a loop begins.
    Argument,
    /// What a variable holds before anything writes it.
    Unset,
};

/// One write of a variable.
struct Value {
    VariableId variable;
    BlockId block;
    OpId writer;
    /// What the same memory held before.
    ValueId previous;
    Origin origin = Origin::Result;
};

struct Input {
    /// Empty where operands go by position.
    std::string_view slot;
    /// None for an omitted entry.
    VariableId variable;
    ValueId value;
    /// Handed on to or out of a block, so needed only if something there uses it.
    bool isPassedOn = false;
    /// `slot` is the name of an attribute that refers to the variable.
    bool isAttribute = false;
    /// The op has it in training mode only.
    bool isForTraining = false;
};

enum class Write : std::uint8_t {
    Whole,
    /// Changes the memory where it is, so what was there before may remain.
    InPlace,
    /// In place while training, and no write at all in test mode.
    Statistics,
    /// Listed, but left as it is. The entry's value is the one already there.
    None,
};

struct Output {
    std::string_view slot;
    VariableId variable;
    ValueId value;
    Write write = Write::Whole;
    /// Written by the op's blocks, though the file does not list it.
    bool isImplicit = false;
    /// The op has it in training mode only.
    bool isForTraining = false;
};

enum class OpKind : std::uint8_t {
    Compute,
    Feed,
    Fetch,
    Parameter,
    /// Ends a block and hands its results to the owner.
    Yield,
    /// Only gives its operand a name.
    Label,
};

/// How an op runs the blocks that it owns.
enum class Control : std::uint8_t {
    None,
    /// At most one block, once.
    Branch,
    /// Its block any number of times.
    Loop,
    /// In a way that Shears cannot see into, so the blocks stay whole.
    Whole,
};

/// The bits of Paddle's `op_role`.
namespace role {
inline constexpr std::uint32_t backward = 0x1;
inline constexpr std::uint32_t optimizer = 0x2;
inline constexpr std::uint32_t schedule = 0x10;
inline constexpr std::uint32_t training = backward | optimizer | schedule;
} // namespace role

/// How a loop or a branch hands values to and from its blocks, where they go by position. Each result is one operand
/// of the yield. The first results of a loop are its states, which also have an operand and a parameter each.
struct Handover {
    /// Where the first state, or result, stands. Conditions and counters come before it.
    std::uint8_t firstInput = 0;
    std::uint8_t firstParameter = 0;
    std::uint8_t firstYielded = 0;
    std::uint32_t states = 0;
};

/// Whose meaning an op has. A few ops compute something else in each version of Paddle.
enum class Semantics : std::uint8_t { Paddle2, Paddle3, Onnx };

struct OpDefinition;

struct Op {
    /// Without its domain: "conv2d".
    std::string_view type;
    std::string_view domain;
    /// The layer that made it, such as "/ResNet/Conv2D/".
    std::string_view scope;
    /// Its own name, in formats that give ops one.
    std::string_view name;
    /// Every op of a program has one, which its format has resolved.
    const OpDefinition* definition = nullptr;
    std::int64_t version = 0;
    /// As the file states it.
    std::optional<std::uint32_t> role;
    Semantics semantics = Semantics::Paddle3;
    OpKind kind = OpKind::Compute;
    Control control = Control::None;
    Handover handover;
    /// A fetch or a yield that stands for a block's list of outputs, and comes after the ops that the file lists.
    bool isImplied = false;
    /// Has a part in training alone, by its role or, where the file states none, by its type.
    bool isTraining = false;
    /// An edit has made it a copy of one operand. It keeps its type and its record only so that it can be shown.
    bool isBypassed = false;
    /// Whether it is in test mode, if it has a training mode too.
    std::optional<bool> isTest;
    BlockId block;
    std::uint32_t position = 0;
    std::vector<Input> inputs;
    std::vector<Output> outputs;
    std::vector<BlockId> blocks;
    /// Set if folding has decided the condition of a branch: the block that then runs, if any. A cut puts that block's
    /// ops in the place of the branch.
    std::optional<BlockId> takenArm;
    /// Its record in the file, from which attributes are decoded when asked for. Empty for an op that Shears added.
    std::string_view source;
    /// Attributes that differ from the record.
    std::vector<Attribute> changes;
};

struct Block {
    BlockId parent;
    /// None for the top block and for blocks that no op runs.
    OpId owner;
    /// The forward block whose variables this backward block can see.
    BlockId forward;
    /// Its index in the file that was opened.
    BlockId original;
    std::vector<OpId> ops;
    /// What the file declares in this block, in its order.
    std::vector<VariableId> variables;
    /// The arguments that the file lists. Those of the top block are the model's inputs, which then need no feed ops.
    std::vector<VariableId> parameters;
    /// The values of `parameters`, then one for each outer variable that the loop changes.
    std::vector<ValueId> arguments;
    /// What the block leaves in the outer variables that it changes.
    std::vector<ValueId> leftBehind;
    /// Decides whether a loop runs again, where no yield says so.
    ValueId condition;
    /// What it is to its owner, such as "then", if the file says.
    std::string_view label;
    std::string_view source;
};

/// An input or output of the model.
struct Endpoint {
    std::string_view name;
    /// Its feed or fetch op, if the program has such ops.
    OpId op;
    ValueId value;
};

/// In a slot, this name stands for no variable.
inline constexpr std::string_view noVariable = "@EMPTY@";

class Format;
struct Tensor;

/// A model's program, in any format. Its text points into `buffers`, which copies share.
struct Program {
    const Format* format = nullptr;
    /// As people know it: "2.3.0". Empty if the file does not say.
    std::string version;
    std::string_view source;
    std::vector<std::shared_ptr<const void>> buffers;

    Table<BlockId, Block> blocks;
    Table<OpId, Op> ops;
    Table<VariableId, Variable> variables;
    std::vector<Endpoint> inputs;
    std::vector<Endpoint> outputs;
    /// What is odd about the file, though it opens.
    Diagnostics warnings;
    /// An edit has made these values of the top block constants. A plan treats them as feeds that it supplies itself.
    std::map<ValueId, std::shared_ptr<const Tensor>> frozen;
    /// Made by a plan, so a writer also drops whatever else in the file only the removed ops needed.
    bool isPruned = false;
    /// While a program is being made: the highest id that a variable has. A new numbered variable takes the next.
    std::int64_t lastNumber = 0;

    // Filled in by numberValues().
    Table<ValueId, Value> values;
    /// The values that each one may be, or may still hold a part of: a loop's first and later iterations, both arms of
    /// a branch, an array before one element is written.
    Grouped<ValueId, ValueId> sources;
    /// What each op itself cannot run without. Walks use this, since the ops are too large to stay in the cache.
    Grouped<OpId, ValueId> operands;
    /// Of variables that share a name: a weight, or else one of the top block. A reader may fill this in beforehand.
    IdMap<std::string_view, VariableId> variablesByName;

    /// Makes text live as long as the program.
    std::string_view keep(std::string text);

    OpId addOp(BlockId block, Op op);
    /// Sets `storage` to the variable itself unless it is given.
    VariableId addVariable(Variable variable);

    std::vector<Attribute> attributes(OpId op) const;
    const Variable& variableOf(ValueId value) const { return variables[values[value].variable]; }
    const Type& typeOf(ValueId value) const { return variableOf(value).type; }
    VariableId storageOf(ValueId value) const { return variableOf(value).storage; }

    /// The op of `block` that is `op` or holds it; none if there is no such op.
    OpId enclosingOp(OpId op, BlockId block) const;
    /// The block's last op, if that is a yield.
    OpId yieldOf(BlockId block) const;
};

/// Counts for people leave out feed, fetch, parameter and implied ops.
bool isCounted(const Op& op);
/// Those of a block's ops that the file lists.
std::span<const OpId> listedOps(const Program& program, BlockId block);
std::size_t countedOps(const Program& program);
bool isTrainingProgram(const Program& program);

} // namespace shears
