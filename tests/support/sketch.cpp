#include "tests/support/sketch.h"

#include <algorithm>
#include <iterator>
#include <sstream>
#include <stdexcept>

namespace shears::test {
namespace {

std::vector<std::string> wordsOf(std::string text)
{
    std::ranges::replace(text, ',', ' ');
    std::istringstream stream(text);
    return {std::istream_iterator<std::string>(stream), {}};
}

Type parseType(const std::string& text)
{
    if (text == "untyped") {
        return {};
    }
    if (text == "array") {
        return {.kind = TypeKind::Array, .dtype = DType::Float32, .shape = Shape()};
    }
    if (text == "list") {
        return {.kind = TypeKind::List};
    }
    const std::size_t bracket = std::min(text.find('['), text.size());
    const Type type{.dtype = dtypeNamed(text.substr(0, bracket)), .shape = parseShape(text.substr(bracket))};
    if (type.dtype == DType::Unknown || !type.shape) {
        throw std::invalid_argument("not a type: " + text);
    }
    return type;
}

class Parser {
public:
    Parser(std::string text, std::map<std::string, Type>& types) : m_types(types)
    {
        std::ranges::replace(text, ';', '\n');
        m_lines.str(text);
    }

    std::vector<Statement> readBlock()
    {
        std::vector<Statement> block;
        for (std::string line; std::getline(m_lines, line);) {
            const std::vector<std::string> words = wordsOf(line);
            if (words.empty()) {
                continue;
            }
            if (words.front() == "}") {
                m_opensAnother = words.back() == "{";
                break;
            }
            const bool opens = words.back() == "{";
            block.push_back(readStatement(opens ? line.substr(0, line.rfind('{')) : line));
            m_opensAnother = opens;
            while (m_opensAnother) {
                block.back().blocks.push_back(readBlock());
            }
        }
        return block;
    }

private:
    std::vector<Port> readPorts(const std::string& text)
    {
        std::vector<Port> ports;
        for (std::string word : wordsOf(text)) {
            Port port;
            if (const std::size_t equals = word.find('='); equals != std::string::npos) {
                port.slot = word.substr(0, equals);
                word.erase(0, equals + 1);
            }
            const std::size_t colon = word.find(':');
            port.name = word.substr(0, colon);
            if (colon != std::string::npos) {
                m_types[port.name] = parseType(word.substr(colon + 1));
            }
            ports.push_back(port);
        }
        return ports;
    }

    Statement readStatement(const std::string& line)
    {
        const std::size_t open = line.find('(');
        if (open == std::string::npos) {
            const std::string keyword = wordsOf(line).front();
            const std::vector<Port> ports = readPorts(line.substr(line.find(keyword) + keyword.size()));
            if (keyword == "input" || keyword == "weight" || keyword == "var") {
                return {.type = keyword, .results = ports};
            }
            if (keyword == "output" || keyword == "while" || keyword == "if") {
                return {.type = keyword, .operands = ports};
            }
            throw std::invalid_argument("not a statement: " + line);
        }
        const std::size_t close = line.find(')');
        const std::size_t equals = line.find(" = ");
        Statement op{.type = wordsOf(line.substr(0, open)).back(),
                     .operands = readPorts(line.substr(open + 1, close - open - 1)),
                     .results = readPorts(equals < open ? line.substr(0, equals) : "")};
        for (const std::string& word : wordsOf(line.substr(close + 1))) {
            std::string value = word.substr(word.find('=') + 1);
            std::ranges::replace(value, '|', ',');
            op.attributes.emplace_back(word.substr(0, word.find('=')), value);
        }
        return op;
    }

    std::istringstream m_lines;
    std::map<std::string, Type>& m_types;
    bool m_opensAnother = false;
};

} // namespace

Sketch::Sketch(std::string_view text)
{
    statements = Parser(std::string(text), statedTypes).readBlock();
}

Type Sketch::typeOf(const std::string& name) const
{
    const auto stated = statedTypes.find(name);
    return stated == statedTypes.end() ? parseType("float32[2x3]") : stated->second;
}

const OpDefinition& lookUp(std::string_view type)
{
    const OpDefinition& inPir = pirDefinition(type);
    return inPir.pir.empty() ? legacyDefinition(type.ends_with('_') ? type.substr(0, type.size() - 1) : type) : inPir;
}

} // namespace shears::test
