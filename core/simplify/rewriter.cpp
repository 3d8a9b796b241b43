#include "core/simplify/rewriter.h"

#include "core/formats/rebuilder.h"
#include "core/program/names.h"
#include "core/rewrite/attribute_edits.h"
#include "core/tensor/convert.h"

namespace shears::simplify {
namespace {

bool isWritten(const Op& op, const Output& output)
{
    return output.variable && output.write != Write::None && (output.write != Write::Statistics || op.isTest != true);
}

} // namespace

Rewriter::Rewriter(Model model)
    : m_model(std::move(model)),
      m_uses(program().variables.size()),
      m_facts(program().variables.size()),
      m_isRemoved(program().ops.size(), false),
      m_hasOwners(program().blocks.size(), false),
      m_hasWeights(m_model.weights.found() || std::ranges::none_of(program().variables, &Variable::isWeight))
{
    for (const VariableId id : program().variables.ids()) {
        const Variable& variable = program().variables[id];
        m_model.program.lastNumber = std::max(program().lastNumber, variable.number);
        m_uses[id].writes = variable.isWeight ? 1 : 0;
        if (const VariableId other = program().variablesByName.find(variable.name); other && other != id) {
            m_uses[id].hasNamesake = m_uses[other].hasNamesake = true;
        }
    }
    for (const Endpoint& output : program().outputs) {
        m_names.reserve(output.name);
    }
    for (const OpId op : program().ops.ids()) {
        noteUses(op);
    }
}

void Rewriter::noteUses(OpId id)
{
    const Op& op = program().ops[id];
    // Paddle's loops and branches share memory with what is around them, and list it in slots of their own.
    const bool shares = op.semantics != Semantics::Onnx && (!op.blocks.empty() || op.block != topBlock);
    const OpId owner = program().blocks[op.block].owner;
    const bool isOpaque = owner && program().ops[owner].control == Control::Whole;
    const bool handsOut = op.kind == OpKind::Fetch || op.kind == OpKind::Yield || op.kind == OpKind::Label;
    m_hasOwners[op.block] = m_hasOwners[op.block] || !op.blocks.empty();
    addReads(id);
    for (const Input& input : op.inputs) {
        if (input.variable) {
            Uses& uses = m_uses[input.variable];
            uses.isShared = uses.isShared || shares || isOpaque || input.isAttribute;
            uses.isEnd = uses.isEnd || handsOut;
            uses.wasUsed = true;
        }
    }
    for (const Output& output : op.outputs) {
        if (!output.variable) {
            continue;
        }
        Uses& uses = m_uses[output.variable];
        uses.isShared = uses.isShared || shares || isOpaque;
        uses.wasUsed = true;
        if (isWritten(op, output)) {
            uses.writer = id;
            const int writes = op.kind == OpKind::Parameter ? 0 : output.write == Write::Whole ? 1 : 2;
            m_uses[program().variables[output.variable].storage].writes += writes;
        }
    }
}

std::vector<OpId> Rewriter::ops() const
{
    std::vector<OpId> ops;
    for (const Block& block : program().blocks) {
        std::ranges::copy_if(block.ops, std::back_inserter(ops),
                             [this](OpId op) { return isThere(op) && program().ops[op].kind == OpKind::Compute; });
    }
    return ops;
}

OpId Rewriter::writerOf(VariableId variable) const
{
    const OpId writer = isPlain(variable) ? m_uses[variable].writer : OpId();
    return writer && program().ops[writer].kind == OpKind::Compute ? writer : OpId();
}

OpId Rewriter::soleReaderOf(VariableId variable) const
{
    const OpId writer = writerOf(variable);
    const OpId reader = writer && readersOf(variable).size() == 1 ? readersOf(variable).front() : OpId();
    return reader && !isEnd(variable) && program().ops[reader].block == program().ops[writer].block ? reader : OpId();
}

VariableId Rewriter::soleResultOf(OpId id) const
{
    const Op& op = program().ops[id];
    const auto named = std::ranges::find(op.outputs, op.definition->results.front(), &Output::slot);
    const auto main = named != op.outputs.end() ? named : op.outputs.begin();
    if (!isThere(id) || !op.blocks.empty() || main == op.outputs.end() || writerOf(main->variable) != id) {
        return {};
    }
    const auto isIdle = [&](const Output& output) {
        return &output == &*main || !isWritten(op, output) ||
               (isPlain(output.variable) && readersOf(output.variable).empty());
    };
    return std::ranges::all_of(op.outputs, isIdle) ? main->variable : VariableId();
}

void Rewriter::infer()
{
    // The ops may have changed since their values were numbered. Variables keep their ids in the finished model.
    Model numbered = finish();
    formatOf(program()).readSmallWeights(numbered);
    Shapes shapes = inferShapes(numbered.program, {.derivedOnly = true});
    for (const ValueId id : numbered.program.values.ids()) {
        const Value& value = numbered.program.values[id];
        if (value.origin != Origin::Unset && isWrittenOnce(value.variable)) {
            m_facts[value.variable] = std::move(shapes.facts[id]);
        }
    }
    m_model.program.buffers.push_back(shapes.symbols);
}

std::optional<Tensor> Rewriter::constantOf(VariableId variable)
{
    if (isWeight(variable)) {
        auto tensor = m_loader.load(program().variables[variable]);
        return tensor && tensor->dtype == program().variables[variable].type.dtype ? std::optional(std::move(*tensor))
                                                                                   : std::nullopt;
    }
    const Fact* fact = isPlain(variable) ? &factOf(variable) : nullptr;
    const auto numbers = fact != nullptr ? fact->numbers() : std::nullopt;
    const auto isExact = [](double number) { return std::abs(number) < 9e15; };
    if (!numbers || !fact->dims() || !std::ranges::all_of(*numbers, isExact)) {
        return std::nullopt;
    }
    const auto tensor = unlessRefused([&] { return converted(Tensor::of(*fact->dims(), *numbers), fact->type.dtype); });
    return tensor ? std::optional(*tensor) : std::nullopt;
}

VariableId Rewriter::declare(const std::string& name)
{
    Program& own = m_model.program;
    const bool isNumbered = own.lastNumber > 0;
    const VariableId id = own.addVariable(
        {.name = own.keep(m_names.claim(name)), .number = isNumbered ? ++own.lastNumber : 0, .block = topBlock});
    own.blocks[topBlock].variables.push_back(id);
    m_uses.add({.writes = 1, .wasUsed = true});
    m_facts.add({});
    return id;
}

void Rewriter::store(VariableId variable, const Tensor& contents)
{
    const Status stored = formatOf(program()).store(m_model, variable, contents);
    require(stored.has_value(), "{}", stored ? "" : stored.error().message);
    // The loader knows its open file by the address of its source, and the list of those has grown.
    m_loader.close();
    m_facts[variable].type = program().variables[variable].type;
    m_newWeights.push_back(variable);
}

VariableId Rewriter::addWeight(const std::string& stem, const Tensor& contents)
{
    const VariableId variable = declare(stem);
    store(variable, contents);
    return variable;
}

void Rewriter::makeWeight(VariableId id, const Tensor& contents)
{
    const OpId writer = m_uses[id].writer;
    Variable& variable = m_model.program.variables[id];
    if (variable.name.empty()) {
        variable.name = m_model.program.keep(m_names.claim(fmt::format("constant_{}", variable.number)));
    }
    store(id, contents);
    m_uses[id].writer = {};
    std::erase_if(m_model.program.ops[writer].outputs, [id](const Output& output) { return output.variable == id; });
    if (isUnread(writer)) {
        remove(writer);
        removeUnread();
    }
}

bool Rewriter::makeLiteral(OpId id, const Tensor& contents)
{
    const Type type{.dtype = contents.dtype, .shape = shapeOf(contents.dims)};
    const Op old = program().ops[id];
    const VariableId result = old.kind == OpKind::Feed ? old.outputs.front().variable : soleResultOf(id);
    const auto numbers = unlessRefused([&] { return smallCount(type) ? contents.numbers() : std::vector<double>(); });
    if (!result || !numbers ||
        !program().format->makeConstant(m_model.program, id, {.variable = result}, type, *numbers)) {
        return false;
    }
    m_model.program.variables[result].type = type;
    for (const Input& input : old.inputs) {
        dropRead(id, input.variable);
    }
    removeUnread();
    return true;
}

void Rewriter::replace(OpId id, Op op)
{
    dropReads(id);
    Op& old = m_model.program.ops[id];
    std::tie(op.scope, op.name, op.block, op.position) = std::tie(old.scope, old.name, old.block, old.position);
    if (old.semantics == Semantics::Onnx) {
        std::tie(op.domain, op.version) = std::tie(old.domain, old.version);
    }
    program().format->resolve(op);
    old = std::move(op);
    addReads(id);
    removeUnread();
}

void Rewriter::setOperand(OpId op, std::size_t position, VariableId variable)
{
    std::vector<Input>& inputs = m_model.program.ops[op].inputs;
    inputs.resize(std::max(inputs.size(), position + 1));
    dropRead(op, std::exchange(inputs[position].variable, variable));
    m_uses[variable].readers.push_back(op);
    removeUnread();
}

void Rewriter::setAttribute(OpId op, const Attribute& attribute)
{
    shears::setAttribute(m_model.program, op, attribute);
}

void Rewriter::redirect(VariableId from, VariableId to)
{
    for (const OpId reader : std::exchange(m_uses[from].readers, {})) {
        std::ranges::find(m_model.program.ops[reader].inputs, from, &Input::variable)->variable = to;
        m_uses[to].readers.push_back(reader);
    }
    m_released.push_back(from);
    removeUnread();
}

bool Rewriter::canTakeOver(OpId op, VariableId result) const
{
    // A block may use a name that is defined after it, but not one that is defined before it.
    const OpId writer = writerOf(result);
    const BlockId block = program().ops[op].block;
    return writer && program().ops[writer].block == block && !(m_uses[result].hasNamesake && m_hasOwners[block]);
}

void Rewriter::takeOver(OpId op, VariableId own, VariableId result)
{
    const OpId last = std::exchange(m_uses[result].writer, op);
    std::ranges::find(m_model.program.ops[op].outputs, own, &Output::variable)->variable = result;
    m_uses[own].writer = {};
    remove(last);
    removeUnread();
    redirect(own, result);
}

void Rewriter::dropInput(OpId feed)
{
    std::erase_if(m_model.program.inputs, [feed](const Endpoint& input) { return input.op == feed; });
}

void Rewriter::addReads(OpId op)
{
    for (const Input& input : program().ops[op].inputs) {
        if (input.variable) {
            m_uses[input.variable].readers.push_back(op);
        }
    }
}

void Rewriter::dropRead(OpId op, VariableId variable)
{
    if (variable) {
        // The latest reader is the likeliest to go, and a constant may have a hundred thousand.
        std::vector<OpId>& readers = m_uses[variable].readers;
        std::iter_swap(std::ranges::find(readers | std::views::reverse, op), readers.end() - 1);
        readers.pop_back();
        m_released.push_back(variable);
    }
}

void Rewriter::dropReads(OpId op)
{
    for (const Input& input : program().ops[op].inputs) {
        dropRead(op, input.variable);
    }
}

void Rewriter::remove(OpId op)
{
    m_isRemoved[op] = true;
    dropReads(op);
}

bool Rewriter::isUnread(OpId id) const
{
    const Op& op = program().ops[id];
    const auto isIdle = [&](const Output& output) {
        return !isWritten(op, output) || (isWrittenOnce(output.variable) && readersOf(output.variable).empty());
    };
    return isThere(id) && op.blocks.empty() && op.definition->behaviour != Behaviour::SideEffect &&
           std::ranges::all_of(op.outputs, isIdle);
}

void Rewriter::removeUnread()
{
    while (!m_released.empty()) {
        const OpId writer = m_uses[m_released.back()].writer;
        m_released.pop_back();
        if (writer && program().ops[writer].kind != OpKind::Feed && isUnread(writer)) {
            remove(writer);
        }
    }
}

void Rewriter::undeclareUnused()
{
    Program& own = m_model.program;
    Table<VariableId, bool> isUsed(own.variables.size(), false);
    for (const OpId id : own.ops.ids()) {
        const auto use = [&](const auto& port) {
            if (port.variable && isThere(id)) {
                isUsed[port.variable] = true;
            }
        };
        std::ranges::for_each(own.ops[id].inputs, use);
        std::ranges::for_each(own.ops[id].outputs, use);
    }
    for (Block& block : own.blocks) {
        std::erase_if(block.variables, [&](VariableId id) {
            const bool goes = m_uses[id].wasUsed && !isUsed[id] && std::ranges::count(block.parameters, id) == 0;
            own.variables[id].isWeight = own.variables[id].isWeight && !goes;
            return goes;
        });
    }
}

Model Rewriter::finish()
{
    undeclareUnused();
    Rebuilder rebuilder(program());
    for (const VariableId weight : m_newWeights) {
        if (auto op = program().variables[weight].isWeight
                          ? formatOf(program()).parameterOp(rebuilder.program(), weight)
                          : std::nullopt) {
            rebuilder.program().addOp(topBlock, std::move(*op));
        }
    }
    for (const Block& block : program().blocks) {
        // Loaders expect the feeds in one piece, before any op that has taken the place of one.
        std::vector<OpId> ops = block.ops;
        std::ranges::stable_partition(ops, [this](OpId op) {
            return program().ops[op].kind == OpKind::Parameter || program().ops[op].kind == OpKind::Feed;
        });
        for (const OpId op : ops) {
            if (isThere(op)) {
                rebuilder.keep(op, rebuilder.copyOf(op));
            }
        }
    }
    auto made = rebuilder.finish();
    require(made.has_value(), "{}", made ? "" : made.error().message);
    return {m_model.programFile, m_model.textForm,  std::move(*made),
            m_model.weights,     m_model.sideFiles, m_model.unpacked};
}

} // namespace shears::simplify
