# Read before oneDNN's own project, to shorten its build.
function(shears_shorten_build)
    foreach(target dnnl_common dnnl_cpu dnnl_cpu_x64)
        # oneDNN compiles even the primitives that it is told to leave out.
        get_property(sources TARGET ${target} PROPERTY SOURCES)
        list(FILTER sources EXCLUDE REGEX "/cpu/(x64/)?(lrn|prelu|shuffle)/|/cpu/rnn/(cell_|ref_|brgemm)|x64/rnn/")
        list(FILTER sources EXCLUDE REGEX "/(jit|ref|simple)_[a-z0-9_]*(resampling|reduction|group_normalization)")
        set_property(TARGET ${target} PROPERTY SOURCES ${sources})
        target_precompile_headers(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src/common/primitive.hpp)
    endforeach()
    target_precompile_headers(dnnl_cpu_x64 PRIVATE ${PROJECT_SOURCE_DIR}/src/cpu/x64/jit_generator.hpp)
endfunction()
cmake_language(DEFER CALL shears_shorten_build)
