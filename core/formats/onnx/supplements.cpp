#include "core/base/text.h"
#include "core/formats/onnx/onnx_format.h"
#include "core/formats/onnx/skeleton.h"

#include <algorithm>
#include <unordered_map>

namespace shears::onnx {
namespace {

/// What a field of a message means to a comparison.
enum class FieldUse : std::uint8_t { Content, Ignored, NameOfValue, Declaration };

FieldUse useOfField(Message message, int number)
{
    using enum Message;
    using namespace proto;
    // These are newer than the library's schema.
    constexpr int nodeMetadata = 9;
    constexpr int graphMetadata = 16;
    constexpr int tensorMetadata = 16;
    constexpr int functionValueInfo = 12;
    constexpr int functionMetadata = 14;
    static const std::map<std::pair<Message, int>, FieldUse> uses{
        {{Function, FunctionProto::kInputFieldNumber}, FieldUse::NameOfValue},
        {{Function, FunctionProto::kOutputFieldNumber}, FieldUse::NameOfValue},
        {{Function, FunctionProto::kDocStringFieldNumber}, FieldUse::Ignored},
        {{Function, functionValueInfo}, FieldUse::Ignored},
        {{Function, functionMetadata}, FieldUse::Ignored},
        {{Graph, GraphProto::kInputFieldNumber}, FieldUse::Declaration},
        {{Graph, GraphProto::kOutputFieldNumber}, FieldUse::Declaration},
        {{Graph, GraphProto::kValueInfoFieldNumber}, FieldUse::Ignored},
        {{Graph, GraphProto::kNameFieldNumber}, FieldUse::Ignored},
        {{Graph, GraphProto::kDocStringFieldNumber}, FieldUse::Ignored},
        {{Graph, graphMetadata}, FieldUse::Ignored},
        {{Node, NodeProto::kInputFieldNumber}, FieldUse::NameOfValue},
        {{Node, NodeProto::kOutputFieldNumber}, FieldUse::NameOfValue},
        {{Node, NodeProto::kNameFieldNumber}, FieldUse::Ignored},
        {{Node, NodeProto::kDocStringFieldNumber}, FieldUse::Ignored},
        {{Node, nodeMetadata}, FieldUse::Ignored},
        {{Message::Attribute, AttributeProto::kDocStringFieldNumber}, FieldUse::Ignored},
        {{Message::Tensor, TensorProto::kNameFieldNumber}, FieldUse::Ignored},
        {{Message::Tensor, TensorProto::kDocStringFieldNumber}, FieldUse::Ignored},
        {{Message::Tensor, TensorProto::kExternalDataFieldNumber}, FieldUse::Ignored},
        {{Message::Tensor, TensorProto::kDataLocationFieldNumber}, FieldUse::Ignored},
        {{Message::Tensor, tensorMetadata}, FieldUse::Ignored},
    };
    const auto found = uses.find({message, number});
    return found == uses.end() ? FieldUse::Content : found->second;
}

/// Digests one record, in which each value counts by the order of its first mention and not by its name.
class RecordDigest {
public:
    explicit RecordDigest(const Weights& weights) : m_weights(weights) {}

    std::uint64_t of(Message message, std::string_view record)
    {
        m_pending = {{message, record}};
        while (!m_pending.empty()) {
            const auto [kind, bytes] = m_pending.back();
            m_pending.pop_back();
            addMessage(kind, bytes);
        }
        return std::hash<std::string>()(m_trace) | 1U;
    }

private:
    void add(std::uint64_t number) { wire::appendVarint(m_trace, number); }
    void add(std::string_view bytes) { add(std::hash<std::string_view>()(bytes)); }

    void addName(std::string_view name) { add(m_numbers.try_emplace(name, m_numbers.size()).first->second); }

    void addRange(const WeightRecord& range)
    {
        constexpr std::uint64_t pieceSize = 1 << 20;
        auto reader = WeightReader::open(m_weights.sources[range.source]);
        std::string piece;
        for (std::uint64_t start = 0; start < range.size; start += pieceSize) {
            piece.resize(std::min(pieceSize, range.size - start));
            require(reader && reader->read(range.offset + start, piece.data(), piece.size()),
                    "its file has changed, or ends too soon");
            add(piece);
        }
    }

    void addMessage(Message kind, std::string_view record)
    {
        add(static_cast<std::uint64_t>(kind));
        forEachField(record, [&](const wire::Field& field) {
            const FieldUse use = useOfField(kind, field.number);
            const Message child = childOf(kind, field.number);
            if (use == FieldUse::Ignored) {
                return;
            }
            if (kind == Message::Tensor && field.number == holeField) {
                add(static_cast<std::uint64_t>(holeIn(field).number));
                addRange(holeIn(field).range);
                return;
            }
            add(static_cast<std::uint64_t>(field.number));
            if (use == FieldUse::NameOfValue) {
                addName(field.bytes);
            } else if (use == FieldUse::Declaration ||
                       (kind == Message::Graph && child != Message::Node && child != Message::Other)) {
                addName(nameIn(field));
            }
            if (child != Message::Other) {
                m_pending.emplace_back(child, field.bytes);
            } else if (use == FieldUse::Content) {
                add(field.whole);
            }
        });
        // A data file that is missing is reported with the weights.
        const auto external = kind == Message::Tensor ? externalOf(record) : std::nullopt;
        if (const auto range = external ? rangeOf(*external, m_weights) : std::nullopt) {
            add(static_cast<std::uint64_t>(proto::TensorProto::kRawDataFieldNumber));
            addRange(*range);
        }
    }

