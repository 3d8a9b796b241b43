#pragma once

#include <cstdint>
#include <stop_token>
#include <vector>

namespace shears::layout {

/// Points to be placed on a line. Point 0 is the origin.
struct LineProblem {
    /// `right` must lie at least `distance` beyond `left`. Gaps form no cycle, and leave the origin out.
    struct Gap {
        std::uint32_t left = 0;
        std::uint32_t right = 0;
        double distance = 0;
    };

    /// `to` should lie `distance` beyond `from`. Each pixel of error costs `weight`. Pulls connect all the points.
    struct Pull {
        std::uint32_t from = 0;
        std::uint32_t to = 0;
        double distance = 0;
        std::uint32_t weight = 0;
    };

    std::uint32_t pointCount = 1;
    std::vector<Gap> gaps;
    std::vector<Pull> pulls;
};

/// Finds the cheapest places, and among equally cheap ones the middle. On a huge problem, or when stopped, it settles
/// for dearer places. The gaps hold in every case.
std::vector<double> solveLine(const LineProblem& problem, const std::stop_token& stop);

} // namespace shears::layout
