#pragma once

#include <fmt/format.h>

#include <map>

namespace shears::test {

/// The sketch of a stack of equal layers, each with two like branches and a skip. Layer 3 computes `q3`, `k3`, `s3`,
/// `r3` and `h3`. `after` puts an op of some type behind some of those.
inline std::string stackOf(int layers, const std::map<std::string, std::string>& after = {})
{
    std::string text = "input x\n";
    const auto add = [&](const std::string& name, const std::string& op) {
        const auto extra = after.find(name);
        text += extra == after.end() ? fmt::format("{} = {}\n", name, op)
                                     : fmt::format("{0} = {1}\nextra_{0} = {2}({0})\n", name, op, extra->second);
        return extra == after.end() ? name : "extra_" + name;
    };
    std::string last = add("start", "abs(x)");
    for (int i = 0; i < layers; ++i) {
        text += fmt::format("weight wq{0} wk{0}\n", i);
        const std::string q = add(fmt::format("q{}", i), fmt::format("multiply({}, Y=wq{})", last, i));
        const std::string k = add(fmt::format("k{}", i), fmt::format("multiply({}, Y=wk{})", last, i));
        const std::string s = add(fmt::format("s{}", i), fmt::format("subtract({}, Y={})", q, k));
        const std::string r = add(fmt::format("r{}", i), fmt::format("relu({})", s));
        last = add(fmt::format("h{}", i), fmt::format("add({}, Y={})", last, r));
    }
    const std::string end = add("end", fmt::format("sigmoid({})", last));
    return text + "output " + end;
}

/// With the first occurrence of a part replaced.
inline std::string with(std::string text, std::string_view part, std::string_view replacement)
{
    return text.replace(text.find(part), part.size(), replacement);
}

} // namespace shears::test
