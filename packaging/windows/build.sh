#!/usr/bin/env bash
# Builds the libraries, and then the given targets or everything, in build-windows/. It runs in the root of in_root.sh.
set -euo pipefail
export CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime

packaging/windows/dependencies.sh
if [[ ! -f build-windows/build.ninja ]]; then
    cmake --preset windows --log-level=WARNING -DCMAKE_CXX_COMPILER_LAUNCHER=ccache \
        -DSHEARS_ONNXRUNTIME=/opt/onnxruntime/onnxruntime.dll -DSHEARS_QT_TRANSLATIONS=/usr/share/qt6/translations \
        -DProtobuf_PROTOC_EXECUTABLE=/usr/bin/protoc -DLRELEASE=/usr/lib/qt6/bin/lrelease \
        -DLUPDATE=/usr/lib/qt6/bin/lupdate
fi
cmake --build build-windows --parallel "$(nproc)" --target "${@:-all}"
