#include "core/formats/census.h"
#include "core/formats/oddities.h"
#include "core/formats/op_facts.h"
#include "core/formats/pir/attributes.h"
#include "core/formats/pir/json_text.h"
#include "core/formats/pir/pir.h"
#include "core/formats/pir/pir_format.h"
#include "core/formats/pir/types.h"
#include "core/formats/training_ops.h"
#include "core/program/value_numbering.h"

#include <re2/re2.h>
#include <simdjson.h>

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <unordered_map>

namespace shears::pir {

namespace {

namespace ondemand = simdjson::ondemand;

/// Whether the text of a type holds a number below -1.
bool hasNegativeSize(std::string_view type)
{
    static const RE2 negative(R"([\[,]\s*-([2-9]|1\d))");
    return RE2::PartialMatch({type.data(), type.size()}, negative);
}

/// A cut numbers the values that it adds from the highest id on.
std::int64_t checkedId(std::int64_t id)
{
    require(id < std::numeric_limits<std::int64_t>::max() / 2, "the id of its value %{} is out of range", id);
    return id;
}

std::string_view dialectName(std::string_view id)
{
    static const std::map<std::string_view, std::string_view> names{
        {"0", "builtin"}, {"1", "pd_op"}, {"2", "cf"}, {"3", "custom_op"}, {"4", "pd_dist"}};
    const auto known = names.find(id);
    return known == names.end() ? id : known->second;
}

/// Lists the operands that an op changes in place.
std::vector<Alias> aliasesOf(const Op& op)
{
    // These two break the rule that a final underscore marks a change in place.
    const bool isInPlace = op.type == "array_pop" || (op.type.ends_with('_') && op.type != "share_data_");
    if (!isInPlace) {
        return {};
    }
    return op.definition->aliases.empty() ? std::vector<Alias>{{0, 0}} : op.definition->aliases;
}

/// A result or a block argument as the file lists it.
struct Definition {
    std::int64_t id = 0;
    std::string_view type;
};

/// What an op's record says, gathered first because its keys may come in any order.
struct Record {
    std::vector<std::int64_t> operands;
    std::vector<Definition> results;
    std::string_view attributes;
    std::string_view resultAttributes;
    std::string_view name;
    std::int64_t column = 0;
};

class Reader {
public:
    explicit Reader(std::string text)
    {
        text.reserve(text.size() + simdjson::SIMDJSON_PADDING);
        m_program.format = &format();
        m_program.source = m_program.keep(std::move(text));
    }

    Result<Model> read()
    {
        const std::string_view text = m_program.source;
        m_document = m_parser.iterate(text.data(), text.size(), text.size() + simdjson::SIMDJSON_PADDING);
        // Few ops take less text than this, and memory that is reserved but never touched costs nothing.
        constexpr std::size_t shortOp = 300;
        makeRoomForOps(text.size() / shortOp);
        bool isPir = false;
        for (ondemand::field field : m_document.get_object()) {
            if (field.key() == "base_code") {
                isPir = readBaseCode(field.value());
            } else if (field.key() == "program") {
                for (ondemand::value region : field.value()["regions"]) {
                    readRegion(region, OpId(), 0);
                }
            }
        }
        require(m_document.current_location().error() == simdjson::OUT_OF_BOUNDS,
                "more text follows the end of its JSON; copy or export it again");
        require(isPir && !m_program.blocks.empty(), "it is JSON, but not a Paddle program");
        require(std::ranges::count(m_program.blocks, OpId(), &Block::owner) == 1,
                "it has more than one outermost block, which Paddle never writes");
        m_parser = ondemand::parser(); // Its index is larger than the file.
        m_byId.reserve(m_definitionCount);
        m_program.variables.reserve(m_definitionCount);
        link();
        SHEARS_TRY(numberValues(m_program));
        markTrainingOps(m_program);
        return Model{.program = std::move(m_program)};
    }

private:
    void makeRoomForOps(std::size_t count)
    {
        m_opRoom = std::min(count, mostOps);
        m_program.ops.reserve(m_opRoom);
        m_records.reserve(m_opRoom);
    }

    bool readBaseCode(ondemand::object code)
    {
        bool isPir = false;
        for (ondemand::field field : code) {
            if (field.key() == "magic") {
                isPir = field.value().get_string().value() == "pir";
            } else if (field.key() == "version") {
                m_program.version = say("version {}", field.value().get_uint64().value());
            }
        }
        return isPir;
    }

    /// The text from `start` to where the parser now stands.
    std::string_view textSince(const char* start) { return trimmedRange(start, m_document.current_location().value()); }

    /// Passes over a list or an object, and returns its text.
    std::string_view skip(ondemand::value value)
    {
        const char* start = value.raw_json_token().data();
        if (value.type() == ondemand::json_type::array) {
            value.get_array().value().raw_json().value();
        } else {
            value.get_object().value().raw_json().value();
        }
        return textSince(start);
    }

