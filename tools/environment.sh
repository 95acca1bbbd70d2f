#!/usr/bin/env bash
# Prints the folder of the conda-forge environment that FILE describes, and creates it first if need be.
#
#   tools/environment.sh FILE
#
# Environments live in $TROUPE_CACHE (by default ~/.cache/troupe) and are named by the hash of FILE without its
# comments, so checkouts share them and an edited list gets a new one. Only the folder goes to standard output.
set -euo pipefail

say() { printf 'troupe: %s\n' "$*" >&2; }
die() { say "$@" && exit 1; }

sha256() { if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi; }

cache_folder() {
    local cache=${TROUPE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/troupe}
    [[ $cache == /* ]] || cache=$PWD/$cache
    [[ $cache != *[[:space:]]* ]] ||
        die "the compiler cannot live in '$cache', which has a space: set TROUPE_CACHE to a folder without one"
    printf '%s\n' "$cache"
}

micromamba_platform() {
    case $(uname -sm) in
    'Linux x86_64') echo linux-64 ;;
    'Linux aarch64') echo linux-aarch64 ;;
    *) die "no environment for $(uname -sm): install the libraries yourself and use plain CMake" ;;
    esac
}

download() {
    if command -v curl >/dev/null; then
        curl --fail --silent --show-error --location --output "$2" "$1"
    elif command -v wget >/dev/null; then
        wget --quiet --output-document "$2" "$1"
    else
        die "install micromamba, mamba or conda, or else curl or wget to fetch micromamba"
    fi
}

# Prints the package manager to use. With none on PATH, that is a private copy of micromamba.
package_manager() {
    command -v micromamba || command -v mamba || command -v conda || {
        local private=$cache/bin/micromamba releases=https://github.com/mamba-org/micromamba-releases/releases
        if [[ ! -x $private ]]; then
            local url=${TROUPE_MICROMAMBA_URL:-}
            [[ -n $url ]] || url=$releases/latest/download/micromamba-$(micromamba_platform) || exit 1
            say "found no micromamba, mamba or conda; fetching $url"
            mkdir -p "$cache/bin"
            download "$url" "$private.part" || die "could not fetch micromamba: install it, then try again"
            chmod +x "$private.part"
            mv "$private.part" "$private"
        fi
        printf '%s\n' "$private"
    }
}

# An environment cannot be moved, so it is made in place and counts only once it holds the `ready` mark.
create() {
    local manager
    manager=$(package_manager)
    say "creating the environment of $file in $prefix (once)"
    rm -rf "$prefix"
    case ${manager##*/} in
    micromamba) "$manager" create --yes --quiet --root-prefix "${MAMBA_ROOT_PREFIX:-$cache/mamba}" \
        --prefix "$prefix" --file "$file" ;;
    *) CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true "$manager" env create --quiet --prefix "$prefix" --file "$file" ;;
    esac >&2 || die "could not create the environment of $file"
    touch "$ready"
}

[[ $# == 1 && -f $1 ]] || die "usage: $0 FILE"
file=$1
cache=$(cache_folder)
hash=$(tr -d '\r' <"$file" | grep -v '^ *#' | sha256)
prefix=$cache/env-${hash:0:12}
ready=$prefix/.ready

if [[ ! -e $ready ]]; then
    mkdir -p "$cache"
    # The kernel drops the lock when its holder dies, so an interrupted run leaves nothing to clean up by hand.
    exec 9>"$cache/lock"
    if command -v flock >/dev/null && ! flock --nonblock 9; then
        say "waiting for another build to finish creating an environment"
        flock 9
    fi
    [[ -e $ready ]] || create
fi
printf '%s\n' "$prefix"
