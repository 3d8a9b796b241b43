#include "ui/panels/item_lines.h"

#include "ui/base/qt_text.h"

#include <QCoreApplication>

namespace shears::ui {

Line lineOf(Workspace& workspace, const Item& item)
{
    const Program& program = workspace.program();
    const diagram::Marks& marks = workspace.cut.shownMarks();
    Line line{.click = {.act = [&workspace, item] { workspace.view.reveal(item); }}};
    if (const OpId op = item.op()) {
        line.text = shown(program.ops[op].type);
        line.detail = qt(placeOf(program, op));
        line.category = workspace.document().flow().definition(op).category;
        line.tone = marks.isRemoved(op) ? Line::Tone::Dim : Line::Tone::Plain;
        return line;
    }
    const ValueId value = item.value();
    // Where a name is written several times, the place tells its values apart.
    line.text = shown(workspace.document().names().spell(
        value, program.values[value].origin == Origin::Input ? Purpose::Feed : Purpose::Target));
    line.detail = shown(briefText(program.typeOf(value)));
    line.role = marks.roleOf(value);
    line.tone = marks.isRemoved(value) ? Line::Tone::Dim : Line::Tone::Plain;
    return line;
}

void addCollapsed(Lines& lines, std::size_t count, bool& isExpanded, const std::function<Line(std::size_t)>& make,
                  const std::function<void()>& refill)
{
    constexpr std::size_t mostCollapsed = 7;
    constexpr std::size_t shownCollapsed = 4;
    // These lists are made anew for every click. The search's lists have no such limit.
    constexpr std::size_t mostExpanded = 2000;
    const bool isLong = count > mostCollapsed;
    const std::size_t shownCount = isLong && !isExpanded ? shownCollapsed : std::min(count, mostExpanded);
    for (std::size_t i = 0; i < shownCount; ++i) {
        lines.push_back(make(i));
    }
    if (isLong) {
        const auto toggle = [&isExpanded, refill] {
            isExpanded = !isExpanded;
            refill();
        };
        const QString more = QCoreApplication::translate("Lines", "and %1 more").arg(number(count - shownCount));
        const QString button = isExpanded ? QCoreApplication::translate("Lines", "Show fewer")
                                          : QCoreApplication::translate("Lines", "Show more");
        lines.push_back(
            {.text = shownCount == count ? QString() : more, .tone = Line::Tone::Dim, .buttons = {{button, toggle}}});
    }
}

} // namespace shears::ui
