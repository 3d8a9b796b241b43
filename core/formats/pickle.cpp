#include "core/formats/pickle.h"

#include "core/base/text.h"
#include "core/program/limits.h"
#include "core/tensor/numpy_files.h"

#include <unordered_map>

namespace shears::pickle {
namespace {

using Kind = Object::Kind;

/// These are the opcodes of protocols 2 to 4 that such a file can hold, under Python's names.
enum class Opcode : std::uint8_t {
    Mark = '(',
    EmptyTuple = ')',
    Stop = '.',
    BinBytes = 'B',
    ShortBinBytes = 'C',
    BinFloat = 'G',
    BinInt = 'J',
    BinInt1 = 'K',
    BinInt2 = 'M',
    None = 'N',
    Reduce = 'R',
    BinString = 'T',
    ShortBinString = 'U',
    BinUnicode = 'X',
    EmptyList = ']',
    Append = 'a',
    Build = 'b',
    Global = 'c',
    Appends = 'e',
    BinGet = 'h',
    LongBinGet = 'j',
    BinPut = 'q',
    LongBinPut = 'r',
    SetItem = 's',
    Tuple = 't',
    SetItems = 'u',
    EmptyDict = '}',
    Proto = 0x80,
    Tuple1 = 0x85,
    Tuple2 = 0x86,
    Tuple3 = 0x87,
    NewTrue = 0x88,
    NewFalse = 0x89,
    Long1 = 0x8a,
    ShortBinUnicode = 0x8c,
    BinUnicode8 = 0x8d,
    BinBytes8 = 0x8e,
    StackGlobal = 0x93,
    Memoize = 0x94,
    Frame = 0x95,
};

/// An array takes about forty steps, so this allows for more weights than any model has.
constexpr std::size_t mostSteps = 4'000'000;
constexpr std::uint64_t longestText = 1024;

void requireSound(bool condition)
{
    require(condition, "is damaged or cut short");
}

class Parser {
public:
    explicit Parser(WeightReader& file) : m_file(file) {}

    Pickle parse() &&
    {
        for (std::size_t steps = 0; step(static_cast<Opcode>(number(1))); ++steps) {
            require(steps < mostSteps && m_copiedItems < mostSteps, "holds too many objects");
        }
        requireSound(m_stack.size() == 1);
        return {std::move(m_objects), m_stack.front()};
    }

private:
    bool step(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case Stop:
            return false;
        case Proto:
        case Frame:
            number(opcode == Proto ? 1 : 8);
            break;
        case Mark:
            m_marks.push_back(m_stack.size());
            break;
        case BinPut:
        case LongBinPut:
        case Memoize:
            remember(opcode == Memoize ? m_memo.size() : number(opcode == BinPut ? 1 : 4));
            break;
        case BinGet:
        case LongBinGet:
            recall(number(opcode == BinGet ? 1 : 4));
            break;
        case Append:
        case Appends:
            extend(Kind::Sequence, opcode == Append ? take(1) : takeMarked());
            break;
        case SetItem:
        case SetItems:
            extend(Kind::Dictionary, opcode == SetItem ? take(2) : takeMarked());
            break;
        case Reduce:
            reduce(take(2));
            break;
        case Build:
            build(take(1).front());
            break;
        default:
            push(objectFor(opcode));
        }
        return true;
    }

    Object objectFor(Opcode opcode)
    {
        using enum Opcode;
        switch (opcode) {
        case None:
            return {};
        case BinFloat:
            number(8);
            return {};
        case NewTrue:
        case NewFalse:
            return {Kind::Integer, opcode == NewTrue ? 1 : 0};
        case BinInt1:
        case BinInt2:
            return {Kind::Integer, static_cast<std::int64_t>(number(opcode == BinInt1 ? 1 : 2))};
        case BinInt:
        case Long1:
            return {Kind::Integer, signedNumber(opcode == BinInt ? 4 : number(1))};
        case ShortBinBytes:
        case ShortBinString:
        case ShortBinUnicode:
            return text(number(1));
        case BinBytes:
        case BinString:
        case BinUnicode:
            return text(number(4));
        case BinBytes8:
        case BinUnicode8:
            return text(number(8));
        case EmptyDict:
            return {Kind::Dictionary};
        case EmptyList:
        case EmptyTuple:
            return {Kind::Sequence};
        case Tuple:
            return {.kind = Kind::Sequence, .items = takeMarked()};
        case Tuple1:
        case Tuple2:
        case Tuple3:
            return {.kind = Kind::Sequence, .items = take(opcode == Tuple1 ? 1 : opcode == Tuple2 ? 2 : 3)};
        case Global: {
            const std::string module = line();
            return function(module, line());
        }
        case StackGlobal: {
            const std::vector<ObjectId> names = take(2);
            return function(at(names[0], Kind::Text).text, at(names[1], Kind::Text).text);
        }
        default:
            refuse("holds more than a dictionary of arrays, or is damaged");
        }
    }