    const Weights& m_weights;
    std::vector<std::pair<Message, std::string_view>> m_pending;
    /// The empty name stands for an operand that is left out, so it has a number of its own.
    std::unordered_map<std::string_view, std::size_t> m_numbers{{"", 0}};
    /// Holds a number for each thing that counts, in the order of the walk.
    std::string m_trace;
};

Supplement textSupplement(OpId op, std::string title, std::string_view text)
{
    return {op, {}, std::move(title), std::hash<std::string_view>()(text) | 1U, std::string(text)};
}

/// Tells whether a tensor of this type can be loaded, and is then compared as a weight is.
bool isLoadable(const Type& type)
{
    return rawSize(type) && type.dtype != DType::Float4E2M1;
}

void addOfModel(const Model& model, std::vector<Supplement>& found)
{
    const std::string_view source = model.program.source;
    const auto digest = [&](Message kind, std::string_view record) {
        return RecordDigest(model.weights).of(kind, record);
    };
    for (const wire::Field& field : fieldsOf(source, proto::ModelProto::kMetadataPropsFieldNumber)) {
        const auto entry = parsed<proto::StringStringEntryProto>(field.bytes);
        found.push_back(textSupplement({}, say("metadata {}", quote(entry.key())), entry.value()));
    }
    for (const auto& [key, record] : functionsOf(source)) {
        const std::string name =
            fmt::format("{}.{}{}{}", key.domain, key.name, key.overload.empty() ? "" : ":", key.overload);
        found.push_back({.title = say("function {}", quote(name)), .digest = digest(Message::Function, record)});
    }
    for (const wire::Field& field : fieldsOf(source, proto::ModelProto::kTrainingInfoFieldNumber)) {
        found.push_back({.title = say("training information"), .digest = digest(Message::Training, field.bytes)});
    }
    const std::string_view graph = model.program.blocks[topBlock].source;
    for (const wire::Field& field : fieldsOf(graph, proto::GraphProto::kQuantizationAnnotationFieldNumber)) {
        found.push_back({.title = say("quantization annotations"), .digest = digest(Message::Other, field.bytes)});
    }
}

void addOfOp(const Model& model, OpId id, std::vector<Supplement>& found)
{
    const Program& program = model.program;
    const Op& op = program.ops[id];
    if (const std::string_view overload = calledBy(op.source).overload; !overload.empty()) {
        found.push_back(textSupplement(id, say("overload"), overload));
    }
    const bool isStored = program.format->storesResult(op) && op.outputs.size() == 1 && op.outputs.front().variable;
    if (isStored && isLoadable(program.variables[op.outputs.front().variable].type)) {
        return;
    }
    const std::vector<wire::Field> records = fieldsOf(op.source, proto::NodeProto::kAttributeFieldNumber);
    const std::vector<shears::Attribute> attributes = program.format->decodeAttributes(op);
    for (std::size_t i = 0; i < attributes.size(); ++i) {
        // Of such an attribute, the decoded form tells only the type.
        if (attributes[i].kind == shears::Attribute::Kind::Unknown) {
            found.push_back({id,
                             {},
                             printable(attributes[i].name),
                             RecordDigest(model.weights).of(Message::Attribute, records[i].bytes)});
        }
    }
}

} // namespace

std::vector<std::pair<std::string, std::string>> OnnxFormat::propertiesOf(const Model& model) const
try {
    const std::string_view source = model.program.source;
    std::vector<std::pair<std::string, std::string>> properties;
    if (const std::string_view name = fieldOf(source, proto::ModelProto::kProducerNameFieldNumber).bytes;
        !name.empty()) {
        const std::string_view version = fieldOf(source, proto::ModelProto::kProducerVersionFieldNumber).bytes;
        properties.emplace_back(say("Producer"), fmt::format("{} {}", name, version));
    }
    std::ranges::copy(*metadataOf(model.program), std::back_inserter(properties));
    return properties;
} catch (const std::runtime_error&) {
    // A damaged entry does not keep a model from being looked at.
    return {};
}

Result<std::vector<Supplement>> OnnxFormat::supplementsOf(const Model& model) const
{
    return unlessRefused([&] {
        std::vector<Supplement> found;
        addOfModel(model, found);
        for (const OpId id : model.program.ops.ids()) {
            addOfOp(model, id, found);
        }
        for (const VariableId id : model.program.variables.ids()) {
            if (const Variable& variable = model.program.variables[id];
                variable.isWeight && !isLoadable(variable.type)) {
                const wire::Field record = asField(variable.source);
                const Message kind = childOf(Message::Graph, record.number);
                found.push_back({.variable = id, .digest = RecordDigest(model.weights).of(kind, record.bytes)});
            }
        }
        return found;
    });
}

} // namespace shears::onnx
