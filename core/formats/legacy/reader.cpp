#include "core/base/text.h"
#include "core/formats/census.h"
#include "core/formats/legacy/legacy.h"
#include "core/formats/legacy/types.h"
#include "core/formats/oddities.h"
#include "core/formats/op_facts.h"
#include "core/formats/training_ops.h"
#include "core/formats/wire.h"
#include "core/program/names.h"
#include "core/program/step_block.h"
#include "core/program/value_numbering.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <unordered_map>

namespace shears::legacy {

namespace {

using Attr = proto::OpDesc::Attr;

std::string versionText(std::int64_t version)
{
    return version <= 0 ? "" : fmt::format("{}.{}.{}", version / 1'000'000, version / 1000 % 1000, version % 1000);
}

class Reader {
public:
    explicit Reader(std::string bytes)
    {
        m_program.format = &format();
        m_program.source = m_program.keep(std::move(bytes));
    }

    Result<Program> read()
    {
        scan(m_program.source, [this](const wire::Field& field) { readProgramField(field); });
        require(!m_isSound || !m_program.blocks.empty(), "it holds no blocks");
        m_declared = Table<BlockId, Scope>(m_program.blocks.size());
        Table<BlockId, std::vector<std::string_view>> opRecords;
        for (const BlockId block : m_program.blocks.ids()) {
            opRecords.add(readDeclarations(block));
        }
        for (const BlockId block : m_program.blocks.ids()) {
            for (const std::string_view record : opRecords[block]) {
                readOp(block, record);
            }
        }
        // The version comes after the blocks, so a file that has one did not lose its last block by being cut.
        require(m_isSound && (!m_lacksBlock || m_hasVersion), "it is cut short or damaged; copy or export it again");
        markStepBlocks();
        handOverNames();
        std::ranges::copy(m_feeds | std::views::values, std::back_inserter(m_program.inputs));
        std::ranges::copy(m_fetches | std::views::values, std::back_inserter(m_program.outputs));
        SHEARS_TRY(numberValues(m_program));
        markTrainingOps(m_program);
        warnOfBlocks();
        warnOfUndeclared();
        return std::move(m_program);
    }

private:
    using Scope = IdMap<std::string_view, VariableId>;
    using Columns = std::multimap<std::int32_t, Endpoint>;

    struct DeclaredType {
        Type type;
        bool isHolder = false;
        bool hasNegativeSize = false;
    };

    template <typename Visit>
    void scan(std::string_view message, Visit&& visit)
    {
        m_isSound = wire::forEachField(message, std::forward<Visit>(visit)) && m_isSound;
    }

    void parse(google::protobuf::MessageLite& message, std::string_view bytes)
    {
        m_isSound = wire::parse(message, bytes) && m_isSound;
    }

    void warnOfBlocks()
    {
        for (const BlockId id : m_program.blocks.ids()) {
            BlockId above = m_program.blocks[id].parent;
            for (std::size_t depth = 0; above && above != id && depth < deepestNesting; ++depth) {
                above = m_program.blocks[above].parent;
            }
            if (above == id) {
                m_program.warnings.push_back(diagnostic({"odd-block"}, "Block {} is among its own parents.", id.get()));
            }
        }
        for (const OpId id : m_program.ops.ids()) {
            const Op& op = m_program.ops[id];
            if (op.control == Control::Whole && op.blocks.empty() && !op.definition->captureSlot.empty()) {
                m_program.warnings.push_back(
                    diagnostic({"odd-block"}, "{} has no block that it could run.", describe(m_program, id)));
            }
        }
    }

    void warnOfUndeclared()
    {
        for (const Value& value : m_program.values) {
            if (const Variable& variable = m_program.variables[value.variable];
                !value.writer && value.origin != Origin::Argument && variable.source.empty()) {
                m_program.warnings.push_back(
                    diagnostic({"undefined-value"}, "{} is used, but nothing defines it.", quote(variable.name)));
            }
        }
    }

    void handOverNames()
    {
        m_program.variablesByName = std::move(m_declared[topBlock]);
        for (const BlockId block : m_program.blocks.ids()) {
            if (block == topBlock) {
                continue;
            }
            for (const VariableId id : m_program.blocks[block].variables) {
                VariableId& known = m_program.variablesByName[m_program.variables[id].name];
                known = known ? known : id;
            }
        }
    }

    BlockId blockAt(std::int32_t index) const
    {
        const BlockId block(static_cast<std::size_t>(index));
        return index >= 0 && m_program.blocks.contains(block) ? block : BlockId();
    }