    /// A string that lives as long as the program: a range of the file, unless it has escapes.
    std::string_view keepString(ondemand::value value)
    {
        const std::string_view token = value.raw_json_token();
        const std::string_view text = value.get_string();
        return token.substr(1).starts_with(text) ? token.substr(1, text.size()) : m_program.keep(std::string(text));
    }

    // The three functions for regions, blocks and ops call one another as deep as `deepestNesting` at most.
    void readRegion(ondemand::value region, OpId owner, std::size_t depth)
    {
        require(depth < deepestNesting, "its blocks are nested more than {} deep", deepestNesting);
        for (ondemand::value block : region["blocks"]) {
            readBlock(block, owner, depth);
        }
    }

    void readBlock(ondemand::value value, OpId owner, std::size_t depth)
    {
        const char* start = value.raw_json_token().data();
        m_census.addBlock();
        const BlockId id(m_program.blocks.size());
        m_program.blocks.add(
            {.parent = owner ? m_program.ops[owner].block : BlockId(), .owner = owner, .original = id});
        m_arguments.add({});
        if (owner) {
            m_program.ops[owner].blocks.push_back(id);
        }
        std::string_view opList;
        for (ondemand::field field : value.get_object()) {
            if (field.key() == "args") {
                for (const ondemand::value argument : field.value()) {
                    m_arguments[id].push_back(readDefinition(argument));
                }
            } else if (field.key() == "ops") {
                const char* listStart = field.value().raw_json_token().data();
                for (const ondemand::value op : field.value()) {
                    readOp(op, id, depth);
                }
                opList = textSince(listStart);
            }
        }
        require(!opList.empty(), "its block {} has no list of ops; copy or export it again", id.get());
        // Nothing but its ops ever changes in the top block, and the writer need not search a large file for them.
        m_program.blocks[id].source = owner ? textSince(start) : opList;
    }

    void readOp(ondemand::value value, BlockId block, std::size_t depth)
    {
        const char* start = value.raw_json_token().data();
        m_census.addOp();
        // Doubling would copy a file of tiny ops over and over.
        if (m_program.ops.size() == m_opRoom) {
            makeRoomForOps(8 * (m_opRoom + 1));
        }
        const OpId id = m_program.addOp(block, {});
        m_records.add({});
        for (ondemand::field field : value.get_object()) {
            const ondemand::raw_json_string key = field.key();
            if (key == "#") {
                setType(m_program.ops[id], keepString(field.value()));
            } else if (key == "A") {
                readAttributes(field.value(), id);
            } else if (key == "I") {
                for (ondemand::value operand : field.value()) {
                    m_census.addLink();
                    m_records[id].operands.push_back(checkedId(operand["%"]));
                }
            } else if (key == "O" && field.value().type() == ondemand::json_type::object) {
                m_records[id].results.push_back(readDefinition(field.value()));
            } else if (key == "O") {
                for (const ondemand::value result : field.value()) {
                    m_records[id].results.push_back(readDefinition(result));
                }
            } else if (key == "OA") {
                m_records[id].resultAttributes = skip(field.value());
            } else if (key == "regions") {
                for (const ondemand::value region : field.value()) {
                    readRegion(region, id, depth + 1);
                }
            }
        }
        m_program.ops[id].source = textSince(start);
    }

    static void setType(Op& op, std::string_view name)
    {
        const std::size_t dot = name.find('.');
        if (name == "p") {
            op.domain = "builtin";
            op.type = "parameter";
        } else if (dot == std::string_view::npos) {
            op.type = name;
        } else {
            op.domain = dialectName(name.substr(0, dot));
            op.type = name.substr(dot + 1);
        }
    }

    Definition readDefinition(ondemand::value value)
    {
        Definition definition;
        m_census.addVariable();
        ++m_definitionCount;
        for (ondemand::field field : value.get_object()) {
            if (field.key() == "%" || field.key() == "#") {
                definition.id = checkedId(field.value().get_int64());
            } else if (field.key() == "TT") {
                definition.type = skip(field.value());
            }
        }
        return definition;
    }

    /// Takes what gives the program its structure. All other attributes stay undecoded.
    void readAttributes(ondemand::value list, OpId id)
    {
        const char* start = list.raw_json_token().data();
        Record& record = m_records[id];
        for (ondemand::value entry : list) {
            if (entry.type() == ondemand::json_type::string) {
                record.name = keepString(entry);
            } else if (entry.type() == ondemand::json_type::object) {
                readAttribute(entry.get_object(), record, m_program.ops[id]);
            }
        }
        record.attributes = textSince(start);
    }