    std::uint64_t number(std::uint64_t size)
    {
        std::uint64_t value = 0;
        requireSound(size <= sizeof value && m_file.read(m_offset, reinterpret_cast<char*>(&value), size));
        m_offset += size;
        return value;
    }

    std::int64_t signedNumber(std::uint64_t size)
    {
        const std::uint64_t value = number(size);
        const std::uint64_t unused = size == 0 ? 0 : 64 - 8 * size;
        return static_cast<std::int64_t>(value << unused) >> unused;
    }

    std::string line()
    {
        std::string text;
        for (char next = 0; (next = static_cast<char>(number(1))) != '\n'; text += next) {
            requireSound(text.size() < longestText);
        }
        return text;
    }

    Object text(std::uint64_t size)
    {
        requireSound(size <= m_file.size() - m_offset);
        Object object{.kind = Kind::Text,
                      .text = std::string(size <= longestText ? size : 0, '\0'),
                      .offset = m_offset,
                      .size = size};
        requireSound(m_file.read(m_offset, object.text.data(), object.text.size()));
        m_offset += size;
        return object;
    }

    /// Python 2 and numpy 2 have other names for two of the modules.
    static Object function(std::string_view module, std::string_view name)
    {
        static constexpr std::array known{"numpy.core.multiarray._reconstruct",
                                          "numpy.ndarray",
                                          "numpy.dtype",
                                          "_codecs.encode",
                                          "collections.OrderedDict",
                                          "builtins.bytes",
                                          "builtins.tuple",
                                          "builtins.eval"};
        module = module == "__builtin__"              ? "builtins"
                 : module == "numpy._core.multiarray" ? "numpy.core.multiarray"
                                                      : module;
        const std::string full = fmt::format("{}.{}", module, name);
        require(std::ranges::count(known, full) > 0, "holds more than a dictionary of arrays: it would call {}",
                quote(full));
        return {.kind = Kind::Function, .text = full};
    }

    void push(Object object)
    {
        m_stack.push_back(m_objects.size());
        m_objects.push_back(std::move(object));
    }

    std::vector<ObjectId> take(std::size_t count)
    {
        requireSound(count <= m_stack.size());
        std::vector<ObjectId> taken(m_stack.end() - static_cast<std::ptrdiff_t>(count), m_stack.end());
        m_stack.resize(m_stack.size() - count);
        return taken;
    }

    std::vector<ObjectId> takeMarked()
    {
        requireSound(!m_marks.empty() && m_marks.back() <= m_stack.size());
        const std::size_t count = m_stack.size() - m_marks.back();
        m_marks.pop_back();
        return take(count);
    }

    ObjectId top() const
    {
        requireSound(!m_stack.empty());
        return m_stack.back();
    }

    Object& at(ObjectId id, Kind kind)
    {
        require(m_objects[id].kind == kind, "holds more than a dictionary of arrays, or is damaged");
        return m_objects[id];
    }

    std::vector<ObjectId> itemsOf(ObjectId sequence, std::size_t least)
    {
        const std::vector<ObjectId>& items = at(sequence, Kind::Sequence).items;
        requireSound(items.size() >= least);
        m_copiedItems += items.size();
        return items;
    }

    void remember(std::uint64_t key) { m_memo[key] = top(); }

    void recall(std::uint64_t key)
    {
        requireSound(m_memo.contains(key));
        m_stack.push_back(m_memo[key]);
    }

    void extend(Kind kind, const std::vector<ObjectId>& more)
    {
        requireSound(kind != Kind::Dictionary || more.size() % 2 == 0);
        std::ranges::copy(more, std::back_inserter(at(top(), kind).items));
    }

    /// Puts what a known function would give in the place of its call.
    void reduce(const std::vector<ObjectId>& call)
    {
        const std::string name = at(call[0], Kind::Function).text;
        const std::vector<ObjectId> arguments =
            itemsOf(call[1], name.ends_with("Dict") || name.ends_with("bytes") ? 0 : 1);
        if (name.ends_with("_reconstruct")) {
            push({Kind::Array});
        } else if (name == "numpy.dtype") {
            push({.kind = Kind::ElementType, .text = "|" + at(arguments[0], Kind::Text).text});
        } else if (name == "_codecs.encode") {
            requireSound(arguments.size() == 2 && at(arguments[1], Kind::Text).text == "latin1");
            const Object& encoded = at(arguments[0], Kind::Text);
            push({.kind = Kind::Text, .offset = encoded.offset, .size = encoded.size, .isEncoded = true});
        } else if (name == "builtins.bytes") {
            requireSound(arguments.empty());
            push({Kind::Text});
        } else if (name == "builtins.tuple") {
            push({.kind = Kind::Sequence, .items = itemsOf(arguments[0], 0)});
        } else if (name == "builtins.eval") {
            m_stack.push_back(wrappedBy(arguments));
        } else {
            requireSound(name == "collections.OrderedDict");
            push({Kind::Dictionary});
            for (const ObjectId pair : arguments.empty() ? arguments : itemsOf(arguments[0], 0)) {
                extend(Kind::Dictionary, itemsOf(pair, 2));
            }
        }
    }

