AC_INIT([dtprof], [0.2.0])
AC_CONFIG_SRCDIR([src/base/error.c])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_HEADERS([config.h])
AM_INIT_AUTOMAKE([foreign subdir-objects tar-pax -Wall])
AM_SILENT_RULES([yes])

AC_PROG_CC
AM_PROG_AR
AC_PROG_RANLIB
PKG_PROG_PKG_CONFIG

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
AS_IF([test "$enable_werror" = yes], [AC_SUBST([WERROR_CFLAGS], [-Werror])])

missing=
dnl NEED_MODULE(prefix, pkg-config module, Debian package)
AC_DEFUN([NEED_MODULE], [PKG_CHECK_MODULES([$1], [$2], [], [missing="$missing $3"])])
dnl NEED_LIBRARY(library, function, Debian package), for those with no pkg-config file
AC_DEFUN([NEED_LIBRARY], [AC_CHECK_LIB([$1], [$2], [:], [missing="$missing $3"])])

NEED_MODULE([LIBDW], [libdw >= 0.188], [libdw-dev])
NEED_MODULE([LIBELF], [libelf], [libelf-dev])
NEED_MODULE([XXHASH], [libxxhash >= 0.8], [libxxhash-dev])
NEED_MODULE([ZSTD], [libzstd], [libzstd-dev])
NEED_MODULE([LZMA], [liblzma], [liblzma-dev])
NEED_MODULE([NCURSES], [ncursesw], [libncurses-dev])
NEED_MODULE([JANSSON], [jansson], [libjansson-dev])
NEED_MODULE([CAPSTONE], [capstone], [libcapstone-dev])
dnl These two are loaded on need, so only their headers are used here.
NEED_MODULE([LIBBPF], [libbpf >= 1.0], [libbpf-dev])
NEED_MODULE([LIBARCHIVE], [libarchive >= 3.3.3], [libarchive-dev])
NEED_LIBRARY([Zydis], [ZydisDecoderDecodeFull], [libzydis-dev])
NEED_LIBRARY([deflate], [libdeflate_zlib_decompress], [libdeflate-dev])
NEED_LIBRARY([iberty], [cplus_demangle], [libiberty-dev])
dnl libclang is loaded on need too. It has no pkg-config file, and Debian has a folder a version.
AC_ARG_WITH([libclang], [AS_HELP_STRING([--with-libclang=PREFIX], [where libclang is installed])],
	[], [with_libclang=$(ls -dv /usr/include/clang-c /usr/lib/llvm*/include/clang-c 2>/dev/null |
		sed -n '$s,/include/clang-c,,p')])
libclang_soname=$(objdump -p "$with_libclang"/lib*/libclang.so 2>/dev/null |
	sed -n 's/^ *SONAME *//p' | head -n 1)
AS_IF([test -z "$libclang_soname"], [missing="$missing libclang-dev"])
AS_IF([test "$with_libclang" != /usr],
	[AC_SUBST([LIBCLANG_CFLAGS], ["-isystem $with_libclang/include"])])
AC_DEFINE_UNQUOTED([LIBCLANG_SONAME], ["$libclang_soname"], [The libclang to load.])
AS_IF([test -n "$missing"], [AC_MSG_ERROR([libraries are missing. Their Debian packages:$missing])])

dnl libiberty is linked statically, and has no version: the cache's fingerprint takes in its bytes.
AC_SUBST([LIBIBERTY_ARCHIVE], [$($CC $LDFLAGS -liberty -shared -Wl,--trace -o conftest.so |
	grep 'libiberty\.a$' | head -n 1)])
rm -f conftest.so

PKG_CHECK_MODULES([CHECK], [check], [], [AC_MSG_WARN([`make check' needs the package check])])
AC_PATH_PROG([PYTHON], [python3], [python3])

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
