# shellcheck shell=bash
# Clean Debian roots, from this machine's package source. Those who source this must be root.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/shears

# What is mounted or started in there is seen by nothing else, and ends with it. So the roots are safe to delete.
isolated() {
    unshare --mount --pid --fork --kill-child --mount-proc "$@"
}

# copy_clean_root SUITE FOLDER makes FOLDER a minimal Debian with a user "tester". The original stays in the cache.
copy_clean_root() {
    local suite=$1 original=$cache/roots/$1 mirror proxy
    if [[ ! -f $original/etc/apt/apt.conf.d/shears ]]; then
        # shellcheck disable=SC2016
        mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sed -n 1p)
        proxy=$(apt-config dump --no-empty --format '%v' Acquire::http::Proxy)
        echo "Making a clean root of Debian $suite"
        mkdir -p "$original"
        [[ -f $original/etc/apt/sources.list && ! -d $original/debootstrap ]] ||
            isolated env ${proxy:+http_proxy="$proxy"} debootstrap --variant=minbase "$suite" "$original" "$mirror" \
                >"$original.log"
        printf '%s %s %s main\n' deb "$mirror" "$suite" deb-src "$mirror" "$suite" >"$original/etc/apt/sources.list"
        chroot "$original" useradd --create-home tester
        {
            apt-config dump --no-empty Acquire::http Acquire::https
            echo 'DPkg::Options { "--force-unsafe-io"; };'
        } >"$original/etc/apt/apt.conf.d/shears"
    fi
    cp -a "$original" "$2.new"
    # A mirror may be signed by an authority that only this machine trusts.
    [[ ! -d /usr/local/share/ca-certificates ]] || cp -R /usr/local/share/ca-certificates "$2.new/usr/local/share"
    mv "$2.new" "$2"
}
