#include "core/analysis/shapes/shapes.h"
#include "core/base/text.h"
#include "core/formats/census.h"
#include "core/formats/oddities.h"
#include "core/formats/onnx/graph_record.h"
#include "core/formats/onnx/onnx.h"
#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/skeleton.h"
#include "core/formats/op_facts.h"
#include "core/ops/onnx.h"
#include "core/program/value_numbering.h"

#include <set>
#include <unordered_map>

namespace shears::onnx {

namespace {

using Opsets = std::map<std::string_view, std::int64_t>;

Opsets opsetsIn(std::string_view message, int field)
{
    Opsets opsets;
    for (const wire::Field& opset : fieldsOf(message, field)) {
        opsets[domainNamed(fieldOf(opset.bytes, proto::OperatorSetIdProto::kDomainFieldNumber).bytes)] =
            static_cast<std::int64_t>(fieldOf(opset.bytes, proto::OperatorSetIdProto::kVersionFieldNumber).integer);
    }
    // The oldest files list none.
    opsets.try_emplace(defaultDomain, 1);
    return opsets;
}

std::optional<std::int64_t> integerOf(const Op& op, std::string_view name)
{
    const std::vector<Attribute> attributes = format().decodeAttributes(op);
    const Attribute* found = findAttribute(attributes, name);
    const auto* integer = found != nullptr && !found->isList ? std::get_if<std::int64_t>(found->items.data()) : nullptr;
    return integer != nullptr ? std::optional(*integer) : std::nullopt;
}

/// Notes whether a Dropout or a BatchNormalization may be in training mode, and what it has only for that.
void markMode(Op& op)
{
    const bool isDropout = op.definition->behaviour == Behaviour::RandomInTraining;
    if (!isDropout && (op.type != "BatchNormalization" || op.domain != defaultDomain)) {
        return;
    }
    constexpr std::int64_t firstWithoutIsTest = 7;
    bool trains = op.version < firstWithoutIsTest ? integerOf(op, "is_test").value_or(0) == 0
                                                  : integerOf(op, "training_mode").value_or(0) != 0;
    for (std::size_t i = 2; isDropout && i < op.inputs.size(); ++i) {
        op.inputs[i].isForTraining = true;
        trains = trains || op.inputs[i].variable;
    }
    for (std::size_t i = 1; !isDropout && i < op.outputs.size(); ++i) {
        op.outputs[i].isForTraining = true;
        trains = trains || op.outputs[i].variable;
    }
    op.isTest = !trains;
}

/// Exporters write -1 for an open size, but a weight can have none.
bool hasNegativeSize(const Type& type, const wire::Field& record)
{
    if (!type.shape || std::ranges::count(*type.shape, Dimension()) == 0) {
        return false;
    }
    if (record.number == proto::GraphProto::kInitializerFieldNumber ||
        record.number == proto::GraphProto::kSparseInitializerFieldNumber) {
        return true;
    }
    const auto declared = parsed<proto::ValueInfoProto>(record.bytes);
    const auto& axes = declared.type().tensor_type().shape().dim();
    return std::any_of(axes.begin(), axes.end(),
                       [](const auto& axis) { return axis.dim_value() < Dimension::unknown; });
}

class Reader {
public:
    Reader(Program& program, Opsets opsets) : m_program(program), m_opsets(std::move(opsets))
    {
        m_program.format = &format();
    }

    void read(GraphRecord graph, std::string_view source)
    {
        // Inner blocks add to both, which is rare enough to leave to chance.
        m_program.ops.reserve(graph.nodes.size() + graph.outputs.size());
        m_program.variables.reserve(graph.nodes.size() + graph.initializers.size() + graph.inputs.size());
        readBlock(std::move(graph), {.source = source});
        if (const Status numbered = numberValues(m_program); !numbered) {
            refuse("{}", numbered.error().message);
        }
    }

private:
    struct Scope {
        BlockId block;
        IdMap<std::string_view, VariableId> variables;
        std::unordered_map<std::string_view, wire::Field> declarations;
    };

