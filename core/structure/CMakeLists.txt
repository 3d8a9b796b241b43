add_library(shears_structure STATIC
    contents.cpp
    copies.cpp
    folds.cpp
    hierarchy.cpp
    op_roles.cpp
    overview.cpp
    periods.cpp
    runs.cpp
    scopes.cpp
    sections.cpp
    sequence.cpp
    sequencer.cpp
    step_order.cpp
    titles.cpp
    waists.cpp
)
target_link_libraries(shears_structure PUBLIC shears_core)
