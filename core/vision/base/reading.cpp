#include "core/vision/base/reading.h"

#include "core/base/text.h"

namespace shears::vision {

std::string titleOf(const Reading& reading)
{
    const std::size_t count = reading.findings.size();
    switch (reading.kind) {
    case Reading::Kind::Boxes:
        return count == 1 ? say("1 box") : say("{} boxes", withThousands(count));
    case Reading::Kind::TextRegions:
        return counted(count, "text region");
    case Reading::Kind::Mask:
        return say("A mask");
    case Reading::Kind::TextLine:
        return say("A line of text");
    case Reading::Kind::Classes:
        break;
    }
    return say("The best classes");
}

std::string scoreText(const Reading& reading, const Finding& finding)
{
    if (reading.kind != Reading::Kind::Mask) {
        return fmt::format("{:.2f}", finding.score);
    }
    return finding.score < 0.01 ? "<1%" : fmt::format("{:.0f}%", 100 * finding.score);
}

} // namespace shears::vision