    // This and readNode() call one another as deep as `deepestNesting` at most.
    void readBlock(GraphRecord graph, Block block)
    {
        require(m_scopes.size() < deepestNesting, "its blocks are nested more than {} deep", deepestNesting);
        m_census.addBlock();
        const BlockId id(m_program.blocks.size());
        block.original = id;
        m_program.blocks.add(std::move(block));
        m_scopes.push_back({id});
        countLinks(graph);
        if (graph.sortNodes()) {
            m_program.warnings.push_back(diagnostic({"unsorted-nodes"},
                                                    "The nodes of block {} are not listed in the order in which they "
                                                    "run. Their places count in that order, and they are saved in it.",
                                                    id.get()));
        }
        for (const auto* list : {&graph.outputs, &graph.valueInfos}) {
            for (const auto& [name, record] : *list) {
                const auto [known, isNew] = m_scopes.back().declarations.emplace(name, record);
                if (!isNew && !typeIn(known->second).shape && typeIn(record).shape) {
                    known->second = record;
                }
            }
        }
        for (const auto& [name, record] : graph.initializers) {
            Variable& weight = m_program.variables[define(name, record)];
            weight.isWeight = weight.isPersistent = true;
        }
        for (const auto& [name, record] : graph.inputs) {
            const VariableId known = m_scopes.back().variables.find(name);
            if ((!known || !m_program.variables[known].isWeight) && !isListedCapture(name, id)) {
                const VariableId parameter = define(name, record);
                m_program.blocks[id].parameters.push_back(parameter);
            }
        }
        for (const std::string_view node : graph.nodes) {
            readNode(node, id);
        }
        addOutputs(graph, id);
        m_scopes.pop_back();
    }

    void countLinks(const GraphRecord& graph)
    {
        for (const std::string_view node : graph.nodes) {
            forEachField(node, [this](const wire::Field& field) {
                if (field.number == proto::NodeProto::kInputFieldNumber ||
                    field.number == proto::NodeProto::kOutputFieldNumber) {
                    m_census.addLink();
                }
            });
        }
    }

    /// A branch has no inputs, but some tools list there what it takes from outside.
    bool isListedCapture(std::string_view name, BlockId block) const
    {
        const OpId owner = m_program.blocks[block].owner;
        return owner && m_program.ops[owner].definition->behaviour == Behaviour::Branch &&
               std::ranges::any_of(m_scopes, [name](const Scope& scope) { return bool(scope.variables.find(name)); });
    }

    void addOutputs(const GraphRecord& graph, BlockId block)
    {
        Op op{.type = "outputs",
              .definition = &onnxDefinition(defaultDomain, "outputs"),
              .semantics = Semantics::Onnx,
              .kind = OpKind::Yield,
              .isImplied = true};
        for (const GraphRecord::Named& output : graph.outputs) {
            require(!output.name.empty(), "an output of its block {} has no name", block.get());
            op.inputs.push_back({.variable = use(output.name)});
            if (block == topBlock) {
                op.type = "output";
                op.kind = OpKind::Fetch;
                m_census.addOp();
                m_program.outputs.push_back({output.name, m_program.addOp(block, op)});
                op.inputs.clear();
            }
        }
        if (block != topBlock) {
            m_program.addOp(block, std::move(op));
        }
    }

    VariableId define(std::string_view name, const wire::Field& record)
    {
        m_census.addVariable();
        Scope& scope = m_scopes.back();
        const VariableId id =
            m_program.addVariable({.name = name, .type = typeIn(record), .block = scope.block, .source = record.whole});
        checkRank(m_program.variables[id].type);
        if (hasNegativeSize(m_program.variables[id].type, record)) {
            warnOfNegativeSize(m_program, m_program.variables[id]);
        }
        if (std::exchange(scope.variables[name], id)) {
            m_program.warnings.push_back(
                diagnostic({"defined-twice"}, "{} is defined more than once, which ONNX does not allow.", quote(name)));
        }
        m_program.blocks[scope.block].variables.push_back(id);
        return id;
    }

