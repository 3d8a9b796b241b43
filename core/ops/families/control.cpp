// Loops, branches, copies, lists and arrays, and the ops that have side effects.

#include "core/ops/families/families.h"

namespace shears::families {
namespace {

void copy(Call& call)
{
    require(call.has("x"), "it has nothing to copy");
    call.give(call.data("x").front());
}

void pack(Call& call)
{
    call.give(call.list());
}

void item(Call& call)
{
    require(call.has("array"), "it has no array");
    const std::vector<Tensor>& items = call.data("array").front().items;
    const std::int64_t index = call.integer("index");
    require(index >= 0 && index < std::ssize(items) && items[static_cast<std::size_t>(index)].dtype != DType::Unknown,
            "its array has no element {}", index);
    call.give(items[static_cast<std::size_t>(index)]);
}

} // namespace

void defineControl(Definitions& all)
{
    const Port allOperands({"x", "X"}, Port::Kind::Rest);

    const Definer tensor{all, Category::Tensor};
    tensor({{none, "combine"}}, pack, {allOperands}, {.traits = {HandlesList}, .behaviour = Behaviour::Packs});
    tensor({{none, "builtin.split"}}, pack, {"x"}, {.traits = {HandlesList, Unpacks}});
    tensor({{none, "builtin.slice"}}, item, {"array"}, {.traits = {HandlesList}});
    tensor({"assign"}, copy, {"x"}, {.traits = {Forwards}, .behaviour = Behaviour::Copies});
    tensor({{none, "assign_out"}}, copy, {"x", "output"}, {.traits = {Forwards}, .aliases = {{0, 1}}});
    tensor({"share_data"}, copy, {"x"}, {.traits = {Forwards}});
    tensor({"create_array"}, leftToKernel, {}, {.behaviour = Behaviour::Constant});
    tensor({{"write_to_array", "array_write"}}, leftToKernel,
           {Port({"array", "Out"}, Port::Kind::Previous), "x", {"index", "I"}}, {.behaviour = Behaviour::WritesPartly});
    tensor({{"read_from_array", "array_read"}}, item, {{"array", "X"}, {"index", "I"}});
    tensor({{none, "array_pop"}}, noRule, {"array"});
    tensor({{none, "slice_array_dense"}}, noRule, {{"x", "Input"}, "starts"});
    tensor({{none, "assign_array"}});
    tensor({{"lod_array_length", "array_length"}}, leftToKernel);
    tensor({{"tensor_array_to_tensor", "array_to_tensor"}}, leftToKernel, {"x"},
           {.results = {"Out", "OutIndex"}, .defaults = {{"axis", 0}}});

    const Definer control{all, Category::Control};
    control({"while"}, noRule, {"condition"}, {.behaviour = Behaviour::Loop, .captureSlot = "X", .resultSlot = "Out"});
    control({{"conditional_block", "if"}}, noRule, {"condition"},
            {.behaviour = Behaviour::Branch, .captureSlot = "Input", .resultSlot = "Out"});
    control({{"conditional_block_infer", none}}, noRule, {},
            {.behaviour = Behaviour::Branch, .captureSlot = "Input", .resultSlot = "Out", .variantOf = "if"});
    control({"pylayer"}, noRule, {},
            {.traits = {Unconditional}, .behaviour = Behaviour::Branch, .captureSlot = "Input", .resultSlot = "Out"});
    control({{"recurrent", none}}, noRule, {}, {.captureSlot = "parameters", .resultSlot = "outputs"});
    control({"select_input"}, leftToKernel, {"mask", allOperands}, {.traits = {Selects}});
    control({"select_output"}, noRule, {}, {.behaviour = Behaviour::WritesPartly});
    control({{none, "yield"}}, noRule, {});

    const Definer other{all, Category::Other};
    other({"print"}, same, {{"x", "In"}}, {.behaviour = Behaviour::SideEffect});
    other({"assert"}, noRule, {{"condition", "Cond"}, "data"}, {.behaviour = Behaviour::SideEffect});
    other({"save", "save_combine", "send", "send_v2", "send_barrier", "recv", "py_func", "read", "push_dense",
           "listen_and_serv"},
          noRule, {}, {.behaviour = Behaviour::SideEffect});
    other({{none, "set_parameter"}}, noRule, {}, {.behaviour = Behaviour::SideEffect});
}

} // namespace shears::families