    void readProgramField(const wire::Field& field)
    {
        using Desc = proto::ProgramDesc;
        if (field.number == Desc::kBlocksFieldNumber) {
            m_census.addBlock();
            m_program.blocks.add({.original = BlockId(m_program.blocks.size()), .source = field.bytes});
        } else if (field.number == Desc::kVersionFieldNumber || field.number == Desc::kEarlyVersionFieldNumber) {
            proto::Version version;
            parse(version, field.bytes);
            m_program.version = versionText(version.version());
            m_hasVersion = true;
        } else if (field.number == Desc::kOpVersionMapFieldNumber) {
            proto::OpVersionMap versions;
            parse(versions, field.bytes);
            for (const auto& pair : versions.pair()) {
                m_opVersions[pair.op_name()] = pair.op_version().version();
            }
        }
    }

    /// Returns the records of the block's ops, which can be read once all names are known.
    std::vector<std::string_view> readDeclarations(BlockId id)
    {
        using Desc = proto::BlockDesc;
        std::vector<std::string_view> opRecords;
        std::vector<std::string_view> variableRecords;
        Block& block = m_program.blocks[id];
        scan(block.source, [&](const wire::Field& field) {
            if (field.number == Desc::kVarsFieldNumber) {
                m_census.addVariable();
                variableRecords.push_back(field.bytes);
            } else if (field.number == Desc::kOpsFieldNumber) {
                m_census.addOp();
                opRecords.push_back(field.bytes);
            } else if (field.number == Desc::kParentIdxFieldNumber && id != topBlock) {
                block.parent = blockAt(field.int32());
                if (!block.parent && field.int32() != -1) {
                    m_program.warnings.push_back(diagnostic({"odd-block"},
                                                            "Block {} has block {} as its parent, which is missing.",
                                                            id.get(), field.int32()));
                }
            } else if (field.number == Desc::kForwardBlockIdxFieldNumber) {
                block.forward = blockAt(field.int32());
            }
        });
        m_declared[id].reserve(variableRecords.size());
        if (id == topBlock) {
            m_program.variables.reserve(variableRecords.size());
            m_program.ops.reserve(opRecords.size());
        }
        for (const std::string_view record : variableRecords) {
            readVariable(id, record);
        }
        return opRecords;
    }

    /// Most variables share their type with many others.
    const DeclaredType& decodeOnce(std::string_view record)
    {
        const auto [entry, isNew] = m_types.try_emplace(record);
        if (isNew) {
            proto::VarType declared;
            parse(declared, record);
            const proto::VarType::Type kind = declared.type();
            const auto& sizes = declared.lod_tensor().tensor().dims();
            entry->second = {decodeType(declared),
                             kind == proto::VarType::FEED_MINIBATCH || kind == proto::VarType::FETCH_LIST,
                             std::ranges::any_of(sizes, [](std::int64_t size) { return size < Dimension::unknown; })};
            checkRank(entry->second.type);
        }
        return entry->second;
    }

    void readVariable(BlockId block, std::string_view record)
    {
        using Desc = proto::VarDesc;
        Variable variable{.block = block, .source = record};
        std::string_view type;
        scan(record, [&](const wire::Field& field) {
            if (field.number == Desc::kNameFieldNumber) {
                variable.name = field.bytes;
            } else if (field.number == Desc::kTypeFieldNumber) {
                type = field.bytes;
            } else if (field.number == Desc::kPersistableFieldNumber) {
                variable.isPersistent = field.integer != 0;
            }
        });
        const DeclaredType& declared = decodeOnce(type);
        variable.type = declared.type;
        variable.isHolder = declared.isHolder;
        const TypeKind kind = variable.type.kind;
        variable.isWeight = variable.isPersistent && kind != TypeKind::Opaque && kind != TypeKind::Array;

        if (declared.hasNegativeSize) {
            warnOfNegativeSize(m_program, variable);
        }
        // Weights live in the root scope wherever they are declared.
        if (variable.isWeight && block != topBlock) {
            VariableId& top = m_declared[topBlock][variable.name];
            if (!top) {
                Variable hoisted = variable;
                hoisted.block = topBlock;
                top = m_program.addVariable(std::move(hoisted));
            }
            variable.storage = top;
        }
        const std::string_view name = variable.name;
        const VariableId id = m_program.addVariable(std::move(variable));
        if (std::exchange(m_declared[block][name], m_program.variables[id].storage)) {
            m_program.warnings.push_back(
                diagnostic({"defined-twice"}, "{} is declared more than once in block {}.", quote(name), block.get()));
        }
        m_program.blocks[block].variables.push_back(id);
    }