    VariableId use(std::string_view name)
    {
        if (name.empty()) {
            return {};
        }
        for (auto scope = m_scopes.rbegin(); scope != m_scopes.rend(); ++scope) {
            if (const VariableId variable = scope->variables.find(name)) {
                return variable;
            }
        }
        m_program.warnings.push_back(
            diagnostic({"undefined-value"}, "{} is used, but nothing defines it.", quote(name)));
        m_census.addVariable();
        return m_scopes.front().variables[name] = m_program.addVariable({.name = name, .block = topBlock});
    }

    void readNode(std::string_view node, BlockId block)
    {
        m_census.addOp();
        Op op{.domain = defaultDomain, .source = node};
        std::vector<wire::Field> outputs;
        forEachField(node, [&](const wire::Field& field) {
            if (field.number == proto::NodeProto::kInputFieldNumber) {
                op.inputs.push_back({.variable = use(field.bytes)});
            } else if (field.number == proto::NodeProto::kOutputFieldNumber) {
                outputs.push_back(field);
            } else if (field.number == proto::NodeProto::kNameFieldNumber) {
                op.name = field.bytes;
            } else if (field.number == proto::NodeProto::kOpTypeFieldNumber) {
                op.type = field.bytes;
            } else if (field.number == proto::NodeProto::kDomainFieldNumber) {
                op.domain = domainNamed(field.bytes);
            }
        });
        // Exporters name a node by the path of the layer that made it.
        op.scope = op.name.substr(0, op.name.rfind('/') + 1);
        op.version = m_opsets[op.domain];
        op.definition = &onnxDefinition(op.domain, op.type, variantOf(op));
        op.semantics = Semantics::Onnx;
        const OpId id = m_program.addOp(block, std::move(op));
        for (const auto& [attribute, graph] : graphsOf(node)) {
            m_program.ops[id].blocks.emplace_back(m_program.blocks.size());
            const auto label = attribute.ends_with("_branch") ? attribute.substr(0, attribute.rfind('_')) : attribute;
            readBlock(GraphRecord::ofGraph(graph), {.parent = block, .owner = id, .label = label, .source = graph});
        }
        for (const wire::Field& output : outputs) {
            const auto declared = m_scopes.back().declarations.find(output.bytes);
            const wire::Field& record = declared == m_scopes.back().declarations.end() ? output : declared->second;
            m_program.ops[id].outputs.push_back(
                {.variable = output.bytes.empty() ? VariableId() : define(output.bytes, record)});
        }
        if (!m_program.ops[id].blocks.empty()) {
            markControl(m_program.ops[id]);
        }
        markMode(m_program.ops[id]);
    }

    /// ONNX spells as one op what the definitions tell apart.
    OnnxVariant variantOf(const Op& op) const
    {
        const auto shapeOf = [&](std::size_t position) {
            const VariableId id = position < op.inputs.size() ? op.inputs[position].variable : VariableId();
            return id && m_program.variables[id].isWeight ? *m_program.variables[id].type.shape : Shape();
        };
        if (op.type == "Resize" && op.version < 11) {
            return OnnxVariant::ResizeByScales;
        }
        if (op.type == "Gather" && shapeOf(0).size() == 2) {
            return OnnxVariant::EmbeddingGather;
        }
        return op.type == "Conv" && shapeOf(1).size() > 2 && shapeOf(1)[1].size == 1 && integerOf(op, "group") > 1
                   ? OnnxVariant::DepthwiseConv
                   : OnnxVariant::Plain;
    }

