# shellcheck shell=bash
# Installs what the other scripts need. Source it from the root of the checkout.
# What is slow to fetch or to build is kept outside the checkout, in FOUR_TOOLS.

tools=${FOUR_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/four-ci}
mkdir -p "$tools/bin"
export PATH=$tools/bin:$PATH
build=$(mkdir -p "${CARGO_TARGET_DIR:-target}" && cd "${CARGO_TARGET_DIR:-target}" && pwd)
export CARGO_TARGET_DIR=$build

# shellcheck disable=SC2034 # The scripts that source this use them.
{
  mingw_package=x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
  page_packages=(npm:npm script:bsdutils "${CHROMIUM:-chromium-headless-shell}:chromium-headless-shell")
}

fail() {
  echo "$0: $*" >&2
  exit 1
}

# Starts a step, and says how much time the script and the commands that it has run have taken so far.
step() {
  times > "$build/times"
  local cpu
  cpu=$(awk -F '[ms ]' '{ sum += ($1 + $4) * 60 + $2 + $5 } END { printf "%d", sum }' "$build/times")
  echo "== $* (at $SECONDS s, after $cpu s of CPU)" >&2
}

# Runs a command in a network that has only loopback.
isolated() {
  local as_root=()
  need_debian ip:iproute2
  ((EUID == 0)) || as_root=(--map-root-user)
  unshare --net "${as_root[@]}" sh -c 'unset http_proxy https_proxy all_proxy HTTP_PROXY HTTPS_PROXY ALL_PROXY
    ip link set lo up && exec "$@"' sh "$@"
}

# need_debian COMMAND:PACKAGE...
need_debian() {
  local pair missing=() as_root=()
  for pair; do
    command -v "${pair%:*}" > /dev/null || missing+=("${pair#*:}")
  done
  ((${#missing[@]})) || return 0
  command -v apt-get > /dev/null || fail "install these, which Debian calls: ${missing[*]}"
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# need_python REQUIREMENT...
need_python() {
  if [[ ! -x $tools/python/bin/pip ]]; then
    python3 -c 'import ensurepip' 2> /dev/null || need_debian ensurepip:python3-venv
    python3 -m venv "$tools/python"
  fi
  "$tools/python/bin/pip" install --quiet --disable-pip-version-check "$@" >&2
  export PATH=$tools/python/bin:$PATH
}

# need_conda NAME VERSION: unpacks conda-forge's package into $tools/NAME-VERSION.
need_conda() {
  local prefix=$tools/$1-$2
  if [[ ! -e $prefix/installed ]]; then
    command -v micromamba > /dev/null ||
      fail "$1 $2 comes from conda-forge. Install micromamba, or see docs/platforms.md for other ways"
    rm -rf "$prefix"
    micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge --no-deps "$1=$2" >&2
    touch "$prefix/installed"
  fi
  export PATH=$prefix/bin:$PATH
}
