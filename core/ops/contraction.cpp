#include "core/ops/contraction.h"

#include "core/base/text.h"

#include <map>

namespace shears {
namespace {

constexpr std::string_view dots = "...";

/// A letter is its code. The axes that the dots stand for count up to -1, so that they line up at their ends.
using Marks = std::vector<int>;

/// Returns nothing for a term that does not parse.
std::optional<Marks> marksOf(std::string_view term, std::size_t dottedAxes)
{
    const std::size_t dotted = term.find(dots);
    Marks marks;
    for (std::size_t at = 0; at < term.size(); ++at) {
        if (at == dotted) {
            for (int axis = -static_cast<int>(dottedAxes); axis < 0; ++axis) {
                marks.push_back(axis);
            }
            at += dots.size() - 1;
        } else if ((term[at] >= 'a' && term[at] <= 'z') || (term[at] >= 'A' && term[at] <= 'Z')) {
            marks.push_back(term[at]);
        } else {
            return std::nullopt;
        }
    }
    return marks;
}

} // namespace

Dims Contraction::sizesOf(const std::vector<std::size_t>& labels) const
{
    return collect(labels, [this](std::size_t label) { return sizes[label]; });
}

Contraction contractionOf(const Call& call)
{
    const std::vector<Tensor> tensors = call.list();
    std::string equation = call.text("equation");
    std::erase(equation, ' ');
    const auto check = [&equation](bool fits) {
        require(fits, "its equation {} does not fit its inputs", quote(equation));
    };
    const std::size_t arrow = equation.find("->");
    const std::string_view left = std::string_view(equation).substr(0, arrow);
    const std::size_t comma = left.find(',');
    const std::vector terms = comma == std::string_view::npos
                                  ? std::vector{left}
                                  : std::vector{left.substr(0, comma), left.substr(comma + 1)};
    check(terms.size() == tensors.size());

    Contraction made;
    std::map<int, std::size_t> labels;
    std::map<int, int> uses;
    std::size_t mostDotted = 0;
    for (std::size_t i = 0; i < terms.size(); ++i) {
        const Dims& dims = tensors[i].dims;
        const std::size_t dotted = dims.size() - std::min(marksOf(terms[i], 0).value_or(Marks()).size(), dims.size());
        const std::optional<Marks> marks = marksOf(terms[i], dotted);
        check(marks && marks->size() == dims.size());
        mostDotted = std::max(mostDotted, dotted);
        std::vector<std::size_t>& own = made.operands.emplace_back();
        for (const int mark : *marks) {
            const std::size_t label = labels.try_emplace(mark, labels.size()).first->second;
            made.sizes.resize(labels.size(), 1);
            made.sizes[label] = broadcast({made.sizes[label]}, {dims[own.size()]}).front();
            own.push_back(label);
            ++uses[mark];
        }
    }
    std::optional<Marks> wanted = marksOf(arrow == std::string::npos ? dots : equation.substr(arrow + 2), mostDotted);
    check(wanted.has_value());
    for (const auto& [mark, count] : uses) {
        // Without an arrow, the letters that stand once are left, in the order of the alphabet.
        if (arrow == std::string::npos && mark > 0 && count == 1) {
            wanted->push_back(mark);
        }
    }
    for (const int mark : *wanted) {
        check(labels.contains(mark) && std::ranges::count(*wanted, mark) == 1);
        made.result.push_back(labels.at(mark));
    }
    return made;
}

} // namespace shears
