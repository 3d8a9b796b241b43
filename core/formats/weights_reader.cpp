#include "core/formats/weights_reader.h"

#include "core/base/text.h"
#include "core/formats/file_kind.h"
#include "core/formats/legacy/types.h"
#include "core/formats/wire.h"

#include <algorithm>
#include <bit>
#include <functional>
#include <set>

namespace shears {
namespace {

static_assert(std::endian::native == std::endian::little, "Paddle's records are little-endian");

/// Walks over records. After the first fault, every read gives 0.
class RecordScanner {
public:
    enum class Fault { None, CutShort, Malformed };

    explicit RecordScanner(WeightReader& reader, std::uint64_t offset = 0) : m_reader(reader), m_offset(offset) {}

    Fault fault() const { return m_fault; }
    std::uint64_t remaining() const { return m_reader.size() - m_offset; }

    /// `stored` gets the type that the record states.
    WeightRecord scan(TypeKind kind, Type& stored)
    {
        WeightRecord record{.offset = m_offset};
        if (kind == TypeKind::Vocabulary) {
            for (auto entries = take<std::uint64_t>(); entries > 0 && m_fault == Fault::None; --entries) {
                skip(take<std::uint64_t>());
                skip(sizeof(std::int32_t));
            }
            record.payloadSize = m_offset - record.offset;
        } else {
            expect(take<std::uint32_t>() == 0);
            if (kind == TypeKind::SelectedRows) {
                skip(take<std::uint64_t>(), sizeof(std::int64_t));
                skip(sizeof(std::int64_t));
            } else {
                skipLod();
            }
            record.payloadSize = scanTensor(stored);
        }
        record.size = m_offset - record.offset;
        return record;
    }

private:
    void expect(bool condition, Fault fault = Fault::Malformed)
    {
        if (!condition && m_fault == Fault::None) {
            m_fault = fault;
        }
    }

    void read(char* into, std::size_t count)
    {
        const std::uint64_t start = m_offset;
        skip(count);
        expect(m_fault != Fault::None || m_reader.read(start, into, count), Fault::CutShort);
    }

    template <typename T>
    T take()
    {
        T value = 0;
        read(reinterpret_cast<char*>(&value), sizeof value);
        return value;
    }

    void skip(std::uint64_t count, std::uint64_t sizeOfEach = 1)
    {
        expect(count <= remaining() / sizeOfEach, Fault::CutShort);
        m_offset += m_fault == Fault::None ? count * sizeOfEach : 0;
    }

    void skipLod()
    {
        constexpr std::uint64_t mostLevels = 64;
        auto levels = take<std::uint64_t>();
        expect(levels <= mostLevels);
        for (; levels > 0 && m_fault == Fault::None; --levels) {
            skip(take<std::uint64_t>());
        }
    }

    std::uint64_t scanTensor(Type& stored)
    {
        constexpr std::uint32_t longestDescription = 4096;
        expect(take<std::uint32_t>() == 0);
        const auto length = take<std::uint32_t>();
        expect(length <= longestDescription);
        std::string description(std::min(length, longestDescription), '\0');
        read(description.data(), description.size());
        expect(wire::parse(m_tensor, description));
        stored = legacy::decodeTensor(m_tensor);
        expect(elementSize(stored.dtype) > 0);
        expect(std::ranges::none_of(*stored.shape, [](const Dimension& dimension) { return dimension.size < 0; }));

        // A double is exact far beyond any file's size, and cannot overflow.
        const double bytes = estimatedBytes(stored, 0);
        expect(bytes <= static_cast<double>(remaining()), Fault::CutShort);
        const std::uint64_t payload = m_fault == Fault::None ? static_cast<std::uint64_t>(bytes) : 0;
        skip(payload);
        return payload;
    }

    WeightReader& m_reader;
    std::uint64_t m_offset;
    Fault m_fault = Fault::None;
    proto::VarType::TensorDesc m_tensor;
};

bool agrees(const Type& declared, const Type& stored)
{
    if (declared.kind == TypeKind::Vocabulary) {
        return true;
    }
    if (declared.dtype != DType::Unknown && declared.dtype != stored.dtype) {
        return false;
    }
    if (!declared.shape || declared.kind == TypeKind::SelectedRows) {
        return true;
    }
    // Paddle 2.5 changed scalars from shape [1] to rank 0, and reads either for the other.
    const Shape one{Dimension{1}};
    const auto fits = [](const Dimension& a, const Dimension& b) { return a.size < 0 || a.size == b.size; };
    return std::ranges::equal(declared.shape->empty() ? one : *declared.shape,
                              stored.shape->empty() ? one : *stored.shape, fits);
}

/// Adds a source that holds the records of `variables`, back to back. Records have no names, so only their order and
/// their types tell whose they are, and a fault casts doubt on every record that it may have shifted.
class SourceIndexer {
public:
    SourceIndexer(const Program& program, std::span<const VariableId> variables, Weights& weights)
        : m_program(program), m_variables(variables), m_weights(weights), m_records(variables.size())
    {
    }

