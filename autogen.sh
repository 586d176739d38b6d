#!/bin/sh
# Regenerates configure. With an option, it also installs what is missing and builds in ./build.
set -eu
cd "$(dirname "$0")"

usage() {
	cat <<EOF
usage: ./autogen.sh           regenerate configure
       ./autogen.sh --demo    build build/dtprof, record an example and print its report
       ./autogen.sh --check   build build/dtprof and run the tests

On Debian and Ubuntu, --demo and --check first install the packages that are missing.
EOF
}

# Debian's names. PACKAGE:COMMAND is not needed where that command is on the path.
build_packages='gcc:gcc libc6-dev make:make autoconf:autoconf automake:automake pkgconf:pkg-config
	libdw-dev libelf-dev libzydis-dev libcapstone-dev libxxhash-dev libzstd-dev libdeflate-dev
	libncurses-dev libjansson-dev libiberty-dev liblzma-dev libbpf-dev libarchive-dev
	libclang-dev'
test_packages='check python3:python3 g++:g++ clang:clang dwz:dwz valgrind:valgrind
	debuginfod:debuginfod tmux:tmux groff-base:groff zstd:zstd xz-utils:xz lz4:lz4 pahole:pahole
	patch:patch libgoogle-perftools-dev'
cross_packages='gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc libc6-dev-arm64-cross
	gcc-powerpc64le-linux-gnu:powerpc64le-linux-gnu-gcc libc6-dev-ppc64el-cross'

say() {
	printf '%s\n' "autogen.sh: $*" >&2
}

has() {
	command -v "$1" >/dev/null
}

is_debian() {
	has apt-get && has dpkg-query
}

as_root() {
	if [ "$(id -u)" -eq 0 ]; then
		"$@"
	elif has sudo; then
		sudo "$@"
	else
		say "there is no sudo here. Install those packages as root, then run this again."
		return 1
	fi
}

is_installed() {
	case $1 in
	*:*) has "${1#*:}" ;;
	*) is_debian && [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$1" 2>/dev/null |
		grep -cx installed)" -gt 0 ] ;;
	esac
}

# Takes lists of packages.
install_missing() {
	missing=
	for package in $(printf '%s\n' "$@"); do
		is_installed "$package" || missing="$missing ${package%:*}"
	done
	[ -n "$missing" ] || return 0
	if ! is_debian; then
		say "this needs your system's equivalents of these Debian packages:$missing"
		return 0
	fi
	say "installing$missing"
	# One unreachable source of packages need not stop the others.
	as_root apt-get -qq update || true
	# shellcheck disable=SC2086 # one word a package
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 \
		install -y --no-install-recommends $missing >/dev/null
}

# Ubuntu has a perf for each kernel, and none for a container's foreign one.
install_perf() {
	package=linux-perf
	if grep -qsi '^ID.*ubuntu' /etc/os-release; then
		package=linux-tools-$(uname -r)
	fi
	install_missing "$package:perf" || say "going on without perf"
}

build() {
	say "building build/dtprof"
	autoreconf --install
	mkdir -p build
	(cd build && ../configure --quiet)
	make -s -C build -j"$(nproc)" >/dev/null
}

show() {
	printf '\n$ %s\n' "$*"
	"$@"
}

demo() {
	install_missing "$build_packages"
	install_perf
	build
	mkdir -p build/demo
	program=build/demo/orders
	recording=build/demo/perf.data
	show gcc -O2 -g tests/programs/orders.c -o $program
	if ! show build/dtprof record -o $recording -- $program; then
		say "perf cannot record here, so a simulated cache takes its place"
		install_missing valgrind:valgrind
		show build/dtprof record --simulate -o $recording -- $program 4
	fi
	show build/dtprof report -i $recording --type --stdio
	cat <<EOF

The loop of tests/programs/orders.c needs four members of struct order, and each lies in a
cache line of its own. For an order that puts them in one:

  build/dtprof layout -i $recording 'struct order'
EOF
}

check() {
	[ "$(uname -m)" = x86_64 ] || cross_packages=
	install_missing "$build_packages" "$test_packages" "$cross_packages"
	install_perf
	build
	make -s -C build -j"$(nproc)" check VERBOSE=1
}

case $#:${1-} in
0:)
	if ! has autoreconf || ! has automake || ! has pkg-config; then
		say "this needs the packages autoconf, automake and pkgconf"
		exit 1
	fi
	autoreconf --install
	;;
1:--demo) demo ;;
1:--check) check ;;
1:-h | 1:--help) usage ;;
*)
	usage >&2
	exit 2
	;;
esac