    /// An owner that is not of the expected form is kept whole.
    void markControl(Op& op)
    {
        op.control = Control::Whole;
        const bool isLoop = op.definition->behaviour == Behaviour::Loop;
        Handover handover;
        std::int64_t states = 0;
        std::int64_t parameters = 0;
        if (isLoop && op.type == "Loop") {
            handover = {.firstInput = 2, .firstParameter = 2, .firstYielded = 1};
            parameters = std::ssize(op.inputs);
            states = parameters - 2;
        } else if (isLoop) {
            // The first form of Scan takes the lengths of its sequences before all else.
            handover.firstInput = op.version < 9 ? 1 : 0;
            parameters = std::ssize(op.inputs) - handover.firstInput;
            const std::int64_t scanned = integerOf(op, "num_scan_inputs").value_or(0);
            states = scanned > 0 ? parameters - scanned : -1;
        } else if (op.definition->behaviour != Behaviour::Branch) {
            return;
        }
        if (states >= 0 && states <= std::ssize(op.outputs) && std::ssize(op.blocks) == (isLoop ? 1 : 2)) {
            handover.states = static_cast<std::uint32_t>(states);
            // Before opset 11, a Loop must have a state.
            const bool keepsState = op.type == "Loop" && op.version < 11 && states > 0;
            markHandover(m_program, op, handover, static_cast<std::size_t>(parameters), keepsState ? 1 : 0);
        }
    }

