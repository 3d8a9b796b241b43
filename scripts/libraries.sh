# shellcheck shell=bash
# Where the compiler and the libraries come from. The scripts that build source this.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/shears
conda_environment=$cache/environment

# Older releases lack Qt 6.4 or oneDNN 2.6. A rolling release of Debian has no number.
apt_has_the_libraries() (
    [[ -r /etc/os-release ]] && command -v apt-get >/dev/null || exit
    # shellcheck source=/dev/null
    source /etc/os-release
    release=${VERSION_ID:-99}
    [[ ($ID == debian && ${release%%.*} -ge 12) || ($ID == ubuntu && ${release%%.*} -ge 24) ]]
)

# Prints the program that makes conda environments. In an interactive shell these are functions, which scripts lack.
conda_program() {
    local program
    for program in "${MAMBA_EXE:-micromamba}" micromamba mamba "${CONDA_EXE:-conda}" conda; do
        command -v "$program" && return
    done
    return 1
}

use_conda_environment() {
    libraries=conda
    export CONDA_PREFIX=$conda_environment PATH=$conda_environment/bin:$PATH
    export CXX=$conda_environment/bin/g++ CMAKE_PREFIX_PATH=$conda_environment
}

if apt_has_the_libraries; then
    libraries=apt
elif [[ -f $conda_environment/environment.yml ]] || conda_program >/dev/null; then
    use_conda_environment
else
    # shellcheck disable=SC2034
    libraries=own
fi
