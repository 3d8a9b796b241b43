#include "core/backends/fit.h"

#include "core/base/text.h"
#include "core/document/request_edits.h"

namespace shears::backends {

Result<Fit> fit(const Document& document, Request request, const Backend& backend)
{
    // Caveats of the legacy form show only once the cut has none of the ops that cannot be converted.
    for (bool isFirst = true;; isFirst = false) {
        const auto plan = document.plan(request);
        SHEARS_TRY(plan);
        const Assessment assessment = assess(document, backend, &*plan);
        // These two can be mended after the cut is made.
        const bool isText = assessment.refusal && assessment.refusal->cause == FormatRefusal::Cause::Text;
        if (assessment.refusal && !isText && assessment.refusal->cause != FormatRefusal::Cause::OpenSize) {
            return Fit{.text = assessment.refusal->text};
        }
        std::vector<OpId> avoided;
        for (const OpId op : document.program().ops.ids()) {
            if (!assessment.support[op].worksItself()) {
                avoided.push_back(op);
            }
        }
        const auto smaller = withoutOps(document, request, *plan, avoided);
        if (!smaller || (*smaller == request && !avoided.empty())) {
            return Fit{.text = say("Nothing fits {}: no op comes before {}. {}", backend.title(),
                                   describe(document.program(), avoided.front()),
                                   assessment.support[avoided.front()].ownReason)};
        }
        if (avoided.empty()) {
            const std::string whole =
                isFirst ? say("{} supports all of it, so nothing is cut off.", backend.title()) : "";
            if (assessment.refusal) {
                const std::string& text = assessment.refusal->text;
                return Fit{smaller, isText ? say("{} Save it as a .pdmodel file.", text) : text};
            }
            return Fit{smaller, whole};
        }
        request = *smaller;
    }
}

} // namespace shears::backends