    /// Looks in the block itself, then breadth-first through forward blocks and parents.
    VariableId resolve(BlockId block, std::string_view name)
    {
        m_census.addLink();
        if (name == noVariable) {
            return {};
        }
        m_searched.assign(1, block);
        for (std::size_t i = 0; i < m_searched.size() && i <= 2 * deepestNesting; ++i) {
            const BlockId next = m_searched[i];
            if (const VariableId found = m_declared[next].find(name)) {
                return found;
            }
            for (const BlockId outer : {m_program.blocks[next].forward, m_program.blocks[next].parent}) {
                if (outer && std::ranges::find(m_searched, outer) == m_searched.end()) {
                    m_searched.push_back(outer);
                }
            }
        }
        VariableId& undeclared = m_declared[topBlock][name];
        if (!undeclared) {
            m_census.addVariable();
            undeclared = m_program.addVariable({.name = name, .block = topBlock});
        }
        return undeclared;
    }

    template <typename Port>
    void readSlot(BlockId block, std::string_view record, std::vector<Port>& ports)
    {
        const std::size_t first = ports.size();
        std::string_view slot;
        scan(record, [&](const wire::Field& field) {
            if (field.number == proto::OpDesc::Slot::kParameterFieldNumber) {
                slot = field.bytes;
            } else if (field.number == proto::OpDesc::Slot::kArgumentsFieldNumber) {
                ports.push_back({.variable = resolve(block, field.bytes)});
            }
        });
        for (std::size_t i = first; i < ports.size(); ++i) {
            ports[i].slot = slot;
        }
    }

    /// Takes what gives the program its structure. All other attributes stay undecoded.
    void readAttribute(BlockId block, std::string_view record, Op& op, std::int32_t& column)
    {
        std::string_view name;
        std::string_view text;
        std::int32_t integer = 0;
        std::int32_t type = 0;
        const std::size_t firstInput = op.inputs.size();
        scan(record, [&](const wire::Field& field) {
            if (field.number == Attr::kNameFieldNumber) {
                name = field.bytes;
            } else if (field.number == Attr::kTypeFieldNumber) {
                type = field.int32();
            } else if (field.number == Attr::kIFieldNumber || field.number == Attr::kLFieldNumber ||
                       field.number == Attr::kBFieldNumber) {
                integer = field.int32();
            } else if (field.number == Attr::kSFieldNumber) {
                text = field.bytes;
            } else if (field.number == Attr::kVarNameFieldNumber || field.number == Attr::kVarsNameFieldNumber) {
                op.inputs.push_back({.variable = resolve(block, field.bytes), .isAttribute = true});
            }
        });
        for (std::size_t i = firstInput; i < op.inputs.size(); ++i) {
            op.inputs[i].slot = name;
        }
        if (type == proto::BLOCK || type == proto::BLOCKS) {
            readBlockAttribute(record, op);
        } else if (name == "op_role") {
            op.role = static_cast<std::uint32_t>(integer);
        } else if (name == "op_namescope") {
            op.scope = text;
        } else if (name == "is_test") {
            op.isTest = integer != 0;
        } else if (name == "col") {
            column = integer;
        }
    }

    void readBlockAttribute(std::string_view record, Op& op)
    {
        Attr attr;
        parse(attr, record);
        if (attr.type() == proto::BLOCK) {
            attr.add_blocks_idx(attr.block_idx());
        }
        op.control = Control::Whole;
        for (const std::int32_t index : attr.blocks_idx()) {
            if (index > 0 && blockAt(index)) {
                m_census.addLink();
                op.blocks.push_back(blockAt(index));
            } else if (index > 0 && !std::exchange(m_lacksBlock, true)) {
                m_program.warnings.push_back(
                    diagnostic({"odd-block"}, "The attribute {} of an op refers to block {}, which is missing.",
                               quote(attr.name()), index));
            }
        }
    }

    void readOp(BlockId block, std::string_view record)
    {
        using Desc = proto::OpDesc;
        Op op{.source = record};
        std::int32_t column = 0;
        scan(record, [&](const wire::Field& field) {
            if (field.number == Desc::kInputsFieldNumber) {
                readSlot(block, field.bytes, op.inputs);
            } else if (field.number == Desc::kOutputsFieldNumber) {
                readSlot(block, field.bytes, op.outputs);
            } else if (field.number == Desc::kTypeFieldNumber) {
                op.type = field.bytes;
            } else if (field.number == Desc::kAttrsFieldNumber) {
                readAttribute(block, field.bytes, op, column);
            }
        });
        format().resolve(op);
        if (const auto version = m_opVersions.find(op.type); version != m_opVersions.end()) {
            op.version = version->second;
        }

        const OpId id(m_program.ops.size());
        const bool canBeEnd = block == topBlock && op.blocks.empty();
        if (canBeEnd && op.type == "feed" && op.outputs.size() == 1 && op.outputs.front().variable) {
            op.kind = OpKind::Feed;
            op.inputs.clear();
            m_feeds.insert({column, {m_program.variables[op.outputs.front().variable].name, id}});
        } else if (canBeEnd && op.type == "fetch" && op.inputs.size() == 1 && op.inputs.front().variable) {
            op.kind = OpKind::Fetch;
            op.outputs.clear();
            m_fetches.insert({column, {m_program.variables[op.inputs.front().variable].name, id}});
        } else {
            const auto isGradient = [this](const Output& output) {
                return output.variable && m_program.variables[output.variable].name.ends_with("@GRAD");
            };
            op.isTraining = isTrainingOp(op) || (!op.role && std::ranges::any_of(op.outputs, isGradient));
            markWrites(op);
            markControl(op);
        }
        m_program.addOp(block, std::move(op));
    }