    void index(WeightSource source)
    {
        m_file = source.file;
        if (auto reader = WeightReader::openAndStamp(source)) {
            m_weights.sources.push_back(std::move(source));
            scan(*reader);
        } else {
            m_weights.problems.push_back(reader.error().message);
            distrustFrom(0);
        }
        for (std::size_t i = 0; i < m_records.size(); ++i) {
            m_weights.records.emplace_hint(m_weights.records.end(), variable(i).name, m_records[i]);
        }
    }

private:
    const Variable& variable(std::size_t i) const { return m_program.variables[m_variables[i]]; }

    void report(const std::string& cause)
    {
        m_weights.problems.push_back(fmt::format("{} {}.", quotePath(m_file), cause));
    }

    /// Puts the latest problem on the records from `first` on.
    void distrustFrom(std::size_t first)
    {
        for (WeightRecord& record : std::span(m_records).subspan(first)) {
            record.problem = record.problem.value_or(m_weights.problems.size() - 1);
        }
    }

    void scan(WeightReader& reader)
    {
        RecordScanner scanner(reader);
        for (std::size_t i = 0; i < m_records.size(); ++i) {
            const bool isAtEnd = scanner.remaining() == 0;
            Type stored;
            const WeightRecord record = scanner.scan(variable(i).type.kind, stored);
            if (scanner.fault() != RecordScanner::Fault::None) {
                reportEnd(i, isAtEnd, scanner.fault());
                distrustFrom(!m_mismatches.empty() ? 0 : (isAtEnd ? countUnshifted() : i));
                return;
            }
            m_records[i] = record;
            m_records[i].source = m_weights.sources.size() - 1;
            if (!agrees(variable(i).type, stored)) {
                report(say("holds {} for the weight {}, which the program declares as {}", fullText(stored),
                           quote(variable(i).name), fullText(variable(i).type)));
                m_records[i].problem = m_weights.problems.size() - 1;
                m_mismatches.push_back(i);
            }
            m_stored.push_back(std::move(stored));
        }
        if (scanner.remaining() > 0) {
            const std::string last = m_records.empty() ? "none" : quote(variable(m_records.size() - 1).name);
            report(say("holds {} more than the program's weights (the last is {}), so it belongs to another program",
                       byteSize(scanner.remaining()), last));
            distrustFrom(0);
        } else if (mayBeInAnotherOrder()) {
            distrustFrom(0);
        }
    }

    void reportEnd(std::size_t i, bool isAtEnd, RecordScanner::Fault fault)
    {
        const FileKind kind = kindOfFile(m_file).value_or(FileKind::Unknown);
        const std::size_t later = m_records.size() - i - 1;
        const std::string others = later > 0 ? say(" and {} more", withThousands(later)) : "";
        if (i == 0 && kind != FileKind::WeightRecords && kind != FileKind::Unknown && !isProgram(kind)) {
            m_weights.problems.push_back(explainKind(m_file, kind));
        } else if (isAtEnd) {
            report(say("ends too early, and lacks the weight {}{}", quote(variable(i).name), others));
        } else if (fault == RecordScanner::Fault::CutShort) {
            report(say("is cut short, and lacks the weight {}{}", quote(variable(i).name), others));
        } else {
            report(say("holds no tensor where the weight {} should be", quote(variable(i).name)));
        }
    }

    /// A file with too few whole records may lack any of the weights, not only the last. This counts the records at its
    /// start that stay with the same weights when all are matched from the end instead.
    std::size_t countUnshifted() const
    {
        std::size_t records = m_stored.size();
        for (std::size_t weights = m_records.size(); weights > records && records > 0; --weights) {
            records -= agrees(variable(weights - 1).type, m_stored[records - 1]) ? 1 : 0;
        }
        return records;
    }

    /// A few weights of other sizes, as after a change of classes, leave the rest in place. That is not so if most
    /// differ, or if two have changed places.
    bool mayBeInAnotherOrder() const
    {
        std::set<std::string> wanted;
        for (const std::size_t i : m_mismatches) {
            wanted.insert(fullText(variable(i).type));
        }
        return 2 * m_mismatches.size() > m_records.size() ||
               std::ranges::any_of(m_mismatches, [&](std::size_t i) { return wanted.contains(fullText(m_stored[i])); });
    }

