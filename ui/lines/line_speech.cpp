#include "ui/lines/line_speech.h"

#include <QCoreApplication>

namespace shears::ui {
namespace {

struct Speech {
    Q_DECLARE_TR_FUNCTIONS(Speech)

public:
    static QString of(diagram::Role role)
    {
        switch (role) {
        case diagram::Role::None:
            break;
        case diagram::Role::StillNeeded:
            return tr("still needed");
        case diagram::Role::Frozen:
            return tr("frozen");
        case diagram::Role::Feed:
            return tr("feed");
        case diagram::Role::Target:
            return tr("target");
        case diagram::Role::FeedAndTarget:
            return tr("feed and target");
        case diagram::Role::Preview:
            return tr("previewed");
        }
        return {};
    }

    static QString of(diagram::Badge badge)
    {
        return std::array{QString(), tr("changed"), tr("added"), tr("removed"), tr("warning"), tr("unsupported")}
            [static_cast<std::size_t>(badge)];
    }

    static QString of(Line::Tone tone)
    {
        return tone == Line::Tone::Error ? tr("error") : (tone == Line::Tone::Warning ? tr("warning") : QString());
    }

    static QString of(const LineButton& button) { return tr("button %1").arg(button.text); }
};

} // namespace

QString spokenText(const Line& line)
{
    if (line.kind == Line::Kind::Meter) {
        return QString::number(qRound(100 * line.fraction)) + '%';
    }
    QStringList parts{Speech::of(line.tone), line.lead, line.text, line.detail, Speech::of(line.role),
                      Speech::of(line.badge)};
    for (const LineButton& button : line.buttons) {
        parts.append(Speech::of(button));
    }
    parts.removeAll(QString());
    return parts.join(", ");
}

} // namespace shears::ui