    void readAttribute(ondemand::object entry, Record& record, Op& op)
    {
        std::string_view name;
        std::string_view text;
        std::int64_t integer = 0;
        for (ondemand::field field : entry) {
            ondemand::value payload;
            if (field.key() == "N") {
                name = field.value().get_string();
            } else if (field.key() == "AT" && field.value()["D"].get(payload) == simdjson::SUCCESS) {
                if (payload.type() == ondemand::json_type::string) {
                    text = keepString(payload);
                } else if (payload.type() == ondemand::json_type::number && payload.is_integer()) {
                    integer = payload.get_number().value().get_int64();
                } else if (payload.type() == ondemand::json_type::boolean) {
                    integer = payload.get_bool().value() ? 1 : 0;
                }
            }
        }
        if (name == "name" || name == "output_name" || name == "parameter_name") {
            record.name = text;
        } else if (name == "struct_name") {
            op.scope = text;
        } else if (name == "is_test") {
            op.isTest = integer != 0;
        } else if (name == "col") {
            record.column = integer;
        } else if (name == "op_role" && integer >= 0) {
            op.role = static_cast<std::uint32_t>(integer);
        }
    }

    VariableId define(const Definition& definition, BlockId block, VariableId storage = {})
    {
        if (definition.id == 0) {
            return {};
        }
        // Most values share their type with many others.
        const auto [type, isNewType] = m_types.try_emplace(definition.type);
        if (isNewType) {
            type->second = decodeType(definition.type);
            checkRank(type->second);
        }
        const VariableId id = m_program.addVariable({.number = definition.id,
                                                     .type = type->second,
                                                     .block = block,
                                                     .storage = storage,
                                                     .source = definition.type});
        if (isNewType && hasNegativeSize(definition.type)) {
            warnOfNegativeSize(m_program, m_program.variables[id]);
        }
        const VariableId earlier = std::exchange(m_byId[definition.id], id);
        require(!earlier, "it defines the value %{} twice, or uses it before defining it", definition.id);
        m_program.blocks[block].variables.push_back(id);
        return id;
    }

    /// Whether a variable is of the user's own block, or was there before an op that holds the user.
    bool isVisible(VariableId variable, OpId user) const
    {
        const OpId holder = m_program.enclosingOp(user, m_program.variables[variable].block);
        return holder && (holder == user || !m_ownersResults.contains({holder, variable}));
    }

    VariableId use(std::int64_t number, OpId user)
    {
        if (number == 0) {
            return {};
        }
        const VariableId defined = m_byId.find(number);
        VariableId& variable = defined && !isVisible(defined, user) ? m_outOfReach[number] : m_byId[number];
        if (!variable) {
            m_census.addVariable();
            variable = m_program.addVariable({.number = number, .block = topBlock});
            m_program.warnings.push_back(
                diagnostic({"undefined-value"}, "The value %{} is used, but nothing defines it.", number));
        }
        return variable;
    }

    /// Turns ids into variables. Ops are numbered in the order of the file, in which definitions precede uses.
    void link()
    {
        std::multimap<std::int64_t, Endpoint> fetches;
        // A cut moves its fetch ops to the end, so whatever reads the result of one reads its operand instead.
        std::unordered_map<std::int64_t, std::int64_t> fetchedIds;
        for (const OpId id : m_program.ops.ids()) {
            Op& op = m_program.ops[id];
            const Record& record = m_records[id];
            format().resolve(op);
            op.kind = kindOf(op, record);
            op.isTraining = isTrainingOp(op);
            op.inputs.reserve(record.operands.size());
            for (const std::int64_t operand : record.operands) {
                const auto fetched = fetchedIds.find(operand);
                op.inputs.push_back({.variable = use(fetched == fetchedIds.end() ? operand : fetched->second, id)});
            }
            linkResults(op, record);
            for (const Output& output : op.blocks.empty() ? std::span<const Output>() : op.outputs) {
                m_ownersResults.emplace(id, output.variable);
            }
            for (const BlockId block : op.blocks) {
                for (const Definition& argument : m_arguments[block]) {
                    if (const VariableId parameter = define(argument, block)) {
                        m_program.blocks[block].parameters.push_back(parameter);
                    }
                }
            }
            if (op.kind == OpKind::Feed) {
                m_program.inputs.push_back({record.name, id});
            } else if (op.kind == OpKind::Fetch) {
                fetches.emplace(record.column, Endpoint{record.name, id});
                if (!record.results.empty() && record.results.front().id != 0) {
                    fetchedIds.emplace(record.results.front().id,
                                       m_program.variables[op.inputs.front().variable].number);
                }
            }
            giveName(op, record.name);
        }
        std::ranges::copy(fetches | std::views::values, std::back_inserter(m_program.outputs));
        for (Op& op : m_program.ops) {
            markControl(op);
        }
    }

