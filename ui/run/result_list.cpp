#include "ui/run/result_list.h"

#include "ui/base/dialogs.h"
#include "ui/pictures/reading_painter.h"

#include <QClipboard>
#include <QGuiApplication>

#include <cmath>

namespace shears::ui {

ResultList::ResultList(Runner& runner, QWidget* parent) : LineList(parent), m_runner(runner)
{
    setAccessibleName(tr("Result"));
    connect(this, &LineList::expansionChanged, this, &ResultList::refill);
    connect(&runner, &Runner::resultChanged, this, [this] {
        m_chosen.reset();
        refill();
    });
    refill();
}

void ResultList::refill()
{
    const auto& result = m_runner.result();
    if (!result || !result->reading) {
        setLines({});
        return;
    }
    const vision::Reading& reading = *result->reading;
    Lines lines{{.kind = Line::Kind::Title, .text = qt(vision::titleOf(reading))}};
    addWarnings(lines, reading.notes);
    if (reading.kind == vision::Reading::Kind::TextLine && !reading.findings.empty()) {
        const vision::Finding& line = reading.findings.front();
        lines.push_back(note(shown(line.label), Line::Tone::Plain));
        lines.push_back(
            {.text = tr("Score %1").arg(qt(vision::scoreText(reading, line))),
             .buttons = {{tr("Copy"), [text = qt(line.label)] { QGuiApplication::clipboard()->setText(text); }}}});
    } else {
        addCollapsed(lines, "findings", reading.findings.size(),
                     [&](std::size_t i) { return lineOfFinding(reading, i); });
    }
    addControls(lines, reading);
    setLines(std::move(lines));
}

Line ResultList::lineOfFinding(const vision::Reading& reading, std::size_t index)
{
    const vision::Finding& finding = reading.findings[index];
    Line line{.text = reading.kind == vision::Reading::Kind::TextRegions ? tr("Region %1").arg(index + 1)
                                                                         : shown(finding.label),
              .detail = qt(vision::scoreText(reading, finding)),
              .tone = m_chosen.value_or(index) == index ? Line::Tone::Plain : Line::Tone::Dim};
    if (reading.kind != vision::Reading::Kind::Classes) {
        line.swatch = colourOfClass(finding.index);
    }
    if (!finding.corners.empty()) {
        line.click.act = [this, index] {
            m_chosen = m_chosen == index ? std::nullopt : std::optional(index);
            refill();
            emit chosenChanged();
        };
    }
    return line;
}

void ResultList::addControls(Lines& lines, const vision::Reading& reading)
{
    if (reading.kind == vision::Reading::Kind::Boxes || reading.kind == vision::Reading::Kind::TextRegions) {
        const auto shift = [this, now = reading.threshold](double tenths) {
            return [=, this] { m_runner.setThreshold(std::clamp((std::round(now * 10) + tenths) / 10, 0.1, 0.9)); };
        };
        lines.insert(lines.begin() + 1, {.text = tr("Score ≥ %1").arg(reading.threshold),
                                         .tone = Line::Tone::Dim,
                                         .buttons = {{tr("More"), shift(-1)}, {tr("Fewer"), shift(1)}}});
    }
    if (reading.kind == vision::Reading::Kind::TextRegions) {
        return;
    }
    const bool isText = reading.kind == vision::Reading::Kind::TextLine;
    const QString title = isText ? tr("Choose a dictionary") : tr("Choose labels");
    const auto choose = [this, title] {
        askForFile(*this, {title, {}, tr("One on each line (*.txt *.labels *.names)")},
                   [this](const Path& file) { m_runner.takeFiles({file}); });
    };
    if (reading.labelSource.empty()) {
        lines.push_back(action(title + "…", choose));
    } else {
        lines.push_back({.text = shown(reading.labelSource),
                         .tone = Line::Tone::Dim,
                         .buttons = {{isText ? tr("Dictionary…") : tr("Labels…"), choose}}});
    }
}

} // namespace shears::ui
