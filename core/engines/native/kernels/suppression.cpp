#include "core/engines/native/kernels.h"
#include "core/engines/native/kernels/detections.h"
#include "core/ops/geometry.h"

#include <cmath>

namespace shears::engines {
namespace {

/// Lowers each score by how much better boxes overlap it, rather than dropping the box.
Detections decayScores(const Work& work, const Detections& candidates, float pixel)
{
    const bool isGaussian = work.flag("use_gaussian");
    const float sigma = work.real("gaussian_sigma");
    const float threshold = work.real("post_threshold");
    std::vector<float> worstOverlaps;
    Detections kept;
    for (Detection candidate : candidates) {
        float decay = 1;
        float worst = 0;
        for (std::size_t i = 0; i < worstOverlaps.size(); ++i) {
            const float overlap = overlapOf(candidate.box, candidates[i].box, pixel);
            const float own = worstOverlaps[i];
            decay = std::min(decay, isGaussian ? std::exp((own * own - overlap * overlap) * sigma)
                                               : (1 - overlap) / (1 - own));
            worst = std::max(worst, overlap);
        }
        worstOverlaps.push_back(worst);
        candidate.score *= decay;
        if (candidate.score > threshold) {
            kept.push_back(candidate);
        }
    }
    return kept;
}

/// The boxes and scores of a batch: boxes that all classes share, or else one for each class.
class Proposals {
public:
    explicit Proposals(const Work& work)
        : m_boxes(work.in("boxes").data<float>()),
          m_scores(work.in("scores").data<float>()),
          m_dims(work.in("scores").dims),
          m_threshold(work.real("score_threshold"))
    {
        if (!isPerClass()) {
            for (std::int64_t image = 0; image <= m_dims[0]; ++image) {
                m_starts.push_back(image * m_dims[2]);
            }
        } else {
            m_starts = imageOffsets(work);
        }
    }

    bool isPerClass() const { return m_dims.size() == 2; }
    std::size_t images() const { return m_starts.size() - 1; }
    std::int64_t classes() const { return m_dims[1]; }
    std::int32_t indexOf(const Detection& detection) const
    {
        return static_cast<std::int32_t>((detection.box - m_boxes) / 4);
    }

    Detections candidates(std::size_t image, std::int64_t label) const
    {
        Detections found;
        for (std::int64_t row = m_starts[image]; row < m_starts[image + 1]; ++row) {
            const std::int64_t box = isPerClass() ? row * classes() + label : row;
            const float score =
                m_scores[isPerClass() ? box : m_starts[image] * (classes() - 1) + label * m_dims[2] + row];
            if (score > m_threshold) {
                found.push_back({label, score, m_boxes + 4 * box});
            }
        }
        return found;
    }

private:
    const float* m_boxes;
    const float* m_scores;
    Dims m_dims;
    float m_threshold;
    Dims m_starts;
};

Detections detect(const Work& work, const Proposals& proposals, std::size_t image, bool isMatrix)
{
    const float pixel = work.flag("normalized") ? 0 : 1;
    Detections all;
    for (std::int64_t label = 0; label < proposals.classes(); ++label) {
        if (label == work.integer("background_label")) {
            continue;
        }
        Detections found = proposals.candidates(image, label);
        keepBest(found, work.integer("nms_top_k"));
        found = isMatrix ? decayScores(work, found, pixel)
                         : suppress(found, work.real("nms_threshold"), work.real("nms_eta"), pixel);
        all.insert(all.end(), found.begin(), found.end());
    }
    keepBest(all, work.integer("keep_top_k"));
    if (proposals.isPerClass()) {
        std::ranges::sort(all, {}, &Detection::box);
    }
    if (!isMatrix) {
        std::ranges::stable_sort(all, {}, &Detection::label);
    }
    return all;
}

void giveDetections(Work& work, bool isMatrix)
{
    const Proposals proposals(work);
    std::vector<float> rows;
    std::vector<std::int32_t> indices;
    std::vector<std::int32_t> counts;
    Dims offsets{0};
    for (std::size_t image = 0; image < proposals.images(); ++image) {
        const Detections found = detect(work, proposals, image, isMatrix);
        for (const Detection& detection : found) {
            rows.insert(rows.end(), {static_cast<float>(detection.label), detection.score});
            rows.insert(rows.end(), detection.box, detection.box + 4);
            indices.push_back(proposals.indexOf(detection));
        }
        counts.push_back(static_cast<std::int32_t>(found.size()));
        offsets.push_back(std::ssize(indices));
    }
    Tensor out = Tensor::of({std::ssize(indices), 6}, rows);
    out.lod = isMatrix ? Lod() : Lod{offsets};
    work.give(out);
    work.give(Tensor::of({std::ssize(indices), 1}, indices), 1);
    work.give(Tensor::of({std::ssize(counts)}, counts), 2);
}

void suppressWithoutIndex(Work& work)
{
    giveDetections(work, false);
    if (work.outline().count() == 0) {
        Tensor nothing = Tensor::of<float>({1, 1}, {-1});
        nothing.lod = {{0, 1}};
        work.give(nothing);
    }
}

void suppressInOrder(Work& work)
{
    const Dims& dims = dimsOfRank(work, "x", 2);
    const float* boxes = floatsOf(work, "x", 4 * dims[0]);
    Detections candidates;
    for (std::int64_t i = 0; i < dims[0]; ++i) {
        candidates.push_back({i, 0, boxes + 4 * i});
    }
    const auto kept = collect(suppress(candidates, work.real("threshold"), 1, 0), &Detection::label);
    work.give(Tensor::of({std::ssize(kept)}, kept));
}

} // namespace

void addSuppression(Kernels& kernels)
{
    kernels.add({"multiclass_nms3", "multiclass_nms2"}, [](Work& work) { giveDetections(work, false); });
    kernels.add({"multiclass_nms"}, suppressWithoutIndex);
    kernels.add({"matrix_nms"}, [](Work& work) { giveDetections(work, true); });
    kernels.add({"nms"}, suppressInOrder);
}

} // namespace shears::engines
