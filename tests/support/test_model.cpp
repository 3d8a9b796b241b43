#include "tests/support/test_model.h"

#include "core/formats/legacy/legacy.h"
#include "core/formats/weights_reader.h"
#include "tests/support/sketch.h"

#include <random>
#include <sstream>

namespace shears::test {
namespace {

std::string seededWeights(const Program& program, unsigned seed)
{
    std::mt19937 random(seed);
    std::string bytes;
    for (const VariableId weight : weightsInFileOrder(program)) {
        const Type& type = program.variables[weight].type;
        bytes += denseRecordHeader(type);
        // Bytes below 0x40 make finite numbers of every floating-point type.
        for (auto size = static_cast<std::size_t>(estimatedBytes(type, 1)); size > 0; --size) {
            bytes += static_cast<char>(random() % 0x40);
        }
    }
    return bytes;
}

} // namespace

TestModel::TestModel(Form form, std::string_view sketch, std::optional<unsigned> weightSeed) : m_form(form)
{
    const Sketch parsed(sketch);
    m_program = form == Form::Pir ? pirText(parsed, m_ids) : must(legacy::textToBinary(legacyText(parsed)));
    Model model = must(readModel(m_program, programName()));
    m_weights = weightSeed ? seededWeights(model.program, *weightSeed) : "";
    if (!m_weights.empty()) {
        model.weights = indexCombinedWeights(
            model.program, {.file = "model.pdiparams", .memory = std::make_shared<const std::string>(m_weights)});
    }
    m_document = std::make_shared<const Document>(std::move(model));
}

Path TestModel::programName() const
{
    return m_form == Form::Pir ? "model.json" : "model.pdmodel";
}

Path TestModel::writeTo(const Path& folder) const
{
    if (!m_weights.empty()) {
        writeFile(folder / "model.pdiparams", m_weights);
    }
    writeFile(folder / programName(), m_program);
    return folder / programName();
}

std::string TestModel::var(const std::string& name) const
{
    return m_form == Form::Pir ? fmt::format("%{}", m_ids.at(name)) : name;
}

ValueId TestModel::value(const std::string& name) const
{
    Diagnostics ignored;
    return must(m_document->names().findValue(var(name), Purpose::Target, ignored));
}

OpId TestModel::op(std::string_view text) const
{
    return must(m_document->names().findOp(text));
}

Result<Request> TestModel::request(std::string_view flags) const
{
    std::istringstream words{std::string(flags)};
    std::string spelt;
    for (std::string word; words >> word;) {
        const std::size_t end = std::min(word.find_first_of("=@"), word.size());
        spelt += (word.starts_with('$') ? var(word.substr(1, end - 1)) + word.substr(end) : word) + " ";
    }
    return requestOf(*m_document, spelt);
}

Result<Plan> TestModel::plan(std::string_view flags) const
{
    return request(flags).and_then([this](const Request& resolved) { return m_document->plan(resolved); });
}

RequestText requestText(std::string_view flags)
{
    using enum RequestText::Flag;
    static const std::map<std::string, RequestText::Flag> known{{"--feed", Feed},
                                                                {"--target", Target},
                                                                {"--feed-matching", FeedMatching},
                                                                {"--target-matching", TargetMatching},
                                                                {"--before", Before},
                                                                {"--target-op", TargetOp},
                                                                {"--start-at", StartAt},
                                                                {"--split-after", SplitAfter},
                                                                {"--suggest", Suggest},
                                                                {"--dtype", DType},
                                                                {"--shape", Shape},
                                                                {"--set", Set},
                                                                {"--freeze", Freeze},
                                                                {"--set-weight", SetWeight},
                                                                {"--bypass", Bypass},
                                                                {"--metadata", Metadata}};
    RequestText text;
    std::istringstream words{std::string(flags)};
    for (std::string flag, argument; words >> flag;) {
        if (flag == "--keep-outputs") {
            text.keepOutputs = true;
        } else if (flag == "--for-inference") {
            text.forInference = true;
        } else if (flag == "--simplify") {
            text.simplifies = true;
        } else if (flag == "--drop-quantisation") {
            text.dropsQuantisation = true;
        } else if (words >> argument; flag == "--to") {
            text.format = argument;
        } else if (flag == "--rules") {
            text.rules = argument == "paddle" ? Rules::Paddle : Rules::Safe;
        } else {
            text.flags.emplace_back(known.at(flag), argument);
        }
    }
    return text;
}

Result<Request> requestOf(const Document& document, std::string_view flags)
{
    Diagnostics ignored;
    return resolveRequest(document, requestText(flags), ignored);
}

Result<Path> saveExport(const Result<Export>& prepared, const Destinations& destinations, const SaveOptions& options)
{
    SHEARS_TRY(prepared);
    const auto save = Save::plan(*prepared, destinations);
    SHEARS_TRY(save);
    SHEARS_TRY(save->commit(options.replace, options.progress));
    return save->programs().front();
}

Result<Path> saveCut(const Document& document, const Plan& plan, const Path& destination, const SaveOptions& options)
{
    return saveExport(prepareExport(document, plan), {destination}, options);
}

Result<Export> exportWhole(const Document& document, BlockId block)
{
    return prepareExport({document.shared_from_this()}, {.cuts = false, .block = block});
}

void writeNpz(const Path& file, const NamedTensors& tensors)
{
    writeFile(file, must(encodeNpz(tensors)));
}

void writeFile(const Path& file, std::string_view bytes)
{
    std::filesystem::create_directories(file.parent_path());
    std::ofstream stream(file, std::ios::binary);
    if (!stream.write(bytes.data(), static_cast<std::streamsize>(bytes.size())).flush()) {
        throw std::runtime_error("cannot write " + toUtf8(file));
    }
}

std::string bytesOf(const Path& file)
{
    return must(readFile(file));
}

} // namespace shears::test