    /// Paddle writes a tensor of a static program as eval("data", {"data": array}).
    ObjectId wrappedBy(const std::vector<ObjectId>& arguments)
    {
        const bool isWrapper = arguments.size() == 2 && at(arguments[0], Kind::Text).text == "data" &&
                               at(arguments[1], Kind::Dictionary).items.size() == 2;
        require(isWrapper, "holds more than a dictionary of arrays: it would call {}", quote("builtins.eval"));
        return m_objects[arguments[1]].items.back();
    }

    void build(ObjectId state)
    {
        if (m_objects[top()].kind == Kind::ElementType) {
            const std::string order = at(itemsOf(state, 2)[1], Kind::Text).text;
            m_objects[top()].text.front() = order == ">" ? '>' : '|';
            return;
        }
        // The state of an array is a version, its sizes, its element type, its order and its bytes.
        const std::vector<ObjectId> parts = itemsOf(state, 5);
        const std::vector<ObjectId> sizes = itemsOf(parts[1], 0);
        require(sizes.size() <= mostAxes, "has more than {} axes, which is the limit", mostAxes);
        const Object& bytes = at(parts[4], Kind::Text);
        Object array{.kind = Kind::Array,
                     .text = at(parts[2], Kind::ElementType).text,
                     .offset = bytes.offset,
                     .size = bytes.size,
                     .isEncoded = bytes.isEncoded,
                     .dims = collect(sizes, [this](ObjectId size) { return at(size, Kind::Integer).integer; }),
                     .isColumnMajor = at(parts[3], Kind::Integer).integer != 0};
        require(dtypeOf(array) != DType::Unknown, "holds elements that are not plain numbers");
        const double wanted = estimatedBytes({.dtype = dtypeOf(array), .shape = shapeOf(array.dims)}, 0);
        const auto size = static_cast<double>(array.size);
        requireSound(isKnown(array.dims) && size >= wanted && size <= (array.isEncoded ? 2 * wanted : wanted));
        at(top(), Kind::Array) = std::move(array);
    }

    WeightReader& m_file;
    std::uint64_t m_offset = 0;
    std::vector<Object> m_objects;
    std::vector<ObjectId> m_stack;
    std::vector<std::size_t> m_marks;
    std::unordered_map<std::uint64_t, ObjectId> m_memo;
    /// A list that is recalled again and again would otherwise cost its length each time.
    std::size_t m_copiedItems = 0;
};

/// Each character stands for the byte of its number.
void decodeInPlace(std::string& bytes)
{
    std::size_t length = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto lead = static_cast<unsigned char>(bytes[i]);
        requireSound(lead < 0x80 || ((lead == 0xc2 || lead == 0xc3) && i + 1 < bytes.size()));
        bytes[length++] = static_cast<char>(
            lead < 0x80 ? lead : (lead & 3U) << 6U | (static_cast<unsigned char>(bytes[++i]) & 0x3fU));
    }
    bytes.resize(length);
}

} // namespace

Pickle parse(WeightReader& file)
{
    return Parser(file).parse();
}

DType dtypeOf(const Object& array)
{
    return array.text.empty() ? DType::Unknown : dtypeOfNumpyCode(std::string_view(array.text).substr(1));
}

bool isStoredPlainly(const Object& array)
{
    return !array.isEncoded && !array.isColumnMajor && !array.text.starts_with('>');
}

Tensor load(const Object& array, WeightReader& file)
{
    Tensor tensor = Tensor::allocate(dtypeOf(array), array.dims);
    std::string bytes(array.size, '\0');
    requireSound(file.read(array.offset, bytes.data(), bytes.size()));
    if (array.isEncoded) {
        decodeInPlace(bytes);
    }
    requireSound(bytes.size() == tensor.byteCount());
    std::ranges::copy(bytes, reinterpret_cast<char*>(tensor.memory.get()));
    return fromNumpyOrder(std::move(tensor), array.text.starts_with('>'), array.isColumnMajor);
}

} // namespace shears::pickle