    Program& m_program;
    Opsets m_opsets;
    Census m_census;
    std::vector<Scope> m_scopes;
};

/// The local functions that a function calls, in any of its graphs.
std::set<FunctionKey> callsOf(std::string_view function)
{
    std::set<FunctionKey> calls;
    for (std::vector<std::string_view> nodes = GraphRecord::ofFunction(function).nodes; !nodes.empty();) {
        const std::string_view node = nodes.back();
        nodes.pop_back();
        calls.insert(calledBy(node));
        for (const auto& [attribute, graph] : graphsOf(node)) {
            std::ranges::copy(GraphRecord::ofGraph(graph).nodes, std::back_inserter(nodes));
        }
    }
    return calls;
}

/// Holds the result of callsOf(), so that each body is parsed once for all who follow the calls.
struct LocalFunction {
    std::string_view record;
    std::set<FunctionKey> calls;
};
using LocalFunctions = std::map<FunctionKey, LocalFunction>;

LocalFunctions localFunctionsOf(const Program& program)
{
    LocalFunctions functions;
    for (const auto& [key, record] : functionsOf(program.source)) {
        functions.emplace(key, LocalFunction{record, callsOf(record)});
    }
    return functions;
}

/// Strikes off each function once all that it calls are struck off. What remains never returns.
void warnOfRecursion(Program& program, const LocalFunctions& functions)
{
    std::map<FunctionKey, std::size_t> waitingFor;
    std::multimap<FunctionKey, FunctionKey> callers;
    std::vector<FunctionKey> done;
    for (const auto& [key, function] : functions) {
        for (const FunctionKey& called : function.calls) {
            if (functions.contains(called)) {
                ++waitingFor[key];
                callers.emplace(called, key);
            }
        }
        if (!waitingFor.contains(key)) {
            done.push_back(key);
        }
    }
    for (std::size_t next = 0; next < done.size(); ++next) {
        for (auto [call, end] = callers.equal_range(done[next]); call != end; ++call) {
            if (--waitingFor[call->second] == 0) {
                waitingFor.erase(call->second);
                done.push_back(call->second);
            }
        }
    }
    if (!waitingFor.empty()) {
        program.warnings.push_back(diagnostic(
            {"recursive-function"}, "The function {} leads into calls that never end, which ONNX does not allow.",
            quote(waitingFor.begin()->first.name)));
    }
}

/// Marks the calls of local functions that hold an op which may be in training mode, at any depth.
void markTrainingCalls(Program& program, const LocalFunctions& functions)
{
    std::multimap<FunctionKey, FunctionKey> callers;
    std::vector<FunctionKey> found;
    for (const auto& [key, function] : functions) {
        bool hasModes = false;
        for (const FunctionKey& called : function.calls) {
            callers.emplace(called, key);
            hasModes = hasModes || called.name == "Dropout" || called.name == "BatchNormalization";
        }
        const auto body =
            unlessRefused([&, bytes = function.record] { return hasModes ? readFunction(bytes) : Program(); });
        if (body && std::ranges::any_of(body->ops, [](const Op& op) { return op.isTest == false; })) {
            found.push_back(key);
        }
    }
    std::set<FunctionKey> training(found.begin(), found.end());
    for (std::size_t next = 0; next < found.size(); ++next) {
        for (auto [call, end] = callers.equal_range(found[next]); call != end; ++call) {
            if (training.insert(call->second).second) {
                found.push_back(call->second);
            }
        }
    }
    for (Op& op : program.ops) {
        if (!training.empty() && training.contains(calledBy(op.source))) {
            op.isTest = false;
        }
    }
}

void fillInTypes(Program& program)
{
    Shapes shapes = inferShapes(program);
    for (const ValueId value : program.values.ids()) {
        Type& declared = program.variables[program.values[value].variable].type;
        Type type = withNamedSymbols(std::move(shapes.facts[value].type));
        if (declared == Type()) {
            declared = std::move(type);
        } else if (declared.kind == TypeKind::Tensor && type.kind == TypeKind::Tensor) {
            declared.dtype = declared.dtype == DType::Unknown ? type.dtype : declared.dtype;
            declared.shape = declared.shape ? declared.shape : type.shape;
        }
    }
}

Program readProgram(WeightReader& file)
{
    Program program;
    program.source = program.keep(readSkeleton(file));
    const std::vector<wire::Field> graphs = fieldsOf(program.source, proto::ModelProto::kGraphFieldNumber);
    requireSound(graphs.size() == 1);
    const std::uint64_t version = fieldOf(program.source, proto::ModelProto::kIrVersionFieldNumber).integer;
    // They follow the graph, so a file that ends just there would seem whole.
    require(version < 3 || fieldOf(program.source, proto::ModelProto::kOpsetImportFieldNumber).number != 0,
            "it lists no opsets, so it may be cut short; copy or export it again");
    Opsets opsets = opsetsIn(program.source, proto::ModelProto::kOpsetImportFieldNumber);
    program.version = fmt::format("IR {}, opset {}", version, opsets[defaultDomain]);
    Reader(program, std::move(opsets)).read(GraphRecord::ofGraph(graphs.front().bytes), graphs.front().bytes);
    const LocalFunctions functions = localFunctionsOf(program);
    warnOfRecursion(program, functions);
    markTrainingCalls(program, functions);
    fillInTypes(program);
    return program;
}

Result<Model> readWith(WeightSource file, std::vector<WeightSource> data)
{
    auto reader = WeightReader::openAndStamp(file);
    SHEARS_TRY(reader);
    return unlessRefused([&] {
        Model model{.programFile = file.file, .program = readProgram(*reader)};
        model.weights = indexWeights(model.program, std::move(file), std::move(data));
        return model;
    });
}

} // namespace

Program readFunction(std::string_view function)
{
    Program program;
    Reader(program, opsetsIn(function, proto::FunctionProto::kOpsetImportFieldNumber))
        .read(GraphRecord::ofFunction(function), function);
    return program;
}

/// This leaves the elements of all but small tensors in the file, and infers the types that the file does not record.
Result<Model> OnnxFormat::read(WeightSource file, FileKind /*kind*/) const
{
    return readWith(std::move(file), {});
}

Result<Model> modelOf(std::string bytes, const Path& shownAs, std::vector<WeightSource> data)
{
    return readWith({.file = shownAs, .memory = std::make_shared<const std::string>(std::move(bytes))},
                    std::move(data));
}

} // namespace shears::onnx