    void markWrites(Op& op) const
    {
        if (op.control != Control::None) {
            return;
        }
        const bool keepsStatistics = op.definition->behaviour == Behaviour::KeepsStatistics;
        const bool isFrozen = keepsStatistics && isInTestMode(format().decodeAttributes(op));
        for (Output& output : op.outputs) {
            const auto isRead = [&] {
                return std::ranges::find(op.inputs, output.variable, &Input::variable) != op.inputs.end();
            };
            if (!output.variable) {
                continue;
            }
            const bool isWeight = m_program.variables[output.variable].isWeight;
            if (op.definition->behaviour == Behaviour::Copies && isRead()) {
                output.write = Write::None;
            } else if (keepsStatistics && output.slot != "Y" && output.slot != "Out" && isRead()) {
                output.write = isFrozen ? Write::None : Write::Statistics;
            } else if (op.definition->behaviour == Behaviour::WritesPartly || (isWeight && isRead())) {
                // Kernels that update a weight, such as optimizers, insist on one name for both ends.
                output.write = Write::InPlace;
            }
        }
    }

    static void markControl(Op& op)
    {
        if (op.blocks.empty()) {
            return;
        }
        if (op.definition->behaviour == Behaviour::Loop && op.blocks.size() == 1) {
            op.control = Control::Loop;
        } else if (op.definition->behaviour == Behaviour::Branch) {
            op.control = Control::Branch;
        }
        if (op.control == Control::Whole) {
            for (Output& output : op.outputs) {
                output.write = Write::InPlace;
            }
            return;
        }
        // Without a scalar condition, a conditional block runs if all its inputs have elements.
        const bool testsInputs =
            op.type.starts_with("conditional_block") && !isSet(format().decodeAttributes(op), "is_scalar_condition");
        for (Input& input : op.inputs) {
            input.isPassedOn = input.slot == op.definition->captureSlot && !input.isAttribute && !testsInputs;
        }
        for (Output& output : op.outputs) {
            output.write = output.slot == op.definition->resultSlot ? Write::None : Write::Whole;
        }
    }

    /// A `recurrent` op is a loop like any other, unless a backward block relies on all its steps.
    void markStepBlocks()
    {
        const auto hasForward = [](const Block& block) { return static_cast<bool>(block.forward); };
        if (m_program.blocks.size() == 1 || std::ranges::any_of(m_program.blocks, hasForward)) {
            return;
        }
        for (const OpId id : m_program.ops.ids()) {
            const std::optional<StepBlock> steps = stepBlockOf(m_program, id);
            if (!steps) {
                continue;
            }
            Op& op = m_program.ops[id];
            op.control = Control::Loop;
            for (Input& input : op.inputs) {
                input.isPassedOn = input.slot == op.definition->captureSlot;
            }
            for (const StepBlock::Entry& entry : std::span(steps->entries).subspan(1)) {
                op.inputs[entry.input].isPassedOn = true;
            }
            for (Output& output : op.outputs) {
                output.write = Write::Whole;
            }
        }
    }

    Program m_program;
    Census m_census;
    Table<BlockId, Scope> m_declared;
    std::map<std::string, std::int64_t, std::less<>> m_opVersions;
    Columns m_feeds;
    Columns m_fetches;
    bool m_isSound = true;
    bool m_lacksBlock = false;
    bool m_hasVersion = false;
    std::unordered_map<std::string_view, DeclaredType> m_types;
    // This is kept between calls, to spare an allocation for each name.
    std::vector<BlockId> m_searched;
};

} // namespace

Result<Program> read(std::string bytes)
{
    auto program = unlessRefused([&] { return Reader(std::move(bytes)).read(); });
    return program ? std::move(*program) : fail(program);
}

} // namespace shears::legacy
