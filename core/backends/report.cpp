#include "core/backends/report.h"

#include "core/base/text.h"

namespace shears::backends {
namespace {

template <typename Ports>
void addPorts(std::string& text, const Program& program, std::string_view direction, const Ports& ports)
{
    constexpr std::size_t most = 8;
    for (const auto& port : std::span(ports).first(std::min(most, ports.size()))) {
        if (port.value) {
            text +=
                fmt::format("    {} {}{}{}: {}\n", direction, printable(port.slot), port.slot.empty() ? "" : " ",
                            printable(labelOf(program, port.value)), printable(fullText(program.typeOf(port.value))));
        }
    }
}

void addExample(std::string& text, const Program& program, OpId op)
{
    constexpr std::size_t longest = 200;
    text += fmt::format("  {}\n", describe(program, op));
    addPorts(text, program, "in ", program.ops[op].inputs);
    addPorts(text, program, "out", program.ops[op].outputs);
    for (const Attribute& attribute : program.attributes(op)) {
        // The call stack holds paths of the exporter's machine, which have no place in a public report.
        if (!attribute.name.starts_with("op_") && attribute.name != "struct_name") {
            text += fmt::format("    {} = {}\n", printable(attribute.name),
                                printable(valueText(attribute, 8).substr(0, longest)));
        }
    }
}

} // namespace

std::string_view labelOf(const Fault& fault)
{
    if (fault.isOnCpu) {
        return phrase("on the CPU");
    }
    return fault.verdict == Verdict::Caveat ? nameOf(fault.harm) : nameOf(fault.verdict);
}

std::string summaryOf(const Assessment& assessment)
{
    std::vector<std::string> parts;
    if (const std::size_t count = assessment.count(Verdict::Unsupported); count > 0) {
        parts.push_back(counted(count, "unsupported op"));
    }
    if (const std::size_t count = assessment.count(Harm::Fails); count > 0) {
        parts.push_back(say("{} known to fail", counted(count, "op")));
    }
    if (const std::size_t count = assessment.count(Harm::Wrong); count > 0) {
        parts.push_back(say("{} known to be wrong", counted(count, "op")));
    }
    if (const std::size_t count = assessment.count(Harm::Differs); count > 0) {
        parts.push_back(say("{} known to differ slightly", counted(count, "op")));
    }
    if (const std::size_t count = assessment.countOnCpu(); count > 0) {
        parts.push_back(say("{} left to the CPU", counted(count, "op")));
    }
    return parts.empty() ? say("Every op is supported") : listed(parts);
}

std::string reportOf(const Document& document, const Backend& backend, const Assessment& assessment)
{
    constexpr std::size_t mostPlaces = 12;
    const Program& program = document.program();
    std::string text = say("Model: {} ({}, {})\nBack end: {}\nChecked with Shears {}\n\n",
                           printable(toUtf8(document.model().programFile.filename())), formatText(document.model()),
                           counted(countedOps(program), "op"), backend.title(), SHEARS_VERSION);
    if (assessment.refusal) {
        text += assessment.refusal->text + "\n";
    }
    text += summaryOf(assessment) + ".\n";
    for (const Fault& fault : faultsOf(program, assessment)) {
        text += say("\n{}, {}: {}\n  {} at {} (block:position)\n", printable(fault.type), translated(labelOf(fault)),
                    fault.reason, counted(fault.ops.size(), "op"), listed(placesOf(program, fault.ops), mostPlaces));
        addExample(text, program, fault.ops.front());
    }
    return text;
}

} // namespace shears::backends
