find_package(OpenMP REQUIRED COMPONENTS CXX)
find_package(dnnl 2.6 CONFIG REQUIRED)
find_package(yaml-cpp REQUIRED)

add_library(shears_run STATIC
    check.cpp
    dnn.cpp
    executor.cpp
    inputs.cpp
    kernels.cpp
    kernels/activations.cpp
    kernels/arithmetic.cpp
    kernels/boxes.cpp
    kernels/broadcasting.cpp
    kernels/convolutions.cpp
    kernels/detections.cpp
    kernels/indexing.cpp
    kernels/making.cpp
    kernels/moving.cpp
    kernels/normalisations.cpp
    kernels/products.cpp
    kernels/proposals.cpp
    kernels/quantisation.cpp
    kernels/recurrences.cpp
    kernels/reductions.cpp
    kernels/sampling.cpp
    kernels/sequences.cpp
    kernels/suppression.cpp
    preprocessing.cpp
    recording.cpp
    schedule.cpp
    scope.cpp
    work.cpp
)
target_link_libraries(shears_run PUBLIC shears_core PRIVATE DNNL::dnnl Eigen3::Eigen OpenMP::OpenMP_CXX yaml-cpp)
