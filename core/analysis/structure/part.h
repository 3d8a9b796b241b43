#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

namespace shears {

/// What a part of a model does. Data only ever flows from one of these to a later one.
enum class Part : std::uint8_t {
    None,
    PreProcessing,
    Embeddings,
    Backbone,
    Neck,
    /// The layers that score the first boxes of a two-stage detector.
    ProposalHead,
    Proposals,
    /// Attention, recurrent or dense layers between the features and the head.
    Encoder,
    /// A loop with layers in it.
    Decoder,
    Head,
    PostProcessing,
    Loss,
    Backward,
    Optimizer,
    /// In a training program, this holds all the parts before the loss.
    Forward,
};

/// Tells an NMS by its type, since custom ops have no definition.
inline bool isSuppression(std::string_view type)
{
    return type.find("nms") != std::string_view::npos || type.find("NMS") != std::string_view::npos ||
           type == "NonMaxSuppression";
}

/// Whether ops of this type pick elements by their values, which is what makes post-processing hard to deploy.
inline bool isSelection(std::string_view type)
{
    constexpr std::string_view types[] = {"argmax",  "ArgMax", "argsort", "crf_decoding", "masked_select", "nonzero",
                                          "NonZero", "top_k",  "topk",    "TopK",         "viterbi_decode"};
    return isSuppression(type) || std::ranges::count(types, type) > 0;
}

} // namespace shears
