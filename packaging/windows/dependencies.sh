#!/usr/bin/env bash
# Builds the libraries for Windows into /opt/windows, from the sources that Debian 13 publishes. It runs in the root of
# in_root.sh, and skips those that are built already. Qt is shared, and all else is static.
set -euo pipefail
here=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
prefix=/opt/windows

tools=(
    g++-mingw-w64-x86-64-posix cmake ninja-build ccache pkgconf bison flex python3 dpkg-dev xz-utils zip nsis
    qt6-base-dev qt6-base-dev-tools qt6-l10n-tools qt6-translations-l10n protobuf-compiler imagemagick librsvg2-bin
    libcli11-dev libexpected-dev nlohmann-json3-dev libeigen3-dev fonts-inter fonts-wqy-microhei wine wine64
    libz-mingw-w64-dev locales
)
if [[ ! -f $prefix/built/tools ]]; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${tools[@]}" >/dev/null
    mkdir -p "$prefix"/{built,include,licences,share/cmake,sources}
    touch "$prefix/built/tools"
fi

# These have only headers, which are the same for every system.
cp -Ru /usr/include/{CLI,eigen3,nlohmann,tl} "$prefix/include"
cp -Ru /usr/share/cmake/{CLI11,nlohmann_json,tl-expected} "$prefix/share/cmake"
cp -Ru /usr/share/eigen3 "$prefix/share"

# library SOURCE_PACKAGE [CMAKE_OPTION...] builds one. A project of that name beside this script replaces its own.
# A function mend_SOURCE_PACKAGE is called in the sources first.
library() {
    local name=$1 source=$prefix/sources/$1
    [[ ! -f $prefix/built/$name ]] || return 0
    echo "Building $name for Windows"
    if [[ ! -d $source ]]; then
        (cd "$(mktemp -d)" && apt-get source -qq --download-only "$name" 2>/dev/null &&
            dpkg-source --extract ./*.dsc "$source" &>/dev/null)
    fi
    if declare -F "mend_$name" >/dev/null; then
        (cd "$source" && "mend_$name")
    fi
    local project=$source
    [[ ! -d $here/$name ]] || project=$here/$name
    {
        cmake -S "$project" -B "$source.build" -G Ninja --toolchain "$here/toolchain.cmake" -DSOURCES="$source" \
            -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_PREFIX_PATH="$prefix" \
            -DBUILD_SHARED_LIBS=OFF -DBUILD_TESTING=OFF -DCMAKE_{C,CXX}_FLAGS_RELEASE="-O2 -DNDEBUG" "${@:2}" &&
            cmake --build "$source.build" --parallel "$(nproc)" && cmake --install "$source.build" --strip
    } >"$source.log" 2>&1 || {
        tail -n 40 "$source.log" >&2
        return 1
    }
    cp "$source/debian/copyright" "$prefix/licences/$name.txt"
    dpkg-parsechangelog --file "$source/debian/changelog" --show-field Version >"$prefix/built/$name"
    rm -rf "$source.build"
}

# Windows has a macro with the name of one of ONNX's types.
mend_onnx() {
    sed -i '/#include <[Ww]indows.h>/a #undef OPTIONAL' onnx/common/path.h
}

# Debian's build asks for a library that only an experimental log needs.
mend_onednn() {
    sed -i 's/spdlog::[a-z_]*//; /find_package(spdlog/d' src/CMakeLists.txt
}

qt=(-DBUILD_SHARED_LIBS=ON -DQT_UNITY_BUILD=ON -DQT_GENERATE_SBOM=OFF)
library qt6-base "${qt[@]}" -DQT_QMAKE_TARGET_MKSPEC=win32-g++ -DINPUT_opengl=no \
    -DFEATURE_{concurrent,dbus,network,printsupport,sql,tabletevent,vulkan,xml}=OFF
library qt6-svg "${qt[@]}"
library libwebp -DWEBP_BUILD_{ANIM_UTILS,CWEBP,DWEBP,EXTRAS,GIF2WEBP,IMG2WEBP,VWEBP,WEBPINFO,WEBPMUX}=OFF
library tiff -Dtiff-{contrib,docs,tests,tools}=OFF -D{cxx,webp}=OFF
# Its package links two targets that it does not define.
sed -i 's/ZLIB::ZLIB/z/; s/CMath::CMath/m/' "$prefix/lib/cmake/tiff/TiffTargets.cmake"
library qt6-imageformats "${qt[@]}"

library fmtlib -DFMT_{DOC,TEST}=OFF
library simdjson -DSIMDJSON_DEVELOPER_MODE=OFF
library yaml-cpp -DYAML_CPP_BUILD_{TESTS,TOOLS}=OFF
library abseil -DCMAKE_CXX_STANDARD=20 -DABSL_PROPAGATE_CXX_STD=ON
library re2 -DCMAKE_CXX_STANDARD=20
library libarchive -DENABLE_{CAT,CNG,CPIO,ICONV,OPENSSL,TAR,TEST,UNZIP,WERROR}=OFF
library protobuf -Dprotobuf_{BUILD_PROTOC_BINARIES,BUILD_TESTS,WITH_ZLIB}=OFF
# This package would lack protoc, which is Debian's here.
rm -rf "$prefix"/{cmake,lib/cmake/protobuf}
library onnx -DONNX_CUSTOM_PROTOC_EXECUTABLE=/usr/bin/protoc -DONNX_ML=ON -DPYTHON_EXECUTABLE=/usr/bin/python3 \
    -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG"
# Its package takes protobuf's headers to lie beside protoc.
sed -i '/"\/usr/d' "$prefix/lib/cmake/ONNX/ONNXConfig.cmake"
library graphviz
# oneDNN writes its kernels as it runs, so optimising the code that does so would only slow the build.
primitives=(BATCH_NORMALIZATION CONVOLUTION DECONVOLUTION LAYER_NORMALIZATION MATMUL POOLING REORDER SOFTMAX)
library onednn -DDNNL_LIBRARY_TYPE=STATIC -DDNNL_BUILD_{EXAMPLES,TESTS}=OFF -DONEDNN_BUILD_GRAPH=OFF \
    -DDNNL_ENABLE_{ITT_TASKS,JIT_PROFILING}=OFF -DDNNL_ENABLE_WORKLOAD=INFERENCE \
    -DDNNL_ENABLE_PRIMITIVE="$(IFS=';' && echo "${primitives[*]}")" \
    -DCMAKE_CXX_FLAGS_RELEASE="-O1 -DNDEBUG" -DCMAKE_PROJECT_oneDNN_INCLUDE="$here/onednn.cmake"