    static OpKind kindOf(const Op& op, const Record& record)
    {
        const bool definesOne = record.results.size() == 1 && record.results.front().id != 0;
        const bool readsOne = record.operands.size() == 1 && record.operands.front() != 0;
        if (op.type == "parameter" && definesOne) {
            // One that is not persistable, such as the dropout state of an `rnn`, is not in the weights file.
            const std::size_t first = record.resultAttributes.find_first_not_of("[ \t\r\n");
            const bool isStored = first == std::string_view::npos || record.resultAttributes[first] != '0';
            return isStored ? OpKind::Parameter : OpKind::Compute;
        }
        // A cut moves its ends freely, so they can depend on nothing else.
        const bool canBeEnd = op.block == topBlock && op.blocks.empty();
        const bool readsNone = std::ranges::all_of(record.operands, [](std::int64_t id) { return id == 0; });
        if ((op.type == "data" || op.type == "feed") && definesOne && readsNone && canBeEnd) {
            return isSet(decodeEntries(record.resultAttributes), "persistable") ? OpKind::Parameter : OpKind::Feed;
        }
        if (op.type == "fetch" && readsOne && canBeEnd) {
            return OpKind::Fetch;
        }
        if (op.type == "shadow_output" && readsOne) {
            return OpKind::Label;
        }
        return op.type == "yield" ? OpKind::Yield : OpKind::Compute;
    }

    void linkResults(Op& op, const Record& record)
    {
        std::vector<Alias> aliases = aliasesOf(op);
        const bool keepsStatistics = op.definition->behaviour == Behaviour::KeepsStatistics;
        if (keepsStatistics && !aliases.empty() && isInTestMode(decodeEntries(record.attributes))) {
            aliases.clear();
        }
        op.outputs.reserve(record.results.size());
        for (std::size_t i = 0; i < record.results.size(); ++i) {
            const auto alias = std::ranges::find(aliases, i, &Alias::result);
            const bool isAlias = alias != aliases.end() && alias->operand < op.inputs.size();
            if (const VariableId operand = isAlias ? op.inputs[alias->operand].variable : VariableId()) {
                op.outputs.push_back(
                    {.variable = define(record.results[i], op.block, m_program.variables[operand].storage),
                     .write = keepsStatistics ? Write::Statistics : Write::InPlace});
            } else {
                op.outputs.push_back({.variable = define(record.results[i], op.block)});
            }
        }
    }

    void giveName(const Op& op, std::string_view name)
    {
        if (op.kind == OpKind::Feed || op.kind == OpKind::Parameter) {
            Variable& variable = m_program.variables[op.outputs.front().variable];
            variable.name = name;
            variable.isWeight = variable.isPersistent = op.kind == OpKind::Parameter;
        } else if (op.kind == OpKind::Fetch || op.kind == OpKind::Label) {
            Variable& variable = m_program.variables[op.inputs.front().variable];
            variable.name = variable.name.empty() ? name : variable.name;
        }
    }

    /// An owner that is not of the expected form is kept whole.
    void markControl(Op& op)
    {
        if (op.blocks.empty()) {
            return;
        }
        op.control = Control::Whole;
        const auto results = static_cast<std::uint32_t>(op.outputs.size());
        if (op.definition->behaviour == Behaviour::Loop && op.blocks.size() == 1 && op.inputs.size() == results + 1) {
            markHandover(m_program, op, {.firstInput = 1, .firstYielded = 1, .states = results}, results);
        } else if (op.definition->behaviour == Behaviour::Branch) {
            markHandover(m_program, op, {}, 0);
        }
    }

    Program m_program;
    Census m_census;
    ondemand::parser m_parser;
    ondemand::document m_document;
    std::size_t m_definitionCount = 0;
    std::size_t m_opRoom = 0;
    Table<OpId, Record> m_records;
    Table<BlockId, std::vector<Definition>> m_arguments;
    IdMap<std::int64_t, VariableId> m_byId;
    /// What stands in for a value where it does not exist, or not yet.
    IdMap<std::int64_t, VariableId> m_outOfReach;
    std::set<std::pair<OpId, VariableId>> m_ownersResults;
    std::unordered_map<std::string_view, Type> m_types;
};

} // namespace

Result<Model> PirFormat::read(WeightSource file, FileKind /*kind*/) const
{
    auto text = contentOf(file);
    SHEARS_TRY(text);
    try {
        return Reader(std::move(*text)).read();
    } catch (const Refusal& refusal) {
        return fail("{}", refusal.cause);
    } catch (const simdjson::simdjson_error& error) {
        if (error.error() == simdjson::MEMALLOC) {
            throw std::bad_alloc();
        }
        if (error.error() == simdjson::UTF8_ERROR) {
            return fail("its text is not UTF-8; save it as UTF-8, or export it again");
        }
        return fail("its JSON is cut short or damaged; copy or export it again");
    }
}

} // namespace shears::pir
