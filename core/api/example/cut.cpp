#include <iostream>
#include <shears/shears.h>

int main(int argc, char** argv)
try {
    if (argc != 4) {
        std::cerr << "Usage: cut MODEL OP DESTINATION\n";
        return 2;
    }
    const shears::Model model = shears::Model::open(argv[1]);
    const shears::Cut cut = model.plan(shears::Request().before(argv[2]));
    for (const shears::TensorInfo& output : cut.outputs()) {
        std::cout << output.name << ' ' << output.dtype << '\n';
    }
    std::cout << cut.save(argv[3]).string() << '\n';
    return 0;
} catch (const shears::Error& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
