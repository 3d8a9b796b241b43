#include "core/jobs/compare/supplements.h"

#include "core/analysis/matching/hashing.h"
#include "core/base/text.h"
#include "core/formats/file_format.h"

namespace shears::compare {
namespace {

std::string changeOfSupplement(const Supplement* before, const Supplement* after)
{
    constexpr std::size_t mostBytes = 60;
    const auto isShort = [](const Supplement* one) {
        return one == nullptr || (one->text && one->text->size() <= mostBytes);
    };
    if (isShort(before) && isShort(after)) {
        const auto shown = [](const Supplement* one) { return one == nullptr ? say("not set") : quote(*one->text); };
        return fmt::format("{} → {}", shown(before), shown(after));
    }
    return before == nullptr ? say("added") : after == nullptr ? say("removed") : say("other contents");
}

} // namespace

Result<Supplements> Supplements::of(const Model& model)
{
    const auto found = formatOf(model.program).supplementsOf(model);
    if (!found) {
        return fail("Cannot read {}: {}.", quotePath(model.programFile), found.error().message);
    }
    Supplements all;
    for (const Supplement& supplement : *found) {
        if (supplement.variable) {
            all.m_weights.emplace(supplement.variable, supplement.digest);
        } else if (const auto [known, isNew] = all.m_byOp[supplement.op].emplace(supplement.title, supplement);
                   !isNew) {
            known->second.digest = mixed(known->second.digest, supplement.digest);
            known->second.text.reset();
        }
    }
    return all;
}

std::vector<std::string> Supplements::differences(OpId own, const Supplements& other, OpId counterpart) const
{
    std::map<std::string_view, std::array<const Supplement*, 2>> pairs;
    const auto add = [&pairs](const Supplements& side, OpId op, std::size_t place) {
        if (const auto found = side.m_byOp.find(op); found != side.m_byOp.end()) {
            for (const auto& [title, supplement] : found->second) {
                pairs[title].at(place) = &supplement;
            }
        }
    };
    add(*this, own, 0);
    add(other, counterpart, 1);
    std::vector<std::string> clauses;
    for (const auto& [title, pair] : pairs) {
        const auto [before, after] = pair;
        if (before == nullptr || after == nullptr || before->digest != after->digest) {
            clauses.push_back(fmt::format("{}: {}", title, changeOfSupplement(before, after)));
        }
    }
    return clauses;
}

} // namespace shears::compare
