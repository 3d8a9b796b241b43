#include "core/jobs/compare/marks.h"

#include "core/document/item.h"

namespace shears::compare {
namespace {

using diagram::Badge;

void raise(Marks& marks, OpId op, Badge badge)
{
    if (op) {
        marks[op] = std::max(marks[op], badge);
    }
}

} // namespace

OpId opOf(const Document& first, ValueId value)
{
    return value ? hostOf(first.program(), first.flow(), value) : OpId();
}

OpId opOf(const Document& first, const Change& change)
{
    return change.a ? change.a : opOf(first, change.value);
}

Marks marksOf(const Document& first, const Comparison& comparison, ValueId firstDivergence)
{
    Marks marks(first.program().ops.size(), Badge::None);
    for (const Addition& addition : comparison.added) {
        raise(marks, addition.beside, Badge::Added);
    }
    for (const OpId op : comparison.removed) {
        raise(marks, op, Badge::Removed);
    }
    for (const Change& change : comparison.changed) {
        raise(marks, opOf(first, change), Badge::Changed);
    }
    raise(marks, opOf(first, firstDivergence), Badge::Caveat);
    return marks;
}

Marks marksOf(const Document& document, const DumpComparison& comparison)
{
    Marks marks(document.program().ops.size(), Badge::None);
    for (const DumpMatch& match : comparison.matches) {
        if (match.isFaulty) {
            raise(marks, opOf(document, match.value), Badge::Changed);
        }
    }
    raise(marks, opOf(document, comparison.fault), Badge::Caveat);
    return marks;
}

} // namespace shears::compare
