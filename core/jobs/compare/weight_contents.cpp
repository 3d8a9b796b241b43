#include "core/jobs/compare/weight_contents.h"

#include "core/base/text.h"
#include "core/formats/weight_loader.h"
#include "core/tensor/difference.h"

#include <cstring>

namespace shears::compare {
namespace {

constexpr std::uint64_t pieceSize = std::uint64_t{1} << 18U;

/// Reads one payload after another, keeping their file open.
class Payloads {
public:
    explicit Payloads(const Model& model) : m_model(model), m_loader(model) {}

    /// Goes to a variable's payload and returns its size, or nothing if it has no payload that can be read.
    std::optional<std::uint64_t> open(VariableId id)
    {
        const Variable& variable = m_model.program.variables[id];
        const auto found = m_model.weights.records.find(variable.name);
        if (variable.isWeight && found != m_model.weights.records.end() &&
            found->second.size >= found->second.payloadSize) {
            m_record = &found->second;
            return m_record->payloadSize;
        }
        // It is encoded in the program itself.
        m_record = nullptr;
        m_decoded = m_loader.load(variable).value_or(Tensor());
        return m_decoded.hasData() ? std::optional(m_decoded.byteCount()) : std::nullopt;
    }

    /// Reads the piece that begins at `start`. It is valid until the next call.
    Result<std::string_view> read(std::uint64_t start)
    {
        if (m_record == nullptr) {
            return std::string_view(reinterpret_cast<const char*>(m_decoded.memory.get()), m_decoded.byteCount())
                .substr(start, pieceSize);
        }
        const WeightSource& source = m_model.weights.sources[m_record->source];
        if (!m_reader || m_source != m_record->source) {
            auto reader = WeightReader::open(source);
            SHEARS_TRY(reader);
            m_reader = std::move(*reader);
            m_source = m_record->source;
        }
        m_piece.resize(std::min(pieceSize, m_record->payloadSize - start));
        if (!m_reader->read(m_record->offset + m_record->size - m_record->payloadSize + start, m_piece.data(),
                            m_piece.size())) {
            return fail("Cannot read {}: the file has changed.", quotePath(source.file));
        }
        return m_piece;
    }

private:
    const Model& m_model;
    WeightLoader m_loader;
    const WeightRecord* m_record = nullptr;
    Tensor m_decoded;
    std::optional<WeightReader> m_reader;
    std::size_t m_source = 0;
    std::string m_piece;
};

bool needsDigest(const Model& model, ValueId id)
{
    const Value& value = model.program.values[id];
    return value.origin == Origin::Weight ||
           (WeightLoader(model).isStored(id) &&
            std::ranges::count(model.program.attributes(value.writer), Attribute::Kind::Unknown, &Attribute::kind) > 0);
}

Tensor tensorOf(std::string_view piece, DType dtype)
{
    Tensor tensor = Tensor::allocate(dtype, {static_cast<std::int64_t>(piece.size() / elementSize(dtype))});
    std::memcpy(tensor.memory.get(), piece.data(), tensor.byteCount());
    return tensor;
}

} // namespace

Result<Digests> digestWeights(const Model& model, const Progress& progress)
{
    Payloads payloads(model);
    Digests digests(model.program.variables.size(), 0);
    const std::uint64_t total = model.weights.payloadSize();
    std::uint64_t done = 0;
    for (const ValueId value : model.program.values.ids()) {
        const VariableId id = model.program.values[value].variable;
        const auto size = needsDigest(model, value) ? payloads.open(id) : std::nullopt;
        if (!size) {
            continue;
        }
        digests[id] = mixed(*size);
        for (std::uint64_t start = 0; start < *size; start += pieceSize) {
            const auto piece = payloads.read(start);
            SHEARS_TRY(piece);
            digests[id] = mixed(digests[id], hashOf(*piece));
            done += piece->size();
            if (progress && !progress(done, total)) {
                return fail("Comparing was cancelled.");
            }
        }
    }
    return digests;
}

Result<std::string> describeContents(const Model& a, VariableId weightA, const Model& b, VariableId weightB,
                                     const Progress& progress)
{
    const std::string vague = say("other contents");
    Payloads first(a);
    Payloads second(b);
    const auto size = first.open(weightA);
    const Type& type = a.program.variables[weightA].type;
    if (!size || size != second.open(weightB) || type.kind != TypeKind::Tensor || elementSize(type.dtype) == 0) {
        return vague;
    }
    Difference total;
    for (std::uint64_t start = 0; start < *size; start += pieceSize) {
        const auto before = first.read(start);
        const auto after = second.read(start);
        SHEARS_TRY(before);
        SHEARS_TRY(after);
        const auto piece = unlessRefused([&] {
            return differenceOf(tensorOf(*before, type.dtype), tensorOf(*after, type.dtype), Strictness::Types);
        });
        // Pieces that cannot be read as numbers are a mismatch in no element.
        if (!piece || (piece->count == 0 && !piece->mismatch.empty())) {
            return vague;
        }
        total.count += piece->count;
        total.largest = std::max(total.largest, piece->largest);
        if (progress && !progress(start, *size)) {
            return fail("Comparing was cancelled.");
        }
    }
    if (total.count == 0) {
        return say("the same values in other bits");
    }
    if (*size == elementSize(type.dtype)) {
        return say("its value differs by {:.3g}", total.largest);
    }
    return say("{} of {} {}, by {}{:.3g}", withThousands(total.count),
               counted(*size / elementSize(type.dtype), "value"), total.count == 1 ? say("differs") : say("differ"),
               total.count == 1 ? "" : say("up to "), total.largest);
}

} // namespace shears::compare