    const Program& m_program;
    std::span<const VariableId> m_variables;
    Weights& m_weights;
    Path m_file;
    std::vector<WeightRecord> m_records;
    /// The types of the records that have been read whole.
    std::vector<Type> m_stored;
    std::vector<std::size_t> m_mismatches;
};

Status compareStamp(const WeightSource& source, const FileStamp& now)
{
    if (now != source.stamp) {
        return fail("{} has changed since the model was opened; open the model again.", quotePath(source.file));
    }
    return {};
}

} // namespace

std::vector<VariableId> weightsInFileOrder(const Program& program)
{
    std::vector<VariableId> weights;
    for (const VariableId id : program.variables.ids()) {
        if (program.variables[id].isWeight) {
            weights.push_back(id);
        }
    }
    const auto name = [&program](VariableId id) { return program.variables[id].name; };
    std::ranges::stable_sort(weights, {}, name);
    weights.erase(std::ranges::unique(weights, {}, name).begin(), weights.end());
    return weights;
}

Weights indexCombinedWeights(const Program& program, WeightSource source)
{
    Weights weights{.layout = Weights::Layout::Combined, .location = source.file};
    const std::vector<VariableId> variables = weightsInFileOrder(program);
    SourceIndexer(program, variables, weights).index(std::move(source));
    return weights;
}

Weights indexWeightFiles(const Program& program, const Path& folder)
{
    Weights weights{.layout = Weights::Layout::PerVariable, .location = folder};
    bool foundAny = false;
    for (const VariableId& id : weightsInFileOrder(program)) {
        const std::string_view name = program.variables[id].name;
        const std::optional<Path> file = fileOfWeight(name);
        if (Path path = file ? folder / *file : Path(); isFile(path)) {
            foundAny = true;
            SourceIndexer(program, {&id, 1}, weights).index({.file = std::move(path)});
        } else {
            weights.problems.push_back(say("The folder {} {} file for the weight {}.",
                                           quotePath(absolutePath(folder.empty() ? "." : folder)),
                                           file ? say("has no") : say("cannot hold a"), quote(name)));
            weights.records.emplace(name, WeightRecord{.problem = weights.problems.size() - 1});
        }
    }
    return foundAny ? weights : Weights();
}

Status checkUnchanged(const WeightSource& source)
{
    return source.memory ? Status() : stampOf(source.file).and_then(std::bind_front(compareStamp, std::cref(source)));
}

Result<WeightReader> WeightReader::openUnchecked(const WeightSource& source)
{
    WeightReader reader;
    reader.m_memory = source.memory;
    if (!source.memory) {
        auto file = FileReader::open(source.file);
        SHEARS_TRY(file);
        reader.m_file = std::move(*file);
    }
    return reader;
}

Result<WeightReader> WeightReader::openAndStamp(WeightSource& source)
{
    auto reader = openUnchecked(source);
    source.stamp = reader ? reader->m_file.stamp() : FileStamp();
    return reader;
}

Result<WeightReader> WeightReader::open(const WeightSource& source)
{
    auto reader = openUnchecked(source);
    SHEARS_TRY(reader && !source.memory ? compareStamp(source, reader->m_file.stamp()) : Status());
    return reader;
}

Status WeightReader::select(const WeightSource& source)
{
    if (m_selected != &source) {
        auto opened = open(source);
        SHEARS_TRY(opened);
        *this = std::move(*opened);
        m_selected = &source;
    }
    return {};
}

bool WeightReader::read(std::uint64_t offset, char* into, std::size_t count)
{
    if (!m_memory) {
        return m_file.read(offset, into, count);
    }
    return offset <= m_memory->size() && m_memory->copy(into, count, static_cast<std::size_t>(offset)) == count;
}

Type storedType(WeightReader& reader, const WeightRecord& record)
{
    if (record.bareType) {
        return *record.bareType;
    }
    Type stored;
    RecordScanner(reader, record.offset).scan(TypeKind::Tensor, stored);
    return stored;
}

std::string denseRecordHeader(const Type& type)
{
    proto::VarType declared;
    legacy::encodeType(type, declared);
    const std::string description = declared.lod_tensor().tensor().SerializeAsString();
    const auto length = static_cast<std::uint32_t>(description.size());
    constexpr std::size_t versionsAndLodCount = 16;
    return std::string(versionsAndLodCount, '\0').append(reinterpret_cast<const char*>(&length), sizeof length) +
           description;
}

void addRecord(Weights& weights, std::string_view name, const Tensor& contents)
{
    std::string bytes = denseRecordHeader({.dtype = contents.dtype, .shape = shapeOf(contents.dims)});
    bytes.append(reinterpret_cast<const char*>(contents.memory.get()), contents.byteCount());
    weights.records[std::string(name)] = {
        .source = weights.sources.size(), .size = bytes.size(), .payloadSize = contents.byteCount()};
    weights.sources.push_back(
        {.stamp = {.size = bytes.size()}, .memory = std::make_shared<const std::string>(std::move(bytes))});
}

} // namespace shears
